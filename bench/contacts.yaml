version: 1
domains:
  account:
    fields: {name: text}
    match:
      - exact: [name]
  contact:
    fields: {name: text, email: email, account: {type: ref, to: account}}
    match:
      - exact: [email]
  product:
    fields: {name: text}
sources:
  crm:
    connector: sqlite
    dsn: crm.db
    poll: 250ms
    mappings:
      account: {table: account, key: id}
      contact: {table: contact, key: id, changed_at: changed}
      product: {table: product, key: id}
  erp:
    connector: sqlite
    dsn: erp.db
    poll: 250ms
    mappings:
      contact: {table: contact, key: id, changed_at: changed, fields: {name: name, email: email, account.name: company}}
      product: {table: product, key: id}
