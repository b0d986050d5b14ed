package match

// A level is a way in which two values agree. Lower levels are closer.
type level uint8

// Equality has a level for each band of frequency, because a rare value says more than a common one.
const (
	equalRare level = iota
	_
	equalCommon
	_
	_
	_
	equalCommonest
	oneTypo
	sameWords
	twoTypos
	nearCommon
	contained
	mostWords
	spelledAlike
	otherNumber
	manyWords
	someWords
	spelledSomewhat
	partOtherNumber
	fewWords
	different
	missing
	levels
)

// A levelTrait is what is assumed of a level before anything is learned.
type levelTrait struct {
	name string
	// likeness is how much of the two values is the same, from 0 to 1.
	likeness float64
	// usual is the level's share among matches, in percent. Equality has one share for all its bands.
	usual float64
}

func (l level) trait() levelTrait {
	if l <= equalCommonest {
		return levelTrait{"equal", 1, 63}
	}
	return [levels]levelTrait{
		oneTypo:         {"one typing error", 0.95, 7},
		sameWords:       {"nearly the same words", 0.95, 3},
		twoTypos:        {"two typing errors", 0.8, 3},
		nearCommon:      {"close to a common value", 0.8, 2},
		contained:       {"one is part of the other", 0.8, 3},
		mostWords:       {"most words shared", 0.8, 2},
		spelledAlike:    {"spelled much alike", 0.7, 2},
		otherNumber:     {"alike, but with other numbers", 0.5, 1},
		manyWords:       {"many words shared", 0.6, 2},
		someWords:       {"some words shared", 0.45, 2},
		spelledSomewhat: {"spelled somewhat alike", 0.4, 2},
		partOtherNumber: {"partly alike, with other numbers", 0.3, 1},
		fewWords:        {"few words shared", 0.25, 2},
		different:       {"different", 0, 5},
		missing:         {"missing", 0, 0},
	}[l]
}

func (l level) likeness() float64 { return l.trait().likeness }

// agrees is true if the values look like two spellings of one.
func (l level) agrees() bool { return l < otherNumber }

// differs is true if both values are there, and do not agree.
func (l level) differs() bool { return !l.agrees() && l != missing }

// shares has a number for each level at which both values are there.
type shares [missing]float64

// usualShares returns how matches are assumed to agree in a field whose values fall into the bands as given.
func usualShares(field Field, bands shares) shares {
	var s shares
	for l := range missing {
		switch {
		case l <= equalCommonest:
			// No band is quite impossible, so that no pair has a likelihood of zero.
			s[l] = l.trait().usual * max(bands[l], 1e-6)
		case l == different || !field.Opaque:
			s[l] = l.trait().usual
		}
	}
	return s.normalised()
}

// sum adds up the levels from one to another, both included.
func (s *shares) sum(from, to level) float64 {
	sum := 0.0
	for _, share := range s[from : to+1] {
		sum += share
	}
	return sum
}

func (s *shares) total() float64     { return s.sum(equalRare, different) }
func (s *shares) agreeing() float64  { return s.sum(equalRare, otherNumber-1) }
func (s *shares) differing() float64 { return s.sum(otherNumber, different) }

// normalised returns s scaled to add up to 1, unless it is all zero.
func (s shares) normalised() shares {
	if total := s.total(); total > 0 {
		for l := range s {
			s[l] /= total
		}
	}
	return s
}
