package sim

import (
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

var partings = flag.Uint64("partings", 25, "how many random histories of collections end in splits")

// Of the sources, one has no column for the note, and one is never written.
const partingConfig = `
field phones {type: collection, key: [kind], fields: {kind: text, number: text, note: text}}
source crm
source erp
source fair
map crm {fields: {name: name, email: email, phones: {table: phones}}}
map erp {fields: {name: name, email: email, phones: {table: phones, fields: {kind: kind, number: number}}}}
map fair {direction: read, fields: {name: name, email: email, phones: {table: phones}}}`

// A phoneBook has the cells after the key, by kind.
type phoneBook map[string][]string

func (b phoneBook) spell(cells int) string {
	var items []string
	for _, kind := range slices.Sorted(maps.Keys(b)) {
		items = append(items, kind+":"+strings.Join(b[kind][:cells], ":"))
	}
	return "[" + strings.Join(items, ",") + "]"
}

// A parting is the story of some customers who are wrongly merged. Each has one kind of phone that all may have, and two of their own.
type parting struct {
	*life
	typed int
}

const partingCustomers = 4

// Whoever has edited a collection, and however its record is merged, the splits give it back, with its own later edits.
func TestSplitsGiveBackEachCustomersItems(t *testing.T) {
	for seed := range *partings {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			t.Parallel()
			p := &parting{life: &life{play: newPlay(t, memoryStore(t)), rand: rand.New(rand.NewPCG(seed, 11))}}
			p.editApart()
			want := p.books()
			for range 2 {
				order := p.mergeAll()
				p.editMerged(want)
				for _, c := range order {
					p.must("split crm:%d erp:%d fair:%d", c, c, c)
					p.must("settle")
				}
			}
			p.must("want quiet")
			if diff := cmp.Diff(want, p.books()); diff != "" {
				t.Errorf("(-want +got):\n%s\n%s", diff, strings.Join(p.lines, "\n"))
			}
		})
	}
}

func (p *parting) cells() []string {
	p.typed++
	return []string{fmt.Sprint("n", p.typed), fmt.Sprint("t", p.typed)}
}

func (p *parting) ownKind(customer int) string {
	return fmt.Sprintf("k%d%c", customer, 'a'+p.rand.IntN(2))
}

// editApart gives each customer a row in each source, and edits those, some at the same time.
func (p *parting) editApart() {
	for line := range strings.Lines(strings.TrimSpace(partingConfig)) {
		p.must("%s", strings.TrimSpace(line))
	}
	for round := range 4 {
		for c := range partingCustomers {
			for _, source := range []string{"crm", "erp", "fair"} {
				if round > 0 && p.rand.IntN(2) == 0 {
					continue
				}
				book, cells := phoneBook{}, 2
				for range 1 + p.rand.IntN(3) {
					book[[]string{"home", p.ownKind(c)}[p.rand.IntN(2)]] = p.cells()
				}
				if source == "erp" {
					cells = 1
				}
				p.must("edit %s %d email=c%d@example.test phones=%s", source, c, c, book.spell(cells))
			}
		}
		p.must("settle")
	}
}

// mergeAll returns an order in which to split all customers but one off again.
func (p *parting) mergeAll() []int {
	order := p.rand.Perm(partingCustomers)
	for i := 1; i < len(order); i++ {
		pair := []int{order[p.rand.IntN(i)], order[i]}
		first := p.rand.IntN(2)
		p.must("merge crm:%d crm:%d", pair[first], pair[1-first])
		p.must("settle")
	}
	return p.rand.Perm(partingCustomers)[1:]
}

// editMerged has users edit their own customers' items, and makes the same edits to some books.
func (p *parting) editMerged(books []phoneBook) {
	for range p.rand.IntN(4) {
		c := p.rand.IntN(partingCustomers)
		merged, kind := p.books()[c], p.ownKind(c)
		if p.rand.IntN(3) == 0 && len(merged) > 1 {
			delete(merged, kind)
			delete(books[c], kind)
		} else {
			merged[kind] = p.cells()
			books[c][kind] = merged[kind]
		}
		p.must("edit crm %d phones=%s", c, merged.spell(2))
		p.must("settle")
	}
}

// books returns the golden collection of each customer.
func (p *parting) books() (all []phoneBook) {
	for c := range partingCustomers {
		rec, err := p.record(fmt.Sprint("crm:", c))
		if err != nil {
			p.t.Fatal(err)
		}
		f, book := p.view().Model.DomainByID(rec.Domain).Field("phones"), phoneBook{}
		for _, it := range rec.Value(f.ID).Items() {
			for _, part := range f.Items[1:] {
				text := "null"
				if v := it.Value(part); !v.IsEmpty() {
					text = v.Text()
				}
				book[it.Key] = append(book[it.Key], text)
			}
		}
		all = append(all, book)
	}
	return all
}
