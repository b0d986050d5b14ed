package config

import (
	"fmt"
	"slices"
	"strings"
)

// A role is a reason for which a mapping names a column, in the words of a message.
type role string

const (
	roleKey         role = "the key"
	roleField       role = "a mapped field"
	roleItem        role = "a field of an item"
	roleChangedAt   role = "changed_at"
	roleChangedBy   role = "changed_by"
	roleDeletedFlag role = "deleted_flag"
	roleMergedInto  role = "merged_into"
	roleWhere       role = "where"
	roleOnCreate    role = "on_create"
	roleOnWrite     role = "on_write"
	roleSyncKey     role = "the sync key"
	roleOrder       role = "the order of replies"
	roleNotice      role = "notice_column"
)

// excludes lists the earlier roles that would have the hub put a second value in the same column.
// It allows on_create beside deleted_flag, which is how a new row gets the flag's live value.
func (r role) excludes() []role {
	switch r {
	case roleDeletedFlag, roleMergedInto:
		return []role{roleKey, roleField}
	case roleOnCreate:
		return []role{roleField, roleWhere}
	case roleOnWrite:
		return []role{roleKey, roleField, roleDeletedFlag, roleWhere, roleOnCreate}
	case roleSyncKey:
		return []role{roleField, roleChangedAt, roleChangedBy, roleDeletedFlag, roleWhere, roleOnCreate, roleOnWrite}
	case roleNotice:
		return []role{roleKey, roleField, roleChangedAt, roleChangedBy, roleDeletedFlag, roleWhere, roleOnCreate, roleOnWrite, roleSyncKey, roleOrder}
	default:
		return nil
	}
}

// A columnUse is one place where a mapping names a column.
type columnUse struct {
	column string
	role   role
	at     value
}

// use notes that a column has a role, and returns its name.
func (m *mapping) use(column string, r role, at value) string {
	if strings.TrimSpace(column) == "" {
		at.fail(fmt.Sprintf("a column in %s has no name", r), "write its name before the colon")
	}
	m.columns = append(m.columns, columnUse{column, r, at})
	return column
}

// column reads the name of a column, or "" if none is given.
func (m *mapping) column(v value, r role) string {
	if column, ok := v.text(); ok {
		return m.use(column, r, v)
	}
	return ""
}

func (m *mapping) columnList(v value, r role) []string {
	return v.distinct(func(item value) (string, bool) {
		column := m.column(item, r)
		return column, column != ""
	})
}

func (m *mapping) checkColumns() {
	for _, use := range m.columns {
		excluded := use.role.excludes()
		i := slices.IndexFunc(m.columns, func(other columnUse) bool {
			return other.column == use.column && slices.Contains(excluded, other.role)
		})
		if i >= 0 {
			other := m.columns[i]
			use.at.fail(fmt.Sprintf("column %q is used for %s, and for %s on line %d", use.column, use.role, other.role, other.at.line),
				"a column can take its value from only one of them: remove the other")
		}
		if use.role == roleSyncKey && m.Correlate.Blank && slices.Contains(m.Key, use.column) {
			use.at.fail(fmt.Sprintf("cleanup would blank the key column %q", use.column), "remove `cleanup`, or give the token a column of its own")
		}
	}
}
