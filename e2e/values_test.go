package e2e_test

import (
	"encoding/json"
	"testing"
)

const valuesConfig = `
version: 1
domains:
  payment:
    fields: {serial_no: integer, amount: decimal, due: date, paid: datetime}
sources:
  berlin:
    connector: sqlite
    dsn: ${DSN1}
    timezone: Europe/Berlin
    mappings:
      payment: {table: payment, key: id}
  utc:
    connector: postgres
    dsn: ${DSN2}
    mappings:
      payment: {table: payment, key: id}
  honolulu:
    connector: mysql
    dsn: ${DSN3}
    timezone: Pacific/Honolulu
    mappings:
      payment: {table: payment, key: id}
`

func TestNumbersStayExactAndTimesKeepTheirInstant(t *testing.T) {
	t.Parallel()
	berlin := newSQLite(t).exec("CREATE TABLE payment (id {serial}, serial_no INTEGER, amount TEXT, due DATE, paid DATETIME)",
		"INSERT INTO payment VALUES (1, 9007199254740993, '12.000000000000000001', '2024-02-29', '2024-07-01 00:30:00')")
	utc := newPostgres(t).exec("CREATE TABLE payment (id {serial}, serial_no bigint, amount numeric, due date, paid timestamptz)")
	honolulu := newMariaDB(t).exec("CREATE TABLE payment (id {serial}, serial_no BIGINT, amount DECIMAL(40, 18), due DATE, paid DATETIME)")
	h := newHub(t, valuesConfig, berlin, utc, honolulu)

	syncAndWant := func(serial, amount, due, inBerlin, inUTC, inHonolulu string) {
		t.Helper()
		h.sync()
		same := serial + "|" + amount + "|" + due + "|"
		berlin.want("SELECT serial_no, amount, due || '', paid || '' FROM payment", same+inBerlin)
		utc.want(`SELECT serial_no, amount, due::text, to_char(paid AT TIME ZONE 'UTC', 'YYYY-MM-DD"T"HH24:MI:SSZ') FROM payment`, same+inUTC)
		honolulu.want("SELECT serial_no, amount, due, paid FROM payment", same+inHonolulu)
		equal(t, "the fields", h.get("payment", "berlin:1").Fields, map[string]any{"serial_no": json.Number(serial), "amount": amount, "due": due, "paid": inUTC})
	}

	// Berlin is two hours ahead of UTC in summer and one in winter. Honolulu is always ten behind.
	syncAndWant("9007199254740993", "12.000000000000000001", "2024-02-29", "2024-07-01 00:30:00", "2024-06-30T22:30:00Z", "2024-06-30 12:30:00")

	utc.exec("UPDATE payment SET serial_no = 9223372036854775807, due = '2025-01-01'")
	honolulu.exec("UPDATE payment SET amount = -99999999999999999999.000000000000000009, paid = '2024-12-31 20:00:00'")
	syncAndWant("9223372036854775807", "-99999999999999999999.000000000000000009", "2025-01-01", "2025-01-01 07:00:00", "2025-01-01T06:00:00Z", "2024-12-31 20:00:00")
}
