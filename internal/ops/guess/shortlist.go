package guess

import (
	"cmp"
	"slices"
)

// rivalsPerTable is how many tables of each other system are judged as a table's counterpart.
const rivalsPerTable = 6

// shortlist returns the pairs of tables that are worth judging, in order. To judge one takes milliseconds,
// and two schemas of a few hundred tables have tens of thousands, most of them with a name and a code in common.
func shortlist(tables []*table) [][2]*table {
	shared := sharedValues(tables)
	names := make([]map[string]bool, len(tables))
	for i, t := range tables {
		names[i] = map[string]bool{}
		for _, c := range filter(t.columns, isData) {
			names[i][c.meaning.glued()] = true
		}
	}
	type prospect struct {
		tables  [2]int
		promise float64
	}
	var prospects []prospect
	for i, a := range tables {
		for j := i + 1; j < len(tables); j++ {
			b := tables[j]
			if a.system == b.system {
				continue
			}
			kin, columns := compareTables(a, b), likeColumns(names[i], names[j])
			rows := min(1, share(shared[[2]*table{a, b}], min(len(a.Rows), len(b.Rows))))
			if rows > 0 || kin >= kindred || columns > 1.0/3 {
				prospects = append(prospects, prospect{[2]int{i, j}, float64(kin) + 2*rows + columns})
			}
		}
	}
	slices.SortStableFunc(prospects, func(p, q prospect) int { return cmp.Compare(q.promise, p.promise) })
	rivals := map[[2]int]int{} // by table and other system
	prospects = filter(prospects, func(p prospect) bool {
		i, j := p.tables[0], p.tables[1]
		ofA, ofB := [2]int{i, tables[j].system}, [2]int{j, tables[i].system}
		rivals[ofA]++
		rivals[ofB]++
		return min(rivals[ofA], rivals[ofB]) <= rivalsPerTable
	})
	slices.SortFunc(prospects, func(p, q prospect) int { return slices.Compare(p.tables[:], q.tables[:]) })
	pairs := make([][2]*table, len(prospects))
	for i, p := range prospects {
		pairs[i] = [2]*table{tables[p.tables[0]], tables[p.tables[1]]}
	}
	return pairs
}

// likeColumns returns the share of the smaller table's columns whose names the other has too.
func likeColumns(a, b map[string]bool) float64 {
	common := 0
	for name := range a {
		if b[name] {
			common++
		}
	}
	return share(common, min(len(a), len(b)))
}

// sharedValues counts, for pairs of tables, the values that they have in common and that tell rows apart.
func sharedValues(tables []*table) map[[2]*table]int {
	// A value that is in more tables than this, such as the code 17, shows nothing.
	const mostHolders = 12
	holders := map[string][]*table{}
	for _, t := range tables {
		for _, c := range filter(t.columns, (*column).tellsApart) {
			for cell := range c.counts {
				if some := holders[cell]; len(some) <= mostHolders && !slices.Contains(some, t) {
					holders[cell] = append(some, t)
				}
			}
		}
	}
	shared := map[[2]*table]int{}
	for _, some := range holders {
		for i := 0; i < len(some) && len(some) <= mostHolders; i++ {
			for _, later := range some[i+1:] {
				shared[[2]*table{some[i], later}]++
			}
		}
	}
	return shared
}
