package search

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/syncline/syncline/internal/model"
	"github.com/syncline/syncline/internal/store"
)

// inOrder returns a puller in the order of the search. It is nil if the index lacks a column of that,
// or if it would take reading more records than are allowed to rank those that the index cannot.
func (x *index) inOrder(ctx context.Context, r store.Reader, allowed int) (puller, error) {
	if slices.ContainsFunc(x.order, func(t term) bool { return t.list == 0 }) {
		return nil, nil
	}
	unranked := slices.Clone(x.tail)
	var parts []*part
	for _, p := range x.parts {
		if x.serves(p) {
			parts = append(parts, p)
			continue
		}
		ids, err := p.idsOf(ctx, p.current())
		if unranked = append(unranked, ids...); err != nil || len(unranked) > min(allowed, maxTail) {
			return nil, err
		}
	}
	if len(unranked) > allowed {
		return nil, nil
	}
	var ranked []rank
	if err := x.check(ctx, r, unranked, func(s subject) { ranked = append(ranked, x.order.rank(s)) }); err != nil {
		return nil, err
	}
	// Times rise with ids, so that the part which comes first then leaves little to read of the others.
	if x.order[0].descending {
		slices.Reverse(parts)
	}
	return func(ctx context.Context, after rank, n int) ([]rank, error) {
		first := &shortlist{after: after, size: n}
		for _, r := range ranked {
			first.offer(r)
		}
		for _, p := range parts {
			first.tighten()
			if err := x.offerInOrder(ctx, p, first); err != nil {
				return nil, err
			}
		}
		return first.settle(), nil
	}, nil
}

// offerInOrder walks the list of the order's first column, for as long as a candidate of the part can get into the shortlist.
func (x *index) offerInOrder(ctx context.Context, p *part, first *shortlist) error {
	if err := x.ask(ctx, p); err != nil || p.candidates.isEmpty() {
		return err
	}
	lead, rest := x.order[0], &ranker{part: p, terms: x.order[1:]}
	var failed error
	var b []byte
	visit := func(k key, ordinals []ordinal) bool {
		if b = lead.appendPart(b[:0], k); first.isPast(rank(b)) {
			return false
		}
		start := len(b)
		for _, o := range ordinals {
			if !p.candidates.has(o) {
				continue
			}
			if b, failed = rest.appendRank(ctx, b[:start], o); failed != nil {
				return false
			}
			first.offer(rank(b))
		}
		return true
	}
	for _, in := range lead.spansFrom(first.after) {
		if err := p.walk(ctx, lead.list, in, lead.descending, visit); err != nil || failed != nil || first.isPast(rank(b)) {
			return cmp.Or(err, failed)
		}
	}
	return nil
}

// A ranker completes the ranks of a part's records. It reads nothing until it is first asked.
type ranker struct {
	part  *part
	terms []term
	keys  [][]key
	ids   []model.RecordID
}

func (r *ranker) appendRank(ctx context.Context, b []byte, o ordinal) (_ []byte, err error) {
	if r.ids == nil {
		if r.ids, err = r.part.ids(ctx); err != nil {
			return nil, err
		}
		r.keys = make([][]key, len(r.terms))
		for i, t := range r.terms {
			if r.keys[i], err = r.part.keys(ctx, t.list); err != nil {
				return nil, err
			}
		}
	}
	for i, t := range r.terms {
		b = t.appendPart(b, r.keys[i][o])
	}
	return appendID(b, r.ids[o]), nil
}

// spansFrom returns where the keys are that a rank after one can start with, in the order of the term.
func (t term) spansFrom(after rank) []span {
	values := span{valued, top}
	switch {
	case after == "":
	case after[0] == partNull:
		return []span{only(null)}
	case t.descending:
		values.before = t.firstKey(after).next()
	default:
		values.from = max(valued, t.firstKey(after))
	}
	return []span{values, only(null)}
}

// firstKey undoes appendPart for the start of a rank.
func (t term) firstKey(r rank) key {
	b := []byte(r[1:])
	if t.descending {
		invert(b)
	}
	escaped, _, _ := strings.Cut(string(b), "\x00\x00")
	return key(strings.ReplaceAll(escaped, "\x00\x01", "\x00"))
}
