configure 's/name: name/name: {column: name, max_length: 12}/'
sqlite3 crm.db "UPDATE contacts SET full_name = 'Robert Longfellow' WHERE id = 1"
syncline sync
sqlite3 crm.db "UPDATE contacts SET email = 'bob@new.test' WHERE id = 1"
sqlite3 erp.db "DELETE FROM customer WHERE id = 102"
! syncline verify
