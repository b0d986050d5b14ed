package console

import (
	"strings"
	"time"

	"github.com/syncline/syncline/internal/golden"
	"github.com/syncline/syncline/internal/query"
)

// A briefing tells a steward what has happened in a case, and what each action would do.
// In its texts, SOURCE stands for the case's source or stream.
type briefing struct {
	name, story string
	effects     effects
}

// effects lacks an action that only repeats another, and that a page therefore does not offer.
type effects map[golden.Action]string

// What an action does in cases of several causes.
const (
	linksRow     = "Ties the row to this record. From then on the two are kept in step."
	createsApart = "Makes the row a record of its own, whatever it matches."
	readsAgain   = "Reads the row from SOURCE again. The case stays open unless that mends it."
	editsRow     = "Puts your values in the place of those from SOURCE, and tries again."
	leavesRowOut = "Leaves the row out of the hub until it changes in SOURCE."
	setsBack     = "Keeps the record as it is, and writes its values back to SOURCE where the hub may."
	leavesEdit   = "Keeps the record as it is, and leaves the edit in SOURCE alone."
	skipsStep    = "Goes on without the step that failed. The other steps still run."
)

// briefingOf has one for every cause, and for each shape that its cases can have.
func briefingOf(c query.Case) briefing {
	for _, of := range []func(query.Case) (briefing, bool){identityBriefing, rowBriefing, editBriefing, consentBriefing} {
		if b, ok := of(c); ok {
			return b
		}
	}
	return briefing{name: string(c.Cause)}
}

// identityBriefing covers the question of which record a new row belongs to.
func identityBriefing(c query.Case) (briefing, bool) {
	choose := effects{golden.LinkTo: linksRow, golden.Create: createsApart, golden.EditAndRetry: editsRow, golden.Retry: readsAgain, golden.Dismiss: leavesRowOut}
	switch c.Cause {
	case golden.Duplicate:
		return briefing{"Duplicate", "A new row in SOURCE matches a record that already has a row there.", choose}, true
	case golden.UncertainMatch:
		return briefing{"Possible match", "A new row in SOURCE resembles a record, but too little for the hub to link them by itself.", choose}, true
	case golden.AmbiguousMatch:
		return briefing{"Several matches", "A new row in SOURCE matches more than one record.", choose}, true
	case golden.UncertainCreate:
		choose[golden.Create] = "Makes the row a record of its own. The hub then asks SOURCE again for the row that it wanted."
		return briefing{"Lost reply", "The hub asked SOURCE to create a row, and got no reply. This new row may be that one, or somebody else's.", choose}, true
	case golden.ForgottenLink:
		return briefing{"Forgotten link", "The hub was put back from a backup. This row in SOURCE may have been linked to a record since that was made.", choose}, true
	case golden.AwaitsDelete:
		choose[golden.Restore] = "Brings the deleted record back in every source, and ties the row to it."
		return briefing{"Matches a deleted record", "A new row in SOURCE matches a record that was deleted, but whose delete has not reached every source.", choose}, true
	case golden.MaybeErased:
		return briefing{"May be an erased person", "A row in SOURCE may be that of a person who was erased. The hub keeps none of its values, so look it up there by its key.", effects{
			golden.Approve: "Takes the row for the erased person's, and keeps it out for good.",
			golden.Create:  "Takes the row for somebody else's, and lets it in.",
			golden.Retry:   readsAgain,
		}}, true
	default:
		return briefing{}, false
	}
}

// rowBriefing covers what cannot be taken in, or sent out, as a whole.
func rowBriefing(c query.Case) (briefing, bool) {
	keptOut := effects{golden.EditAndRetry: editsRow, golden.Retry: readsAgain, golden.Dismiss: leavesRowOut}
	switch c.Cause {
	case golden.RequiredMissing:
		return briefing{"Required value missing", "A new row in SOURCE has no usable value for a required field, so it has not become a record.", keptOut}, true
	case golden.RepeatedKey:
		return briefing{"Repeated key", "Several rows in SOURCE have this key, so the hub cannot tell them apart. Give each its own there.", keptOut}, true
	case golden.Oversize:
		return briefing{"Row too large", "A row in SOURCE is past the size limit. Shorten it there, or have the limit raised.", keptOut}, true
	case golden.MissingKey:
		return briefing{"Rows without a key", "Some rows in SOURCE have no key, so the hub cannot follow them. Give them one there.", effects{
			golden.Dismiss: "Closes the case. The rows stay out for as long as they have no key.",
		}}, true
	case golden.OversizeEvent:
		return briefing{"Event too large", "A change of this record was too large for the stream SOURCE, and was not sent.", effects{
			golden.Retry:   "Has the stream send the record as it is now.",
			golden.Dismiss: "Closes the case. Those who read the stream go without this change.",
		}}, true
	case golden.WriteRefused:
		return briefing{"Write refused", "The hub could not write a change to SOURCE. It tries again when the record next changes.", effects{
			golden.EditAndRetry: "Gives the record other values, and sends those to every source.",
			golden.Retry:        "Sends the same write to SOURCE again.",
			golden.Dismiss:      "Closes the case, and leaves SOURCE without the change.",
		}}, true
	case golden.UnsettledCreate:
		return briefing{"Row may still come", "A node fell silent while it was creating this record's row in SOURCE, and may do so yet. The case closes if the row turns up.", effects{
			golden.Approve: "Creates the row in SOURCE. If that node is only frozen, it may add a second.",
			golden.Reject:  "Leaves the record without a row in SOURCE.",
		}}, true
	case golden.ForgottenRow:
		return briefing{"Row may exist already", "The hub was put back from a backup. This record has no row in SOURCE, but may have been given one since that was made.", effects{
			golden.Approve: "Creates the row in SOURCE.",
			golden.Reject:  "Leaves the record without a row in SOURCE.",
		}}, true
	default:
		return briefing{}, false
	}
}

