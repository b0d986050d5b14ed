package guess

import "slices"

// shortlist returns the pairs of tables that are worth judging, in order. To judge one takes milliseconds,
// and two schemas of a few hundred tables have tens of thousands.
func shortlist(tables []*table) [][2]*table {
	sharing := sharingTables(tables)
	names := make([]map[string]bool, len(tables))
	for i, t := range tables {
		names[i] = map[string]bool{}
		for _, c := range filter(t.columns, isData) {
			names[i][c.meaning.glued()] = true
		}
	}
	var pairs [][2]*table
	for i, a := range tables {
		for j := i + 1; j < len(tables); j++ {
			pair := [2]*table{a, tables[j]}
			if a.system != tables[j].system && (sharing[pair] || compareTables(a, tables[j]) >= kindred || haveLikeColumns(names[i], names[j])) {
				pairs = append(pairs, pair)
			}
		}
	}
	return pairs
}

func haveLikeColumns(a, b map[string]bool) bool {
	common := 0
	for name := range a {
		if b[name] {
			common++
		}
	}
	return common > 0 && share(common, min(len(a), len(b))) > 1.0/3
}

// sharingTables returns the pairs of tables that have a value in common which tells rows apart.
func sharingTables(tables []*table) map[[2]*table]bool {
	// A value that is in more tables than this, such as the code 17, shows nothing.
	const mostHolders = 12
	holders := map[string][]*table{}
	for _, t := range tables {
		for _, c := range filter(t.columns, (*column).tellsApart) {
			for cell := range c.counts {
				if len(holders[cell]) <= mostHolders && !slices.Contains(holders[cell], t) {
					holders[cell] = append(holders[cell], t)
				}
			}
		}
	}
	sharing := map[[2]*table]bool{}
	for _, some := range holders {
		for i := 0; i < len(some) && len(some) <= mostHolders; i++ {
			for _, later := range some[i+1:] {
				sharing[[2]*table{some[i], later}] = true
			}
		}
	}
	return sharing
}
