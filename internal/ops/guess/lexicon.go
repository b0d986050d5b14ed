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
	case "account", "company", "organisation", "organization", "org", "firm":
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

// isBookkeeping reports whether a table is a program's own notes. Every database of one framework has
// the same, and to sync them would break each.
func isBookkeeping(table words) bool {
	return table.has("migration", "flyway", "alembic", "goose", "databasechangelog", "databasechangeloglock", "django", "syncline") ||
		table.endsIn("log", "audit", "history", "session", "cache", "token", "queue", "outbox", "lock", "metadata", "setting", "config") ||
		table.is("schemaversion", "schemainfo", "failedjob", "sequence", "passwordreset")
}

func isSecret(name words) bool {
	return name.has("password", "passwd", "passwort", "pwd", "pw", "pass", "passphrase", "passcode", "hash", "hashed", "digest", "salt",
		"secret", "token", "otp", "totp", "mfa", "pin", "cvv", "cvc", "credential", "credentials", "encrypted", "apikey", "jwt") ||
		name.endsIn("key") && name.has("api", "private", "access", "session", "auth", "activation") ||
		name.has("card", "cc") && name.endsIn("number", "no", "num") ||
		name.has("recovery", "reset", "security") && name.endsIn("code", "codes", "answer", "stamp") ||
		name.is("passwordhash", "passhash", "pwhash", "userpassword", "accesstoken")
}

// isPrivilege reports whether a column says what someone may do in its own system.
func isPrivilege(name words) bool {
	return name.has("admin", "superuser", "permission", "permissions", "privileges") || name.is("isstaff")
}

// auditCore returns the name of a stamp without the words that all stamps have.
func auditCore(name words) words {
	return name.without("at", "on", "by", "date", "dt", "time", "datetime", "ts", "timestamp", "stamp", "utc", "gmt",
		"last", "row", "record", "sys", "system", "is", "flag", "id", "user", "when", "ms", "unix", "epoch")
}

func saysChanged(name words) bool {
	return auditCore(name).is("updated", "update", "upd", "modified", "modify", "modification", "mod", "changed", "change", "edited",
		"write", "mtime", "lastmod", "lastmodified", "lastupdate", "lastupdated", "updatedat", "modifiedat", "modifieddate", "modstamp")
}

func saysCreated(name words) bool {
	return auditCore(name).is("created", "create", "creation", "inserted", "insert", "added", "ctime", "createdat", "createddate",
		"synced", "sync", "imported", "version", "rowversion", "lockversion", "etag", "revision", "createdby", "updatedby", "modifiedby") ||
		name.is("timestamp", "ts", "stamp") || name.has("last") && name.has("login", "seen", "sign")
}

func saysDeleted(name words) bool {
	return auditCore(name).without("soft").is("deleted", "delete", "del", "removed", "isdeleted", "deletedat", "discarded", "trashed")
}

// saysID reports whether a name is that of a number which means something only in its own system.
func saysID(name words) bool {
	return name.endsIn("id", "uuid", "guid", "rowguid", "rowid", "uid", "oid", "pk", "fk") && !name.has("tax", "vat", "national", "passport")
}

// saysIdentifier reports whether a meaning is that of a code by which people tell records apart.
func saysIdentifier(meaning words) bool {
	return meaning.is("no", "code", "ref", "reference", "username", "slug", "isocode", "iso", "taxid", "taxno", "nationalid", "serialno") ||
		meaning.has("sku", "ean", "gtin", "upc", "isbn", "vat", "barcode", "iban", "ssn", "duns", "vin") && !meaning.has("rate", "amount") ||
		len(meaning) == 2 && subject(meaning[0]) != "" && meaning.endsIn("no", "code")
}

// saysLocal reports whether a meaning is one that each system fills from a list of its own.
func saysLocal(meaning words) bool {
	return meaning.endsIn("status", "type", "kind", "role", "level", "class", "stage", "flag", "flags", "mode")
}
