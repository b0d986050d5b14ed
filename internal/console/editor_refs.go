package console

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/syncline/syncline/internal/model"
	"github.com/syncline/syncline/internal/query"
	"github.com/syncline/syncline/internal/search"
)

// suggestions is how many records are offered for some words.
const suggestions = 8

// lookUp readies the editor to be shown. It gives references the titles of their targets, and offers records for the words
// that were typed in the place of one.
func (e *editor) lookUp(ctx context.Context) error {
	controls := e.controls()
	var present []query.Value
	for _, c := range controls {
		present = append(present, c.Now)
		if c.Field.Type != model.TypeRef || c.Text == "" {
			continue
		}
		if !c.IsChanged() {
			c.Target = c.Now.Target()
		} else if err := c.find(ctx, e.reader); err != nil {
			return err
		}
		c.Focused = c.Focused || e.pressed == "find "+c.Path
	}
	if i := slices.IndexFunc(controls, func(c *control) bool { return c.Mistake != "" }); i >= 0 && e.pressed == "" {
		controls[i].Focused = true
	}
	return e.reader.Entitle(ctx, present...)
}

func (c *control) find(ctx context.Context, q *query.Reader) error {
	if !q.Viewer().Reaches(c.Field.To) {
		c.Mistake = fmt.Sprintf("Your sign-in does not reach the domain %s, so you can only keep this reference or clear it.", c.Field.To)
		return nil
	}
	rec, err := q.Record(ctx, c.Field.To, c.Text, query.Moment{})
	if _, unknown := errors.AsType[*query.Error](err); !unknown {
		c.Target = &query.Label{Domain: rec.Domain, ID: rec.ID, Title: rec.Title, Ended: rec.Ended}
		return err
	}
	if c.Found, err = suggest(ctx, q, c.Field.To, c.Text); len(c.Found) == 0 {
		c.Mistake = fmt.Sprintf("No %s was found. Try other words, its id, or SOURCE:KEY.", c.Field.To)
	} else if c.Mistake != "" {
		c.Mistake = fmt.Sprintf("Pick the %s that you mean.", c.Field.To)
	}
	return err
}

// suggest returns some live records that fit some words. It finds none for words that cannot be searched for.
func suggest(ctx context.Context, q *query.Reader, domain, words string) ([]query.Record, error) {
	if strings.TrimSpace(words) == "" {
		return nil, nil
	}
	page, err := q.Search(ctx, domain, search.Query{Text: words}, search.Paging{Limit: suggestions})
	if _, unfit := errors.AsType[*search.Error](err); unfit {
		return nil, nil
	}
	return page.Records, err
}
