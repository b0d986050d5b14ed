version: 1
domains:
  order:
    fields:
      number: integer
      lines: {type: collection, key: [article], fields: {article: text, quantity: integer}}
sources:
  crm:
    connector: sqlite
    dsn: crm.db
    mappings: &mappings
      order:
        table: orders
        key: id
        fields: {number: number, lines: {table: line, parent: order_id}}
  erp:
    connector: sqlite
    dsn: erp.db
    mappings: *mappings