// editBriefing covers values that the hub has not taken.
func editBriefing(c query.Case) (briefing, bool) {
	held := effects{golden.EditAndRetry: editsRow, golden.Retry: readsAgain, golden.Reject: setsBack, golden.Dismiss: leavesEdit}
	what := "An edit in SOURCE"
	if c.Record == "" {
		what, held[golden.Reject], held[golden.Dismiss] = "A new row in SOURCE", leavesRowOut, "Closes the case without a verdict. The row stays out until it changes."
	}
	switch c.Cause {
	case golden.InvalidRow:
		held[golden.Approve] = "Takes the good values, and goes on without the bad ones."
		return briefing{"Invalid value", what + " has a value that breaks a rule, so all of it is held.", held}, true
	case golden.StepFailed:
		held[golden.Skip] = skipsStep
		return briefing{"Step failed", what + " did not get through one of the steps that clean and check it.", held}, true
	case golden.RequiredCleared:
		held[golden.Approve] = "Puts the required value back, and takes the row's other edits."
		return briefing{"Required value cleared", "An edit in SOURCE has emptied a required field, so all the row's edits are held.", held}, true
	case golden.BadValue:
		held[golden.Dismiss] = "Closes the case, and leaves the value in SOURCE alone."
		return briefing{"Value left out", "A row in SOURCE has a bad value, which was left out of its record.", held}, true
	case golden.BadItems:
		return briefing{"Items not taken", "A list in SOURCE has too many items, or some that cannot be told apart.", held}, true
	case golden.Unresolved:
		held[golden.Dismiss] = "Closes the case. The reference stays as it is."
		return briefing{"Unknown reference", "A row in SOURCE refers to something that the hub does not know.", held}, true
	case golden.Flapping:
		held[golden.Approve] = "Takes the value from SOURCE into the record."
		return briefing{"Value does not settle", "A value in SOURCE keeps changing whenever the hub writes it, so the hub has stopped.", held}, true
	case golden.Diverged:
		held[golden.Approve] = "Takes the value from SOURCE everywhere, and closes the cases of its rivals."
		return briefing{"Sources disagree", "The hub was put back from a backup. A value in SOURCE now differs from that in other sources, and the hub cannot tell which is the newest.", held}, true
	case golden.CrossedDelete:
		return briefing{"Edited after a delete", "A row in SOURCE was edited, or came back, while its record was deleted elsewhere.", effects{
			golden.Restore: "Brings the record back in every source, with this edit.",
			golden.Reject:  "Lets the delete stand, in SOURCE too.",
		}}, true
	default:
		return briefing{}, false
	}
}

// consentBriefing covers what is in order, but must not happen without a steward. A delete has no data.
func consentBriefing(c query.Case) (briefing, bool) {
	either := func(approve, reject string) effects {
		return effects{golden.Approve: approve, golden.Reject: reject, golden.EditAndRetry: editsRow}
	}
	const in, out = "Approval", "Approval to send"
	switch {
	case c.Cause == golden.Brake:
		return briefing{"Mass change held", "So much was deleted or changed in SOURCE at once that it may be an accident. None of it has reached the records or the other sources.",
			either("Lets the whole change through, as listed on this page.", "Keeps the records as they are.")}, true
	case c.Cause == golden.Approval && c.Record == "":
		return briefing{in, "A new row in SOURCE needs approval to become a record.", either("Makes the record, and sends it to the other sources.", leavesRowOut)}, true
	case c.Cause == golden.Approval && len(c.Data) == 0:
		return briefing{in, "A row was deleted in SOURCE, which needs approval to end its record.",
			either("Lets the delete through.", "Keeps the record, and creates the row in SOURCE again where the hub may.")}, true
	case c.Cause == golden.Approval:
		return briefing{in, "An edit in SOURCE needs approval to change the record.",
			either("Takes the new values into the record, and sends them on. A rule that puts another source first still holds.", setsBack)}, true
	case c.Cause == golden.SendApproval && len(c.Data) == 0:
		return briefing{out, "The hub needs approval to delete this record's row in SOURCE.", either("Sends the delete to SOURCE.", "Leaves the row in SOURCE.")}, true
	case c.Cause == golden.SendApproval:
		return briefing{out, "The hub needs approval to send these values to SOURCE.",
			either("Sends them to SOURCE.", "Does not send them. A row that SOURCE has keeps its values until they next change in the record.")}, true
	default:
		return briefing{}, false
	}
}

func causeName(cause golden.Cause) string { return briefingOf(query.Case{Cause: cause}).name }

// A briefedCase is a case in plain words.
type briefedCase struct {
	query.Case
	Name, Story string
	briefing    briefing
}

func brief(c query.Case) briefedCase {
	b := briefedCase{Case: c, briefing: briefingOf(c)}
	b.Name, b.Story = b.briefing.name, b.fill(b.briefing.story)
	return b
}

func (c briefedCase) fill(text string) string {
	return strings.ReplaceAll(text, "SOURCE", c.Source+c.Stream)
}

// Age is how long ago the case was opened.
func (c briefedCase) Age() time.Duration { return time.Since(c.OpenedAt) }

// Fate says how a closed case has ended, and by whom.
func (c briefedCase) Fate() string {
	switch c.Outcome {
	case golden.Superseded:
		return "superseded by a newer case"
	case golden.CauseGone:
		return "closed by itself"
	default:
		return strings.TrimSuffix(choiceOf(c.Outcome).done+" by "+c.ClosedBy, " by ")
	}
}
