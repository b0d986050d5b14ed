package connectortest

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/syncline/syncline/connector"
)

// awkwardTexts are those that quoting, escaping, encoding or guessing at types would spoil.
func awkwardTexts() []string {
	return []string{
		`O'Brien said "no"`,
		`'); DROP TABLE contacts; --`,
		`back\slash \' %_ ? $1 :key`,
		"`a`, [b]; {c} <d> &amp;",
		"Zoë Åström 北京 مرحبا 🙂",
		"e\u0301 is not \u00e9",
		"two\nlines\tand a tab",
		"007",
		"1e3",
		"null",
		"2024-02-29T12:00:00.000+01:00",
	}
}

func readsWhatAUserWrites(tr *trial) {
	tr.holds(contents{}, "k1")

	ann, bob := texts("Ann", "first"), pair{connector.Text("Bob"), connector.Null()}
	a, b := tr.userInserts(ann), tr.userInserts(bob)
	tr.holds(contents{a: ann, b: bob})
	tr.match("Get of one key", tr.get(b), contents{b: bob})
	tr.match("Get of no keys", tr.get(), contents{})

	anne := texts("Anne", "second")
	tr.userUpdates(a, anne)
	tr.userDeletes(b)
	tr.holds(contents{a: anne}, b)
}

func scansManyPages(tr *trial) {
	all := tr.userInsertsPages()
	for _, err := range tr.table.Scan(tr.Context()) {
		tr.must("Scan", err)
		break // An abandoned scan must leave the table usable.
	}
	tr.holds(all)
}

func keysAreExact(tr *trial) {
	p := texts("Ann", "exact")
	for _, proposed := range []connector.Key{"a0Xy", "7"} {
		key, err := tr.User.Insert(proposed, p[:])
		tr.must("insert as a user", err)
		k := string(key)
		near := []string{strings.ToUpper(k), strings.ToLower(k), "00" + k, k + " ", k + ".0", k + "%", k + "' OR '1'='1"}
		for _, other := range near {
			if other != k {
				tr.match("Get of "+other, tr.get(connector.Key(other)), contents{})
			}
		}
		tr.match("Get", tr.get(key), contents{key: p})
	}
}

func readsAwkwardText(tr *trial) {
	want := contents{}
	for _, text := range awkwardTexts() {
		p := texts(text, text)
		want[tr.userInserts(p)] = p
	}
	tr.holds(want)
}

func readsEndWithTheirContext(tr *trial) {
	p := texts("Ann", "still here")
	key := tr.userInserts(p)

	var last error
	for _, err := range tr.table.Scan(tr.cancelled()) {
		if last != nil {
			tr.Fatalf("Scan went on after yielding an error")
		}
		last = err
	}
	if !errors.Is(last, context.Canceled) {
		tr.Fatalf("a cancelled Scan ended with %v, want context.Canceled", last)
	}
	if _, err := tr.table.Get(tr.cancelled(), []connector.Key{key}); !errors.Is(err, context.Canceled) {
		tr.Fatalf("a cancelled Get returned %v, want context.Canceled", err)
	}
	tr.holds(contents{key: p})
}

func describesItsColumns(tr *trial) {
	schema, err := ability[connector.Describer](tr).Describe(tr.Context())
	tr.must("Describe", err)
	for _, name := range slices.Concat(tr.Table.Key, tr.Table.Columns) {
		i := slices.IndexFunc(schema.Columns, func(c connector.Column) bool { return c.Name == name })
		if i < 0 {
			tr.Fatalf("Describe lacks column %q", name)
		}
		if got := schema.Columns[i].MaxLength; name == tr.Table.Columns[0] && tr.Limit != 0 && got != 0 && got != tr.Limit {
			tr.Fatalf("Describe limits column %q to %d characters, want %d", name, got, tr.Limit)
		}
	}
}

func checkChangesNothing(tr *trial) {
	checker := ability[connector.Checker](tr)
	p := texts("Ann", "untouched")
	key := tr.userInserts(p)
	var ops []connector.Op
	if tr.writeFunc() != nil {
		ops = []connector.Op{connector.Create, connector.Update, connector.Delete}
	}
	problems, err := checker.Check(tr.Context(), ops)
	tr.must("Check", err)
	for _, problem := range problems {
		if !problem.Warning {
			tr.Fatalf("Check finds fault with a table that works: %v", &problem)
		}
	}
	tr.holds(contents{key: p})
}
