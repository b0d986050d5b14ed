package e2e_test

import "testing"

func TestTheLogShowsAWriteFailureWhileItLasts(t *testing.T) {
	t.Parallel()
	type line struct {
		Kind, Source, Reason string
		Ongoing              bool
	}
	erp := newPostgres(t).exec(plainTable)
	h, crm := pair(t, erp, "key: id")
	h.sync()
	erp.exec("CREATE FUNCTION fail() RETURNS trigger LANGUAGE plpgsql AS $$BEGIN DELETE FROM lost_table; END$$",
		"CREATE TRIGGER fail BEFORE UPDATE ON contact FOR EACH ROW EXECUTE FUNCTION fail()")
	crm.exec("UPDATE contact SET name = 'Adele' WHERE id = 1")
	h.syncIncompletely()

	lines := list[line](h, "log")
	equal(t, "the number of lines", len(lines), 1)
	equal(t, "the line", lines[0], line{"failed_write", "erp", lines[0].Reason, true})
	wantText(t, lines[0].Reason, "lost_table")
	equal(t, "the lines of another source", list[line](h, "log", "--source", "crm"), nil)
	equal(t, "the lines of a record", list[line](h, "log", "contact", "crm:1"), nil)

	erp.exec("DROP TRIGGER fail ON contact")
	h.sync()
	equal(t, "the lines afterwards", list[line](h, "log"), nil)
}
