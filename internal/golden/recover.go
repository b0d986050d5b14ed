package golden

import (
	"slices"

	"github.com/syncline/syncline/connector"
	"github.com/syncline/syncline/internal/model"
)

// A store that was loaded from a backup has forgotten what the hub did since. The hub's own writes look like edits,
// and the rows that it created like new ones. No source alone tells which is which, so the hub first reads them all:
//
//   - [Set.Recall] notes what has changed in the known rows, and judges none of it.
//   - [PairRows] and [Set.Rejoin] find the records of the other rows.
//   - [Set.Reconcile] decides on the changes in all rows of a record together.
//   - [Set.QuestionCreate] holds back the creates that may have been sent before.

// These troubles of a link only say how its edits are judged, and never have a case.
const (
	// unreconciled holds the edits of a link, or its delete, until its record is reconciled.
	unreconciled Cause = "unreconciled"
	// awaitsStray holds the delete of a row while a case asks whether another row is that one under a new key.
	awaitsStray Cause = "awaits_stray"
	// rechecking has a value sent again, to see whether what the row held was the source's own form of it.
	rechecking Cause = "rechecking"
)

func silentTrouble(c Cause) *Trouble { return &Trouble{Cause: c, Dismissed: true} }

// Recall takes in what a source holds after a backup was loaded. A row that has no link is only noted to be read again.
func (s *Set) Recall(m *model.Mapping, obs Observation) {
	key := RowKey{m.ID, obs.Key}
	if state, loaded := s.key(key); !loaded || s.intercept(m, obs) || !obs.IsNews(state) {
		return
	}
	rec, l := s.linkOf(key)
	switch {
	case obs.Presence == Present && (l == nil || l.State != Linked && (rec.Ended && !l.EndedRecord || s.isReused(m, rec, l, obs))):
		s.reread(key)
	case l == nil:
		s.Observe(m, obs)
	default:
		s.recallLink(m, rec, l, obs)
	}
}

// recallLink takes in what the row of a link holds, and has its changes wait for those of the record's other rows.
func (s *Set) recallLink(m *model.Mapping, rec *Record, l *Link, obs Observation) {
	l.forgetRequest()
	if obs.Presence == Present && l.State != Linked && !l.isLoser() && !m.Oversize(obs.Values) && !l.outdates(obs) {
		// The row comes back without its values first, or they would be judged at once. That must not make the read look out of date.
		touched := l.Touched
		s.begin(rec, l).comeBack(Observation{Row: connector.Row{Key: obs.Key, Values: make([]connector.Value, len(obs.Values))}, Presence: Present})
		l.Touched = touched
	}
	if l.State == Linked && !rec.Ended {
		l.Trouble = silentTrouble(unreconciled)
	}
	s.Observe(m, obs)
}

// forgetRequest makes a request that was open at the backup merely owed. Sending it again, as for any lost reply,
// would overwrite all that came after it.
func (l *Link) forgetRequest() {
	l.Flight, l.Unread = nil, false
	for i, mem := range l.Fields {
		// Only the hub still has the values that were set aside.
		if mem.Sent != nil && len(mem.Sent.Aside) == 0 {
			l.Fields[i].Sent = nil
		} else if mem.Sent != nil && mem.Sent.Stage == InFlight {
			l.Fields[i].amendSent(func(sent *Sent) { sent.Stage = Unanswered })
		}
	}
}

// IsUnreconciled reports whether Reconcile has anything to do for a record.
func (r *Record) IsUnreconciled(recovering []model.MappingID) bool {
	return r.hasLink(func(l *Link) bool {
		return l.Trouble.is(unreconciled) || l.hasOpenCreate() && slices.Contains(recovering, l.Mapping)
	})
}

// Reconcile decides on all that has changed in a record's rows since a backup, once some mappings have been recalled.
// Until it is called for the last time, it leaves alone what depends on rows that may not be known yet.
func (s *Set) Reconcile(id model.RecordID, recovering []model.MappingID, last bool) {
	rec := s.edit(id)
	if rec == nil {
		return
	}
	for _, l := range rec.Links {
		// The row of an open create is found like any other that the hub has made since.
		if l.hasOpenCreate() && slices.Contains(recovering, l.Mapping) {
			rec.dropLink(l)
		}
	}
	if !last {
		s.freeBorrowedKeys(rec)
		s.freeReusedKeys(rec)
	}
	s.reconcileEdits(rec, last)
	s.reconcileDeletes(rec, last)
}

