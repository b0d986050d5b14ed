package match

// countTypos returns how many letters must be inserted, deleted, replaced or swapped with a neighbour to turn
// a into b. If both differ over more than 64 letters, it returns the length of the longer difference.
func countTypos(a, b string) int {
	a, b = trimShared(a, b)
	if a == "" || len(a) > 64 {
		return len(b)
	}
	// Hyyrö's bit-parallel method: up and down mark where a column of the usual table rises and falls.
	var places [256]uint64
	for i := range len(a) {
		places[a[i]] |= 1 << i
	}
	var down, level, before uint64
	up, last, typos := ^uint64(0), uint64(1)<<(len(a)-1), len(a)
	for i := range len(b) {
		here := places[b[i]]
		swapped := (^level & here) << 1 & before
		level = ((here&up + up) ^ up) | here | down | swapped
		rises, falls := down|^(level|up), level&up
		if rises&last != 0 {
			typos++
		} else if falls&last != 0 {
			typos--
		}
		rises, falls = rises<<1|1, falls<<1
		up, down, before = falls|^(level|rises), level&rises, here
	}
	return typos
}

// oneTypoApart is a quick way to learn whether countTypos is at most 1.
func oneTypoApart(a, b string) bool {
	if len(a) > len(b)+1 || len(b) > len(a)+1 {
		return false
	}
	a, b = trimShared(a, b)
	return len(b) <= 1 || len(a) == 2 && len(b) == 2 && a[0] == b[1] && a[1] == b[0]
}

// trimShared cuts off the start and the end that a and b share, and returns the shorter rest first.
func trimShared(a, b string) (shorter, longer string) {
	if len(a) > len(b) {
		a, b = b, a
	}
	for a != "" && a[0] == b[0] {
		a, b = a[1:], b[1:]
	}
	for a != "" && a[len(a)-1] == b[len(b)-1] {
		a, b = a[:len(a)-1], b[:len(b)-1]
	}
	return a, b
}
