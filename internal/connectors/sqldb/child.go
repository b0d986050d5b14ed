package sqldb

import (
	"fmt"
	"slices"
	"strings"

	"github.com/syncline/syncline/connector"
)

// A child is a table whose rows are read and written with their parent.
type child struct {
	// The table's spec has no key, since that may be left to the catalog.
	*table
	// column is the stand-in among the parent's columns, and slot is its place there.
	column string
	slot   int
	limit  int
	// unordered says that a create's receipt lists the children as they were sent, and not as they are read.
	unordered bool
	// parent names the columns that hold the parent's key.
	parent []string
	// key and position are empty unless the settings name them.
	key      []string
	position string
}

// noLimit is beyond any collection, and leaves room to count one further.
const noLimit = 1 << 30

// children returns the child tables of a mapping, in the order of their stand-ins.
func (src *source) children(of connector.TableSpec) ([]*child, error) {
	children := make([]*child, len(of.Children))
	for i, spec := range of.Children {
		var err error
		if children[i], err = src.child(spec, of); err != nil {
			return nil, err
		}
	}
	slices.SortFunc(children, func(a, b *child) int { return a.slot - b.slot })
	return children, nil
}

func (src *source) child(spec connector.ChildSpec, of connector.TableSpec) (*child, error) {
	var settings struct {
		Table     string `yaml:"table"`
		Parent    any    `yaml:"parent"`
		Key       any    `yaml:"key"`
		ChangedAt string `yaml:"changed_at"`
		Position  string `yaml:"position"`
	}
	if err := spec.Settings.Decode(&settings); err != nil {
		return nil, err
	}
	name, err := parseTableName(settings.Table)
	if err != nil {
		return nil, err
	}
	c := &child{
		table:     &table{source: src, name: name, spec: connector.TableSpec{Columns: spec.Columns, ChangedAt: settings.ChangedAt}},
		column:    spec.Column,
		slot:      slices.Index(of.Columns, spec.Column),
		limit:     noLimit,
		position:  settings.Position,
		unordered: spec.Unordered,
	}
	if c.slot < 0 {
		return nil, fmt.Errorf("no column of the mapping stands for the rows of table %q", name)
	}
	if spec.Limit > 0 {
		c.limit = min(spec.Limit, noLimit)
	}
	if c.parent, err = c.columnNames("parent", settings.Parent); err != nil {
		return nil, err
	}
	if c.key, err = c.columnNames("key", settings.Key); err != nil {
		return nil, err
	}
	c.implied = slices.Concat(c.key, c.filled())
	return c, c.checkParent(of.Key)
}

// columnNames reads a setting that is a name or a list of names.
func (c *child) columnNames(setting string, value any) ([]string, error) {
	var names []string
	switch value := value.(type) {
	case nil:
	case []string:
		names = value
	case []any:
		names = each(value, textOrEmpty)
	default:
		names = []string{textOrEmpty(value)}
	}
	if slices.Contains(names, "") {
		return nil, &connector.Problem{
			Setting: setting,
			What:    fmt.Sprintf("the %s of child table %q is not a column's name or a list of them", setting, c.name),
			Remedy:  fmt.Sprintf("write %[1]s: NAME or %[1]s: [NAME, NAME], with quotes around a name that looks like a number", setting),
		}
	}
	return names, nil
}

func textOrEmpty(value any) string {
	text, _ := value.(string)
	return text
}

func (c *child) checkParent(key []string) error {
	if len(c.parent) != len(key) {
		what := fmt.Sprintf("child table %q names %d parent columns for a key of %d", c.name, len(c.parent), len(key))
		if len(c.parent) == 0 {
			what = fmt.Sprintf("child table %q has no parent", c.name)
		}
		return &connector.Problem{
			Setting: "parent",
			What:    what,
			Remedy:  "set parent to the child's columns that hold the parent's " + strings.Join(key, ", then "),
		}
	}
	for _, name := range append(slices.Clone(c.spec.Columns), c.position) {
		if slices.ContainsFunc(c.parent, func(parent string) bool { return c.dialect.grammar().sameName(parent, name) }) {
			return &connector.Problem{
				Setting: "parent",
				What:    fmt.Sprintf("column %q of child table %q holds the parent's key, and can be nothing else", name, c.name),
				Remedy:  "leave it out of the child's fields and position: the hub fills it by itself",
			}
		}
	}
	return nil
}

// filled names the columns that this package gives a value.
func (c *child) filled() []string {
	if c.position == "" {
		return c.parent
	}
	return append(slices.Clone(c.parent), c.position)
}

// withoutChildren returns what is left of a row's columns or values without the stand-ins.
func withoutChildren[T any](all []T, children []*child) []T {
	if len(children) == 0 {
		return all
	}
	own := slices.Clone(all)
	for _, c := range slices.Backward(children) {
		own = slices.Delete(own, c.slot, c.slot+1)
	}
	return own
}
