package codec_test

import (
	"encoding/binary"
	"errors"
	"hash/crc32"
	"strings"
	"testing"
	"time"

	"github.com/syncline/syncline/connector"
	"github.com/syncline/syncline/internal/golden"
	"github.com/syncline/syncline/internal/model"
	"github.com/syncline/syncline/internal/store/codec"
)

// Stores hold blobs like these. If one no longer reads, the change needs a new format.
func TestFormat1StaysReadable(t *testing.T) {
	at := time.UnixMicro(300).UTC()
	bob := model.Text("Bob")

	records.reads(t, &golden.Record{
		Domain: 1, Version: 2, Created: at, LastLink: 1, LastEntry: 9,
		Fields: []golden.Field{{Value: bob, Origin: golden.Origin{Version: 2, Mapping: 3, Link: 1, Edited: true}}},
		Links: []*golden.Link{{
			No: 1, Mapping: 3, Key: "k", State: golden.Linked, Touched: 5, Cleanup: true,
			Flight: &golden.Flight{Ticket: golden.Ticket{Record: 4, Link: 1}, Purpose: golden.ToUpdate, Version: 2, Lost: true},
			Fields: []golden.Memory{{
				Column: 1, Base: 1, StandsFor: bob, Said: model.Number("7"),
				Sent: &golden.Sent{Value: bob, Raw: connector.Text("Bo"), Version: 2, Stage: golden.Again, Tries: 1},
			}},
			Held: []connector.Value{connector.Text("Bob"), connector.Null()},
		}},
		Index: golden.Index{Marks: []golden.Mark{{Mapping: 3, State: golden.Due}}, Matches: []golden.MatchKey{6}},
	},
		"\x01\x01\x02\xac\x02\x00\x00\x00\x01\x09", // The format, and the record's own numbers.
		"\x01\x00\x02\x03Bob\x02\x03\x01\x01",      // Its field.
		"\x01\x01\x03\x01k\x02\x00\x05\x00\x11",    // Its link,
		"\x04\x01\x02\x02\x01",                     // with a flight,
		"\x01\x25\x01\x03\x017",                    // a memory,
		"\x0b\x03\x02Bo\x04\x01\x00",               // an open write,
		"\x02\x13\x01",                             // and two held values.
		"\x01\x03\x06\x01\x06\x00\x00",             // Its index,
		"\x00",                                     // and no consents.
	)

	entries.reads(t, &golden.Entry{
		At: at, Op: golden.Updated, Version: 2, Mapping: 3, Key: "k", User: "ada", Link: 7, LinkIs: golden.Linked, Undo: true,
		Changes:  []golden.Change{{Field: 1, Old: model.Empty(), New: model.RefTo(model.Ref{Record: 4}), Rule: golden.Latest, Displaced: golden.Origin{Version: 1, Mapping: 3, Link: 7}, Ruled: 8}},
		Refusals: []golden.Refusal{{Field: 2, Value: connector.Number("7"), Rule: golden.Invalid, Reason: "no"}},
		Unsaid:   []golden.Retraction{{Link: 7, Field: 1, At: 9, Value: model.Items([]model.Item{{Key: "i", Values: []model.Value{model.Bool(true)}}})}},
	},
		"\x01\xac\x02\x02\x02\x03\x01k\x03ada\x00\x07\x00\x02\x00\x00",
		"\x01\x1d\x02\x01\x05\x04\x00\x00\x01\x03\x07\x00\x08",
		"\x01\x02\x04\x017\x06\x02no\x00\x00",
		"\x01\x07\x01\x06\x01\x01i\x01\x04\x01\x09\x00\x20",
	)

	cases.reads(t, &golden.Case{
		Cause: golden.Brake, Reason: "why", Opened: at, Domain: 1, Mapping: 3, Key: "k", Candidates: []model.RecordID{4, 5},
		Data: []golden.Cell{{Column: "c", Value: connector.Bytes([]byte{0xff})}}, Outcome: golden.Retry, Closed: at, By: "ada",
	},
		"\x01\x05brake\x03why\xac\x02\x01\x03\x01k\x00\x00\x00",
		"\x02\x04\x05",
		"\x01\x01c\x05\x01\xff\x00\x00\x00\x00",
		"\x05retry\xac\x02\x03ada",
	)
}

func (f format[T]) reads(t *testing.T, want *T, parts ...string) {
	t.Helper()
	got, err := f.decode(sealed(strings.Join(parts, "")), want)
	if d := diff(want, got); err != nil || d != "" {
		t.Errorf("error %v, (-want +got):\n%s", err, d)
	}
}

func TestANumberTooLargeForItsFieldIsDamage(t *testing.T) {
	const op258 = "\x82\x02"
	err := codec.DecodeEntry(sealed("\x01\x00"+op258+strings.Repeat("\x00", 12)), &golden.Entry{})
	if !errors.Is(err, codec.ErrDamaged) {
		t.Errorf("got %v", err)
	}
}

func TestAValueThatEveryLinkAgreesOnIsStoredOnce(t *testing.T) {
	name := model.Text("Northwind Traders")
	link := &golden.Link{
		Held:   []connector.Value{connector.Text(name.Text())},
		Fields: []golden.Memory{{Column: 1, StandsFor: name, Said: name, Sent: &golden.Sent{Value: name, Raw: connector.Text(name.Text())}}},
	}
	blob := codec.EncodeRecord(&golden.Record{Fields: []golden.Field{{Value: name}}, Links: []*golden.Link{link, link}})
	if n := strings.Count(string(blob), name.Text()); n != 1 {
		t.Errorf("the name is stored %d times", n)
	}
}

// sealed returns a blob with the right checksum.
func sealed(content string) []byte {
	return binary.LittleEndian.AppendUint32([]byte(content), crc32.ChecksumIEEE([]byte(content)))
}

func TestAnyFlippedBitIsDamage(t *testing.T) {
	blob := codec.EncodeRecord(&golden.Record{Fields: []golden.Field{{Value: model.Text("Bob")}}})
	for bit := range 8 * len(blob) {
		blob[bit/8] ^= 1 << (bit % 8)
		if _, err := codec.DecodeRecord(1, blob); !errors.Is(err, codec.ErrDamaged) {
			t.Fatalf("bit %d: got %v", bit, err)
		}
		blob[bit/8] ^= 1 << (bit % 8)
	}
}
