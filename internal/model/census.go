package model

import (
	"slices"

	"github.com/cespare/xxhash/v2"

	"github.com/syncline/syncline/connector"
	"github.com/syncline/syncline/internal/match"
)

// A Census counts the rows of a mapping by their match keys, to find those that too many share:
// a placeholder such as none@example.test, or a block too large to compare.
//
// It is taken before the rows are matched, since the second row with a placeholder looks like any duplicate.
type Census struct {
	mapping *Mapping
	rules   []*MatchRule
	rows    map[match.Key]int32
	common  []match.Key
}

// NewCensus returns an empty census, or nil if no rule of the mapping needs one. Training takes its own.
func NewCensus(m *Mapping) *Census {
	rules := slices.DeleteFunc(slices.Clone(m.Domain.Match), func(r *MatchRule) bool {
		return r.Learned || slices.ContainsFunc(r.Terms, func(t MatchTerm) bool { return m.Entry(t.field.ID) == nil })
	})
	if len(rules) == 0 {
		return nil
	}
	return &Census{mapping: m, rules: rules, rows: map[match.Key]int32{}}
}

// Count adds a row.
func (c *Census) Count(row []connector.Value) {
	value := func(f *Field) Value {
		e := c.mapping.Entry(f.ID)
		v, _ := e.In(e.Read(row)) // A bad value is none.
		return v
	}
	var counted []match.Key
	count := func(k match.Key, limit int) {
		if slices.Contains(counted, k) {
			return
		}
		counted = append(counted, k)
		if c.rows[k]++; int(c.rows[k]) == limit+1 {
			c.common = append(c.common, k)
		}
	}
	for _, r := range c.rules {
		limit := r.MaxShared
		if !r.IsExact() {
			limit = max(limit, match.MaxBlock)
		}
		for _, p := range r.patterns(value, nil) {
			for _, k := range r.fixed.Keys(p) {
				count(k^r.salt, limit)
			}
		}
		// An address is meant to be one person's, so it is a placeholder whatever stands beside it.
		for _, t := range r.Terms {
			if (len(r.Terms) > 1 || !r.IsExact()) && t.item == nil && t.field.Type == TypeEmail && !value(t.field).IsEmpty() {
				count(addressKey(value(t.field).Text()), r.MaxShared)
			}
		}
	}
}

// TakeCommon returns the keys that have become too common since it was last called.
func (c *Census) TakeCommon() []match.Key {
	common := c.common
	c.common = nil
	return common
}

func addressKey(address string) match.Key { return match.Key(xxhash.Sum64String(match.Fold(address))) }
