syncline sync
sqlite3 crm.db "UPDATE contacts SET full_name = 'test'"
syncline sync
syncline runs | head -2
RUN=$(syncline runs | awk 'NR == 2 {print $1}')
sqlite3 erp.db "UPDATE customer SET name = 'Anne' WHERE mail = 'ann@example.test'"
syncline sync
syncline undo $RUN --yes
