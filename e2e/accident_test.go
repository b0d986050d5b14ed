package e2e_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// TestABadScriptIsUndone goes from three databases that have never met to a hub that has survived an accident.
func TestABadScriptIsUndone(t *testing.T) {
	t.Parallel()
	const people = 1000
	values := func(from int) string {
		var rows []string
		for i := from; i <= people; i++ {
			rows = append(rows, fmt.Sprintf("('Person %d', 'p%[1]d@example.test')", i))
		}
		return strings.Join(rows, ", ")
	}
	crm := newSQLite(t).exec(
		"CREATE TABLE contacts (id INTEGER PRIMARY KEY, full_name TEXT, email TEXT)",
		"INSERT INTO contacts (full_name, email) VALUES "+values(1))
	erp := newPostgres(t).exec(
		"CREATE TABLE customer (customer_no serial PRIMARY KEY, name text, mail text UNIQUE)",
		"INSERT INTO customer (name, mail) VALUES "+values(201))
	shop := newMariaDB(t).exec(
		"CREATE TABLE customers (id int AUTO_INCREMENT PRIMARY KEY, display_name varchar(80), email_address varchar(80))",
		"INSERT INTO customers (display_name, email_address) VALUES "+values(701))
	counts := map[*database]string{
		crm:  "SELECT count(*) FROM contacts WHERE email LIKE '%s'",
		erp:  "SELECT count(*) FROM customer WHERE mail LIKE '%s'",
		shop: "SELECT count(*) FROM customers WHERE email_address LIKE '%s'",
	}
	wantEverywhere := func(pattern, n string) {
		t.Helper()
		for db, query := range counts {
			db.want(fmt.Sprintf(query, pattern), n)
		}
	}

	h := newHub(t, "")
	check(t, os.Remove(filepath.Join(h.dir, "syncline.yaml")))
	h.run(0, "init", "crm="+crm.dsn, "erp="+erp.dsn, "shop="+shop.dsn)
	plan, _ := h.run(0, "plan")
	wantText(t, plan, "200", "700")
	shop.want("SELECT count(*) FROM customers", "300")
	h.sync()
	wantEverywhere("p%@example.test", "1000")

	crm.exec("UPDATE contacts SET email = 'test' || id || '@staging.test'")
	h.sync()
	wantEverywhere("%@staging.test", "1000")
	accident := list[struct{ ID, Source string }](h, "runs")[0]
	equal(t, "the source of the newest run", accident.Source, "crm")

	erp.exec("UPDATE customer SET mail = 'fixed@example.test' WHERE name = 'Person 7'")
	h.sync()

	type kept struct{ Field, Value string }
	report := list[struct {
		Values int
		Kept   []kept
	}](h, "undo", accident.ID, "--yes")[0]
	equal(t, "the values put back", report.Values, people-1)
	equal(t, "the edits kept", report.Kept, []kept{{"email", "fixed@example.test"}})
	wantEverywhere("fixed@example.test", "1")
	crm.want("SELECT count(*) FROM contacts WHERE email = 'p' || substr(full_name, 8) || '@example.test'", "999")
	erp.want("SELECT count(*) FROM customer WHERE mail = 'p' || substr(name, 8) || '@example.test'", "999")
	shop.want("SELECT count(*) FROM customers WHERE email_address = concat('p', substr(display_name, 8), '@example.test')", "999")
	h.run(0, "verify")
}
