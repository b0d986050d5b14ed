package match

// dice give the same throws in every run, so that equal samples give equal weights.
type dice uint64

// below returns a number from 0 to n-1.
func (d *dice) below(n int) int {
	*d += 0x9e3779b97f4a7c15
	return int(scramble(uint64(*d)) % uint64(n))
}

// scramble makes every bit of the result depend on every bit of x. It is the last step of SplitMix64.
func scramble(x uint64) uint64 {
	x = (x ^ x>>30) * 0xbf58476d1ce4e5b9
	x = (x ^ x>>27) * 0x94d049bb133111eb
	return x ^ x>>31
}
