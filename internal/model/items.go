package model

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/syncline/syncline/connector"
)

// parseItems reads child rows, whose values are in the order of f.Items, as a keyed collection.
func (f *Field) parseItems(raw connector.Value, zone *time.Location) (Value, error) {
	if raw.Kind() != connector.KindRows && raw.Kind() != connector.KindNull {
		return Value{}, errors.New("not a list of items")
	}
	items := make([]Item, 0, len(raw.Rows()))
	seen := make(map[string]bool, len(raw.Rows()))
	for n, row := range raw.Rows() {
		item, err := f.parseItem(row, zone)
		if err != nil {
			return Value{}, fmt.Errorf("item %d: %w", n+1, err)
		}
		if seen[item.Key] {
			return Value{}, fmt.Errorf("item %d repeats the key of an earlier one", n+1)
		}
		seen[item.Key] = true
		items = append(items, item)
	}
	return Items(items), nil
}

func (f *Field) parseItem(row connector.Row, zone *time.Location) (Item, error) {
	if len(row.Values) != len(f.Items) {
		return Item{}, fmt.Errorf("has %d values, not %d", len(row.Values), len(f.Items))
	}
	values := make([]Value, len(f.Items))
	var key []string
	for i, field := range f.Items {
		v, err := field.Parse(row.Values[i], connector.Column{}, zone)
		if err == nil {
			err = field.Bounds(v)
		}
		if err != nil {
			return Item{}, fmt.Errorf("%s is %w", field.Name, err)
		}
		if slices.Contains(f.ItemKey, field.Name) {
			if v.IsEmpty() {
				return Item{}, fmt.Errorf("its key %s is empty", field.Name)
			}
			key = append(key, v.Text())
		}
		values[i] = v
	}
	return Item{Key: string(connector.JoinKey(key...)), Values: values}, nil
}

func (f *Field) formatItems(v Value, zone *time.Location) connector.Value {
	rows := make([]connector.Row, len(v.Items()))
	for n, item := range v.Items() {
		for i, field := range f.Items {
			rows[n].Values = append(rows[n].Values, field.Format(item.Values[i], connector.Column{}, zone))
		}
	}
	return connector.Rows(rows)
}
