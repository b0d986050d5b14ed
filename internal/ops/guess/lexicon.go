package guess

// synonym returns the standard words for one word of a column's name.
func synonym(word string) string {
	switch word {
	case "mail", "eml", "courriel", "epost":
		return "email"
	case "tel", "telephone", "telefon", "ph", "phn":
		return "phone"
	case "cell", "cellphone", "mob", "mobil":
		return "mobile"
	case "town", "ort", "stadt", "ville", "locality":
		return "city"
	case "land", "ctry", "cntry", "nation":
		return "country"
	case "addr", "adr", "adresse":
		return "address"
	case "strasse", "str":
		return "street"
	case "zip", "zipcode", "postcode", "plz", "pcode":
		return "postal code"
	case "nm", "nme":
		return "name"
	case "number", "num", "nr", "nbr", "nummer":
		return "no"
	case "qty", "menge":
		return "quantity"
	case "amt":
		return "amount"
	case "desc", "descr":
		return "description"
	case "organisation", "organization", "org", "employer", "firm", "firma":
		return "company"
	case "dept":
		return "department"
	case "bill", "invoicing":
		return "billing"
	case "ship", "delivery":
		return "shipping"
	case "notes", "comment", "comments", "remark", "remarks", "memo":
		return "note"
	case "homepage", "web", "www":
		return "website"
	case "curr", "ccy":
		return "currency"
	case "lang":
		return "language"
	case "cd":
		return "code"
	case "dt":
		return "date"
	case "colour":
		return "color"
	default:
		return word
	}
}

// phrase returns the standard words for a whole name, given glued, or "".
func phrase(name string) string {
	switch name {
	case "firstname", "fname", "first", "given", "givenname", "forename", "vorname", "prenom":
		return "first name"
	case "lastname", "lname", "last", "family", "familyname", "surname", "nachname":
		return "last name"
	case "fullname", "displayname":
		return "name"
	case "companyname":
		return "company"
	case "eemail", "emailaddress", "mailaddress", "emailaddr":
		return "email"
	case "phonenumber", "phoneno", "telno", "telnr":
		return "phone"
	case "mobilephone", "mobilenumber":
		return "mobile"
	case "streetaddress", "address", "addressline", "addressstreet":
		return "street"
	case "postal", "postalcode", "postalcodecode":
		return "postal code"
	case "dob", "born", "bornon", "birthday", "birthdate", "dateofbirth", "geburtsdatum":
		return "birth date"
	case "login", "username":
		return "username"
	case "unitprice":
		return "price"
	case "vatno", "vatid", "vatnumber":
		return "vat"
	case "reportsto", "supervisor", "boss":
		return "manager"
	case "websiteurl", "websitesite":
		return "website"
	default:
		return ""
	}
}

// contrast names the set of words of which a word excludes the others, or returns "".
func contrast(word string) string {
	switch word {
	case "first", "middle", "last", "nick", "maiden":
		return "part"
	case "billing", "shipping", "home", "work", "private", "business":
		return "place"
	case "phone", "fax":
		return "line"
	case "net", "gross", "cost", "list", "purchase", "sale":
		return "price"
	case "min", "max":
		return "bound"
	case "start", "end", "from", "to", "until", "birth", "hire", "due":
		return "moment"
	case "old", "new", "previous", "current":
		return "age"
	default:
		return ""
	}
}

// subject says what a table of this name is about, or returns "".
func subject(table string) string {
	switch table {
	case "customer", "cust", "client", "contact", "debtor", "person", "user", "member", "subscriber", "buyer", "kunde", "kunden":
		return "customer"
	case "account", "company", "organisation", "organization", "org", "firm", "businesspartner":
		return "company"
	case "supplier", "vendor", "creditor":
		return "supplier"
	case "employee", "staff", "worker", "personnel":
		return "employee"
	case "product", "article", "item", "material", "good", "part", "artikel":
		return "product"
	case "order", "salesorder":
		return "order"
	case "invoice", "bill":
		return "invoice"
	default:
		return ""
	}
}
