package e2e_test

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"reflect"
	"testing"
	"time"

	"github.com/syncline/syncline/connector"
	"github.com/syncline/syncline/internal/golden"
	"github.com/syncline/syncline/internal/model"
	"github.com/syncline/syncline/internal/store/codec"
)

// drawnBlobs have every part filled at random, since no story reaches every state of a link.
type drawnBlobs struct {
	Records, Entries, Cases, Rows [][]byte
	// Parts has, for each path such as Record.Links.Late, a digest of what the release read there in all blobs.
	Parts map[string]string
}

func TestEveryPartOfAReleasedBlobIsReadAsItWas(t *testing.T) {
	t.Parallel()
	for _, from := range releases(t) {
		var blobs drawnBlobs
		check(t, json.Unmarshal([]byte(readFile(t, filepath.Join(from, "blobs.json"))), &blobs))
		today := blobs.read(t)
		underNewName := map[string]bool{}
		for path, digest := range today {
			if _, had := blobs.Parts[path]; !had {
				underNewName[digest] = true
			}
		}
		for path, want := range blobs.Parts {
			if got, has := today[path]; has && got != want || !has && !underNewName[want] {
				t.Errorf("%s: %s is not read as the release wrote it", from, path)
			}
		}
	}
}

func (b drawnBlobs) read(t *testing.T) map[string]string {
	parts := blobParts{}
	note := func(path string, v any, err error) {
		check(t, err)
		parts.note(path, reflect.ValueOf(v))
	}
	for i := range b.Records {
		rec, err := codec.DecodeRecord(1, b.Records[i])
		note("Record", rec, err)
		var entry golden.Entry
		note("Entry", &entry, codec.DecodeEntry(b.Entries[i], &entry))
		c, err := codec.DecodeCase(1, b.Cases[i])
		note("Case", c, err)
		rows, err := codec.DecodeRows(b.Rows[i])
		note("Rows", rows, err)
	}
	digests := map[string]string{}
	for path, values := range parts {
		digests[path] = fmt.Sprintf("%.4x", sha256.Sum256(values))
	}
	return digests
}

// blobParts has the values that were found at each path.
type blobParts map[string][]byte

func (p blobParts) note(path string, v reflect.Value) {
	add := func(values ...any) { p[path] = fmt.Appendln(p[path], values...) }
	switch x := v.Interface().(type) {
	case time.Time:
		add(x.UnixMicro())
	case model.Value:
		if add(int(x.Kind())); x.Kind() == model.KindRef {
			p.note("Ref", reflect.ValueOf(x.Ref()))
		} else if x.Kind() == model.KindItems {
			p.note("Items", reflect.ValueOf(x.Items()))
		} else {
			add(x.Text())
		}
	case connector.Value:
		if add(int(x.Kind())); x.Kind() == connector.KindRows {
			p.note("Children", reflect.ValueOf(x.Rows()))
		} else {
			add(x.Text())
		}
	default:
		p.noteByKind(path, v, add)
	}
}

func (p blobParts) noteByKind(path string, v reflect.Value, add func(...any)) {
	switch kind := v.Kind(); {
	case kind == reflect.Struct:
		for field, value := range v.Fields() {
			p.note(path+"."+field.Name, value)
		}
	case kind == reflect.Pointer:
		if add(v.IsNil()); !v.IsNil() {
			p.note(path, v.Elem())
		}
	case kind == reflect.Slice:
		add(v.Len())
		for i := range v.Len() {
			p.note(path, v.Index(i))
		}
	case kind == reflect.Map:
		for key, value := range v.Seq2() { // There is at most one.
			add(key.String())
			p.note(path, value)
		}
	case v.CanInt(): // Not as a String method has it, which may change.
		add(v.Int())
	case v.CanUint():
		add(v.Uint())
	case kind == reflect.String:
		add(v.String())
	default:
		add(v.Interface())
	}
}

func drawBlobs(t *testing.T) (b drawnBlobs) {
	d := drawer{rand.New(rand.NewPCG(1, 1))}
	for range 40 {
		b.Records = append(b.Records, codec.EncodeRecord(new(drawn[golden.Record](d))))
		b.Entries = append(b.Entries, codec.EncodeEntry(new(drawn[golden.Entry](d))))
		b.Cases = append(b.Cases, codec.EncodeCase(new(drawn[golden.Case](d))))
		b.Rows = append(b.Rows, codec.EncodeRows(drawn[[]connector.Row](d)))
	}
	b.Parts = b.read(t)
	return b
}

// A drawer draws from few values, since a blob leaves out what is zero, or equals the golden value.
type drawer struct{ *rand.Rand }

func drawn[T any](d drawer) (v T) {
	d.fill(reflect.ValueOf(&v).Elem())
	return v
}

func (d drawer) fill(v reflect.Value) {
	switch p := v.Addr().Interface().(type) {
	case *time.Time:
		*p = []time.Time{{}, time.UnixMicro(1), time.UnixMicro(300)}[d.IntN(3)]
	case *model.Value:
		*p = []model.Value{
			{}, model.Empty(), model.Text("7"), model.Number("7"), model.Bool(true), model.RefTo(drawn[model.Ref](d)),
			model.Items([]model.Item{{Key: drawn[string](d), Values: []model.Value{model.Text("a")}}}),
		}[d.IntN(7)]
	case *connector.Value:
		*p = []connector.Value{
			{}, connector.Null(), connector.Text("7"), connector.Number("7"), connector.Bool(true), connector.Bytes([]byte("b")),
			connector.Rows([]connector.Row{{Key: drawn[connector.Key](d), Values: []connector.Value{connector.Text("a")}}}),
		}[d.IntN(7)]
	default:
		d.fillByKind(v)
	}
}

func (d drawer) fillByKind(v reflect.Value) {
	switch v.Kind() {
	case reflect.Struct:
		for _, field := range v.Fields() {
			d.fill(field)
		}
	case reflect.Pointer:
		if d.IntN(3) > 0 {
			v.Set(d.element(v.Type()))
		}
	case reflect.Slice:
		for range d.IntN(3) {
			v.Set(reflect.Append(v, d.element(v.Type().Elem())))
		}
	case reflect.Map:
		if v.Set(reflect.MakeMap(v.Type())); d.IntN(2) > 0 {
			v.SetMapIndex(d.element(v.Type().Key()), d.element(v.Type().Elem()))
		}
	case reflect.Bool:
		v.SetBool(d.IntN(2) > 0)
	case reflect.String:
		v.SetString([]string{"", "a", "b"}[d.IntN(3)])
	default:
		v.Set(reflect.ValueOf(d.IntN(3)).Convert(v.Type()))
	}
}

// element is never nil.
func (d drawer) element(typ reflect.Type) reflect.Value {
	if typ.Kind() == reflect.Pointer {
		return d.element(typ.Elem()).Addr()
	}
	v := reflect.New(typ).Elem()
	d.fill(v)
	return v
}
