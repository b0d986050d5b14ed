package golden

import (
	"fmt"

	"github.com/syncline/syncline/connector"
	"github.com/syncline/syncline/internal/model"
)

// A Request is a change for a source, with the ticket by which its receipt is settled.
type Request struct {
	Ticket  Ticket
	Purpose Purpose
	connector.Request
}

// A Ticket names the link that a request was made for, as it was numbered then.
type Ticket struct {
	Record model.RecordID
	Link   LinkNo
}

// String returns the token that a created row may carry.
func (t Ticket) String() string { return fmt.Sprintf("%s-%d", t.Record, t.Link) }

// Request returns what a record owes a mapping now, and notes it as sent.
// The decision must be durable before the requests go out. Without creates, it makes none of those.
func (s *Set) Request(m *model.Mapping, id model.RecordID, creates bool) []Request {
	rec := s.edit(id)
	if rec == nil {
		return nil
	}
	if creates && rec.Lacks(m) && s.mayCreate(m, rec) {
		rec.addLink(&Link{Mapping: m.ID, State: Pending})
	}
	var reqs []Request
	for _, l := range rec.Links {
		if l.Mapping != m.ID {
			continue
		}
		ev := s.begin(rec, l)
		if p := s.purpose(m, rec, l); p != 0 && (creates || p != ToCreate) {
			if req, ok := ev.request(p); ok {
				reqs = append(reqs, req)
			}
		}
		ev.commit()
	}
	return reqs
}

func (ev *event) request(p Purpose) (Request, bool) {
	l := ev.link
	req := Request{Ticket: Ticket{ev.rec.ID, l.No}, Purpose: p}
	req.Op, req.Key = connector.Update, l.Key
	req.Values = make([]connector.Value, len(ev.mapping.Columns))
	l.Flight, l.Touched = &Flight{Ticket: req.Ticket, Purpose: p, Version: ev.rec.Version}, ev.now.Tick

	var err error
	switch p {
	case ToCreate:
		err = ev.fillCreate(&req)
	case ToUpdate:
		if !ev.fillUpdate(&req) {
			l.Flight = nil
			return Request{}, false
		}
	case ToDelete:
		ev.fillDelete(&req)
	case ToRestore:
		flag := ev.mapping.Column(ev.mapping.DeletedFlag.Column)
		req.Values[flag.Index] = orNull(l.held(flag))
	case ToCleanUp:
		ev.fillCleanup(&req)
	}
	if req.Op == connector.Update {
		err = ev.mapping.CompleteUpdate(req.Values, ev.inputs())
	}
	if err != nil {
		ev.refused(err.Error())
		return Request{}, false
	}
	if p != ToCreate {
		// Until the receipt, a read that shows the old values may be a user's undo.
		ev.pointKey(ev.rec, l, 0)
	}
	return req, true
}

// fillCreate leaves empty fields out, so that the source's defaults apply, and those that cannot go
// out yet, which an update brings later.
func (ev *event) fillCreate(req *Request) error {
	m, l := ev.mapping, ev.link
	req.Op, req.Token = connector.Create, req.Ticket.String()
	l.Fields, l.Held = make([]Memory, 0, len(m.Domain.Fields)), make([]connector.Value, 0, len(m.Columns))
	for _, e := range m.Entries {
		if !e.Direction.Writes() {
			continue
		}
		sent := &Sent{Value: model.Empty(), Stage: InFlight}
		if v, owed := ev.owed(ev.rec, l, e); owed {
			if raw := e.Out(v); !e.TooLong(raw) {
				sent.Value, sent.Raw, sent.Version = v, raw, ev.rec.Field(e.Field.ID).Version
			}
		}
		l.memory(e).Sent, req.Values[e.Bound().Index] = sent, sent.Raw
	}
	err := m.CompleteCreate(req.Values, ev.inputs(), req.Token)
	for _, c := range m.Columns {
		l.hold(c, req.Values[c.Index])
	}
	return err
}

// fillUpdate reports whether anything is left to send.
func (ev *event) fillUpdate(req *Request) bool {
	l, filled := ev.link, 0
	req.Expect = ev.expect(ev.mapping.Guards)
	entries := ev.sendable(ev.mapping, ev.rec, l)
	for _, e := range entries {
		if l.Singly && filled == 1 {
			break
		}
		var sent Sent
		if open := l.recall(e).Sent; open != nil {
			sent = *open
		} else {
			v, _ := ev.owed(ev.rec, l, e)
			sent = Sent{Value: v, Raw: e.Out(v), Version: ev.rec.Field(e.Field.ID).Version}
			if e.TooLong(sent.Raw) {
				ev.parkField(e, sent.Raw, fmt.Sprintf("it is longer than the %d characters of column %s", e.Limit(), e.Column))
				continue
			}
		}
		sent.Stage = InFlight
		l.memory(e).Sent = &sent
		req.Values[e.Bound().Index], req.Expect[e.Bound().Index] = sent.Raw, l.held(e.Bound())
		filled++
	}
	l.Singly = l.Singly && len(entries) > 1
	return filled > 0
}

func (ev *event) fillDelete(req *Request) {
	m := ev.mapping
	req.Expect = ev.expect(m.Watched)
	if m.DeletedFlag == nil {
		req.Op, req.Values = connector.Delete, nil
		return
	}
	flag := m.Column(m.DeletedFlag.Column)
	req.Values[flag.Index] = m.DeleteMark(ev.link.held(flag), ev.now.Time)
}

func (ev *event) fillCleanup(req *Request) {
	m := ev.mapping
	if m.Correlate.Statement != "" {
		req.Op, req.Values, req.Token = connector.Cleanup, nil, req.Ticket.String()
	} else if c := m.Column(m.Correlate.Column); c != nil {
		token := model.Field{Type: model.TypeText}
		req.Values[c.Index] = token.Format(model.Empty(), c.Column, m.Source.Zone)
	}
}

// expect returns the condition that some columns still hold what the link holds.
func (ev *event) expect(columns []*model.Column) []connector.Value {
	values := make([]connector.Value, len(ev.mapping.Columns))
	for _, c := range columns {
		values[c.Index] = ev.link.held(c)
	}
	return values
}

func (ev *event) inputs() model.Inputs {
	return model.Inputs{Record: ev.rec.ID, Now: ev.now.Time, Field: func(name string) model.Value {
		return ev.rec.value(ev.mapping.Domain.Field(name))
	}}
}

func orNull(v connector.Value) connector.Value {
	if v.IsAbsent() {
		return connector.Null()
	}
	return v
}
