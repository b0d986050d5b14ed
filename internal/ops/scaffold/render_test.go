package scaffold

import (
	"flag"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/syncline/syncline/connector"
	"github.com/syncline/syncline/internal/config"
	"github.com/syncline/syncline/internal/ops/guess"
)

func TestMain(m *testing.M) {
	// A flag on the command line still overrides this.
	if err := flag.Set("rapid.seed", "1"); err != nil {
		panic(err)
	}
	m.Run()
}

// load returns the config that a proposal is written as.
func load(t *rapid.T, dir, yaml string) *config.Config {
	path := filepath.Join(dir, "syncline.yaml")
	if err := os.WriteFile(path, []byte(yaml), 0o600); err != nil {
		t.Fatal(err)
	}
	cfg, err := config.Load(path, builtIn(), environment{}.lookup)
	if err != nil {
		t.Fatalf("%v\n%s", err, yaml)
	}
	if err := cfg.Close(); err != nil {
		t.Fatal(err)
	}
	return cfg
}

func write(t *rapid.T, systems []guess.System) (string, guess.Proposal) {
	connections := make([]connection, len(systems))
	for i, s := range systems {
		connections[i] = connection{connector: "sqlite", written: s.Name + ".db"}
	}
	p, err := guess.Propose(t.Context(), systems)
	if err != nil {
		t.Fatal(err)
	}
	return render(p, connections, store{name: "hub.db"}).String(), p
}

func TestOddNamesStayText(t *testing.T) {
	dir := t.TempDir()
	piece := rapid.SampledFrom([]string{
		" ", `"`, "'", "#", " #", ": ", ":", "${", "${HOME}", "$", "\\", "\n", "\r", "\t", "\u0085", "\u2028", "\u00a0", "\ufffd", "\ufeff", "\x1b", "\x7f",
		"no", "null", "~", "true", "1", "1e3", "å", "名", "😀", "<<", "*", "&", "!", "|", ">", "%", "-", "? ", "{", "]", ",", "=", "`", "x", "record_id",
	})
	odd := rapid.Map(rapid.SliceOfN(piece, 1, 4), func(parts []string) string { return strings.Join(parts, "") })
	rapid.Check(t, func(t *rapid.T) {
		names := rapid.SliceOfNDistinct(odd, 5, 5, rapid.ID).Draw(t, "names")
		if strings.TrimSpace(names[0]) == "" {
			t.Skip("a config cannot name this key")
		}
		key, data, needed, first := names[0], names[1], names[2], "first name"+names[3]
		table := guess.Table{Outline: connector.Outline{
			Name: names[4], Settings: map[string]string{"table": "t" + names[4]}, Key: []string{key},
			Columns: []connector.Column{{Name: key, Type: connector.TypeInteger}, {Name: "email"}, {Name: data}, {Name: needed, NotNull: true, Type: connector.TypeBytes}},
		}}
		for n := range 6 {
			s := strconv.Itoa(n)
			table.Rows = append(table.Rows, []connector.Value{
				connector.Number(s), connector.Text(s + "@example.test"), connector.Text("v" + s), connector.Null(), connector.Text("a b"), connector.Text("b"),
			})
		}
		other := table
		table.Columns = append(slices.Clone(table.Columns), connector.Column{Name: "name"})
		other.Columns = append(slices.Clone(other.Columns), connector.Column{Name: first}, connector.Column{Name: "surname"})
		yaml, p := write(t, []guess.System{{Name: "no", Tables: []guess.Table{table}}, {Name: "b", Tables: []guess.Table{other}}})

		for i, s := range load(t, dir, yaml).Model.Sources {
			m := s.Mappings[0]
			if !slices.Equal(m.Key, []string{key}) {
				t.Fatalf("the key is %q\n%s", m.Key, yaml)
			}
			for _, e := range p.Sources[i].Mappings[0].Entries {
				for _, column := range append(e.Parts, e.Column) {
					if !e.Off && column != "" && !slices.Contains(m.ColumnNames(), column) {
						t.Fatalf("%q is not among %q\n%s", column, m.ColumnNames(), yaml)
					}
				}
			}
		}
	})
}

// Schemas are drawn from few enough parts that their tables pair, refer to each other and nest.
func TestAnyProposalLoads(t *testing.T) {
	dir := t.TempDir()
	tableNames := []string{"customers", "contact", "orders", "order_lines", "product", "customer_phones", "suppliers"}
	columnNames := []string{
		"name", "first_name", "last_name", "email", "mail", "sku", "status", "qty", "customer_id", "order_id", "product_id", "parent_id",
		"line_no", "updated_at", "updated_by", "deleted", "vip", "phone", "born",
	}
	types := []connector.Type{"", connector.TypeText, connector.TypeText, connector.TypeInteger, connector.TypeBoolean, connector.TypeDateTime}
	cells := []string{"#", "#@example.test", "word #", "", "2020-01-0#", "Y"}
	rare := rapid.Map(rapid.IntRange(0, 7), func(n int) bool { return n == 5 })
	rapid.Check(t, func(t *rapid.T) {
		systems := make([]guess.System, rapid.IntRange(2, 3).Draw(t, "systems"))
		for i := range systems {
			systems[i].Name = "s" + strconv.Itoa(i)
			for _, name := range rapid.SliceOfNDistinct(rapid.SampledFrom(tableNames), 3, 6, rapid.ID).Draw(t, "tables") {
				table := guess.Table{Outline: connector.Outline{Name: name, Settings: map[string]string{"table": name}, Nests: true, View: rare.Draw(t, "view")}}
				table.Rows = make([][]connector.Value, rapid.SampledFrom([]int{0, 0, 6}).Draw(t, "rows"))
				columns := append(rapid.SliceOfNDistinct(rapid.SampledFrom(columnNames), 6, 16, rapid.ID).Draw(t, "columns"), "id")
				if table.Key = []string{"id"}; rare.Draw(t, "natural") {
					table.Key = columns[:rapid.IntRange(0, 2).Draw(t, "key")]
				}
				for _, column := range columns {
					c, cell := connector.Column{Name: column, NotNull: rare.Draw(t, "not null"), ReadOnly: rare.Draw(t, "computed")}, "#"
					if rare.Draw(t, "odd") {
						c.Type, cell = rapid.SampledFrom(types).Draw(t, "type"), rapid.SampledFrom(cells).Draw(t, "cell")
					}
					table.Columns = append(table.Columns, c)
					for r := range table.Rows {
						table.Rows[r] = append(table.Rows[r], connector.Text(strings.ReplaceAll(cell, "#", strconv.Itoa(r+1))))
					}
				}
				systems[i].Tables = append(systems[i].Tables, table)
			}
		}
		yaml, p := write(t, systems)
		if slices.ContainsFunc(p.Domains, func(d guess.Domain) bool { return !d.Off }) {
			load(t, dir, yaml)
		}
		if value := regexp.MustCompile(`example\.test|word \d|2020-`).FindString(yaml); value != "" {
			t.Fatalf("a sampled value, %q, is in\n%s", value, yaml)
		}
	})
}
