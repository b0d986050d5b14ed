configure '/^  erp:/,$d'
sqlite3 crm.db "DELETE FROM contacts WHERE id = 1"
syncline sync
TOKEN=$(syncline token create reports --role reader --domain contact)
syncline serve --listen 127.0.0.1:8420 &
curl -s -H "Authorization: Bearer $TOKEN" 'http://127.0.0.1:8420/v1/changes?after=oldest&wait=30s'
