package sim

import (
	"context"

	"github.com/syncline/syncline/connector"
	"github.com/syncline/syncline/internal/model"
	"github.com/syncline/syncline/internal/sim/fake"
)

// noteWrite checks a request that the hub has had applied, and keeps the ledger of it.
func (r *run) noteWrite(ctx context.Context, s *system, req connector.Request, key connector.Key, before, after fake.Cells) {
	l, call := &r.ledger, r.ledger.calls[s]
	call.read = r.running.lastRead
	l.writes++
	r.tracef("the hub's %s leaves %s:%s %v", req.Op, s.Name, key, describe(after))

	if req.Op == connector.Create {
		r.checkCreate(ctx, s, after.Get(email).Text(), req.Token)
		l.addRow(s, key, after.Get(email).Text()).creation = call
	}
	rows := l.rowsWhere(func(row *rowStory) bool { return row.system == s && row.key == key })
	row, sent := rows[len(rows)-1], fake.Cells{}
	for i, column := range s.mapping.ColumnNames() {
		if req.Values != nil && !req.Values[i].IsAbsent() {
			sent[fake.CellOf(column)] = req.Values[i]
		}
	}
	before, after, sent = s.apart(before), s.apart(after), s.apart(sent)
	// A joined column keeps the note that it has while the name changes, and a set-back may give a row its own note again.
	v := sent.Get(note)
	if isOwn := req.Op != connector.Create && (s.joins || s.mapping.ApproveSends.Update != nil) && r.hasHeld(row, note, v); s.mapping.SendWhen != nil && isPrivate(v.Text()) && !isOwn {
		r.violate(FiltersHold, "%s:%s is sent note=%v", s.Name, key, sent[note])
	}
	switch flagged := after.Get(gone).Equal(connector.Bool(true)); {
	case after == nil || flagged && row.live:
		r.checkDelete(row)
		r.checkSend(ctx, row, model.Deletes, sent)
		l.end(row, before, call)
		return
	case req.Op == connector.Create || !flagged && !row.live:
		r.checkSend(ctx, row, model.Creates, sent)
		row.live, row.last = true, nil
	default:
		r.checkSend(ctx, row, model.Updates, sent)
	}
	r.noteIf(sent.Get(notice).Text() != "", NoticeWritten)
	r.noteIf(req.Op == connector.Update && sent.Get(joined).Text() != "", JoinWritten)
	for _, column := range r.columns {
		if _, ok := sent[column]; !ok && req.Op != connector.Create {
			continue
		}
		ev := cellEvent{at: l.tick(), position: r.position(ctx), before: before.Get(column), after: after.Get(column), call: call}
		if r.isBad(column, ev.after.Text()) {
			r.violate(NoBadValue, "%s:%s is sent %s=%v", s.Name, key, column, ev.after)
		}
		r.noteIf(r.isBad(column, ev.before.Text()), BadSetBack)
		row.cells[column] = append(row.cells[column], ev)
		l.lastWritten.row, l.lastWritten.column = row, column
	}
}
