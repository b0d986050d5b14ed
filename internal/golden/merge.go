package golden

import (
	"errors"

	"github.com/syncline/syncline/connector"
	"github.com/syncline/syncline/internal/model"
)

// Merge makes two live records of one domain one. Keep gains the links of other and the values that
// it lacks, and the id of other leads to it from now on.
func (s *Set) Merge(keepID, otherID model.RecordID) error {
	keep, other := s.edit(s.survivor(keepID)), s.edit(s.survivor(otherID))
	if keep == nil || other == nil || keep == other || keep.Domain != other.Domain || keep.Ended || other.Ended {
		return errors.New("only two different, live records of one domain can be merged")
	}

	renumbered := map[LinkNo]LinkNo{}
	for _, l := range other.Links {
		was := l.No
		renumbered[was] = keep.addLink(l).No
		l.forgetVersions()
		if l.Key != "" {
			state, _ := s.key(l.rowKey())
			s.pointKey(keep, l, state.Digest)
		}
	}

	gain := s.begin(keep, nil)
	gain.entry.Other = other.ID
	for i, f := range other.Fields {
		id := model.FieldID(i + 1)
		switch kept := keep.Field(id).Value; {
		case f.Value.IsEmpty() || f.Value.Equal(kept):
		case kept.IsEmpty() && !keep.Field(id).Pinned:
			gain.set(id, f.Value, Origin{Version: keep.Version + 1, Mapping: f.Mapping, Link: renumbered[f.Link]}, Merged)
		default:
			gain.refuse(id, connector.Text(f.Value.Text()), Merged, "the record that was kept has its own value")
		}
	}
	gain.reelectAll()
	gain.commit()

	other.Links, other.Ended, other.MergedInto = nil, true, keep.ID
	end := s.begin(other, nil)
	end.entry.Op, end.entry.Other = Ended, keep.ID
	end.commit()
	s.targets.put(targetOf(model.Ref{Record: other.ID}), struct{}{})
	s.targets.put(targetOf(model.Ref{Record: keep.ID}), struct{}{})
	return nil
}

// forgetVersions prepares a link for another record, whose versions it has seen none of.
func (l *Link) forgetVersions() {
	l.Trouble = l.Trouble.unparked()
	for i := range l.Fields {
		mem := &l.Fields[i]
		mem.Base, mem.Context, mem.Trouble = 0, 0, mem.Trouble.unparked()
		if t := mem.Trouble; t.is(BadValue) {
			mem.Trouble = &Trouble{Cause: BadValue, Reason: t.Reason, Dismissed: t.Dismissed}
		}
		if mem.Sent != nil {
			sent := *mem.Sent
			sent.Version, sent.Context = 0, 0
			mem.Sent = &sent
		}
	}
}

// followMerge merges the records of two rows that their source has merged. The loser's row is then
// one of two duplicates, whose delete ends nothing.
func (s *Set) followMerge(loser, winner RowKey) {
	from, _ := s.key(loser)
	into, _ := s.key(winner)
	if from.Linked && into.Linked {
		_ = s.Merge(into.Record, from.Record) // It refuses only where they are one already, or ended.
	}
}
