package corpus

import (
	"encoding/csv"
	"fmt"
	"io/fs"
	"slices"
	"strings"
)

// FEBRL3 reads 5,000 generated people with duplicates.
func FEBRL3(data fs.FS) (Set, error) { return readFEBRL(data, "febrl/dataset3.csv") }

// FEBRL4 reads two lists of the same 5,000 generated people.
func FEBRL4(data fs.FS) (Set, error) {
	return readFEBRL(data, "febrl/dataset4a.csv", "febrl/dataset4b.csv")
}

func readFEBRL(data fs.FS, files ...string) (Set, error) {
	fields := []string{
		"given_name", "surname", "street_number", "address_1", "address_2",
		"suburb", "postcode", "state", "date_of_birth", "soc_sec_id",
	}
	return readSet(data, files, "rec_id", fields, func(_ int, id string) string {
		number, _, _ := strings.Cut(strings.TrimPrefix(id, "rec-"), "-")
		return number
	})
}

// Fake1000 reads 1,000 rows of 251 generated people.
func Fake1000(data fs.FS) (Set, error) {
	fields := []string{"first_name", "surname", "dob", "city", "email"}
	return readSet(data, []string{"fake_1000/fake_1000.csv"}, "cluster", fields, asLabelled)
}

// Chicago reads 3,337 real childcare sites, as one table.
func Chicago(data fs.FS) (Set, error) {
	fields := []string{"Site name", "Address", "Zip", "Phone"}
	return readSet(data, []string{"chicago/sites.csv"}, "True Id", fields, asLabelled)
}

// Restaurants reads 533 real restaurants from Fodor's and 331 from Zagat's.
func Restaurants(data fs.FS) (Set, error) {
	pairs, err := readColumns(data, "fodors_zagats/matches.csv", []string{"fodors_id", "zagats_id"})
	if err != nil {
		return Set{}, err
	}
	inFodors := map[string]string{}
	for _, p := range pairs {
		inFodors[p[1]] = p[0]
	}
	files := []string{"fodors_zagats/fodors.csv", "fodors_zagats/zagats.csv"}
	return readSet(data, files, "id", []string{"name", "addr", "city", "phone", "type"}, func(source int, id string) string {
		if source == 1 {
			return id
		}
		if same, ok := inFodors[id]; ok {
			return same
		}
		return "only in Zagat's: " + id
	})
}

func asLabelled(_ int, label string) string { return label }

// readSet reads a source from each file. The function thing says which thing a label stands for.
func readSet(data fs.FS, files []string, label string, fields []string, thing func(source int, label string) string) (Set, error) {
	s := Set{Distinct: len(files) > 1}
	for _, name := range fields {
		s.Fields = append(s.Fields, strings.ReplaceAll(strings.ToLower(name), " ", "_"))
	}
	things := map[string]int{}
	for i, file := range files {
		lines, err := readColumns(data, file, append([]string{label}, fields...))
		if err != nil {
			return Set{}, err
		}
		for _, line := range lines {
			name := thing(i+1, line[0])
			if things[name] == 0 {
				things[name] = len(things) + 1
			}
			s.Rows = append(s.Rows, Row{Source: i + 1, Thing: things[name], Values: line[1:]})
		}
	}
	return s, nil
}

// readColumns returns the named columns of each line of a CSV file with a header.
func readColumns(data fs.FS, file string, columns []string) ([][]string, error) {
	text, err := fs.ReadFile(data, file)
	if err != nil {
		return nil, err
	}
	r := csv.NewReader(strings.NewReader(string(text)))
	r.TrimLeadingSpace = true
	lines, err := r.ReadAll()
	if err != nil {
		return nil, fmt.Errorf("%s: %w", file, err)
	}
	if len(lines) == 0 {
		return nil, fmt.Errorf("%s is empty", file)
	}
	picked := make([][]string, len(lines)-1)
	for _, name := range columns {
		at := slices.Index(lines[0], name)
		if at < 0 {
			return nil, fmt.Errorf("%s has no column %q", file, name)
		}
		for i, line := range lines[1:] {
			picked[i] = append(picked[i], strings.TrimSpace(line[at]))
		}
	}
	return picked, nil
}
