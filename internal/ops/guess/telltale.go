package guess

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

// saysWhose reports whether a meaning makes a value somebody else's, or that of one purpose among several.
func saysWhose(meaning words) bool {
	return meaning.has("manager", "owner", "customer", "parent", "referrer", "emergency", "billing", "shipping", "secondary", "alt", "other", "old")
}
