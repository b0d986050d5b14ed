package codec

import "github.com/syncline/syncline/internal/golden"

// The form of an open write.
const (
	sendsGold form = 1 << iota
	ofGoldVersion
	inFlight
	wasTried
	hasLanded
	isProposed
	isComputed
	hasMoved
	isStated
	isLeftOut
	wasHeard
	wasFilled
	hasGap
)

func formOfSent(s *golden.Sent, gold *golden.Field) form {
	return sendsGold.when(s.Value.Identical(gold.Value)) | ofGoldVersion.when(s.Version == gold.Version) | inFlight.when(s.Stage == golden.InFlight) |
		wasTried.when(s.Tries != 0 || len(s.Aside) > 0) | hasLanded.when(s.Landed) | isProposed.when(s.Proposed) |
		isComputed.when(s.Context != 0 || !s.Before.IsAbsent()) | hasMoved.when(s.Moved) | isStated.when(s.Stated) | isLeftOut.when(s.LeftOut) |
		wasHeard.when(s.Heard != 0) | wasFilled.when(!s.First.IsAbsent() || s.FirstAt != 0) | hasGap.when(s.Gap != golden.Gap{})
}

func sent(w *wire, s *golden.Sent, gold *golden.Field) {
	var f form
	if !w.reading {
		f = formOfSent(s, gold)
	}
	if integer(w, &f); w.reading {
		s.Landed, s.Proposed, s.Moved, s.Stated, s.LeftOut = f.has(hasLanded), f.has(isProposed), f.has(hasMoved), f.has(isStated), f.has(isLeftOut)
	}
	valueOr(w, &s.Value, f.has(sendsGold), &gold.Value)
	rawLike(w, &s.Raw, s.Value.Text())
	integerOr(w, &s.Version, f.has(ofGoldVersion), gold.Version)
	integerOr(w, &s.Stage, f.has(inFlight), golden.InFlight)
	if f.has(wasTried) {
		integer(w, &s.Tries)
		list(w, &s.Aside, aside)
	}
	if f.has(isComputed) {
		integer(w, &s.Context)
		raw(w, &s.Before)
	}
	if f.has(wasHeard) {
		integer(w, &s.Heard)
	}
	if f.has(wasFilled) {
		raw(w, &s.First)
		integer(w, &s.FirstAt)
	}
	if f.has(hasGap) {
		gap(w, &s.Gap)
	}
}

func aside(w *wire, a *golden.Aside) {
	raw(w, &a.Raw)
	text(w, &a.User)
	numbered := a.Version != 0
	if w.flags(&a.Follows, &numbered); numbered {
		integer(w, &a.Version)
	}
}
