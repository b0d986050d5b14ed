package console_test

import (
	"testing"

	"github.com/syncline/syncline/internal/auth"
)

const annsPhones = "SELECT group_concat(concat_ws('/', kind, number, nullif(remark, ''), via), ', ' ORDER BY kind) FROM phones WHERE person = 1"

func TestAnEditHasOnlyWhatWasChanged(t *testing.T) {
	t.Parallel()
	d := startDesk(t)
	d.review(d.open("1", "edit").form()).want(200, "You have changed nothing")

	d.save(d.open("1", "edit").form().enter("address.city", "Ystad").enter("active", "false").enter("country", "").enter("born", "1981-04-05"),
		`</span> born, active, country, address.city</span>`)
	d.wantRows("SELECT concat_ws('|', name, note, seen, credit, street, city, active, country, born) FROM people WHERE id = 1",
		" Ann Lee |"+annsNote+"|2026-01-31T09:30:00.123456Z|12345678901234567.890|Main  St\t1|Ystad|0|1981-04-05")

	// A text keeps its kind of line ending, whichever the browser sends.
	d.save(d.open("1", "edit").form().enter("note", "a\r\nb").enter("phones.1.remark", "x\r\nz"))
	d.wantRows("SELECT note || '|' || remark FROM people JOIN phones ON person = people.id WHERE kind = 'home'", "a\r\nb|x\nz")
}

func TestItemsAreAddedChangedAndRemoved(t *testing.T) {
	t.Parallel()
	d := startDesk(t)
	f := d.open("1", "edit").form().enter("phones.2.number", "999 999").tick("remove.phones", "3").enter("phones.4.kind", "cell").enter("phones.4.number", "777 777")
	f = d.press(f, "editor", "add phones").want(200).form().holds("phones.4.kind", "cell").enter("phones.5.kind", "pager")
	d.save(f, "added", "changed", "removed")
	d.wantRows(annsPhones, "cell/777 777, home/111 111/x\ny/1, pager, work/999 999/desk")

	// An item that takes the key of a removed one inherits nothing from it.
	d.save(d.open("1", "edit").form().holds("phones.2.kind", "work").tick("remove.phones", "2").enter("phones.5.kind", "work").enter("phones.5.number", "888 888"))
	d.wantRows(annsPhones, "cell/777 777, home/111 111/x\ny/1, pager, work/888 888")

	// A steward who does not reach the firms keeps the references to them.
	limited := desk{d.Site, signedIn(t, d.Site, d.Grant(auth.Identity{Name: "bo", Role: auth.Steward, Domains: []string{"person"}}, 0).Token)}
	limited.save(limited.open("1", "edit").lacks("Northwind").form().holds("phones.3.kind", "pager").tick("remove.phones", "3"))
	d.wantRows(annsPhones, "cell/777 777, home/111 111/x\ny/1, work/888 888")
	limited.review(limited.open("1", "edit").form().enter("firm", "Cont")).want(422, "does not reach the domain firm").lacks("Contoso")

	// Changes outlast the turning of pages, and the items that were never shown stay.
	f = d.open("3", "edit").want(200, "Items 1 to 25 of 60").lacks("k35").form().enter("phones.1.remark", "first")
	f = d.press(f, "editor", "next phones").want(200, "Items 26 to 50 of 60").lacks("k11").form().tick("remove.phones", "26")
	d.save(f)
	d.wantRows("SELECT concat_ws(' ', count(*), max(remark), sum(kind = 'k35')) FROM phones WHERE person = 3", "59 first 0")
}

func TestABadValueComesBackBesideItsField(t *testing.T) {
	t.Parallel()
	d := startDesk(t)
	f := d.open("1", "edit").form().enter("email", "<b>nobody").enter("credit", "-1").enter("phones.2.number", "none").enter("address.city", "Ystad").tick("pin", "name")
	f = d.review(f).want(422, "3 values", `id="mistake.email">email cannot be`, `id="mistake.credit">The value of credit is below the minimum of 0`, `id="mistake.phones.2.number"`).
		lacks("<b>nobody").form().holds("email", "<b>nobody").holds("address.city", "Ystad")

	f.enter("email", "a@example.test").enter("credit", "1").enter("phones.2.number", "123 456").enter("name", "")
	f = d.review(f).want(422, `id="mistake.name">name is required`).form().enter("name", "Ann").enter("phones.3.kind", "home")
	f = d.review(f).want(422, "have the same key").form().enter("phones.3.kind", "fax").tick("remove.phones", "1").enter("phones.3.via", "nothing")
	f = d.review(f).want(422, `id="mistake.phones.3.via">No firm was found`).form().enter("phones.3.via", "crm:1").enter("firm", "cont")
	page := d.review(f).want(422, "Pick the firm", "Contoso")
	if v := d.person("1").Version; v != 1 {
		t.Fatalf("the record is at version %d before anything is saved", v)
	}

	var contoso person
	d.Admin.Get("/v1/domains/firm/records/crm:2").Into(&contoso)
	d.save(page.form().choose("found.firm", contoso.ID), "No source can change name")
	d.wantRows("SELECT concat_ws('|', name, email, credit, city, firm) FROM people WHERE id = 1", "Ann|a@example.test|1|Ystad|2")
	d.wantRows(annsPhones, "fax/333 333/1, work/123 456/desk")

	d.Exec("UPDATE people SET name = 'Overruled' WHERE id = 1")
	d.wantRows("SELECT name FROM people WHERE id = 1", "Ann")
	d.save(d.open("1", "edit").form().untick("pin", "name"), "can change name again")
	d.Exec("UPDATE people SET name = 'Taken' WHERE id = 1")
	d.wantRows("SELECT name FROM people WHERE id = 1", "Taken")
}

func TestAnEditOnAnOutdatedPage(t *testing.T) {
	t.Parallel()
	d := startDesk(t)
	reviewed := d.review(d.open("1", "edit").form().enter("name", "Mine").enter("phones.2.number", "999 999").enter("phones.3.remark", "kept")).want(200).form()
	d.patch("1", `{"fields": {"name": "Theirs", "credit": "7", "phones": [{"kind": "work", "remark": "moved"}, {"kind": "new"}]}, "pin": ["credit"]}`)

	f := d.confirm(reviewed).want(409, "your page was out of date", "by admin", "Pinned credit.", `Changed meanwhile to <bdi class="value">Theirs`, "Yours would be added").
		form().holds("name", "Mine").holds("credit", "7").holds("phones.1.number", "999 999").holds("phones.1.remark", "moved")
	d.wantRows("SELECT name FROM people WHERE id = 1", "Theirs")
	reviewed = d.review(f).want(200).lacks("unpin").form()

	// A pin makes no version, and outdates a page all the same.
	d.patch("1", `{"pin": ["email"]}`)
	f = d.confirm(reviewed).want(409, "Pinned email.").form()

	d.Admin.Post("/v1/domains/person/records/crm:2/merge", `{"other": "crm:1"}`).Want(200)
	d.save(d.review(f).want(409, "Merged into").form().holds("name", "Mine").holds("address.street", "High St"))
	d.wantRows("SELECT name || credit FROM people WHERE id = 1", "Mine7")
	d.wantRows(annsPhones, "boat/444 444, fax/333 333/kept, new, work/999 999/moved")

	f = d.open("3", "edit").form().enter("note", "typed")
	d.Admin.Post("/v1/domains/person/records/crm:3/end", "").Want(200)
	d.review(f).want(409, "This record has ended.").form().holds("note", "typed")
}
