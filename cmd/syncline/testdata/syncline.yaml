version: 1
domains:
  contact:
    fields:
      name: {type: text, required: true}
      email: email
      visits: integer
    match:
      - exact: [email]
sources:
  crm:
    connector: sqlite
    dsn: crm.db
    poll: 100ms
    mappings:
      contact:
        table: contacts
        key: id
        fields:
          name: full_name
          email: email
          visits: visits
  erp:
    connector: sqlite
    dsn: erp.db
    poll: 100ms
    mappings:
      contact:
        table: customer
        key: number
        fields:
          name: name
          email: mail
          visits: calls
