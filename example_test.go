package syncline_test

import (
	"context"
	"fmt"
	"iter"
	"log"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/syncline/syncline"
	"github.com/syncline/syncline/connector"
)

// A list is the least that a connector can be: a source with one table, which can be read.
// Its rows are written in the config.
type list struct {
	// Rows holds the columns of each row, by key.
	Rows map[string]map[string]string `yaml:"rows"`

	columns []string
}

func connectList(spec connector.SourceSpec) (connector.Source, error) {
	var l list
	if err := spec.Settings.Decode(&l); err != nil {
		return nil, err
	}
	return l, nil
}

func (l list) Table(spec connector.TableSpec) (connector.Table, error) {
	return list{Rows: l.Rows, columns: spec.Columns}, nil
}

func (list) Close() error { return nil }

func (l list) Scan(ctx context.Context) iter.Seq2[[]connector.Row, error] {
	return func(yield func([]connector.Row, error) bool) {
		var keys []connector.Key
		for _, key := range slices.Sorted(maps.Keys(l.Rows)) {
			keys = append(keys, connector.Key(key))
		}
		yield(l.Get(ctx, keys))
	}
}

func (l list) Get(ctx context.Context, keys []connector.Key) ([]connector.Row, error) {
	var rows []connector.Row
	for _, key := range keys {
		if cells, ok := l.Rows[string(key)]; ok {
			row := connector.Row{Key: key}
			for _, column := range l.columns {
				row.Values = append(row.Values, connector.Text(cells[column]))
			}
			rows = append(rows, row)
		}
	}
	return rows, ctx.Err()
}

const listConfig = `
version: 1
domains:
  country:
    fields: {name: text}
sources:
  iso:
    connector: list
    rows:
      DE: {name: Germany}
      SE: {name: Sweden}
    mappings:
      country: {key: code, direction: read}
`

// A custom binary's main function passes the option to Main. Run does the same without exiting.
func ExampleWithConnector() {
	dir, err := os.MkdirTemp("", "example")
	if err != nil {
		log.Fatal(err)
	}
	config := filepath.Join(dir, "syncline.yaml")
	if err := os.WriteFile(config, []byte(listConfig), 0o666); err != nil {
		log.Fatal(err)
	}

	status := syncline.Run(context.Background(), []string{"sync", "-c", config}, syncline.WithConnector("list", connectList))
	fmt.Println("exit status", status)

	if err := os.RemoveAll(dir); err != nil {
		log.Fatal(err)
	}
	// Output:
	// MAPPING      STATE  READ  CREATED  UPDATED  DELETED  OWED  PARKED  CASES
	// iso/country  ok     2     0        0        0        0     0       0
	// exit status 0
}
