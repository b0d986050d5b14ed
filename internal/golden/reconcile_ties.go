package golden

// reconcileMirrors deals with the changed columns of a denormalised row that show its parent, once that has been
// reconciled itself. As usual edits, a cut copy would rename the parent or make another, and a newer value would lose.
func (ev *event) reconcileMirrors() {
	rec, l := ev.rec, ev.link
	ev.follow(ev.mapping.Domain)
	for _, tie := range ev.mapping.Ties {
		// A row that names another parent than its record has is not to be compared with the record's.
		moves := at(l.Fields, int(tie.Ref.ID)).Edit != nil
		for _, e := range tie.Mirrors {
			parents := rec.value(e.Field)
			if mem := l.recall(e); mem.Edit == nil || mem.Trouble.freezes() || parents.IsEmpty() {
				continue
			}
			c := ev.claim(e)
			switch how := c.fit(parents, rec.value); {
			case how == looseFit && c.behind:
				ev.standFor(c, how)
			case how == noFit && c.behind && c.speaks() && !moves:
				// If it is approved, it must not conflict with the value that it was weighed against.
				l.memory(e).StandsFor = parents
				ev.diverge(e)
			}
		}
	}
}
