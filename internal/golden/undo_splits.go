package golden

import (
	"cmp"
	"slices"

	"github.com/syncline/syncline/internal/model"
)

// A wordLog is what an undo knows of rows that may have changed their record. What a row has said is logged with
// the record that it had at the time.
type wordLog struct {
	// words are the entries in which a link has changed its word, oldest first.
	words []*Entry
	// parted is the position of the last split. One that the undo itself makes is later than all that it covers.
	parted Position
}

// gatherWords gathers the wordLog of a record, and of all that have exchanged rows with it since the undo's first entry.
func (x *undoing) gatherWords() (log wordLog) {
	for kin, i := []model.RecordID{x.rec.ID}, 0; i < len(kin); i++ {
		if x.view(kin[i]) == nil {
			continue
		}
		for _, e := range x.entriesOf(kin[i], x.First) {
			switch {
			case e.Split:
				log.parted = max(log.parted, e.Position)
			case e.Other != 0 && x.covers(e):
				log.parted = max(log.parted, x.Last+1)
			}
			if e.Other != 0 && !slices.Contains(kin, e.Other) {
				kin = append(kin, e.Other)
			}
			if len(e.Unsaid) > 0 {
				log.words = append(log.words, e)
			}
		}
	}
	if !slices.ContainsFunc(log.words, x.covers) {
		log.words = nil
	}
	slices.SortFunc(log.words, func(a, b *Entry) int { return cmp.Compare(a.Position, b.Position) })
	return log
}

// revertInHeirs takes back the covered edits of the rows that have left the record, in the records that have them now.
func (x *undoing) revertInHeirs() {
	done := []model.RecordID{x.survivor(x.rec.ID)}
	for _, e := range x.past {
		if e.Position > x.spoken.parted || len(e.Unsaid) == 0 || e.Key == "" || !x.covers(e) {
			continue
		}
		heir, _ := x.linkOf(RowKey{e.Mapping, e.Key})
		if heir == nil || heir.Erased || slices.Contains(done, heir.ID) {
			continue
		}
		done = append(done, heir.ID)
		// One with covered entries has a turn of its own.
		if !slices.ContainsFunc(x.entriesOf(heir.ID, x.First), x.covers) {
			y := x.newUndoing(x.Undo, x.edit(heir.ID))
			ev := y.begin(y.rec, nil)
			y.revertValues(ev, nil)
			ev.commit()
		}
	}
}

// mindSplits corrects what is wanted of a field where a split has come between. The field's own steps do not show
// whose word a split has handed on, nor that an old value is from a row which has left.
func (x *undoing) mindSplits(rec *Record, r *reversal) {
	f := r.field
	if x.spoken.parted == 0 || f.Of == model.HubKeys || rec.keyedBy(f) != nil {
		return
	}
	own, field := retrace(x.Undo, x.stepsOf(x.past, f), sameValue), rec.Field(f.ID)
	wanted := field
	if r.moves {
		wanted = r.to
	}
	switch {
	case !r.moves || own.back == nil || own.back.entry.Position > x.spoken.parted:
		if back := x.retraceWords(rec, wanted.Link, f).back; back != nil && back.entry.Position < x.spoken.parted {
			x.chooseAgain(rec, r)
		} else if own.later != nil {
			x.explainInHeir(rec, r, own)
		}
	case x.wasAbsorbedSince(own.back.entry):
		if later := x.retraceWords(rec, field.Link, f).later; later != nil && later.entry.Position > own.back.entry.Position {
			r.stay(LaterEdit, x.describeLater(later.entry))
		}
	case wanted.Link != 0 && rec.link(wanted.Link) == nil:
		x.chooseAgain(rec, r)
	}
}

// explainInHeir has it told by the side that has the row, and not by the other, that its edit was changed later.
func (x *undoing) explainInHeir(rec *Record, r *reversal, own retraced[setting]) {
	later := own.later.entry
	if own.buried != nil {
		if e := own.buried.entry; later.Split && e.Key != "" && linkNamed(rec, e, e.Link) == nil {
			r.rule = 0
		}
		return
	}
	for _, l := range rec.Links {
		t := x.retraceWords(rec, l.No, r.field)
		if word := cmp.Or(t.buried, t.back); word != nil && word.entry.Record != rec.ID && later.Position > x.spoken.parted {
			r.rule, r.reason, r.wanted = LaterEdit, x.describeLater(later), word.was.Value
		}
	}
}

// retraceWords retraces what a link has said of a field. It is empty if the record has no such link.
func (x *undoing) retraceWords(rec *Record, no LinkNo, f *model.Field) retraced[Retraction] {
	l := rec.link(no)
	if l == nil {
		return retraced[Retraction]{}
	}
	return retrace(x.Undo, x.wordsOf(rec, l, f), sameWord)
}

func (x *undoing) wasAbsorbedSince(since *Entry) bool {
	return slices.ContainsFunc(x.past, func(e *Entry) bool { return e.Op == Ended && e.Other != 0 && e.Position > since.Position })
}

// chooseAgain wants the value that the split would have given a field without the covered words.
func (x *undoing) chooseAgain(rec *Record, r *reversal) {
	without := x.begin(rec.clone(), nil)
	x.retract(without)
	v, origin := x.ownWord(without.rec, r.field, rec.value(r.field))
	if v.IsNone() && rec.isAllMade() {
		// Such rows have only what the hub gave them, which is what their edit displaced.
		back := retrace(x.Undo, x.stepsOf(x.spoken.words, r.field), sameValue).back
		if back == nil {
			return
		}
		v = back.was.Value
	}
	*r = reversal{field: r.field, moves: true, to: Field{Value: withoutKey(v.OrEmpty()), Origin: origin}}
}
