package cli

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/syncline/syncline/internal/hub"
	"github.com/syncline/syncline/internal/query"
)

func (a *app) trainCommand() *cobra.Command {
	return a.changing(&cobra.Command{
		Use:   "train DOMAIN",
		Short: "Learn the weights of a domain's learned match rules",
		Long: `Read the rows of every source that is not paused, learn from them how much each field says about who is who,
and print that. It needs no labels. Links stay as they are: the weights judge the rows that have none yet.

A sync trains a rule that has no weights by itself. Train again when the data has grown or changed in kind.
With too little data, or a source that cannot be read, a rule keeps the weights that it has.`,
		Example: `  syncline train contact
  syncline train contact --json | jq .fields`,
		Args: arguments("DOMAIN"),
		RunE: func(cmd *cobra.Command, args []string) error {
			return a.write(cmd.Context(), func(h *hub.Hub) error {
				lessons, err := h.Train(cmd.Context(), args[0])
				if err != nil {
					return err
				}
				return a.printLessons(lessons)
			})
		},
	})
}

func (a *app) printLessons(lessons []hub.Lesson) error {
	printed := 0
	if err := printAll(a, lessons, func(l hub.Lesson) {
		if printed++; printed > 1 {
			a.out.linef("")
		}
		if a.out.lines(describeLesson(l)); l.Trained {
			a.printWeights(l.Weights)
		}
	}); err != nil {
		return err
	}
	if !a.json && slices.ContainsFunc(lessons, func(l hub.Lesson) bool { return l.Trained }) {
		a.note("\nlinks stay as they are: the weights judge the rows that have none yet")
	}
	var unread []query.Problem
	for _, l := range lessons {
		unread = append(unread, l.Unread...)
	}
	if len(unread) == 0 {
		return nil
	}
	a.note("\n" + describeProblems(unread))
	return exitError(exitHeldUp)
}

// describeLesson says whether a rule was trained, and what follows.
func describeLesson(l hub.Lesson) []string {
	rule := fmt.Sprintf("the learned rule of %s (%s)", l.Domain, strings.Join(l.Rule, ", "))
	var lines []string
	switch {
	case l.Trained:
		lines = []string{fmt.Sprintf("%s is trained on %s, with about %s", rule, count(l.Rows, "row"), count(l.Matches, "matching pair"))}
	case l.KeepsWeights:
		lines = []string{rule + " is not trained anew: " + l.Reason, "  it keeps the weights that it had"}
	default:
		lines = []string{
			rule + " is not trained: " + l.Reason,
			"  until it is, it links nothing by guess, and rows that look alike get a case; each sync tries again",
		}
	}
	if len(l.Paused) > 0 {
		lines = append(lines, "  left out, since paused: "+strings.Join(l.Paused, ", "))
	}
	if len(l.Unread) > 0 {
		lines = append(lines, fmt.Sprintf("  not every source could be read: run `syncline train %s` once they can, or pause those to go without", l.Domain))
	}
	return lines
}

func (a *app) printWeights(w *query.Weights) {
	a.out.linef("")
	t := a.out.table("FIELD", "LEVEL", "OF MATCHES", "OF OTHERS", "WEIGHT")
	for _, f := range w.Fields {
		name := f.Field
		for _, level := range f.Levels {
			t.row(name, level.Name, percent(level.M), percent(level.U), bits(level.Weight))
			name = ""
		}
	}
	t.flush()
	a.out.linef("a weight is in bits: each one above zero doubles the odds of a match, and each below halves them")
	a.out.linef("")
	a.out.linef("two rows are compared if they agree in one of:")
	for _, key := range w.Keys {
		parts := make([]string, len(key))
		for i, part := range key {
			parts[i] = fmt.Sprintf("%s (%s)", part.Field, part.How)
		}
		a.out.linef("  %s", strings.Join(parts, " and "))
	}
	if len(w.Kin) > 0 {
		a.out.linef("")
		a.out.linef("taken for different, although they have much in common:")
	}
	for _, k := range w.Kin {
		a.out.linef("  about %s that share %s, and differ in %s", count(k.Pairs, "pair"), someFields(k.Shared), someFields(k.Apart))
	}
}

func someFields(names []string) string {
	return cmp.Or(strings.Join(names, ", "), "no field in particular")
}

// noteLessons tells of the training that a sync has begun with.
func (a *app) noteLessons(lessons []hub.Lesson) {
	for _, l := range lessons {
		lines := describeLesson(l)
		if l.Trained {
			lines = append(lines, fmt.Sprintf("  `syncline train %s` trains it again, and shows the weights", l.Domain))
		}
		a.note("\n" + printableJoin(lines))
	}
}

// noteUntrained tells of each domain in which a learned rule has no weights.
func (a *app) noteUntrained(statuses []query.Status) {
	told := map[string]bool{}
	for _, s := range statuses {
		if s.Untrained && !told[s.Domain] {
			told[s.Domain] = true
			a.note(fmt.Sprintf("\na learned rule of %s is not trained, so it links nothing: see `syncline train %[1]s`", s.Domain))
		}
	}
}
