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
// mostEdited, and in a small table fewEdited of them.
const (
	editedShare = 10
	mostEdited  = 500
	fewEdited   = 3
)

// A Proof counts the linked rows of a mapping by how they are in the place that it now points at.
type Proof struct {
	Same, Edited, Foreign, Absent, Outdated int
}

// Prove compares every linked row of a mapping with what its link remembers. It changes nothing.
func Prove(ctx context.Context, r store.Reader, table connector.Table, m *model.Mapping) (Proof, error) {
	var p Proof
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
	return p, nil
}

func (p Proof) total() int { return p.Same + p.Edited + p.Foreign + p.Absent + p.Outdated }

// Holds reports whether the place has the mapping's rows. A single one that is absent or outdated speaks against
// that, since an old copy of the database differs in nothing else.
func (p Proof) Holds() bool {
	few := p.Edited+p.Foreign <= min(p.total()/editedShare, mostEdited) || p.Foreign == 0 && p.Edited <= min(p.Same, fewEdited)
	return few && p.Absent == 0 && p.Outdated == 0
}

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
	verdict := "does not have its rows"
	remedy := fmt.Sprintf("change it back; or give the mapping %s to have its rows unlinked and matched afresh", model.NextGeneration(c.Mapping(m.ID).Generation))
	if p.IsOpen() {
		verdict = "may be an old copy"
		remedy += fmt.Sprintf("; or, if the differences are real edits and deletes, run `syncline resume %s` once it has stopped", m)
	}
	return model.Finding{Problem: connector.Problem{
		Setting: "table",
		What:    fmt.Sprintf("mapping %s points at another database, table or key, which %s; linked rows there: %s", m, verdict, strings.Join(counts, ", ")),
		Remedy:  remedy,
	}}
}
