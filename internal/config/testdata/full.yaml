# Every key, once.
version: 1
store: state/hub.db
domains:
  contact:
    fields:
      name: {type: text, required: true, max_length: 80}
      email: {type: email, authority: {crm: 10}}
      country: {type: enum, values: [NO, 007, Côte]}
    match:
      - exact: [email]
      - {exact: [name, country], strict: true}
sources:
  crm:
    connector: fake
    dsn: crm.db
    mappings:
      contact: {table: contacts, key: id}
  erp:
    connector: fake
    dsn: ${SECRET}
    poll: 500ms
    timezone: Europe/Berlin
    authority: -1
    overlap: 5m
    compare_every: 1d12h
    mappings:
      customers:
        domain: contact
        table: customer
        key: [company, no]
        changed_at: stamp
        changed_by: editor
        deleted_flag: {column: status, value: D}
        duplicates: link
        when_deleted: unlink
        where: {kind: [C, 007, 12.000000000000000001, "1", true, NO, null]}
        on_create: {terms: "'N30'"}
        on_write:
          stamp: now()
        correlate: {by: sync_key, column: hub_ref, cleanup: "CALL linked(?)"}
        brake: {share: 0.5, at_least: 3, at_most: 40, updates: 900}
        paused: true
        overlap: 0s
        fields:
          name: {column: name1, max_length: 20, too_long: refuse}
          email: {column: mail, direction: write}
          country: land
