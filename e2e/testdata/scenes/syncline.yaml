version: 1
domains:
  contact:
    fields:
      name: text
      email: email
      visits: integer
    match:
      - exact: [email]
sources:
  crm:
    connector: sqlite
    dsn: crm.db
    mappings:
      contact:
        table: contacts
        key: id
        fields: {name: full_name, email: email, visits: visits}
  erp:
    connector: sqlite
    dsn: erp.db
    mappings:
      contact:
        table: customer
        key: id
        fields: {name: name, email: mail}
