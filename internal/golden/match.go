package golden

import (
	"cmp"
	"slices"

	"github.com/syncline/syncline/internal/match"
	"github.com/syncline/syncline/internal/model"
)

// A MatchKey is a hash under which records are looked up.
type MatchKey int64

// A finding is what the match rules make of a row.
type finding struct {
	// hits are the live records that the first rule with a certain hit finds, the best first.
	hits []hit
	// unsure are those that a learned rule cannot tell, and ended the ended ones that any rule is certain of.
	// They are only set if there is no hit.
	unsure, ended []hit
}

// A hit is a record that a rule has compared with a row.
type hit struct {
	record model.RecordID
	// rule is nil where the row names the record by its id.
	rule *model.MatchRule
	match.Score
	// row and like are the two that were compared.
	row, like likeness
}

// candidates returns the live records that the row may belong to.
func (f finding) candidates() []hit { return slices.Concat(f.hits, f.unsure) }

func idsOf(hits []hit) []model.RecordID {
	var ids []model.RecordID
	for _, h := range hits {
		ids = appendNew(ids, h.record)
	}
	return ids
}

// match puts a row of a mapping through the rules. Its key fields count as one rule, which comes first.
func (s *Set) match(m *model.Mapping, value model.Lookup) finding {
	var f finding
	for _, r := range m.Domain.Match {
		if len(f.hits) > 0 && r.Key == nil {
			break
		}
		for _, h := range s.hitsOf(r, m, value) {
			switch known := slices.Contains(idsOf(f.hits), h.record); {
			case s.view(h.record).Ended:
				if h.Certain {
					f.ended = append(f.ended, h)
				}
			case !h.Certain:
				f.unsure = append(f.unsure, h)
			case !known:
				f.hits = append(f.hits, h)
			}
		}
	}
	if len(f.hits) > 0 {
		return finding{hits: f.hits}
	}
	return f
}

// hitsOf returns the records, live or ended, that one rule finds for a row.
func (s *Set) hitsOf(r *model.MatchRule, m *model.Mapping, value model.Lookup) []hit {
	row := likeness{r.Portray(m.ID, value), value}
	var ids []model.RecordID
	for _, k := range row.Keys() {
		if block := distinct(s.lookUp(MatchKey(k))); len(block) <= max(match.MaxBlock, r.MaxShared) {
			ids = append(ids, block...)
		}
	}
	var hits []hit
	for _, id := range distinct(ids) {
		rec := s.view(id)
		if rec == nil || rec.MergedInto != 0 {
			continue
		}
		// The index holds hashes, and the batch may have changed the record.
		likes := s.likenesses(r, rec)
		if score := row.Weigh(portraitsOf(likes)); score.Possible {
			hits = append(hits, hit{id, r, score, row, likes[score.Best]})
		}
	}
	if r.IsExact() && s.isPlaceholder(r, m, hits) {
		return nil
	}
	if r.Key != nil && r.Key.KeysOf() != nil {
		hits = s.keyHits(r, row, hits)
	}
	slices.SortStableFunc(hits, func(a, b hit) int { return cmp.Compare(b.Bits, a.Bits) })
	return hits
}

// isPlaceholder reports whether so many rows of a mapping have come with a value, a few at a time, that it is
// no evidence. Those that wait as each other's duplicates are then identified afresh.
func (s *Set) isPlaceholder(r *model.MatchRule, m *model.Mapping, hits []hit) bool {
	rows, waiting := 0, []*Case(nil)
	for _, h := range hits {
		if rec := s.view(h.record); !rec.Ended {
			rows += max(1, len(rec.linksIn(m.ID)))
			for _, c := range s.cases.naming(m.ID, rec.ID) {
				if c.rowKey() != s.arriving && c.Cause.isOfIdentity() {
					waiting = appendNew(waiting, c)
				}
			}
		}
	}
	if rows+len(waiting) < r.MaxShared || len(hits) == 0 {
		return false
	}
	for _, c := range waiting {
		s.Refresh(c.rowKey())
	}
	return true
}

// Reconsider has the rows identified afresh that wait as duplicates by a key which has turned out to be common.
func (s *Set) Reconsider(k MatchKey) {
	ids := s.lookUp(k)
	for _, id := range ids[:min(len(ids), match.MaxBlock)] {
		s.view(id)
		for _, c := range s.cases.byRecord[id] {
			if c.Record == 0 && c.Outcome == "" {
				s.Refresh(c.rowKey())
			}
		}
	}
}

func (s *Set) lookUp(k MatchKey) []model.RecordID {
	ids, loaded := s.facts.Matches[k]
	if !loaded {
		s.needs.Matches = append(s.needs.Matches, k)
	}
	return slices.Concat(ids, s.matches[k])
}

// noteMatchKeys lets the rest of the batch find a record by its new values.
func (s *Set) noteMatchKeys(rec *Record) {
	if d := s.model.DomainByID(rec.Domain); d != nil && rec.MergedInto == 0 {
		for _, k := range s.matchKeys(d, rec) {
			s.matches[k] = appendNew(s.matches[k], rec.ID)
		}
	}
}

// matchKeys returns those under which a record is indexed, in order.
func (s *Set) matchKeys(d *model.Domain, rec *Record) []MatchKey {
	var keys []MatchKey
	for _, r := range d.Match {
		for _, like := range s.likenesses(r, rec) {
			keys = appendKeys(keys, like.Keys())
		}
	}
	return distinct(append(keys, numberKeys(d, rec)...))
}

// rowKeys is like matchKeys for a row.
func rowKeys(m *model.Mapping, value model.Lookup) []MatchKey {
	var keys []MatchKey
	for _, r := range m.Domain.Match {
		keys = appendKeys(keys, r.Portray(m.ID, value).Keys())
	}
	return distinct(keys)
}

func appendKeys(keys []MatchKey, more []match.Key) []MatchKey {
	for _, k := range more {
		keys = append(keys, MatchKey(k))
	}
	return keys
}

// distinct sorts a list in place, and drops its repeats.
func distinct[T cmp.Ordered](list []T) []T {
	slices.Sort(list)
	return slices.Compact(list)
}
