package golden

import (
	"slices"

	"github.com/cespare/xxhash/v2"

	"github.com/syncline/syncline/connector"
	"github.com/syncline/syncline/internal/model"
)

// A MatchKey is the hash of what a match rule compares.
type MatchKey int64

// match returns the live records that the first rule with a hit finds for a row.
// Failing that, it returns the ended records that any rule finds.
func (s *Set) match(d *model.Domain, value model.Lookup) (hits, ended []model.RecordID) {
	for _, rule := range d.Match {
		text, ok := d.MatchText(rule, value)
		if !ok {
			continue
		}
		for _, id := range s.lookUp(matchKey(text)) {
			rec := s.view(id)
			if rec == nil || rec.MergedInto != 0 {
				continue
			}
			// The index holds hashes, and the batch may have changed the record.
			if has, _ := d.MatchText(rule, rec.value); has != text {
				continue
			}
			if rec.Ended {
				ended = appendNew(ended, id)
			} else {
				hits = appendNew(hits, id)
			}
		}
		if len(hits) > 0 {
			return hits, nil
		}
	}
	return nil, ended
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
	if d := s.model.DomainByID(rec.Domain); d != nil {
		for _, k := range matchKeys(d, rec.value) {
			s.matches[k] = appendNew(s.matches[k], rec.ID)
		}
	}
}

// rowValues maps a row in, as far as matching asks for it. A bad value is none.
func (s *Set) rowValues(m *model.Mapping, values []connector.Value) model.Lookup {
	return func(f *model.Field) model.Value {
		e := m.Entry(f.ID)
		if e == nil {
			return model.Value{}
		}
		v, _ := s.in(e, e.Read(values))
		return v
	}
}

func matchKeys(d *model.Domain, value model.Lookup) []MatchKey {
	var keys []MatchKey
	for _, rule := range d.Match {
		if text, ok := d.MatchText(rule, value); ok {
			keys = appendNew(keys, matchKey(text))
		}
	}
	return keys
}

func matchKey(text string) MatchKey { return MatchKey(xxhash.Sum64String(text)) }
