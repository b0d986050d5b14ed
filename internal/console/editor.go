package console

import (
	"errors"
	"net/url"
	"slices"
	"strings"

	"github.com/syncline/syncline/internal/hub"
	"github.com/syncline/syncline/internal/model"
	"github.com/syncline/syncline/internal/query"
)

// editorButton is the name of the buttons that only have an editor shown again, such as with room for another item.
const editorButton = "editor"

// An editor is the part of a form that gives fields new values. The template "editor" shows it.
//
// It is always made from the values as they are now. The form has what each control showed beside what it holds, so reading
// one lays just the person's changes over them. A value that was not touched is never sent back, however old the page is.
type editor struct {
	Fields []*editorField
	reader *query.Reader
	// pressed is the value of the editor's own button that sent the form, if one did.
	pressed string
}

// An editorField has a control, or for a collection its items.
type editorField struct {
	*model.Field
	// Group is set in the first field of one.
	Group   string
	Control *control
	Items   *itemList
	// Pin is nil where nothing can be pinned.
	Pin *pinBox
}

// A pinBox is the checkbox of the fields that survive as one.
type pinBox struct {
	Was, Is bool
	// With names the others that it holds.
	With []string
}

func newEditor(q *query.Reader, fields []*model.Field, values query.Fields) *editor {
	e := &editor{reader: q}
	var lastGroup string
	for _, f := range fields {
		field := &editorField{Field: f}
		if group := groupOf(f); group != lastGroup {
			field.Group, lastGroup = group, group
		}
		if value := values.Get(f.Name); f.Type == model.TypeCollection {
			field.Items = newItemList(q, f, value)
		} else {
			field.Control = newControl(q, f, f.Name, value)
		}
		e.Fields = append(e.Fields, field)
	}
	return e
}

func groupOf(f *model.Field) string { return f.Name[:max(strings.LastIndex(f.Name, "."), 0)] }

// Label is the field's name within its group.
func (f *editorField) Label() string { return f.Name[strings.LastIndex(f.Name, ".")+1:] }

// InGroup reports whether the field is in one.
func (f *editorField) InGroup() bool { return f.Label() != f.Name }

// offerPins gives the fields checkboxes, of which those of some are ticked.
func (e *editor) offerPins(pinned []string) {
	for _, f := range e.Fields {
		if f.Unit[0] != f.Field {
			continue
		}
		is := slices.ContainsFunc(f.Unit, func(member *model.Field) bool { return slices.Contains(pinned, member.Name) })
		f.Pin = &pinBox{Was: is, Is: is}
		for _, member := range f.Unit[1:] {
			f.Pin.With = append(f.Pin.With, member.Name)
		}
	}
}

// read takes in a form, and notes the mistakes that show without asking the hub.
func (e *editor) read(form url.Values) {
	e.pressed = form.Get(editorButton)
	for _, f := range e.Fields {
		if f.Items != nil {
			f.Items.read(form, e.pressed)
		} else {
			f.Control.read(form)
		}
		if is := slices.Contains(form["pin"], f.Name); f.Pin != nil && is != slices.Contains(form["was-pin"], f.Name) {
			f.Pin.Is = is
		}
	}
}

// isReady reports whether the form was sent to be acted on, and has no known mistake.
func (e *editor) isReady() bool { return e.pressed == "" && e.Mistakes() == 0 }

// Mistakes counts those that the editor shows.
func (e *editor) Mistakes() (n int) {
	for _, c := range e.controls() {
		if c.Mistake != "" {
			n++
		}
	}
	for _, f := range e.Fields {
		if f.Items != nil && f.Items.Mistake != "" {
			n++
		}
	}
	return n
}

// controls returns all that are shown.
func (e *editor) controls() []*control {
	var all []*control
	for _, f := range e.Fields {
		if f.Items == nil {
			all = append(all, f.Control)
			continue
		}
		for _, it := range f.Items.Shown() {
			all = append(all, it.Cells...)
		}
	}
	return all
}

// assignments returns the values of the fields that the person has changed.
func (e *editor) assignments() []hub.Assignment {
	var all []hub.Assignment
	for _, f := range e.Fields {
		switch {
		case f.Items != nil && f.Items.isChanged():
			all = append(all, hub.Assignment{Field: f.Name, Value: f.Items.array()})
		case f.Items == nil && f.Control.IsChanged():
			all = append(all, hub.Assignment{Field: f.Name, Value: f.Control.Text})
		}
	}
	return all
}

// edit returns all that the person has changed.
func (e *editor) edit() hub.Edit {
	edit := hub.Edit{Values: e.assignments()}
	for _, f := range e.Fields {
		switch {
		case f.Pin == nil || f.Pin.Is == f.Pin.Was:
		case f.Pin.Is:
			edit.Pin = append(edit.Pin, f.Name)
		default:
			edit.Unpin = append(edit.Unpin, f.Name)
		}
	}
	return edit
}

// blame puts the hub's refusal of a value beside its field. It reports false for any other error.
func (e *editor) blame(err error) bool {
	mistake, ok := errors.AsType[*query.Error](err)
	if !ok {
		return false
	}
	for _, f := range e.Fields {
		switch rest, inside := strings.CutPrefix(mistake.At+".", f.Name+"."); {
		case !inside:
		case f.Items != nil:
			f.Items.blame(strings.TrimSuffix(rest, "."), mistake)
			return true
		default:
			f.Control.blame(mistake)
			return true
		}
	}
	return false
}
