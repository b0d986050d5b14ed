package sqldb

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/syncline/syncline/connector"
)

const reasonGone = "the row is gone"

// A change is a request on its way to a receipt.
type change struct {
	connector.Request
	receipt *connector.Receipt
	// statement carries the request out. Its sql is empty if the request sets nothing.
	statement statement
	// newKey is the key that the values give the row, if they give it a whole one that it had not.
	newKey connector.Key
	// children holds a value for each child table in a create or update. Values then holds the rest.
	children []connector.Value
}

func (ch *change) answer(status connector.Status, reason string) {
	*ch.receipt = connector.Receipt{Status: status, Reason: reason}
}

func (ch *change) answered() bool { return ch.receipt.Status != 0 }

// hasTarget reports whether the change is to a row that must be there, and be as expected.
func (ch *change) hasTarget() bool { return ch.Op == connector.Update || ch.Op == connector.Delete }

// plan writes the change's statement, or answers it if the database need not be asked.
func (ch *change) plan(l *layout, cleanup cleanup) {
	target, possible := l.keyArgs(ch.Key)
	if ch.hasTarget() && !possible {
		ch.answer(connector.Stale, reasonGone)
		return
	}
	err := ch.takeChildren(l)
	switch p := newParams(l.dialect); {
	case err != nil:
	case ch.Op == connector.Create:
		err = ch.planCreate(l, p)
	case ch.Op == connector.Update:
		err = ch.planUpdate(l, p, target)
	case ch.Op == connector.Delete:
		condition := l.exactly(p, target)
		ch.statement = p.command("DELETE FROM " + l.sql + condition)
	case ch.Op == connector.Cleanup && cleanup != nil:
		ch.statement = cleanup.statement(p, ch.Request)
	default:
		err = fmt.Errorf("the mapping has no statement for the operation %q", ch.Op)
	}
	if err != nil {
		ch.answer(connector.Refused, err.Error())
	}
}

func (ch *change) planCreate(l *layout, p *params) error {
	text, err := l.insertion(p, ch.Values)
	if err != nil {
		return err
	}
	key := l.overlay(make([]connector.Value, len(l.key)), ch.Values)
	ch.newKey = keyOf(key)
	switch {
	case l.irreversible && !l.completes(key):
		return errors.New(reasonKeyless)
	case l.serial == nil && !l.insertReturns && ch.newKey == "":
		return errors.New("this server cannot tell a new row's key unless the table has an AUTO_INCREMENT column, or the key is among the values")
	}
	ch.statement = l.traceable(p, text)
	return nil
}

func (ch *change) planUpdate(l *layout, p *params, target [][]any) error {
	text, err := l.updating(p, ch.Values)
	if err != nil || text == "" {
		return err
	}
	text += l.exactly(p, target)
	ch.statement = p.command(text)

	switch key := keyOf(l.keyCells(ch)); key {
	case ch.Key:
	case "":
		return errors.New(reasonKeyless)
	default:
		ch.newKey = key
		if l.updateReturns {
			ch.statement = p.query(text + " RETURNING " + l.readList(l.key))
		}
	}
	return nil
}

// keyCells returns what the key columns hold after an update.
func (l *layout) keyCells(ch *change) []connector.Value {
	parts, _ := ch.Key.Split(len(l.key)) // A change whose key does not split has been answered.
	cells := make([]connector.Value, len(parts))
	for i, c := range l.key {
		cells[i] = readings(c, parts[i])[0]
	}
	return l.overlay(cells, ch.Values)
}

// insertion returns the INSERT for a row.
func (l *layout) insertion(p *params, values []connector.Value) (string, error) {
	columns, operands, err := l.assignments(p, values)
	row := l.dialect.grammar().noValues
	if len(columns) > 0 {
		row = "(" + columnList(columns) + ") VALUES (" + strings.Join(operands, ", ") + ")"
	}
	return "INSERT" + l.onConflict + " INTO " + l.sql + " " + row, err
}

// updating returns an UPDATE as far as its WHERE, or nothing if values set nothing.
func (l *layout) updating(p *params, values []connector.Value) (string, error) {
	columns, operands, err := l.assignments(p, values)
	if err != nil || len(columns) == 0 {
		return "", err
	}
	for i, c := range columns {
		operands[i] = c.sql + " = " + operands[i]
	}
	return "UPDATE" + l.onConflict + " " + l.sql + " SET " + strings.Join(operands, ", "), nil
}

// assignments returns the columns that values set, and an expression for each.
func (l *layout) assignments(p *params, values []connector.Value) (columns []*column, operands []string, err error) {
	columns, args, err := l.appendBound(make([]*column, 0, len(values)), make([]any, 0, len(values)), values)
	operands = make([]string, len(columns))
	for i, c := range columns {
		operands[i] = p.assigned(c, args[i])
	}
	return columns, operands, err
}

// appendBound appends the columns that values set, and the argument for each.
func (l *layout) appendBound(columns []*column, args []any, values []connector.Value) ([]*column, []any, error) {
	if len(values) != len(l.values) {
		return nil, nil, fmt.Errorf("the request has %d values for %d columns", len(values), len(l.values))
	}
	size := 0
	for i, v := range values {
		c := l.values[i]
		switch size += len(v.Text()); {
		case v.IsAbsent():
			continue
		case c.ReadOnly:
			return nil, nil, fmt.Errorf("column %q is computed by the database and takes no value", c.Name)
		case slices.Contains(columns, c):
			return nil, nil, fmt.Errorf("column %q is given two values", c.Name)
		case v.Kind() == connector.KindRows:
			return nil, nil, cannotHold(c)
		case v.Kind() == connector.KindText && !utf8.ValidString(v.Text()):
			return nil, nil, fmt.Errorf("the text for column %q is not valid UTF-8", c.Name)
		case l.maxBytes > 0 && size > l.maxBytes:
			return nil, nil, fmt.Errorf("the values exceed the %d bytes that the server takes at once", l.maxBytes)
		}
		arg, err := l.dialect.bind(c, coerce(c, v))
		if err != nil {
			return nil, nil, err
		}
		columns, args = append(columns, c), append(args, arg)
	}
	return columns, args, nil
}

// overlay returns key, a value for each key column, with those replaced that values set.
func (l *layout) overlay(key, values []connector.Value) []connector.Value {
	for i, c := range l.values {
		if at := slices.Index(l.key, c); at >= 0 && !values[i].IsAbsent() {
			key[at] = coerce(c, values[i])
		}
	}
	return key
}

// completes reports whether the database is sure to fill in what key lacks.
func (l *layout) completes(key []connector.Value) bool {
	for i, c := range l.key {
		if keyPart(key[i]) == "" && (!key[i].IsAbsent() || !c.HasDefault) {
			return false
		}
	}
	return true
}

// exactly returns the WHERE clause for the rows that have one key, given as by keyArgs.
func (l *layout) exactly(p *params, key [][]any) string {
	conditions := make([]string, len(l.key))
	for i, c := range l.key {
		conditions[i] = l.dialect.exactly(p, c, key[i])
	}
	return where(conditions)
}
