package reference_test

import (
	"cmp"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
)

// storedSurface describes what a store or a warehouse would be misread by without any error: the keys of its JSON, and the
// values of its constants. A released store shows only those that its story has reached.
func storedSurface(t *testing.T) []string {
	s := storedTypes{declared: map[string]ast.Expr{}, constants: map[string][]string{}, ownJSON: map[string]bool{}}
	for _, dir := range strings.Fields("../connector change channel flow golden match model store stream warehouse") {
		files, err := filepath.Glob(filepath.Join(moduleRoot, "internal", dir, "*.go"))
		check(t, err)
		for _, file := range files {
			if !strings.HasSuffix(file, "_test.go") {
				f, err := parser.ParseFile(token.NewFileSet(), file, nil, parser.SkipObjectResolution)
				check(t, err)
				s.declare(f)
			}
		}
	}
	for root, name := range map[string]string{
		"alert": "store.AlertTrouble", "catalog": "model.Catalog", "consumer": "store.ConsumerState", "mapping": "store.MappingState",
		"request": "channel.Request", "result": "store.Submitted", "session": "store.Session", "submission": "store.Submission",
		"token": "store.Token", "undo": "golden.Undo", "weights": "match.learned",
		"stream-cursor": "stream.cursor", "flow-progress": "flow.progress", "flow-table": "warehouse.details",
	} {
		s.describeRoot(t, name, root)
	}
	// These are in blobs or columns, which have no keys.
	for _, name := range strings.Fields(`golden.Record golden.Entry golden.Case model.Kind connector.Kind match.level
		store.Job store.Run store.AlertKind store.BulletinKind store.LossState`) {
		s.describeRoot(t, name, "")
	}
	return s.lines
}

type storedTypes struct {
	// The maps are by the name of a type, with that of its package.
	declared  map[string]ast.Expr
	constants map[string][]string
	ownJSON   map[string]bool
	// within are the types that are being described, of which one may contain itself.
	within []string
	lines  []string
}

func (s *storedTypes) declare(f *ast.File) {
	pkg := f.Name.Name + "."
	for _, decl := range f.Decls {
		if fn, ok := decl.(*ast.FuncDecl); ok && fn.Name.Name == "MarshalJSON" {
			s.ownJSON[pkg+types.ExprString(fn.Recv.List[0].Type)] = true
		}
		decl, ok := decl.(*ast.GenDecl)
		if !ok {
			continue
		}
		for _, spec := range decl.Specs {
			if spec, ok := spec.(*ast.TypeSpec); ok {
				s.declared[pkg+spec.Name.Name] = spec.Type
			}
		}
		for _, line := range describeValues(decl, func(name string) bool { return name != "_" }) {
			if words := strings.Fields(line); words[0] == "const" {
				s.constants[pkg+words[2]] = append(s.constants[pkg+words[2]], "stored "+f.Name.Name+" "+line)
			}
		}
	}
}

func (s *storedTypes) describeRoot(t *testing.T, name, path string) {
	if s.declared[name] == nil {
		t.Fatalf("there is no type %s: give its new name here", name)
	}
	s.describeNamed(name, path)
}

func (s *storedTypes) describeNamed(name, path string) {
	if slices.Contains(s.within, name) || s.ownJSON[name] {
		return
	}
	s.lines, s.within = append(s.lines, s.constants[name]...), append(s.within, name)
	pkg, _, _ := strings.Cut(name, ".")
	s.describe(pkg, s.declared[name], path)
	s.within = s.within[:len(s.within)-1]
}

// describe has a line for each key under a path. Without a path it only looks for constants.
func (s *storedTypes) describe(pkg string, x ast.Expr, path string) {
	switch x := x.(type) {
	case *ast.StarExpr:
		s.describe(pkg, x.X, path)
	case *ast.ArrayType:
		s.describe(pkg, x.Elt, path)
	case *ast.MapType:
		s.describe(pkg, x.Key, "")
		s.describe(pkg, x.Value, path)
	case *ast.Ident:
		s.describeNamed(pkg+"."+x.Name, path)
	case *ast.SelectorExpr:
		s.describeNamed(types.ExprString(x), path)
	case *ast.StructType:
		for _, f := range x.Fields.List {
			s.describeField(pkg, f, path)
		}
	}
}

func (s *storedTypes) describeField(pkg string, f *ast.Field, path string) {
	var tagged string
	if f.Tag != nil {
		tagged, _, _ = strings.Cut(reflect.StructTag(strings.Trim(f.Tag.Value, "`")).Get("json"), ",")
	}
	switch {
	case path == "" || len(f.Names) == 0 && tagged == "":
		s.describe(pkg, f.Type, path)
	case tagged == "-":
	case len(f.Names) == 0:
		s.describeKey(pkg, f.Type, path+"."+tagged)
	default:
		for _, name := range f.Names {
			if name.IsExported() {
				s.describeKey(pkg, f.Type, path+"."+cmp.Or(tagged, name.Name))
			}
		}
	}
}

func (s *storedTypes) describeKey(pkg string, x ast.Expr, path string) {
	s.lines = append(s.lines, "stored key "+path)
	s.describe(pkg, x, path)
}
