package model

import (
	"fmt"
	"io"

	"github.com/cespare/xxhash/v2"
)

// Fingerprint changes with everything in a bound model that bears on a decision. Two processes with
// equal fingerprints may write to one store.
func (m *Model) Fingerprint() uint64 {
	h := xxhash.New()
	for _, d := range m.Domains {
		spell(h, d.Name, d.Match)
		for _, f := range d.Fields {
			f.spell(h)
			spell(h, f.Authority)
		}
	}
	// A mapping's own fingerprint leaves this out: a database that moves still holds the same rows.
	for _, s := range m.Sources {
		spell(h, s.Name, s.Address)
	}
	for _, mp := range m.Mappings() {
		spell(h, mp.String(), mp.Fingerprint, mp.Source.Authority, mp.ChangedBy, mp.WhenDeleted, mp.Correlate, mp.Brake, mp.Paused)
		for _, assignments := range [][]Assignment{mp.OnCreate, mp.OnWrite} {
			spell(h, len(assignments))
			for _, a := range assignments {
				spell(h, a.Column, a.Value.Text)
			}
		}
		for _, e := range mp.Entries {
			spell(h, e.MaxLength, e.RefuseTooLong)
		}
	}
	return h.Sum64()
}

func (m *Mapping) fingerprint() uint64 {
	h := xxhash.New()
	spell(h, m.Address, m.Key, m.ChangedAt, m.Source.Zone, m.Direction, m.LinkDuplicates, m.Where, m.DeletedFlag, m.Domain.Match)
	for _, e := range m.Entries {
		spell(h, e.Column, e.Direction)
		e.Field.spell(h)
	}
	for _, f := range m.Domain.Fields {
		if f.Required {
			spell(h, f.Name)
		}
	}
	return h.Sum64()
}

func (f *Field) spell(w io.Writer) {
	spell(w, f.Name, f.Type, f.Required, f.MaxLength, f.Values, f.To, f.ItemKey)
	for _, item := range f.Items {
		item.spell(w)
	}
}

func spell(w io.Writer, parts ...any) {
	_, _ = fmt.Fprintln(w, parts...) // A hash takes every write.
}
