package cli

import (
	"context"
	"errors"

	"github.com/spf13/cobra"

	"github.com/syncline/syncline/internal/hub"
	"github.com/syncline/syncline/internal/query"
)

func (a *app) syncCommand() *cobra.Command {
	var quick bool
	cmd := &cobra.Command{
		Use:   "sync",
		Short: "Read, merge and deliver until all is settled, then exit",
		Long: `Read every source, merge its edits into the golden records, and deliver what the others are owed.
Beside a running serve, ask that to do the work, and wait for it. A learned match rule without weights is trained first.

It is safe to interrupt: the next sync goes on where this one stopped.`,
		Example: `  syncline sync
  syncline sync --quick -c /etc/syncline/syncline.yaml`,
		Args: arguments(),
		RunE: func(cmd *cobra.Command, _ []string) error {
			return a.write(cmd.Context(), func(h *hub.Hub) error { return a.sync(cmd.Context(), h, quick) })
		},
	}
	cmd.Flags().BoolVar(&quick, "quick", false, "skip the full comparison of mappings that can tell what changed")
	return a.changing(cmd)
}

func (a *app) sync(ctx context.Context, h *hub.Hub, quick bool) error {
	bar := a.newBar()
	report, err := h.Sync(ctx, hub.SyncOptions{Quick: quick, Progress: a.syncProgress(bar)})
	bar.clear()
	if err != nil {
		return err
	}
	return a.printSynced(ctx, h, report)
}

// A syncResult is what a sync did with one mapping, and how that stands afterwards.
type syncResult struct {
	query.Status
	Read    int `json:"read"`
	Created int `json:"created"`
	Updated int `json:"updated"`
	Deleted int `json:"deleted"`
	// Training has the lessons of the mapping's domain, and Warnings what its read has newly found.
	Training []hub.Lesson    `json:"training,omitempty"`
	Warnings []query.Problem `json:"warnings,omitempty"`
}

func (a *app) printSynced(ctx context.Context, h *hub.Hub, report hub.SyncReport) error {
	statuses, err := h.Status(ctx)
	if err != nil {
		return err
	}
	results := make([]syncResult, len(report.Mappings))
	var warnings []query.Problem
	for i, s := range report.Mappings { // Both are in config order.
		results[i] = syncResult{
			Status: statuses[i], Read: s.Read, Created: s.Created, Updated: s.Updated, Deleted: s.Deleted,
			Training: lessonsOf(report.Lessons, statuses[i].Domain), Warnings: report.Warnings[statuses[i].MappingName],
		}
		warnings = append(warnings, results[i].Warnings...)
	}
	t := a.out.table("MAPPING", "STATE", "READ", "CREATED", "UPDATED", "DELETED", "OWED", "PARKED", "CASES")
	err = printAll(a, results, func(r syncResult) {
		t.row(r.MappingName, r.State, r.Read, r.Created, r.Updated, r.Deleted, r.Owed, r.Parked, r.Cases)
	})
	t.flush()
	if !a.json {
		a.noteLessons(report.Lessons)
	}
	if len(warnings) > 0 {
		a.note("\n" + describeProblems(warnings))
	}
	if report.AlertTrouble != "" {
		a.note("\nalerts could not be sent: " + report.AlertTrouble + "\n  they are kept for the next sync or serve; `syncline log` lists their notices")
	}
	return errors.Join(a.noteTroubles(statuses), err)
}

// lessonsOf returns those of a domain, without the tables of weights that every mapping would repeat.
func lessonsOf(lessons []hub.Lesson, domain string) []hub.Lesson {
	var own []hub.Lesson
	for _, l := range lessons {
		if l.Trained {
			l.Weights = &query.Weights{Rows: l.Rows, Matches: l.Matches}
		}
		if l.Domain == domain {
			own = append(own, l)
		}
	}
	return own
}
