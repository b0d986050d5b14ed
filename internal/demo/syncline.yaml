# The demo's config. After changing it, stop the demo and start it again.
version: 1

# A domain is a kind of master data. The hub keeps one golden record for each customer, in hub.db.
domains:
  customer:
    fields:
      name: {type: text, required: true}
      email: email
      phone: phone
      city: text
      # If both systems change it at once, the ERP wins. Elsewhere the first edit to arrive does.
      credit_limit: {type: decimal, authority: {erp: 10}}
    # Rows with the same e-mail address are the same customer, whatever its case.
    match:
      - exact: [email]

# A source is a connected system. Neither has a trigger or a column for the hub's sake.
sources:
  crm:
    connector: sqlite             # or postgres, mysql
    dsn: crm.db
    poll: 500ms
    mappings:
      customer:
        table: contacts
        key: id
        fields:                   # golden field: column
          name: full_name
          email: email
          phone: phone
          city: city
          credit_limit: credit

  erp:
    connector: sqlite
    dsn: erp.db
    poll: 500ms
    mappings:
      customer:
        table: debtor
        key: debtor_no
        # This column is NOT NULL and means nothing to the CRM, so new rows get a constant.
        on_create: {terms: "'NET30'"}
        fields:                   # The ERP keeps no phone numbers.
          name: name1             # It holds 16 characters. A name is cut here, and nowhere else.
          email: mail
          city: town
          credit_limit: credit_limit
