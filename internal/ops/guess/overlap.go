package guess

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/syncline/syncline/internal/model"
)

// An overlap is the sampled rows that two tables have in common.
type overlap struct {
	// anchors are the columns by which the rows were recognised.
	anchors [2]*column
	// rows pairs the indexes of those rows.
	rows [][2]int
	// clashes lists the columns that share values between rows which have nothing else in common,
	// as the order numbers of two shops do.
	clashes [][2]*column
}

// findOverlap tries the pairs of columns that tell rows apart, the most promising first.
func findOverlap(a, b *table) overlap {
	var candidates []overlap
	for _, x := range filter(a.columns, (*column).tellsApart) {
		for _, y := range filter(b.columns, (*column).tellsApart) {
			if rows := sameRows(x, y); len(rows) > 0 && compareNames(x.meaning, y.meaning) != opposed {
				candidates = append(candidates, overlap{anchors: [2]*column{x, y}, rows: rows})
			}
		}
	}
	promise := func(o overlap) int {
		return len(o.rows) * int(compareNames(o.anchors[0].meaning, o.anchors[1].meaning))
	}
	slices.SortStableFunc(candidates, func(o, p overlap) int { return cmp.Compare(promise(p), promise(o)) })

	var clashes [][2]*column
	for _, o := range candidates {
		if o.isCredible() {
			o.clashes = clashes
			return o
		}
		if o.isByCode() {
			clashes = append(clashes, o.anchors)
		}
	}
	return overlap{clashes: clashes}
}

// sameRows pairs the rows that have a value which no other row has.
func sameRows(x, y *column) [][2]int {
	var rows [][2]int
	at := map[string]int{}
	for j, cell := range y.cells {
		if x.counts[cell] == 1 && y.counts[cell] == 1 {
			at[cell] = j
		}
	}
	for i, cell := range x.cells {
		if j, ok := at[cell]; ok {
			rows = append(rows, [2]int{i, j})
		}
	}
	return rows
}

func (o overlap) isByCode() bool {
	x, y := o.anchors[0], o.anchors[1]
	return saysIdentifier(x.meaning) || saysIdentifier(y.meaning) || x.fits(model.TypeDecimal)
}

// isCredible reports whether rows that share their anchor are the same. Each system counts for itself, and
// people have namesakes, so where other columns speak against it one must bear it out.
func (o overlap) isCredible() bool {
	x, y := o.anchors[0], o.anchors[1]
	if x.holds == model.TypeEmail {
		return true
	}
	against := 0
	for _, c := range filter(x.table.columns, func(c *column) bool { return c != x && c.role == roleData && !c.repeats() }) {
		for _, d := range filter(y.table.columns, func(d *column) bool { return d != y && d.role == roleData }) {
			ag := o.agreement(c, d)
			if ag.rate() >= 0.5 {
				return true
			}
			if ag.compared > 0 && compareNames(c.meaning, d.meaning) == equal {
				against++
			}
		}
	}
	return against == 0 || against == 1 && !o.isByCode()
}

// An agreement compares two columns in the rows of an overlap where both have a value.
type agreement struct {
	compared, agreed int
	// distinct counts the different values agreed on, and commonest the rows of the most frequent.
	distinct, commonest int
}

func (o overlap) agreement(a, b *column) agreement {
	var ag agreement
	counts := map[string]int{}
	cutA, cutB := a.isCut(), b.isCut()
	for _, row := range o.rows {
		x, y := a.cells[row[0]], b.cells[row[1]]
		if x == "" || y == "" {
			continue
		}
		if ag.compared++; x == y || cutA && strings.HasPrefix(y, x) || cutB && strings.HasPrefix(x, y) {
			counts[x]++
			ag.agreed, ag.commonest = ag.agreed+1, max(ag.commonest, counts[x])
		}
	}
	ag.distinct = len(counts)
	return ag
}

// respelt counts the rows in which two columns agree only as init compares them. A sync finds conflicts there.
func (o overlap) respelt(a, b *column, t model.Type) int {
	if t != model.TypeText && t != model.TypePhone && t != model.TypeURL && t != model.TypeDateTime {
		return 0 // Such values have one form, or none that is better than another.
	}
	n, f := 0, &model.Field{Type: t}
	for _, row := range o.rows {
		if cell := a.cells[row[0]]; cell == "" || cell != b.cells[row[1]] {
			continue
		}
		x, errX := f.Parse(a.byRow[row[0]], a.Column, time.UTC)
		y, errY := f.Parse(b.byRow[row[1]], b.Column, time.UTC)
		if errX == nil && errY == nil && !x.Equal(y) {
			n++
		}
	}
	return n
}

// isCut reports whether the column's limit seems to have cut values short. One of a few characters is meant for codes.
func (c *column) isCut() bool { return c.MaxLength > 4 && c.longest >= c.MaxLength-1 }

func (ag agreement) rate() float64 { return share(ag.agreed, ag.compared) }

// isTelling reports whether the agreement is more than two columns full of zeros would reach.
func (ag agreement) isTelling() bool { return ag.distinct >= 3 && ag.commonest*2 <= ag.agreed }
