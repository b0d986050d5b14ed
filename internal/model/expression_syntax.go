package model

import (
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/expr-lang/expr/ast"

	"github.com/syncline/syncline/connector"
)

// A rewriter runs before the type check. It makes number constants exact, makes now() an input,
// and refuses the parts of expr-lang that loop, build data or reach into Go values.
type rewriter struct {
	source  []rune
	problem *connector.Problem
}

func (r *rewriter) Visit(node *ast.Node) {
	switch n := (*node).(type) {
	case *ast.NilNode, *ast.BoolNode, *ast.StringNode, *ast.IdentifierNode, *ast.ConditionalNode, *ast.ArrayNode:
	case *ast.IntegerNode:
		ast.Patch(node, numberNode(Number(strconv.Itoa(n.Value))))
	case *ast.FloatNode:
		// The node's own value is already rounded to a float64.
		written := string(r.source[n.Location().From:n.Location().To])
		v, err := parseDecimal(strings.ReplaceAll(written, "_", ""))
		if err != nil {
			r.problem = &connector.Problem{What: written + " is " + err.Error(), Remedy: "write it in plain digits"}
		}
		ast.Patch(node, numberNode(v))
	case *ast.UnaryNode:
		if n.Operator == "-" || n.Operator == "+" {
			ast.Patch(node, &ast.BinaryNode{Operator: n.Operator, Left: numberNode(Number("0")), Right: n.Node})
		}
	case *ast.BinaryNode:
		if slices.Contains([]string{"..", "%", "**", "^"}, n.Operator) {
			r.problem = unsupported("the operator " + n.Operator)
		}
	case *ast.CallNode:
		switch name := n.Callee.String(); {
		case name == "now" && len(n.Arguments) == 0:
			ast.Patch(node, &ast.IdentifierNode{Value: nowVariable})
		case !slices.ContainsFunc(functions(), func(f function) bool { return f.name == name }):
			r.problem = unsupported("this call of " + name)
		}
	default:
		r.problem = unsupported(fmt.Sprintf("%q", n))
	}
}

func unsupported(what string) *connector.Problem {
	names := []string{nowVariable}
	for _, f := range functions() {
		names = append(names, f.name+"(x)")
	}
	return &connector.Problem{
		What:   what + " is not supported",
		Remedy: "use fields, constants, + - * /, comparisons, ?: and the functions " + strings.Join(names, ", "),
	}
}

func numberNode(v Value) ast.Node { return &ast.ConstantNode{Value: number{v}} }

// An inspector runs after the type check. It notes the fields that are read, and refuses what
// expr-lang would accept and then answer wrongly, because it does not know how we spell empty values.
type inspector struct {
	domain  *Domain
	reads   []*Field
	problem *connector.Problem
}

func (in *inspector) Visit(node *ast.Node) {
	switch n := (*node).(type) {
	case *ast.IdentifierNode:
		if f := in.domain.Field(n.Value); f != nil && f.Name != recordVariable && !slices.Contains(in.reads, f) {
			in.reads = append(in.reads, f)
		}
	case *ast.ConditionalNode:
		if !isNil(n.Exp1) && !isNil(n.Exp2) && n.Exp1.Type() != n.Exp2.Type() {
			in.refuse("the two branches of a condition differ in type", "string(x) turns any value into text")
		}
	case *ast.BinaryNode:
		in.operator(n)
	}
}

// operator sees only what is left to expr-lang: the operators of the library have become calls.
func (in *inspector) operator(n *ast.BinaryNode) {
	_, constant := n.Right.(*ast.StringNode)
	left, _ := typeOf(n.Left)
	switch {
	case isNil(n.Left) || isNil(n.Right):
		in.refuse("nil cannot be used with "+n.Operator, "test for an empty value with empty(x)")
	case n.Operator == "??":
		in.refuse("?? needs two values of one type, other than boolean", "use a condition: a ? b : c")
	case n.Operator == "in" && (left != TypeText || !isTextList(n.Right)):
		in.refuse("`in` needs text and a list of texts", "write it like country in ['DE', 'SE'], or compare with ==")
	case n.Operator == "matches" && !constant:
		in.refuse("`matches` needs a constant pattern", "write it like zip matches '^[0-9]+$'")
	}
}

func (in *inspector) refuse(what, remedy string) {
	in.problem = &connector.Problem{What: what, Remedy: remedy}
}

func isNil(n ast.Node) bool {
	_, ok := n.(*ast.NilNode)
	return ok
}

func isTextList(n ast.Node) bool {
	list, ok := n.(*ast.ArrayNode)
	return ok && !slices.ContainsFunc(list.Nodes, func(item ast.Node) bool { return item.Type().Kind() != reflect.String })
}
