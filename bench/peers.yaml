version: 1
store: ${STORE}
domains:
  contact:
    fields:
      id: integer
      first_name: text
      last_name: text
      email: email
      phone: phone
      company: text
      street: text
      city: text
      postcode: text
      country: text
    match:
      - exact: [id]
sources:
  a:
    connector: postgres
    dsn: ${SOURCE}
    capture: replication
    mappings:
      contact: {table: contact, key: id}
  b:
    connector: postgres
    dsn: ${TARGET}
    capture: replication
    mappings:
      contact: {table: contact, key: id}
