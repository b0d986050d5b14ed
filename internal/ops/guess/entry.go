package guess

import (
	"strings"

	"github.com/syncline/syncline/connector"
	"github.com/syncline/syncline/internal/model"
)

// entry maps a paired column, and warns of what it would do to the values of the others.
func (c *column) entry() Entry {
	e := Entry{Field: c.field.name, Column: c.Name, ReadOnly: c.ReadOnly || c.parts != nil && c.table.View, Remark: Remark{Off: !c.inForce()}}
	if c.verdict.why != "" {
		e.Remark = c.verdict.remark()
	}
	if c.parts != nil {
		e.Column, e.Parts = "", columnNames(c.parts)
		if c.isHalf() {
			e.Halves = c.halves()
		}
	}
	switch {
	case c.isJoined() && !e.ReadOnly:
		e.doubt("a name that is edited elsewhere is split at its first space")
	case c.isHalf() && e.Field == e.Halves[0]:
		e.doubt("a name that only this system has is split at its first space")
	}
	fieldType := c.field.valueType()
	if fieldType == model.TypeBoolean {
		e.True, e.False = c.spellings()
	}
	if e.Off || c.ReadOnly || c.table.View || c.role == roleReference {
		return e
	}
	if c.caveat != "" {
		e.doubt("%s", c.caveat)
	}
	others := filter(c.field.active(), func(o *column) bool { return o != c })
	// A cut address or code is not a shorter one, but somebody else's.
	e.RefuseTooLong = c.MaxLength > 0 && (fieldType == model.TypeEmail || fieldType == model.TypePhone || fieldType == model.TypeURL || saysIdentifier(c.meaning))
	if o := find(others, func(o *column) bool { return c.MaxLength > 0 && e.True == "" && o.longest > c.MaxLength }); o != nil {
		outcome := "cut"
		if e.RefuseTooLong {
			outcome = "not written"
		}
		e.doubt("%q holds %d characters, and %s has longer values, which are %s here", c.Name, c.MaxLength, o, outcome)
	}
	if o := find(others, func(o *column) bool { return isNumeric(fieldType) && o.decimals() > c.scale() }); o != nil {
		e.doubt("%s has more decimals than %q holds, so its values are rounded or refused here", o, c.Name)
	}
	if t := find(c.table.peers(), func(t *table) bool { return t != c.table && c.field.isMissingIn(t) }); t != nil && c.needsValue() {
		e.doubt("%q needs a value, and %s has rows without one, which cannot be created here", c.Name, t)
	}
	return e
}

// isMissingIn reports whether any sampled row of a table gives the field no value.
func (f *field) isMissingIn(t *table) bool {
	c := f.in(t)
	return !t.isEmpty() && (c == nil || len(c.values) < len(c.cells))
}

// scale returns the most decimals that a column keeps.
func (c *column) scale() int {
	if c.Precision > 0 || c.Type == connector.TypeInteger {
		return c.Scale
	}
	return connector.SampleLength
}

// decimals returns the most that a sampled number has.
func (c *column) decimals() int {
	most := 0
	for cell := range c.counts {
		_, fraction, _ := strings.Cut(cell, ".")
		most = max(most, len(fraction))
	}
	return most
}
