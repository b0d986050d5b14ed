package model

import "slices"

// Places returns where each element of a list is in a later state of it, or -1. One that is nowhere as it was
// has been edited, if the list is no shorter and nothing has moved, or if as many others stand between the same
// neighbours now. Otherwise it is taken for deleted.
func Places(before, after []string) []int {
	places, free := slices.Repeat([]int{-1}, len(before)), map[string][]int{}
	for j, content := range after {
		if j < len(before) && before[j] == content {
			places[j] = j
		} else {
			free[content] = append(free[content], j)
		}
	}
	moved := len(before) > len(after)
	for i, content := range before {
		if places[i] < 0 && len(free[content]) > 0 {
			places[i], free[content], moved = free[content][0], free[content][1:], true
		}
	}
	for i := range places {
		if places[i] < 0 && !moved {
			places[i] = i
		}
	}
	fillGaps(places, len(after))
	return places
}

// fillGaps gives each run of elements without a place the free ones between its neighbours, if they are as many.
func fillGaps(places []int, length int) {
	taken := make([]bool, length)
	for _, j := range places {
		if j >= 0 {
			taken[j] = true
		}
	}
	start, first := 0, 0
	for i, j := range append(slices.Clone(places), length) {
		if j < 0 {
			continue
		}
		if j-first == i-start && !slices.Contains(taken[first:j], true) {
			for k := start; k < i; k++ {
				places[k], taken[first+k-start] = first+k-start, true
			}
		}
		start, first = i+1, j+1
	}
}
