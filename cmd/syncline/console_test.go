//go:build unix

package main

import (
	"testing"

	"github.com/chromedp/chromedp/kb"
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
	d.Look("demo-overview")
}

func (d tryout) typeSideBySide() {
	d.Replace("#crm-1-name", "Robert Lindqvist-Montgomery"+kb.Enter)
	d.WantValue("#erp-10001-name.changed", "Robert Lindqvist")
	d.holds("erp", "SELECT name1 FROM debtor WHERE debtor_no = 10001", "Robert Lindqvist")
	d.Look("demo")

	// What is being typed outlasts a change to its row, and to its very cell.
	d.Replace("#erp-10001-city", "Lis")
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
