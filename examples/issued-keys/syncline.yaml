version: 1
domains:
  order:
    # An order from anywhere else is provisional until the ERP has accepted it.
    issued_by: erp
    fields:
      # The order's key in the ERP. The app's own number stands in until there is one.
      number: {type: key, of: erp}
      customer: text
      items: {type: collection, key: [no], fields: {no: integer, product: text, quantity: integer}}
sources:
  app:
    connector: sqlite
    dsn: app.db
    mappings:
      order:
        table: orders
        key: order_no
        notice_column: notice
        fields:
          # The key column is written too, so the row moves to the ERP's number.
          number: order_no
          customer: customer
          items: {table: items, parent: order_no, fields: {no: item_no, product: product, quantity: quantity}}
  erp:
    connector: sqlite
    dsn: erp.db
    mappings:
      order:
        table: sales_order
        key: doc_no
        # If a reply is lost, the hub finds its order by a token, which it blanks afterwards.
        correlate: {by: sync_key, column: hub_ref, cleanup: true}
        fields:
          customer: customer
          items:
            table: sales_item
            parent: doc_no
            # A renumbered item is known by its product.
            correlate: {by: fields, columns: [product]}
            fields: {no: pos, product: product, quantity: quantity}
