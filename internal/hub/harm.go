package hub

import (
	"fmt"
	"slices"

	"github.com/syncline/syncline/internal/golden"
	"github.com/syncline/syncline/internal/model"
	"github.com/syncline/syncline/internal/query"
)

// harm says what an action on a case destroys or rewrites, if anything, in the row that it is given the words for.
func harm(m *model.Mapping, c query.Case, action golden.Action, row string) string {
	// An approval without data is that of a delete.
	deletes := c.Record != "" && len(c.Data) == 0
	switch approve, reject := action == golden.Approve, action == golden.Reject; {
	case action == golden.EditAndRetry && c.Cause == golden.Unresolved:
		return fmt.Sprintf("This puts your values in the golden record and sends them to the sources. A reference among them replaces the unknown one of %s.", row)
	case c.Cause == golden.BadItems && reject && writesField(m, c.Field):
		return fmt.Sprintf("This overwrites the %s of %s with the golden ones, and deletes the items there that the record lacks.", c.Field, row)
	case c.Cause == golden.BadItems:
		return ""
	case action == golden.EditAndRetry:
		return fmt.Sprintf("This puts your values in the golden record instead of those of %s, and sends them to the sources.", row)
	case c.Cause == golden.Brake && approve:
		return "This applies all that it holds to the golden records, and so to the other sources."
	case c.Cause == golden.Brake:
		return fmt.Sprintf("This takes back all that it holds: the hub writes those rows and values to %s again.", c.MappingName)
	case c.Cause == golden.MaybeErased && approve:
		return fmt.Sprintf("This takes %s for the erased person's, and deletes it if its mapping is sent deletes.", row)
	case c.Cause == golden.CrossedDelete && reject:
		return fmt.Sprintf("This deletes %s, and its edit with it.", row)
	case c.Cause == golden.Approval && deletes && approve:
		return fmt.Sprintf("This ends the record of %s, and deletes or flags its rows in the other sources.", row)
	case c.Cause == golden.SendApproval && deletes && approve:
		return fmt.Sprintf("This deletes %s.", row)
	case reject && c.Record != "" && !deletes && c.Cause != golden.SendApproval && m != nil && m.Sends(model.Updates):
		return fmt.Sprintf("This overwrites these values in %s with the golden ones.", row)
	default:
		return ""
	}
}

func writesField(m *model.Mapping, name string) bool {
	return m != nil && m.Sends(model.Updates) && slices.ContainsFunc(m.Entries, func(e *model.Entry) bool { return e.Field.Name == name && e.Direction.Writes() })
}

// endHarm says what is lost by ending a record that then owes these debts.
func endHarm(owed []query.Debt) string {
	if slices.ContainsFunc(owed, func(d query.Debt) bool { return d.Op == golden.ToDelete.String() && d.Flag == "" && !d.Withheld }) {
		return "This ends the record. Of a row that is deleted without a flag, `syncline restore` brings back the mapped values, but no other column."
	}
	return "This ends the record. No row is removed, so `syncline restore` brings back all of it."
}
