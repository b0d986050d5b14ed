package golden

import (
	"slices"

	"github.com/syncline/syncline/internal/model"
)

// Concerns reports whether a case may hold something of the person. It goes by the case alone.
func (d *Dossier) Concerns(c *Case) bool {
	return d.keys[c.rowKey()] || d.isLike(c, d.pastClues) ||
		slices.ContainsFunc(c.Records(), func(id model.RecordID) bool { return d.isPerson(id) || d.other(id) != nil })
}

// Admit adds cases, oldest first, and the states of their rows' keys. It reports whether they have shown
// further rows to be the person's, whose earlier cases then concern the dossier too.
func (d *Dossier) Admit(cases []*Case, states map[RowKey]KeyState) (grown bool) {
	d.cases, d.states = cases, states
	newest := map[RowKey]*Case{}
	for _, c := range cases {
		newest[c.rowKey()] = c
	}
	for _, c := range cases {
		known := slices.ContainsFunc(d.waiting, func(w *Case) bool { return w.ID == c.ID })
		if newest[c.rowKey()] == c && !known && d.isWaiting(c) {
			d.waiting, d.keys[c.rowKey()], grown = append(d.waiting, c), true, true
		}
	}
	return grown
}

// isWaiting reports whether a case keeps a row out that the config takes for the person's, and nobody else's.
func (d *Dossier) isWaiting(c *Case) bool {
	state := d.states[c.rowKey()]
	switch {
	case c.Record != 0 || c.Key == "" || len(c.Data) == 0 || c.Cause == RepeatedKey || d.model.MappingByID(c.Mapping) == nil,
		!state.Known || state.Record != 0,
		c.Outcome != "" && c.Outcome != Dismiss && c.Outcome != Reject,
		slices.ContainsFunc(c.Candidates, func(id model.RecordID) bool { return !d.isPerson(id) }):
		return false
	default:
		return c.Cause == Duplicate || c.Cause == AwaitsDelete || c.Cause != UncertainMatch && d.isLike(c, d.clues)
	}
}

// isLike reports whether an exact rule takes the row of a case for that of somebody with some clues.
func (d *Dossier) isLike(c *Case, clues []string) bool {
	m := d.model.MappingByID(c.Mapping)
	if m == nil || m.Domain != d.domain || c.Record != 0 || c.Cause == Brake || len(clues) == 0 {
		return false
	}
	row := c.row(m).Values
	return slices.ContainsFunc(cluesOf(d.domain, func(f *model.Field) (v model.Value) {
		if e := m.Entry(f.ID); e != nil {
			v, _ = e.In(e.Read(row))
		}
		return v
	}), func(clue string) bool { return slices.Contains(clues, clue) })
}

// owns reports whether a case is about the person or one of their rows.
func (d *Dossier) owns(c *Case) bool {
	k, state := c.rowKey(), d.states[c.rowKey()]
	switch {
	case d.isPerson(c.Record), slices.ContainsFunc(d.waiting, func(w *Case) bool { return w.rowKey() == k }):
		return true
	case c.Cause == MaybeErased:
		return c.Outcome != "" && c.Outcome != Create && slices.ContainsFunc(c.Candidates, d.isPerson)
	case d.keys[k] && (!state.Known || d.isPerson(state.Record)):
		return c.Outcome != "" || c.Record == 0
	case c.Outcome == "":
		return c.Cause == MissingKey && d.isLike(c, d.clues)
	default:
		// Whatever has become of the row since, it was taken for the person's then.
		isTwin := c.Cause == Duplicate && !slices.ContainsFunc(c.Candidates, func(id model.RecordID) bool { return !d.isPerson(id) })
		return isTwin && !state.Known || d.isLike(c, d.pastClues)
	}
}

// Undecided lists the open cases of rows that may be the person's or somebody else's. An erasure leaves those rows alone.
func (d *Dossier) Undecided() (cases []*Case) {
	for _, c := range d.cases {
		if c.Outcome == "" && c.Cause != MaybeErased && !d.owns(c) && slices.ContainsFunc(c.Candidates, d.isPerson) {
			cases = append(cases, c)
		}
	}
	return cases
}

// ScrubCase returns a case without what it holds of the person. It does not modify c.
func (d *Dossier) ScrubCase(c *Case) *Case {
	if d.owns(c) {
		return &Case{
			ID: c.ID, Cause: c.Cause, Reason: "its row or record has been erased", Opened: c.Opened, Run: c.Run, Domain: c.Domain, Mapping: c.Mapping,
			Record: c.Record, Link: c.Link, Field: c.Field, Candidates: c.Candidates, Outcome: c.Outcome, Closed: c.Closed, By: c.By,
		}
	}
	clean := *c
	if b := d.other(c.Record); b != nil {
		clean.Reason, clean.Waiver, clean.Data = b.redactor.Replace(c.Reason), b.waiver(c.Waiver), slices.Clone(c.Data)
		for i, cell := range c.Data {
			f := b.fieldOf(c.Mapping, cell.Column)
			clean.Data[i] = Cell{cell.Column, b.raw(f, cell.Value), b.raw(f, cell.Was)}
		}
	}
	if len(c.Candidates) > 0 && c.Cause != MaybeErased {
		clean.Reason = d.Redactor().Replace(c.Reason)
	}
	clean.Evidence = nil
	for _, e := range c.Evidence {
		if b := d.other(e.Record); b != nil && b.parted {
			e.Clues = slices.DeleteFunc(slices.Clone(e.Clues), func(clue Clue) bool { return b.redactor.Replace(clue.Candidate) != clue.Candidate })
		}
		if !d.isPerson(e.Record) {
			clean.Evidence = append(clean.Evidence, e)
		}
	}
	return &clean
}
