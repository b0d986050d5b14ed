package match

import "github.com/cespare/xxhash/v2"

// Keys returns the keys under which a pattern is indexed, and under which its matches are looked for.
func (r *Rule) Keys(p *Pattern) []Key {
	var sum uint64
	for i, t := range r.Terms {
		if t.By == Exact {
			sum += xxhash.Sum64String(p.values[i]) * uint64(2*min(i, r.partner(i))+1)
		}
	}
	return []Key{Key(sum)}
}
