package main

import (
	"fmt"
	"iter"
	"math/rand/v2"
	"strings"
	"time"
)

// A customer has one value for each of columns.
type customer [10]string

const columns = "first_name, last_name, email, phone, company, street, city, born, credit_limit, last_order"

// street is the index of that column.
const street = 5

// customers yields the same n customers at each call, each with an e-mail address of its own.
func customers(n int) iter.Seq[customer] {
	var (
		firstNames = strings.Fields("Amara Bjørn Camille Dmitri Elena François Grace Hiroshi Ingrid José Katarzyna Liam Mohammed Noor Olivia Priya")
		lastNames  = strings.Fields("Andersson Brown Castellanos Dubois Eze Fernández Gupta Hoffmann Ivanova Johnson Kowalski Lindqvist Müller Nakamura Okafor Papadopoulos")
		trades     = strings.Fields("Logistics Engineering Foods Textiles Consulting Pharma Marine Software")
		roads      = strings.Fields("Street Avenue Road Boulevard Lane")
		cities     = strings.Fields("Amsterdam Bengaluru Chicago Düsseldorf Edinburgh Göteborg Johannesburg Kraków Lyon Montréal Osaka Porto")
		epoch      = time.Date(2024, 1, 1, 0, 0, 0, 0, time.UTC)
	)
	return func(yield func(customer) bool) {
		r := rand.New(rand.NewPCG(1, 2))
		pick := func(list []string) string { return list[r.IntN(len(list))] }
		for i := range n {
			first, last, trade := pick(firstNames), pick(lastNames), pick(trades)
			if !yield(customer{
				first,
				last,
				strings.ToLower(fmt.Sprintf("%s.%s%d@%s.example", first, last, i, trade)),
				fmt.Sprintf("+%d %03d %07d", 30+r.IntN(20), r.IntN(1e3), r.IntN(1e7)),
				pick(lastNames) + " " + trade + " Ltd",
				fmt.Sprintf("%d %s %s", 1+r.IntN(400), pick(lastNames), pick(roads)),
				pick(cities),
				epoch.AddDate(-18, 0, -r.IntN(60*365)).Format(time.DateOnly),
				fmt.Sprintf("%d.%02d", r.IntN(50_000), r.IntN(100)),
				epoch.Add(time.Duration(r.IntN(365*86_400)) * time.Second).Format(time.DateTime),
			}) {
				return
			}
		}
	}
}

// fields returns a customer as the API spells it.
func (c customer) fields() map[string]string {
	fields := make(map[string]string, len(c))
	for i, name := range strings.Split(columns, ", ") {
		fields[name] = c[i]
	}
	fields["last_order"] = strings.Replace(fields["last_order"], " ", "T", 1) + "Z"
	return fields
}
