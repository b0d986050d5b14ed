package connector

import "context"

// A Describer is a table that knows its columns.
//
// The hub asks before each read. It applies length limits before sending, and stops a mapping whose
// column has vanished or changed its type.
type Describer interface {
	// Describe returns the table as it is now. Where the source ignores the case of names,
	// a column that the TableSpec names is spelled as it is there.
	Describe(ctx context.Context) (Schema, error)
}

// A Schema describes a table.
type Schema struct {
	// Name is the table's name, for messages.
	Name string
	// Columns lists every column, mapped or not.
	Columns []Column
	// Children describes the table of each ChildSpec, by its Column. The columns that the connector fills
	// by itself, such as the parent's key, have a default.
	Children map[string]Schema
	// Choices lists, by the name of a column that takes only some texts, all of those. Their case does not count.
	Choices map[string][]string
}

// A Column describes one column. The zero Column promises and forbids nothing.
type Column struct {
	Name string
	Type Type
	// MaxLength is the most characters that text may have, or zero.
	MaxLength int
	// Precision is the most digits that an exact number may have, or zero.
	// Where it is set, Scale of them follow the point.
	Precision, Scale int
	NotNull          bool
	// HasDefault says that the source fills the column when a create leaves it out.
	HasDefault bool
	// ReadOnly says that the source computes the column and refuses every value for it.
	ReadOnly bool
	// Unique says that the source never lets a second row have a row's value. Of a column of TableSpec.Key,
	// it says so of the key as a whole. Only then does the hub repeat a create that may still land.
	Unique bool `json:",omitzero"`
	// Zoned says that a column of unknown type is sent a date and time as RFC 3339, where the default has no zone.
	Zoned bool `json:",omitzero"`
}

// A Type is the family of a column's type. The empty Type is unknown, or takes any value.
type Type string

// The families of types.
const (
	TypeText    Type = "text"
	TypeInteger Type = "integer"
	TypeDecimal Type = "decimal"
	TypeFloat   Type = "float"
	TypeBoolean Type = "boolean"
	TypeDate    Type = "date"
	TypeTime    Type = "time"
	// TypeDateTime is a date and time without a zone.
	TypeDateTime Type = "datetime"
	// TypeInstant is a date and time with a zone.
	TypeInstant Type = "instant"
	TypeBytes   Type = "bytes"
)

// A Checker is a table that can tell, without changing anything, what would stand in the hub's way.
type Checker interface {
	// Check returns what would keep the hub from reading the table or sending it ops, such as a
	// missing right. The error is for a check that could not be made.
	Check(ctx context.Context, ops []Op) ([]Problem, error)
}
