package golden_test

import (
	"reflect"
	"slices"
	"testing"
	"time"

	"github.com/syncline/syncline/connector"
	"github.com/syncline/syncline/internal/golden"
	"github.com/syncline/syncline/internal/model"
)

// What the core decides is tested by the scenarios of package sim. These tests are about how.

func contacts() (*model.Model, *model.Mapping) {
	email, name := &model.Field{Name: "email", Type: model.TypeEmail}, &model.Field{Name: "name", Type: model.TypeText}
	domain := &model.Domain{Name: "contact", Fields: []*model.Field{email, name}, Match: []*model.MatchRule{model.ExactRule("email")}}
	source := &model.Source{Name: "crm", Zone: time.UTC}
	source.Mappings = []*model.Mapping{{
		Name: "contact", Source: source, Domain: domain, LinkDuplicates: true,
		Entries: []*model.Entry{{Field: email, Column: "email"}, {Field: name, Column: "name"}},
	}}
	m, _ := (&model.Model{Domains: []*model.Domain{domain}, Sources: []*model.Source{source}}).Bind(model.Catalog{})
	return m, m.Mappings()[0]
}

func bob(m *model.Mapping, key connector.Key, name string) golden.Observation {
	return golden.Seen(m, connector.Row{Key: key, Values: []connector.Value{connector.Text("bob@example.test"), connector.Text(name)}}, 9)
}

// decideOnEmptyStore answers every need with nothing, and returns the needs of each round.
func decideOnEmptyStore(m *model.Model, do func(*golden.Set)) (golden.Decision, []golden.Needs) {
	facts := golden.NewFacts()
	var rounds []golden.Needs
	for {
		d, needs := golden.Decide(m, facts, golden.Moment{Tick: 1, NextID: 100, NextPosition: 1}, do)
		if needs.Empty() {
			return d, rounds
		}
		rounds = append(rounds, needs)
		for _, k := range needs.Keys {
			facts.Keys[k] = golden.KeyState{}
		}
		for _, k := range needs.Matches {
			facts.Matches[k] = nil
		}
		for _, id := range needs.Creates {
			facts.Creates[id] = nil
		}
		for _, target := range needs.Blocked {
			facts.Blocked[target] = false
		}
	}
}

func TestABatchAsksForItsFactsTogetherAndSeesItsOwnChanges(t *testing.T) {
	m, crm := contacts()
	d, rounds := decideOnEmptyStore(m, func(s *golden.Set) {
		s.Observe(crm, bob(crm, "1", "Bob"))
		s.Observe(crm, bob(crm, "2", "Bob"))
	})
	if want := []golden.RowKey{{Mapping: crm.ID, Key: "1"}, {Mapping: crm.ID, Key: "2"}}; len(rounds) != 2 || !slices.Equal(rounds[0].Keys, want) {
		t.Errorf("it needed %+v; want both keys, and then the lookups", rounds)
	}
	if len(d.Records) != 1 || len(d.Records[0].After.Links) != 2 || d.NextID != 101 {
		t.Errorf("got %+v; want one record with both rows", d)
	}
}

func TestDecideLeavesItsFactsAloneAndRepeatsItself(t *testing.T) {
	m, crm := contacts()
	stored := func() *golden.Facts {
		d, _ := decideOnEmptyStore(m, func(s *golden.Set) { s.Observe(crm, bob(crm, "1", "Bob")) })
		facts := golden.NewFacts()
		facts.Records[d.Records[0].After.ID], facts.Keys[d.Keys[0].RowKey] = d.Records[0].After, d.Keys[0].KeyState
		return facts
	}
	facts := stored()
	decide := func(name string) golden.Decision {
		d, needs := golden.Decide(m, facts, golden.Moment{Tick: 10, NextID: 101, NextPosition: 2}, func(s *golden.Set) { s.Observe(crm, bob(crm, "1", name)) })
		if !needs.Empty() {
			t.Fatalf("it needs %+v", needs)
		}
		return d
	}

	edit := decide("Robert")
	if len(edit.Records) != 1 || edit.Records[0].After.Version != 2 {
		t.Errorf("got %+v; want version 2", edit)
	}
	if !reflect.DeepEqual(facts, stored()) {
		t.Error("the facts were modified")
	}
	if !reflect.DeepEqual(decide("Robert"), edit) {
		t.Error("equal inputs gave another decision")
	}
	if d := decide("Bob"); !d.Empty() {
		t.Errorf("a repeat gave %+v", d)
	}
}

// No scenario's source can name a record beside its columns.
func TestAnObservationThatNamesARecordMovesItsLink(t *testing.T) {
	m, crm := contacts()
	crm.LinkDuplicates = false
	d, _ := decideOnEmptyStore(m, func(s *golden.Set) {
		s.Observe(crm, bob(crm, "1", "Bob"))
		named := bob(crm, "2", "Bob")
		named.Names = 100
		s.Observe(crm, named)
		s.Observe(crm, bob(crm, "1", "Bob"))
	})
	if len(d.Records) != 1 || len(d.Cases) != 0 {
		t.Fatalf("got %+v; want one record, and the old row left alone", d)
	}
	if links := d.Records[0].After.Links; len(links) != 1 || links[0].Key != "2" || links[0].State != golden.Linked {
		t.Errorf("got the links %+v; want just that of row 2", links)
	}
}

func TestTheBrakeWeighsEachHazardByItself(t *testing.T) {
	now := time.Date(2026, 3, 2, 9, 0, 0, 0, time.UTC)
	const clearing = golden.Hazard(3)
	passed := func(h golden.Hazard, n int, ago time.Duration) []golden.Passage {
		return []golden.Passage{{Tally: golden.Tally{Hazard: h, Records: n}, At: now.Add(-ago)}}
	}
	for _, c := range []struct {
		name          string
		deletes, size int
		recent        []golden.Passage
		passes        bool
	}{
		{"the only row", 1, 1, nil, true},
		{"all of two", 2, 2, nil, false},
		{"just a tenth", 30, 300, nil, true},
		{"over a tenth", 31, 300, nil, false},
		{"a tenth of what there was ten minutes ago", 10, 280, passed(golden.Deleting, 20, time.Minute), true},
		{"one more than that", 11, 280, passed(golden.Deleting, 20, time.Minute), false},
		{"earlier deletes are forgotten", 11, 280, passed(golden.Deleting, 20, 10*time.Minute), true},
		{"earlier clears do not count", 11, 280, passed(clearing, 20, time.Minute), true},
		{"five hundred", 500, 1_000_000, nil, true},
		{"five hundred and one", 501, 1_000_000, nil, false},
	} {
		waiting := []golden.Tally{{Hazard: golden.Deleting, Records: c.deletes}}
		if _, passes := golden.Weigh(model.DefaultBrake(), waiting, c.recent, c.size, now); passes != c.passes {
			t.Errorf("%s: passes is %t", c.name, passes)
		}
	}
}
