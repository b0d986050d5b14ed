package cli

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/syncline/syncline/internal/hub"
)

func (a *app) refreshCommand() *cobra.Command {
	var resend bool
	cmd := &cobra.Command{
		Use:   "refresh SOURCE[/MAPPING] [KEY]",
		Short: "Read a source or one row again, or send it again",
		Long: `Compare all rows of a source with the hub, or read one row again, and then sync. This finds what a
poll cannot see: a hard delete, or an edit that moved no timestamp. What is paused waits for its resume.

With --resend the golden values are written there again, parked ones included. That asks first.`,
		Example: `  syncline refresh crm
  syncline refresh crm/contact 42
  syncline refresh erp --resend --yes`,
		Args: arguments("SOURCE", "[KEY]"),
		RunE: func(cmd *cobra.Command, args []string) error {
			var key *string
			if len(args) > 1 {
				key = &args[1]
			}
			return a.write(cmd.Context(), func(h *hub.Hub) error { return a.refresh(cmd.Context(), h, args[0], key, resend) })
		},
	}
	cmd.Flags().BoolVar(&resend, "resend", false, "write the golden values again, too")
	return a.changing(cmd)
}

func (a *app) refresh(ctx context.Context, h *hub.Hub, name string, key *string, resend bool) error {
	plan, err := h.PlanRefresh(ctx, name, key, resend)
	if err != nil {
		return err
	}
	if plan.Harm != "" {
		if err := a.confirm(ctx, printable(plan.Harm)); err != nil {
			return err
		}
	}
	bar := a.newBar()
	report, err := h.Refresh(ctx, plan, a.syncProgress(bar))
	bar.clear()
	if err != nil {
		return err
	}
	return a.printSynced(ctx, h, report)
}
