package sim

import (
	"errors"
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/syncline/syncline/connector"
	"github.com/syncline/syncline/internal/golden"
	"github.com/syncline/syncline/internal/store/codec"
	"github.com/syncline/syncline/internal/store/sqlite"
)

var erasures = flag.Int("erasures", 6, "how many random histories end in an erasure")

// The cast is people with one row each in the CRM, whose key is an address. Every value has its owner's tag in it.
const (
	castSize   = 4
	castConfig = `
config {domains: {order: {fields: {item: text, buyer: {type: ref, to: contact}, mail: {type: email, follows: buyer.email}}}}}
field phones {type: collection, key: [number], fields: {number: text, label: text}}
source crm
map crm {duplicates: review, notice_column: notice, fields: {name: name, email: email, city: city, phones: {table: phones}}}
source erp shouts name
map erp {approve: {update: [city]}, fields: {name: name, email: email, city: city, phones: {table: phones}}}
source fair
map fair {direction: read, fields: {name: name, email: email, city: city}}
source crm/order
source flat/order
map flat/order {fields: {item: item, buyer.name: buyer, buyer.email: mail}}`
)

func tagOf(person int) string { return fmt.Sprintf("zq%dqz", person) }

func keyOf(person int) string { return tagOf(person) + "@key.test" }

// After any history, an erasure leaves no byte of the person in the store's files, no row of theirs in a
// source that can be written, and everybody else as they were.
func TestAnErasureLeavesNothingOfThePersonAndAllOfTheOthers(t *testing.T) {
	for seed := range uint64(*erasures) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			t.Parallel()
			path := filepath.Join(t.TempDir(), "hub.db")
			db, err := sqlite.Open(t.Context(), path)
			if err != nil {
				t.Fatal(err)
			}
			defer func() { _ = db.Close() }()
			l := &life{play: newPlay(t, db), rand: rand.New(rand.NewPCG(seed, 7))}
			defer func() {
				if t.Failed() {
					t.Log("\n" + strings.Join(l.lines, "\n"))
				}
			}()
			l.live()
			others := l.others()
			l.must("erase crm:%s", keyOf(0))
			l.must("settle")
			l.must("want forgotten %s", tagOf(0))
			if diff := cmp.Diff(others, l.others()); diff != "" {
				t.Errorf("the others have changed (-before +after):\n%s", diff)
			}
			l.checkSources()
			l.must("want quiet")
			if err := l.wantNoAlarm(); err != nil {
				t.Error(err)
			}
			if err := db.Purge(t.Context()); err != nil {
				t.Fatal(err)
			}
			l.checkFiles(path)
		})
	}
}

// A life is a random history of the cast, of whom the first is then erased.
type life struct {
	*play
	rand  *rand.Rand
	lines []string
	// made counts the values, so that each is new.
	made int
}

func (l *life) try(format string, args ...any) error {
	l.lines = append(l.lines, fmt.Sprintf(format, args...))
	return errors.Join(l.do(word.FindAllString(l.lines[len(l.lines)-1], -1)), l.failure)
}

func (l *life) must(format string, args ...any) {
	l.t.Helper()
	if err := l.try(format, args...); err != nil {
		l.t.Fatal(err)
	}
}

func (l *life) value(person int) string {
	l.made++
	return fmt.Sprint(tagOf(person), "v", l.made)
}

func (l *life) edit(person int) string {
	switch v := l.value(person); l.rand.IntN(5) {
	case 0:
		return "email=" + v + "@example.test"
	case 1:
		return "email=" + v
	case 2:
		return "city=" + v
	case 3:
		return fmt.Sprintf("phones=[%s:%s]", v, l.value(person))
	default:
		return "name=" + v
	}
}

func (l *life) live() {
	for line := range strings.SplitSeq(strings.TrimSpace(castConfig), "\n") {
		l.must("%s", line)
	}
	for person := range castSize {
		name, email := l.value(person), l.value(person)+"@example.test"
		l.must("edit crm %s name=%s email=%s %s", keyOf(person), name, email, "city="+l.value(person))
		if l.rand.IntN(2) == 0 {
			l.must("edit fair %d name=%s email=%s", person, l.value(person), email)
		}
	}
	l.must("settle")
	for range 12 {
		// The first is in half of all that happens.
		l.happen(l.rand.IntN(castSize)*l.rand.IntN(2), l.rand.IntN(castSize))
		l.must("settle")
	}
}

