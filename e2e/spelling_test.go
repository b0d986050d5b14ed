package e2e_test

import (
	"slices"
	"testing"
)

const (
	spellingDomain = `
version: 1
domains:
  customer:
    fields: {first_name: text, last_name: text, country: text, phone: phone, email: email}
    match:
      - exact: [email]
sources:`
	spellingShop = `
  shop:
    connector: sqlite
    dsn: ${DSN1}
    mappings:
      customer:
        table: Customer
        key: CustomerId
        fields: {first_name: FirstName, last_name: LastName, country: Country, phone: Phone, email: Email}`
	spellingCRM = `
  crm:
    connector: postgres
    dsn: ${DSN2}
    mappings:
      customer:
        table: contact
        key: contact_no
        fields:
          email: mail
          first_name: {in: "before(name, ' ')", out: {name: "join(' ', first_name, last_name)"}}
          last_name: {in: "after(name, ' ')"}
          phone: {column: tel, in: phoneInternational(tel), out: phoneE164(phone)}
          country:
            column: land
            codes: {
              Argentina: AR, Australia: AU, Austria: AT, Belgium: BE, Brazil: BR, Canada: CA, Chile: CL, Czech Republic: CZ,
              Denmark: DK, Finland: FI, France: FR, Germany: DE, Hungary: HU, India: IN, Ireland: IE, Italy: IT,
              Netherlands: NL, Norway: NO, Poland: PL, Portugal: PT, Spain: ES, Sweden: SE, United Kingdom: GB, USA: US}`
)

// spelling is Chinook, and a CRM that spells names, countries and phones in its own way.
type spelling struct {
	*hub
	shop, crm *database
	// No hub sees these two. A test makes in them each change that it expects.
	shopModel, crmModel *database
}

func newSpelling(t *testing.T, sources string) *spelling {
	const table = "CREATE TABLE contact (contact_no {serial}, mail text, name text, land char(2), tel varchar(16))"
	s := &spelling{shop: openChinook(t), shopModel: openChinook(t), crm: newPostgres(t).exec(table), crmModel: newSQLite(t).exec(table)}
	s.shop.audit("Customer")
	s.crm.audit("contact")
	s.hub = newHub(t, spellingDomain+sources, s.shop, s.crm)
	return s
}

func TestChinookCustomersFillATableThatSpellsThemDifferently(t *testing.T) {
	t.Parallel()
	s := newSpelling(t, spellingShop+spellingCRM)
	fillAsSpelled(s.crmModel, s.shopModel)
	s.syncAndCompare(nil, []string{"INSERT|59"})

	s.crm.want("SELECT name, land, tel FROM contact WHERE land IN ('AR', 'CL', 'DK', 'HU', 'IE', 'IT', 'NL')",
		"Diego Gutiérrez|AR|+541143114333",      // +54 (0)11 4311 4333
		"Luis Rojas|CL|+5626354444",             // +56 (0)2 635 4444
		"Kara Nielsen|DK|+45333319991",          // +453 3331 9991 has a digit too many, and nobody can tell which.
		"Ladislav Kovács|HU|null",               // No phone.
		"Hugh O'Reilly|IE|+35316792424",         // +353 01 6792424
		"Lucas Mancini|IT|+390639733434",        // +39 06 39733434
		"Johannes Van der Berg|NL|+31206223130") // +31 020 6223130
}

