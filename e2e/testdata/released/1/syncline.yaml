version: 1
store: ${STORE}
retain: 36500d
retain_audit: 36500d
limits: {record_size: 2MB, items: 500}
datahub:
  account: {id: firms, element: firm, fields: {sites: {element: places, unique_id: PLACES, item: place}}}
alerts: {webhook: "${HOOK_URL}/alerts"}
domains:
  account:
    issued_by: erp
    fields:
      name: {type: text, required: true}
      erp_no: {type: key, of: erp}
      sites: {type: collection, key: "*", fields: {city: text}}
    match:
      - exact: [name]
  contact:
    title: [name]
    fields:
      name: {type: text, required: true, survive: {rank: [crm, erp]}}
      email: {type: email, authority: {crm: 10}}
      phone: phone
      site: url
      born: {type: date, masked: true}
      seen: datetime
      calls_at: time
      active: boolean
      score: float
      visits: {type: integer, min: 0}
      credit: {type: decimal, check: "value >= 0"}
      country: {type: enum, values: [DE, SE]}
      account: {type: ref, to: account}
      address: {type: group, fields: {street: text, city: text}}
      numbers: {type: collection, key: [kind], fields: {kind: text, number: text}}
    steps:
      - set: {name: "trim(name)"}
    tags: {nordic: "country == 'SE'"}
    match:
      - exact: [email]
      - exact: [born]
        similar: {name: {by: jaro_winkler, at_least: 0.9}}
  person:
    fields: {given: text, surname: text, born: text, street: text}
    match:
      - learned: [given, surname, born, street]
  coupon:
    fields: {code: text, uses: integer}
    match:
      - exact: [code]
  branch:
    fields:
      code: {type: text, required: true}
      city: text
      safe: {type: text, masked: true}
    steps:
      - {http: {url: "${HOOK_URL}/lookup", retries: 0, unmask: [safe]}, when: "empty(city)"}
    match:
      - exact: [code]
  supplier:
    fields: {name: text, phone: text, vat: {type: key, of: vat}}
    match:
      - exact: [name]
  part:
    fields:
      code: text
      label: {type: text, survive: longest, search: true, renamed_from: caption}
      stock: {type: integer, generation: 2}
      price: decimal
      sizes: {type: collection, fields: {size: text}}
      supplier: {type: ref, to: supplier}
      hotline: {type: text, follows: supplier.phone}
    match:
      - exact: [code]
  carrier:
    renamed_from: haulier
    on_invalid: review
    default_source: crm
    fields:
      code: {type: text, max_length: 8, pattern: 'C\d+'}
      city: {type: text, survive: most_frequent}
      rating: {type: integer, max: 5, survive: {expression: "0 - value"}}
      since: {type: date, survive: min}
      fleet: {type: integer, survive: max}
      parent: {type: ref, to: carrier, unresolved: review}
      licence: {type: key, of: licence, max_shared: 5}
    steps:
      - {check: "code != 'C0'", message: that code is reserved}
    match:
      - exact: [code]
  lead:
    fields: {name: text, company: text, email: text, phone: text, street: text, given: text, surname: text, code: text, motto: text, town: text, county: text}
    match:
      - {similar: {name: levenshtein}, normal: {name: name}, max_shared: 2}
      - {similar: {company: ngrams}, normal: {company: company}}
      - {exact: [email], normal: {email: email}, max_shared: 2}
      - {exact: [phone], normal: {phone: phone}}
      - {similar: {street: tokens}, normal: {street: address}}
      - {similar: {given: soundex, surname: soundex}, swapped: [given, surname]}
      - {exact: [code], strict: true}
      - {similar: {motto: jaro_winkler, town: levenshtein}}
      - {similar: {motto: jaro_winkler, town: levenshtein, county: ngrams}}
