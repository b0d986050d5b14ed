printf 'ID,Born\n1,\n2,\n3,03/04/1980\n' > leads.csv
configure 's/visits: integer/born: date/; /^  crm:/,$d'
echo '  fair:
    connector: file
    mappings:
      contact: {path: leads.csv, key: ID, fields: {born: Born}}' >> syncline.yaml
! syncline check
