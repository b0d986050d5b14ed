package golden

import (
	"slices"

	"github.com/syncline/syncline/internal/model"
)

// reviseLife ends a record that the undo's runs have made or restored, and restores one that they have ended.
// It reports whether to go on with the values and links. A new record that stays keeps them all.
func (x *undoing) reviseLife(ev *event) bool {
	var steps []step[bool]
	for _, e := range x.past {
		if e.Other == 0 && (e.Op == Created || e.Op == Ended || e.Op == Restored) {
			steps = append(steps, step[bool]{entry: e, was: e.Op == Ended, is: e.Op != Ended})
		}
	}
	back := retrace(x.Undo, steps, same).back
	switch {
	case back == nil || back.was == !x.rec.Ended:
	case back.was:
		x.revive(ev, back.entry)
	default:
		reason := x.whyNeeded(back.entry)
		if reason != "" {
			ev.keep("the record stays: " + reason)
			return back.entry.Op != Created
		}
		if x.relinkAll() {
			x.rec.Ended, ev.entry.Op = true, Ended
		}
		return back.entry.Op != Created
	}
	return true
}

func (x *undoing) revive(ev *event, ended *Entry) {
	if heir := x.successor(ended); heir != 0 {
		ev.keep("the record stays deleted: " + heir.String() + " has been made since, and matches it")
		return
	}
	ev.restore()
	// The edits that have waited are judged by a read, so that they count as their source's run and not as this one.
	for _, l := range x.rec.Links {
		if m := x.model.MappingByID(l.Mapping); m != nil && l.State == Linked && l.Key != "" && l.hasEdits(m) {
			x.Refresh(l.rowKey())
		}
	}
}

// successor returns a live record that has taken the place of the ended one, or zero.
func (x *undoing) successor(ended *Entry) model.RecordID {
	p, ok := x.ownProbe(x.rec, x.domain.Fields[0])
	if !ok {
		return 0
	}
	for _, h := range x.match(p).hits {
		// Ids ascend, whatever they are of.
		if other := x.view(h.record); int64(other.ID) > int64(ended.Run) && other.ID != x.rec.ID && !x.areApart(x.rec, other) {
			return other.ID
		}
	}
	return 0
}

// whyNeeded says what has happened since an entry that the end of the record would take with it, if anything.
func (x *undoing) whyNeeded(since *Entry) string {
	for _, f := range x.domain.Own() {
		later := retrace(x.Undo, x.stepsOf(x.past, f), sameValue).later
		if later != nil && later.entry.Position > since.Position && later.is.rule != Follows && later.entry.LinkWas != Pending && !later.entry.Accepted {
			return x.describeLater(later.entry)
		}
	}
	for _, l := range x.rec.Links {
		later := retrace(x.Undo, x.statesOf(l), same).later
		if m := x.model.MappingByID(l.Mapping); m != nil && l.isOwn() && later != nil && later.entry.Position > since.Position {
			return "a row of " + m.Source.Name + " has been linked to it since"
		}
	}
	if slices.ContainsFunc(x.rec.Links, func(l *Link) bool { return l.isOwn() && l.Former != 0 }) && slices.ContainsFunc(x.past, func(e *Entry) bool {
		return e.Other != 0 && e.Position > since.Position && x.survivor(e.Other) == x.rec.ID
	}) {
		return "another has been merged into it"
	}
	return ""
}

// regroup takes back the covered merges and splits that the record was part of, newest first.
func (x *undoing) regroup() {
	for _, e := range slices.Backward(x.past) {
		if e.Other == 0 || !x.covers(e) {
			continue
		}
		keep, other := e.Record, e.Other
		if e.Op == Ended || e.IsArrival() {
			keep, other = other, keep
		}
		switch joined := x.survivor(keep) == x.survivor(other); {
		case e.Split && !joined:
			x.rejoin(keep, other)
		case !e.Split && joined:
			x.unjoin(x.view(x.survivor(keep)), other)
		}
	}
}

func (x *undoing) rejoin(keep, other model.RecordID) {
	a, errKeep := x.editLive(keep)
	b, errOther := x.editLive(other)
	if errKeep == nil && errOther == nil {
		x.absorb(a, b)
	} else if x.rec.ID == keep {
		x.note("the split stays: one side has been deleted since")
	}
}

// unjoin splits off the rows that have come to a record with another.
func (x *undoing) unjoin(whole *Record, other model.RecordID) {
	lin := x.lineageOf(whole)
	var rows []RowKey
	for _, l := range whole.rowsWhere(func(l *Link) bool { return l.Key != "" && slices.Contains(lin[l], other) }) {
		rows = append(rows, l.rowKey())
	}
	_, err := x.Split(rows, x.By)
	x.steward = x.By
	switch {
	case err == nil || x.rec.ID == other:
	case len(rows) == 0:
		x.note("the merge with " + other.String() + " stays: that has no row left")
	default:
		x.note("the merge with " + other.String() + " stays: " + err.Error())
	}
}

// revertInSurvivor is for a record that has been merged into another since. It takes back the values that it has brought there.
func (x *undoing) revertInSurvivor() {
	host := x.edit(x.survivor(x.rec.ID))
	if host == nil || host.Erased {
		return
	}
	theirs := x.entriesOf(host.ID, x.First)
	ev := x.begin(host, nil)
	if slices.ContainsFunc(x.past, func(e *Entry) bool { return e.Op == Created && !e.Split && x.covers(e) }) {
		ev.keep("the rows of " + x.rec.ID.String() + " stay: it has been merged into this record")
		ev.commit()
		return
	}
	x.revertValues(ev, func(r *reversal) {
		steps := x.stepsOf(theirs, r.field)
		if len(steps) == 0 || steps[len(steps)-1].entry.Other == 0 || !host.value(r.field).Equal(x.rec.value(r.field)) {
			*r = reversal{}
			return
		}
		// The origin that it had there names a version and a link of that record.
		if r.to.Origin, r.to.Items = (Origin{Mapping: r.to.Mapping}), nil; r.to.Value.IsEmpty() {
			r.to = steps[len(steps)-1].was.Field
		}
	})
	ev.commit()
}