// unreconciledLinks starts an event for each link that waits to be reconciled.
func (s *Set) unreconciledLinks(rec *Record) []*event {
	var events []*event
	for _, l := range rec.Links {
		if ev := s.begin(rec, l); ev.mapping != nil && l.State == Linked && l.Trouble.is(unreconciled) {
			events = append(events, ev)
		}
	}
	return events
}

// reconcileDeletes deals with the rows that the hub itself may have deleted. Any other waits for the brake as usual.
func (s *Set) reconcileDeletes(rec *Record, last bool) {
	spread := !rec.hasLink(func(l *Link) bool { return s.wouldDelete(l) && !l.Missing })
	missing := slices.DeleteFunc(s.unreconciledLinks(rec), func(ev *event) bool { return !ev.link.Missing })
	for _, ev := range missing {
		switch {
		case s.owesDelete(ev.mapping, rec, ev.link):
			ev.leave(Deleted)
		case s.cases.namesAs(ForgottenLink, ev.mapping.ID, rec.ID):
			ev.link.Trouble = silentTrouble(awaitsStray)
		case spread && len(missing) > 1:
			// The brake and any steward have let it through before, and no row is left for them to save.
			ev.applyDelete(true)
		case last:
			ev.link.Trouble = nil
		}
		ev.commit()
	}
}

// wouldDelete reports whether the hub deletes a link's row when its record ends.
func (s *Set) wouldDelete(l *Link) bool {
	m := s.model.MappingByID(l.Mapping)
	return m != nil && l.State == Linked && m.Sends(model.Deletes)
}

// freeReusedKeys knows a record that was deleted everywhere, though a source has given its key to a new row since:
// each of its rows is gone or quite another, and they are not all the same other.
func (s *Set) freeReusedKeys(rec *Record) {
	replaced := slices.DeleteFunc(s.unreconciledLinks(rec), func(ev *event) bool { return ev.link.Missing || !ev.isAnotherRow() })
	if len(replaced) == 0 || rec.hasLink(func(l *Link) bool {
		return s.wouldDelete(l) && !l.Missing && !slices.ContainsFunc(replaced, func(ev *event) bool { return ev.link == l })
	}) {
		return
	}
	if !rec.hasLink(func(l *Link) bool { return l.Missing }) && !s.mostlyDisagree(rec) {
		return
	}
	for _, ev := range replaced {
		ev.disownRow()
	}
}

// freeBorrowedKeys doubts any changed row under a provisional key. The hub has probably moved the record's own
// to the issued one since, and then another to this.
func (s *Set) freeBorrowedKeys(rec *Record) {
	for _, ev := range s.unreconciledLinks(rec) {
		if !ev.link.Missing && borrowsKey(ev.mapping, rec, ev.link) && ev.link.remembers(func(mem *Memory) bool { return mem.Edit != nil && !mem.Edit.First }) {
			ev.disownRow()
		}
	}
}

func borrowsKey(m *model.Mapping, rec *Record, l *Link) bool {
	return m.KeyEntry != nil && borrowedNumber(m, rec, l) != ""
}

// disownRow takes the link's row for gone as it was, and the one under its key for one that the backup does not know.
func (ev *event) disownRow() {
	l, key := ev.link, ev.link.rowKey()
	for _, e := range ev.mapping.Entries {
		if edit := l.recall(e).Edit; edit != nil {
			l.holdContent(e, edit.Was)
			l.memory(e).Edit = nil
		}
	}
	ev.freeKey(key, nil)
	ev.keys.put(key, KeyState{})
	ev.reread(key)
}

// isAnotherRow reports whether several of the link's values have changed, and more than twice as many as have stayed.
func (ev *event) isAnotherRow() bool {
	changed, stayed := 0, 0
	for _, e := range ev.mapping.Entries {
		if edit := ev.link.recall(e).Edit; edit != nil && !edit.First {
			changed++
		} else if !e.IsNull(ev.link.Content(e)) {
			stayed++
		}
	}
	return changed > max(1, 2*stayed)
}
