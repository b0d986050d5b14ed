package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/user"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/syncline/syncline/internal/golden"
	"github.com/syncline/syncline/internal/hub"
	"github.com/syncline/syncline/internal/query"
)

const deliveryFollows = "the sources follow with the next `syncline sync`, or at once if `syncline serve` is running"

func (a *app) decisionCommands() []*cobra.Command {
	return []*cobra.Command{
		a.decisionCommand(golden.Approve, "Let through what a case holds back",
			`Apply what the brake holds, take a held edit, restore a record whose delete crossed an edit,
or link a row to its only candidate. For the brake, it asks first.`),
		a.decisionCommand(golden.Reject, "Turn down what a case holds back",
			`Put back what the brake holds, set back a held or bad value, delete a row whose edit crossed a
delete, or make a row a record of its own. For the brake and a crossed delete, it asks first.`),
		a.decisionCommand(golden.Retry, "Read the row again, or send a parked write again",
			`Send a parked write again. In any other case, read the row again and judge it afresh;
the case stays open until that read has decided.`),
		a.decisionCommand(golden.Dismiss, "Close a case and leave the data as it is",
			"Close a case and leave the data as it is. The row is looked at again when it next changes."),
		a.changing(&cobra.Command{
			Use:   "link ID RECORD",
			Short: "Link the row of a case to one of its candidates",
			Long:  "Link the row of a case to one of its candidates.\n\n" + recordHelp,
			Example: `  syncline cases link c06ae3kq8g0001 g06ae3kq8g0007
  syncline cases link c06ae3kq8g0001 erp:10023`,
			Args: arguments("ID", "RECORD"),
			RunE: func(cmd *cobra.Command, args []string) error {
				return a.decide(cmd.Context(), golden.LinkTo, args[:1], args[1])
			},
		}),
	}
}

func (a *app) decisionCommand(action golden.Action, short, long string) *cobra.Command {
	return a.changing(&cobra.Command{
		Use:   string(action) + " ID...",
		Short: short,
		Long:  long,
		Example: fmt.Sprintf(`  syncline cases %s c06ae3kq8g0001
  syncline cases %[1]s c06ae3kq8g0001 c06ae3kq8g0002 --yes`, action),
		Args: arguments("ID..."),
		RunE: func(cmd *cobra.Command, ids []string) error { return a.decide(cmd.Context(), action, ids, "") },
	})
}

func (a *app) decide(ctx context.Context, action golden.Action, ids []string, record string) error {
	return a.write(ctx, func(h *hub.Hub) error {
		// A slip in one id should leave all cases as they are.
		var decisions []hub.Decision
		for _, id := range slices.Compact(slices.Sorted(slices.Values(ids))) {
			d, err := h.PlanDecision(ctx, id, action, record)
			if err != nil {
				return err
			}
			decisions = append(decisions, d)
		}
		if err := a.confirmDecisions(ctx, decisions); err != nil {
			return err
		}
		return a.carryOut(ctx, h, decisions)
	})
}

func (a *app) confirmDecisions(ctx context.Context, decisions []hub.Decision) error {
	var lines []string
	for _, d := range decisions {
		if c := d.Case; d.Harm != "" {
			lines = append(lines, printable(fmt.Sprintf("%s in %s: %s", c.ID, c.Row(c.Key), c.Reason)), "  "+printable(d.Harm))
		}
	}
	if len(lines) == 0 {
		return nil
	}
	return a.confirm(ctx, strings.Join(lines, "\n"))
}

// carryOut goes on after a failure, since one decision may well close the next case.
func (a *app) carryOut(ctx context.Context, h *hub.Hub, decisions []hub.Decision) error {
	var errs []error
	by := steward()
	for _, d := range decisions {
		c, err := h.Decide(ctx, d, by)
		if err == nil {
			err = printAll(a, []query.Case{c}, a.printDecided)
		}
		if err != nil {
			errs = append(errs, err)
		}
	}
	if len(errs) < len(decisions) && !a.json {
		a.note(deliveryFollows)
	}
	return errors.Join(errs...)
}

func (a *app) printDecided(c query.Case) {
	if c.Outcome == "" {
		a.out.linef("%s stays open until %s has been read again", c.ID, c.Row(c.Key))
		return
	}
	a.out.linef("%s is closed: %s", c.ID, c.Outcome)
}

// steward returns the name of whoever runs the program. In a container they may have none.
func steward() string {
	if u, err := user.Current(); err == nil {
		return u.Username
	}
	return cmp.Or(os.Getenv("USER"), fmt.Sprintf("uid %d", os.Getuid()))
}
