package sim

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"strings"

	"github.com/syncline/syncline/connector"
	"github.com/syncline/syncline/internal/golden"
	"github.com/syncline/syncline/internal/store"
)

func (p *play) erase(a []string) error {
	rec, err := p.recordOrErased(a[0])
	if err != nil {
		return err
	}
	inquest, err := p.engine.Investigate(p.t.Context(), rec.ID)
	if err != nil {
		return err
	}
	return p.engine.Erase(p.t.Context(), inquest, golden.Salt(rec.ID), stewardName)
}

// recordOrErased finds the erased record that has had the row "TABLE:KEY", or else the record that has it.
func (p *play) recordOrErased(name string) (*golden.Record, error) {
	table, key, _ := strings.Cut(name, ":")
	m := p.mapping(table)
	records, err := p.records(p.t.Context(), m.Domain)
	for _, rec := range records {
		if rec.Erasure != nil && rec.Erasure.RowOf(golden.RowKey{Mapping: m.ID, Key: connector.Key(key)}) != nil {
			return rec, nil
		}
	}
	if err != nil {
		return nil, err
	}
	return p.record(name)
}

// wantErased reads "RECORD SOURCE FATE; SOURCE FATE".
func (p *play) wantErased(a []string) error {
	rec, err := p.recordOrErased(a[0])
	if err != nil || !rec.Erased {
		return cmp.Or(err, errors.New("it is not erased"))
	}
	fates := map[golden.Fate]string{
		golden.Searching: "searching", golden.Doubted: "doubted", golden.Undeletable: "stays", golden.DeleteRefused: "refused",
		golden.OnlyFlagged: "flagged", golden.RowGone: "gone", golden.KeyReused: "reused",
	}
	var got []string
	for _, m := range p.view().Model.Mappings() {
		for _, r := range rec.Erasure.Rows {
			if r.Mapping == m.ID {
				got = append(got, m.Source.Name+" "+cmp.Or(fates[r.Fate], "pending"))
			}
		}
	}
	return sameList(got, a[1:])
}

// wantForgotten looks through every row of every table of the store.
func (p *play) wantForgotten(texts []string) error {
	var found []error
	err := store.New(p.backend).Dump(p.t.Context(), func(t store.Table, b *store.Batch) error {
		for _, column := range b.Blobs {
			for _, text := range among(bytes.Join(column, nil), texts) {
				found = append(found, fmt.Errorf("table %s has %q", t.Name, text))
			}
		}
		return nil
	})
	return errors.Join(append(found, err)...)
}

// among returns those of some texts that occur in data, in any case.
func among(data []byte, texts []string) (found []string) {
	lower := bytes.Clone(data)
	for i, b := range lower {
		if 'A' <= b && b <= 'Z' {
			lower[i] += 'a' - 'A'
		}
	}
	for _, text := range texts {
		if bytes.Contains(lower, []byte(strings.ToLower(text))) {
			found = append(found, text)
		}
	}
	return found
}
