sqlite3 crm.db "ALTER TABLE contacts ADD credit TEXT DEFAULT '1200.50'; ALTER TABLE contacts ADD city TEXT DEFAULT 'Oslo'"
configure 's/visits: visits/&, limit: credit, address.city: city/
  s/^    match:/      limit: decimal\n      address: {type: group, fields: {city: text}}\n    steps: [{http: {url: "${HOOK_URL}"}}]\n&/'
echo 'alerts: {webhook: "${HOOK_URL}"}' >> syncline.yaml
syncline sync
sqlite3 crm.db "UPDATE contacts SET email = 'bob' WHERE id = 1"
syncline sync
