version: 1
alerts: {webhook: "https://alerts.example:${PORT}/hook"}
limits: {record_size: 1.5kB}
domains:
  contact:
    title: [last_name, address]
    on_invalid: review
    fields:
      first_name: {type: text, survive: longest, check: "value != last_name"}
      last_name: {type: text, pattern: '\pL+|-'}
      country: {type: enum, values: [DE, NO, SE], survive: "source == 'erp'"}
      active: {type: boolean, survive: most_frequent}
      limit: {type: decimal, min: -0.50, max: 1e3, survive: {expression: value}}
      seen: {type: datetime, min: "2000-01-01 01:00+01:00", survive: max}
      address:
        type: group
        survive: {rank: [erp, crm]}
        fields:
          city: text
          geo: {type: group, fields: {lat: float}}
      contacts:
        type: group
        authority: {crm: 1, erp: 2}
        fields:
          email: {type: email, authority: {crm: 10}}
          phone: phone
    tags: {nordic: "country != 'DE'"}
    steps:
      - set: {last_name: "trim(last_name)", address: {city: "upper(address.city)"}}
        when: "source == 'crm'"
      - {check: "limit > 0 || 'nordic' in tags", message: no credit}
      - check: active
      - http: http://geo.example/a
      - http: {url: "https://geo.example/b", timeout: 2s, retries: 0, max_reply: 64 KB, headers: {X-Port: "${PORT}"}}
    match:
      - exact: [contacts, contacts.email]
sources:
  crm:
    connector: fake
    refresh_after: 7d
    mappings:
      contact: {table: contacts, key: id}
  erp:
    connector: fake
    refresh_after: 7d
    mappings:
      contact:
        table: customer
        key: id
        refresh_after: 12h
        accepts: [create, update]
        sends: [update, delete]
        approve: {create: true, update: [limit, address], when: "limit > old.limit || old.address.city != ''"}
        approve_sends: {delete: true, update: true}
        send_when: "'nordic' in tags"
        on_leave: delete
        payload: full
        clears: omit
        notice_column: remark
        on_write: {region: "'nordic' in tags ? 'N' : 'S'"}
        fields:
          first_name: {in: "before(name, ' ')", out: {name: "join(' ', first_name, last_name)"}, max_length: 30}
          last_name: {in: "after(name, ' ')"}
          country: {column: land, codes: {SE: [N, 46], NO: N, DE: 049}, empty: "-"}
          active: {column: flag, codes: {yes: X, no: ""}, direction: read}
          limit: {column: cents, in: "cents / 100", out: "limit * 100"}
          address: {city: {column: town, send_when: active}}
          contacts.email: {column: mail, follow: if_equal}
