package config

import (
	"fmt"
	"slices"
	"strings"

	"github.com/syncline/syncline/internal/model"
)

// keyField reads whose keys a field holds. A name that is no source's is that of a namespace.
func (d *domain) keyField(f *model.Field, b *block) {
	switch {
	case untyped(f):
		b.get("of")
		return
	case f.Type != model.TypeKey:
		b.refuse("a field of type "+string(f.Type), "write `type: key`, or remove it", "of")
		return
	}
	of, l := b.require("of", "name the source that gives out these keys, or a namespace: `{type: key, of: erp}`"), d.loader
	f.Of, f.MaxShared = of.textOr(""), b.get("max_shared").count(0)
	source, _, full := strings.Cut(f.Of, "/")
	if d.ofItems || !full && !slices.Contains(l.sourceNames, source) && f.Of != model.HubKeys {
		return
	}
	b.refuse("a key that the hub fills in", "remove it: a new record does not have its key yet", "required")
	l.last = append(l.last, func() { f.Of = l.keysOf(of, d.Domain) })
}

func (d *domain) issuedBy(v value) {
	if !v.given() {
		return
	}
	l := d.loader
	name, ok := l.sourceName(v)
	d.IssuedBy = name
	l.last = append(l.last, func() {
		src := l.cfg.Model.Source(name)
		if !ok || src == nil {
			return
		}
		switch found, sure := l.mappingsOf(src, d.Domain); {
		case len(found) == 0 && sure:
			v.fail(fmt.Sprintf("source %s has no mapping of domain %s", name, d.Name), "add one, or name a source that has")
		case len(found) > 0 && !slices.ContainsFunc(src.Mappings, func(m *model.Mapping) bool { return m.Domain == d.Domain && m.Sends(model.Creates) }):
			v.fail(fmt.Sprintf("source %s is sent no new %s, so it could never accept one", name, d.Name),
				fmt.Sprintf("let %s be sent creates, or remove `issued_by`", found[0]))
		}
	})
}
