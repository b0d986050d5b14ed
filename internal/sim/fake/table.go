// Package fake is a source in memory that misbehaves on request: it cuts and folds what it stores,
// fills defaults, refuses writes, fails and loses replies. It is for tests only.
//
// It is not safe for concurrent use. Tests run the hub's workers in turns.
package fake

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/syncline/syncline/connector"
)

// Cells are the values of a row, by column. A column that they lack is null.
type Cells map[string]connector.Value

// Get returns the value of a column.
func (c Cells) Get(column string) connector.Value {
	if v := c[column]; !v.IsAbsent() {
		return v
	}
	return connector.Null()
}

// A Table is one table of a source, as its users see it. Its zero Quirks behave well.
type Table struct {
	Name string
	// KeyColumn names the column that holds each row's key, if one does. A create that states it gets that key,
	// and an edit of it moves the row with its child rows. The hub is refused a key that is taken.
	KeyColumn string
	Quirks
	// OnCreate may change a row that the hub creates, as a back end does that issues its key or renumbers
	// its child rows. It is called after the defaults are filled, and before the row can be refused.
	OnCreate func(row Cells)
	// Gate is called at each Point of each call by the hub. Its error fails the call there.
	Gate func(Point) error
	// OnWrite is told of each request that changes a row. Before is nil for a create, and after for a delete.
	// The key is the one that the row has afterwards.
	OnWrite func(req connector.Request, key connector.Key, before, after Cells)
	// OnCutOff is told of each create that a Gate has failed before the write, and can have it land after all.
	OnCutOff func(land func())
	// OnConfirm is told of each cursor that the hub confirms.
	OnConfirm func(connector.Cursor)

	rows []*row
	// changes lists the keys of all changes, oldest first. A cursor is a place in it.
	changes   []connector.Key
	late      []connector.Key
	lastKey   int
	lastChild int
	// childColumns names the columns of each cell of child rows, once the hub has opened the table.
	childColumns map[string][]string
	lastVersion  uint64
	mergedInto   map[connector.Key]connector.Key
	// sealed is the place before which the feed has forgotten its changes.
	sealed int
}

type row struct {
	key     connector.Key
	cells   Cells
	version uint64
	// echo is the row as the hub's last write left it.
	echo *row
}

// Quirks are the ways in which a table differs from an ideal one.
type Quirks struct {
	// Alter changes a value on its way into a column, whoever writes it.
	Alter map[string]func(connector.Value) connector.Value
	// Defaults fill the columns that a create leaves out.
	Defaults Cells
	// Trigger may change a row after the hub has updated it.
	Trigger func(Cells)
	// Refuse returns why the table will not take a request that would leave a row so, or "".
	// A delete leaves nil.
	Refuse func(key connector.Key, after Cells) string
	// Columns are what the table says of its columns, beyond their names. Dropped ones it lacks.
	Columns map[string]connector.Column
	Dropped []string

	// Blind cannot write conditionally, and Terse tells no stored values in its receipts.
	Blind, Terse bool
	// Miscounts leaves the last receipt out of each reply.
	Miscounts bool
	// Feed tells what changed. Like a poll by stamp, it does not tell of deletes unless FeedDeletes is set.
	Feed, FeedDeletes bool
	// OmitsEchoes says that the feed leaves out each write of the hub's that it may.
	OmitsEchoes bool
	// Replay returns how many changes before its cursor the feed tells again.
	Replay func() int
	// Late says that the feed does not tell of a change until CommitLate, as when a transaction commits
	// long after it took its stamp. Without that call it never does, as when a clock is far behind.
	Late func() bool
	// Versions numbers the states of each row.
	Versions bool
	// OldEcho says that the feed shows a row as the hub's last write left it, and then again as it is.
	OldEcho func() bool
	// ReusesKeys gives a new row the highest key plus one, as SQLite does.
	ReusesKeys bool
	// KeyedChildren names a cell of child rows whose keys are their first values, as item numbers often are.
	KeyedChildren string
	// Skips says that a scan silently leaves out a row, which a get finds.
	Skips func(connector.Key) bool
}

// A Point is a moment in a call by the hub.
type Point int

// The points. Between the two of a pair the call takes effect.
const (
	BeforeRead Point = iota
	AfterRead
	BeforeWrite
	AfterWrite
)

// Cut returns an alteration that keeps n characters.
func Cut(n int) func(connector.Value) connector.Value {
	return OnText(func(s string) string { return string([]rune(s)[:min(n, len([]rune(s)))]) })
}