func (l *life) happen(person, other int) {
	crm, erp := keyOf(person), l.rowOf(person, "erp")
	switch l.rand.IntN(9) {
	case 0:
		l.must("edit erp %s %s", erp, l.edit(person))
		l.must("edit crm %s %s", crm, l.edit(person))
	case 1:
		l.must("edit erp %s city=%s", erp, l.value(person))
		l.must("settle")
		// With several open, they all stay so.
		_ = l.try("steward %s approval", []string{"approve", "reject"}[l.rand.IntN(2)])
	case 2:
		l.must("correct crm:%s name=%s", crm, l.value(person))
	case 3:
		l.must("edit crm/order o%d item=thing%d buyer=%s mail=%s", l.rand.IntN(3), l.made, crm, l.tableOf("crm").Row(connector.Key(crm)).Get("email").Text())
	case 4:
		v := l.value(person)
		l.must("source erp refuses name=%s", v)
		l.must("edit crm %s name=%s", crm, v)
	case 5:
		// A second row, which becomes a record and is then merged.
		twin := l.value(person) + "@key.test"
		l.must("edit crm %s name=%s email=%s@example.test", twin, l.value(person), l.value(person))
		l.must("settle")
		l.must("merge crm:%s crm:%s", []any{crm, twin, crm}[l.made%2:][:2]...)
	case 6:
		// One that waits as a duplicate, and is then deleted.
		twin := l.value(person) + "@key.test"
		l.must("copy crm %s %s", crm, twin)
		l.must("settle")
		l.must("delete crm %s", twin)
	case 7:
		if person != other {
			l.must("merge crm:%s crm:%s", []any{crm, keyOf(other), crm}[l.made%2:][:2]...)
			l.must("settle")
			l.must("split %s", strings.Join(l.rowsTagged(person), " "))
		}
	default:
		l.must("edit crm %s %s", crm, l.edit(person))
	}
}

func (l *life) recordOf(person int) *golden.Record {
	rec, err := l.record("crm:" + keyOf(person))
	if err != nil {
		l.t.Fatal(err)
	}
	return rec
}

func (l *life) rowOf(person int, source string) connector.Key {
	for _, link := range l.recordOf(person).Links {
		if link.Mapping == l.mapping(source).ID && link.State == golden.Linked {
			return link.Key
		}
	}
	l.t.Fatalf("%s has no row in %s", tagOf(person), source)
	return ""
}

// rowsTagged names the rows that users have made for a person.
func (l *life) rowsTagged(person int) (rows []string) {
	for _, link := range l.recordOf(person).Links {
		if link.State == golden.Linked && (strings.HasPrefix(string(link.Key), tagOf(person)) || link.Mapping == l.mapping("fair").ID && string(link.Key) == fmt.Sprint(person)) {
			rows = append(rows, l.view().Model.MappingByID(link.Mapping).Source.Name+":"+string(link.Key))
		}
	}
	return rows
}

// others lists the values that the rest of the cast have in their records, histories and rows, and the orders' own.
func (l *life) others() map[string][]string {
	found := map[string][]string{}
	note := func(where string, text string, person int) {
		own := regexp.MustCompile(`(?i)` + tagOf(person) + `v\d+`)
		found[where] = append(found[where], own.FindAllString(text, -1)...)
	}
	for person := 1; person < castSize; person++ {
		rec := l.recordOf(person)
		entries, err := l.engine.Reader().History(l.t.Context(), rec)
		if err != nil {
			l.t.Fatal(err)
		}
		note(tagOf(person)+" record", string(codec.EncodeRecord(&golden.Record{Fields: rec.Fields})), person)
		for i := range entries {
			note(tagOf(person)+" history", string(codec.EncodeEntry(&entries[i])), person)
		}
		found[tagOf(person)+" history"] = slices.Compact(slices.Sorted(slices.Values(found[tagOf(person)+" history"])))
		for _, name := range slices.Sorted(maps.Keys(l.tables)) {
			note(tagOf(person)+" in "+name, l.content(name), person)
		}
	}
	for _, name := range []string{"crm/order", "flat/order"} {
		for _, key := range l.tables[name].Keys() {
			found[name] = append(found[name], l.tables[name].Row(key).Get("item").Text())
		}
	}
	return found
}

func (l *life) content(table string) string {
	var b strings.Builder
	for _, key := range l.tables[table].Keys() {
		row := l.tables[table].Row(key)
		for _, column := range slices.Sorted(maps.Keys(row)) {
			// The hub has nothing to put in the place of a reference, and does not read its notices back.
			if column != "notice" && (table != "crm/order" || column != "buyer") {
				fmt.Fprintln(&b, key, column, row[column])
			}
		}
	}
	return b.String()
}

func (l *life) checkSources() {
	for name := range l.tables {
		if content := l.content(name); name != "fair/contact" && among([]byte(content), []string{tagOf(0)}) != nil {
			l.t.Errorf("%s still has the person:\n%s", name, content)
		}
	}
}

func (l *life) checkFiles(path string) {
	var all []byte
	for _, suffix := range []string{"", "-wal", "-shm"} {
		data, err := os.ReadFile(path + suffix)
		if err != nil {
			l.t.Fatal(err)
		}
		all = append(all, data...)
	}
	if got := among(all, []string{tagOf(0), tagOf(1)}); !slices.Equal(got, []string{tagOf(1)}) {
		l.t.Errorf("the files have %v, and should have %s but not %s", got, tagOf(1), tagOf(0))
	}
}
