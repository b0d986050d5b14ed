package sim

import (
	"errors"
	"slices"
	"testing"

	"github.com/syncline/syncline/internal/golden"
)

// No line of a scenario tells what a case shows.
func TestACaseShowsEveryPartOfAJoinedColumnThatWaits(t *testing.T) {
	const script = `
		field last text
		source erp
		map erp {approve: {update: [name, last]}, fields: {name: {in: "before(full, ' ')", out: {full: "join(' ', name, last)"}}, last: {in: "after(full, ' ')"}}}
		edit erp 1 full="Bob Smith"
		settle
		edit erp 1 full="Rob Jones"
		settle
		edit erp 1 full="Rob Lind"
		settle
		want cases approval`
	p := newPlay(t, memoryStore(t))
	if err := p.script(script, 0); err != nil {
		t.Fatal(err)
	}
	cases, err := p.openCases(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	if data := cases[0].Data; !slices.EqualFunc(data, []string{"Rob Lind"}, func(c golden.Cell, want string) bool { return c.Value.Text() == want }) {
		t.Errorf("the case shows %v, and to approve it is to take Rob Lind", data)
	}
}

func TestSeedsThatHaveFoundAFault(t *testing.T) {
	for seed, what := range map[uint64]string{
		1291:   "an undo covers the return of a row that the hub had made, and that holds a cut name",
		3459:   "an undo would unlink a row that holds a value which it takes back",
		4571:   "a record ends whose row a steward has kept when it left a filter",
		20203:  "a row comes back with the values of a lost create, and passes for that",
		20692:  "a client echoes a create before its receipt, and a user then fills and clears a column",
		105381: "a split gives back the id under which a write to a row that stays is in flight",
	} {
		result, err := inMemory(t.Context(), Options{Seed: seed, Turns: stormTurns})
		if err != nil || len(result.Violations) > 0 {
			t.Errorf("seed %d, in which %s: %v %v", seed, what, err, result.Violations)
		}
	}
}

// The read that follows would take the row for changed, and match it again with the hub's value as its own.
func TestARowIsNotUnlinkedWhileAWriteToItIsInDoubt(t *testing.T) {
	const script = `
		source crm
		source erp
		edit crm 7 name=Bob
		settle
		want quiet
		edit crm 7 city=Oslo
		read crm
		at erp reply: fail
		deliver erp`
	p := newPlay(t, memoryStore(t))
	if err := p.script(script, 0); err != nil {
		t.Fatal(err)
	}
	if err := p.do([]string{"unlink", "erp:1"}); !errors.Is(err, golden.ErrBusy) {
		t.Fatalf("unlink gives %v, want %v", err, golden.ErrBusy)
	}
	if err := p.script("settle\nunlink erp:1\nsettle\nwant golden links=crm:7", 0); err != nil {
		t.Error(err)
	}
}
