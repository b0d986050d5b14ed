package cli

import (
	"cmp"

	"github.com/spf13/cobra"

	"github.com/syncline/syncline/internal/query"
)

func (a *app) runsCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "runs",
		Short: "List the runs that changed something, newest first",
		Long: `List the runs that changed something, newest first. A run is one whole read, delivery or steward
action, with all that it caused. CHANGED counts the versions, links and pins that it made. ` + "`syncline undo`" + ` takes one back.`,
		Example: `  syncline runs | head
  syncline runs --json`,
		Args: arguments(),
		RunE: func(cmd *cobra.Command, _ []string) error {
			return a.read(cmd.Context(), func(q *query.Reader) error {
				t := a.out.table("RUN", "AT", "KIND", "MAPPING", "CHANGED")
				defer t.flush()
				n, err := printList(a, q.Runs(cmd.Context()), func(r query.Run) {
					mapping := r.MappingName
					t.row(r.ID, r.At.Format(exactTime), r.Kind, cmp.Or(mapping.String(), "-"), r.Changed)
				})
				if err == nil && n == 0 && !a.json {
					a.note("no run has changed anything yet")
				}
				return err
			})
		},
	}
}
