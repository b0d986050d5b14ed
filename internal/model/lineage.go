package model

import (
	"maps"
	"slices"
	"strings"
)

// A Lineage is what the config says about the past of a domain, mapping or field.
type Lineage struct {
	// RenamedFrom lists the full names that it may have had. There are several where something around it
	// is renamed too, since either rename may be done already.
	RenamedFrom []string
	// Declared says that it has a renamed_from of its own, and so may take back what a removed name has left.
	Declared bool
	// Generation is zero for the first. One above the catalog's makes it a new thing under the old name.
	Generation int
}

// A standing is what a catalog knows of a name.
type standing uint8

const (
	unknown standing = iota
	inUse
	removed
)

func standingOf(place int, isRemoved func() bool) standing {
	switch {
	case place < 0:
		return unknown
	case isRemoved():
		return removed
	default:
		return inUse
	}
}

// former returns the name that a catalog still has for something, if a rename is yet to be done.
func (l Lineage) former(name string, of func(name string) standing) (string, bool) {
	i := slices.IndexFunc(l.RenamedFrom, func(old string) bool { return old != name && of(old) == inUse })
	if i < 0 && of(name) == unknown {
		i = slices.IndexFunc(l.RenamedFrom, func(old string) bool { return of(old) == removed })
	}
	if i < 0 {
		return "", false
	}
	return l.RenamedFrom[i], true
}

// renamed returns a copy of c with the renames of a model done. Only names change, since all that a store
// holds goes by number. Whatever had the new name gets the old one, and Compare tells if that matters.
func (c Catalog) renamed(m *Model) Catalog {
	c = c.clone()
	for _, d := range m.Domains {
		if old, ok := d.former(d.Name, c.domainStanding); ok {
			c.renameDomain(old, d.Name)
		}
	}
	for _, d := range m.Domains {
		if i := c.domainAt(d.Name); i >= 0 {
			c.renameFields(DomainID(i+1), d)
		}
	}
	for _, mp := range m.Mappings() {
		if old, ok := mp.former(mp.String(), c.mappingStanding); ok {
			c.renameMapping(old, mp.String())
		}
	}
	return c
}

// termSeparator is that of MatchRule.String.
const termSeparator = ", "

func (c Catalog) domainStanding(name string) standing {
	i := c.domainAt(name)
	return standingOf(i, func() bool { return c.Domains[i].Removed })
}

func (c Catalog) mappingStanding(name string) standing {
	i := c.mappingAt(name)
	return standingOf(i, func() bool { return c.Mappings[i].Removed })
}

func fieldStanding(names []string, forms Forms) func(string) standing {
	return func(name string) standing {
		i := lastIndex(names, name)
		return standingOf(i, func() bool { return forms[FieldID(i+1)].Removed })
	}
}

func (c Catalog) renameDomain(old, name string) {
	for i := range c.Domains {
		exchange(&c.Domains[i].Name, old, name)
	}
	for i := range c.Mappings {
		exchange(&c.Mappings[i].Domain, old, name)
	}
}

// renameMapping takes the mapping's implied ones along.
func (c Catalog) renameMapping(old, name string) {
	for i, k := range c.Mappings {
		full := k.String()
		if exchange(&full, old, name); k.Implied {
			exchangePrefix(&full, old+".", name+".")
		}
		c.Mappings[i].Source, c.Mappings[i].Name, _ = strings.Cut(full, "/")
	}
}

func (c Catalog) renameFields(id DomainID, d *Domain) {
	known := &c.Domains[id-1]
	for _, f := range d.Fields {
		if old, ok := f.former(f.Name, fieldStanding(known.Fields, known.Forms)); ok {
			c.renameMirrors(id, old, f.Name)
			known.renameField(old, f.Name)
		}
		items, forms := known.Items[f.Name], known.Forms[FieldID(lastIndex(known.Fields, f.Name)+1)].Items
		for _, item := range f.Items {
			if old, ok := item.former(item.Name, fieldStanding(items, forms)); ok {
				exchangeAll(items, old, item.Name)
				known.renameTerms(f.Name+"."+old, f.Name+"."+item.Name)
			}
		}
	}
}

func (k *KnownDomain) renameField(old, name string) {
	exchangeAll(k.Fields, old, name)
	k.Items = rekeyed(k.Items, func(collection *string) { exchange(collection, old, name) })
	k.renameTerms(old, name)
	for _, item := range k.Items[name] {
		k.renameTerms(old+"."+item, name+"."+item)
	}
}

// renameTerms keeps the weights of the learned rules that compare a field.
func (k *KnownDomain) renameTerms(old, name string) {
	k.Weights = rekeyed(k.Weights, func(rule *string) {
		terms := strings.Split(*rule, termSeparator)
		exchangeAll(terms, old, name)
		*rule = strings.Join(terms, termSeparator)
	})
}

// renameMirrors renames what denormalised rows have named after a field, be it their reference or the one
// that they show of its target.
func (c Catalog) renameMirrors(id DomainID, old, name string) {
	d := c.Domains[id-1]
	for i := range d.Fields {
		if d.Forms[FieldID(i+1)].Mirror {
			exchangePrefix(&d.Fields[i], old+".", name+".")
		}
	}
	for _, referrer := range c.Domains {
		for _, ref := range slices.Sorted(maps.Keys(referrer.Forms)) {
			if through := referrer.Fields[ref-1] + "."; referrer.Forms[ref].To == id {
				exchangeAll(referrer.Fields, through+old, through+name)
			}
		}
	}
	for _, k := range c.Mappings {
		switch {
		case k.Domain != d.Name:
		case k.Implied:
			for i := range k.Columns {
				exchange(&k.Columns[i].Name, old, name)
			}
		case c.mappingStanding(k.String()+"."+old) != unknown && c.Mappings[c.mappingAt(k.String()+"."+old)].Implied:
			c.renameMapping(k.String()+"."+old, k.String()+"."+name)
		}
	}
}

// exchange turns either of two names into the other.
func exchange(name *string, a, b string) {
	switch *name {
	case a:
		*name = b
	case b:
		*name = a
	}
}

func exchangeAll(names []string, a, b string) {
	for i := range names {
		exchange(&names[i], a, b)
	}
}

func exchangePrefix(name *string, a, b string) {
	if rest, ok := strings.CutPrefix(*name, a); ok {
		*name = b + rest
	} else if rest, ok := strings.CutPrefix(*name, b); ok {
		*name = a + rest
	}
}

func rekeyed[V any](m map[string]V, change func(key *string)) map[string]V {
	if m == nil {
		return nil
	}
	changed := make(map[string]V, len(m))
	for key, v := range m {
		change(&key)
		changed[key] = v
	}
	return changed
}
