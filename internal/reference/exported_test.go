package reference_test

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
)

// goSurface describes what each package exports that another module can import.
func goSurface(t *testing.T) (lines []string) {
	check(t, filepath.WalkDir(moduleRoot, func(file string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && file != moduleRoot && (entry.Name()[0] == '.' || slices.Contains([]string{"internal", "testdata", "examples"}, entry.Name())):
			return fs.SkipDir
		case !strings.HasSuffix(file, ".go") || strings.HasSuffix(file, "_test.go"):
			return nil
		}
		f, err := parser.ParseFile(token.NewFileSet(), file, nil, parser.SkipObjectResolution)
		if err != nil || f.Name.Name == "main" {
			return err
		}
		pkg := path.Join("syncline", strings.TrimPrefix(filepath.ToSlash(filepath.Dir(file)), moduleRoot))
		lines = append(lines, each(exported(f), func(line string) string { return "go " + pkg + " " + line })...)
		return nil
	}))
	return lines
}

// exported has a line for each promise of a file, so that a change which breaks another's code takes a line away.
// A struct may gain fields, so each has its own. An interface may gain no methods, so they share one.
func exported(f *ast.File) (lines []string) {
	dropParameterNames(f)
	for _, decl := range f.Decls {
		switch decl := decl.(type) {
		case *ast.FuncDecl:
			lines = append(lines, describeFunc(decl)...)
		case *ast.GenDecl:
			lines = append(lines, describeValues(decl, token.IsExported)...)
			for _, spec := range decl.Specs {
				if spec, ok := spec.(*ast.TypeSpec); ok && spec.Name.IsExported() {
					lines = append(lines, describeType(spec)...)
				}
			}
		}
	}
	return lines
}

// dropParameterNames does so because no caller can depend on one.
func dropParameterNames(f *ast.File) {
	for n := range ast.Preorder(f) {
		if fn, ok := n.(*ast.FuncType); ok {
			fn.Params, fn.Results = unnamed(fn.Params), unnamed(fn.Results)
		}
	}
}

func unnamed(fields *ast.FieldList) *ast.FieldList {
	if fields == nil {
		return nil
	}
	var list []*ast.Field
	for _, f := range fields.List {
		list = append(list, slices.Repeat([]*ast.Field{{Type: f.Type}}, max(len(f.Names), 1))...)
	}
	return &ast.FieldList{List: list}
}

func describeFunc(decl *ast.FuncDecl) []string {
	name := decl.Name.Name + typeParameters(decl.Type.TypeParams)
	if decl.Recv != nil {
		receiver := types.ExprString(decl.Recv.List[0].Type)
		if !token.IsExported(strings.TrimPrefix(receiver, "*")) {
			return nil
		}
		name = "(" + receiver + ") " + name
	}
	if !decl.Name.IsExported() {
		return nil
	}
	return []string{"func " + name + signature(decl.Type)}
}

func signature(fn ast.Expr) string { return strings.TrimPrefix(types.ExprString(fn), "func") }

func typeParameters(fields *ast.FieldList) string {
	if fields == nil {
		return ""
	}
	return "[" + strings.Join(each(unnamed(fields).List, func(f *ast.Field) string { return types.ExprString(f.Type) }), ", ") + "]"
}

func describeType(spec *ast.TypeSpec) []string {
	start := "type " + spec.Name.Name + typeParameters(spec.TypeParams) + " "
	if spec.Assign.IsValid() {
		start += "= "
	}
	switch t := spec.Type.(type) {
	case *ast.StructType:
		lines := []string{start + "struct"}
		for _, f := range t.Fields.List {
			if len(f.Names) == 0 {
				lines = append(lines, "field "+spec.Name.Name+" embeds "+types.ExprString(f.Type))
			}
			for _, name := range f.Names {
				if name.IsExported() {
					lines = append(lines, "field "+spec.Name.Name+"."+name.Name+" "+types.ExprString(f.Type))
				}
			}
		}
		return lines
	case *ast.InterfaceType:
		methods := each(t.Methods.List, func(f *ast.Field) string {
			if len(f.Names) == 0 {
				return types.ExprString(f.Type)
			}
			return f.Names[0].Name + signature(f.Type)
		})
		slices.Sort(methods)
		return []string{start + "interface{" + strings.Join(methods, "; ") + "}"}
	default:
		return []string{start + types.ExprString(t)}
	}
}

// describeValues has the value of a constant too. A variable has its type, if that is written.
func describeValues(decl *ast.GenDecl, chosen func(name string) bool) (lines []string) {
	var stated *ast.ValueSpec
	for place, spec := range decl.Specs {
		spec, ok := spec.(*ast.ValueSpec)
		if !ok {
			continue
		}
		if decl.Tok == token.VAR || len(spec.Values) > 0 { // Otherwise it repeats the one before.
			stated = spec
		}
		for i, name := range spec.Names {
			line := decl.Tok.String() + " " + name.Name
			if stated.Type != nil {
				line += " " + types.ExprString(stated.Type)
			}
			if decl.Tok == token.CONST {
				line += " = " + constant(stated.Values[i], place)
			}
			if chosen(name.Name) {
				lines = append(lines, line)
			}
		}
	}
	return lines
}

// constant returns the value of an expression, or its text if it names other constants.
func constant(x ast.Expr, place int) string {
	text := strings.ReplaceAll(types.ExprString(x), "iota", strconv.Itoa(place))
	if result, err := types.Eval(token.NewFileSet(), nil, token.NoPos, text); err == nil {
		return result.Value.ExactString()
	}
	return text
}

func TestOnlyABreakingChangeTakesALineAway(t *testing.T) {
	const released = `package p
type Op uint8
const (Create Op = iota; Update)
var Default Op
type Row struct{ Key, User string; size int }
func (r Row) Has(column string) bool
func Join(a, b string, more ...string) (key string)
type Table interface{ Get(key string) Row; Close() error }
type Feed interface{ Table }
`
	describe := func(text string) []string {
		f, err := parser.ParseFile(token.NewFileSet(), "", text, parser.SkipObjectResolution)
		check(t, err)
		return exported(f)
	}
	for _, c := range []struct {
		old, changed string
		breaks       bool
	}{
		{"a, b string", "a string, b int", true},
		{"...string", "[]string", true},
		{"(key string)", "(key string, err error)", true},
		{"(r Row)", "(r *Row)", true},
		{"Key, User string", "Key string; User int", true},
		{"Close() error", "Close() error; Count() int", true},
		{"Get(key string)", "Get(key int)", true},
		{"{ Table }", "{ Table; error }", true},
		{"Op uint8", "Op string", true},
		{"; Update", "; Upsert; Update", true},
		{"Default Op", "Default int", true},

		{"a, b string", "first string, second string", false},
		{"Get(key string) Row; Close() error", "Close() error; Get(string) Row", false},
		{"size int", "length int64; Version int", false},
		{"; Update", "; Update; Delete", false},
		{"func Join", "func (Row) Len() int\nfunc Join", false},
	} {
		gone := without(describe(released), describe(strings.Replace(released, c.old, c.changed, 1)))
		if (len(gone) > 0) != c.breaks {
			t.Errorf("from %q to %q takes away %q; want a break: %t", c.old, c.changed, gone, c.breaks)
		}
	}
}
