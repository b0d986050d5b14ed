package ingest

import (
	"context"
	"fmt"
	"strings"

	"github.com/syncline/syncline/connector"
	"github.com/syncline/syncline/internal/golden"
	"github.com/syncline/syncline/internal/model"
	"github.com/syncline/syncline/internal/store"
)

// People go on working while a database moves. So one in editedShare of its rows may have been edited, up to
// mostEdited, and in a small table fewEdited of them. As many may be new, or fewNew.
const (
	editedShare = 10
	mostEdited  = 500
	fewEdited   = 3
	fewNew      = 20
)

// A Proof counts the linked rows of a mapping by how they are in the place that it now points at.
type Proof struct {
	Same, Edited, Foreign, Absent, Outdated int
	// New counts the other rows there that the hub would take in.
	New int

	move model.Move
}

// Prove compares every linked row of a mapping with what its link remembers. It changes nothing.
func Prove(ctx context.Context, r store.Reader, table connector.Table, m *model.Mapping, move model.Move) (Proof, error) {
	p := Proof{move: move}
	counts := map[golden.Semblance]*int{
		golden.Untold: new(int), golden.Same: &p.Same, golden.Edited: &p.Edited, golden.Foreign: &p.Foreign, golden.Absent: &p.Absent, golden.Outdated: &p.Outdated,
	}
	for row, err := range linkedRows(ctx, r, table, m) {
		if err != nil {
			return p, err
		}
		found := row.record.Recognise(m, row.Observation, nil)
		// A history costs a query, and past this many the proof has failed whatever it says.
		if (found == golden.Edited || found == golden.Foreign) && p.Edited+p.Foreign+p.Outdated <= mostEdited {
			history, err := r.History(ctx, row.record)
			if err != nil {
				return p, err
			}
			if row.record.Recognise(m, row.Observation, history) == golden.Outdated {
				found = golden.Outdated
			}
		}
		*counts[found]++
	}
	// Without links, all rows are new wherever the mapping points.
	if p.total() == 0 || !m.Accepts(model.Creates) {
		return p, nil
	}
	var err error
	p.New, err = countNew(ctx, r, table, m)
	return p, err
}

func countNew(ctx context.Context, r store.Reader, table connector.Table, m *model.Mapping) (int, error) {
	n := 0
	for page, err := range LookThrough(ctx, table, m) {
		if err != nil {
			return 0, err
		}
		var keys []golden.RowKey
		for _, obs := range page {
			if obs.Presence == golden.Present {
				keys = append(keys, golden.RowKey{Mapping: m.ID, Key: obs.Key})
			}
		}
		known, err := r.KeyStates(ctx, keys)
		if err != nil {
			return 0, err
		}
		n += len(keys) - len(known)
	}
	return n, nil
}

func (p Proof) total() int { return p.Same + p.Edited + p.Foreign + p.Absent + p.Outdated }

// Holds reports whether the place has the mapping's rows. A single one that is absent or outdated speaks against
// that, since an old copy of the database differs in nothing else. But a file that has moved along with the store
// is as old as that, and need only look like the same one.
func (p Proof) Holds() bool {
	if p.move == model.MovedAlong && p.Same >= p.total()-p.Same {
		return true
	}
	few := p.Edited+p.Foreign <= p.share() || p.Foreign == 0 && p.Edited <= min(p.Same, fewEdited)
	return few && p.Absent == 0 && p.Outdated == 0 && !p.hasManyNew()
}

func (p Proof) share() int { return min(p.total()/editedShare, mostEdited) }

// hasManyNew tells of a copy that was filled with test data, whose linked rows may all be right.
func (p Proof) hasManyNew() bool { return p.New > max(p.share(), fewNew) }

// IsOpen reports whether so many of the rows are there that a person may know the place to be right.
func (p Proof) IsOpen() bool { return p.Foreign+p.Absent <= p.total()/2 }

// Finding says why a proof does not hold, and what can be done.
func (p Proof) Finding(c model.Catalog, m *model.Mapping) model.Finding {
	var counts []string
	for _, part := range []struct {
		n    int
		what string
	}{{p.Same, "the same"}, {p.Edited, "edited"}, {p.Outdated, "out of date"}, {p.Foreign, "quite different"}, {p.Absent, "missing"}} {
		if part.n > 0 {
			counts = append(counts, fmt.Sprintf("%d %s", part.n, part.what))
		}
	}
	found := strings.Join(counts, ", ")
	if p.hasManyNew() {
		found += fmt.Sprintf("; and %d rows that the hub does not know", p.New)
	}
	verdict := "does not have its rows"
	remedy := fmt.Sprintf("change it back; or give the mapping %s to have its rows unlinked and matched afresh", model.NextGeneration(c.Mapping(m.ID).Generation))
	if p.IsOpen() {
		verdict = "may be an old copy"
		remedy += fmt.Sprintf("; or, if the differences are real edits and deletes, resume it once it has stopped (`syncline resume %s`)", m)
	}
	return model.Finding{Problem: connector.Problem{
		Setting: "table",
		What:    fmt.Sprintf("mapping %s points at another database, table or key, which %s; linked rows there: %s", m, verdict, found),
		Remedy:  remedy,
	}}
}
