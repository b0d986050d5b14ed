package model

import "slices"

// Places returns where each element of a list is in a later state of it, or -1. One that is nowhere as it was
// has been edited in its place if the list is no shorter and nothing has moved. Otherwise it is taken for deleted.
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
	return places
}
