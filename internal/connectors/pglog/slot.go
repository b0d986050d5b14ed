package pglog

import (
	"context"
	"fmt"
	"time"

	"github.com/syncline/syncline/connector"
)

const (
	slotQuery = `
		SELECT true AS exists, coalesce(database = current_database() AND plugin = 'pgoutput', false) AS ours,
			coalesce(wal_status = 'lost', false) AS lost, active, coalesce(confirmed_flush_lsn - '0/0', 0) AS confirmed
		FROM pg_replication_slots WHERE slot_name = $1`
	// A user may end their own sessions, and no others. Those of other programs are spared.
	evictStatement = `
		SELECT pg_terminate_backend(pid) FROM pg_replication_slots JOIN pg_stat_activity ON pid = active_pid
		WHERE slot_name = $1 AND database = current_database() AND usename = session_user AND application_name LIKE 'syncline%'`
	// evictWithin is how long a session may take to end and let go of the slot.
	evictWithin = 5 * time.Second
)

// A slotState is the slot as the server has it.
type slotState struct {
	// Ours says that it is of this database and of the right kind.
	Exists, Ours bool
	// Lost says that the server has discarded some of the log that it needs.
	Lost, Active bool
	Confirmed    lsn
}

func (s *Slot) state(ctx context.Context) (slotState, error) {
	return row[slotState](ctx, s, slotQuery, s.opts.Name)
}

func (st slotState) isUsable() bool { return st.Ours && !st.Lost }

// needsNew reports whether there is no slot that can ever be read. It needs the turn.
func (s *Slot) needsNew(a audit) bool {
	if st := s.stream.Load(); st != nil && st.failure() != nil {
		s.hangUp()
	}
	// A slot reads the publication as it was at the time of each change, so it must be the younger of the two.
	return !a.slot.isUsable() || s.spoiled || !a.publication.Exists
}

// provide makes the publication and the slot, or what they lack for a feed. It needs the turn.
func (s *Slot) provide(ctx context.Context, a audit) error {
	anew := s.needsNew(a)
	if anew {
		if err := s.dropSlot(ctx); err != nil {
			return err
		}
	}
	if statement := s.publishing(a.publication, a.layout.unpublished()); statement != "" {
		if err := s.exec(ctx, statement); code(err) == codeLockTimeout {
			return heldUp("a lock on the table, such as that of a VACUUM")
		} else if err != nil {
			return err
		}
	}
	if !anew {
		return nil
	}
	err := s.exec(ctx, "SELECT FROM pg_create_logical_replication_slot($1, 'pgoutput')", s.opts.Name)
	if code(err) == codeLockTimeout {
		return heldUp("a transaction that has been writing for long, in any database of the server")
	}
	return err
}

// dropSlot needs the turn.
func (s *Slot) dropSlot(ctx context.Context) error {
	s.hangUp()
	s.spoiled = false
	return s.seize(ctx, func() error {
		return s.exec(ctx, "SELECT pg_drop_replication_slot(slot_name) FROM pg_replication_slots WHERE slot_name = $1 AND database = current_database()", s.opts.Name)
	})
}

// seize runs use, which needs the slot to itself, and ends a session of Syncline that is in its way. Only the process that holds the
// source's lease gets here, so that session is of one that has lost it. If frozen, it would keep the slot for a minute.
func (s *Slot) seize(ctx context.Context, use func() error) error {
	done, err := await(ctx, evictWithin, func() (bool, error) {
		if err := use(); code(err) != codeInUse {
			return true, err
		}
		return false, s.exec(ctx, evictStatement, s.opts.Name)
	})
	if done || err != nil {
		return err
	}
	return &connector.Problem{
		Setting: "slot",
		What:    fmt.Sprintf("replication slot %s is in use by another user or program", s.opts.Name),
		Remedy:  "stop that program, let all nodes of a hub connect as one user and with an application_name that starts with syncline, and give each hub that reads this database its own slot: " + prefix + "NAME",
	}
}

// Attachments implements [connector.Detacher].
func (s *Slot) Attachments(ctx context.Context) ([]connector.Attachment, error) {
	slot, err := s.state(ctx)
	if err != nil {
		return nil, err
	}
	pub, err := s.publication(ctx)
	if err != nil {
		return nil, err
	}
	var all []connector.Attachment
	if slot.Ours {
		all = append(all, connector.Attachment{Kind: "replication slot", Name: s.opts.Name})
	}
	if pub.Exists {
		a := connector.Attachment{Kind: "publication", Name: s.opts.Name}
		if !pub.Owned {
			a.Remedy = fmt.Sprintf("DROP PUBLICATION %s;  -- as its owner", s.opts.Name)
		}
		all = append(all, a)
	}
	return all, nil
}

// Detach implements [connector.Detacher].
func (s *Slot) Detach(ctx context.Context) error {
	return s.alone(ctx, func() error {
		if err := s.dropSlot(ctx); code(err) == codeDenied {
			srv, err := s.server(ctx)
			if err != nil {
				return err
			}
			return new(srv.mayNotReplicate())
		} else if err != nil {
			return err
		}
		pub, err := s.publication(ctx)
		if err != nil || !pub.Owned {
			return err
		}
		return s.exec(ctx, "DROP PUBLICATION IF EXISTS "+s.opts.Name)
	})
}
