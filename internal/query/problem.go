package query

import (
	"github.com/syncline/syncline/internal/config"
	"github.com/syncline/syncline/internal/model"
)

// A Problem is something that a person must mend, or should know of.
type Problem struct {
	// Place is the file and line of the config that it concerns.
	Place  string `json:"place"`
	What   string `json:"what"`
	Remedy string `json:"remedy,omitempty"`
	// Case is the one whose decision ends the problem, if there is one.
	Case string `json:"-"`
	// Warning says that syncing works all the same.
	Warning bool `json:"warning,omitempty"`
}

// Locate gives a finding about a mapping its place in the config.
func Locate(cfg *config.Config, m *model.Mapping, f model.Finding) Problem {
	place := cfg.LocateProblem(m, f.Problem)
	if f.Column != "" {
		place = cfg.LocateColumn(m, f.Column)
	}
	return Problem{Place: place.String(), What: f.What, Remedy: f.Remedy, Warning: f.Warning}
}
