package console_test

import (
	"net/url"
	"path"
	"testing"

	"github.com/syncline/syncline/internal/auth"
)

func TestALinkGivesTheRecordThePickedValues(t *testing.T) {
	t.Parallel()
	s, steward := startWithCases(t, `UPDATE people SET phone = NULL WHERE id = 1;
		INSERT INTO people VALUES (3, 'Ann <b>Lee</b>', 'ann@example.test', '333', 'Oslo', 51000);`+addInvalid)
	at := casePath(t, s, "duplicate")
	page := steward.get(at).want(200, "already has a row there", "Ann &lt;b&gt;Lee&lt;/b&gt;", "The evidence", `name="pick.name"`).lacks("<b>Lee")

	// What was compared is no longer the record.
	s.Exec("UPDATE people SET name = 'Ann Lee-Ek' WHERE id = 1")
	s.Sync()
	page = steward.post(at, page.hiddenInputs("action", "link")).want(409, "The record has changed since you saw it", "Ann Lee-Ek")

	// The rules would keep the name, and fill in the phone.
	page.want(409, `name="pick.name" value="left" checked`, `name="pick.phone" value="right" checked`)
	steward.post(at, page.hiddenInputs("action", "link", "pick.name", "right", "pick.phone", "left")).
		at(casePath(t, s, "invalid")).want(200, "linked", "This is the next one")
	wantInSource(t, s, "SELECT group_concat(name || ' ' || coalesce(phone, 'none'), ', ') FROM people WHERE id IN (1, 3)",
		"Ann <b>Lee</b> none, Ann <b>Lee</b> none")
}

func TestARowIsLinkedToTheCandidateThatWasCompared(t *testing.T) {
	t.Parallel()
	s, steward := startWithCases(t, sharePhone, addAmbiguous)
	page := steward.get(casePath(t, s, "ambiguous_match")).want(200, "2 candidates", "/merge?other=")
	at := page.captured(`href="([^"]*candidate=[^"]*)">\d. Bo Berg`)[0]
	steward.post(at, steward.get(at).want(200, "Lund").hiddenInputs("action", "link", "pick.name", "left", "pick.city", "left")).at("/console/cases")
	wantInSource(t, s, "SELECT name || ' ' || city FROM people WHERE id = 4", "Bo Berg Lund")
}

func TestADecisionThatDoesNotFitIsRefused(t *testing.T) {
	t.Parallel()
	s, steward := startWithCases(t, `INSERT INTO people VALUES (6, 'Di Ek', 'di@example.test', '222', NULL, NULL);`)
	at := casePath(t, s, "duplicate")
	page := steward.get(at).want(200, "Bo Berg")
	other := page.hiddenInputs("action", "link", "candidate", "crm/person:1")
	steward.post(at, other).want(422, "is not a candidate")
	steward.post(at, page.hiddenInputs("action", "create", "stamp", "older")).want(409, "It has changed since you saw it")
	steward.post(at, page.hiddenInputs("action", "restore")).want(422, "does not fit this case")
	steward.post(at, page.hiddenInputs("action", "burn")).want(422)
	steward.post(at, page.hiddenInputs("action", "create")).at("/console/cases").want(200, "made a new record", "Nothing waits")
}

func TestAnApprovalAppliesOnlyToWhatWasSeenAndOnlyOnce(t *testing.T) {
	t.Parallel()
	s, steward := startWithCases(t, moveBo)
	first := casePath(t, s, "approval")
	page := steward.get(first).want(200, `was </span><bdi class="value">Lund`, `is </span><bdi class="value">Bergen`, "64000")

	s.Exec("UPDATE people SET city = 'Paris' WHERE id = 2")
	s.Sync()
	second := casePath(t, s, "approval")
	steward.post(first, page.hiddenInputs("action", "approve")).want(409, "a newer case has taken its place", `href="`+second+`"`)
	s.Admin.Get("/v1/cases/"+path.Base(second)).Want(200, `"city":"Lund"`)

	form := steward.get(second).hiddenInputs("action", "reject")
	signedIn(t, s, s.Admin.Token).post(second, form).at("/console/cases")
	form.Set("action", "approve")
	steward.post(second, form).want(409, "It was already rejected by admin")
	wantInSource(t, s, "SELECT city FROM people WHERE id = 2", "Lund")

	record := page.captured(`/console/records/person/(\w+)`)[0]
	steward.get("/console/cases?state=closed&record="+record).want(200, "rejected by admin", "superseded by a newer case")
	steward.get("/console/cases?record="+record).want(200, "No open case fits")
}

