version: 1
domains:
  product:
    fields: {name: text}
    match:
      - exact: [name]
  order:
    title: [number]
    fields:
      number: text
      lines:
        type: collection
        # A line is known by its product, so edits of different lines never conflict.
        key: [product]
        fields:
          product: {type: ref, to: product}
          quantity: {type: integer, min: 1}
sources:
  shop:
    connector: sqlite
    dsn: shop.db
    mappings:
      product: {table: product, key: id}
      order:
        table: orders
        key: id
        fields:
          number: number
          # product_id holds the shop's own keys, since the shop maps products too.
          lines: {table: line, parent: order_id, fields: {product: product_id, quantity: quantity}}
  erp:
    connector: sqlite
    dsn: erp.db
    mappings:
      product: {table: article, key: id, fields: {name: label}}
      order:
        table: sale
        key: id
        fields:
          number: doc_no
          # The hub numbers the lines in pos. It leaves shelf alone, which is not mapped.
          lines: {table: sale_item, parent: sale_id, position: pos, fields: {product: article_id, quantity: qty}}
