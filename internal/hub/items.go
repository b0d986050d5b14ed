package hub

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/syncline/syncline/internal/model"
	"github.com/syncline/syncline/internal/query"
)

// opMember is where an item has its operation, unless a field has that name.
const opMember = "op"

// collection returns what a JSON array makes of a collection.
func (r reading) collection(ctx context.Context, f *model.Field, text string) (model.Value, error) {
	objects, ok := parseArray(text)
	if !ok {
		return model.Value{}, &query.Error{What: f.Name + " is a collection, and takes a JSON array of objects", Remedy: howToWriteItems(f)}
	}
	before := f.Collect(r.current(f).Items())
	stated := make([]model.StatedItem, len(objects))
	for i, object := range objects {
		item := itemReading{reading: r, of: f}
		if err := item.read(ctx, object); err != nil {
			return model.Value{}, inItem(f, i, err)
		}
		stated[i] = item.StatedItem
	}
	if err := r.complete(f, before, stated); err != nil {
		return model.Value{}, err
	}
	after, err := f.Apply(before, stated)
	if err != nil {
		return model.Value{}, &query.Error{What: fmt.Sprintf("in %s, %v", f.Name, err), Remedy: howToWriteItems(f)}
	}
	olds := before.ItemsByKey()
	for i, it := range stated {
		old := olds[keyOf(f, i, it.Item)]
		if _, known := olds[old.Key]; it.Op == model.DeleteItem && !known {
			return model.Value{}, &query.Error{What: fmt.Sprintf("item %d of %s deletes one that the record does not have", i+1, f.Name), Remedy: "`syncline get` lists its items"}
		}
		if err := checkItem(f, old, it); err != nil {
			return model.Value{}, inItem(f, i, err)
		}
	}
	return after, nil
}

func inItem(f *model.Field, i int, err error) error {
	return at(strconv.Itoa(i+1), within(fmt.Sprintf("item %d of %s", i+1, f.Name), err))
}

func parseArray(text string) (objects []map[string]any, ok bool) {
	// The decoder would quietly make U+FFFD of what is not UTF-8.
	if !utf8.ValidString(text) || !json.Valid([]byte(text)) {
		return nil, false
	}
	dec := json.NewDecoder(strings.NewReader(text))
	dec.UseNumber()
	err := dec.Decode(&objects)
	return objects, err == nil && objects != nil
}

func howToWriteItems(f *model.Field) string {
	names := f.ItemKey
	if len(names) == 0 {
		names = []string{f.Items[0].Name}
	}
	return fmt.Sprintf(`write it as in '%s=[{"%s": …}]'`, f.Name, strings.Join(names, `": …, "`))
}

func keyOf(f *model.Field, i int, it model.Item) string {
	if len(f.ItemKey) == 0 {
		return strconv.Itoa(i + 1)
	}
	return f.KeyOf(it)
}

// complete gives the items the fields that they leave out. One with a key keeps those, as it does when a source
// lacks them. Nothing says which item of a list is meant, so there they are cleared.
func (r reading) complete(f *model.Field, before model.Value, stated []model.StatedItem) error {
	olds := before.ItemsByKey()
	for i, it := range stated {
		old := olds[keyOf(f, i, it.Item)]
		switch {
		case it.IsEmpty() && it.Op == "":
			return &query.Error{What: fmt.Sprintf("item %d of %s is empty", i+1, f.Name), Remedy: "give it a value, or leave it out"}
		case it.Op != "" && r.rec == nil:
			return &query.Error{What: "the row has no record yet, whose " + f.Name + " an op could change", Remedy: "give all the items, without op"}
		case len(f.ItemKey) > 0:
			stated[i].Item = it.Over(old)
		default:
			for _, part := range f.Items {
				if !old.Value(part).IsEmpty() {
					stated[i].Item = stated[i].With(part, it.Value(part).OrEmpty())
				}
			}
		}
	}
	return nil
}

// checkItem judges the values that an item changes, so that one which a source gave does not stand in the way.
func checkItem(f *model.Field, old model.Item, it model.StatedItem) error {
	if it.Op == model.DeleteItem {
		return nil
	}
	changed := func(name string) bool {
		part := f.ItemDomain().Field(name)
		return old.Key == "" || !old.Value(part).Equal(it.Value(part))
	}
	for _, part := range f.Items {
		switch v := it.Value(part); {
		case !changed(part.Name):
		case part.Required && v.IsEmpty():
			return &query.Error{What: part.Name + " is required", Remedy: "give it a value", At: part.Name}
		case part.Bounds(v) != nil:
			return badValue(part.Name, part.Bounds(v).Error())
		}
	}
	for _, part := range f.Items {
		if part.Check == nil || it.Value(part).IsEmpty() || !changed(part.Name) && !slices.ContainsFunc(part.Check.Fields(), changed) {
			continue
		}
		switch holds, err := part.Check.Eval(model.Inputs{
			Now:      time.Now().UTC(),
			Field:    func(name string) model.Value { return it.Value(f.ItemDomain().Field(name)) },
			Variable: func(string) model.Value { return it.Value(part) },
		}); {
		case err != nil:
			return badValue(part.Name, fmt.Sprintf("not fit for its check: %v", err))
		case !holds.Equal(model.Bool(true)):
			return badValue(part.Name, "against its check: "+part.Check.Text)
		}
	}
	return nil
}

// An itemReading gathers the values of one object in the array.
type itemReading struct {
	reading
	model.StatedItem
	of *model.Field
}

func (r *itemReading) read(ctx context.Context, object map[string]any) error {
	if op, given := object[opMember]; given && len(r.of.ItemDomain().Named(opMember)) == 0 {
		r.Op = model.ItemOp(fmt.Sprint(op))
		delete(object, opMember)
	}
	return r.group(ctx, "", object)
}

func (r *itemReading) group(ctx context.Context, prefix string, members map[string]any) error {
	// In order, so that the same text always has the same fault.
	for _, name := range slices.Sorted(maps.Keys(members)) {
		if err := r.member(ctx, prefix+name, members[name]); err != nil {
			return err
		}
	}
	return nil
}

func (r *itemReading) member(ctx context.Context, name string, value any) error {
	fields, err := query.FieldsNamed(r.of.ItemDomain(), name)
	if err != nil {
		return err
	}
	var text string
	switch v := value.(type) {
	case nil:
	case string, json.Number, bool:
		text = fmt.Sprint(v)
	case map[string]any:
		if fields[0].Name != name {
			return r.group(ctx, name+".", v)
		}
		if text, _ = v[query.PendingMember].(string); text == "" || fields[0].Type != model.TypeRef {
			return &query.Error{What: name + " takes a single value, not an object", Remedy: howToWrite(fields[0], "")}
		}
	default:
		return &query.Error{What: name + " takes no list", Remedy: howToWrite(fields[0], "")}
	}
	if text != "" && fields[0].Name != name {
		return groupGivenValue(name, fields)
	}
	for _, f := range fields {
		if !r.Value(f).IsNone() {
			return givenTwice(f)
		}
		v, err := r.single(ctx, f, r.current(r.of), text)
		if err != nil {
			return at(f.Name, err)
		}
		r.Item = r.With(f, v)
	}
	return nil
}
