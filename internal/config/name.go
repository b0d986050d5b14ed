package config

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/syncline/syncline/internal/model"
	"github.com/syncline/syncline/internal/suggest"
)

// fieldList reads a list of fields, in which a group stands for all of its own.
func fieldList(d *model.Domain, v value) []string {
	return selectFields(d, v, func(_ value, named []*model.Field) []*model.Field { return named })
}

// selectFields is fieldList with a say in which fields each item stands for.
func selectFields(d *model.Domain, v value, keep func(item value, named []*model.Field) []*model.Field) []string {
	var names []string
	v.words(func(item value) (string, bool) {
		name, ok := item.text()
		if !ok {
			return "", false
		}
		named := fieldsOf(d, name, item.quoted(), item)
		if len(named) == 0 {
			return "", false
		}
		for _, f := range keep(item, named) {
			if !slices.Contains(names, f.Name) {
				names = append(names, f.Name)
			}
		}
		return name, true
	})
	return names
}

// fieldOf returns the one field that a key names, or nil.
func fieldOf(d *model.Domain, key value) *model.Field {
	named := fieldsOf(d, key.name, strconv.Quote(key.name), key)
	if isGroup(d, key.name) {
		key.fail(fmt.Sprintf("%s is a group, which has no value of its own", key.name), "name each of its fields, such as "+named[0].Name)
	}
	return d.Field(key.name)
}

// fieldsOf returns the field or the group's fields that the config names at a place.
func fieldsOf(d *model.Domain, name, quoted string, at value) []*model.Field {
	named := d.Named(name)
	// A domain or group without fields has been reported, and would only add an error for each use.
	lost := func(f *model.Field) bool { return untyped(f) && strings.HasPrefix(name, f.Name+".") }
	if len(named) == 0 && len(d.Fields) > 0 && !slices.ContainsFunc(d.Fields, lost) {
		at.fail(fmt.Sprintf("domain %s has no field %s", d.Name, quoted), nearestField(d, name))
	}
	return named
}

func nearestField(d *model.Domain, name string) string {
	var names []string
	for _, f := range d.Fields {
		if strings.HasSuffix(f.Name, "."+name) {
			return fmt.Sprintf("did you mean %q?", f.Name)
		}
		for i, c := range f.Name {
			if c == '.' && !slices.Contains(names, f.Name[:i]) {
				names = append(names, f.Name[:i])
			}
		}
		names = append(names, f.Name)
	}
	return suggest.Remedy(name, names)
}

func isGroup(d *model.Domain, name string) bool {
	return d.Field(name) == nil && len(d.Named(name)) > 0
}

// fieldEntries returns the entries of a block whose keys are fields, each under its dotted name.
// The fields of a group may stand in a block below it.
func fieldEntries(d *model.Domain, v value) []value {
	var entries []value
	var add func(v value, prefix string)
	add = func(v value, prefix string) {
		for _, e := range v.someEntries() {
			e.name = prefix + e.name
			switch i := slices.IndexFunc(entries, func(other value) bool { return other.name == e.name }); {
			case e.is(shapeBlock) && isGroup(d, e.name):
				add(e, e.name+".")
			case i >= 0:
				e.fail(fmt.Sprintf("%q is given twice", e.name), fmt.Sprintf("remove this one, or the one on line %d", entries[i].line))
			default:
				entries = append(entries, e)
			}
		}
	}
	add(v, "")
	return entries
}