// Upper is an alteration that folds case.
func Upper(v connector.Value) connector.Value { return OnText(strings.ToUpper)(v) }

// OnText returns an alteration that changes text, and leaves other values alone.
func OnText(change func(string) string) func(connector.Value) connector.Value {
	return func(v connector.Value) connector.Value {
		if v.Kind() != connector.KindText {
			return v
		}
		return connector.Text(change(v.Text()))
	}
}

// Stored returns what a column makes of a value.
func (t *Table) Stored(column string, v connector.Value) connector.Value {
	if alter := t.Alter[column]; alter != nil {
		return alter(v)
	}
	return v
}

// Keys lists the keys of all rows, oldest first.
func (t *Table) Keys() []connector.Key {
	keys := make([]connector.Key, len(t.rows))
	for i, r := range t.rows {
		keys[i] = r.key
	}
	return keys
}

// Row returns a copy of the first row that has a key, or nil.
func (t *Table) Row(key connector.Key) Cells {
	if r := t.find(key); r != nil {
		return maps.Clone(r.cells)
	}
	return nil
}

// Put is a user's edit of a row, or their insert if no row has the key.
func (t *Table) Put(key connector.Key, cells Cells) {
	if r := t.find(key); r != nil {
		after := t.merged(r.cells, cells)
		t.move(r, t.keyOf(after, key))
		t.store(r, after)
	} else {
		t.Insert(key, cells)
	}
}

// Insert adds a row, even if its key is empty or taken.
func (t *Table) Insert(key connector.Key, cells Cells) {
	after := t.merged(nil, cells)
	t.showKey(after, key)
	t.store(t.add(key), after)
}

// Delete removes the newest row that has a key.
func (t *Table) Delete(key connector.Key) {
	for i, r := range slices.Backward(t.rows) {
		if r.key == key {
			t.rows = slices.Delete(t.rows, i, i+1)
			t.changes = append(t.changes, key)
			return
		}
	}
}

// Absorb is a user's merge of two rows. The feed tells of it, whether or not it tells of deletes.
func (t *Table) Absorb(loser, winner connector.Key) {
	if t.mergedInto == nil {
		t.mergedInto = map[connector.Key]connector.Key{}
	}
	t.mergedInto[loser] = winner
	if t.find(loser) == nil {
		// The row has gone before the feed tells why.
		t.changes = append(t.changes, loser)
	}
	t.Delete(loser)
}

// NextKey returns the key that the table would give a new row.
func (t *Table) NextKey() connector.Key {
	last := t.lastKey
	if t.ReusesKeys {
		last = 0
		for _, r := range t.rows {
			n, _ := strconv.Atoi(string(r.key))
			last = max(last, n)
		}
	}
	return connector.Key(strconv.Itoa(last + 1))
}

// ForgetChanges loses every cursor that the feed has given out.
func (t *Table) ForgetChanges() {
	t.changes = append(t.changes, "")
	t.sealed = len(t.changes)
}

func (t *Table) find(key connector.Key) *row {
	if i := slices.IndexFunc(t.rows, func(r *row) bool { return r.key == key }); i >= 0 {
		return t.rows[i]
	}
	return nil
}

func (t *Table) add(key connector.Key) *row {
	t.reserve(key)
	t.rows = append(t.rows, &row{key: key})
	return t.rows[len(t.rows)-1]
}

// reserve keeps NextKey from giving out a key that a row has had.
func (t *Table) reserve(key connector.Key) {
	n, _ := strconv.Atoi(string(key))
	t.lastKey = max(t.lastKey, n)
}

// merged returns a row's cells with changes laid over them, as the table would store those.
func (t *Table) merged(cells, changes Cells) Cells {
	after := Cells{}
	maps.Copy(after, cells)
	for column, v := range changes {
		if after[column] = t.Stored(column, v); v.Kind() == connector.KindRows {
			after[column] = t.storedChildren(column, cells[column].Rows(), v.Rows())
		}
	}
	return after
}

func (t *Table) store(r *row, cells Cells) {
	t.lastVersion++
	r.cells, r.version = cells, t.lastVersion
	if t.Late != nil && t.Late() {
		t.late = append(t.late, r.key)
	} else {
		t.changes = append(t.changes, r.key)
	}
}

// CommitLate lets the feed tell of the changes that it has kept back, newest first.
func (t *Table) CommitLate() {
	slices.Reverse(t.late)
	t.changes, t.late = append(t.changes, t.late...), nil
}
