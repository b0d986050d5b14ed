package query

import (
	"slices"

	"github.com/syncline/syncline/connector"
	"github.com/syncline/syncline/internal/golden"
	"github.com/syncline/syncline/internal/model"
)

// Whatever a view takes from the store passes through this file, or through Reader.value and Reader.content.
// What the config no longer has may have been masked, and so is taken to be.

// Masked stands for a masked value wherever only text can: in a key, a title or a clue.
const Masked = "(masked)"

// maskedReason replaces a reason as a whole. To search it for values would miss those that a source or a
// service has cut, escaped or spelt in its own way.
const maskedReason = Masked + " the reason may quote a masked value"

func (r *Reader) hides(f *model.Field) bool {
	return r.mask.Field(f) || f.IsFormer && !r.viewer.SeesMasked
}

func (r *Reader) hidesWithin(f *model.Field) bool { return r.hides(f) || r.mask.Within(f) }

func (r *Reader) hidesKeys(id model.MappingID) bool {
	if m := r.view.Model.MappingByID(id); m != nil {
		return r.mask.Key(m)
	}
	return !r.viewer.SeesMasked
}

// hidesColumn takes a nil mapping for one that the config no longer has.
func (r *Reader) hidesColumn(m *model.Mapping, name string) bool {
	if m != nil {
		if c := m.Column(name); c != nil {
			return r.mask.Column(c)
		}
		if slices.Contains(m.Key, name) {
			return r.mask.Key(m)
		}
	}
	return !r.viewer.SeesMasked
}

// hidesContent reports whether what a mapping holds for a field is hidden. That of no field is a whole row.
func (r *Reader) hidesContent(id model.MappingID, f *model.Field) bool {
	m := r.view.Model.MappingByID(id)
	switch {
	case r.hidesWithin(f):
		return true
	case m == nil:
		return id != 0 && !r.viewer.SeesMasked
	case m.Entry(f.ID) == nil:
		return r.mask.Domain(m.Domain)
	default:
		return slices.ContainsFunc(m.Entry(f.ID).Columns, r.mask.Column)
	}
}

// guards reports whether free text about a domain's records, such as a source's error, may quote what is hidden.
func (r *Reader) guards(id model.DomainID) bool {
	if d := r.view.Model.DomainByID(id); d != nil {
		return r.mask.Domain(d)
	}
	return !r.viewer.SeesMasked
}

func (r *Reader) key(m model.MappingID, key connector.Key) connector.Key {
	if key != "" && r.hidesKeys(m) {
		return Masked
	}
	return key
}

// user shows what a mapping's changed_by column held.
func (r *Reader) user(id model.MappingID, user string) string {
	if m := r.view.Model.MappingByID(id); user != "" && m != nil && m.ChangedBy != "" && r.hidesColumn(m, m.ChangedBy) {
		return Masked
	}
	return user
}

// words shows free text about the records of a domain.
func (r *Reader) words(d model.DomainID, text string) string { return maskedIf(r.guards(d), text) }

func maskedIf(hidden bool, reason string) string {
	if hidden && reason != "" {
		return maskedReason
	}
	return reason
}

// refusalReason shows why a value of a field, or a whole row, was refused or overruled.
func (r *Reader) refusalReason(d model.DomainID, m model.MappingID, f *model.Field, rule golden.Rule, reason string) string {
	if r.hidesContent(m, f) || f.ID == 0 || f.IsMirror() || rule == golden.SourceRefused {
		return maskedIf(r.guards(d) || f.ID != 0 && r.hidesContent(m, f), reason)
	}
	return maskedIf(rule == golden.Invalid && r.guards(d) && r.entangled(d), reason)
}

func (r *Reader) caseReason(c *golden.Case) string {
	f := r.field(c.Domain, c.Field)
	switch c.Cause {
	case golden.AmbiguousMatch, golden.UncertainCreate, golden.AwaitsDelete, golden.Approval, golden.SendApproval, golden.Brake,
		golden.MaybeErased, golden.ForgottenLink, golden.Diverged, golden.OversizeEvent, golden.UnsettledCreate:
		return c.Reason // These are made of names and counts.
	case golden.Duplicate:
		return maskedIf(r.hidesKeys(c.Mapping), c.Reason)
	case golden.BadValue:
		return r.refusalReason(c.Domain, c.Mapping, f, golden.Invalid, c.Reason)
	default:
		return maskedIf(r.guards(c.Domain) || f.ID != 0 && r.hides(f) || r.hidesKeys(c.Mapping), c.Reason)
	}
}

// entangled reports whether what is said of one field of a domain may quote another.
func (r *Reader) entangled(id model.DomainID) bool {
	d := r.view.Model.DomainByID(id)
	return d == nil || d.Entangled
}
