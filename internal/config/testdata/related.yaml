version: 1
limits: {items: 500}
domains:
  order:
    fields:
      customer: {type: ref, to: account, required: true, unresolved: review, survive: {rank: [erp]}}
      town: {type: text, follows: customer.address.city}
      lines:
        type: collection
        key: [product]
        authority: {erp: 5}
        fields:
          product: {type: ref, to: product}
          price: {type: group, fields: {net: {type: decimal, min: 0}, gross: {type: decimal, check: "value >= price.net"}}}
      labels: {type: collection, key: "*", survive: longest, fields: {kind: text, word: text}}
      notes: {type: collection, fields: {text: text}}
    match: [{exact: [customer, town]}]
  account:
    default_source: erp
    fields:
      name: {type: text, required: true, max_length: 40, check: "value != 'x'", authority: {erp: 1}}
      tier: {type: enum, values: [A, B], survive: most_frequent}
      address: {type: group, fields: {city: text}}
      parent: {type: ref, to: account}
    match: [{exact: [name]}]
  product:
    fields: {name: text}
sources:
  shop:
    connector: fake
    mappings:
      order:
        key: id
        fields:
          customer: {column: cust, empty: 0}
          lines:
            table: order_lines
            parent: order_id
            send_when: "town != ''"
            fields:
              product: {column: sku, keys_of: erp}
              price:
                net: {in: "cents / 100", out: {cents: "price.net * 100"}}
                gross: gross
          labels: tags
          notes: {column: remarks, direction: read, fields: {text: body}}
  sheet:
    connector: fake
    dsn: sheet
    mappings:
      order:
        key: id
        approve: {update: [customer.name, customer.address]}
        fields:
          customer.name: {in: "before(firm, '/')", out: {firm: "join('/', customer.name, customer.address.city)"}}
          customer.address: {city: {in: "after(firm, '/')"}}
          customer.tier: {column: tier, codes: {A: 1, B: 2}}
  erp:
    connector: fake
    dsn: erp
    mappings:
      account: {key: id}
      items: {domain: product, key: [plant, no]}
      order:
        key: id
        fields: {customer: {column: cust, keys_of: hub}, customer.name: firm}
