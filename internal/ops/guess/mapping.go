package guess

import (
	"slices"
	"strconv"
	"strings"

	"github.com/syncline/syncline/connector"
	"github.com/syncline/syncline/internal/model"
)

func proposeSource(name string, system int, domains []*domain, tables []*table) Source {
	s := Source{Name: name, Remark: Remark{Off: true}}
	for _, d := range domains {
		if t := find(d.tables, func(t *table) bool { return t.system == system }); t != nil {
			s.Mappings, s.Off = append(s.Mappings, t.mapping()), s.Off && d.remark.Off
		}
	}
	zoneless := false
	for _, t := range filter(tables, func(t *table) bool { return t.system == system }) {
		if t.domain == nil {
			s.LeftOut = append(s.LeftOut, Omission{t.Name, t.whyLeftOut()})
		}
		zoneless = zoneless || t.domain != nil && slices.ContainsFunc(t.columns, func(c *column) bool {
			return c.Type != connector.TypeInstant && c.holds == model.TypeDateTime &&
				(c.role == roleChangedAt || c.inForce() && c.field.valueType() == model.TypeDateTime)
		})
	}
	switch {
	case s.Off:
		s.doubt("none of its tables has a counterpart that is sure enough")
	case zoneless:
		s.doubt("it has times without a zone, which are taken for UTC: if they are local, add `timezone: Area/City`")
	}
	return s
}

func (t *table) whyLeftOut() string {
	switch {
	case t.unfit != "":
		return t.unfit
	case t.parent != nil:
		return "its rows are parts of those of " + t.parent.quoted() + ", and have no counterpart"
	case t.nearMiss != "":
		return t.nearMiss
	default:
		return "no counterpart"
	}
}

func (t *table) mapping() Mapping {
	m := t.layout()
	m.Domain, m.Off = t.domain.name, t.domain.remark.Off
	m.ChangedBy, m.DeletedFlag = nameOf(t.withRole(roleChangedBy)), nameOf(t.withRole(roleDeleted))
	if c := find(t.key, (*column).inForce); c != nil && c.role == roleData {
		m.doubt("%q is in the key, so an edit of it here is a delete and a new row", c.Name)
	}
	if t.View {
		m.ReadOnly = true
		m.doubt("a view may not take writes, so it is only read")
		return m
	}
	for _, c := range t.unfilled() {
		if (c.role == roleChangedAt || c.role == roleAudit) && (c.holds == model.TypeDateTime || c.holds == "" && c.name.endsIn("at")) {
			m.Stamped = append(m.Stamped, c.Name)
		} else if c.role != roleDeleted {
			m.Unfilled = append(m.Unfilled, c.Name)
		}
	}
	if len(m.Unfilled) > 0 {
		m.NoCreates = true
		m.doubt("no rows are created here, since nothing would fill %s: give each a default or a value in on_create, and remove `sends`", quoteAll(m.Unfilled))
	}
	if len(t.domain.rules) == 0 && t.domain.populated() > 1 {
		m.NoCreates = true
		m.doubt("no rows are created here, since without a match rule each would be doubled: add a rule, and remove `sends`")
	}
	return m
}

// layout returns what a table and a child table have in common.
func (t *table) layout() Mapping {
	m := Mapping{Table: t.Name, Settings: t.Settings, ChangedAt: nameOf(t.withRole(roleChangedAt))}
	if t.verdict.certainty > weak {
		m.Remark = t.verdict.remark()
	}
	m.Key = columnNames(filter(t.key, func(c *column) bool { return c.role != roleParent }))
	if t.presumedKey {
		m.doubt("no unique index guards the key %s, though no sampled rows share it", quoteAll(m.Key))
	}
	for _, f := range t.domain.fields {
		if c := find(f.columns, func(c *column) bool { return c.table == t }); c != nil {
			m.Entries = append(m.Entries, c.entry())
		} else if f.items != nil {
			if child := find(f.items.tables, func(child *table) bool { return child.parent == t }); child != nil {
				m.Entries = append(m.Entries, child.collection(f))
			}
		}
	}
	for _, c := range t.columns {
		if why := c.whyLeftOut(); why != "" && c.field == nil && c.parts == nil && !c.isSpokenFor() {
			m.LeftOut = append(m.LeftOut, Omission{c.Name, why})
		}
	}
	return m
}

// collection returns the entry of a child table.
func (t *table) collection(f *field) Entry {
	child := t.layout()
	child.Parent, child.Position = columnNames(t.parentColumns), nameOf(t.withRole(rolePosition))
	e := Entry{Field: f.name, Child: &child, Remark: child.Remark}
	e.Off, child.Remark = f.isOff(), Remark{}
	switch unfilled := filter(t.unfilled(), func(c *column) bool { return c.role != roleParent && c.role != rolePosition }); {
	case t.withRole(roleDeleted) != nil:
		e.Off = true
		e.doubt("a collection has no deleted flag, so the rows that %q marks would spread as live ones", t.withRole(roleDeleted).Name)
	case len(unfilled) > 0:
		e.ReadOnly = true
		e.doubt("these items are only read, since nothing would fill %s: give each a default, and remove `direction`", quoteAll(columnNames(unfilled)))
	case slices.ContainsFunc(child.Entries, func(item Entry) bool { return item.ReadOnly && !item.Off }):
		e.ReadOnly = true
		e.doubt("these items are only read, since the source computes one of their columns")
	}
	for i, item := range child.Entries {
		// An item's field has no direction of its own, but a name that is only read must have no `out`.
		child.Entries[i].ReadOnly = e.ReadOnly && item.Parts != nil
	}
	return e
}

// unfilled returns the columns that a create must fill, and that no field does.
func (t *table) unfilled() []*column {
	return filter(t.columns, func(c *column) bool {
		joined := slices.ContainsFunc(t.columns, func(o *column) bool { return o.inForce() && slices.Contains(o.parts, c) })
		return c.needsValue() && !c.inForce() && !joined
	})
}

func (c *column) needsValue() bool {
	return (c.NotNull || slices.Contains(c.table.key, c)) && !c.HasDefault && !c.ReadOnly
}

func nameOf(c *column) string {
	if c == nil {
		return ""
	}
	return c.Name
}

func columnNames(columns []*column) []string {
	names := make([]string, len(columns))
	for i, c := range columns {
		names[i] = c.Name
	}
	return names
}

func quoteAll(names []string) string {
	quoted := make([]string, len(names))
	for i, name := range names {
		quoted[i] = strconv.Quote(name)
	}
	return strings.Join(quoted, ", ")
}
