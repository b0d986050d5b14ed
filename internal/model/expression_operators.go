package model

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/expr-lang/expr/ast"

	"github.com/syncline/syncline/internal/suggest"
)

func (c *compiler) unary(n *ast.UnaryNode) term {
	operand := c.term(n.Node)
	if n.Operator == "-" || n.Operator == "+" {
		return c.operator(n.Operator, literalTerm(Number("0"), TypeDecimal), operand)
	}
	return typedTerm(TypeBoolean, branching(c.condition(operand, n.Operator), always(Bool(false)), always(Bool(true))))
}

func (c *compiler) binary(n *ast.BinaryNode) term {
	left := c.term(n.Left)
	if n.Operator == "in" {
		return c.membership(left, n.Right)
	}
	right := c.term(n.Right)
	switch n.Operator {
	case "&&", "and", "||", "or":
		first := c.condition(left, n.Operator)
		second := branching(c.condition(right, n.Operator), always(Bool(true)), always(Bool(false)))
		if n.Operator == "&&" || n.Operator == "and" {
			return typedTerm(TypeBoolean, branching(first, second, always(Bool(false))))
		}
		return typedTerm(TypeBoolean, branching(first, always(Bool(true)), second))
	case "??":
		return c.fallback(left, right)
	}
	if isNilNode(n.Left) || isNilNode(n.Right) {
		return c.refuse("nil cannot be used with "+n.Operator, "test for an empty value with empty(x)")
	}
	if n.Operator == "==" || n.Operator == "!=" {
		c.checkAllowed(left, right)
		c.checkAllowed(right, left)
	}
	return c.operator(n.Operator, left, right)
}

// checkAllowed refuses a test of an enum for a value that it cannot have, which would silently never hold.
func (c *compiler) checkAllowed(enum, constant term) {
	if enum.field == "" || constant.literal.kind != KindText {
		return
	}
	if f, text := c.scope.Domain.Field(enum.field), constant.literal.text; f.Type == TypeEnum && len(f.Values) > 0 && !slices.Contains(f.Values, text) {
		c.refuse(fmt.Sprintf("%q is not among the values of %s", text, f.Name), suggest.Remedy(text, f.Values))
	}
}

func (c *compiler) operator(symbol string, left, right term) term {
	if c.library[symbol] == nil {
		return c.fail(unsupportedSyntax("the operator " + symbol))
	}
	t, ok := c.resolve(symbol, []term{left, right})
	switch {
	case !ok && slices.ContainsFunc(left.types, right.can):
		takes := mapped(c.library[symbol], func(o overload) Type { return o.params[0] })
		return c.refuse(fmt.Sprintf("%s does not work on %s", symbol, left.typeName()), "use it on "+typeNames(takes, " or "))
	case !ok:
		return c.mismatch(symbol, left, right)
	case t.can(TypeDecimal):
		t.fraction = func() fractionEvaluator { return fractionArithmetic(symbol, left.asFraction(), right.asFraction()) }
	}
	return t
}

func (c *compiler) mismatch(symbol string, left, right term) term {
	return c.refuse(fmt.Sprintf("mismatched types %s and %s for %s", left.typeName(), right.typeName(), symbol),
		"use one type on both sides; string(x), number(x) and date(x) convert")
}

// fallback is a ?? b, which computes b only if it must.
func (c *compiler) fallback(left, right term) term {
	types := slices.DeleteFunc(slices.Clone(left.types), func(t Type) bool { return !right.can(t) })
	if len(types) == 0 {
		return c.mismatch("??", left, right)
	}
	return term{types: types, guess: cmp.Or(left.guess, right.guess), build: func(t Type) evaluator {
		first, second := left.build(t), right.build(t)
		return func(ev *evaluation) (Value, error) {
			if v, err := first(ev); err != nil || !v.IsEmpty() {
				return v, err
			}
			return second(ev)
		}
	}}
}

func (c *compiler) membership(item term, in ast.Node) term {
	if name, _ := dottedName(in); name == tagsName {
		return c.tag(item)
	}
	if list, ok := in.(*ast.ArrayNode); ok {
		members := mapped(list.Nodes, c.term)
		for _, member := range members {
			c.checkAllowed(item, member)
		}
		if t, ok := c.resolve("in", append([]term{item}, members...)); ok {
			return t
		}
	}
	return c.refuse("`in` needs a value and a list of values of its type", "write it like country in ['DE', 'SE']")
}

func isNilNode(n ast.Node) bool {
	_, ok := n.(*ast.NilNode)
	return ok
}

// operatorLibrary has the operators that need the values of both sides.
func operatorLibrary() []overload {
	test := func(name string, holds func(s, part string) bool) overload {
		return define(name, TypeBoolean, TypeText, TypeText).as(func(_ *evaluation, a []Value) (Value, error) {
			return Bool(holds(a[0].text, a[1].text)), nil
		})
	}
	all := []overload{
		define("+", TypeText, TypeText, TypeText).as(func(_ *evaluation, a []Value) (Value, error) {
			if len(a[0].text)+len(a[1].text) > maxBuiltText {
				return Value{}, errLongText
			}
			return Text(a[0].text + a[1].text), nil
		}),
		test("contains", strings.Contains),
		test("startsWith", strings.HasPrefix),
		test("endsWith", strings.HasSuffix),
		define("matches", TypeBoolean, TypeText, TypeText).withPattern(func(re *regexp.Regexp, a []Value) (Value, error) {
			return Bool(re.MatchString(a[0].text)), nil
		}),
	}
	for _, t := range termTypes() {
		all = append(all, equalityOn(t)...)
		if t != TypeBoolean {
			all = append(all, orderingOn(t, "<", -1), orderingOn(t, "<=", -1, 0), orderingOn(t, ">", 1), orderingOn(t, ">=", 1, 0))
		}
	}
	return all
}

func equalityOn(t Type) []overload {
	equal := Value.Equal
	if t == TypeBoolean {
		equal = func(a, b Value) bool { return countsAsTrue(a) == countsAsTrue(b) }
	}
	among := func(want bool) implementation {
		return func(_ *evaluation, a []Value) (Value, error) {
			return Bool(slices.ContainsFunc(a[1:], func(v Value) bool { return equal(a[0], v) }) == want), nil
		}
	}
	return []overload{
		define("==", TypeBoolean, t, t).as(among(true)),
		define("!=", TypeBoolean, t, t).as(among(false)),
		define("in", TypeBoolean, t, t).repeating().as(among(true)),
	}
}

// orderingOn holds if two values compare as one of signs. It never holds for an empty one, other than text.
func orderingOn(t Type, symbol string, signs ...int) overload {
	return define(symbol, TypeBoolean, t, t).as(func(_ *evaluation, a []Value) (Value, error) {
		if t != TypeText && slices.ContainsFunc(a, Value.IsEmpty) {
			return Bool(false), nil
		}
		sign, err := compareAs(t, a[0], a[1])
		return Bool(slices.Contains(signs, sign)), err
	})
}

func compareAs(t Type, a, b Value) (int, error) {
	switch t {
	case TypeText:
		return strings.Compare(a.text, b.text), nil
	case TypeDecimal:
		x, y, err := decimalPair(a, b)
		if err != nil {
			return 0, err
		}
		return x.Cmp(y), nil
	default:
		x, errX := momentOf(t, a)
		y, errY := momentOf(t, b)
		return x.Compare(y), cmp.Or(errX, errY)
	}
}
