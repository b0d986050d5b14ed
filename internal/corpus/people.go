package corpus

import (
	"fmt"
	"slices"
	"time"
)

// People describes a table of generated people.
type People struct {
	Rows int
	// Duplicated is the share of the people who have Copies rows. The others have one.
	Duplicated float64
	Copies     int
	// Noise is how often a value has a typing error, and how often it is missing. Others are replaced a third as often.
	Noise float64
	// Housemates is the share of the people who have the surname, address and phone of the one before.
	Housemates float64
	// Moved is the share of the copies that have another address and phone.
	Moved float64
	// Placeholders is how many rows have the same made-up e-mail address.
	Placeholders int
}

// The places of a person's fields.
const (
	given = iota
	surname
	born
	email
	street
	town
	postcode
	phone
	personFields
)

// Generate returns the table.
func (p People) Generate(seed uint64) Set {
	a := newAuthor(seed)
	c := country{a, a.vocabulary(2000), a.vocabulary(30_000), a.vocabulary(5000), a.vocabulary(800), a.vocabulary(200)}
	s := Set{Fields: []string{"given", "surname", "born", "email", "street", "town", "postcode", "phone"}}
	var person []string
	for thing := 1; len(s.Rows) < p.Rows; thing++ {
		if thing > 1 && a.chance(p.Housemates) {
			person = c.housemate(person)
		} else {
			person = c.person()
		}
		copies := 1
		if a.chance(p.Duplicated) {
			copies = min(p.Copies, p.Rows-len(s.Rows))
		}
		for i := range copies {
			values := slices.Clone(person)
			if i > 0 && a.chance(p.Moved) {
				copy(values[street:], c.person()[street:])
			}
			s.Rows = append(s.Rows, Row{Source: 1, Thing: thing, Values: c.garble(values, p.Noise)})
		}
	}
	for _, i := range a.Perm(p.Rows)[:p.Placeholders] {
		s.Rows[i].Values[email] = "none@example.test"
	}
	return s
}

// A country has the names that people are made of.
type country struct {
	author
	givens, surnames, streets, towns, providers []string
}

func (c country) person() []string {
	p := make([]string, personFields)
	place := c.rank(len(c.towns), 2)
	p[surname] = c.name(c.surnames)
	p[street] = fmt.Sprint(1+c.rank(300, 20), " ", c.name(c.streets), " ", c.oneOf("street", "road", "lane"))
	p[town] = c.towns[place]
	p[postcode] = fmt.Sprint(10_000 + 100*place + c.IntN(1+60/(place+2)))
	p[phone] = fmt.Sprintf("0%d %07d", 200+place, c.IntN(10_000_000))
	return c.housemate(p)
}

func (c country) housemate(of []string) []string {
	p := slices.Clone(of)
	p[given] = c.name(c.givens)
	p[born] = time.Date(1940, 1, 1+c.IntN(65*365), 0, 0, 0, 0, time.UTC).Format(time.DateOnly)
	p[email] = fmt.Sprint(c.oneOf(p[given], p[given][:1]), ".", p[surname], c.IntN(100), "@", c.phrase(c.providers, 1), ".test")
	return p
}

func (c country) garble(values []string, noise float64) []string {
	// Errors come together: some rows were entered with care, and some with none.
	noise *= 2 * c.Float64()
	if c.chance(noise / 3) {
		values[given] = values[given][:1+2*c.IntN(2)]
	}
	if c.chance(noise / 10) {
		values[given], values[surname] = values[surname], values[given]
	}
	for f := range values {
		if c.chance(noise / 3) {
			values[f] = c.person()[f]
		}
		values[f] = c.omit(c.mistype(values[f], noise), noise)
	}
	return values
}

// Namesakes returns two lists of people whose full names all differ, but are made of few given names and surnames.
// Each e-mail address repeats the name. The second list also has copies of some of the first, with a typing error.
func Namesakes(people, copies int, seed uint64) Set {
	a := newAuthor(seed)
	givens, surnames := a.vocabulary(60), a.vocabulary(90)
	// Real surnames resemble each other, as Gomez does Lopez.
	for i := 0; i < len(surnames); i += 6 {
		surnames[i] = a.word()[:2] + surnames[i+1][2:]
	}
	s := Set{Fields: []string{"given", "surname", "email"}, Distinct: true}
	for i, n := range a.Perm(len(givens) * len(surnames))[:people] {
		first, last := givens[n%len(givens)], surnames[n/len(givens)]
		address := fmt.Sprint(first, ".", last, 1+a.IntN(999), "@", a.oneOf("a", "mail", "post"), ".example.test")
		s.Rows = append(s.Rows, Row{Source: 1 + 2*i/people, Thing: i + 1, Values: []string{first, last, address}})
	}
	for _, r := range s.Rows[:copies] {
		values, f := slices.Clone(r.Values), a.IntN(2)
		values[f] = a.mistype(values[f], 1)
		s.Rows = append(s.Rows, Row{Source: 2, Thing: r.Thing, Values: values})
	}
	return s
}
