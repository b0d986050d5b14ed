package model

import (
	"errors"
	"reflect"
	"slices"
	"strings"

	"github.com/cockroachdb/apd/v3"
	"github.com/expr-lang/expr"
	"github.com/expr-lang/expr/ast"
)

// Inside an expression, text is a string and a boolean a bool. The other types get a Go type each,
// which keeps expr-lang's floating-point arithmetic away from them and names them in its errors.
type (
	number    struct{ v Value }
	date      struct{ v Value }
	timeOfDay struct{ v Value }
	datetime  struct{ v Value }
)

// operand returns a field's value as an expression sees it, or false if no expression can.
func operand(t Type, v Value) (any, bool) {
	switch t {
	case TypeRef, TypeCollection:
		return nil, false
	case TypeInteger, TypeDecimal, TypeFloat:
		return number{v}, true
	case TypeBoolean:
		return v.text == "true", true
	case TypeDate:
		return date{v}, true
	case TypeTime:
		return timeOfDay{v}, true
	case TypeDateTime:
		return datetime{v}, true
	default:
		return v.text, true
	}
}

// valueOf undoes operand.
func valueOf(x any) Value {
	var v Value
	switch x := x.(type) {
	case string:
		v = Text(x)
	case bool:
		v = Bool(x)
	case number:
		v = x.v
	case date:
		v = x.v
	case timeOfDay:
		v = x.v
	case datetime:
		v = x.v
	}
	if v.IsEmpty() {
		return Empty()
	}
	return v
}

// typeOf returns the type of a checked node, or false if it yields no scalar.
func typeOf(n ast.Node) (Type, bool) {
	for _, t := range []Type{TypeText, TypeDecimal, TypeBoolean, TypeDate, TypeTime, TypeDateTime} {
		if zero, _ := operand(t, Empty()); n.Type() == reflect.TypeOf(zero) {
			return t, true
		}
	}
	return TypeText, isNil(n)
}

// A function can be called by name, or stands behind an operator.
type function struct {
	name string
	// signatures are pointers to the func types that the type check accepts.
	signatures []any
	call       func(args []Value) (Value, error)
	result     Type
}

// library returns the options that replace expr-lang's functions and arithmetic with ours.
func library() []expr.Option {
	options := []expr.Option{expr.DisableAllBuiltins()}
	for _, f := range slices.Concat(functions(), operators()) {
		options = append(options, expr.Function(f.name, f.run, f.signatures...))
	}
	for _, f := range operators() {
		symbol, _, _ := strings.Cut(f.name, " ")
		options = append(options, expr.Operator(symbol, f.name))
	}
	return options
}

func (f function) run(operands ...any) (any, error) {
	args := make([]Value, len(operands))
	for i, x := range operands {
		args[i] = valueOf(x)
	}
	v, err := f.call(args)
	out, _ := operand(f.result, v)
	return out, err
}

func functions() []function {
	onText := func(name string, change func(string) string, signatures ...any) function {
		return function{name, signatures, func(args []Value) (Value, error) { return Text(change(args[0].text)), nil }, TypeText}
	}
	isEmpty := func(args []Value) (Value, error) { return Bool(args[0].IsEmpty()), nil }
	return []function{
		{"empty", takingNonBoolean[bool](), isEmpty, TypeBoolean},
		onText("lower", strings.ToLower, new(func(string) string)),
		onText("string", strings.Clone, append(takingNonBoolean[string](), new(func(bool) string))...),
		onText("trim", strings.TrimSpace, new(func(string) string)),
		onText("upper", strings.ToUpper, new(func(string) string)),
	}
}

func takingNonBoolean[R any]() []any {
	return []any{new(func(string) R), new(func(number) R), new(func(date) R), new(func(timeOfDay) R), new(func(datetime) R)}
}

// operators are named by their symbol and the type that they work on.
func operators() []function {
	equality := []any{new(func(number, number) bool), new(func(date, date) bool), new(func(timeOfDay, timeOfDay) bool), new(func(datetime, datetime) bool)}
	return []function{
		arithmetic("+", (*apd.Context).Add),
		arithmetic("-", (*apd.Context).Sub),
		arithmetic("*", (*apd.Context).Mul),
		arithmetic("/", divide),
		ordering("<", -1),
		ordering("<=", -1, 0),
		ordering(">", 1),
		ordering(">=", 1, 0),
		{"== value", equality, func(args []Value) (Value, error) { return Bool(args[0].Equal(args[1])), nil }, TypeBoolean},
		{"!= value", equality, func(args []Value) (Value, error) { return Bool(!args[0].Equal(args[1])), nil }, TypeBoolean},
		fallback[string](TypeText),
		fallback[number](TypeDecimal),
		fallback[date](TypeDate),
		fallback[timeOfDay](TypeTime),
		fallback[datetime](TypeDateTime),
	}
}

// fallback is a ?? b.
func fallback[T any](t Type) function {
	return function{"?? " + string(t), []any{new(func(T, T) T)}, func(args []Value) (Value, error) {
		if args[0].IsEmpty() {
			return args[1], nil
		}
		return args[0], nil
	}, t}
}

// ordering holds if two numbers compare as one of signs. It never holds for an empty one.
func ordering(symbol string, signs ...int) function {
	return function{symbol + " number", []any{new(func(number, number) bool)}, func(args []Value) (Value, error) {
		if slices.ContainsFunc(args, Value.IsEmpty) {
			return Bool(false), nil
		}
		x, y, err := decimals(args)
		if err != nil {
			return Value{}, err
		}
		return Bool(slices.Contains(signs, x.Cmp(y))), nil
	}, TypeBoolean}
}

// arithmetic fails where it would have to round.
func arithmetic(symbol string, op func(c *apd.Context, z, x, y *apd.Decimal) (apd.Condition, error)) function {
	return function{symbol + " number", []any{new(func(number, number) number)}, func(args []Value) (Value, error) {
		if slices.ContainsFunc(args, Value.IsEmpty) {
			return Empty(), nil
		}
		x, y, err := decimals(args)
		if err != nil {
			return Value{}, err
		}
		var z apd.Decimal
		condition, err := op(apd.BaseContext.WithPrecision(maxDigits), &z, x, y)
		switch {
		case err != nil:
			return Value{}, err
		case condition.Inexact():
			return Value{}, errors.New("the result of " + symbol + " would have to be rounded")
		}
		return writeOut(&z)
	}, TypeDecimal}
}

// divide drops the zeros with which apd fills a quotient to the full precision.
func divide(c *apd.Context, z, x, y *apd.Decimal) (apd.Condition, error) {
	condition, err := c.Quo(z, x, y)
	z.Reduce(z)
	return condition, err
}

func decimals(args []Value) (x, y *apd.Decimal, err error) {
	x, _, errX := apd.NewFromString(args[0].text)
	y, _, errY := apd.NewFromString(args[1].text)
	if errX != nil || errY != nil || args[0].kind != KindNumber || args[1].kind != KindNumber {
		return nil, nil, errors.New("a field still holds a value from before it became a number")
	}
	return x, y, nil
}
