package match_test

import (
	"slices"
	"testing"

	"github.com/syncline/syncline/internal/match"
)

// checkSpellings wants the texts of a group to match and share their key, and no two groups to match.
func checkSpellings(t *testing.T, form match.Form, strict bool, groups [][]string) {
	t.Helper()
	rule := &match.Rule{Terms: []match.Term{{Form: form}}, Strict: strict}
	for i, group := range groups {
		for j, others := range groups[:i+1] {
			for _, a := range group {
				for _, b := range others {
					p, q := rule.Prepare([]string{a}), rule.Prepare([]string{b})
					if got := rule.Matches(p, q); got != (i == j) {
						t.Errorf("%s: %q matches %q: %t", form, a, b, got)
					} else if got && !slices.Equal(rule.Keys(p), rule.Keys(q)) {
						t.Errorf("%s: %q and %q have different keys", form, a, b)
					}
				}
			}
		}
	}
}

func TestNameForm(t *testing.T) {
	checkSpellings(t, match.FormName, false, [][]string{
		{
			"John Smith", "Dr. John Smith", "SMITH, John", "Smith, Prof. Dr. John", "John Smith, Jr.", "Smith Jr., John",
			"Smith, John, Junior", "John Smith, Ph.D.", "Mr John Smith M.D.",
		},
		{"Smith John"},
		{"Anne-Marie O'Neil", "Anne Marie O’Neil", "annemarie o neil"},
		{"Smith, M.D.", "M. D. Smith"},
		{"Smith, J.R.", "J R Smith"},
		{"Smith", "Smith, Jr.", "Mrs. Smith"},
		{"Herr, Eva", "Frau Eva Herr"},
		{"Dr", "dr."},
		{"Junior"},
		{"Jürgen Müller", "Juergen Mueller", "MU\u0308LLER, JÜRGEN"},
		{"Søren", "Soren"},
		{"Xu"}, {"Xue"},
		{"Иванов, Пётр", "петр иванов"},
		{"Bo Lee Jr", "Bo Lee II"}, {"Bo Lee Sr."}, {"Bo Lee III"},
	})
}

func TestCompanyForm(t *testing.T) {
	checkSpellings(t, match.FormCompany, false, [][]string{
		{
			"Acme", "ACME, Inc.", "The Acme Corporation", "Acme Co., Ltd.", "Acme GmbH & Co. KG", "Acme S.à r.l.",
			"Acme S.A. de C.V.", "Acme Sp. z o.o.", "Acme A/S", "Acme, The", "Acme Limited Liability Company", "ООО Acme",
		},
		{"Acme Holdings"},
		{"Johnson & Johnson", "Johnson and Johnson", "Johnson+Johnson"},
		{"AT&T Inc", "A T and T"},
		{"The Limited", "Limited, Inc.", "The Limited Ltd"},
		{"The"},
		{"The Company Store"}, {"Store"},
		{"Bank U.S.A.", "Bank USA"},
		{"Möbel Groß AG", "Moebel Gross"},
		{"株式会社日立", "日立"},
		{"株式会社"},
	})
}

func TestEmailForm(t *testing.T) {
	checkSpellings(t, match.FormEmail, false, [][]string{
		{"ann.lee@example.test", " Ann.Lee+shop@EXAMPLE.test", "Ann <ann.lee@example.test>", "mailto:ann.lee@example.test"},
		{"annlee@example.test"},
		{"annlee@gmail.com", "Ann.Lee+a+b@googlemail.com"},
		{"+15550100@sms.test"}, {"+15550101@sms.test"},
		{"no address", "No Address"},
	})
}

func TestPhoneForm(t *testing.T) {
	checkSpellings(t, match.FormPhone, false, [][]string{
		{
			"212-555-0100", "(212) 555 0100", "+1 212 555 0100", "1.212.555.0100", "001 212 5550100", "Tel: 212/555-0100 (home)",
			"212-555-0100 x12", "2125550100 Ext. 12", "212-555-0100, 212-555-0199", "２１２５５５０１００", "٢١٢٥٥٥٠١٠٠",
		},
		{"020 7946 0018", "+44 20 7946 0018", "(+44) (0)20 7946 0018", "011 44 20 7946 0018", "0011 44 20 7946 0018"},
		{"0113 496 0000", "+44 113 496 0000"},
		{"06 1234 5678", "+39 06 1234 5678"},
		{"8 (495) 123-45-67", "+7 495 1234567"},
		{"138 0013 8000", "+86 13800138000"},
		{"1-800-FLOWERS", "800 356 9377"},
		{"+49 30 123456"}, {"+43 30 123456"},
		{"555-0123 x1", "555-0123 #1"}, {"555-0123 x2"},
	})
}

func TestAddressForm(t *testing.T) {
	checkSpellings(t, match.FormAddress, false, [][]string{
		{"12 North Main Street", "12 N. Main St.", "12 n main str"},
		{"12 S Main St"},
		{"350 Fifth Avenue, Suite 4", "350 5th Ave #4", "350 5 Av. Apt 4"},
		{"1 23rd St"}, {"12 3rd St"},
		{"9 Saint John's Road North East", "9 St Johns Rd NE", "9 St. Johns Rd. Northeast"},
		{"Hauptstraße 5a", "Hauptstr. 5 A", "Haupt-Strasse Nr. 5a", "HAUPTSTR.5a"},
		{"Goetheplatz 1", "Goethepl. 1", "Göthe Platz 1"},
		{"P.O. Box 7", "PO Box 7"},
		{"3 Flat Rock Rd"}, {"3 Rock Rd"},
	})
}

func TestStrictKeepsCaseAccentsAndSpacing(t *testing.T) {
	checkSpellings(t, "", true, [][]string{{"Zoë Li", "Zoe\u0308 Li"}, {"Zoe Li"}, {"zoë li"}, {"ZoëLi"}, {"Zoë Li "}})
	checkSpellings(t, match.FormName, true, [][]string{{"Jo Müller", "DR. Müller, Jo"}, {"Jo Mueller"}, {"jo müller"}, {"JoMüller"}})
	checkSpellings(t, match.FormEmail, true, [][]string{{"Ann@x.test", "Ann+a@x.test"}, {"ann@x.test"}})
}

func TestAValueThatNormalisesToNothingIsEmpty(t *testing.T) {
	for _, c := range []struct {
		form match.Form
		text string
	}{
		{"", " \t"}, {match.FormName, "-, ."}, {match.FormCompany, "&"}, {match.FormEmail, "<>"}, {match.FormAddress, "#"},
		{match.FormPhone, "n/a"}, {match.FormPhone, "000-000-0000"}, {match.FormPhone, "+49"}, {match.FormPhone, "x123"},
	} {
		for _, strict := range []bool{false, true} {
			rule := match.Rule{Terms: []match.Term{{}, {Form: c.form}}, Strict: strict}
			if rule.Prepare([]string{"full", c.text}) != nil {
				t.Errorf("%q in form %q, strict %t, is not empty", c.text, c.form, strict)
			}
		}
	}
}
