package demo

import (
	"fmt"
	"strings"
)

// A System is one of the demo's databases, by the name of its source.
type System string

// The systems.
const (
	CRM System = "crm"
	ERP System = "erp"
)

// Customers are numbered from zero. Both systems have the first few, and each has its own after those.
const (
	inBoth    = 60
	inCRMOnly = 80
	inERPOnly = 60

	erpNameLength = 16
	firstDebtorNo = 10001
)

// A table is the schema and the first rows of one table.
type table struct {
	create, insert string
	rows           [][]any
}

func crm() table {
	t := table{
		create: `CREATE TABLE contacts (
  id        INTEGER PRIMARY KEY AUTOINCREMENT,
  full_name TEXT NOT NULL,
  email     TEXT,
  phone     TEXT,
  city      TEXT,
  credit    NUMERIC
)`,
		insert: "INSERT INTO contacts (full_name, email, phone, city) VALUES (?, ?, ?, ?)",
	}
	for n := range inBoth + inCRMOnly {
		c := customerNo(n)
		t.rows = append(t.rows, []any{c.name, c.email, c.phone, c.city})
	}
	// Three customers were entered a second time, under another spelling and another address.
	for _, twin := range []struct {
		of          int
		name, email string
	}{
		{1, "Amara Okafour", "a.okafour@example.test"},
		{3, "Dagni Moreau", "dagni@example.test"},
		{5, "Fatimah Haddad", "f.haddad@example.test"},
	} {
		c := customerNo(twin.of)
		t.rows = append(t.rows, []any{twin.name, twin.email, c.phone, c.city})
	}
	return t
}

func erp() table {
	t := table{
		create: fmt.Sprintf(`CREATE TABLE debtor (
  debtor_no    INTEGER PRIMARY KEY AUTOINCREMENT,
  name1        VARCHAR(%d) NOT NULL,
  mail         TEXT,
  town         TEXT,
  credit_limit NUMERIC,
  terms        TEXT NOT NULL
)`, erpNameLength),
		insert: fmt.Sprintf("INSERT INTO debtor VALUES (?, substr(?, 1, %d), ?, ?, ?, 'NET14')", erpNameLength),
	}
	for i := range inBoth + inERPOnly {
		n := i
		if i >= inBoth {
			n += inCRMOnly
		}
		c := customerNo(n)
		t.rows = append(t.rows, []any{firstDebtorNo + i, c.name, c.email, c.city, c.creditLimit})
	}
	return t
}

type customer struct {
	name, email, phone, city string
	creditLimit              int
}

// customerNo makes up a customer. The lists of names have lengths without a common factor, so a pair
// comes round again only after 17 * 13 customers. No two family names have the same initial.
func customerNo(n int) customer {
	given := [17]string{
		"Bob", "Amara", "Chen", "Dagny", "Emeka", "Fatima", "Gustav", "Hana", "Ignacio",
		"Jasmine", "Kwame", "Leila", "Maximilian", "Noor", "Olga", "Priya", "Rafael",
	}
	family := [13]string{
		"Lindqvist", "Okafor", "Tanaka", "Moreau", "Kowalski", "Haddad", "Fernandez",
		"Novak", "Vandenberghe", "Singh", "Rossi", "Papadopoulos", "Berg",
	}
	cities := [7]string{"Malmö", "Lagos", "Osaka", "Lyon", "Kraków", "Toronto", "São Paulo"}
	first, last := given[n%len(given)], family[n%len(family)]
	return customer{
		name:  first + " " + last,
		email: strings.ToLower(first+"."+last[:1]) + "@example.test",
		// These numbers are set aside for fiction.
		phone:       fmt.Sprintf("+44 20 7946 0%03d", n),
		city:        cities[n%len(cities)],
		creditLimit: 500 * (1 + n%20),
	}
}
