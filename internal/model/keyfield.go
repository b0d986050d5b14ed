package model

// KeysOf returns the mapping whose keys a bound key field holds. It is nil for a namespace, and for golden ids.
func (f *Field) KeysOf() *Mapping { return f.keysOf }

// Issues reports whether the mapping is that of the back end which accepts its domain's new records.
func (m *Mapping) Issues() bool { return m.Domain.IssuedBy == m.Source.Name && !m.IsImplied }

// bindKeys ties the key fields of a domain whose mappings are bound to those.
func (d *Domain) bindKeys() {
	for _, f := range d.Fields {
		if f.Type == TypeKey && !f.IsMirror() {
			f.keysOf, d.KeyFields = find(d.Mappings, func(m *Mapping) bool { return m.String() == f.Of }), append(d.KeyFields, f)
		}
	}
	for _, m := range d.Mappings {
		for _, e := range m.Entries {
			isKey := len(m.Key) == 1 && e.Column == m.Key[0]
			if isKey && e.Direction.Writes() {
				m.KeyEntry = e
			}
			// A column that no new row can leave empty has numbers of the source's own, which are not the back end's.
			issued := e.Field.keysOf != nil && e.Field.keysOf.Issues() && !m.Issues() && m.Direction == Both
			if issued && e.Direction.Writes() && (isKey || e.Direction == WriteOnly || e.NeedsValue()) {
				e.Direction, e.Renumbered, m.NumberEntry = WriteOnly, true, e
			}
		}
	}
}

// OnlyShowsKey reports whether the entry's column is one that is told a key, and whose content links nothing.
func (e *Entry) OnlyShowsKey() bool {
	return e.Field.Type == TypeKey && e.mapping.Direction.Reads() && !e.Direction.Reads()
}
