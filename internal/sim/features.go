package sim

import (
	"slices"

	"github.com/syncline/syncline/internal/golden"
)

// A Feature is something that must really happen in some runs for a promise to have been tested.
type Feature string

// The features.
const (
	PlainRun       Feature = "a run has only plain fields"
	RankWon        Feature = "a rank picks a value"
	RankLost       Feature = "a rank overrules an edit"
	LastWordKept   Feature = "a field is held against the top source's last word"
	BadRefused     Feature = "a bad value is refused"
	BadSetBack     Feature = "a bad value is set back"
	GoodBesideBad  Feature = "a good edit passes beside a bad one"
	CoarseHeld     Feature = "a source ends with a shared code that reads as another value"
	CoarseTyped    Feature = "a shared code that a user typed becomes golden"
	EditApproved   Feature = "an edit is approved"
	EditRejected   Feature = "an edit is rejected"
	CreateApproved Feature = "a create is approved"
	CreateRejected Feature = "a create is rejected"
	DeleteApproved Feature = "a delete is approved"
	DeleteRejected Feature = "a delete is rejected"
	SendApproved   Feature = "a send is approved"
	SendRejected   Feature = "a send is rejected"
	LateVerdict    Feature = "a verdict comes after its case has changed"

	ItemsMerged     Feature = "an item is edited in a source that lacks an edit to another"
	ItemOverruled   Feature = "an edit to an item is overruled"
	ItemDeleted     Feature = "the hub deletes an item"
	ItemAltered     Feature = "a source ends with an item that it has cut or folded"
	JSONWritten     Feature = "items in a JSON column are updated"
	ChildMoved      Feature = "the hub moves a row to another parent"
	ChildCameFirst  Feature = "a row names a parent that does not exist yet"
	RefResolved     Feature = "a pending reference resolves"
	ItemRefResolved Feature = "a pending reference in an item resolves"
	ParentKept      Feature = "a foreign key refuses the delete of a parent"
	Corrected       Feature = "a steward edits a field"
	PinHeld         Feature = "a pin overrules an edit"
	ServiceFailed   Feature = "a service fails"
	Enriched        Feature = "a service's value becomes golden"
	NoticeWritten   Feature = "a notice is written"
	JoinWritten     Feature = "a joined column is updated"
	LeaverKept      Feature = "a row stays that its source is no longer sent"
	LeaverDeleted   Feature = "a row is deleted for leaving a filter"
	LooseApart      Feature = "a loose column ends with a value of its own"
	LooseFollowed   Feature = "a loose column ends equal to a field that has changed"

	DuplicatesHeld   Feature = "a row ends in step with a duplicate"
	DuplicateDeleted Feature = "one of several duplicates is deleted"
	RightMerge       Feature = "a steward merges two records of one customer"
	WrongMerge       Feature = "a steward merges different customers"
	MergeChained     Feature = "merges put three customers in one record"
	MergedMidWrite   Feature = "a steward merges while a write awaits its reply"
	WrongMergeSpread Feature = "a row is written another customer's address"
	RowAbsorbed      Feature = "a feed has a merge to tell of"
	WinnerNamed      Feature = "a row names the winner of its merge"
	KeyMerged        Feature = "an edit of a key merges two records"
	KeySharedApart   Feature = "records that were split end with one key"
	SplitPutOff      Feature = "a split finds the hub busy"
	IDGivenBack      Feature = "a split gives a record its id back"
	MadeRowsFollowed Feature = "the hub's rows follow a split unasked"
	LastWordBack     Feature = "a customer who was split ends with their last edit"
	OrderFollowed    Feature = "an order ends with a customer who was split"

	UndoReverted Feature = "an undo puts a value back"
	UndoKept     Feature = "an undo keeps a later edit"
	UndoRestored Feature = "an undo brings a deleted record back"
	UndoEnded    Feature = "an undo ends a new record"
	UndoUndone   Feature = "an undo is undone"

	PushedBatch      Feature = "a client pushes several records at once"
	PushRepeated     Feature = "a client pushes again what the hub has had"
	PushOvertaken    Feature = "a push comes after a newer one of its row"
	PushReplyLost    Feature = "the reply to a push is lost"
	FetchReplyLost   Feature = "the reply to a fetch is lost"
	AckReplyLost     Feature = "the reply to an acknowledgement is lost"
	AckedPart        Feature = "a client acknowledges part of a batch"
	AckRepeated      Feature = "a client repeats an old acknowledgement"
	AckOvertook      Feature = "a receipt comes before an older push"
	ClientCrashed    Feature = "a client crashes between applying and acknowledging"
	ReceiptForgotten Feature = "a client forgets that it has applied a request"
	ChecksumFailed   Feature = "a checksum shows that a row has changed"
	RequestRefused   Feature = "a client refuses a request"
	StoredReported   Feature = "a receipt tells what a client has stored"
	StoredAsSent     Feature = "a client stores as sent, and tells nothing"
	EchoedLate       Feature = "an echo comes after its receipt"

	LateCreateLanded  Feature = "the create of a thawed hub lands"
	LateCreateRefused Feature = "a source refuses the create of a thawed hub"
	CreateStranded    Feature = "a create waits in a case after a takeover"
)

