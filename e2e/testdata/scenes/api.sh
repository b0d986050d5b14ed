TOKEN=$(syncline token create ann --role admin)
syncline serve --listen 127.0.0.1:8420 &
curl -s -H "Authorization: Bearer $TOKEN" --json '{"name": "shop", "rol": "reader"}' http://127.0.0.1:8420/v1/tokens
