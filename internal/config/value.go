package config

import (
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/syncline/syncline/connector"
	"github.com/syncline/syncline/internal/suggest"
)

// A value is what the config has for one key, or has not.
//
// Its methods read it as one type or another. They report what does not fit and return the
// fallback, as they do for a key that is not given, so that callers need no error handling.
type value struct {
	doc  *document
	name string
	line int
	node *node
}

func (v value) given() bool { return v.node != nil }

func (v value) is(s shape) bool { return v.given() && v.node.shape == s }

func (v value) fail(what, remedy string) { v.doc.fail(v.line, what, remedy) }

// quoted returns a scalar for a message: as written, so that no variable's value is ever shown.
func (v value) quoted() string { return strconv.Quote(v.node.text) }

// expect reports whether v is given and has a shape, and complains if it has another.
func (v value) expect(s shape, description, remedy string) bool {
	switch {
	case !v.given() || v.is(s):
	case v.is(shapeMissing), v.is(shapeNull):
		v.fail(v.name+" has no value", "give it "+description+", or remove it")
	default:
		v.fail(v.name+" must be "+description, remedy)
	}
	return v.is(s)
}

// scalar returns any text, even none.
func (v value) scalar() (string, bool) {
	if !v.expect(shapeScalar, "a single value", "write one value after the colon, in quotes if it holds brackets") {
		return "", false
	}
	return v.expand()
}

// text returns text that is not blank.
func (v value) text() (string, bool) {
	s, ok := v.scalar()
	if ok && strings.TrimSpace(s) == "" {
		v.fail(v.name+" is empty", "give it a value, or remove it")
		return "", false
	}
	return s, ok
}

func (v value) textOr(fallback string) string {
	if s, ok := v.text(); ok {
		return s
	}
	return fallback
}

// oneOf returns one of the known names of some kind of thing.
func (v value) oneOf(kind string, known []string) (string, bool) {
	s, ok := v.text()
	if ok && !slices.Contains(known, s) {
		v.fail(fmt.Sprintf("unknown %s %s", kind, v.quoted()), suggest.Remedy(s, known))
		return "", false
	}
	return s, ok
}

// An option is one of the words that a setting takes, and its meaning.
type option[T any] struct {
	word    string
	meaning T
}

func choose[T any](v value, fallback T, options []option[T]) T {
	words := make([]string, len(options))
	for i, o := range options {
		words[i] = o.word
	}
	s, ok := v.text()
	if i := slices.Index(words, s); i >= 0 {
		return options[i].meaning
	}
	if ok {
		v.fail(fmt.Sprintf("%s cannot be %s", v.name, v.quoted()), suggest.Remedy(s, words))
	}
	return fallback
}

// convert returns v as parse reads it, or else complains that it must be as described.
func convert[T any](v value, fallback T, description, example string, parse func(string) (T, bool)) T {
	s, ok := v.text()
	if !ok {
		return fallback
	}
	x, ok := parse(s)
	if !ok {
		v.fail(fmt.Sprintf("%s must be %s, not %s", v.name, description, v.quoted()), fmt.Sprintf("for example, `%s: %s`", v.name, example))
		return fallback
	}
	return x
}

func (v value) boolean() bool { return convert(v, false, "true or false", "true", parseBoolean) }

func parseBoolean(s string) (b, ok bool) {
	switch strings.ToLower(s) {
	case "true", "yes", "on":
		return true, true
	case "false", "no", "off":
		return false, true
	default:
		return false, false
	}
}

func (v value) integer() int {
	return convert(v, 0, "a whole number", "10", func(s string) (int, bool) {
		n, err := strconv.Atoi(s)
		return n, err == nil
	})
}

func (v value) count(fallback int) int {
	return convert(v, fallback, "a whole number above zero", "20", positive)
}

func positive(s string) (int, bool) {
	n, err := strconv.Atoi(s)
	return n, err == nil && n > 0
}

// webURL returns the address of an HTTP service. It is never quoted, since even the file may hold a token in it.
func (v value) webURL() string {
	s, ok := v.text()
	s = strings.TrimSpace(s)
	if u, err := url.Parse(s); ok && (err != nil || u.Scheme != "http" && u.Scheme != "https" || u.Hostname() == "") {
		v.fail(v.name+" is not an HTTP URL", "write one that starts with https:// or http:// and names a host")
	}
	return s
}

var plainNumber = regexp.MustCompile(`^-?(0|[1-9]\d*)(\.\d+)?$`)

// cell returns a constant that stands for the content of a column.
// Only plain spellings are numbers and booleans, so 007, 1e3 and NO stay text.
func (v value) cell() connector.Value {
	if v.is(shapeNull) {
		return connector.Null()
	}
	s, ok := v.scalar()
	switch {
	case !ok:
		return connector.Value{}
	case v.node.bare && plainNumber.MatchString(s):
		return connector.Number(s)
	case v.node.bare && (strings.EqualFold(s, "true") || strings.EqualFold(s, "false")):
		return connector.Bool(strings.EqualFold(s, "true"))
	default:
		return connector.Text(s)
	}
}
