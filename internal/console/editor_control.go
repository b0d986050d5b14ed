package console

import (
	"errors"
	"net/url"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/syncline/syncline/internal/hub"
	"github.com/syncline/syncline/internal/model"
	"github.com/syncline/syncline/internal/query"
)

// longText is how many characters make a text too long for one line.
const longText = 80

// A control edits one scalar or reference.
type control struct {
	Field *model.Field
	// Path names it in the form.
	Path string
	// Now is the present value, and Text what the person wants.
	Now  query.Value
	Text string
	// Masked says that the person may not see the value, and so cannot change it here.
	Masked bool
	// Overtaken says that somebody else has changed the value too, since the person was shown it.
	Overtaken bool
	Focused   bool
	Mistake   string
	// Target is the record that a reference's text names, and Found are those that it may mean if it names none.
	Target *query.Label
	Found  []query.Record
}

func newControl(q *query.Reader, f *model.Field, path string, now query.Value) *control {
	return &control{Field: f, Path: path, Now: now, Text: textOf(now), Masked: !q.Sees(f)}
}

// textOf returns a value as the hub would take it back.
func textOf(v query.Value) string {
	if v.IsPending() {
		return strings.TrimSuffix(v.String(), " (pending)")
	}
	return v.String()
}

// Was is the present value in a form that no browser alters.
func (c *control) Was() string { return url.QueryEscape(textOf(c.Now)) }

// IsChanged reports whether the person wants another value than the present one.
func (c *control) IsChanged() bool { return c.Text != textOf(c.Now) }

// Kind says which element suits. Browsers trim or drop what does not fit an input of another type than text,
// so only a date that is sure to fit gets one.
func (c *control) Kind() string {
	switch date, err := time.Parse(time.DateOnly, c.Text); {
	case c.Field.Type == model.TypeEnum, c.Field.Type == model.TypeBoolean:
		return "select"
	case strings.ContainsAny(c.Text, "\r\n"), c.Field.Type == model.TypeText && max(utf8.RuneCountInString(c.Text), c.Field.MaxLength/4) > longText:
		return "textarea"
	case c.Field.Type == model.TypeDate && (c.Text == "" || err == nil && date.Year() > 0):
		return "date"
	}
	return "text"
}

// Options include a value that the field no longer allows, which would otherwise be replaced unasked.
func (c *control) Options() []choice {
	values := c.Field.Values
	if c.Field.Type == model.TypeBoolean {
		values = []string{"true", "false"}
	}
	values = slices.Concat([]string{""}, values)
	if !slices.Contains(values, c.Text) {
		values = append(values, c.Text)
	}
	return choices(values, c.Text)
}

// Keyboard is the inputmode. Those for numbers have no minus on some phones, and so are not used.
func (c *control) Keyboard() string {
	return map[model.Type]string{model.TypeEmail: "email", model.TypePhone: "tel", model.TypeURL: "url"}[c.Field.Type]
}

// Example shows how a value is written, where people might wonder.
func (c *control) Example() string {
	return map[model.Type]string{
		model.TypeTime: "hh:mm", model.TypeDateTime: "yyyy-mm-dd hh:mm, in UTC", model.TypeRef: "Type a name to find the " + c.Field.To,
	}[c.Field.Type]
}

// read takes the form's text if the person has changed it.
func (c *control) read(form url.Values) {
	if was, typed := posted(form, c.Path); typed != was && !c.Masked {
		c.take(was, typed)
	}
}

func (c *control) take(was, typed string) {
	c.Text = typed
	if c.Overtaken = c.IsChanged() && was != textOf(c.Now); c.Field.Type == model.TypeRef {
		return
	}
	if mistake, ok := errors.AsType[*query.Error](hub.CheckText(c.Field, typed)); ok {
		c.blame(mistake)
	}
}

// posted returns what the control at a path showed, and what it holds now. Unless it was touched, the two are the same to the byte.
func posted(form url.Values, path string) (was, typed string) {
	was, _ = url.QueryUnescape(form.Get("was." + path))
	typed = form.Get("f." + path)
	if found := form.Get("found." + path); found != "" {
		typed = found
	}
	if !form.Has("f."+path) || asSent(typed) == asSent(was) {
		return was, was
	}
	// A text keeps the kind of line ending that it had.
	if typed = strings.ReplaceAll(typed, "\r\n", "\n"); strings.Contains(was, "\r\n") {
		typed = strings.ReplaceAll(typed, "\n", "\r\n")
	}
	return was, typed
}

// asSent takes out of a text the differences that come of the way through a page and its form.
func asSent(text string) string {
	return strings.NewReplacer("\r\n", "\n", "\r", "\n", "\x00", "\uFFFD").Replace(text)
}

func (c *control) blame(mistake *query.Error) {
	c.Mistake = sentenceAbout(mistake.What) + " " + sentence(mistake.Remedy)
}

// sentenceAbout is sentence for a text that starts with a field's name, which keeps its case.
func sentenceAbout(text string) string {
	if strings.HasPrefix(text, "the ") || strings.HasPrefix(text, "item ") || strings.HasPrefix(text, "in ") {
		return sentence(text)
	}
	return text + "."
}
