version: 1
domains:
  contact:
    title: [name]
    fields: {name: text, born: date, city: text, phone: phone}
    match:
      # The same day of birth, and a name that is spelled much the same.
      - exact: [born]
        similar: {name: jaro_winkler}
        normal: {name: name}
sources:
  crm:
    connector: sqlite
    dsn: crm.db
    mappings:
      # A second row for one person opens a case. With `duplicates: link`, it would be linked unasked.
      contact: {table: contact, key: id}
  shop:
    connector: sqlite
    dsn: shop.db
    mappings:
      contact: {table: customer, key: id}
