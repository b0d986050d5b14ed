package cli

import (
	"errors"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"github.com/syncline/syncline/internal/hub"
	"github.com/syncline/syncline/internal/query"
)

func (a *app) statusCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "status",
		Short: "Show how each mapping stands",
		Long: `Show how each mapping stands, as the store knows it. No source is asked.

  STATE   ok, loading, paused, reads_paused, writes_paused, unreachable, throttled, stopped or braked
  LAG     the time since the last read that caught up; while nothing changes, up to 10s more
  LINKED  rows that are tied to a golden record
  OWED    records that wait for a write here
  PARKED  records whose write the source has refused
  CASES   open cases`,
		Example: `  syncline status
  syncline status --json | jq 'select(.state != "ok")'`,
		Args: arguments(),
		RunE: func(cmd *cobra.Command, _ []string) error {
			return a.withHub(cmd.Context(), hub.ToRead, a.quietLog(), func(h *hub.Hub) error {
				statuses, err := h.Status(cmd.Context())
				if err != nil {
					return err
				}
				return a.printStatus(statuses)
			})
		},
	}
}

func (a *app) printStatus(statuses []query.Status) error {
	t := a.out.table("MAPPING", "STATE", "LAG", "LINKED", "OWED", "PARKED", "CASES")
	err := printAll(a, statuses, func(s query.Status) {
		lag := "-"
		if s.LagSeconds != nil {
			lag = (time.Duration(*s.LagSeconds) * time.Second).String()
		}
		t.row(s.MappingName, s.State, lag, s.Linked, s.Owed, s.Parked, s.Cases)
	})
	t.flush()
	return errors.Join(a.noteTroubles(statuses), err)
}

// noteTroubles tells what waits for a person, and returns the exit for what is held up.
func (a *app) noteTroubles(statuses []query.Status) error {
	var problems []query.Problem
	cases := 0
	for _, s := range statuses {
		problems = append(problems, s.Problems...)
		cases += s.Cases
	}
	if len(problems) > 0 {
		a.note("\n" + describeProblems(problems))
		return exitError(exitHeldUp)
	}
	if cases > 0 && !a.json {
		a.note(fmt.Sprintf("\n%s: see `syncline cases`", count(cases, "open case")))
	}
	return nil
}
