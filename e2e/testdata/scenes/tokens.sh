TOKEN=$(syncline token create ann --role admin)
syncline serve --listen 127.0.0.1:8420 &
curl -fs -H "Authorization: Bearer $TOKEN" --json '{"name": "shop", "role": "reader"}' http://127.0.0.1:8420/v1/tokens
curl -fs -H "Authorization: Bearer $TOKEN" --json '{"names": ["erp"], "only": "writes"}' http://127.0.0.1:8420/v1/pause
syncline audit --since 48h --actor ann
