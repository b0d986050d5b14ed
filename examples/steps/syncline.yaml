version: 1
domains:
  contact:
    title: [name]
    fields: {name: text, email: email, postcode: text, city: text}
    # Steps run in order on each change, before matching. Each sees what the last one has left.
    steps:
      - set: {name: collapseSpaces(name), email: lower(email), postcode: digits(postcode)}
      - check: "!empty(email) || !empty(postcode)"
        message: a contact needs an e-mail address or a postcode
      # service.go answers with the postcode's city.
      - http: {url: "http://127.0.0.1:8765/city", timeout: 5s}
        when: "!empty(postcode)"
    match:
      - exact: [email]
sources:
  shop:
    connector: sqlite
    dsn: shop.db
    mappings:
      contact: {table: buyer, key: id}
  crm:
    connector: sqlite
    dsn: crm.db
    mappings:
      contact: {table: contact, key: id}
