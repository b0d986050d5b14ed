version: 1
domains:
  company:
    title: [name]
    fields:
      number: text
      name: {type: text, survive: longest}
      # The first source in the list that has said anything decides.
      credit_limit: {type: integer, survive: {rank: [erp, crm]}}
      # A group survives as one unit, so no record gets one source's street in another's city.
      address: {type: group, survive: {rank: [crm, erp]}, fields: {street: text, city: text}}
    match:
      - exact: [number]
sources:
  crm:
    connector: sqlite
    dsn: crm.db
    mappings:
      company:
        table: company
        key: id
        fields: {number: number, name: name, credit_limit: credit_limit, address: {street: street, city: city}}
  erp:
    connector: sqlite
    dsn: erp.db
    mappings:
      company:
        table: debtor
        key: id
        fields: {number: number, name: name, credit_limit: credit_limit, address: {street: street, city: city}}
