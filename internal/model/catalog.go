package model

import (
	"fmt"
	"maps"
	"slices"

	"github.com/cespare/xxhash/v2"

	"github.com/syncline/syncline/connector"
	"github.com/syncline/syncline/internal/match"
)

// A Catalog is what a store remembers of every config that it has held. Each name's number is its
// place in its list, counted from one, so the lists only ever grow.
type Catalog struct {
	Domains  []KnownDomain
	Mappings []KnownMapping
}

// A KnownDomain is a domain in a Catalog.
type KnownDomain struct {
	Name   string
	Fields []string
	// Items has the item fields of each collection.
	Items map[string][]string `json:",omitzero"`
	// Weights has what training has found for each learned rule, by MatchRule.String.
	Weights map[string]*match.Weights `json:",omitzero"`
}

// A KnownMapping is a mapping in a Catalog.
type KnownMapping struct {
	Source, Name, Domain string
	// Rows is the Mapping.Rows under which its keys were read.
	Rows uint64
	// Columns have the shapes that the source last described.
	Columns []connector.Column
	// Common are the match keys that too many of its rows share.
	Common []match.Key `json:",omitzero"`
}

// Mapping returns the mapping of that number, whether or not the config still has it.
func (c Catalog) Mapping(id MappingID) KnownMapping {
	if id < 1 || int(id) > len(c.Mappings) {
		return KnownMapping{}
	}
	return c.Mappings[id-1]
}

// Rows changes when the config points a mapping at another table or key, after which the keys that
// the hub knows may name quite other rows.
func (m *Mapping) Rows() uint64 { return xxhash.Sum64String(fmt.Sprintf("%s %q", m.Address, m.Key)) }

// WithRows returns a copy of c in which every mapping of a bound model has its present Rows.
func (c Catalog) WithRows(m *Model) Catalog {
	c = c.clone()
	for _, mp := range m.Mappings() {
		c.Mappings[mp.ID-1].Rows = mp.Rows()
	}
	return c
}

// Shapes returns the described columns of a table and of its children, by the names that a catalog has for them.
func Shapes(schema connector.Schema) []connector.Column {
	shapes := slices.Clone(schema.Columns)
	for _, column := range slices.Sorted(maps.Keys(schema.Children)) {
		for _, c := range schema.Children[column].Columns {
			c.Name = childPrefix(column) + c.Name
			shapes = append(shapes, c)
		}
	}
	return shapes
}

// IsShaped reports whether the bound columns of a mapping, and those of its children, are as a source describes them.
func (m *Mapping) IsShaped(schema connector.Schema) bool {
	for _, e := range m.childEntries() {
		if !e.items.IsShaped(schema.Children[e.Column]) {
			return false
		}
	}
	return !slices.ContainsFunc(m.Columns, func(c *Column) bool {
		return !slices.Contains(schema.Columns, c.Column) && !m.standsForChildren(c.Name)
	})
}

// WithShapes returns a copy of c in which a mapping's columns are as in some Shapes.
func (c Catalog) WithShapes(id MappingID, described []connector.Column) Catalog {
	c = c.clone()
	columns := c.Mappings[id-1].Columns
	for _, shape := range described {
		if i := slices.IndexFunc(columns, named(shape.Name)); i >= 0 {
			columns[i] = shape
		}
	}
	return c
}

// WithWeights returns a copy of c in which a bound learned rule has some weights.
func (c Catalog) WithWeights(r *MatchRule, w *match.Weights) Catalog {
	c = c.clone()
	known, weights := &c.Domains[r.domain.ID-1], map[string]*match.Weights{}
	maps.Copy(weights, known.Weights)
	known.Weights, weights[r.String()] = weights, w
	return c
}

// WithCommon returns a copy of c in which a mapping has just some common keys.
func (c Catalog) WithCommon(id MappingID, keys []match.Key) Catalog {
	c = c.clone()
	c.Mappings[id-1].Common = slices.Compact(slices.Sorted(slices.Values(keys)))
	return c
}

func (c Catalog) clone() Catalog {
	c.Domains, c.Mappings = slices.Clone(c.Domains), slices.Clone(c.Mappings)
	for i := range c.Domains {
		c.Domains[i].Fields, c.Domains[i].Items = slices.Clone(c.Domains[i].Fields), maps.Clone(c.Domains[i].Items)
	}
	for i := range c.Mappings {
		c.Mappings[i].Columns = slices.Clone(c.Mappings[i].Columns)
	}
	return c
}

