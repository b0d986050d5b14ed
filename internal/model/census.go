package model

import (
	"slices"
	"strings"

	"github.com/cespare/xxhash/v2"

	"github.com/syncline/syncline/internal/match"
)

// A Census counts the rows of a mapping by their match keys, to find those that too many share:
// a placeholder such as none@example.test, or a block too large to compare.
//
// It is taken before the rows are matched, since the second row with a placeholder looks like any duplicate.
type Census struct {
	Mapping *Mapping
	rows    map[match.Key]int32
	common  []match.Key
}

// HasCensus reports whether some rule needs one of the mapping.
func (m *Mapping) HasCensus() bool {
	return !m.IsImplied && slices.ContainsFunc(m.Domain.Match, func(r *MatchRule) bool {
		return slices.ContainsFunc(r.Terms, func(t MatchTerm) bool {
			return (!r.Learned || t.isContact()) && (m.Entry(t.field.ID) != nil || len(m.Domain.Steps) > 0)
		})
	})
}

// NewCensus returns an empty census.
func NewCensus(m *Mapping) *Census { return &Census{Mapping: m, rows: map[match.Key]int32{}} }

// Count adds the values of a row.
func (c *Census) Count(value Lookup) {
	for _, r := range c.Mapping.Domain.Match {
		if r.Learned {
			c.countContacts(r, value)
			continue
		}
		var values, blocks []match.Key
		r.eachPattern(value, nil, func(p *match.Pattern, texts []string) {
			if values = append(values, r.censusKey(p, texts)); !r.IsExact() {
				blocks = append(blocks, r.salted(r.fixed.Keys(p))...)
			}
		})
		// An address is meant to be one person's, so it is a placeholder whatever stands beside it.
		for _, t := range r.Terms {
			if len(r.Terms) > 1 && t.field.Type == TypeEmail && !value(t.field).IsEmpty() {
				values = append(values, r.valueKey(value(t.field).Text()))
			}
		}
		c.count(values, r.MaxShared)
		c.count(blocks, max(r.MaxShared, match.MaxBlock))
	}
}

// countContacts finds the placeholders that have come since training, which has counted all other values.
func (c *Census) countContacts(r *MatchRule, value Lookup) {
	var keys []match.Key
	for _, t := range r.Terms {
		for v := range t.values(value) {
			if t.isContact() && t.learnedText(v) != "" {
				keys = append(keys, r.valueKey(t.learnedText(v)))
			}
		}
	}
	c.count(keys, r.MaxShared)
}

func (c *Census) count(keys []match.Key, limit int) {
	slices.Sort(keys)
	for _, k := range slices.Compact(keys) {
		if c.rows[k]++; int(c.rows[k]) == limit+1 {
			c.common = append(c.common, k)
		}
	}
}

// TakeCommon returns the keys that have become too common since it was last called.
func (c *Census) TakeCommon() []match.Key {
	common := c.common
	c.common = nil
	return common
}

// valueKey is what a census counts some values under, where the rule's own keys stand for more than those.
func (r *MatchRule) valueKey(texts ...string) match.Key {
	return match.Key(xxhash.Sum64String(match.Fold(strings.Join(texts, "\x00")))) ^ ^r.salt
}
