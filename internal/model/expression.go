package model

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/expr-lang/expr"
	"github.com/expr-lang/expr/ast"
	"github.com/expr-lang/expr/file"
	"github.com/expr-lang/expr/vm"

	"github.com/syncline/syncline/connector"
	"github.com/syncline/syncline/internal/suggest"
)

// The variables that every expression has besides the fields.
const (
	recordVariable = "record_id"
	nowVariable    = "now()" // No field can have this name. The rewriter puts it in place of the call.
)

// maxExpressionNodes bounds the cost of an expression, since the language has no loops.
const maxExpressionNodes = 500

// An Expression computes a value from a golden record. It is safe for concurrent use.
//
// The language is a part of expr-lang's: constants, fields, operators, conditions and the functions
// of [library]. All its numbers are exact.
type Expression struct {
	// Text is the expression as the config has it.
	Text string

	program *vm.Program
	result  Type
	reads   []*Field
	// copies says that the expression is one field and nothing else.
	copies bool
}

// Inputs are all that an expression can see.
type Inputs struct {
	Record RecordID
	Now    time.Time
	// Field returns the value of one of the domain's fields, or of one of Scope.Variables.
	Field func(name string) Value
	// Column returns the content and shape of a column, whose times without a zone are in Zone.
	Column func(name string) (connector.Value, connector.Column)
	Zone   *time.Location
}

// A Scope says what an expression may use, and what it must yield.
type Scope struct {
	// Domain, if set, lends its fields, and with Tags its tags.
	Domain *Domain
	Tags   bool
	// Variables are further names. They hide fields of the same name.
	Variables map[string]Type
	// Columns makes every name that of a column.
	Columns bool
	// Clock allows now() and today(), and RecordID allows record_id.
	Clock, RecordID bool
	// Result is the type of the field that takes the result. It is empty if any will do.
	Result Type
	// Condition demands true or false.
	Condition bool
	// Functions are those that a custom binary adds.
	Functions []Function
}

// A Function is one that a custom binary adds to the library.
type Function struct{}

// Fields returns the names of the fields and variables that the expression reads, through tags too.
func (e *Expression) Fields() []string {
	names := make([]string, len(e.reads))
	for i, f := range e.reads {
		names[i] = f.Name
	}
	return names
}

// Columns returns the names of the columns that the expression reads, in the order of their first use.
func (e *Expression) Columns() []string { return nil }

// CompileExpression checks text against a scope. Its error is a [*connector.Problem].
func CompileExpression(text string, scope Scope) (*Expression, error) {
	d := &Domain{}
	if scope.Domain != nil {
		d.Fields = slices.Clone(scope.Domain.Fields)
	}
	for name, t := range scope.Variables {
		d.Fields = append(d.Fields, &Field{Name: name, Type: t})
	}
	variables := map[string]any{}
	for _, f := range d.Fields {
		if zero, ok := operand(f.Type, Empty()); ok {
			variables[f.Name] = zero
		}
	}
	variables[recordVariable], variables[nowVariable] = "", datetime{}

	rewrite := &rewriter{source: []rune(text)}
	program, err := expr.Compile(text, append(library(),
		expr.Env(variables), expr.Patch(rewrite), expr.MaxNodes(maxExpressionNodes), expr.Optimize(false))...)
	if rewrite.problem != nil {
		return nil, rewrite.problem
	}
	if err != nil {
		return nil, compileProblem(err, text, slices.Sorted(maps.Keys(variables)))
	}

	root := program.Node()
	inspect := &inspector{domain: d}
	if ast.Walk(&root, inspect); inspect.problem != nil {
		return nil, inspect.problem
	}
	result, ok := typeOf(root)
	if !ok {
		return nil, &connector.Problem{What: "the result is not a single value", Remedy: "call a function with ( and ), and use a list only after `in`"}
	}
	e := &Expression{Text: text, program: program, result: result, reads: inspect.reads}
	if _, bare := root.(*ast.IdentifierNode); bare && len(e.reads) == 1 {
		e.copies, e.result = true, e.reads[0].Type
	}
	return e, nil
}

// Type returns the type of the result. A computed number is a decimal.
func (e *Expression) Type() Type { return e.result }

// Eval returns the result in canonical form. Its errors hold no field values.
//
// An empty text field is "" and an empty boolean false. Arithmetic on an empty number is empty.
func (e *Expression) Eval(in Inputs) (Value, error) {
	if e.copies {
		if v := in.Field(e.reads[0].Name); !v.IsEmpty() {
			return v, nil
		}
		return Empty(), nil
	}

	variables := make(map[string]any, len(e.reads)+2)
	for _, f := range e.reads {
		variables[f.Name], _ = operand(f.Type, in.Field(f.Name))
	}
	variables[recordVariable] = in.Record.String()
	variables[nowVariable] = datetime{Text(in.Now.UTC().Format(time.RFC3339Nano))}

	out, err := expr.Run(e.program, variables)
	if err != nil {
		return Value{}, errors.New("cannot compute the expression: " + message(err))
	}
	return valueOf(out), nil
}

func compileProblem(err error, text string, variables []string) *connector.Problem {
	what := message(err)
	if name, ok := strings.CutPrefix(what, "unknown name "); ok {
		if strings.Contains(text, name+"(") {
			return unsupported("this call of " + name)
		}
		return &connector.Problem{
			What:   fmt.Sprintf("unknown name %q", name),
			Remedy: fmt.Sprintf(`%s (constant text needs quotes of its own: "'%s'")`, suggest.Remedy(name, variables), name),
		}
	}
	if strings.Contains(what, "mismatched types") {
		return &connector.Problem{What: what, Remedy: "use one type on both sides; string(x) turns any value into text"}
	}
	return &connector.Problem{What: what, Remedy: `write an expression such as "first_name + ' ' + last_name" or "'some text'"`}
}

// message returns one line, without expr-lang's drawing of the place or the name of this package.
func message(err error) string {
	if located, ok := errors.AsType[*file.Error](err); ok {
		return strings.ReplaceAll(located.Message, "model.", "")
	}
	return err.Error()
}
