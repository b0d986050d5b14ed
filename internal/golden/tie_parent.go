package golden

import (
	"slices"

	"github.com/syncline/syncline/connector"
	"github.com/syncline/syncline/internal/model"
)

// tellParent makes edits of the parent's link in the implied mapping out of the row's, so that the parent's
// own steps, checks and rules judge them. A key, if given, is the one by which the source knows the parent.
func (t *tieEdit) tellParent(parent *Record, key connector.Key) {
	implied := parent.findLink(func(l *Link) bool { return l.Mapping == t.Implied.ID && l.State == Linked })
	var passed []*model.Entry
	for _, e := range t.Mirrors {
		if slices.Contains(t.edited, e) && t.admit(e, parent, implied == nil) || parent.Version == 0 && !t.valueOf(e).IsEmpty() {
			passed = append(passed, e)
		}
	}
	if len(passed) > 0 || key != "" {
		t.pass(t.edit(parent.ID), passed, key)
	}
	for _, e := range t.edited {
		t.link.memory(e).Edit = nil
	}
}

// admit takes the edit of a mirror, and reports whether it is for the parent to judge. All the rows of one
// parent are one voice to it, so conflicts are decided here, by whether the row had the parent's value.
func (t *tieEdit) admit(e *model.Entry, parent *Record, unheard bool) bool {
	mem, target := *t.link.recall(e), e.Field.Target()
	theirs := parent.Field(target.ID)
	if !theirs.Value.IsNone() && e.Blurs(mem.Edit.Raw, theirs.Value, func(f *model.Field) model.Value {
		if f.IsMirror() && f.Follows.Ref == t.Ref.Name {
			return parent.value(f.Target())
		}
		return t.rec.value(f)
	}) {
		t.read.put(e.Field, theirs.Value)
	}
	v := t.read.value(e.Field)
	conflicts := !mem.StandsFor.Equal(theirs.Value) && !mem.Edit.Approved && t.onItsWay(t.mapping, t.rec, t.link, e)
	t.take(e, v)
	switch {
	case v.IsEmpty() && t.arrives:
	case v.Equal(theirs.Value):
		return unheard && !parent.Ended && target.Survive.By != model.ByLatest
	case t.hasOwnRowSaying(parent, target, v):
	case parent.Ended:
		t.overrule(e, Replaced, "its "+t.Ref.To+" has been deleted")
	case v.IsEmpty() && target.Required:
		t.overrule(e, Invalid, "the field is required")
	case t.arrives && !unheard && !theirs.Value.IsEmpty():
		t.turnDown(e, AcceptedFirst, "a row that is new to its "+t.Ref.To+" renames nothing")
	default:
		return t.arrives || !conflicts || t.prevails(e, theirs.Origin)
	}
	return false
}

// hasOwnRowSaying reports whether the parent's own row in the source stands for a value. The source then only
// shows that row through a view or a trigger, and the row speaks for itself.
func (t *tieEdit) hasOwnRowSaying(parent *Record, target *model.Field, v model.Value) bool {
	return parent.hasLink(func(l *Link) bool {
		m := t.model.MappingByID(l.Mapping)
		return m != nil && !m.IsImplied && m.Source == t.mapping.Source && l.State == Linked && m.Entry(target.ID) != nil &&
			l.recall(m.Entry(target.ID)).StandsFor.Equal(v)
	})
}

func (t *tieEdit) pass(parent *Record, passed []*model.Entry, key connector.Key) {
	implied := parent.findLink(func(l *Link) bool {
		return l.Mapping == t.Implied.ID && l.State == Linked && (key == "" || l.Key == "")
	})
	if implied == nil {
		implied = parent.addLink(&Link{Mapping: t.Implied.ID})
	}
	up := t.begin(parent, implied)
	up.entry.User, implied.State = t.entry.User, Linked
	if parent.Version == 0 {
		up.entry.Op = Created
	}
	if key != "" {
		t.rekey(parent, implied, key)
		t.pointKey(parent, implied, 0)
	}
	for i, there := range t.Implied.Entries {
		mem := implied.memory(there)
		mem.StandsFor, mem.Void = parent.value(there.Field).OrEmpty(), false
		if slices.Contains(passed, t.Mirrors[i]) {
			raw := spellFor(there, t.valueOf(t.Mirrors[i]))
			implied.hold(there.Bound(), raw)
			mem.Edit = &Edit{Raw: raw, User: t.entry.User, First: t.arrives, Passed: true, Chain: t.chain}
		}
	}
	up.judgeEdits()
	// It is the row's user who must be told.
	up.entry.Refusals = slices.DeleteFunc(up.entry.Refusals, func(r Refusal) bool {
		i := slices.IndexFunc(t.edited, func(e *model.Entry) bool { return e.Field.Target().ID == r.Field })
		if i >= 0 && r.Notice {
			t.overrule(t.edited[i], r.Rule, r.Reason)
		}
		return i >= 0 && r.Notice
	})
	up.commit()
}
