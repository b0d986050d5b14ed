package model

import (
	"slices"
	"strings"

	"github.com/syncline/syncline/connector"
)

// maxLikenesses bounds the children that are each compared with every other.
const maxLikenesses = 100

// Pair returns, for each of some children, the place of the one among others that is most likely the same
// child, or -1. It goes by the source's own keys, then by the items' keys as the source may have folded or
// cut them, and last, where as many are left of each, by their order.
//
// That only says whose unchanged columns keep their meaning. What an item is, its key alone decides.
func (e *Entry) Pair(some, others []Child) []int {
	p := e.pairByKeys(some, others)
	if left, free := p.rest(); len(left) == len(free) {
		for i := range left {
			p.join(left[i], free[i])
		}
	}
	return p.places
}

func (e *Entry) pairByKeys(some, others []Child) *pairing {
	p := &pairing{places: slices.Repeat([]int{-1}, len(some)), taken: make([]bool, len(others))}
	folded := func(c Child) string { return Fold(e.identity(c)) }
	for _, text := range []func(Child) string{func(c Child) string { return string(c.Key) }, e.identity, folded} {
		left, free := p.rest()
		if len(left) == 0 || len(free) == 0 {
			return p
		}
		byText := make(map[string][]int, len(free))
		for _, j := range free {
			key := text(others[j])
			byText[key] = append(byText[key], j)
		}
		for _, i := range left {
			if key := text(some[i]); key != "" && len(byText[key]) > 0 {
				p.join(i, byText[key][0])
				byText[key] = byText[key][1:]
			}
		}
	}
	if left, free := p.rest(); len(left) == len(free) && len(left) <= maxLikenesses {
		for _, i := range left {
			full := folded(some[i])
			if at := slices.IndexFunc(free, func(j int) bool { return !p.taken[j] && strings.HasPrefix(full, folded(others[j])) }); at >= 0 {
				p.join(i, free[at])
			}
		}
	}
	return p
}

// identity spells a child's item key, or all of it where the collection has none.
func (e *Entry) identity(c Child) string {
	var parts []string
	for _, part := range e.Items {
		if len(e.Field.ItemKey) == 0 || slices.Contains(e.Field.ItemKey, part.Field.Name) {
			raw := part.Read(c.Values)
			if v, err := part.In(raw); err == nil {
				parts = append(parts, keyText(v))
			} else {
				parts = append(parts, raw.Text())
			}
		}
	}
	return strings.Join(parts, "\x00")
}

type pairing struct {
	places []int
	taken  []bool
}

func (p *pairing) join(i, j int) { p.places[i], p.taken[j] = j, true }

// rest returns the places of those on either side that have no partner yet.
func (p *pairing) rest() (left, free []int) {
	for i, j := range p.places {
		if j < 0 {
			left = append(left, i)
		}
	}
	for j, taken := range p.taken {
		if !taken {
			free = append(free, j)
		}
	}
	return left, free
}

// Holders returns, for each item of a collection, the place of the child that holds it, or -1.
// The references of the items must name their keys.
func (e *Entry) Holders(v Value, children []Child) []int { return e.Pair(e.spellItems(v), children) }

func (e *Entry) spellItems(v Value) []Child {
	spelled := make([]Child, len(v.Items()))
	for i, it := range v.Items() {
		spelled[i].Values = make([]connector.Value, len(e.items.Columns))
		for _, part := range e.Items {
			raw, _ := part.Out(it.Value(part.Field), it.Value) // What cannot be spelled is held by no child.
			part.Write(spelled[i].Values, raw)
		}
	}
	return spelled
}

// Rekey prepares child rows for being written once more: each gets the key of the held one that it is.
// Unless the first write is known to have landed, no two are paired for their order alone.
func (e *Entry) Rekey(sent, held connector.Value, landed bool) connector.Value {
	if !e.HasChildRows {
		return sent
	}
	children, _ := e.Children(sent)
	holders, _ := e.Children(held)
	places := e.pairByKeys(children, holders).places
	if landed || len(e.Field.ItemKey) == 0 {
		places = e.Pair(children, holders)
	}
	for i, j := range places {
		// Without a position of its own, a row can only keep its place by keeping its order.
		if len(e.Field.ItemKey) == 0 && !isAscending(places) {
			if j = i; j >= len(holders) {
				j = -1
			}
		}
		if children[i].Key = ""; j >= 0 {
			children[i].Key = holders[j].Key
		}
	}
	return e.Join(children)
}

// isAscending reports whether children that take those places keep their order, with the new ones last.
func isAscending(places []int) bool {
	kept := len(places)
	if i := slices.Index(places, -1); i >= 0 {
		kept = i
	}
	return slices.IsSorted(places[:kept]) && !slices.ContainsFunc(places[kept:], func(j int) bool { return j >= 0 })
}

// Rebase returns what a write has stored, with the changes that a user had made in another content.
// Those were made to what was stored, or if before is not absent, perhaps to that.
func (e *Entry) Rebase(onto, stored, before, edited connector.Value) connector.Value {
	result, _ := e.Children(onto)
	after, _ := e.Children(stored)
	earlier, _ := e.Children(before)
	children, err := e.Children(edited)
	if err != nil || HasOps(children) {
		return edited
	}
	inResult, inAfter, inEarlier := e.pairByKeys(children, result), e.pairByKeys(children, after).places, e.pairByKeys(children, earlier).places
	if len(e.Field.ItemKey) == 0 {
		return edited
	}
	// A child that is missing was deleted only if the user must have had it.
	gone := map[int]bool{}
	had := e.pairByKeys(result, earlier).places
	for i, j := range e.pairByKeys(result, after).places {
		gone[i] = !inResult.taken[i] && j >= 0 && (before.IsAbsent() || had[i] >= 0)
	}
	for i, c := range children {
		typed := func(part *Entry) bool {
			raw := part.Read(c.Values)
			return (inAfter[i] < 0 || !part.Same(raw, part.Read(after[inAfter[i]].Values))) && (inEarlier[i] < 0 || !part.Same(raw, part.Read(earlier[inEarlier[i]].Values)))
		}
		if j := inResult.places[i]; j >= 0 {
			result[j].Values = slices.Clone(result[j].Values)
			for _, part := range slices.DeleteFunc(slices.Clone(e.Items), func(part *Entry) bool { return !typed(part) }) {
				part.Write(result[j].Values, part.Read(c.Values))
			}
		} else if inEarlier[i] < 0 && inAfter[i] < 0 {
			result = append(result, c)
		}
	}
	var kept []Child
	for i, c := range result {
		if !gone[i] {
			kept = append(kept, c)
		}
	}
	return e.Join(kept)
}
