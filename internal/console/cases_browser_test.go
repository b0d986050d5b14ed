package console_test

import "testing"

func TestAStewardWorksThroughTheInboxByKeyboard(t *testing.T) {
	t.Parallel()
	s, _ := startWithCases(t, sharePhone, addDuplicate+addAmbiguous+addInvalid+moveBo+dropParts)
	b := browseAsAdmin(t, s)
	b.Open("/console/cases")
	b.Want("h1", "Cases")
	b.Press("jjx")
	b.Want("#ticked", "1 ticked")
	b.Look("cases")
	b.Press("?")
	b.Want("#case-keys:popover-open", "Tick the case")
	b.Look("cases-keys")

	for _, cause := range []string{"duplicate", "ambiguous_match", "approval", "invalid"} {
		b.Open(casePath(t, s, cause))
		b.Want("h1", "open")
		b.Look("case-" + cause)
	}
	b.FollowKeys("e")
	b.Want("h1", "Edit and retry")
	b.Look("case-edit")

	// One key does not let a mass delete through, in the inbox or on its page.
	b.Open("/console/cases?cause=brake")
	b.FollowKeys("ja")
	b.Want("main", "Nothing has been done yet")
	b.Look("cases-confirm")
	b.Open("/console/cases?cause=brake")
	b.FollowKeys("j\r")
	b.Want("h1", "Mass change held")
	b.Look("case-brake")
	b.Press("a")
	b.Want(":focus", "Approve")
	wantInSource(t, s, "SELECT count(*) FROM stock", "30")
	b.FollowKeys("\r")
	b.Want("[role=status]", "approved")
	wantInSource(t, s, "SELECT count(*) FROM stock", "2")

	b.Open("/console/cases?state=closed")
	b.Want("#inbox", "approved by admin")
	b.Look("cases-closed")
}
