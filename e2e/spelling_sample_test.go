package e2e_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"unicode"
)

// A country is its ISO 3166 code, and its calling code from ITU-T E.164.
type country struct{ iso, calling string }

var countries = map[string]country{
	"Argentina": {"AR", "54"}, "Australia": {"AU", "61"}, "Austria": {"AT", "43"}, "Belgium": {"BE", "32"},
	"Brazil": {"BR", "55"}, "Canada": {"CA", "1"}, "Chile": {"CL", "56"}, "Czech Republic": {"CZ", "420"},
	"Denmark": {"DK", "45"}, "Finland": {"FI", "358"}, "France": {"FR", "33"}, "Germany": {"DE", "49"},
	"Hungary": {"HU", "36"}, "India": {"IN", "91"}, "Ireland": {"IE", "353"}, "Italy": {"IT", "39"},
	"Netherlands": {"NL", "31"}, "Norway": {"NO", "47"}, "Poland": {"PL", "48"}, "Portugal": {"PT", "351"},
	"Spain": {"ES", "34"}, "Sweden": {"SE", "46"}, "United Kingdom": {"GB", "44"}, "USA": {"US", "1"},
}

// e164 spells a phone of the sample without the hub's library: it is the digits, less the trunk zero
// that many have after the calling code. In Italy that zero is a part of the number.
func (c country) e164(phone string) string {
	digits := strings.Map(func(r rune) rune {
		if unicode.IsDigit(r) {
			return r
		}
		return -1
	}, phone)
	national := strings.TrimPrefix(digits, c.calling)
	if c.iso != "IT" {
		national = strings.TrimPrefix(national, "0")
	}
	return "+" + c.calling + national
}

// openChinook returns a copy of the sample.
func openChinook(t *testing.T) *database {
	data := os.Getenv("SYNCLINE_DATA")
	if data == "" {
		t.Skip("SYNCLINE_DATA does not name the folder that holds chinook/Chinook_Sqlite.sqlite")
	}
	path := filepath.Join(t.TempDir(), "chinook.db")
	check(t, os.WriteFile(path, []byte(readFile(t, filepath.Join(data, "chinook", "Chinook_Sqlite.sqlite"))), 0o600))
	return openSQLite(t, path)
}

// fillAsSpelled puts Chinook's customers into a contact table, as that should hold them.
func fillAsSpelled(contacts, chinook *database) {
	contacts.t.Helper()
	var values []string
	for _, row := range chinook.rows("SELECT Email, FirstName || ' ' || LastName, Country, Phone FROM Customer") {
		cells := strings.Split(strings.ReplaceAll(row, "'", "''"), "|")
		land, tel := countries[cells[2]], "NULL"
		if cells[3] != "null" {
			tel = "'" + land.e164(cells[3]) + "'"
		}
		values = append(values, fmt.Sprintf("('%s', '%s', '%s', %s)", cells[0], cells[1], land.iso, tel))
	}
	contacts.exec("INSERT INTO contact (mail, name, land, tel) VALUES " + strings.Join(values, ", "))
}
