package model

import (
	"iter"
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
	common := r.domain.common
	r.eachPattern(value, common, func(pattern *match.Pattern, texts []string) {
		if len(common) == 0 || !common[r.censusKey(pattern, texts)] {
			p.patterns = append(p.patterns, pattern)
		}
	})
	return p
}

// Texts returns what the rule's terms have to compare in some values.
func (r *MatchRule) Texts(value Lookup) match.Values {
	texts, room := make(match.Values, len(r.Terms)), make([]string, 0, len(r.Terms))
	for i, t := range r.Terms {
		from := len(room)
		for v := range t.values(value) {
			if text := t.learnedText(v); text != "" && (len(r.domain.common) == 0 || !t.isContact() || !r.domain.common[r.valueKey(text)]) {
				room = append(room, text)
			}
		}
		texts[i] = slices.Clip(room[from:])
	}
	return texts
}

// eachPattern calls do for each, with the texts that it was made from. The terms on a collection all hold in one item.
func (r *MatchRule) eachPattern(value Lookup, common map[match.Key]bool, do func(*match.Pattern, []string)) {
	items := []Item{{}}
	if i := slices.IndexFunc(r.Terms, func(t MatchTerm) bool { return t.item != nil }); i >= 0 {
		items = value(r.Terms[i].field).Items()
	}
	texts := make([]string, len(r.Terms))
	for _, it := range items {
		for i, t := range r.Terms {
			if t.item != nil {
				texts[i] = termText(it.Value(t.item))
			} else if texts[i] = termText(value(t.field)); len(common) > 0 && t.field.Type == TypeEmail && common[r.valueKey(texts[i])] {
				texts[i] = ""
			}
		}
		if p := r.fixed.Prepare(texts); p != nil {
			do(p, texts)
		}
	}
}

// censusKey is what a census counts the values of a pattern under.
func (r *MatchRule) censusKey(p *match.Pattern, texts []string) match.Key {
	if r.IsExact() {
		return r.fixed.Keys(p)[0] ^ r.salt
	}
	return r.valueKey(texts...)
}

// learnedText is termText, with a phone number in its normal form.
func (t MatchTerm) learnedText(v Value) string {
	if t.leaf().Type == TypePhone {
		return match.PhoneDigits(v.text)
	}
	return termText(v)
}

// isContact reports whether a term's values are meant to reach one person, so that a common one is a placeholder.
func (t MatchTerm) isContact() bool { return t.leaf().Type == TypeEmail || t.leaf().Type == TypePhone }

// termText returns "" for a value that is no evidence.
func termText(v Value) string {
	if v.kind == KindRef && v.Ref().Record == 0 {
		return ""
	}
	return KeyText(v)
}

func (r *MatchRule) salted(keys []match.Key) []match.Key {
	salted := make([]match.Key, len(keys))
	for i, k := range keys {
		salted[i] = k ^ r.salt
	}
	return salted
}

// IsEmpty reports whether the portrait matches nothing.
func (p Portrait) IsEmpty() bool { return p.row == nil && len(p.patterns) == 0 }

// Keys yields those under which an index finds what may match the portrait.
func (p Portrait) Keys(yield func(match.Key) bool) {
	all := func(keys []match.Key) bool {
		return !slices.ContainsFunc(keys, func(k match.Key) bool { return !p.rule.domain.common[k^p.rule.salt] && !yield(k^p.rule.salt) })
	}
	if p.row != nil {
		all(p.rule.Weights.Keys(p.row))
	}
	for _, pattern := range p.patterns {
		if !all(p.rule.fixed.Keys(pattern)) {
			return
		}
	}
}

// Weigh compares the portrait with some that are all of one thing, and none of which is empty.
// A rule that is not learned is certain or finds no match.
func (p Portrait) Weigh(others []Portrait) match.Score {
	if p.IsEmpty() || len(others) == 0 {
		return match.Score{}
	}
	if p.row != nil {
		return p.rule.Weights.Weigh(p.row, rowsOf(others))
	}
	for i, other := range others {
		if a, _ := p.matchingPatterns(other); a != nil {
			return match.Score{Best: i, Certain: true, Possible: true}
		}
	}
	return match.Score{}
}

// Differ reports whether a learned rule has evidence against two things being one, given the portraits of each.
func (r *MatchRule) Differ(some, others []Portrait) bool {
	return r.Weights.Differ(rowsOf(some), rowsOf(others))
}

func rowsOf(portraits []Portrait) []*match.Row {
	rows := make([]*match.Row, len(portraits))
	for i, p := range portraits {
		rows[i] = p.row
	}
	return rows
}

// Explain returns what each term says of two portraits that may match.
func (p Portrait) Explain(other Portrait) []match.Evidence {
	if p.row != nil {
		return p.rule.Weights.Explain(p.row, other.row)
	}
	return p.rule.fixed.Explain(p.matchingPatterns(other))
}

func (p Portrait) matchingPatterns(other Portrait) (a, b *match.Pattern) {
	partners := func(*match.Pattern) []*match.Pattern { return other.patterns }
	if len(p.patterns)*len(other.patterns) > match.MaxBlock {
		partners = other.byKey()
	}
	for _, a := range p.patterns {
		for _, b := range partners(a) {
			if p.rule.fixed.Matches(a, b) {
				return a, b
			}
		}
	}
	return nil, nil
}

// byKey returns a lookup of the portrait's patterns that share a key with another, for collections too long to
// compare item by item.
func (p Portrait) byKey() func(*match.Pattern) []*match.Pattern {
	index := map[match.Key][]*match.Pattern{}
	for _, pattern := range p.patterns {
		for _, k := range p.rule.fixed.Keys(pattern) {
			index[k] = append(index[k], pattern)
		}
	}
	return func(other *match.Pattern) (found []*match.Pattern) {
		for _, k := range p.rule.fixed.Keys(other) {
			found = append(found, index[k][:min(len(index[k]), match.MaxBlock)]...)
		}
		return found
	}
}

// Show returns the value of a term as people are shown it.
func (t MatchTerm) Show(value Lookup) string {
	var texts []string
	for v := range t.values(value) {
		if text := termText(v); text != "" {
			texts = append(texts, text)
		}
	}
	return strings.Join(texts, ", ")
}

// values yields that of the term's field, or of each item.
func (t MatchTerm) values(value Lookup) iter.Seq[Value] {
	return func(yield func(Value) bool) {
		if t.item == nil {
			yield(value(t.field))
			return
		}
		for _, it := range value(t.field).Items() {
			if !yield(it.Value(t.item)) {
				return
			}
		}
	}
}
