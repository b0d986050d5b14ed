package model

import (
	"slices"

	"github.com/syncline/syncline/connector"
)

// A Tie is the part of a denormalised row that belongs to the record which one reference points at.
type Tie struct {
	Ref *Field
	// Mirrors are the mapping's entries that read fields of that record.
	Mirrors []*Entry
	// Implied is how that record hears of them: a mapping of its own domain that no worker reads or writes,
	// with one entry for each of Mirrors. A record has one link in it, however many rows refer to it.
	Implied *Mapping
}

// RefersTo reports whether the mapping's rows name records of a domain, by a key or by their fields.
func (m *Mapping) RefersTo(d *Domain) bool {
	return slices.ContainsFunc(m.Ties, func(t *Tie) bool { return t.Implied.Domain == d }) ||
		slices.ContainsFunc(m.Entries, func(e *Entry) bool { return e.Field.Type == TypeRef && e.Field.To == d.Name })
}

// Target returns the field that a bound field follows.
func (f *Field) Target() *Field { return f.target }

// bindRelations ties each reference and follower of a model, all else of which is bound, to its target.
func (c *Catalog) bindRelations(m *Model) {
	for _, d := range m.Domains {
		for _, f := range d.Fields {
			for _, ref := range f.refs() {
				d.Refers, m.Domain(ref.To).Referenced = true, true
			}
			if f.Follows != nil {
				f.target = m.Domain(d.Field(f.Follows.Ref).To).Field(f.Follows.Field)
				f.target.Followed, d.Followers = true, append(d.Followers, f)
			}
		}
	}
	for _, mp := range m.Mappings() {
		c.bindTies(m, mp)
		for _, e := range mp.Entries {
			for _, ref := range e.Refs() {
				ref.targets = m.keysFor(mp, ref)
				ref.InCycle = m.reaches(m.Domain(ref.Field.To), mp.Domain, map[*Domain]bool{})
			}
		}
	}
}

func (f *Field) refs() []*Field {
	return slices.DeleteFunc(append(slices.Clone(f.Items), f), func(f *Field) bool { return f.Type != TypeRef })
}

// Refs returns the entry itself if it is a reference's, and those of a collection's items that are.
func (e *Entry) Refs() []*Entry {
	if e.Field.Type != TypeRef && e.Items == nil {
		return nil
	}
	return slices.DeleteFunc(append(slices.Clone(e.Items), e), func(e *Entry) bool { return e.Field.Type != TypeRef })
}

func (c *Catalog) bindTies(m *Model, mp *Mapping) {
	mp.Ties = nil
	for _, ref := range mp.Domain.Fields {
		mirrors := slices.DeleteFunc(slices.Clone(mp.Entries), func(e *Entry) bool {
			return !e.Field.IsMirror() || e.Field.Follows.Ref != ref.Name || !e.Direction.Reads()
		})
		if len(mirrors) == 0 {
			continue
		}
		implied := Mapping{Name: mp.Name + "." + ref.Name, Direction: ReadOnly, WhenDeleted: Unlink, IsImplied: true}
		implied.Generation = mp.Generation
		for _, e := range mirrors {
			there := &Entry{Field: e.Field.target, Column: e.Field.target.Name, Direction: ReadOnly}
			if !e.Computed() && e.Codes == nil {
				there.MaxLength = e.limit(e.column)
			}
			implied.Entries = append(implied.Entries, there)
		}
		mp.Ties = append(mp.Ties, &Tie{Ref: ref, Mirrors: mirrors, Implied: c.bindMapping(implied, mp.Source, m.Domain(ref.To))})
		// Instants keep the zone that they are written with, so nothing is lost on the way.
		for _, e := range mp.Ties[len(mp.Ties)-1].Implied.Entries {
			if e.Field.Type == TypeDateTime {
				e.column.Type = connector.TypeInstant
			}
		}
	}
}

// keysFor returns the mapping whose keys the column of a reference holds, or nil.
func (m *Model) keysFor(mp *Mapping, e *Entry) *Mapping {
	target := m.Domain(e.Field.To)
	if e.KeysOf != "" {
		return find(target.Mappings, func(t *Mapping) bool { return t.String() == e.KeysOf })
	}
	for _, source := range []string{mp.Source.Name, target.DefaultSource} {
		if t := find(target.Mappings, func(t *Mapping) bool { return t.Source.Name == source && !t.IsImplied }); t != nil {
			return t
		}
	}
	if tie := find(mp.Ties, func(t *Tie) bool { return t.Ref == e.Field }); tie != nil {
		return tie.Implied
	}
	return nil
}

// reaches reports whether a domain is another, or refers to it through any number of steps.
func (m *Model) reaches(from, to *Domain, seen map[*Domain]bool) bool {
	if from == to || seen[from] {
		return from == to
	}
	seen[from] = true
	return slices.ContainsFunc(from.Fields, func(f *Field) bool {
		return slices.ContainsFunc(f.refs(), func(ref *Field) bool { return m.reaches(m.Domain(ref.To), to, seen) })
	})
}

// IsLocalRef reports whether a reference's column holds the keys of another table in its own source,
// which may then enforce it.
func (e *Entry) IsLocalRef() bool {
	return e.targets != nil && e.targets.Source == e.mapping.Source && !e.targets.IsImplied
}

// NeedsValue reports whether a row cannot be created with the entry's column empty.
func (e *Entry) NeedsValue() bool {
	return e.column.NotNull && !e.column.HasDefault && e.Blank.IsAbsent()
}
