package pglog

import (
	"slices"

	"github.com/jackc/pglogrepl"
	"github.com/jackc/pgx/v5/pgtype"

	"github.com/syncline/syncline/connector"
)

// A decoder turns the messages of pgoutput into keys, and puts them in the queues that want them.
type decoder struct {
	opts      Options
	builtIn   *pgtype.Map
	relations map[uint32]*pglogrepl.RelationMessage
	// baseTypes has the built-in type under each domain, by which a query would read its values.
	baseTypes map[uint32]uint32
	// routes are worked out when a relation first changes.
	routes map[uint32][]route

	// current is the transaction that is arriving, or the last, and touched are the feeds that it concerns.
	current transaction
	touched map[*Feed]bool

	// row and cells are used again for each message.
	row   rowChange
	cells []connector.Value
}

// A route leads from the rows of one relation to one queue.
type route struct {
	feed    *Feed
	queue   *queue
	isChild bool
	// places are those of the key's columns in a tuple. They are nil if the stream lacks any of them.
	places []int
	types  []uint32
	// hasOldKeys says that the replica identity covers the key.
	hasOldKeys bool
}

func newDecoder(opts Options) decoder {
	return decoder{
		opts: opts, builtIn: pgtype.NewMap(), relations: map[uint32]*pglogrepl.RelationMessage{},
		baseTypes: map[uint32]uint32{}, routes: map[uint32][]route{}, touched: map[*Feed]bool{},
	}
}

func (d *decoder) reroute() { clear(d.routes) }

func (d *decoder) decode(message pglogrepl.Message, queues map[*Feed]*queue) {
	switch m := message.(type) {
	case *pglogrepl.BeginMessage:
		d.current = transaction{id: m.Xid, commit: m.FinalLSN}
		clear(d.touched)
		for _, q := range queues {
			q.begin(m.Xid)
		}
	case *pglogrepl.TypeMessage:
		// For a domain, the name is that of its base type. The empty namespace is the catalog's.
		if t, ok := d.builtIn.TypeForName(m.Name); ok && m.Namespace == "" {
			d.baseTypes[m.DataType] = t.OID
		}
	case *pglogrepl.RelationMessage:
		d.relations[m.RelationID] = m
		delete(d.routes, m.RelationID)
	case *pglogrepl.TruncateMessage:
		for _, id := range m.RelationIDs {
			for _, r := range d.routesOf(id, queues) {
				d.lose(r)
			}
		}
	}
}

// decodeRow is decode for a message that [isRowChange], as it was received.
func (d *decoder) decodeRow(message []byte, queues map[*Feed]*queue) error {
	if err := d.row.parse(message[1:]); err != nil {
		return err
	}
	isInsert := pglogrepl.MessageType(message[0]) == pglogrepl.MessageTypeInsert
	for _, r := range d.routesOf(d.row.relation, queues) {
		before, knowsBefore := d.key(r, d.row.before, nil)
		after, knowsAfter := d.key(r, d.row.after, d.row.before)
		if !knowsBefore || !knowsAfter || !isInsert && !r.hasOldKeys {
			d.lose(r)
			continue
		}
		if before != after {
			d.touch(r, before)
		}
		d.touch(r, after)
	}
	return nil
}

// touch queues a key. A row without one is left to the full comparison.
func (d *decoder) touch(r route, key connector.Key) {
	if c := (change{commit: d.current.commit, key: key, byChild: r.isChild}); key != "" && !r.queue.leavesOut(c) {
		r.queue.add(c)
		d.touched[r.feed] = true
	}
}

func (d *decoder) lose(r route) {
	r.queue.lose(d.current.commit)
	d.touched[r.feed] = true
}

// key takes from old the large values that an update has left alone. An empty row has the empty key.
func (d *decoder) key(r route, row, old tuple) (_ connector.Key, known bool) {
	if len(row) == 0 || len(r.places) == 0 {
		return "", len(r.places) > 0
	}
	d.cells = d.cells[:0]
	for i, place := range r.places {
		c := row.at(place)
		if c.kind == pglogrepl.TupleDataTypeToast {
			c = old.at(place)
		}
		switch c.kind {
		case pglogrepl.TupleDataTypeText:
			d.cells = append(d.cells, d.opts.Value(r.types[i], c.text))
		case pglogrepl.TupleDataTypeNull:
			d.cells = append(d.cells, connector.Null())
		default:
			return "", false
		}
	}
	return d.opts.Key(d.cells), true
}

func (d *decoder) routesOf(id uint32, queues map[*Feed]*queue) []route {
	routes, known := d.routes[id]
	if known {
		return routes
	}
	for f, q := range queues {
		for _, m := range q.layout.members {
			if m.OID == id {
				r := d.locate(m.of.Key, d.relations[id])
				r.feed, r.queue, r.isChild = f, q, m.isChild
				routes = append(routes, r)
			}
		}
	}
	d.routes[id] = routes
	return routes
}

// locate finds a key among the columns that a relation had at the time of the change.
func (d *decoder) locate(key []string, rel *pglogrepl.RelationMessage) route {
	const inIdentity = 1
	if rel == nil {
		return route{}
	}
	r := route{hasOldKeys: true}
	for _, name := range key {
		place := slices.IndexFunc(rel.Columns, func(c *pglogrepl.RelationMessageColumn) bool { return c.Name == name })
		if place < 0 {
			return route{}
		}
		c := rel.Columns[place]
		oid, isDomain := d.baseTypes[c.DataType]
		if !isDomain {
			oid = c.DataType
		}
		r.places, r.types, r.hasOldKeys = append(r.places, place), append(r.types, oid), r.hasOldKeys && c.Flags&inIdentity != 0
	}
	return r
}