// Features lists every feature.
func Features() []Feature {
	return []Feature{
		PlainRun, RankWon, RankLost, LastWordKept, BadRefused, BadSetBack, GoodBesideBad, CoarseHeld, CoarseTyped,
		EditApproved, EditRejected, CreateApproved, CreateRejected, DeleteApproved, DeleteRejected, SendApproved, SendRejected,
		LateVerdict, Corrected, PinHeld, ServiceFailed, Enriched, NoticeWritten,
		JoinWritten, LeaverKept, LeaverDeleted, LooseApart, LooseFollowed,
		ItemsMerged, ItemOverruled, ItemDeleted, ItemAltered, JSONWritten, ChildMoved, ChildCameFirst, RefResolved, ItemRefResolved, ParentKept,
		DuplicatesHeld, DuplicateDeleted, RightMerge, WrongMerge, MergeChained, MergedMidWrite, WrongMergeSpread, RowAbsorbed,
		WinnerNamed, KeyMerged, KeySharedApart, SplitPutOff, IDGivenBack, MadeRowsFollowed, LastWordBack, OrderFollowed,
		UndoReverted, UndoKept, UndoRestored, UndoEnded, UndoUndone,
		PushedBatch, PushRepeated, PushOvertaken, PushReplyLost, FetchReplyLost, AckReplyLost, AckedPart, AckRepeated, AckOvertook,
		ClientCrashed, ReceiptForgotten, ChecksumFailed, RequestRefused, StoredReported, StoredAsSent, EchoedLate,
		LateCreateLanded, LateCreateRefused, CreateStranded,
	}
}

// note counts a feature. What the last, undisturbed edits of a run bring about does not count.
func (r *run) note(f Feature) { r.noteIf(true, f) }

func (r *run) noteIf(happened bool, f Feature) {
	if happened && !r.probing {
		r.result.Features[f]++
	}
}

// noteLogged counts the features that only the log tells of.
func (r *run) noteLogged(a audit) {
	for _, customer := range a.customers {
		for _, e := range a.log[customer] {
			for _, c := range e.Changes {
				r.noteIf(c.Rule == golden.Rank, RankWon)
				r.noteIf(c.Rule == golden.Derived, Enriched)
				r.noteIf(a.column(c.Field) == tier && e.Mapping != 0 && len(r.systemOf(e.Mapping).codes[c.New.Text()]) == 1, CoarseTyped)
			}
			for _, lost := range e.Refusals {
				r.noteIf(lost.Rule == golden.Rank, RankLost)
				r.noteIf(lost.Rule == golden.Invalid, BadRefused)
				r.noteIf(lost.Rule == golden.Pinned, PinHeld)
			}
			r.noteIf(e.Op == golden.Updated && slices.ContainsFunc(e.Refusals, func(lost golden.Refusal) bool { return lost.Rule == golden.Invalid }), GoodBesideBad)
		}
	}
}
