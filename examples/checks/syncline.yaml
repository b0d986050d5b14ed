version: 1
domains:
  contact:
    title: [name]
    fields:
      name: {type: text, required: true, max_length: 40}
      email: email
      postcode: {type: text, pattern: "[0-9]{5}"}
      discount: {type: integer, min: 0, max: 30}
      # A check is an expression, which may name the other fields too.
      credit_limit: {type: integer, check: "value <= 1000 || !empty(postcode)"}
    match:
      - exact: [email]
sources:
  crm:
    connector: sqlite
    dsn: crm.db
    mappings:
      contact: {table: contact, key: id}
  shop:
    connector: sqlite
    dsn: shop.db
    mappings:
      contact:
        table: buyer
        key: id
        # Notices name this user, and are written where the shop's people see them.
        changed_by: edited_by
        notice_column: sync_note
