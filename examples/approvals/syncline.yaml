version: 1
domains:
  supplier:
    title: [name]
    fields: {name: text, email: email, account: text}
    match:
      - exact: [email]
sources:
  portal:
    connector: sqlite
    dsn: portal.db
    mappings:
      supplier:
        table: supplier
        key: id
        # From the portal: a change of bank account waits, unless the supplier had none.
        approve: {update: [account], when: "!empty(old.account)"}
  erp:
    connector: sqlite
    dsn: erp.db
    mappings:
      supplier:
        table: creditor
        key: id
        deleted_flag: blocked
        # To the ERP: a new creditor waits.
        approve_sends: {create: true}
