package golden

import (
	"slices"
	"strings"

	"github.com/syncline/syncline/connector"
	"github.com/syncline/syncline/internal/model"
)

// A bystander is a record into which values of an erased person may have been copied. It keeps what is its own.
type bystander struct {
	Past
	dossier *Dossier
	domain  *model.Domain
	// parted says that it has been one record with the person, so that any field may have their values.
	// Otherwise only those can that refer to them, or follow them.
	parted bool
	// foreign has the person's values, less those that it has from a source of its own.
	foreign  texts
	redactor *strings.Replacer
}

func (d *Dossier) addBystanders(parted, referrers []Past) {
	own := texts{}
	for _, p := range slices.Concat(parted, d.Person) {
		d.gatherOthers(own, p)
	}
	foreign := d.without(own)
	redactor := foreign.redactor()
	for _, p := range parted {
		d.others = append(d.others, &bystander{p, d, d.domain, true, foreign, redactor})
	}
	foreign = d.without(nil)
	redactor = foreign.redactor()
	for _, p := range referrers {
		if domain := d.model.DomainByID(p.Domain); domain != nil && !d.isPerson(p.ID) && !slices.ContainsFunc(parted, func(kin Past) bool { return kin.ID == p.ID }) {
			d.others = append(d.others, &bystander{p, d, domain, false, foreign, redactor})
		}
	}
}

// gatherOthers adds the values in a record's past that are not the person's alone.
func (d *Dossier) gatherOthers(own texts, p Past) {
	// Once a record has met the person, there is no telling whom a steward's value was meant for.
	met := d.isPerson(p.ID)
	for _, e := range p.Entries {
		isPersons := d.keys[RowKey{e.Mapping, e.Key}]
		met = met || isPersons || e.Other != 0
		if isPersons || e.Key == "" && met {
			continue
		}
		// A change to a collection has all its items, of which only the edited cells are surely the row's.
		for _, c := range e.Changes {
			if c.From == 0 && c.Rule < Rank {
				own.addEditedCells(c.Old, c.New)
			}
		}
		// A row's event may hand a field to what another row has said, or overrule that.
		e.Changes = slices.DeleteFunc(slices.Clone(e.Changes), func(c Change) bool { return c.From != 0 || c.Rule >= Rank || c.New.Kind() == model.KindItems })
		e.Refusals = slices.DeleteFunc(slices.Clone(e.Refusals), func(r Refusal) bool { return r.Rule != Invalid })
		e.Unsaid = slices.DeleteFunc(slices.Clone(e.Unsaid), func(said Retraction) bool {
			return said.Value.Kind() == model.KindItems && !isDeaf(d.model, e.Mapping, said.Field)
		})
		own.addEntry(&e, func(model.FieldID) bool { return true })
	}
	if d.isPerson(p.ID) || p.MergedInto != 0 {
		return
	}
	for _, f := range p.Fields {
		own.addValue(f.Value)
	}
	for _, l := range p.Links {
		own.add(string(l.Key))
		for i, mem := range l.Fields {
			own.addValue(d.surelyOwn(l, model.FieldID(i+1)))
			if mem.Edit != nil {
				own.addRaw(mem.Edit.Raw)
			}
		}
	}
}

// surelyOwn returns what a link has said of a field, less the items that it may only have been sent.
// Those are the ones that its row held at its last edit, and has lost since.
func (d *Dossier) surelyOwn(l *Link, id model.FieldID) model.Value {
	mem := at(l.Fields, int(id))
	latest := slices.ContainsFunc(d.domain.Fields, func(f *model.Field) bool { return f.ID == id && f.Survive.By == model.ByLatest })
	if mem.Said.Kind() != model.KindItems || mem.SaidAt == 0 || !latest || isDeaf(d.model, l.Mapping, id) {
		return mem.Said
	}
	held := mem.StandsFor.ItemsByKey()
	return model.Items(slices.DeleteFunc(slices.Clone(mem.Said.Items()), func(it model.Item) bool {
		now, ok := held[it.Key]
		return !ok || !it.Over(now).Equal(now)
	}))
}

func (d *Dossier) other(id model.RecordID) *bystander {
	if i := slices.IndexFunc(d.others, func(b *bystander) bool { return b.ID == id }); i >= 0 {
		return d.others[i]
	}
	return nil
}

// Others returns the records besides the person's whose entries must be scrubbed.
func (d *Dossier) Others() []model.RecordID {
	ids := make([]model.RecordID, len(d.others))
	for i, b := range d.others {
		ids[i] = b.ID
	}
	return ids
}

