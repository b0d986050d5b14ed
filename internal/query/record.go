package query

import (
	"context"
	"iter"
	"strings"
	"time"

	"github.com/syncline/syncline/connector"
	"github.com/syncline/syncline/internal/golden"
	"github.com/syncline/syncline/internal/model"
)

// A Record is a golden record.
type Record struct {
	ID     string `json:"id"`
	Domain string `json:"domain"`
	// Title is what people know the record by, if its domain says.
	Title     string         `json:"title,omitempty"`
	Version   golden.Version `json:"version"`
	CreatedAt time.Time      `json:"created_at"`
	UpdatedAt time.Time      `json:"updated_at"`
	Ended     bool           `json:"ended,omitempty"`
	// MergedInto is the record that took the place of this one.
	MergedInto string       `json:"merged_into,omitempty"`
	Fields     RecordFields `json:"fields"`
	// Links is nil in a past version, of which only the values are kept.
	Links []Link `json:"links,omitzero"`
}

// A Link is a record's row in one mapping. A pending one has not been created yet, and so has no key.
type Link struct {
	MappingName
	Key     connector.Key `json:"key,omitempty"`
	Pending bool          `json:"pending,omitempty"`
}

// Record returns the record that a golden id, SOURCE:KEY or SOURCE/MAPPING:KEY names,
// or the one that it was merged into, as of a moment.
func (r *Reader) Record(ctx context.Context, domain, name string, at Moment) (Record, error) {
	rec, err := r.find(ctx, domain, name)
	if err != nil {
		return Record{}, err
	}
	if at != (Moment{}) {
		return r.pastRecord(ctx, rec, at)
	}
	return r.linkedRecord(rec), nil
}

// Records yields the live records of a domain, oldest first. With ended, it yields the others too.
func (r *Reader) Records(ctx context.Context, d *model.Domain, ended bool) iter.Seq2[Record, error] {
	return paged(func(last *golden.Record) ([]*golden.Record, error) {
		var after model.RecordID
		if last != nil {
			after = last.ID
		}
		return r.store.RecordPage(ctx, d.ID, after, pageSize)
	}, func(rec *golden.Record) (Record, bool) {
		return r.linkedRecord(rec), ended || !rec.Ended
	})
}

// CountRecords returns the number of live records in a domain.
func (r *Reader) CountRecords(ctx context.Context, d *model.Domain) (int, error) {
	return r.store.CountRecords(ctx, d.ID)
}

func (r *Reader) record(rec *golden.Record) Record {
	d := r.view.Model.DomainByID(rec.Domain)
	shown := Record{
		ID: rec.ID.String(), Domain: d.Name, Title: Title(d, rec), Version: rec.Version,
		CreatedAt: rec.Created.UTC(), UpdatedAt: rec.Updated.UTC(),
		Ended: rec.Ended, MergedInto: optionalID(rec.MergedInto),
		Fields: make(RecordFields, 0, len(d.Fields)),
	}
	for _, f := range d.Fields {
		if v := r.value(f, rec.Field(f.ID).Value); !v.IsZero() {
			shown.Fields = append(shown.Fields, Field{f.Name, v})
		}
	}
	return shown
}

// Title returns the values of a domain's title fields in a record, with a space between those that are not empty.
func Title(d *model.Domain, rec *golden.Record) string {
	var parts []string
	for _, name := range d.Title {
		if text := rec.Field(d.Field(name).ID).Value.Text(); text != "" {
			parts = append(parts, text)
		}
	}
	return strings.Join(parts, " ")
}

func (r *Reader) linkedRecord(rec *golden.Record) Record {
	shown := r.record(rec)
	shown.Links = []Link{}
	for _, m := range r.view.Model.DomainByID(rec.Domain).Mappings {
		pending := rec.Lacks(m)
		for _, l := range rec.Links {
			if l.Mapping == m.ID && l.State == golden.Linked {
				shown.Links = append(shown.Links, Link{MappingName: NameOf(m), Key: l.Key})
			}
			pending = pending || l.Mapping == m.ID && l.State == golden.Pending
		}
		if pending {
			shown.Links = append(shown.Links, Link{MappingName: NameOf(m), Pending: true})
		}
	}
	return shown
}

func optionalID(id model.RecordID) string {
	if id == 0 {
		return ""
	}
	return id.String()
}
