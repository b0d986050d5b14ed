package model

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/expr-lang/expr/ast"

	"github.com/syncline/syncline/connector"
)

// A compiler makes one pass over a syntax tree. It refuses the parts of expr-lang that loop, build
// data or reach into Go values.
type compiler struct {
	scope   Scope
	source  []rune
	library map[string][]overload
	// guesses has, for each column, the first type other than text that some use of it has needed.
	guesses map[string]Type

	needs expressionNeeds
	// problem is the first one found. The pass goes on, but what it builds is never run.
	problem *connector.Problem
}

// whole compiles the root, and holds it to what the scope demands.
func (c *compiler) whole(root ast.Node) (evaluator, Type) {
	t, want := c.term(root), c.scope.Result
	if c.scope.Condition {
		if !t.can(TypeBoolean) || t.literal.kind == KindEmpty {
			c.refuse("the result must be true or false, but is "+t.typeName(), "write a comparison, such as country == 'DE', or a test, such as !empty(email)")
		}
		run := t.build(t.choose(TypeBoolean))
		return func(ev *evaluation) (Value, error) {
			v, err := run(ev)
			return Bool(countsAsTrue(v)), err
		}, TypeBoolean
	}

	result := t.choose("")
	if want != "" {
		result = t.choose(termType(want))
		c.checkResult(result, want)
	}
	switch {
	case t.field != "":
		result, _ = c.fieldType(t.field)
		return func(ev *evaluation) (Value, error) { return ev.Field(t.field), nil }, result
	case t.column != "" && !slices.Contains([]Type{"", TypeEnum, TypeRef, TypeCollection}, want):
		// Those three need more than a type to be parsed, so they are left to the caller as text.
		return columnReader(t.column, want), want
	}
	return t.build(result), result
}

// checkResult refuses a type of which no value can be one of a field of type want.
func (c *compiler) checkResult(result, want Type) {
	switch {
	case result == termType(want), result == TypeText, want == TypeText:
	case want == TypeEnum, want == TypeRef: // Their values and keys can be spelled like anything.
	case result == TypeDecimal && want == TypePhone, result == TypeDate && want == TypeDateTime:
	default:
		c.refuse(fmt.Sprintf("the result is a %s, which does not fit a field of type %s", typeNames([]Type{result}, ""), want),
			"convert it, as with number(x), boolean(x) or date(x), or choose between values: test ? a : b")
	}
}

func (c *compiler) term(node ast.Node) term {
	if !c.spend(1) {
		return refusedTerm()
	}
	if name, ok := dottedName(node); ok {
		return c.name(name)
	}
	switch n := node.(type) {
	case *ast.NilNode:
		return literalTerm(Empty(), termTypes()...)
	case *ast.BoolNode:
		return literalTerm(Bool(n.Value), TypeBoolean)
	case *ast.StringNode:
		return literalTerm(Text(n.Value), TypeText)
	case *ast.IntegerNode:
		return literalTerm(Number(strconv.Itoa(n.Value)), TypeDecimal)
	case *ast.FloatNode:
		// The node's own value is already rounded to a float64.
		written := string(c.source[n.Location().From:n.Location().To])
		v, err := parseDecimal(strings.ReplaceAll(written, "_", ""))
		if err != nil {
			return c.refuse(written+" is "+err.Error(), "write it in plain digits")
		}
		return literalTerm(v, TypeDecimal)
	case *ast.UnaryNode:
		return c.unary(n)
	case *ast.BinaryNode:
		return c.binary(n)
	case *ast.ConditionalNode:
		return c.conditional(n)
	case *ast.CallNode:
		return c.call(n)
	case *ast.ArrayNode:
		return c.refuse("a list is not a single value", "use a list only after `in`")
	default:
		return c.fail(unsupportedSyntax(fmt.Sprintf("%q", string(c.source))))
	}
}

// spend counts nodes, and reports whether to go on.
func (c *compiler) spend(nodes int) bool {
	if c.needs.nodes += nodes; c.needs.nodes > maxExpandedNodes {
		c.refuse("the expression is too large, with the tags and the parts that it repeats", "make it simpler")
	}
	return c.problem == nil
}

func (c *compiler) conditional(n *ast.ConditionalNode) term {
	test, yes, no := c.condition(c.term(n.Cond), "?"), c.term(n.Exp1), c.term(n.Exp2)
	types := slices.DeleteFunc(slices.Clone(yes.types), func(t Type) bool { return !no.can(t) })
	if len(types) == 0 {
		return c.refuse(fmt.Sprintf("the two branches of a condition differ in type: %s and %s", yes.typeName(), no.typeName()), "string(x) turns any value into text")
	}
	return term{types: types, guess: cmp.Or(yes.guess, no.guess), build: func(t Type) evaluator {
		return branching(test, yes.build(t), no.build(t))
	}}
}

// branching evaluates only the branch that it takes, so that a test can guard against an error.
func branching(test, yes, no evaluator) evaluator {
	return func(ev *evaluation) (Value, error) {
		v, err := test(ev)
		switch {
		case err != nil:
			return Value{}, err
		case countsAsTrue(v):
			return yes(ev)
		default:
			return no(ev)
		}
	}
}

// condition builds an operand that must be a boolean.
func (c *compiler) condition(t term, operator string) evaluator {
	if !t.can(TypeBoolean) {
		t = c.refuse(fmt.Sprintf("%s needs true or false, not %s", operator, t.typeName()), "write a comparison, or a test such as !empty(x)")
	}
	return t.build(TypeBoolean)
}

func (c *compiler) refuse(what, remedy string) term {
	return c.fail(&connector.Problem{What: what, Remedy: remedy})
}

func (c *compiler) fail(p *connector.Problem) term {
	c.problem = cmp.Or(c.problem, p)
	return refusedTerm()
}

// refusedTerm stands in for what did not compile.
func refusedTerm() term { return literalTerm(Value{}, termTypes()...) }

func unsupportedSyntax(what string) *connector.Problem {
	return &connector.Problem{
		What:   what + " is not supported",
		Remedy: "use names, constants, + - * /, comparisons, test ? a : b, and functions such as trim(x)",
	}
}
