package sim

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/syncline/syncline/connector"
	"github.com/syncline/syncline/internal/engine"
	"github.com/syncline/syncline/internal/golden"
	"github.com/syncline/syncline/internal/model"
)

// decide reads "ACTION [CAUSE] [key KEY] [RECORD|FIELD=VALUE…]", and decides the one open case. Deciding it again must fail.
func (p *play) decide(a []string) error {
	ctx, v, rest := p.t.Context(), golden.Verdict{Action: golden.Action(a[0]), By: "steward"}, a[1:]
	cases, err := p.openCases(ctx)
	if len(rest) > 0 && slices.Contains(golden.Causes(), golden.Cause(rest[0])) {
		cases = slices.DeleteFunc(cases, func(c *golden.Case) bool { return c.Cause != golden.Cause(rest[0]) })
		rest = rest[1:]
	}
	if len(rest) > 1 && rest[0] == "key" {
		cases = slices.DeleteFunc(cases, func(c *golden.Case) bool { return c.Key != connector.Key(rest[1]) })
		rest = rest[2:]
	}
	if err != nil || len(cases) != 1 {
		return errors.Join(err, fmt.Errorf("%d cases are open", len(cases)))
	}
	if len(rest) > 0 && namesRecord(rest[0]) {
		rec, err := p.record(rest[0])
		if err != nil {
			return err
		}
		v.Record = rec.ID
	} else if v.Values, err = parseStatements(p.view().Model.DomainByID(cases[0].Domain), rest); err != nil {
		return err
	}
	if err := p.resolveAlone(ctx, cases[0].ID, v); err != nil || v.Action == golden.Retry {
		return err
	}
	if err := p.resolveAlone(ctx, cases[0].ID, v); !errors.Is(err, golden.ErrDecided) {
		return errors.Join(errors.New("a second steward was not told that it is decided"), err)
	}
	return nil
}

// correct reads "[RECORD] FIELD=VALUE… [pin|unpin]".
func (p *play) correct(a []string) error {
	rec, words, err := p.subject(a)
	if err != nil {
		return err
	}
	c := golden.Correction{By: "steward"}
	pins := map[string]*[]model.FieldID{"pin": &c.Pin, "unpin": &c.Unpin}[words[len(words)-1]]
	if pins != nil {
		words = words[:len(words)-1]
	}
	if c.Values, err = parseStatements(p.view().Model.DomainByID(rec.Domain), words); err != nil {
		return err
	}
	for _, v := range c.Values {
		if pins != nil {
			*pins = append(*pins, v.Field)
		}
	}
	if pins != nil && !strings.Contains(words[0], "=") {
		c.Values = nil // A bare field is pinned or unpinned as it is.
	}
	return p.engine.Correct(p.t.Context(), rec.ID, c)
}

func (p *play) onRecord(act func(*engine.Engine, context.Context, model.RecordID, string, ...engine.Witness) error) func([]string) error {
	return func(a []string) error {
		rec, _, err := p.subject(a)
		if err != nil {
			return err
		}
		return act(p.engine, p.t.Context(), rec.ID, "steward")
	}
}

func (p *play) unlink(a []string) error {
	table, key, _ := strings.Cut(a[0], ":")
	return p.engine.Unlink(p.t.Context(), golden.RowKey{Mapping: p.mapping(table).ID, Key: connector.Key(key)}, "steward")
}

func parseStatements(d *model.Domain, pairs []string) ([]golden.Statement, error) {
	var values []golden.Statement
	for _, pair := range pairs {
		name, text, _ := strings.Cut(pair, "=")
		f := d.Field(name)
		if f == nil {
			return nil, fmt.Errorf("%s is no field", name)
		}
		v, err := parseField(f, parseValue(text))
		if err != nil {
			return nil, err
		}
		values = append(values, golden.Statement{Field: f.ID, Value: v})
	}
	return values, nil
}

func parseField(f *model.Field, raw connector.Value) (model.Value, error) {
	if raw.Kind() != connector.KindRows {
		return f.Parse(raw, connector.Column{}, time.UTC)
	}
	items := make([]model.Item, len(raw.Rows()))
	for i, row := range raw.Rows() {
		for j, cell := range row.Values {
			v, err := parseField(f.Items[j], cell)
			if err != nil {
				return v, err
			}
			items[i] = items[i].With(f.Items[j], v)
		}
	}
	return f.Collect(items), nil
}
