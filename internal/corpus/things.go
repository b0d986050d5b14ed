package corpus

import (
	"fmt"
	"strings"
)

// Papers returns two catalogues of n papers together, most of which are in both. Each catalogue has its own
// names for the venues. Some papers are sequels, with the authors and much of the title of the one before.
func Papers(n int, seed uint64) Set {
	a := newAuthor(seed)
	words, names := a.vocabulary(8000), a.vocabulary(6000)
	venues := [2][]string{a.vocabulary(6), a.vocabulary(6)}
	s := Set{Fields: []string{"title", "authors", "venue", "year"}, Distinct: true}
	var title string
	var authors [2][]string
	for thing := 1; thing <= n; thing++ {
		if thing > 1 && a.chance(0.15) {
			title = a.reword(title, 0.15) + " " + a.phrase(words, 1+a.IntN(3))
		} else {
			title, authors = a.phrase(words, 4+a.IntN(9)), [2][]string{}
			for range 1 + a.IntN(4) {
				first, last := a.name(names), a.name(names)
				authors[0] = append(authors[0], first+" "+last)
				authors[1] = append(authors[1], a.oneOf(first, first[:1]+".")+" "+last)
			}
		}
		venue, year := a.IntN(6), fmt.Sprint(1995+a.IntN(10))
		for i := range 2 {
			if a.chance(0.85) {
				values := []string{a.reword(title, 0.04*float64(i)), a.reword(strings.Join(authors[i], ", "), 0.03), venues[i][venue], year}
				s.Rows = append(s.Rows, Row{i + 1, thing, values})
			}
		}
	}
	return s
}

// Products returns two shops' lists of n products together, about half of which are in both. The second shop
// rewords titles freely and has its own prices. Products come in families that differ in a model number and a word.
func Products(n int, seed uint64) Set {
	a := newAuthor(seed)
	words, brands := a.vocabulary(4000), a.vocabulary(200)
	s := Set{Fields: []string{"title", "brand", "price"}, Distinct: true}
	var brand, family string
	for thing := 1; thing <= n; thing++ {
		if thing == 1 || a.chance(0.6) {
			brand, family = a.name(brands), a.phrase(words, 2+a.IntN(5))
		}
		title := fmt.Sprint(family, " ", a.phrase(words, 1), " ", a.omit(fmt.Sprint(a.word()[:2], a.IntN(900)), 0.3))
		price := 5 + a.rank(500, 20)
		if a.chance(0.7) {
			s.Rows = append(s.Rows, Row{1, thing, []string{a.omit(brand, 0.5) + " " + title, brand, fmt.Sprint(price, ".99")}})
		}
		if a.chance(0.7) {
			title = a.reword(brand+" "+title, 0.08) + " " + a.phrase(words[:50], a.IntN(4))
			offer := fmt.Sprintf("%.2f", float64(price)*(0.8+0.3*a.Float64()))
			s.Rows = append(s.Rows, Row{2, thing, []string{title, a.omit(brand, 0.7), offer}})
		}
	}
	return s
}

// Companies returns one table of n companies, of which a third have up to four rows with varying names.
func Companies(n int, seed uint64) Set {
	a := newAuthor(seed)
	names, trades, towns := a.vocabulary(20*n), a.vocabulary(150), a.vocabulary(300)
	forms := [][]string{{"Ltd", "Limited"}, {"Inc", "Incorporated"}, {"Corp", "Corporation"}, {"Co", "and Company"}}
	s := Set{Fields: []string{"name", "town"}}
	for thing := 1; thing <= n; thing++ {
		name := names[a.rank(len(names), 200)] + " " + a.omit(a.name(names), 0.5) + " " + a.phrase(trades, 1+a.IntN(2))
		form, town, copies := forms[a.IntN(len(forms))], a.phrase(towns, 1), 1
		if a.chance(1.0 / 3) {
			copies += 1 + a.IntN(3)
		}
		for range copies {
			spelled := a.reword(name, 0.04) + " " + a.omit(a.oneOf(form...), 0.25)
			s.Rows = append(s.Rows, Row{1, thing, []string{spelled, a.omit(a.mistype(town, 0.05), 0.1)}})
		}
	}
	return s
}
