configure 's/visits: integer/visits: text/'
sqlite3 crm.db "UPDATE contacts SET visits = 'many'"
syncline sync
sed 's/visits: text/visits: integer/' syncline.yaml > next.yaml
! syncline check -c next.yaml

cp crm.db old.db
sqlite3 crm.db "UPDATE contacts SET visits = 4 WHERE id = 1"
syncline sync
sed 's/crm.db/old.db/' syncline.yaml > next.yaml
! syncline check -c next.yaml