func TestAQuarantinedRowIsEditedAndRetried(t *testing.T) {
	t.Parallel()
	s, steward := startWithCases(t, addInvalid)
	at := casePath(t, s, "invalid") + "/edit"
	page := steward.get(at).want(200, `value="cy at example"`)
	typed := func(name, email string) url.Values {
		return page.hiddenInputs("f.name", name, "f.email", email, "f.phone", page.hiddenInputs().Get("was.phone"))
	}

	steward.post(at, typed("Cy Dahl", "cy at example")).want(422, "Change a value first")
	steward.post(at, typed("Cy Dahl", "still none")).want(422, `value="still none"`, `aria-invalid="true"`)
	steward.post(at, typed("", "cy@example.test")).want(422, "required", `value="cy@example.test"`)
	// What was typed outlasts its case.
	s.Exec("UPDATE people SET phone = '555' WHERE id = 5")
	s.Sync()
	page = steward.post(at, typed("Cy Dahl-Ek", "cy at example")).want(409, `value="Cy Dahl-Ek"`, `value="555"`)
	at = page.captured(`action="([^"]*/edit)"`)[0]
	// With one value mended, the other is still in the way.
	page = steward.post(at, typed("Cy Dahl-Ek", "cy at example")).want(200, "needs another decision", "A steward has put in its place")
	at = casePath(t, s, "invalid") + "/edit"
	page = steward.get(at)
	steward.post(at, typed("Cy Dahl-Ek", "cy@example.test")).at("/console/cases")
	wantInSource(t, s, "SELECT name || ' ' || mail FROM people WHERE id = 5", "Cy Dahl-Ek cy@example.test")
}

func TestAHeldDeleteShowsWhatItWouldDo(t *testing.T) {
	t.Parallel()
	s, steward := startWithCases(t, dropParts)
	at := casePath(t, s, "brake")
	steward.get("/console/").want(200, `href="`+at+`"`).lacks("syncline cases")
	page := steward.get(at).want(200, "28 deleted", "Bolt M1<", "delete in <bdi>erp/part:1<").lacks("Bolt M26")
	rest := steward.get(page.captured(`href="([^"]*after=[^"]*)"`)[0]).want(200, "Bolt M26", "Bolt M28").lacks("Bolt M25").lacks("Bolt M29")
	wantInSource(t, s, "SELECT count(*) FROM stock", "30")

	// As many rows are held as before, but not the same.
	s.Exec("INSERT INTO parts VALUES (1, 'Bolt M1'); DELETE FROM parts WHERE id = 29")
	s.Sync()
	steward.post(at, rest.hiddenInputs("action", "approve")).want(409, "a newer case has taken its place")

	at = casePath(t, s, "brake")
	steward.post(at, steward.get(at).want(200, "28 deleted").hiddenInputs("action", "approve")).at("/console/cases")
	wantInSource(t, s, "SELECT count(*) FROM stock", "2")
	steward.get(at).want(200, "Approved by steward")
}

func TestCasesKeepToRolesDomainsAndMasks(t *testing.T) {
	t.Parallel()
	s, _ := startWithCases(t, addDuplicate+moveBo+dropParts)
	reader := signedIn(t, s, s.Reader.Token)
	for _, at := range []string{"/console/cases", casePath(t, s, "approval"), casePath(t, s, "duplicate")} {
		page := reader.get(at).want(200).lacks(`name="action"`).lacks(`name="pick.`)
		for _, pay := range []string{"51000", "52000", "64000", "73000"} {
			page.lacks(pay)
		}
		reader.post(at, url.Values{"action": {"approve"}}).want(403)
	}
	reader.get(casePath(t, s, "approval") + "/edit").want(403)

	limited := signedIn(t, s, s.Grant(auth.Identity{Name: "parts", Role: auth.Steward, Domains: []string{"part"}}, 0).Token)
	limited.get("/console/cases").want(200, "Open · 1<").lacks("/person").lacks(">person")
	limited.get("/console/cases?domain=person").want(403)
	limited.get(casePath(t, s, "approval")).want(403)
	limited.post("/console/cases", url.Values{"action": {"approve"}, "case": {path.Base(casePath(t, s, "approval"))}}).want(403)
}
