package reference_test

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/syncline/syncline/internal/cli"
	"github.com/syncline/syncline/internal/config/schema"
)

const (
	moduleRoot = "../.."
	regenerate = "go test ./internal/reference -update"
)

var update = flag.Bool("update", false, "rewrite the generated files, and add what is new to the released surface")

func TestReference(t *testing.T) {
	blocks, commands, api := schema.Blocks(), cli.Commands(), serveAPI(t)
	var connectors []string
	for _, b := range blocks {
		if b.Connector != "" {
			connectors = append(connectors, b.Connector)
		}
	}

	for path, text := range map[string]string{
		schema.FileName:            string(schema.JSON(connectors)),
		"docs/reference/config.md": configPage(blocks),
		"docs/reference/cli.md":    cliPage(commands),
		"docs/reference/api.md":    apiPage(api),
	} {
		t.Run(path, func(t *testing.T) { keepInStep(t, filepath.Join(moduleRoot, path), text) })
	}
	t.Run("nothing disappears", func(t *testing.T) {
		keepReleased(t, slices.Concat(configSurface(blocks), cliSurface(commands), apiSurface(api), goSurface(t), storedSurface(t)))
	})
}

func keepInStep(t *testing.T, path, want string) {
	if *update {
		check(t, os.WriteFile(path, []byte(want), 0o666))
	}
	got, err := os.ReadFile(path)
	check(t, err)
	if diff := cmp.Diff(string(got), want); diff != "" {
		t.Errorf("the file (-) is not what the program says (+); run `%s`:\n%s", regenerate, diff)
	}
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// A page is Markdown being written.
type page struct{ strings.Builder }

func newPage(title, origin string) *page {
	p := &page{}
	fmt.Fprintf(p, "<!-- Generated from %s by `%s`. Do not edit. -->\n", origin, regenerate)
	p.paragraph("# " + title)
	return p
}

func (p *page) paragraph(text string) {
	if text != "" {
		fmt.Fprintf(p, "\n%s\n", text)
	}
}

// table writes nothing if there are no rows.
func (p *page) table(header []string, rows [][]string) {
	if len(rows) == 0 {
		return
	}
	p.WriteString("\n")
	for _, row := range slices.Concat([][]string{header, slices.Repeat([]string{"---"}, len(header))}, rows) {
		for _, cell := range row {
			p.WriteString(strings.TrimSuffix("| "+strings.ReplaceAll(cell, "|", `\|`), " ") + " ")
		}
		p.WriteString("|\n")
	}
}

func code(text string) string { return "`" + text + "`" }

// each returns what f makes of every item.
func each[T any](items []T, f func(T) string) []string {
	texts := make([]string, len(items))
	for i, item := range items {
		texts[i] = f(item)
	}
	return texts
}
