package e2e_test

import (
	"fmt"
	"slices"

	"github.com/google/go-cmp/cmp"
)

// The promises, by their names in docs/guarantees.md.
const (
	noLostEdit       = "no lost edit"
	convergence      = "convergence"
	silence          = "silence"
	noInventedValue  = "no invented value"
	oneCreate        = "one create"
	noInventedDelete = "no invented delete"
)

// checkPromises judges a hub that has settled, in which a steward has restored some records.
func (r *round) checkPromises(restored map[string]bool) {
	for _, d := range r.dossiers() {
		r.checkEdits(d)
		r.checkUsersDeletes(d, restored)
		r.checkConvergence(d)
		r.checkOrigins(d)
		r.checkCreates(d)
		r.checkHubsDeletes(d)
	}
	r.checkSilence()
	r.tally[lostReceipts] += r.countHubWrites() - r.store.countReceipts()
}

func (r *round) broke(promise string, d *dossier, format string, args ...any) {
	r.t.Helper()
	r.t.Errorf("seed %d broke the promise %q for %s: %s%s", r.seed, promise, d.email, fmt.Sprintf(format, args...), d)
}

func (r *round) checkEdits(d *dossier) {
	for source, tr := range d.trails {
		for _, e := range tr.edits() {
			switch won, overruled := d.fate(source, e); {
			case won:
				r.tally[editsWon]++
			case overruled:
				r.tally[editsOverruled]++
			case e.replaced:
				r.tally["edits that their own users replaced unseen"]++
			default:
				r.broke(noLostEdit, d, "history knows nothing of %s = %q in %s", e.field, e.value, source)
			}
		}
	}
}

// checkUsersDeletes takes a delete for an edit, which only a steward may overrule.
func (r *round) checkUsersDeletes(d *dossier, restored map[string]bool) {
	rec, lives := d.live()
	r.tally.countIf(!lives && len(d.records) > 0, deletesSpread)
	if !lives || restored[rec.ID] {
		return
	}
	for source, tr := range d.trails {
		for i, w := range tr {
			switch {
			case !w.isUsersDelete():
			case tr.mayUndoLostCreate(i) && !slices.ContainsFunc(d.history, func(e historyEntry) bool { return e.Op == "delete" }):
				r.tally["deletes excused, as they look like a create that never landed"]++
			default:
				r.broke(noLostEdit, d, "the record has outlived its delete in %s", source)
			}
		}
	}
}

// mayUndoLostCreate reports whether the ith write deleted a row that the hub had created and never
// written again. If that create lost its receipt, no hub can tell that it had landed.
func (tr trail) mayUndoLostCreate(i int) bool {
	for _, w := range slices.Backward(tr[:i]) {
		if !w.byUser {
			return w.isHubsCreate()
		}
	}
	return false
}

func (r *round) checkConvergence(d *dossier) {
	rec, lives := d.live()
	for _, s := range r.sources {
		var want []values
		if lives {
			want = []values{s.keeps(rec.values())}
		}
		if got := d.rows[s.name]; !slices.Equal(got, want) {
			r.broke(convergence, d, "%s holds %q, want %q", s.name, got, want)
		}
	}
}

// checkOrigins traces each golden value to a user of the source that it came from. No value is typed
// twice, so one that the hub wrote, however it was cut or folded, has no such user.
func (r *round) checkOrigins(d *dossier) {
	last, used := map[string]string{}, map[string]bool{}
	for _, entry := range d.history {
		for _, c := range entry.Changes {
			typed := slices.ContainsFunc(d.trails[entry.Source].edits(), func(e userEdit) bool { return e.field == c.Field && e.value == c.New })
			switch {
			case c.Field == "email" && c.New == d.email:
			case !typed:
				r.broke(noInventedValue, d, "%s = %q became golden, but no user of %s gave it", c.Field, c.New, entry.Source)
			case used[c.New]:
				r.broke(noInventedValue, d, "%s = %q was given once, but became golden twice", c.Field, c.New)
			}
			last[c.Field], used[c.New] = c.New, true
		}
	}
	if rec, lives := d.live(); lives && !cmp.Equal(rec.Fields, last) {
		r.broke(noInventedValue, d, "the record is not what its history leads to")
	}
}

func (r *round) checkCreates(d *dossier) {
	if len(d.records) > 1 {
		r.broke(oneCreate, d, "there are %d golden records", len(d.records))
	}
	for source, tr := range d.trails {
		for i, w := range tr {
			if w.op == "INSERT" && i > 0 && tr[i-1].op != "DELETE" {
				r.broke(oneCreate, d, "%s got a second row", source)
			}
		}
	}
}

func (r *round) checkHubsDeletes(d *dossier) {
	for _, entry := range d.history {
		if entry.Op == "delete" && !slices.ContainsFunc(d.trails[entry.Source], rowWrite.isUsersDelete) {
			r.broke(noInventedDelete, d, "the record was ended for %s, where no user deleted it", entry.Source)
		}
	}
	if d.deletedByUser() {
		return
	}
	if _, lives := d.live(); !lives {
		r.broke(noInventedDelete, d, "there is no live record")
	}
	for source, tr := range d.trails {
		if slices.ContainsFunc(tr, rowWrite.isHubsDelete) {
			r.broke(noInventedDelete, d, "the hub deleted the row in %s", source)
		}
	}
}

func (r *round) checkSilence() {
	writes, records := r.countHubWrites(), r.export()
	r.hub.sync()
	if more := r.countHubWrites() - writes; more != 0 {
		r.t.Errorf("seed %d broke the promise %q: a further sync made %d writes", r.seed, silence, more)
	}
	if diff := cmp.Diff(records, r.export()); diff != "" {
		r.t.Errorf("seed %d broke the promise %q: a further sync changed records (-before +after):\n%s", r.seed, silence, diff)
	}
}

func (r *round) countHubWrites() (total int) {
	for _, s := range r.sources {
		n, err := s.countHubWrites()
		check(r.t, err)
		total += n
	}
	return total
}
