configure '/^  erp:/,$d'
syncline sync
TOKEN=$(syncline token create ann --role reader)
syncline serve --listen 127.0.0.1:8420 &
curl -s -G -H "Authorization: Bearer $TOKEN" http://127.0.0.1:8420/v1/domains/contact/records \
  --data-urlencode 'filter=email ends_with "@example.test"' -d sort=email -d limit=1 -d count=true
