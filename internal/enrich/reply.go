package enrich

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strconv"
	"unicode/utf8"

	"github.com/syncline/syncline/internal/golden"
	"github.com/syncline/syncline/internal/model"
	"github.com/syncline/syncline/internal/post"
	"github.com/syncline/syncline/internal/suggest"
)

const expected = `it must be 200 with {"fields": {…}}, or 204`

// read returns the values that a reply sets. Quote makes the service's own words fit for an error.
func read(call golden.Call, reply post.Reply, quote func(string) string) ([]golden.Statement, error) {
	if reply.Status == http.StatusNoContent {
		return nil, nil
	}
	fields, err := fieldsOf(reply, call.Service().MaxReply)
	r := &reading{domain: call.Domain, quote: quote}
	if err == nil {
		err = r.group("", fields)
	}
	if err != nil {
		return nil, fmt.Errorf("the service's reply %w", err)
	}
	return r.values, nil
}

func fieldsOf(reply post.Reply, limit int) (map[string]any, error) {
	switch {
	case reply.Status != http.StatusOK:
		return nil, fmt.Errorf("has the status %d; %s", reply.Status, expected)
	case post.IsMarkup(reply.Body):
		return nil, errors.New("is an HTML or XML page; " + expected)
	case reply.Cut:
		return nil, fmt.Errorf("is larger than its max_reply of %d bytes", limit)
	case len(reply.Body) == 0:
		return nil, errors.New("is empty; " + expected)
	case !utf8.Valid(reply.Body):
		// The decoder would quietly put U+FFFD into the golden record.
		return nil, errors.New("is not UTF-8 text")
	case !json.Valid(reply.Body):
		return nil, errors.New("is not JSON; " + expected)
	}
	var body any
	dec := json.NewDecoder(bytes.NewReader(reply.Body))
	dec.UseNumber()
	if err := dec.Decode(&body); err != nil {
		return nil, fmt.Errorf("is not JSON: %w", err)
	}
	object, _ := body.(map[string]any)
	fields, ok := object["fields"].(map[string]any)
	if !ok {
		return nil, errors.New(`has no object named "fields"; ` + expected)
	}
	return fields, nil
}

// A reading gathers the values of one reply.
type reading struct {
	domain *model.Domain
	quote  func(string) string
	values []golden.Statement
}

func (r *reading) group(prefix string, members map[string]any) error {
	// In order, so that the same reply always has the same fault.
	for _, name := range slices.Sorted(maps.Keys(members)) {
		if err := r.member(prefix+name, members[name]); err != nil {
			return err
		}
	}
	return nil
}

func (r *reading) member(name string, value any) error {
	if f := r.domain.Field(name); f != nil {
		return r.set(f, value)
	}
	fields := r.domain.Named(name)
	switch members, isObject := value.(map[string]any); {
	case len(fields) == 0:
		return r.unknown(r.quote(name))
	case isObject:
		return r.group(name+".", members)
	case value != nil:
		return fmt.Errorf("must give the group %s an object or null", name)
	}
	for _, f := range fields {
		if err := r.set(f, nil); err != nil {
			return err
		}
	}
	return nil
}

// set takes every scalar as text, which the core parses as it does a column.
func (r *reading) set(f *model.Field, value any) error {
	if slices.ContainsFunc(r.values, func(s golden.Statement) bool { return s.Field == f.ID }) {
		return fmt.Errorf("sets %s twice", f.Name)
	}
	var text string
	switch v := value.(type) {
	case nil:
	case string:
		text = v
	case json.Number:
		text = v.String()
	case bool:
		text = strconv.FormatBool(v)
	default:
		return fmt.Errorf("gives %s a list or an object, where a single value belongs", f.Name)
	}
	r.values = append(r.values, golden.Statement{Field: f.ID, Value: model.Text(text)})
	return nil
}

func (r *reading) unknown(name string) error {
	known := make([]string, len(r.domain.Fields))
	for i, f := range r.domain.Fields {
		known[i] = f.Name
	}
	return fmt.Errorf("sets %q, which is no field of %s (%s)", name, r.domain.Name, suggest.Remedy(name, known))
}
