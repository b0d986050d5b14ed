package golden

import (
	"cmp"
	"slices"

	"github.com/syncline/syncline/internal/model"
)

// mergeUnit takes in what the link says of fields that a rule decides, and applies that rule.
func (ev *event) mergeUnit(unit []*model.Field, read, out *draft) {
	if rule, reason := ev.stewardsWord(unit, read); rule != 0 {
		// Nor is it kept as said, or it would win later without having been judged.
		for _, f := range unit {
			if e := ev.mapping.Entry(f.ID); read.has(f) && read.changes(f) {
				ev.setBack(e, rule, reason)
			} else if read.has(f) {
				ev.take(e, read.value(f))
				ev.link.memory(e).Edit = nil
			}
		}
		return
	}
	var edited, moved []*model.Entry
	for _, f := range unit {
		if read.has(f) {
			e := ev.mapping.Entry(f.ID)
			edited = append(edited, e)
			if ev.namesAnotherRow(e, read.value(f)) {
				moved = append(moved, e)
			}
			ev.catchUp(e)
			ev.take(e, read.value(f))
			if ev.link.recall(e).Edit.First && !out.value(f).Equal(ev.rec.value(f)) {
				ev.sharpens(f, out.value)
			}
		}
	}
	said := ev.statement(unit, out)
	for i, f := range unit {
		ev.say(f, said[i])
	}

	winner := ev.elect(unit, edited)
	rule, reason := whyWon(unit[0].Survive.By, winner)
	for _, e := range edited {
		if !said[slices.Index(unit, e.Field)].Equal(ev.rec.value(e.Field)) {
			ev.overrule(e, rule, reason)
		} else if winner.link != ev.link && slices.Contains(moved, e) {
			ev.logRefusal(e.Field.ID, ev.link.recall(e).Edit.Raw, rule, "in a split, the reference will not follow the row named here: "+reason)
		}
		ev.link.memory(e).Edit = nil
	}
}

// stewardsWord returns the rule by which a steward keeps the link from speaking of a unit, or zero.
func (ev *event) stewardsWord(unit []*model.Field, read *draft) (Rule, string) {
	if ev.rec.isPinned(unit) {
		return Pinned, pinnedBySteward
	}
	for _, f := range unit {
		e, origin := ev.mapping.Entry(f.ID), ev.rec.Field(f.ID).Origin
		if !read.has(f) || !origin.Steward {
			continue
		}
		if edit := ev.link.recall(e).Edit; !edit.First && !edit.Approved && ev.conflictTest(e)(origin) {
			return Steward, setBySteward
		}
	}
	return 0, ""
}

// statement returns the whole unit as the source now has it. Whoever edits the street of an address
// has seen its city, and so says both. What the source has no column for is empty, unless it is
// required or the source agrees with the record in all that it has.
func (ev *event) statement(unit []*model.Field, out *draft) []model.Value {
	values, agrees := make([]model.Value, len(unit)), true
	for i, f := range unit {
		switch e := ev.mapping.Entry(f.ID); {
		case out.has(f) && e != nil && e.Items != nil:
			values[i] = ev.filled(e)
		case out.has(f):
			values[i] = out.value(f)
		case e == nil && !f.Required:
			continue
		case e != nil && e.Direction.Reads() && !ev.link.recall(e).Void:
			held := ev.link.recall(e).StandsFor
			values[i] = keepRowsNamed(f, ev.withRowsNamed(ev.rec, f), held, held)
		default:
			values[i] = ev.withRowsNamed(ev.rec, f).OrEmpty()
		}
		agrees = agrees && values[i].Equal(ev.rec.value(f))
	}
	for i, f := range unit {
		if values[i].IsNone() && agrees {
			values[i] = ev.withRowsNamed(ev.rec, f)
		}
		values[i] = values[i].OrEmpty()
	}
	return values
}

// winner returns the candidate that a unit's rule prefers. It is zero if there is none.
func (s *Set) winner(rec *Record, unit []*model.Field) candidate {
	all := s.candidates(rec, unit)
	if len(all) == 0 {
		return candidate{}
	}
	return slices.MaxFunc(all, func(a, b candidate) int {
		return cmp.Or(s.compareCandidates(rec, unit, all, a, b), cmp.Compare(a.at, b.at))
	})
}

// elect gives a unit the values that its rule picks, and returns whose they are.
// Edited are the entries through which the event's link has just spoken.
func (ev *event) elect(unit []*model.Field, edited []*model.Entry) candidate {
	winner := ev.winner(ev.rec, unit)
	if winner.link == nil {
		return winner
	}
	origin := Origin{Version: ev.rec.Version + 1, Mapping: winner.link.Mapping, Link: winner.link.No}
	if winner.link == ev.link && len(edited) > 0 {
		origin = ev.originOf(ev.link.recall(edited[0]).Edit)
	}
	for i, f := range unit {
		if !winner.values[i].Equal(ev.rec.value(f)) {
			ev.set(f.ID, winner.values[i], origin, ruleOf(f.Survive.By))
		} else if field := ev.rec.Field(f.ID); field.Steward {
			// The value is the source's from now on, though it is as old as it was.
			slot(&ev.rec.Fields, int(f.ID)).Origin = Origin{Version: field.Version, Mapping: origin.Mapping, Link: origin.Link, Edited: true}
		}
	}
	return winner
}

// rescore applies the scores again that read a field of which the link has just spoken.
func (ev *event) rescore(said *draft) {
	for _, f := range said.domain.Fields {
		if f.Survive.By == model.ByScore && f == f.Unit[0] && slices.ContainsFunc(fieldsOf(said.domain, f.Survive.Score), said.has) {
			ev.reelect(f.Unit)
		}
	}
}

// reelectAll is reelect for each unit of the record.
func (ev *event) reelectAll() {
	for _, f := range ev.model.DomainByID(ev.rec.Domain).Fields {
		if f.Survive.By != model.ByLatest && f == f.Unit[0] {
			ev.reelect(f.Unit)
		}
	}
}

// reelect applies a rule again, since the config or something that a score reads has changed.
// A value whose source has left stays until another source speaks.
func (ev *event) reelect(unit []*model.Field) {
	all := ev.candidates(ev.rec, unit)
	if !ev.rec.isPinned(unit) && slices.ContainsFunc(all, func(c candidate) bool { return c.isGolden(ev.rec, unit) }) {
		ev.elect(unit, nil)
	}
}

func ruleOf(by model.SurviveBy) Rule {
	return [...]Rule{Latest, Rank, Longest, MostFrequent, Min, Max, Score}[by]
}

// whyWon tells the loser of an election about its winner.
func whyWon(by model.SurviveBy, winner candidate) (Rule, string) {
	if winner.link == nil {
		return Steward, setBySteward
	}
	what := [...]string{"", "ranks higher", "has said a longer value", "has said a value that more sources share", "has said a lower value", "has said a higher value", "has said a value that scores higher"}
	return ruleOf(by), winner.source + " " + what[by]
}
