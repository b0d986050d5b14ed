package dry_test

import (
	"cmp"
	"database/sql"
	"errors"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/syncline/syncline/connector"
	"github.com/syncline/syncline/connector/connectortest"
	"github.com/syncline/syncline/internal/connectors/sqldb"
	"github.com/syncline/syncline/internal/ops/dry"
)

func TestAcceptance(t *testing.T) {
	for name, key := range map[string]string{"made keys": "INTEGER PRIMARY KEY", "given keys": "TEXT PRIMARY KEY"} {
		t.Run(name, func(t *testing.T) {
			connectortest.Run(t, func(t *testing.T) connectortest.Harness { return newRig(t, key).harness() })
		})
	}
}

func TestAcceptanceOfChildren(t *testing.T) {
	connectortest.RunChildren(t, func(t *testing.T) connectortest.ChildHarness {
		r := newRig(t, "TEXT PRIMARY KEY")
		return connectortest.ChildHarness{
			Harness:   r.harness(),
			Child:     connector.ChildSpec{Settings: connectortest.Settings{"table": "c", "parent": "t_id", "changed_at": "at"}, Columns: []string{"name", "note"}},
			ChildUser: func(parent connector.Key) connectortest.User { return childUser{r, parent} },
		}
	})
}

// A rig is a SQLite table and its stand-in, as a source. It is the kit's user too, who changes the real
// table as long as the stand-in shows a row as that has it, and otherwise can only reach the stand-in.
type rig struct {
	t      *testing.T
	db     *sql.DB
	source connector.Source
	spec   connector.TableSpec

	real, standIn connector.Table
	recorder      *dry.Recorder
}

func newRig(t *testing.T, key string) *rig {
	path := filepath.Join(t.TempDir(), "real.db")
	r := &rig{
		t: t, db: must(sql.Open("sqlite", path)), source: must(sqldb.SQLite(connector.SourceSpec{Settings: connectortest.Settings{"dsn": path}})),
		spec: connector.TableSpec{
			Settings: connectortest.Settings{"table": "t"}, Key: []string{"id"}, Columns: []string{"name", "note"}, ChangedAt: "at", Overlap: time.Hour,
		},
	}
	t.Cleanup(func() { must(0, errors.Join(r.source.Close(), r.db.Close())) })
	r.exec(`PRAGMA journal_mode = WAL; CREATE TABLE t (id ` + key + `, name TEXT, note TEXT, at DATETIME DEFAULT CURRENT_TIMESTAMP);
		CREATE TABLE c (id INTEGER PRIMARY KEY AUTOINCREMENT, t_id TEXT, name TEXT, note TEXT, at DATETIME DEFAULT CURRENT_TIMESTAMP)`)
	if key == "TEXT PRIMARY KEY" {
		r.spec.Columns = append(r.spec.Columns, "id")
	}
	return r
}

func (r *rig) exec(statement string) { must(r.db.ExecContext(r.t.Context(), statement)) }

func (r *rig) harness() connectortest.Harness {
	return connectortest.Harness{
		Connector: func(connector.SourceSpec) (connector.Source, error) { return r, nil }, Table: r.spec, User: r, PageSize: 5,
	}
}

// Table keeps its recorder while the columns stay the same, since each source must reach the same data.
func (r *rig) Table(spec connector.TableSpec) (connector.Table, error) {
	if r.standIn == nil || len(spec.Columns) != len(r.spec.Columns) {
		r.spec, r.real = spec, must(r.source.Table(spec))
		recorder := dry.NewRecorder(r.real, spec, r.t.TempDir())
		r.t.Cleanup(func() { must(0, recorder.Close()) })
		r.recorder, r.standIn = recorder, recorder.Table()
	}
	return r.standIn, nil
}

func (*rig) Close() error { return nil }

func (r *rig) row(table connector.Table, key connector.Key) connector.Row {
	return append(must(table.Get(r.t.Context(), []connector.Key{key})), connector.Row{})[0]
}

func (r *rig) write(key connector.Key, req connector.Request) (connector.Row, error) {
	table := r.real
	if !slices.EqualFunc(r.row(r.real, key).Values, r.row(r.standIn, key).Values, connector.Value.Equal) {
		table = r.standIn
	}
	receipt := must(table.(connector.ConditionalWriter).WriteIf(r.t.Context(), []connector.Request{req}))[0]
	if receipt.Status != connector.Applied {
		return connector.Row{}, errors.New(receipt.Reason)
	}
	return receipt.Row, nil
}

func (r *rig) padded(values []connector.Value) []connector.Value {
	return append(slices.Clone(values), make([]connector.Value, len(r.spec.Columns)-len(values))...)
}

func (r *rig) Insert(key connector.Key, values []connector.Value) (connector.Key, error) {
	if values = r.padded(values); len(values) > 2 {
		values[2] = connector.Text(string(key))
	}
	row, err := r.write(key, connector.Request{Op: connector.Create, Values: values})
	return row.Key, err
}

func (r *rig) Update(key connector.Key, values []connector.Value) error {
	_, err := r.write(key, connector.Request{Op: connector.Update, Key: key, Values: r.padded(values)})
	return err
}

func (r *rig) Delete(key connector.Key) error {
	_, err := r.write(key, connector.Request{Op: connector.Delete, Key: key})
	return err
}

func (r *rig) Read(key connector.Key) ([]connector.Value, error) {
	values := r.row(r.standIn, key).Values
	return values[:min(len(values), 2)], nil
}

type childUser struct {
	*rig
	parent connector.Key
}

func (u childUser) children() []connector.Row {
	if values := u.row(u.standIn, u.parent).Values; values != nil {
		return values[3].Rows()
	}
	return nil
}

func (u childUser) state(children []connector.Row) (connector.Row, error) {
	return u.write(u.parent, connector.Request{Op: connector.Update, Key: u.parent, Values: []connector.Value{3: connector.Rows(children)}})
}

func (u childUser) Insert(_ connector.Key, values []connector.Value) (connector.Key, error) {
	if len(u.children()) >= u.spec.Children[0].Limit {
		// The connector would refuse this one.
		u.exec("INSERT INTO c (t_id, name) VALUES ('" + string(u.parent) + "', 'more')")
		return "more", nil
	}
	row, err := u.state(append(u.children(), connector.Row{Values: values}))
	if err != nil {
		return "", err
	}
	return slices.MaxFunc(row.Values[3].Rows(), func(a, b connector.Row) int {
		return cmp.Or(cmp.Compare(len(a.Key), len(b.Key)), cmp.Compare(a.Key, b.Key))
	}).Key, nil
}

func (u childUser) Update(key connector.Key, values []connector.Value) error {
	children := u.children()
	children[slices.IndexFunc(children, hasKey(key))].Values = values
	_, err := u.state(children)
	return err
}

func (u childUser) Delete(key connector.Key) error {
	_, err := u.state(slices.DeleteFunc(u.children(), hasKey(key)))
	return err
}

func (u childUser) Read(key connector.Key) ([]connector.Value, error) {
	if i := slices.IndexFunc(u.children(), hasKey(key)); i >= 0 {
		return u.children()[i].Values, nil
	}
	return nil, nil
}

func hasKey(key connector.Key) func(connector.Row) bool {
	return func(row connector.Row) bool { return row.Key == key }
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}
