package golden

import (
	"cmp"
	"slices"
	"strings"

	"github.com/syncline/syncline/connector"
	"github.com/syncline/syncline/internal/match"
	"github.com/syncline/syncline/internal/model"
)

// An Outline is what the hub would have sent a mapping for a record that has no row there.
type Outline struct {
	// record is zero for the one that a row with a case may become.
	record model.RecordID
	row    RowKey
	cells  cells
	keys   []fieldKey
	// lacks says that the hub would create the row, and not only take it for one that is missing.
	lacks bool
}

// A fieldKey is a value of a key field.
type fieldKey struct {
	field model.FieldID
	text  string
}

// Cells have the folded text of each entry of a mapping, or unknown.
type cells []string

const (
	// unknown is no folded text, since folding drops spaces.
	unknown = " "
	// endOfPart ends the cell of each field of each item in that of a collection.
	endOfPart = "\x00"
)

// WantsRow reports whether a live record has no row in a mapping that is known to be there, and is not meant to go without.
func (r *Record) WantsRow(m *model.Mapping) bool {
	return !r.Ended && !r.hasLink(func(l *Link) bool {
		return l.Mapping == m.ID && (l.State == Linked && !l.Missing || l.State == Unlinked || l.RowStays)
	})
}

// Outlines returns those of some records that want a row in a mapping, as far as the hub may have made that row from
// the record, or one of the record's rows from it. Records from firstNew on have been made since the backup.
func (s *Set) Outlines(m *model.Mapping, ids []model.RecordID, firstNew model.RecordID) []Outline {
	var outlines []Outline
	for _, id := range ids {
		rec := s.view(id)
		if rec == nil {
			continue
		}
		copied := id >= firstNew && rec.hasLink(func(l *Link) bool {
			other := s.model.MappingByID(l.Mapping)
			return other != nil && other.Sends(model.Creates)
		})

		if !copied && !m.Sends(model.Creates) {
			continue
		}
		outlines = append(outlines, s.outline(m, rec))
	}
	return outlines
}

// RowOutlines returns those of the records that the rows of some cases may become, in other mappings of m's domain.
func (s *Set) RowOutlines(m *model.Mapping, cases []*Case) []Outline {
	var outlines []Outline
	for _, c := range cases {
		from := s.model.MappingByID(c.Mapping)
		if from == nil || from == m || from.Domain != m.Domain || c.Record != 0 || c.Key == "" {
			continue
		}
		rec, read := &Record{Domain: m.Domain.ID}, s.rowValues(from, c.row(from).Values)
		for _, f := range m.Domain.Fields {
			slot(&rec.Fields, int(f.ID)).Value = read(f)
		}
		o := s.outline(m, rec)
		o.row = c.rowKey()
		outlines = append(outlines, o)
	}
	return outlines
}

func (s *Set) outline(m *model.Mapping, rec *Record) Outline {
	o := Outline{record: rec.ID, cells: make(cells, len(m.Entries)), keys: keysOfRecord(m.Domain, rec)}
	o.lacks = (rec.Lacks(m) || rec.questionsCreate(m.ID)) && !s.createHold(m, rec).Lasts()
	for i, e := range m.Entries {
		o.cells[i] = s.expectedCell(m, rec, e)
	}
	return o
}

// keysOfRecord includes the numbers in rows that have yet to be issued them, or had been but the backup does not know it.
func keysOfRecord(d *model.Domain, rec *Record) []fieldKey {
	var keys []fieldKey
	for _, f := range d.KeyFields {
		if v := rec.value(f); !v.IsEmpty() {
			keys = append(keys, fieldKey{f.ID, v.Text()})
			continue
		}
		for _, m := range d.Mappings {
			if l := rec.linkedIn(m.ID); l != nil && m.Entry(f.ID) != nil {
				keys = append(keys, fieldKey{f.ID, l.Content(m.Entry(f.ID)).Text()})
			}
		}
	}
	return keys
}

func keysOfRow(m *model.Mapping, row connector.Row) []fieldKey {
	var keys []fieldKey
	for _, f := range m.Domain.KeyFields {
		if e := m.Entry(f.ID); f.KeysOf() == m {
			keys = append(keys, fieldKey{f.ID, string(row.Key)})
		} else if e != nil && !e.IsNull(e.Read(row.Values)) {
			keys = append(keys, fieldKey{f.ID, e.Read(row.Values).Text()})
		}
	}
	return keys
}