sources:
  crm:
    connector: sqlite
    dsn: crm.db
    mappings:
      account: {table: account, key: id, fields: {name: name, erp_no: erp_no, sites: sites}}
      contact:
        table: contact
        key: id
        changed_by: changed_by
        notice_column: notice
        fields:
          name: name
          email: email
          phone: phone
          site: site
          born: born
          seen: seen
          calls_at: calls_at
          active: active
          score: score
          visits: visits
          credit: credit
          country: country
          account: account_id
          address.street: street
          address.city: city
          numbers: {table: number, parent: contact_id, fields: {kind: kind, number: number}}
      part:
        table: part
        key: id
        changed_at: changed
        merged_into: master
        fields:
          code: code
          label: label
          stock: stock
          price: price
          sizes: sizes
          supplier: supplier_no
          supplier.name: supplier
          supplier.phone: phone
      carrier:
        table: forwarder
        key: id
        when_deleted: end
        approve: {create: true, delete: true, when: "fleet > 100"}
        brake: {share: 0.5, at_least: 5, at_most: 50, updates: 100}
  erp:
    connector: sqlite
    dsn: erp.db
    mappings:
      account:
        table: company
        key: id
        correlate: {by: sync_key, column: hub_ref}
        fields:
          name: name
          sites: {column: sites, correlate: {by: order}, direction: both, send_when: "!empty(name)"}
      contact:
        table: customer
        key: id
        deleted_flag: deleted
        on_create: {terms: "'N30'"}
        approve: {update: [credit]}
        fields:
          name: {column: name, max_length: 12}
          email: mail
          credit: {in: "cents / 100", out: {cents: "credit * 100"}}
          country: {column: land, codes: {SE: Sweden, DE: [Germany, Deutschland]}}
          account: company_id
          address.city: {column: city, follow: if_equal}
          numbers: numbers
      supplier: {table: vendor, key: id}
      part:
        table: article
        key: id
        where: {kind: part}
        correlate: {by: fields, columns: [code]}
        approve_sends: {update: [price]}
        fields: {code: code, label: label, price: price, sizes: sizes, supplier: vendor_id, hotline: hotline}
      carrier:
        table: shipper
        key: id
        accepts: [create, update]
        sends: [create, update, delete]
        when_deleted: recreate
        send_when: "fleet > 0"
        on_leave: delete
        payload: full
        clears: omit
        deleted_flag: {column: status, value: D}
        on_create: {status: "'A'"}
        on_write: {author: "'hub'"}
        correlate: {by: sync_key, column: hub_ref, cleanup: true}
        fields:
          code: {column: code, max_length: 4, too_long: refuse}
          city: {column: city, empty: "-"}
          rating: {column: rating, direction: write, send_when: "fleet > 1"}
          parent: {column: parent_no, keys_of: crm}
  tms:
    renamed_from: depot
    generation: 2
    connector: sqlite
    dsn: erp.db
    timezone: Europe/Oslo
    authority: 5
    mappings:
      trucks: {domain: carrier, table: truck, key: id, direction: read, when_deleted: unlink, fields: {code: code, city: city, rating: rating, since: since, fleet: fleet}}
      lead: {table: lead, key: id, direction: read, duplicates: link, renamed_from: prospects, generation: 3}
  fair:
    connector: file
    mappings:
      person: {path: people.csv, key: id, direction: read, duplicates: link}
  shop:
    connector: channel
    mappings:
      contact: {first_load: none, echo_window: 36500d, send_when: "'nordic' in tags", fields: {name: name, email: email}}
      coupon: {first_load: none}
      branch: {first_load: none}
      carrier: {first_load: wait, key: code, correlate: {by: sync_key, cleanup: true}, fields: {code: code}}
      lead: {direction: write, paused: true}
streams:
  hook: {connector: webhook, url: "${HOOK_URL}/events", secret: "${HOOK_SECRET}", domains: [account], max_size: 1kB, start: oldest}
  legacy: {connector: webhook, url: "${HOOK_URL}/legacy", secret: "${HOOK_SECRET}", domains: [account], exclude: [erp_no], format: xml, payload: diff, start: now}
  bus: {connector: nats, url: "${BUS_URL}", topic: suppliers, domains: [supplier], links: true}
flows:
  warehouse: {connector: sqlite, dsn: warehouse.db, domains: [account, contact]}
  history: {connector: sqlite, dsn: warehouse.db, domains: [branch], mode: append, unmask: [safe]}
  relay: {connector: sqlite, dsn: warehouse.db, domains: [supplier], from: {connector: nats, url: "${BUS_URL}", topic: suppliers, skip: ["1000"]}}
