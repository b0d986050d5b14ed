package model

import (
	"slices"
	"strings"

	"github.com/syncline/syncline/internal/match"
)

// A Portrait is the values of one row or record as one rule sees them. It is not safe for concurrent use.
type Portrait struct {
	rule *MatchRule
	// patterns has one element for each item where the rule looks at a collection, and row is for a learned rule.
	patterns []*match.Pattern
	row      *match.Row
}

// Portray returns the portrait of some values. They are those of a row in a mapping, or with zero of a record.
func (r *MatchRule) Portray(in MappingID, value Lookup) Portrait {
	p := Portrait{rule: r}
	if r.Learned {
		if texts := r.Texts(value); slices.ContainsFunc(texts, func(some []string) bool { return len(some) > 0 }) {
			p.row = r.Weights.Prepare(int(in), texts)
		}
		return p
	}
	for _, pattern := range r.patterns(value, r.domain.common) {
		if len(r.domain.common) == 0 || !r.IsExact() || !r.domain.common[r.fixed.Keys(pattern)[0]^r.salt] {
			p.patterns = append(p.patterns, pattern)
		}
	}
	return p
}

// Texts returns what the rule's terms have to compare in some values.
func (r *MatchRule) Texts(value Lookup) match.Values {
	texts, room := make(match.Values, len(r.Terms)), make([]string, 0, len(r.Terms))
	for i, t := range r.Terms {
		from := len(room)
		add := func(v Value) {
			if text := t.text(v, r.domain.common); text != "" {
				room = append(room, text)
			}
		}
		if t.item == nil {
			add(value(t.field))
		} else {
			for _, it := range value(t.field).Items() {
				add(it.Value(t.item))
			}
		}
		texts[i] = slices.Clip(room[from:])
	}
	return texts
}

// patterns has the terms on a collection all hold in one item.
func (r *MatchRule) patterns(value Lookup, common map[match.Key]bool) []*match.Pattern {
	items := []Item{{}}
	if i := slices.IndexFunc(r.Terms, func(t MatchTerm) bool { return t.item != nil }); i >= 0 {
		items = value(r.Terms[i].field).Items()
	}
	var patterns []*match.Pattern
	for _, it := range items {
		texts := make([]string, len(r.Terms))
		for i, t := range r.Terms {
			if t.item != nil {
				texts[i] = t.text(it.Value(t.item), common)
			} else {
				texts[i] = t.text(value(t.field), common)
			}
		}
		if p := r.fixed.Prepare(texts); p != nil {
			patterns = append(patterns, p)
		}
	}
	return patterns
}

// text returns "" for a value that is no evidence.
func (t MatchTerm) text(v Value, common map[match.Key]bool) string {
	if v.kind == KindRef && v.Ref().Record == 0 || len(common) > 0 && t.leaf().Type == TypeEmail && common[addressKey(v.text)] {
		return ""
	}
	return KeyText(v)
}

// IsEmpty reports whether the portrait matches nothing.
func (p Portrait) IsEmpty() bool { return p.row == nil && len(p.patterns) == 0 }

// Keys returns those under which an index finds what may match the portrait.
func (p Portrait) Keys() []match.Key {
	var keys []match.Key
	if p.row != nil {
		keys = append(keys, p.rule.Weights.Keys(p.row)...)
	}
	for _, pattern := range p.patterns {
		keys = append(keys, p.rule.fixed.Keys(pattern)...)
	}
	for i := range keys {
		keys[i] ^= p.rule.salt
	}
	return slices.DeleteFunc(keys, func(k match.Key) bool { return p.rule.domain.common[k] })
}

// Weigh compares the portrait with some that are all of one thing, and none of which is empty.
// A rule that is not learned is certain or finds no match.
func (p Portrait) Weigh(others []Portrait) match.Score {
	if p.IsEmpty() || len(others) == 0 {
		return match.Score{}
	}
	if p.row != nil {
		rows := make([]*match.Row, len(others))
		for i, other := range others {
			rows[i] = other.row
		}
		return p.rule.Weights.Weigh(p.row, rows)
	}
	for i, other := range others {
		if a, _ := p.matchingPatterns(other); a != nil {
			return match.Score{Best: i, Certain: true, Possible: true}
		}
	}
	return match.Score{}
}

// Explain returns what each term says of two portraits that may match.
func (p Portrait) Explain(other Portrait) []match.Evidence {
	if p.row != nil {
		return p.rule.Weights.Explain(p.row, other.row)
	}
	return p.rule.fixed.Explain(p.matchingPatterns(other))
}

func (p Portrait) matchingPatterns(other Portrait) (a, b *match.Pattern) {
	for _, a := range p.patterns {
		for _, b := range other.patterns {
			if p.rule.fixed.Matches(a, b) {
				return a, b
			}
		}
	}
	return nil, nil
}

// Show returns the value of a term as people are shown it.
func (t MatchTerm) Show(value Lookup) string {
	if t.item == nil {
		return t.text(value(t.field), nil)
	}
	var texts []string
	for _, it := range value(t.field).Items() {
		if text := t.text(it.Value(t.item), nil); text != "" {
			texts = append(texts, text)
		}
	}
	return strings.Join(texts, ", ")
}
