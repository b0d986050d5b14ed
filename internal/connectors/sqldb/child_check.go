package sqldb

import (
	"context"
	"fmt"
	"slices"

	"github.com/syncline/syncline/connector"
)

// childOps returns what is done to child rows when ops are done to their parents.
func childOps(ops []connector.Op) []connector.Op {
	if slices.Contains(ops, connector.Update) {
		return []connector.Op{connector.Create, connector.Update, connector.Delete}
	}
	return ops
}

// obstacles returns those of the table and its children. What they all share, it names once.
func (t *table) obstacles(ctx context.Context, s *session, ops []connector.Op) ([]connector.Problem, error) {
	problems, err := t.dialect.obstacles(ctx, s, t, ops)
	if err != nil {
		return nil, err
	}
	for _, c := range t.children {
		more, err := t.dialect.obstacles(ctx, s, c.table, childOps(ops))
		if err != nil {
			return nil, err
		}
		problems = append(problems, slices.DeleteFunc(more, func(p connector.Problem) bool { return slices.Contains(problems, p) })...)
	}
	return problems, nil
}

// tryJoins fails with a Problem if the database cannot pair children with their parents.
func (l *layout) tryJoins(ctx context.Context, s *session) error {
	for _, cl := range l.children {
		_, err := s.query(ctx, cl.joined(l, "JOIN", "1").selectRows+" LIMIT 0")
		if err == nil {
			continue
		}
		if l.dialect.blame(err) == faultUnclear {
			return err
		}
		return &connector.Problem{
			Setting: "parent",
			What:    fmt.Sprintf("the parent of child table %q cannot be compared with the key of table %q: %v", cl.name, l.name, err),
			Remedy:  "name the columns that hold that key, or give them its type and collation",
		}
	}
	return nil
}

func (l *layout) checkChildren(ops []connector.Op) []connector.Problem {
	var problems []connector.Problem
	for _, cl := range l.children {
		if !cl.view && !slices.ContainsFunc(cl.parent, cl.indexed) {
			problems = append(problems, connector.Problem{
				Setting: "parent",
				What:    fmt.Sprintf("column %q has no index, so finding the children of a row reads all of table %q", cl.parent[0].Name, cl.name),
				Remedy:  fmt.Sprintf("CREATE INDEX %s ON %s (%s);", cl.indexName("parent"), cl.sql, columnList(cl.parent)),
				Warning: true,
			})
		}
		if l.stamp != nil && cl.stamp == nil {
			problems = append(problems, connector.Problem{
				Setting: "changed_at",
				What:    fmt.Sprintf("child table %q has no changed_at, so each poll compares all of table %q", cl.name, l.name),
				Remedy:  "set changed_at beside the child's table and parent, if it has a column that says when a row last changed",
				Warning: true,
			})
		}
		problems = slices.Concat(problems, cl.checkStamp(), cl.checkTransactions(ops))
	}
	return problems
}
