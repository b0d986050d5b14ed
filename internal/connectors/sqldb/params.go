package sqldb

import (
	"strconv"
	"strings"
)

// params gathers the arguments of a statement. They must be added in the order of the statement's text.
type params struct {
	numbered bool
	args     []any
}

func newParams(d dialect) *params { return &params{numbered: d.grammar().numbered} }

// add returns the placeholder for arg.
func (p *params) add(arg any) string {
	p.args = append(p.args, arg)
	if p.numbered {
		return "$" + strconv.Itoa(len(p.args))
	}
	return "?"
}

// compared returns an expression for arg that can be compared with c.
func (p *params) compared(c *column, arg any) string { return wrap(c.comparedAs, p.add(arg)) }

// assigned returns an expression for arg that can be stored in c.
func (p *params) assigned(c *column, arg any) string { return wrap(c.assignedAs, p.add(arg)) }

// list returns args as the right-hand side of an IN.
func (p *params) list(c *column, args []any) string {
	return "(" + strings.Join(each(args, func(arg any) string { return p.compared(c, arg) }), ", ") + ")"
}

// query finishes a statement that returns rows.
func (p *params) query(text string) statement {
	return statement{sql: text, args: p.args, yields: true}
}

// command finishes a statement that returns none.
func (p *params) command(text string) statement { return statement{sql: text, args: p.args} }

func wrap(conversion, placeholder string) string {
	if conversion == "" {
		return placeholder
	}
	return strings.Replace(conversion, "?", placeholder, 1)
}

// where returns a clause that requires all of conditions, or nothing if there are none.
func where(conditions []string) string {
	if len(conditions) == 0 {
		return ""
	}
	return " WHERE " + strings.Join(conditions, " AND ")
}

// columnList returns the quoted names of columns.
func columnList(columns []*column) string {
	return strings.Join(each(columns, func(c *column) string { return c.sql }), ", ")
}
