package model

import (
	"fmt"
	"maps"
	"slices"
)

// Forms has the form of each field that a store has adopted. Copies of a catalog share it, so it is never modified.
type Forms map[FieldID]Form

// A Form is what the stored values of a field mean. It names other things by number, and so outlasts their renames.
type Form struct {
	Type Type
	// Values are those of an enum, and To is the target of a reference.
	Values []string `json:",omitzero"`
	To     DomainID `json:",omitzero"`
	// Of is the mapping whose keys a key field holds. OfHub says that they are golden ids.
	Of    MappingID `json:",omitzero"`
	OfHub bool      `json:",omitzero"`
	// Key, WholeKey and Items are those of a collection.
	Key      []FieldID `json:",omitzero"`
	WholeKey bool      `json:",omitzero"`
	Items    Forms     `json:",omitzero"`
	// Columns are those that hold the field as it is, each after the number of its mapping.
	Columns    []string `json:",omitzero"`
	Generation int      `json:",omitzero"`
	Mirror     bool     `json:",omitzero"`
	Removed    bool     `json:",omitzero"`
	// Retyped says that values of an earlier form may be left: of another type, or items of other fields.
	Retyped bool `json:",omitzero"`
}

func (form Form) sharesColumn(other Form) bool {
	return slices.ContainsFunc(form.Columns, func(column string) bool { return slices.Contains(other.Columns, column) })
}

// Holding returns a copy of c that describes a store which has adopted a model. The model must be bound to c.
func (c Catalog) Holding(m *Model) Catalog {
	c = c.clone()
	for i := range c.Domains {
		known, d := &c.Domains[i], m.DomainByID(DomainID(i+1))
		if known.Removed = d == nil; d != nil {
			known.Forms = known.Forms.after(m, d)
		}
	}
	for i := range c.Mappings {
		known, mp := &c.Mappings[i], m.MappingByID(MappingID(i+1))
		if known.Removed = mp == nil; mp != nil {
			known.Table = mp.table()
		}
	}
	return c
}

// after returns the forms that a store has once it has adopted the fields of a bound domain.
func (forms Forms) after(m *Model, d *Domain) Forms {
	var entries []*Entry
	for _, mp := range d.Mappings {
		entries = append(entries, mp.Entries...)
	}
	return forms.with(m, d.Fields, entries, func(e *Entry) MappingID { return e.mapping.ID })
}

func (forms Forms) with(m *Model, fields []*Field, entries []*Entry, mappingOf func(*Entry) MappingID) Forms {
	next := Forms{}
	for id, form := range forms {
		form.Removed = true
		next[id] = form
	}
	for _, f := range fields {
		was, is := forms[f.ID], formOf(m, f)
		var parts []*Entry
		owners := map[*Entry]MappingID{}
		for _, e := range entries {
			if e.Field.ID != f.ID || e.Computed() {
				continue
			}
			is.Columns, parts = append(is.Columns, fmt.Sprint(mappingOf(e), ":", e.Column)), append(parts, e.Items...)
			for _, part := range e.Items {
				owners[part] = mappingOf(e)
			}
		}
		if f.Type == TypeCollection {
			is.Items = was.Items.with(m, f.Items, parts, func(part *Entry) MappingID { return owners[part] })
		}
		is.Retyped = was.Retyped || was.Type != "" && (was.Type != is.Type || !slices.Equal(was.Key, is.Key) || len(was.Items) != len(is.Items)) ||
			slices.ContainsFunc(slices.Collect(maps.Values(is.Items)), func(item Form) bool { return item.Retyped })
		next[f.ID] = is
	}
	return next
}

// formOf returns what a bound field itself says of its form.
func formOf(m *Model, f *Field) Form {
	form := Form{Type: f.Type, Values: f.Values, OfHub: f.Of == HubKeys, WholeKey: f.WholeKey, Generation: f.Generation, Mirror: f.IsMirror()}
	if f.Type == TypeRef {
		form.To = m.Domain(f.To).ID
	}
	if f.keysOf != nil {
		form.Of = f.keysOf.ID
	}
	for _, name := range f.ItemKey {
		form.Key = append(form.Key, f.itemDomain.Field(name).ID)
	}
	return form
}
