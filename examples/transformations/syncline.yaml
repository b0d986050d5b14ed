version: 1
domains:
  contact:
    fields: {first_name: text, last_name: text, email: email, phone: phone, credit_limit: decimal}
    match:
      - exact: [email]
sources:
  crm:
    connector: sqlite
    dsn: crm.db
    mappings:
      # Without `fields`, each field is in a column of its own name.
      contact: {table: contact, key: id}
  erp:
    connector: sqlite
    dsn: erp.db
    mappings:
      contact:
        table: customer
        key: id
        fields:
          email: mail
          # `in` computes a field from columns, and `out` columns from fields. These two share one column.
          first_name: {in: "before(name, ' ')", out: {name: "join(' ', first_name, last_name)"}}
          last_name: {in: "after(name, ' ')"}
          # Arithmetic is exact.
          credit_limit: {in: "round(limit_cents / 100, 2)", out: {limit_cents: "round(credit_limit * 100)"}}
          phone: {column: tel, in: phoneInternational(tel), out: "phoneE164(phone, 'GB')"}
