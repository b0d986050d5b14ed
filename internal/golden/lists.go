package golden

import (
	"slices"
	"strconv"
	"strings"

	"github.com/syncline/syncline/internal/model"
)

// alignLists gives the items of a list without a key, as they were and are in a source, the keys of the golden
// ones that they are, and returns the order that all should have. Others may have moved those meanwhile.
func alignLists(e *model.Entry, r itemReading, golden []model.Item) (olds, now []model.Item, order []string) {
	olds, now = slices.Clone(r.old.Items()), slices.Clone(r.now.Items())
	keyOf := make(map[string]string, len(olds))
	for i, j := range placesIn(e, olds, golden) {
		key := "gone " + olds[i].Key
		if j >= 0 {
			key = golden[j].Key
		}
		keyOf[olds[i].Key], olds[i].Key = key, key
	}

	// The source's new items go before the one that follows them there.
	var fresh []string
	before, last, reordered := map[string][]string{}, 0, false
	for i := range now {
		from := now[i].Key
		if len(r.from) == len(now) {
			from = r.from[i]
		}
		if from == "" {
			now[i].Key = "new " + strconv.Itoa(i)
			fresh = append(fresh, now[i].Key)
			continue
		}
		place, _ := strconv.Atoi(from)
		now[i].Key, reordered, last = keyOf[from], reordered || place < last, place
		before[now[i].Key], fresh = fresh, nil
	}
	if !reordered {
		for _, it := range golden {
			order = append(append(order, before[it.Key]...), it.Key)
		}
	}
	return olds, now, slices.Concat(order, keysOf(now), keysOf(golden))
}

// placesIn returns where each of some items is in the golden list, or -1. One that is nowhere as it was has been
// edited in its place if the list is no shorter and nothing has moved. Otherwise it is taken for deleted.
func placesIn(e *model.Entry, items, golden []model.Item) []int {
	places, taken := slices.Repeat([]int{-1}, len(items)), make([]bool, len(golden))
	for i, it := range items[:min(len(items), len(golden))] {
		if contentOf(e, it) == contentOf(e, golden[i]) {
			places[i], taken[i] = i, true
		}
	}
	free, moved := map[string][]int{}, len(items) > len(golden)
	for j, it := range golden {
		if !taken[j] {
			free[contentOf(e, it)] = append(free[contentOf(e, it)], j)
		}
	}
	for i, it := range items {
		if content := contentOf(e, it); places[i] < 0 && len(free[content]) > 0 {
			places[i], free[content], moved = free[content][0], free[content][1:], true
		}
	}
	for i := range places {
		if places[i] < 0 && !moved {
			places[i] = i
		}
	}
	return places
}

// contentOf spells the fields of an item that a source has.
func contentOf(e *model.Entry, it model.Item) string {
	parts := make([]string, len(e.Items))
	for i, part := range e.Items {
		parts[i] = model.KeyText(it.Value(part.Field))
	}
	return strings.Join(parts, "\x00")
}
