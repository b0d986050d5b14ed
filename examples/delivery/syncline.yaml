version: 1
domains:
  contact:
    title: [name]
    fields: {name: text, email: email, city: text, consent: boolean}
    # A tag names a condition, for other expressions to use.
    tags: {subscriber: "consent && !empty(email)"}
    match:
      - exact: [email]
sources:
  crm:
    connector: sqlite
    dsn: crm.db
    mappings:
      contact: {table: contact, key: id}
  news:
    connector: sqlite
    dsn: news.db
    mappings:
      contact:
        table: reader
        key: id
        fields: {name: name, email: email, city: city}
        send_when: "'subscriber' in tags"
        on_leave: delete   # the row goes when the record stops qualifying
        accepts: [update]  # its edits count, but it can neither make nor end a contact
  archive:
    connector: sqlite
    dsn: archive.db
    mappings:
      contact:
        table: person
        key: id
        fields: {name: name, email: email, city: city}
        direction: write
        sends: [create, update]  # no deletes
        clears: omit             # a column keeps its last value
        payload: full            # an update sets every column
