configure '/^  erp:/,$d'
sqlite3 crm.db "DELETE FROM contacts WHERE id = 1"
echo 'streams:
  bus: {connector: webhook, start: oldest, url: "${HOOK_URL}", secret: whsec_c2NlbmVzIG9mIHRoZSBtYW51YWwgb25seQ==}
  lake: {connector: webhook, start: oldest, url: "${HOOK_URL}", secret: whsec_c2NlbmVzIG9mIHRoZSBtYW51YWwgb25seQ==, format: xml}' >> syncline.yaml
syncline sync
