package connector

import "context"

// A Surveyor is a source that can say which tables it has, so that `syncline init` can write a config for it.
// It only reads.
type Surveyor interface {
	// Survey describes every table that a mapping could name, in a stable order.
	Survey(ctx context.Context) ([]Outline, error)
	// Sample returns some rows of a table, whichever are cheapest to read. Each has a value for each of the
	// outline's columns. Binary values may be null, and text may be cut to [SampleLength] characters.
	Sample(ctx context.Context, spec SampleSpec) ([][]Value, error)
}

// SampleLength is how many characters of a text a sample must keep.
const SampleLength = 300

// An Outline describes a table of which no mapping has said anything yet.
type Outline struct {
	// Name is what the system's users call the table. No other table of the source has it.
	Name string
	// Identity is equal for two sources that lead to this very table, however their settings spell the way,
	// and differs for a copy. It is empty if the source cannot tell.
	Identity string
	// Settings holds the keys by which a mapping names the table, such as "table".
	Settings map[string]string
	Columns  []Column
	// Key names the columns of the primary key, and Unique those of each other unique key.
	Key         []string
	Unique      [][]string
	ForeignKeys []ForeignKey
	// View says that the rows are derived from other tables, and may not take writes.
	View bool
	// Nests says that the table can be a [ChildSpec], whose settings are then Settings with
	// "parent", "key", "position" and "changed_at".
	Nests bool
	// Failure says why the table could not be described, if so. Only Name is then set.
	Failure string
}

// A ForeignKey says that some columns name a row of another table of the source.
type ForeignKey struct {
	Columns []string
	// Table is the Name of the other table, and To names its columns in the order of Columns.
	// An empty To stands for its primary key.
	Table string
	To    []string
}

// A SampleSpec asks for rows of a table that Survey has described.
type SampleSpec struct {
	Table Outline
	// Limit is the most rows to return.
	Limit int
	// Column, if set, asks only for rows that hold one of Values there, in any case where that is cheap.
	// The first rows of two large tables may have nothing in common, so one is searched for the other's.
	// A source that cannot search returns no rows.
	Column string
	Values []string
}
