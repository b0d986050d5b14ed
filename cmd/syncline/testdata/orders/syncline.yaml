version: 1
limits: {items: 200}
domains:
  account:
    fields:
      name: {type: text, required: true}
      city: text
    match:
      - exact: [name]
  product:
    fields:
      name: {type: text, required: true}
  order:
    fields:
      customer: {type: ref, to: account}
      lines:
        type: collection
        key: [product]
        fields:
          product: {type: ref, to: product}
          quantity: {type: integer, required: true, min: 1}
          price:
            type: group
            fields:
              net: decimal
              gross: {type: decimal, check: "value >= price.net"}
      notes: {type: collection, fields: {text: text, by: text}}
  contact:
    fields:
      name: text
      account: {type: ref, to: account}
sources:
  shop:
    connector: sqlite
    dsn: shop.db
    mappings:
      account: {table: accounts, key: id}
      product: {table: products, key: id}
      order:
        table: orders
        key: id
        fields:
          customer: account_id
          notes: notes
          lines:
            table: order_lines
            parent: order_id
            fields: {product: product_id, quantity: qty, price: {net: net, gross: gross}}
  books:
    connector: sqlite
    dsn: books.db
    mappings:
      account: {table: debtor, key: no}
      product: {table: article, key: no}
      order:
        table: invoice
        key: no
        fields:
          customer: debtor_no
          lines:
            table: invoice_row
            parent: invoice_no
            fields:
              product: article_no
              quantity: amount
  flat:
    connector: sqlite
    dsn: flat.db
    mappings:
      contact:
        table: people
        key: id
        fields: {name: name, account.name: company, account.city: town}