// Bind returns a copy of m with the numbers and column shapes of a catalog, and the catalog with
// the names that it lacked. Everything beyond reading the config needs a bound model.
func (m *Model) Bind(c Catalog) (*Model, Catalog) {
	c = c.clone()
	bound := &Model{}
	for _, d := range m.Domains {
		bound.Domains = append(bound.Domains, c.bindDomain(*d))
	}
	for _, s := range m.Sources {
		source := *s
		source.Mappings = nil
		for _, mp := range s.Mappings {
			source.Mappings = append(source.Mappings, c.bindMapping(*mp, &source, bound.Domain(mp.Domain.Name)))
		}
		bound.Sources = append(bound.Sources, &source)
	}
	c.bindRelations(bound)
	for _, d := range bound.Domains {
		d.bindKeys()
	}
	return bound, c
}

func (c *Catalog) bindDomain(d Domain) *Domain {
	d.ID = DomainID(numberIn(&c.Domains, KnownDomain{Name: d.Name}, func(k KnownDomain) bool { return k.Name == d.Name }))
	known := &c.Domains[d.ID-1]
	d.bindFields(&known.Fields)
	for _, f := range d.Fields {
		if f.Type != TypeCollection {
			continue
		}
		names := slices.Clone(known.Items[f.Name])
		f.itemDomain = &Domain{Name: d.Name + "." + f.Name, Fields: f.Items}
		f.itemDomain.bindFields(&names)
		if f.Items = f.itemDomain.Fields; known.Items == nil {
			known.Items = map[string][]string{}
		}
		known.Items[f.Name] = names
	}
	d.bindRules(known)
	return &d
}

func (d *Domain) bindFields(known *[]string) {
	d.Fields, d.Mappings, d.Followers = slices.Clone(d.Fields), nil, nil
	for i, f := range d.Fields {
		field := *f
		field.ID = FieldID(numberIn(known, f.Name, func(name string) bool { return name == f.Name }))
		d.Fields[i] = &field
	}
	d.bindUnits()
}

func (c *Catalog) bindMapping(m Mapping, s *Source, d *Domain) *Mapping {
	m.Source, m.Domain = s, d
	m.ID = MappingID(numberIn(&c.Mappings, KnownMapping{Source: s.Name, Name: m.Name, Domain: d.Name, Rows: m.Rows()}, func(k KnownMapping) bool {
		return k.Source == s.Name && k.Name == m.Name && k.Domain == d.Name
	}))
	known := &c.Mappings[m.ID-1]
	for _, k := range known.Common {
		d.common[k] = true
	}

	m.bindColumns(&known.Columns, "")
	for _, e := range m.Entries {
		if e.Items != nil {
			e.items = &Mapping{Name: m.Name, Source: s, Domain: e.Field.itemDomain, Direction: e.Direction, Entries: e.Items, Correlate: e.Correlate, collection: e.Field}
			if !m.Sends(Creates) && !m.Sends(Updates) {
				e.items.NotSent = AllOps
			}
			e.items.bindColumns(&known.Columns, childPrefix(e.Column))
			e.Items = e.items.Entries
		}
	}
	m.Fingerprint = m.fingerprint()
	d.Mappings = append(d.Mappings, &m)
	return &m
}

// bindColumns binds a mapping's columns and entries. A catalog knows the columns by their names after a prefix.
func (m *Mapping) bindColumns(known *[]connector.Column, prefix string) {
	m.Columns = nil
	for i, name := range m.ColumnNames() {
		id := numberIn(known, connector.Column{Name: prefix + name}, named(prefix+name))
		m.Columns = append(m.Columns, &Column{Column: (*known)[id-1], ID: ColumnID(id), Index: i})
		m.Columns[i].Name = name
	}
	m.Entries = slices.Clone(m.Entries)
	for i, e := range m.Entries {
		entry := *e
		entry.Field = m.Domain.Field(e.Field.Name)
		m.Entries[i] = &entry
	}
	m.bindEntries()
	m.bindWatched()
}

func childPrefix(column string) string { return column + "." }

// numberIn returns the place of an element in a list, counted from one, adding fresh if none is there.
func numberIn[T any](list *[]T, fresh T, is func(T) bool) int {
	if i := slices.IndexFunc(*list, is); i >= 0 {
		return i + 1
	}
	*list = append(*list, fresh)
	return len(*list)
}

func named(name string) func(connector.Column) bool {
	return func(c connector.Column) bool { return c.Name == name }
}
