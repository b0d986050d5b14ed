package sim

import (
	"errors"
	"sync"

	"github.com/syncline/syncline/internal/corpus"
	"github.com/syncline/syncline/internal/match"
)

// peopleWeights are learned from generated people, by their given name, surname, birthday, e-mail address and phone.
var peopleWeights = sync.OnceValues(func() (*match.Weights, error) {
	people := corpus.People{Rows: 600, Duplicated: 0.5, Copies: 3, Noise: 0.1}.Generate(1).Only("given", "surname", "born", "email", "phone")
	samples := make([]match.Sample, len(people.Rows))
	for i, row := range people.Rows {
		samples[i] = match.Sample{Source: 1, Values: make(match.Values, len(row.Values))}
		for f, text := range row.Values {
			if text != "" {
				samples[i].Values[f] = []string{text}
			}
		}
	}
	return match.Train(make([]match.Field, len(people.Fields)), samples, len(samples))
})

// train gives peopleWeights to the learned rule of contact, since no scenario has rows enough to learn from.
func (p *play) train([]string) error {
	d := p.view().Model.Domain("contact")
	weights, err := peopleWeights()
	if err != nil || len(d.Untrained()) != 1 || len(d.Untrained()[0].Terms) != len(weights.Fields) {
		return errors.Join(err, errors.New("train takes one learned rule of five fields"))
	}
	return p.engine.Learn(p.t.Context(), d.ID, d.Untrained()[0], weights)
}
