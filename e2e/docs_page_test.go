package e2e_test

import (
	"bytes"
	"fmt"
	"io/fs"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/text"
)

// A page is what can be checked of a Markdown file.
type page struct {
	path                 string
	anchors              map[string]bool
	links, spans, blocks []excerpt
}

// An excerpt is the target of a link, a span of code, or a block of code.
type excerpt struct {
	line           int
	language, text string
}

// manual returns the pages at the top of the repository, and those of the docs and the examples.
func manual(t *testing.T) []page {
	paths, err := filepath.Glob("../*.md")
	check(t, err)
	for _, dir := range []string{"../docs", examples} {
		check(t, filepath.WalkDir(dir, func(path string, _ fs.DirEntry, err error) error {
			if filepath.Ext(path) == ".md" {
				paths = append(paths, path)
			}
			return err
		}))
	}
	var pages []page
	for _, path := range paths {
		pages = append(pages, readPage(t, path))
	}
	return pages
}

// lookUpPages leaves out the pages that are followed whole, and the generated reference.
func lookUpPages(t *testing.T) []page {
	return slices.DeleteFunc(manual(t), func(p page) bool {
		dir := filepath.Dir(p.path)
		return dir != ".." && dir != filepath.FromSlash("../docs") || slices.Contains(walkThroughs(), filepath.Base(p.path))
	})
}

func readPage(t *testing.T, path string) page {
	source := []byte(readFile(t, path))
	p := page{path: path, anchors: map[string]bool{}}
	document := goldmark.New(goldmark.WithExtensions(extension.Table)).Parser().Parse(text.NewReader(source))
	lineAt := func(offset int) int { return 1 + bytes.Count(source[:max(offset, 0)], []byte("\n")) }
	check(t, ast.Walk(document, func(node ast.Node, entering bool) (ast.WalkStatus, error) {
		if !entering {
			return ast.WalkContinue, nil
		}
		switch n := node.(type) {
		case *ast.Heading:
			p.addAnchor(textOf(n, source))
		case *ast.Link:
			p.links = append(p.links, excerpt{line: lineAt(n.Pos()), text: string(n.Destination)})
		case *ast.Image:
			p.links = append(p.links, excerpt{line: lineAt(n.Pos()), text: string(n.Destination)})
		case *ast.CodeSpan:
			p.spans = append(p.spans, excerpt{line: lineAt(n.Pos()), text: textOf(n, source)})
		case *ast.FencedCodeBlock:
			p.blocks = append(p.blocks, excerpt{lineAt(n.Pos()) + 1, string(n.Language(source)), string(n.Lines().Value(source))})
		}
		return ast.WalkContinue, nil
	}))
	return p
}

func textOf(node ast.Node, source []byte) string {
	if leaf, ok := node.(*ast.Text); ok {
		return string(leaf.Value(source))
	}
	var all strings.Builder
	for child := node.FirstChild(); child != nil; child = child.NextSibling() {
		all.WriteString(textOf(child, source))
	}
	return all.String()
}

var notInAnchor = regexp.MustCompile(`[^\pL\pN _-]`)

// addAnchor names a heading as GitHub does, which numbers those that repeat.
func (p page) addAnchor(heading string) {
	name := strings.ReplaceAll(notInAnchor.ReplaceAllString(strings.ToLower(heading), ""), " ", "-")
	anchor := name
	for i := 1; p.anchors[anchor]; i++ {
		anchor = fmt.Sprint(name, "-", i)
	}
	p.anchors[anchor] = true
}

// An exchange is a command in a transcript, and the output that is shown below it.
type exchange struct {
	line            int
	command, output string
}

// exchanges returns none unless the block starts with a prompt.
func (e excerpt) exchanges() []exchange {
	if !strings.HasPrefix(e.text, "$ ") {
		return nil
	}
	var all []exchange
	for i, line := range strings.Split(e.text, "\n") {
		if command, ok := strings.CutPrefix(line, "$ "); ok {
			all = append(all, exchange{line: e.line + i, command: command})
		} else {
			all[len(all)-1].output += line + "\n"
		}
	}
	return all
}
