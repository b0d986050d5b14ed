configure 's/table: contacts/tabel: contacts/'
! syncline check
