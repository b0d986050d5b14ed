package guess

import (
	"context"
	"fmt"
	"slices"

	"github.com/syncline/syncline/internal/model"
)

// A domain is tables of different systems that hold the same kind of thing. The items of a collection are one too.
type domain struct {
	name string
	// tables are in the order of their systems.
	tables []*table
	fields []*field
	rules  []Rule
	remark Remark
}

// A couple is two tables that may be of one domain.
type couple struct {
	a, b *table
	verdict
}

// gatherDomains puts each table with its best counterpart in each other system.
func gatherDomains(ctx context.Context, tables []*table) ([]*domain, error) {
	candidates := filter(tables, func(t *table) bool { return t.unfit == "" && t.parent == nil })
	alone := map[*table]bool{}
	for _, t := range candidates {
		alone[t] = all(candidates, func(o *table) bool { return o == t || o.system != t.system })
	}
	var couples []couple
	for _, pair := range shortlist(candidates) {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		a, b := pair[0], pair[1]
		if v := judgeTables(a, b, alone[a], alone[b]); v.certainty != unrelated {
			couples = append(couples, couple{a, b, v})
		} else if compareTables(a, b) >= kindred {
			const miss = "is named like %s, but no columns could be paired"
			a.nearMiss, b.nearMiss = fmt.Sprintf(miss, b), fmt.Sprintf(miss, a)
		}
	}
	domains := unite(couples, candidates)
	names := namer{}
	for _, d := range domains {
		d.name = names.name(d.tables[0].words, "record")
	}
	return domains, nil
}

// unite forms domains from the best couples down, and returns them in the order of tables.
func unite(couples []couple, tables []*table) []*domain {
	slices.SortStableFunc(couples, func(p, q couple) int { return bestFirst(p.verdict, q.verdict) })
	for _, c := range couples {
		members := slices.Concat(c.a.peers(), c.b.peers())
		slices.SortStableFunc(members, func(a, b *table) int { return a.system - b.system })
		rivals := len(slices.CompactFunc(slices.Clone(members), func(a, b *table) bool { return a.system == b.system })) < len(members)
		if rivals || c.certainty == weak && len(members) > 2 {
			const miss = "is like %s, which has a better counterpart"
			c.a.nearMiss, c.b.nearMiss = fmt.Sprintf(miss, c.b), fmt.Sprintf(miss, c.a)
			continue
		}
		d := &domain{tables: members}
		if c.certainty == weak {
			d.remark = c.remark()
		}
		// The first table of a couple needs no reason of its own, unless it is the one that joins.
		joiner := c.b
		if c.a.domain == nil && c.b.domain != nil {
			joiner = c.a
		}
		joiner.verdict = c.verdict
		for _, t := range members {
			t.domain = d
		}
	}
	var domains []*domain
	for _, t := range tables {
		if t.domain != nil && !slices.Contains(domains, t.domain) {
			domains = append(domains, t.domain)
		}
	}
	return domains
}

// peers returns the tables of t's domain, or t alone.
func (t *table) peers() []*table {
	if t.domain == nil {
		return []*table{t}
	}
	return t.domain.tables
}

// compareTables compares the names of two tables.
func compareTables(a, b *table) kinship {
	x, y := a.subject(), b.subject()
	parties := words{x, y}
	switch names := compareNames(a.words, b.words); {
	case names == equal:
		return equal
	case x != "" && x == y:
		return kindred
	case x != "" && y != "" && (!parties.has("company") || !parties.has("customer", "supplier")):
		return opposed
	default:
		return strangers
	}
}

func (t *table) subject() string {
	if s := subject(t.words.glued()); s != "" || len(t.words) == 0 {
		return s
	}
	return subject(t.words[len(t.words)-1])
}

func isData(c *column) bool { return c.role == roleData && c.parts == nil }

// judgeTables is told which of the tables is the only candidate of its system, and so must be what the user means.
func judgeTables(a, b *table, aloneA, aloneB bool) verdict {
	o := findOverlap(a, b)
	pairs := pairColumns(a, b, o)
	paired := countPaired(pairs)
	atOdds := len(filter(pairs, func(p pair) bool { return p.objected && compareNames(p.a.meaning, p.b.meaning) == equal }))
	sizeA, sizeB := len(filter(a.columns, isData)), len(filter(b.columns, isData))
	cover, common := share(paired, min(sizeA, sizeB)), share(len(o.rows), min(len(a.Rows), len(b.Rows)))
	names := compareTables(a, b)

	v := verdict{score: float64(names) + 2*common + cover + share(paired, max(sizeA, sizeB))}
	both := fmt.Sprintf("%s and %s", a, b)
	rows := fmt.Sprintf("%d of the sampled rows", len(o.rows))
	overlapping := len(o.rows) >= 20 || common >= 0.25
	empty := a.isEmpty() || b.isEmpty()
	switch {
	case paired == 0:
		return verdict{}
	case names == opposed && overlapping && paired >= 2:
		v.certainty, v.why = weak, both+" share "+rows+", but are named for different things"
	case names == opposed:
		return verdict{}
	case len(o.rows) > 0 && atOdds > paired && o.anchors[0].holds != model.TypeEmail:
		v.certainty, v.why = weak, both+" seem to share "+rows+", but those differ in most columns, and may be namesakes"
	case len(o.rows) > 0 && names >= kindred && cover >= 0.3, overlapping && len(o.rows) >= 3 && paired >= 2 && cover >= 0.5:
		v.certainty, v.why = sure, both+" share "+rows
	case names == equal && empty && cover >= 0.5:
		v.certainty, v.why = sure, both+" have like names and columns"
	case names >= kindred && empty && (cover >= 0.5 || paired >= 3):
		v.certainty, v.why = unsure, both+" have like columns, but one has no rows to compare"
	case names == equal && cover >= 0.3, names == kindred && cover >= 0.5:
		v.certainty, v.why = unsure, both+" have like names and columns, but no sampled row in common: where a sync may create rows, it copies them across"
	case overlapping && paired >= 2, aloneA && aloneB && cover >= 0.5, paired >= 2 && cover >= 0.5 && (aloneA && a.isEmpty() || aloneB && b.isEmpty()):
		v.certainty, v.why = unsure, fmt.Sprintf("%s are paired on no more than %d like columns and %s in common", both, paired, rows)
	case names >= kindred, paired >= 3 && cover >= 0.7:
		v.certainty, v.why = weak, fmt.Sprintf("%s have little in common: %d of their columns and %s", both, paired, rows)
	default:
		return verdict{}
	}
	if a.View || b.View {
		v.score -= 10 // The table behind a view is the better choice, since it takes writes.
	}
	return v
}

// countPaired returns how many pairs would be in force, with no column in two.
func countPaired(pairs []pair) int {
	taken := map[*column]bool{}
	for _, p := range pairs {
		if p.certainty > weak && !taken[p.a] && !taken[p.b] {
			taken[p.a], taken[p.b] = true, true
		}
	}
	return len(taken) / 2
}

func (d *domain) proposal() Domain {
	p := Domain{Remark: d.remark, Name: d.name, Match: d.rules, Fields: d.proposeFields()}
	for _, f := range d.naming() {
		p.Title = append(p.Title, f.name)
	}
	return p
}
