package main

import (
	"errors"
	"io/fs"
	"os"

	"github.com/syncline/syncline/internal/corpus"
)

var errNoData = errors.New("SYNCLINE_DATA is not set")

// An entry is a set that is loaded only if it is asked for.
type entry struct {
	name string
	load func() (corpus.Set, error)
}

func catalogue(o options) []entry {
	const seed = 1
	size := func(n int) int { return int(float64(n) * o.scale) }
	public := func(name string, read func(fs.FS) (corpus.Set, error)) entry {
		return entry{name, func() (corpus.Set, error) {
			if o.data == "" {
				return corpus.Set{}, errNoData
			}
			return read(os.DirFS(o.data))
		}}
	}
	things := func(name string, generate func(n int, seed uint64) corpus.Set, fields ...string) entry {
		return entry{name, func() (corpus.Set, error) { return generate(size(2000), seed).Only(fields...), nil }}
	}
	people := func(name string, p corpus.People, fields ...string) entry {
		p.Rows, p.Placeholders = size(p.Rows), size(p.Placeholders)
		return entry{name, func() (corpus.Set, error) { return p.Generate(seed).Only(fields...), nil }}
	}
	all := []string{"given", "surname", "born", "email", "street", "town", "postcode", "phone"}
	households := corpus.People{Rows: 3000, Duplicated: 0.2, Copies: 2, Noise: 0.05, Housemates: 0.5}
	return []entry{
		public("febrl3", corpus.FEBRL3),
		public("febrl4", corpus.FEBRL4),
		public("fake_1000", corpus.Fake1000),
		public("chicago", corpus.Chicago),
		public("fodors_zagats", corpus.Restaurants),
		things("papers", corpus.Papers, "title", "authors", "venue", "year"),
		things("products", corpus.Products, "title", "brand", "price"),
		things("product_titles", corpus.Products, "title"),
		things("companies", corpus.Companies, "name", "town"),
		things("company_names", corpus.Companies, "name"),
		people("placeholder", corpus.People{Rows: 3000, Noise: 0.05, Placeholders: 500}, all...),
		people("households", households, all...),
		people("no_birthdays", households, "given", "surname", "street", "town", "postcode"),
		people("people", corpus.People{Rows: 50_000, Duplicated: 0.3, Copies: 2, Noise: 0.1, Housemates: 0.2, Placeholders: 500}, all...),
		people("people_in_tens", corpus.People{Rows: 50_000, Duplicated: 1, Copies: 10, Noise: 0.15}, "given", "surname", "born", "street", "town", "postcode"),
		people("sparse_tens", corpus.People{Rows: 50_000, Duplicated: 1, Copies: 10, Noise: 0.25}, "given", "surname", "born", "town", "postcode"),
	}
}
