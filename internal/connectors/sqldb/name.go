package sqldb

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/syncline/syncline/connector"
	"github.com/syncline/syncline/internal/dbconn"
	"github.com/syncline/syncline/internal/suggest"
)

// A tableName is the setting "table". An empty schema is the connection's default.
type tableName struct {
	schema, table string
}

// namePart matches a name in double quotes, or a bare one, which runs to the next dot.
const namePart = `("(?:[^"]|"")+"|[^."][^.]*)`

var qualifiedName = regexp.MustCompile(`^(?:` + namePart + `\.)?` + namePart + `$`)

func parseTableName(setting string) (tableName, error) {
	parts := qualifiedName.FindStringSubmatch(setting)
	if parts == nil {
		what := fmt.Sprintf("%q is not a table's name", setting)
		if setting == "" {
			what = "the mapping names no table"
		}
		return tableName{}, &connector.Problem{
			Setting: "table",
			What:    what,
			Remedy:  `write table: NAME or table: SCHEMA.NAME, with double quotes around a part that holds a dot`,
		}
	}
	return tableName{schema: unquote(parts[1]), table: unquote(parts[2])}, nil
}

func unquote(part string) string {
	if !strings.HasPrefix(part, `"`) {
		return part
	}
	return strings.ReplaceAll(part[1:len(part)-1], `""`, `"`)
}

func (n tableName) String() string {
	if n.schema == "" {
		return n.table
	}
	return n.schema + "." + n.table
}

// about returns catalog queries whose two arguments are the schema and the table.
func about(n tableName, queries ...string) []statement {
	return each(queries, func(text string) statement {
		return statement{sql: text, args: []any{n.schema, n.table}, yields: true, recurs: true}
	})
}

// missing says that the database has no such table, but has those that are known.
func (n tableName) missing(known []string) *connector.Problem {
	remedy := suggest.Remedy(n.String(), known)
	if i := slices.IndexFunc(known, func(k string) bool { return strings.HasSuffix(k, "."+n.table) }); i >= 0 {
		remedy = fmt.Sprintf("did you mean %q?", known[i])
	}
	if len(known) == 0 {
		remedy = "it has no tables at all: check the dsn"
	}
	return &connector.Problem{Setting: "table", What: fmt.Sprintf("the database has no table %q", n), Remedy: remedy}
}

// identifier quotes a name.
func (g *grammar) identifier(name string) string { return dbconn.Quote(g.quote, name) }

// sameName reports whether a and b name one column.
func (g *grammar) sameName(a, b string) bool { return a == b || g.foldsCase && strings.EqualFold(a, b) }

// qualified quotes a table's name.
func (g *grammar) qualified(n tableName) string {
	if n.schema == "" {
		return g.identifier(n.table)
	}
	return g.identifier(n.schema) + "." + g.identifier(n.table)
}
