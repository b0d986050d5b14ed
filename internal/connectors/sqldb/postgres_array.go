package sqldb

import (
	"slices"

	"github.com/jackc/pgx/v5/pgtype"

	"github.com/syncline/syncline/connector"
)

// An array is an argument for PostgreSQL that holds many. Its type goes along with it, so that no statement
// must name one, which takes a right on the type's schema.
type array struct {
	oid uint32
	// text is the literal, without its closing brace.
	text []byte
}

// assignable returns an empty array for values that are to be stored in c, which must have an arrayType.
func assignable(c *column) *array { return &array{oid: c.arrayType, text: []byte{'{'}} }

// comparableTo is like assignable for values that c is compared with.
func comparableTo(c *column) *array {
	a := assignable(c)
	if c.Type == connector.TypeInteger {
		a.oid = pgtype.Int8ArrayOID // A number beyond the column's range is then no error.
	}
	return a
}

// add takes an argument as bind returns it.
func (a *array) add(arg any) {
	if len(a.text) > 1 {
		a.text = append(a.text, ',')
	}
	text, isText := arg.(string)
	if !isText {
		a.text = append(a.text, "NULL"...)
		return
	}
	a.text = append(a.text, '"')
	for i := range len(text) {
		if text[i] == '"' || text[i] == '\\' {
			a.text = append(a.text, '\\')
		}
		a.text = append(a.text, text[i])
	}
	a.text = append(a.text, '"')
}

func (a *array) literal() []byte { return append(a.text, '}') }

// array returns an expression for a, which hides its length from the planner. That would otherwise weigh each
// element, and for a few hundred read all of a large table rather than ask its index.
func (p *params) array(a *array) string { return "(SELECT " + p.add(a) + ")" }

func haveArrays(columns []*column) bool {
	return !slices.ContainsFunc(columns, func(c *column) bool { return c.arrayType == 0 })
}
