package model

import (
	"errors"
	"fmt"
	"math/big"
	"regexp"
	"slices"

	"github.com/expr-lang/expr/parser/operator"

	"github.com/syncline/syncline/connector"
)

var errLongText = errors.New("the text would be longer than 1 MiB")

// An overload is one signature of a function or operator. Where several take the same arguments, as
// they do a column, the first is used.
type overload struct {
	name   string
	params []Type
	// variadic lets the last parameter be given any number of times, or not at all.
	variadic bool
	result   Type
	custom   bool

	// Just one of the following is set.
	call implementation
	// prepare sees, when the config loads, the arguments that are constants. The others are none.
	prepare func(literals []Value) (implementation, *connector.Problem)
	// rounds returns the whole number to take for x.
	rounds func(x *big.Rat) *big.Int
}

// An implementation must not keep args, and its errors must not quote them.
type implementation func(ev *evaluation, args []Value) (Value, error)

// libraryWith returns the overloads of all functions and operators, by name.
func libraryWith(custom []Function) map[string][]overload {
	library := map[string][]overload{}
	for _, o := range slices.Concat(operatorLibrary(), textLibrary(), numberLibrary(), timeLibrary(), conversionLibrary(), phoneLibrary()) {
		library[o.name] = append(library[o.name], o)
	}
	for _, f := range custom {
		library[f.overload.name] = []overload{f.overload}
	}
	return library
}

func isOperator(name string) bool {
	_, ok := operator.Binary[name]
	return ok
}

func define(name string, result Type, params ...Type) overload {
	return overload{name: name, result: result, params: params}
}

func (o overload) repeating() overload {
	o.variadic = true
	return o
}

func (o overload) as(call implementation) overload {
	o.call = call
	return o
}

// unlessEmpty is like as, but makes the result empty if any argument is.
func (o overload) unlessEmpty(call implementation) overload {
	return o.as(func(ev *evaluation, args []Value) (Value, error) {
		if slices.ContainsFunc(args, Value.IsEmpty) {
			return Empty(), nil
		}
		return call(ev, args)
	})
}

// withPattern takes the second argument for a regular expression.
func (o overload) withPattern(call func(*regexp.Regexp, []Value) (Value, error)) overload {
	o.prepare = func(literals []Value) (implementation, *connector.Problem) {
		if literals[1].IsNone() {
			return nil, &connector.Problem{What: "`" + o.name + "` needs a constant pattern", Remedy: "write it in quotes, like '^[0-9]+$'"}
		}
		re, err := regexp.Compile(literals[1].text)
		if err != nil {
			return nil, &connector.Problem{What: err.Error(), Remedy: "use the RE2 syntax, which has no look-around and no back-references"}
		}
		return func(_ *evaluation, args []Value) (Value, error) { return call(re, args) }, nil
	}
	return o
}

func (o overload) param(i int) Type { return o.params[min(i, len(o.params)-1)] }

func (o overload) takes(args []term) bool {
	if len(args) != len(o.params) && (!o.variadic || len(args) < len(o.params)-1) {
		return false
	}
	for i, arg := range args {
		if !arg.can(o.param(i)) {
			return false
		}
	}
	return true
}

func (o overload) String() string {
	more := ""
	if o.variadic {
		more = "…"
	}
	return fmt.Sprintf("%s(%s%s)", o.name, typeNames(o.params, ", "), more)
}

func conversionLibrary() []overload {
	var all []overload
	for _, t := range termTypes() {
		all = append(all,
			define("empty", TypeBoolean, t).as(func(_ *evaluation, a []Value) (Value, error) { return Bool(a[0].IsEmpty()), nil }),
			define("string", TypeText, t).as(func(_ *evaluation, a []Value) (Value, error) { return Text(a[0].text), nil }))
	}
	return append(all,
		parsing("number", TypeDecimal, TypeText),
		parsing("number", TypeDecimal, TypeDecimal),
		define("number", TypeDecimal, TypeBoolean).unlessEmpty(func(_ *evaluation, a []Value) (Value, error) {
			if countsAsTrue(a[0]) {
				return Number("1"), nil
			}
			return Number("0"), nil
		}),
		parsing("boolean", TypeBoolean, TypeText),
		parsing("boolean", TypeBoolean, TypeDecimal),
		parsing("boolean", TypeBoolean, TypeBoolean))
}

// parsing converts its argument as if that stood in the column of a field of type to.
func parsing(name string, to, from Type) overload {
	as := &Field{Type: to}
	return define(name, to, from).as(func(ev *evaluation, a []Value) (Value, error) {
		return as.Parse(connector.Text(a[0].text), connector.Column{}, ev.Zone)
	})
}
