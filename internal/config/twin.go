package config

import (
	"fmt"
	"slices"
	"strings"

	"github.com/syncline/syncline/internal/model"
)

// A claim is the rows that a mapping takes for records of its domain.
// Two spellings of one database make two claims: only its connector could tell that they are one.
type claim struct{ domain, source, table, where string }

// rejectTwin reports a mapping of the same rows as an earlier one. Each would take the rows that the
// hub creates for the other as new ones, and so the table would grow without end.
func (l *loader) rejectTwin(m *model.Mapping, at value, src source) {
	c := claim{domain: m.Domain.Name, source: src.reach, table: m.Address, where: spellWhere(m.Where)}
	first, taken := l.claims[c]
	if !taken {
		l.claims[c] = m
		return
	}
	at.fail(fmt.Sprintf("mapping %s names the same rows as mapping %s on line %d", m, first, l.cfg.origins[first.String()].mapping.line),
		"point it at another database or table, part the rows with `where`, or remove it")
}

// spellWhere writes conditions so that their order, and that of their values, makes no difference.
func spellWhere(conditions []model.Condition) string {
	var parts []string
	for _, c := range conditions {
		for _, v := range c.Values {
			parts = append(parts, fmt.Sprintf("%q=%s", c.Column, v))
		}
	}
	slices.Sort(parts)
	return strings.Join(slices.Compact(parts), " ")
}
