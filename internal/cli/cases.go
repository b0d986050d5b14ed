package cli

import (
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/syncline/syncline/internal/query"
)

func (a *app) casesCommand() *cobra.Command {
	var all bool
	cmd := &cobra.Command{
		Use:   "cases",
		Short: "List what waits for a decision, and decide it",
		Long: `List the open cases, oldest first, each with its reason, its data and the actions that fit it.
A case whose cause is mended in the source closes by itself.`,
		Example: `  syncline cases
  syncline cases --all --json
  syncline cases approve c06ae3kq8g0001`,
		Args: noArguments,
		RunE: func(cmd *cobra.Command, _ []string) error {
			return a.read(cmd.Context(), func(q *query.Reader) error {
				n, err := printList(a, q.Cases(cmd.Context(), all), a.printCase)
				if err == nil && n == 0 && !a.json {
					a.note("no case is open")
				}
				return err
			})
		},
	}
	cmd.Flags().BoolVar(&all, "all", false, "list the closed cases too")
	cmd.AddCommand(a.decisionCommands()...)
	return cmd
}

func (a *app) printCase(c query.Case) {
	a.out.linef("%s  %s  %s", c.ID, c.Cause, c.Row(c.Key))
	a.out.linef("  %s", c.Reason)
	detail := func(label string, parts ...string) {
		if text := strings.Join(parts, ", "); text != "" {
			a.out.linef("  %-11s %s", label+":", text)
		}
	}
	data := make([]string, len(c.Data))
	for i, cell := range c.Data {
		data[i] = cell.Name + "=" + quoted(cell.Value)
	}
	detail("data", data...)
	detail("record", c.Record)
	detail("candidates", c.Candidates...)
	detail("actions", c.ActionNames()...)
	if c.Outcome != "" {
		outcome := string(c.Outcome)
		if c.ClosedBy != "" {
			outcome += " by " + c.ClosedBy
		}
		detail("closed", outcome+" at "+c.ClosedAt.Format(time.RFC3339))
	}
}
