package model

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/expr-lang/expr/ast"

	"github.com/syncline/syncline/internal/suggest"
)

func (c *compiler) call(n *ast.CallNode) term {
	callee, ok := n.Callee.(*ast.IdentifierNode)
	if !ok {
		return c.refuse("a call after a dot is not supported", "write trim(name), not name.trim()")
	}
	name, args := callee.Value, mapped(n.Arguments, c.term)
	switch {
	case name == "column":
		return c.quotedColumn(args)
	case name == "now" || name == "today":
		return c.clock(name, args)
	case c.library[name] == nil:
		known := appendNew(BuiltinFunctions(), mapped(c.scope.Functions, func(f Function) string { return f.overload.name })...)
		return c.refuse("this call of "+name+" is not supported: there is no such function", suggest.Remedy(name, known))
	}

	t, ok := c.resolve(name, args)
	if !ok {
		return c.refuse(fmt.Sprintf("%s cannot take (%s)", name, strings.Join(mapped(args, term.typeName), ", ")),
			"write "+strings.Join(mapped(c.library[name], overload.String), " or "))
	}
	if name == "empty" && args[0].column != "" {
		return tolerant(t)
	}
	return t
}

// tolerant makes empty(column) false for content that does not fit, which another test may be there to catch.
func tolerant(t term) term {
	run := t.build(TypeBoolean)
	return typedTerm(TypeBoolean, func(ev *evaluation) (Value, error) {
		v, err := run(ev)
		return Bool(err == nil && countsAsTrue(v)), nil
	})
}

// resolve applies a function or operator, or returns false if none of its overloads takes args.
func (c *compiler) resolve(name string, args []term) (term, bool) {
	var fitting []overload
	var t term
	for _, o := range c.library[name] {
		if o.takes(args) {
			fitting, t.types = append(fitting, o), appendNew(t.types, o.result)
		}
	}
	var guess Type
	for _, arg := range args {
		guess = cmp.Or(guess, arg.guess)
	}
	if len(t.types) > 1 {
		t.guess = guess
	}
	t.build = func(result Type) evaluator {
		left := slices.DeleteFunc(slices.Clone(fitting), func(o overload) bool { return o.result != result })
		guessed := slices.IndexFunc(left, func(o overload) bool { return slices.Index(o.params, guess) == 0 })
		return c.apply(left[max(guessed, 0)], args)
	}
	return t, len(fitting) > 0
}

func (c *compiler) apply(o overload, args []term) evaluator {
	if o.rounds != nil {
		return roundingEvaluator(o, args)
	}
	literals, call := mapped(args, func(t term) Value { return t.literal }), o.call
	if o.prepare != nil {
		prepared, problem := o.prepare(literals)
		if problem != nil {
			return c.fail(problem).build(o.result)
		}
		call = prepared
	}
	// A constant such as date('1900-13-01') is better refused now than on every row.
	if !o.custom && !isOperator(o.name) && !slices.ContainsFunc(literals, Value.IsNone) {
		if _, err := call(newEvaluation(Inputs{}), literals); err != nil {
			c.refuse(o.name+": "+err.Error(), "mend the constants in the call")
		}
	}

	operands := make([]evaluator, len(args))
	for i, arg := range args {
		operands[i] = arg.build(o.param(i))
	}
	return callEvaluator(o.name, call, operands)
}

func callEvaluator(name string, call implementation, operands []evaluator) evaluator {
	return func(ev *evaluation) (Value, error) {
		base := len(ev.stack)
		defer func() { ev.stack = ev.stack[:base] }()
		for _, operand := range operands {
			v, err := operand(ev)
			if err != nil {
				return Value{}, err
			}
			ev.stack = append(ev.stack, v)
		}

		v, err := call(ev, ev.stack[base:])
		if err == nil && len(v.text) > maxBuiltText {
			err = errLongText
		}
		if err != nil && !isOperator(name) {
			err = fmt.Errorf("%s: %w", name, err)
		}
		return v, err
	}
}

// BuiltinFunctions returns the names of the functions that every program has, in order.
func BuiltinFunctions() []string {
	names := append(slices.DeleteFunc(slices.Collect(maps.Keys(libraryWith(nil))), isOperator), "column", "now", "today")
	slices.Sort(names)
	return names
}
