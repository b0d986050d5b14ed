version: 1
domains:
  customer:
    fields: {number: text, email: email}
    match:
      - exact: [number]
sources:
  crm:
    connector: sqlite
    dsn: crm.db
    mappings:
      customer: {table: customer, key: id}
  billing:
    connector: sqlite
    dsn: billing.db
    mappings:
      customer:
        table: payer
        key: id
        fields:
          number: customer_no
          # The column and the field move together only while they are equal.
          email: {column: invoice_mail, follow: if_equal}
