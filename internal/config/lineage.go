package config

import (
	"fmt"
	"slices"
	"strings"

	"github.com/syncline/syncline/internal/model"
)

// maxFormerNames bounds those of a field, which double with each renamed group around it.
const maxFormerNames = 64

// A rename is one renamed_from, with both names in full.
type rename struct {
	at        value
	old, name string
}

// renames are those among one kind of name.
type renames []rename

// read notes the renamed_from of a block, if it has one, and returns it as written. Names start with a prefix,
// unless they are given in full.
func (rs *renames) read(b *block, name, prefix string) (string, bool) {
	v := b.get("renamed_from")
	old, ok := v.text()
	switch {
	case !ok:
		return "", false
	case v.fromEnv(): // Messages and the store quote it.
		v.fail("`renamed_from` cannot come from a variable", "write out the name")
		return "", false
	case prefix != "" && strings.Contains(old, prefix[len(prefix)-1:]):
		prefix = ""
	}
	*rs = append(*rs, rename{at: v, old: prefix + old, name: name})
	return old, true
}

// check reports the renames that no store could tell to be done or not.
func (rs renames) check(kind string, inUse func(name string) bool) {
	for i, r := range rs {
		switch first := slices.IndexFunc(rs, func(other rename) bool { return other.old == r.old }); {
		case r.old != r.name && inUse(r.old):
			r.at.fail(fmt.Sprintf("%s %s is renamed from %s, which the config still has", kind, r.name, r.old),
				"a name must be free before it is used again: rename in steps with a sync after each, and remove a `renamed_from` that is done")
		case first < i:
			r.at.fail(fmt.Sprintf("both %s and %s are renamed from %s", rs[first].name, r.name, r.old),
				fmt.Sprintf("only one %s can take its place: remove this `renamed_from`, or the one on line %d", kind, rs[first].at.line))
		}
	}
}

// checkRenames checks those of domains, sources and mappings.
func (l *loader) checkRenames() {
	isMapping := func(name string) bool { return l.cfg.origins[name].mapping.given() }
	l.domainRenames.check("domain", func(name string) bool { return slices.Contains(l.domainNames, name) })
	l.sourceRenames.check("source", func(name string) bool { return slices.Contains(l.sourceNames, name) })
	l.mappingRenames.check("mapping", isMapping)
	for _, m := range l.cfg.Model.Mappings() {
		m.RenamedFrom = slices.DeleteFunc(m.RenamedFrom, isMapping)
	}
}

func (d *domain) checkRenames() {
	inUse := func(name string) bool { return len(d.Named(name)) > 0 }
	d.renames.check("field", inUse)
	for _, f := range d.Fields {
		f.RenamedFrom = slices.DeleteFunc(f.RenamedFrom, inUse)
	}
}

// lineage reads that of a field or group. A plain former name is one in the same group, or else outside all groups.
func (d *domain) lineage(b *block, outer group) model.Lineage {
	old, declared := d.renames.read(b, b.name, outer.prefix)
	var names []string
	for _, prefix := range slices.Backward(outer.formers) {
		if declared && !strings.Contains(old, ".") {
			names = append(names, prefix+old)
		}
		if prefix != outer.prefix {
			names = append(names, prefix+strings.TrimPrefix(b.name, outer.prefix))
		}
	}
	if names = names[:min(len(names), maxFormerNames)]; declared && !slices.Contains(names, old) {
		names = append(names, old)
	}
	return model.Lineage{RenamedFrom: names, Declared: declared, Generation: generation(b, outer.generation)}
}

// lineage reads that of a mapping. One that is named after its domain is renamed with it.
func (m *mapping) lineage(b *block, src source) model.Lineage {
	l := model.Lineage{Generation: generation(b, src.generation)}
	var names []string
	switch old, declared := m.loader.mappingRenames.read(b, m.String(), src.Name+"/"); {
	case strings.Contains(old, "/"):
		l.RenamedFrom = []string{old}
	case declared:
		names = []string{old}
	case m.Name == m.Domain.Name:
		names = m.Domain.RenamedFrom
	}
	for _, name := range names {
		l.RenamedFrom = append(l.RenamedFrom, src.Name+"/"+name)
	}
	if src.former != "" {
		for _, name := range slices.Concat(names, []string{m.Name}) {
			l.RenamedFrom = append(l.RenamedFrom, src.former+"/"+name)
		}
	}
	return l
}

// generation returns the higher of a block's own and that of the block around it, or zero for the first.
func generation(b *block, outer int) int {
	if own := convert(b.get("generation"), 1, "a whole number above zero", "2", positive); own > 1 {
		return max(own, outer)
	}
	return outer
}
