package hub

import (
	"math/rand/v2"
	"slices"

	"github.com/syncline/syncline/internal/match"
)

// A reservoir keeps a fair sample of any number of rows. Equal rows give an equal sample.
type reservoir struct {
	samples []match.Sample
	seen    int
	room    int
	dice    *rand.Rand
}

func newReservoir(room int) *reservoir {
	return &reservoir{room: room, dice: rand.New(rand.NewPCG(1, 1))}
}

func (r *reservoir) add(s match.Sample) {
	if !slices.ContainsFunc(s.Values, func(texts []string) bool { return len(texts) > 0 }) {
		return
	}
	if r.seen++; len(r.samples) < r.room {
		r.samples = append(r.samples, s)
	} else if i := r.dice.IntN(r.seen); i < r.room {
		r.samples[i] = s
	}
}