func (s *Set) expectedCell(m *model.Mapping, rec *Record, e *model.Entry) string {
	v, ready := s.wanted(rec, &Link{Mapping: m.ID, State: Pending}, e)
	// An empty field says nothing unless some row has shown it to be empty.
	shown := !v.IsEmpty() || rec.hasLink(func(l *Link) bool { return s.keepsInStep(rec, l, e.Field) })
	edited := rec.hasLink(func(l *Link) bool { return at(l.Fields, int(e.Field.ID)).Edit != nil })
	if !ready || !shown || edited || !s.meets(m.Domain, e.SendWhen, rec) {
		return unknown
	}
	out, err := e.Out(v, rec.value)
	if err != nil || out.IsAbsent() {
		return match.Fold(v.Text())
	}
	if e.Items != nil {
		return cellOfItems(e, out, rec.Provisional)
	}
	return cellOf(e, out)
}

func cellsOf(m *model.Mapping, row []connector.Value) cells {
	c := make(cells, len(m.Entries))
	for i, e := range m.Entries {
		c[i] = cellOf(e, e.Read(row))
	}
	return c
}

// cellOf goes by the value that some content stands for, which has one spelling. A key says nothing: the hub
// has forgotten its own, and a back end changes those of others.
func cellOf(e *model.Entry, content connector.Value) string {
	if content.IsAbsent() || e.Field.Type == model.TypeKey && (e.Field.KeysOf() != nil || e.Field.Of == model.HubKeys) {
		return unknown
	}
	if e.Items != nil {
		return cellOfItems(e, content, false)
	}
	switch v, err := e.In(content); {
	case e.Field.Type == model.TypeRef:
		return content.Text()
	case err != nil:
		return match.Fold(content.Text())
	case v.Kind() == model.KindNumber:
		return model.KeyText(v)
	default:
		return match.Fold(v.Text())
	}
}

// cellOfItems leaves the keys of provisional items unknown, since a back end may have given them others.
func cellOfItems(e *model.Entry, content connector.Value, provisional bool) string {
	children, _ := e.Children(content)
	texts, parts := make([]string, len(children)), keysLast(e)
	for i, child := range children {
		for _, part := range parts {
			if provisional && slices.Contains(e.Field.ItemKey, part.Field.Name) {
				texts[i] += unknown + endOfPart
			} else {
				texts[i] += cellOf(part, part.Read(child.Values)) + endOfPart
			}
		}
	}
	slices.Sort(texts)
	return strings.Join(texts, "")
}

// keysLast orders the parts of an item such that items sort alike whatever their keys.
func keysLast(e *model.Entry) []*model.Entry {
	return slices.SortedStableFunc(slices.Values(e.Items), func(a, b *model.Entry) int {
		return cmp.Compare(slices.Index(e.Field.ItemKey, a.Field.Name), slices.Index(e.Field.ItemKey, b.Field.Name))
	})
}

// An agreement counts the entries in which a row and an outline are equal, one is the start of the other,
// just one is empty, and they differ.
type agreement struct {
	equal, cut, blank, differ int
	// anchored says that a collection which is cut has some part in full.
	anchored bool
}

func (c cells) compare(m *model.Mapping, other cells) (a agreement) {
	for i, e := range m.Entries {
		switch x, y := c[i], other[i]; {
		case x == unknown || y == unknown || x == "" && y == "":
		case x == y:
			a.equal++
		case x == "" || y == "":
			a.blank++
		case isCut(e, x, y):
			a.cut++
			a.anchored = a.anchored || e.Items != nil && sharesPart(x, y)
		default:
			a.differ++
		}
	}
	return a
}

// isCut reports whether two cells of an entry differ only where one has the start of the other's text, or an unknown part.
func isCut(e *model.Entry, x, y string) bool {
	if e.Items == nil {
		return isText(e.Field) && x != "" && y != "" && (strings.HasPrefix(x, y) || strings.HasPrefix(y, x))
	}
	xs, ys := strings.Split(x, endOfPart), strings.Split(y, endOfPart)
	if len(xs) != len(ys) {
		return false
	}
	parts := keysLast(e)
	for i := range xs {
		if xs[i] != ys[i] && xs[i] != unknown && ys[i] != unknown && !isCut(parts[i%len(parts)], xs[i], ys[i]) {
			return false
		}
	}
	return true
}

// sharesPart reports whether two collections with as many items have the same value in some part of one.
func sharesPart(x, y string) bool {
	ys := strings.Split(y, endOfPart)
	for i, part := range strings.Split(x, endOfPart) {
		if part != "" && part != unknown && part == ys[i] {
			return true
		}
	}
	return false
}

// isSure reports whether nothing but a cut tells the two apart.
func (a agreement) isSure() bool { return (a.equal > 0 || a.anchored) && a.blank+a.differ == 0 }

// isLikely reports whether they agree in at least half of the values that both have.
func (a agreement) isLikely() bool { return a.equal+a.cut >= max(1, a.differ) }

// isMostly reports whether they agree in more than half.
func (a agreement) isMostly() bool { return a.equal+a.cut > a.differ }

func (a agreement) score() int { return 2*(a.equal-a.differ) + a.cut - a.blank }
