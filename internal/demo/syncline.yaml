# The demo's config. After changing it, stop the demo and start it again.
version: 1

# A domain is a kind of master data. The hub keeps one golden record for each customer, in hub.db.
domains:
  customer:
    title: [name]
    fields:
      name: {type: text, required: true}
      email: email
      phone: phone
      city: {type: text, search: true}
      # If both systems change it at once, the ERP wins. Elsewhere the first edit to arrive does.
      credit_limit: {type: decimal, authority: {erp: 10}}
    match:
      # Rows with the same e-mail address are the same customer, whatever its case.
      - exact: [email]
      # So are those with one phone number and much the same name. A second row in one system waits for a steward.
      - exact: [phone]
        similar: {name: jaro_winkler}

  order:
    title: [number]
    fields:
      number: {type: text, required: true}
      customer: {type: ref, to: customer}   # Each system holds it as its own key of that customer.
      placed: date
      lines:
        type: collection
        key: [product]
        fields: {product: text, quantity: {type: integer, min: 1}}
    match:
      - exact: [number]

# A source is a connected system. None has a trigger or a column for the hub's sake.
sources:
  crm:
    connector: sqlite             # or postgres, mysql
    dsn: crm.db
    poll: 500ms
    mappings:
      customer:
        table: contacts
        key: id
        # Sales may not grant a large credit by itself.
        approve: {update: [credit_limit], when: "!empty(credit_limit) && credit_limit > 20000"}
        fields:                   # golden field: column
          name: full_name
          email: email
          phone: phone
          city: city
          credit_limit: credit
      order:
        table: deals
        key: id
        fields: {number: reference, customer: contact_id, placed: closed_on, lines: items}   # The items are JSON.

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
      order:
        table: sales_order
        key: order_id
        fields:
          number: order_no
          customer: debtor_no
          placed: order_date
          lines: {table: order_line, parent: order_id, fields: {product: article, quantity: qty}}

  # A list from a trade fair. The hub reads it whenever it is saved, and never writes it.
  fair:
    connector: file
    poll: 500ms
    settle: 100ms
    mappings:
      customer:
        path: fair.xlsx
        key: Badge
        direction: read
        fields: {name: Name, email: E-mail, phone: Phone, city: City}

# A flow keeps a table of each domain current, for reports.
flows:
  warehouse: {connector: sqlite, dsn: warehouse.db}
