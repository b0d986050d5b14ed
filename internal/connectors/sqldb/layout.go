package sqldb

import (
	"context"
	"encoding/hex"
	"slices"
	"strings"

	"github.com/syncline/syncline/connector"
	"github.com/syncline/syncline/internal/connectors/pglog"
)

// A layout ties the names in a mapping to the columns that its table has now.
type layout struct {
	*relation
	dialect dialect
	key     []*column
	values  []*column
	// stamp is nil unless the mapping names one.
	stamp *column
	// unique is the part of the key that a unique index covers, in the order of that index, or nil.
	unique []*column
	// selectRows reads the key's columns, and then the values.
	selectRows string
	children   []*childLayout
	// feed is that of the table.
	feed *pglog.Feed
}

func (t *table) layout(ctx context.Context, s *session) (*layout, error) {
	rel, err := t.dialect.inspect(ctx, s, t.name)
	if err != nil {
		return nil, err
	}
	g := t.dialect.grammar()
	l := &layout{relation: rel, dialect: t.dialect, feed: t.feed}
	if l.key, err = rel.resolve("key", t.spec.Key, g); err != nil {
		return nil, err
	}
	if l.values, err = rel.resolve("fields", t.spec.Columns, g); err != nil {
		return nil, err
	}
	if t.spec.ChangedAt != "" {
		stamp, err := rel.resolve("changed_at", []string{t.spec.ChangedAt}, g)
		if err != nil {
			return nil, err
		}
		l.stamp = stamp[0]
	}
	l.unique = rel.uniqueWithin(l.key, g)
	l.selectRows = l.selecting(slices.Concat(l.key, l.values))
	l.children = make([]*childLayout, len(t.children))
	for i, c := range t.children {
		if l.children[i], err = c.layout(ctx, s); err != nil {
			return nil, err
		}
	}
	return l, nil
}

// undoable reports whether a rollback is sure to undo a write to a row and its children.
func (l *layout) undoable() bool {
	return !l.irreversible && !slices.ContainsFunc(l.children, func(cl *childLayout) bool { return cl.irreversible })
}

// selecting starts a query for some of the table's columns.
func (l *layout) selecting(columns []*column) string {
	return "SELECT " + l.readList(columns) + " FROM " + l.sql
}

func (l *layout) readList(columns []*column) string {
	prefix := l.dialect.grammar().readPrefix
	return strings.Join(each(columns, func(c *column) string { return prefix + c.sql }), ", ")
}

// keyOrder returns columns that sort rows so that those with one key are never told apart.
func (l *layout) keyOrder() []*column {
	if l.unique != nil {
		return l.unique
	}
	return l.key
}

// mayHaveTwins reports whether several rows can have the same key.
func (l *layout) mayHaveTwins() bool {
	return l.unique == nil || slices.ContainsFunc(l.unique, func(c *column) bool { return c.untyped })
}

// row makes a row of what selectRows read.
func (l *layout) row(cells []connector.Value) connector.Row {
	return connector.Row{Key: keyOf(cells[:len(l.key)]), Values: cells[len(l.key):]}
}

// keyOf returns the key of a row whose key columns hold cells. It is empty if any is null or absent.
func keyOf(cells []connector.Value) connector.Key {
	if len(cells) == 1 {
		return connector.Key(strings.Clone(keyPart(cells[0]))) // The cells of a row may share their memory, and a key outlives them.
	}
	parts := make([]string, 0, 4)
	for _, v := range cells {
		if isNothing(v) {
			return ""
		}
		parts = append(parts, keyPart(v))
	}
	return connector.JoinKey(parts...)
}

// keyPart spells binary data in hexadecimal, because a key is text.
func keyPart(v connector.Value) string {
	if v.Kind() == connector.KindBytes {
		return hexPrefix + hex.EncodeToString([]byte(v.Text()))
	}
	return v.Text()
}

// keyArgs returns, for each column of the key, the arguments that it may equal in a row that has key.
// It reports false if no row can have that key.
func (l *layout) keyArgs(key connector.Key) ([][]any, bool) {
	parts, ok := key.Split(len(l.key))
	if !ok || key == "" {
		return nil, false
	}
	args := make([][]any, len(parts))
	for i, c := range l.key {
		for _, v := range readings(c, parts[i]) {
			if arg, err := l.dialect.bind(c, v); err == nil {
				args[i] = append(args[i], arg)
			}
		}
		if len(args[i]) == 0 {
			return nil, false
		}
	}
	return args, true
}

// readings returns the values in c that keyPart would spell as part.
func readings(c *column, part string) []connector.Value {
	var values []connector.Value
	if data, ok := decodeHex(part); ok && (c.flexible || c.Type == connector.TypeBytes) {
		if values = append(values, connector.Bytes(data)); !c.flexible {
			return values
		}
	}
	if c.flexible && c.Type != connector.TypeText && isNumeral(part) && trimLeadingZeros(part) == part {
		if values = append(values, connector.Number(part)); !c.untyped {
			return values
		}
	}
	return append(values, connector.Text(part))
}
