configure 's/visits: integer/visits: {type: integer, survive: {rank: [erp, crm]}}\n      credit_limit: decimal/
  s/email: mail/&, visits: calls/
  s/key: id/&\n        changed_by: editor/'
echo 'streams:
  bus: {connector: webhook, url: "${HOOK_URL}", secret: whsec_c2NlbmVzIG9mIHRoZSBtYW51YWwgb25seQ==}' >> syncline.yaml
syncline pause erp --only writes
syncline sync
syncline edit contact crm:7 credit_limit=1200.50 --yes
syncline get contact crm:7 --json

syncline pause bus
syncline resume erp
syncline pause crm --only writes
sqlite3 erp.db "UPDATE customer SET calls = 21, editor = 'erik' WHERE id = 101"
syncline sync
sqlite3 crm.db "UPDATE contacts SET visits = 9, editor = 'ulla' WHERE id = 1"
# The flow starts once no record changes any more, or its count would depend on how far its load had come.
echo 'flows: {warehouse: {connector: sqlite, dsn: warehouse.db, mode: merge}}' >> syncline.yaml
syncline sync
syncline why contact crm:1 visits
syncline status | tail -3
syncline status --json | tail -1
