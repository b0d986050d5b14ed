package e2e_test

import (
	"fmt"
	"maps"
	"slices"
	"strings"
)

// A dossier is all that can be seen of one customer from outside the hub.
type dossier struct {
	email string
	// trails and rows are by source.
	trails map[string]trail
	rows   map[string][]values
	// records has none for a customer who was deleted before the hub had looked.
	records []goldenContact
	history []historyEntry
}

type goldenContact struct {
	ID      string
	Version int
	Ended   bool
	Fields  map[string]string
}

type historyEntry struct {
	Op, Source, Key, Link string
	Changes               []struct{ Field, New, Rule string }
	Refused               []struct{ Field, Value, Rule string }
}

// dossiers asks the sources and the command line about every address that any of them knows.
func (r *round) dossiers() []*dossier {
	all := map[string]*dossier{}
	of := func(email string) *dossier {
		if all[email] == nil {
			all[email] = &dossier{email: email, trails: map[string]trail{}, rows: map[string][]values{}}
		}
		return all[email]
	}
	for _, s := range r.sources {
		for email, tr := range s.trails() {
			of(email).trails[s.name] = tr
		}
		for _, line := range s.rows("SELECT email, name, city, note FROM contact") {
			cells := strings.Split(line, "|")
			d := of(cells[0])
			d.rows[s.name] = append(d.rows[s.name], values(cells[1:]))
		}
	}
	for _, rec := range r.export() {
		d := of(rec.Fields["email"])
		d.records = append(d.records, rec)
		d.history = append(d.history, list[historyEntry](r.hub, "history", "contact", rec.ID)...)
	}
	return slices.SortedFunc(maps.Values(all), func(a, b *dossier) int { return strings.Compare(a.email, b.email) })
}

func (r *round) export() []goldenContact {
	return list[goldenContact](r.hub, "export", "contact", "--ended")
}

// live returns the customer's golden record, unless there is none or it has ended.
func (d *dossier) live() (goldenContact, bool) {
	i := slices.IndexFunc(d.records, func(rec goldenContact) bool { return !rec.Ended })
	if i < 0 {
		return goldenContact{}, false
	}
	return d.records[i], true
}

func (rec goldenContact) values() (v values) {
	for i, field := range editable {
		v[i] = rec.Fields[field]
	}
	return v
}

// fate returns whether history says that an edit became golden, and whether that it was overruled.
func (d *dossier) fate(source string, e userEdit) (won, overruled bool) {
	for _, entry := range d.history {
		if entry.Source != source {
			continue
		}
		for _, c := range entry.Changes {
			won = won || c.Field == e.field && c.New == e.value
		}
		for _, x := range entry.Refused {
			// A value that was set aside during a write may give way to a newer one before it is judged.
			lost := x.Rule == "authority" || x.Rule == "accepted_first" || x.Rule == "steward" || x.Rule == "replaced" && e.outdated
			overruled = overruled || lost && x.Field == e.field && x.Value == e.value
		}
	}
	return won, overruled
}

func (d *dossier) deletedByUser() bool {
	return slices.ContainsFunc(slices.Concat(slices.Collect(maps.Values(d.trails))...), rowWrite.isUsersDelete)
}

func (d *dossier) String() string {
	var b strings.Builder
	for _, source := range slices.Sorted(maps.Keys(d.trails)) {
		for _, w := range d.trails[source] {
			fmt.Fprintf(&b, "\n%s committed %+v", source, w)
		}
	}
	for _, entry := range d.history {
		fmt.Fprintf(&b, "\nhistory has %+v", entry)
	}
	fmt.Fprintf(&b, "\nexport has %+v", d.records)
	return b.String()
}
