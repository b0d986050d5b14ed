package model

import (
	"maps"
	"slices"

	"github.com/syncline/syncline/connector"
	"github.com/syncline/syncline/internal/match"
)

// A Catalog is what a store remembers of every config that it has held. Each name's number is its
// place in its list, counted from one, so the lists only ever grow. Of equal names, the last is the present generation.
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
	Forms   Forms                     `json:",omitzero"`
	// Removed says that the store's config no longer has the domain.
	Removed bool `json:",omitzero"`
}

// A KnownMapping is a mapping in a Catalog.
type KnownMapping struct {
	Source, Name, Domain string
	Generation           int `json:",omitzero"`
	// Implied is Mapping.IsImplied, and Removed says that the store's config no longer has the mapping.
	Implied bool `json:",omitzero"`
	Removed bool `json:",omitzero"`
	// Table is a digest of its table and key in the last config that had it.
	Table uint64
	// Found is where its linked rows were last found, and Doubted a digest of where they were looked for in vain.
	Found   Whereabouts
	Doubted uint64 `json:",omitzero"`
	// Columns have the shapes that the source last described.
	Columns []connector.Column
	// Common are the match keys that too many of its rows share.
	Common []match.Key `json:",omitzero"`
}

// String returns "source/mapping".
func (k KnownMapping) String() string { return k.Source + "/" + k.Name }

func (c Catalog) domainAt(name string) int {
	return slices.IndexFunc(c.Domains, func(k KnownDomain) bool { return k.Name == name })
}

func (c Catalog) mappingAt(name string) int {
	for i, k := range slices.Backward(c.Mappings) {
		if k.String() == name {
			return i
		}
	}
	return -1
}

// Mapping returns the mapping of that number, whether or not the config still has it.
func (c Catalog) Mapping(id MappingID) KnownMapping {
	if id < 1 || int(id) > len(c.Mappings) {
		return KnownMapping{}
	}
	return c.Mappings[id-1]
}

// WithColumnRenamed returns a copy of c in which a column of a mapping has the name of another, and the reverse.
// What links remember of the old one is then about the new one.
func (c Catalog) WithColumnRenamed(id MappingID, old, renamed ColumnID) Catalog {
	c = c.clone()
	columns := c.Mappings[id-1].Columns
	columns[old-1].Name, columns[renamed-1].Name = columns[renamed-1].Name, columns[old-1].Name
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
		d := &c.Domains[i]
		d.Fields, d.Items = slices.Clone(d.Fields), maps.Clone(d.Items)
		for name, items := range d.Items {
			d.Items[name] = slices.Clone(items)
		}
	}
	for i := range c.Mappings {
		c.Mappings[i].Columns = slices.Clone(c.Mappings[i].Columns)
	}
	return c
}
