package match

// jaroWinkler returns the Jaro similarity of two texts, raised for a common start of up to four letters.
func jaroWinkler[T byte | rune](a, b []T) float64 {
	const boostAbove, longestStart, boost = 0.7, 4, 0.1
	similarity := jaro(a, b)
	start := 0
	for similarity > boostAbove && start < min(len(a), len(b), longestStart) && a[start] == b[start] {
		start++
	}
	return similarity + float64(start)*boost*(1-similarity)
}

func jaro[T byte | rune](a, b []T) float64 {
	var room [128]bool
	taken := room[:]
	if len(a)+len(b) > len(room) {
		taken = make([]bool, len(a)+len(b))
	}
	inA, inB := taken[:len(a)], taken[len(a):]
	reach, common := max(max(len(a), len(b))/2-1, 0), 0
	for i := range a {
		for j := max(0, i-reach); j < min(len(b), i+reach+1); j++ {
			if !inB[j] && a[i] == b[j] {
				inA[i], inB[j], common = true, true, common+1
				break
			}
		}
	}
	if common == 0 {
		return 0
	}
	misplaced, j := 0, 0
	for i := range a {
		if !inA[i] {
			continue
		}
		for !inB[j] {
			j++
		}
		if a[i] != b[j] {
			misplaced++
		}
		j++
	}
	n := float64(common)
	return (n/float64(len(a)) + n/float64(len(b)) + (n-float64(misplaced/2))/n) / 3
}
