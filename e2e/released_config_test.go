package e2e_test

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/goccy/go-yaml"

	"github.com/syncline/syncline/internal/config/schema"
)

// settingsThatNoStoreShows names, by the reason, blocks, keys as BLOCK.KEY, and words as BLOCK.KEY=WORD.
func settingsThatNoStoreShows() map[string]string {
	return map[string]string{
		"how the hub is reached": "hub.listen hub.tls hub.public_url hub.oidc hub.metrics_token server-tls oidc grant",
		"bounds on what is taken in, which feed no fingerprint": `limits.workbook_size limits.request_size limits.records limits.values limits.depth
			limits.requests limits.idle_connections limits.buffered limits.client_timeout`,
		"how another system is reached": `service.headers service.timeout service.max_reply stream.headers client-tls from-hub.tls
			broker.timeout broker.user broker.password broker.token broker.credentials broker.sasl broker.tls`,
		"when work is done": `source.paused consumer.paused polled-source service-source
			table-mapping.overlap table-mapping.compare_every table-mapping.refresh_after`,
		"what the broker keeps": "stream.partitions stream.replicas stream.max_age",
		"the store has only a digest of a connector's settings, as for those in use, and the cursor, which the connector's tests pin": `mysql-source postgres-source
			postgres-mapping child-rows.key child-rows.position child-rows.changed_at
			file-source.path file-source.settle file-mapping.format file-mapping.sheet file-mapping.header_row file-mapping.null file-mapping.date_format
			file-mapping.decimal file-mapping.separator file-mapping.encoding file-mapping.omits_nulls
			rest-source rest-auth rest-mapping rest-paging rest-batch rest-items salesforce-source salesforce-auth salesforce-mapping
			netsuite-source netsuite-auth netsuite-mapping netsuite-sublist`,
		"Kafka's tests pin its position":                                       "stream.connector=kafka from-topic.connector=kafka",
		"the hub's own tables have the same content in each kind of warehouse": "flow.connector=postgres flow.connector=mysql",
	}
}

func TestEverySettingIsInAReleasedStoreOrLeavesNothingThere(t *testing.T) {
	t.Parallel()
	u := settingsInUse{blocks: schema.Blocks(), used: map[string]bool{}}
	configs, err := filepath.Glob(filepath.Join(released, "*", "*.yaml"))
	check(t, err)
	for _, path := range configs {
		var config any
		check(t, yaml.Unmarshal([]byte(readFile(t, path)), &config))
		u.walk(schema.Root, config)
	}

	excused := strings.Fields(strings.Join(slices.Collect(maps.Values(settingsThatNoStoreShows())), " "))
	needless := slices.Clone(excused)
	for _, setting := range u.unused() {
		covers := func(name string) bool {
			return setting == name || strings.HasPrefix(setting, name+".") || strings.HasPrefix(setting, name+"=")
		}
		if needless = slices.DeleteFunc(needless, covers); !slices.ContainsFunc(excused, covers) {
			t.Errorf("no released store has %s: see %s/README.md, or say why it leaves nothing in a store", setting, released)
		}
	}
	equal(t, "what needs no reason, since it is in use or no setting", needless, []string{})
}

// settingsInUse finds the keys and words of some configs. Keys that offer the same words share them.
type settingsInUse struct {
	blocks []schema.Block
	used   map[string]bool
}

func (u settingsInUse) walk(form schema.Form, v any) {
	object, _ := v.(map[string]any)
	switch f := form.(type) {
	case schema.Words:
		u.used[fmt.Sprint(f, v)] = true
	case schema.Ref:
		u.walkBlock(f, object)
	case schema.Either:
		for _, one := range f {
			u.walk(one, v)
		}
	case schema.Named:
		for _, member := range object {
			u.walk(f.Of, member)
		}
	case schema.List:
		items, isList := v.([]any)
		if !isList {
			items = []any{v}
		}
		for _, item := range items {
			u.walk(f.Of, item)
		}
	case schema.Kind:
		for _, b := range u.blocks {
			if f == schema.AnySource && b.Connector == object["connector"] {
				u.walkBlock(b.Name, object)
			}
		}
		if f == schema.MappedFields {
			u.walkMappedFields(object)
		}
	}
}

func (u settingsInUse) walkMappedFields(fields map[string]any) {
	for _, v := range fields {
		switch entry, _ := v.(map[string]any); {
		case entry["table"] != nil:
			u.walkBlock("child-rows", entry)
		case entry["correlate"] != nil || entry["fields"] != nil:
			u.walkBlock("mapped-collection", entry)
		default:
			u.walkBlock("mapped-field", entry)
		}
	}
}

func (u settingsInUse) walkBlock(name schema.Ref, object map[string]any) {
	b := u.blocks[slices.IndexFunc(u.blocks, func(b schema.Block) bool { return b.Name == name })]
	if slices.ContainsFunc(b.Keys, func(k schema.Key) bool { return k.Required && object[k.Name] == nil }) {
		return // It is another of several blocks that may stand here.
	}
	for _, base := range b.Extends {
		u.walkBlock(base, object)
	}
	for _, k := range b.Keys {
		if v, has := object[k.Name]; has {
			u.used[string(name)+"."+k.Name] = true
			u.walk(k.Form, v)
		}
	}
}

// unused leaves out the word that is a key's default.
func (u settingsInUse) unused() (settings []string) {
	for _, b := range u.blocks {
		for _, k := range b.Keys {
			key := string(b.Name) + "." + k.Name
			if !u.used[key] {
				settings = append(settings, key)
			}
			words := schema.WordsOf(k.Form)
			for _, word := range words {
				if word != k.Default && !u.used[fmt.Sprint(words, any(word))] {
					settings = append(settings, key+"="+word)
				}
			}
		}
	}
	return settings
}
