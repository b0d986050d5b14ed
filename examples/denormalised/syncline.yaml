version: 1
domains:
  account:
    fields: {name: text}
    # The mailer has no key for an account, so its rows find theirs by this rule.
    match:
      - exact: [name]
  contact:
    fields:
      email: email
      account: {type: ref, to: account}
    match:
      - exact: [email]
sources:
  crm:
    connector: sqlite
    dsn: crm.db
    mappings:
      account: {table: account, key: id}
      contact: {table: contact, key: id, fields: {email: email, account: account_id}}
  mailer:
    connector: sqlite
    dsn: mailer.db
    mappings:
      contact:
        table: subscriber
        key: id
        fields:
          email: email
          # A field of the account that the contact refers to, in both directions.
          account.name: company
