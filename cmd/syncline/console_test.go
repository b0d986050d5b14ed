//go:build unix

package main

import (
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/syncline/syncline/internal/console/browsertest"
)

// The steps share one demo and one browser, as a newcomer's do. Each is judged by the databases of the sources.
func TestAStewardsDayInTheDemo(t *testing.T) {
	t.Parallel()
	d := startTryout(t)
	d.Want(".account", "demo")
	d.typeSideBySide()

	d.Follow(`nav a[href="/console/"]`)
	d.Want("#node-fair", "ok")
	d.Want("#node-warehouse", "live")

	d.search()
	d.editRecord()
	d.linkDuplicate()
	d.approve()
	d.split()
	d.undo()
}

func (d tryout) typeSideBySide() {
	d.keepNextMarks()
	d.Replace("#crm-1-name", "Robert Lindqvist-Montgomery"+kb.Enter)
	d.WantValue("#erp-10001-name.changed", "Robert Lindqvist")
	d.holds("erp", "SELECT name1 FROM debtor WHERE debtor_no = 10001", "Robert Lindqvist")
	d.Look("demo")

	// What is being typed outlasts a change to its row, and to its very cell.
	d.Replace("#erp-10001-city", "Lis")
	d.keepNextMarks()
	d.edit("crm", "UPDATE contacts SET city = 'Porto', credit = 700 WHERE id = 1")
	d.WantValue("#erp-10001-credit.changed", "700")
	d.Press("bon" + kb.Tab)
	d.WantValue("#crm-1-city", "Lisbon")

	d.Replace("#erp-10001-credit", "lots"+kb.Enter)
	d.WantValue("#erp-10001-credit", "700")
	d.holds("crm", "SELECT full_name, city, credit FROM contacts WHERE id = 1", "Robert Lindqvist-Montgomery|Lisbon|700")

	d.Click("#crm-7 .delete")
	d.Want("#erp-rows", "10011")
	d.holds("erp", "SELECT count(*) FROM debtor WHERE debtor_no = 10007", "0")
}

// keepNextMarks clears the marks of changed cells. The page does not hear that later ones have faded, so a slow test still finds them.
func (d tryout) keepNextMarks() {
	browsertest.Get(d.Browser, chromedp.Evaluate[bool](`
		for (const marked of document.querySelectorAll(".changed")) marked.classList.remove("changed");
		addEventListener("animationend", (event) => event.stopPropagation(), { capture: true });
		true`))
}

func (d tryout) search() {
	d.Follow(`nav a[href="/console/records"]`)
	d.Click("#q")
	d.FollowKeys("ignacio antwerp" + kb.Enter)
	d.Want("#total", "1 record")
	d.Follow("tbody th a")
	d.Want("h1", "Ignacio Vandenberghe")
	d.Want("#timeline", "erp has the higher authority")
	d.Look("demo-record") // The README shows this.
	d.holdsIgnacio("Antwerp", "5200")
}

func (d tryout) editRecord() {
	d.Follow(`a[href$="/edit"]`)
	d.Replace(`[name="f.city"]`, "Ghent")
	d.Replace(`[name="f.credit_limit"]`, "7500")
	d.FollowKeys(kb.Enter)
	d.Follow("button[value=confirm]")
	d.holdsIgnacio("Ghent", "7500")
}

// linkDuplicate takes the second case of the inbox.
func (d tryout) linkDuplicate() {
	d.Follow(`nav a[href="/console/cases"]`)
	d.Press("jjjk")
	d.FollowKeys(kb.Enter)
	d.Want("main", "Dagni Moreau")
	d.FollowKeys("l")
	d.Want("[role=status]", "linked")
	d.holds("crm", "SELECT id, full_name, credit FROM contacts WHERE id IN (4, 142) ORDER BY id", "4|Dagny Moreau|2000", "142|Dagny Moreau|2000")
	d.holds("erp", "SELECT name1, mail FROM debtor WHERE name1 LIKE 'Dagn_ Moreau'", "Dagny Moreau|dagny.m@example.test")
}

// approve takes the newest of the four cases that are left.
func (d tryout) approve() {
	const limit = "SELECT credit_limit FROM debtor WHERE debtor_no = 10003"
	d.holds("erp", limit, "1500")
	d.FollowKeys("u")
	d.Press("jjjj")
	d.FollowKeys(kb.Enter)
	d.Want("main", "50000")
	d.FollowKeys("a")
	d.Want("[role=status]", "approved")
	d.holds("erp", limit, "50000")
	d.holds("crm", "SELECT credit FROM contacts WHERE id = 3", "50000")
}

// split takes the link back. The row gets its own values again, and the ERP a debtor for it.
func (d tryout) split() {
	d.Follow(`nav a[href="/console/demo"]`)
	d.Follow("#crm-4 a")
	d.Follow(`a[href$="/split"]`)
	d.Click(`[name=row][value$=":142"]`)
	d.Follow("main .primary")
	d.Follow("button[value=confirm]")
	d.holds("crm", "SELECT id, full_name, email, credit FROM contacts WHERE id IN (4, 142) ORDER BY id",
		"4|Dagny Moreau|dagny.m@example.test|2000", "142|Dagni Moreau|dagni@example.test|")
	d.holds("erp", "SELECT name1, mail FROM debtor WHERE name1 LIKE 'Dagn_ Moreau' ORDER BY debtor_no",
		"Dagny Moreau|dagny.m@example.test", "Dagni Moreau|dagni@example.test")
}

// undo takes back the edit, which is the newest event of its record, and nothing that came later.
func (d tryout) undo() {
	d.Open("/console/records/customer/crm:9")
	d.Follow(`#timeline a[href^="/console/runs/"]`)
	d.Follow("#undo")
	d.Want("#back", "Antwerp")
	d.Follow("#effects button")
	d.holdsIgnacio("Antwerp", "5200")
	d.holds("erp", "SELECT credit_limit FROM debtor WHERE debtor_no = 10003", "50000")
}

func (d tryout) holdsIgnacio(city, credit string) {
	d.t.Helper()
	rest := "|" + city + "|" + credit
	d.holds("crm", "SELECT full_name, city, credit FROM contacts WHERE id = 9", "Ignacio Vandenberghe"+rest)
	d.holds("erp", "SELECT name1, town, credit_limit FROM debtor WHERE debtor_no = 10009", "Ignacio Vandenbe"+rest)
	d.holds("warehouse", "SELECT name, city, credit_limit FROM customer WHERE email = 'ignacio.v@example.test'", "Ignacio Vandenberghe"+rest)
}
