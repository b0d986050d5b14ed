version: 1
domains:
  account:
    fields:
      email: email
      country: {type: enum, values: [DE, NO, SE]}
      tier: {type: enum, values: [basic, silver, gold]}
    match:
      - exact: [email]
sources:
  crm:
    connector: sqlite
    dsn: crm.db
    mappings:
      account: {table: account, key: id}
  erp:
    connector: sqlite
    dsn: erp.db
    mappings:
      account:
        table: customer
        key: id
        fields:
          email: mail
          country:
            column: land
            # Of several spellings, all are understood and the first is written.
            codes: {DE: Germany, NO: [Norway, Norge], SE: [Sweden, Sverige]}
            # What this column holds where another would hold null.
            empty: "-"
          # The ERP has only two classes, so two tiers share a code.
          tier: {column: class, codes: {basic: 1, silver: 2, gold: 2}}