func TestEditsTravelBetweenSpellings(t *testing.T) {
	t.Parallel()
	s := newSpelling(t, spellingShop+spellingCRM)
	fillAsSpelled(s.crmModel, s.shopModel)
	s.syncAndCompare(nil, []string{"INSERT|59"})

	const johannes, leonie, ladislav = "johavanderberg@yahoo.nl", "leonekohler@surfeu.de", "ladislav_kovacs@apple.hu"
	// Each step has what is typed into the two databases, and what the hub must then write there, in one update.
	for _, step := range []struct{ about, email, inShop, inCRM, toShop, toCRM string }{
		{about: "a first name in the shop", email: johannes, inShop: "FirstName = 'Hans'", toCRM: "name = 'Hans Van der Berg'"},
		{about: "a first name in the CRM", email: johannes, inCRM: "name = 'Jan Van der Berg'", toShop: "FirstName = 'Jan'"},
		{about: "a last name in the shop", email: johannes, inShop: "LastName = 'de Vries'", toCRM: "name = 'Jan de Vries'"},
		{about: "a last name in the CRM", email: johannes, inCRM: "name = 'Jan van den Bos'", toShop: "LastName = 'van den Bos'"},
		{about: "both names in the CRM", email: johannes, inCRM: "name = 'Piet ter Horst'", toShop: "FirstName = 'Piet', LastName = 'ter Horst'"},
		{
			about: "the first name in the shop, and the last in the CRM", email: leonie,
			inShop: "FirstName = 'Leni'", inCRM: "name = 'Leonie Brandt'", toShop: "LastName = 'Brandt'", toCRM: "name = 'Leni Brandt'",
		},
		{
			about: "the last name in the shop, and the first in the CRM", email: leonie,
			inShop: "LastName = 'von Arx'", inCRM: "name = 'Lea Brandt'", toShop: "FirstName = 'Lea'", toCRM: "name = 'Lea von Arx'",
		},
		{about: "a first name that would split wrongly", email: leonie, inShop: "FirstName = 'Lea Marie'", toCRM: "name = 'Lea Marie von Arx'"},
		{about: "a country in the CRM, which leaves that name alone", email: leonie, inCRM: "land = 'AT'", toShop: "Country = 'Austria'"},
		{about: "a country in the shop", email: leonie, inShop: "Country = 'Norway'", toCRM: "land = 'NO'"},
		{about: "an unknown code", email: leonie, inCRM: "land = 'XX'", toCRM: "land = 'NO'"},
		{
			about: "an unknown code beside a good edit", email: johannes,
			inCRM: "land = 'XX', name = 'Piet Smit'", toShop: "LastName = 'Smit'", toCRM: "land = 'NL'",
		},
		{about: "a phone in the shop", email: leonie, inShop: "Phone = '+44 (020) 7946-0958'", toCRM: "tel = '+442079460958'"},
		{about: "the same phone, spaced differently", email: leonie, inShop: "Phone = '+44 20 79 46 09 58'"},
		{about: "a phone in the CRM", email: leonie, inCRM: "tel = '+442079460123'", toShop: "Phone = '+44 20 7946 0123'"},
		{about: "text that is no phone", email: leonie, inCRM: "tel = 'unknown'", toCRM: "tel = '+442079460123'"},
		{about: "the missing phone", email: ladislav, inCRM: "tel = '+442079460456'", toShop: "Phone = '+44 20 7946 0456'"},
		{about: "a phone cleared in the shop", email: ladislav, inShop: "Phone = NULL", toCRM: "tel = NULL"},
		{about: "a phone cleared in the CRM", email: johannes, inCRM: "tel = NULL", toShop: "Phone = NULL"},
	} {
		t.Log(step.about)
		s.syncAndCompare(
			edit(s.shop, s.shopModel, "Customer", "Email = '"+step.email+"'", step.inShop, step.toShop),
			edit(s.crm, s.crmModel, "contact", "mail = '"+step.email+"'", step.inCRM, step.toCRM))
	}
}

// edit makes a user's edit of one row, and in the model also the hub's. It returns the writes to expect of the hub.
func edit(db, model *database, table, where, byUser, byHub string) []string {
	db.t.Helper()
	update := func(set string) string { return "UPDATE " + table + " SET " + set + " WHERE " + where }
	if byUser != "" {
		db.exec(update(byUser)).wantWrites("UPDATE|1")
		model.exec(update(byUser))
	}
	if byHub == "" {
		return nil
	}
	model.exec(update(byHub))
	return []string{"UPDATE|1"}
}

func TestAFreshHubLinksTwoSpellingsWithoutAWrite(t *testing.T) {
	t.Parallel()
	for name, sources := range map[string]string{"shop first": spellingShop + spellingCRM, "crm first": spellingCRM + spellingShop} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := newSpelling(t, sources)
			// The sample has no name that the CRM's mapping would split in the wrong place.
			edit(s.shop, s.shopModel, "Customer", "CustomerId = 2", "FirstName = 'Leonie Marie'", "")
			fillAsSpelled(s.crmModel, s.shopModel)
			fillAsSpelled(s.crm, s.shopModel)
			s.crm.wantWrites("INSERT|59")
			s.syncAndCompare(nil, nil)

			t.Log("the rows are linked")
			s.syncAndCompare(
				edit(s.shop, s.shopModel, "Customer", "CustomerId = 2", "LastName = 'Brandt'", "Country = 'Austria'"),
				edit(s.crm, s.crmModel, "contact", "mail = 'leonekohler@surfeu.de'", "land = 'AT'", "name = 'Leonie Marie Brandt'"))
		})
	}
}

// syncAndCompare checks that one sync makes just these writes, after which both databases and the hub
// agree with the models, and that a second one changes nothing.
func (s *spelling) syncAndCompare(shopWrites, crmWrites []string) {
	s.t.Helper()
	s.sync()
	const customers, contacts = "SELECT * FROM Customer", "SELECT mail, name, land, tel FROM contact"
	s.shop.want(customers, s.shopModel.rows(customers)...)
	s.crm.want(contacts, s.crmModel.rows(contacts)...)
	s.shop.wantWrites(shopWrites...)
	s.crm.wantWrites(crmWrites...)
	s.wantNoCases()

	records := list[record](s.hub, "export", "customer")
	var golden []string
	for _, r := range records {
		var line string
		for _, field := range []string{"email", "first_name", "last_name", "country", "phone"} {
			value, _ := r.Fields[field].(string)
			line += value + "|"
		}
		golden = append(golden, line)
	}
	slices.Sort(golden)
	equal(s.t, "the golden records", golden,
		s.shopModel.rows("SELECT format('%s|%s|%s|%s|%s|', Email, FirstName, LastName, Country, Phone) FROM Customer"))

	s.sync()
	s.shop.wantWrites()
	s.crm.wantWrites()
	equal(s.t, "the records after a second sync", list[record](s.hub, "export", "customer"), records)
}