// isNamedBy reports whether a value refers to the person.
func (d *Dossier) isNamedBy(v model.Value) bool {
	for ref := range v.Refs {
		if d.names(ref) {
			return true
		}
	}
	return false
}

// IsNamedIn reports whether an entry tells of a reference to the person.
func (d *Dossier) IsNamedIn(e *Entry) bool {
	return slices.ContainsFunc(e.Changes, func(c Change) bool { return d.isNamedBy(c.New) }) ||
		slices.ContainsFunc(e.Unsaid, func(said Retraction) bool { return d.isNamedBy(said.Value) }) ||
		slices.ContainsFunc(e.Refusals, func(r Refusal) bool { return d.isKey(r.Value.Text()) })
}

// PassesOn reports whether the records of a domain, which may be nil, are followed in a field that follows another's.
func PassesOn(d *model.Domain) bool {
	return d != nil && slices.ContainsFunc(d.Followers, func(f *model.Field) bool { return f.Followed })
}

// names does not take a pending reference to a mere number for the person's, since it may be to the next who has that.
func (d *Dossier) names(ref model.Ref) bool {
	return d.isPerson(ref.Record) || ref.Record == 0 && d.keys[rowOf(ref)] && !isImpersonal(ref.Key)
}

// field returns nil for one that the config no longer has.
func (b *bystander) field(id model.FieldID) *model.Field {
	if i := slices.IndexFunc(b.domain.Fields, func(f *model.Field) bool { return f.ID == id }); i >= 0 {
		return b.domain.Fields[i]
	}
	return nil
}

func (b *bystander) fieldOf(id model.MappingID, column string) model.FieldID {
	if m := b.dossier.model.MappingByID(id); m != nil {
		for _, e := range m.Entries {
			if slices.Contains(e.ColumnNames(), column) {
				return e.Field.ID
			}
		}
	}
	return 0
}

// follows reports whether a field follows one of the person's, directly or through other records.
func (b *bystander) follows(f *model.Field) bool {
	for d, seen := b.domain, []*model.Field{}; f != nil && f.Follows != nil && !slices.Contains(seen, f); f = f.Target() {
		if d, seen = b.dossier.model.Domain(d.Field(f.Follows.Ref).To), append(seen, f); d == b.dossier.domain {
			return true
		}
	}
	return false
}

// isForeign reports whether a text in a field is a copy of the person's.
func (b *bystander) isForeign(id model.FieldID, text string) bool {
	if !b.foreign.has(text) {
		return false
	}
	switch f := b.field(id); {
	case b.parted:
		return true
	case f == nil:
		// It may have been a mirror.
		return id != 0 && !b.dossier.shared.has(text)
	case b.follows(f):
		// A record that has moved on to another parent may have the same value from that.
		parent := b.value(b.domain.Field(f.Follows.Ref)).Ref()
		return b.dossier.names(parent) || b.dossier.other(parent.Record) != nil && f.Target().Follows != nil || !b.value(f).Equal(model.Text(text))
	default:
		return f.Type == model.TypeRef && !isImpersonal(text)
	}
}

// scrub returns the value of a field without the person's texts, and with only their id where it refers to them.
func (b *bystander) scrub(id model.FieldID, v model.Value) model.Value {
	if b.isForeign(id, v.Text()) {
		return model.Empty()
	}
	if b.dossier.isNamedBy(v) {
		nested := v.Kind() == model.KindItems
		v = v.MapRefs(func(ref model.Ref) model.Ref {
			if b.dossier.names(ref) && (!nested || !isImpersonal(ref.Key)) {
				return model.Ref{Record: b.dossier.Person[0].ID}
			}
			return ref
		})
		if f := b.field(id); nested && f != nil {
			v = f.Collect(v.Items())
		}
	}
	if v.Kind() != model.KindItems || !b.parted {
		return v
	}
	return model.Items(slices.DeleteFunc(slices.Clone(v.Items()), func(it model.Item) bool {
		return slices.ContainsFunc(it.Values, func(cell model.Value) bool { return b.isForeign(id, cell.Text()) })
	}))
}

// raw is scrub for what a source holds.
func (b *bystander) raw(id model.FieldID, v connector.Value) connector.Value {
	foreign := false
	eachRawText(v, func(text string) {
		foreign = foreign || b.isForeign(id, text) || b.dossier.isKey(text) && b.foreign.has(text)
	})
	if foreign {
		return connector.Text(redacted)
	}
	return v
}

func (b *bystander) waiver(w *Waiver) *Waiver {
	if w == nil {
		return nil
	}
	clean := *w
	clean.Values = slices.Clone(w.Values)
	for i, said := range w.Values {
		clean.Values[i].Value = b.scrub(said.Field, said.Value)
	}
	return &clean
}
