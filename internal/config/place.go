package config

import (
	"path/filepath"
	"regexp"

	"github.com/cespare/xxhash/v2"
)

var (
	secretSetting = regexp.MustCompile(`(?i)password|secret|token`)
	// passwordInText matches one in a URL or a MySQL DSN after its first group, or one given by keyword.
	passwordInText = regexp.MustCompile(`(?is)^((?:[a-z]+://)?[^:/@=\s]*):.*@|[\s&?]*password\s*=\s*('(?:\\.|[^'\\])*'|[^\s&]*)`)
)

// place sums up where a source's settings lead. It need not be exact, since another place only has the hub look
// whether the rows are the same. Passwords are left out, so that a store gives no means to test a guess at one.
func (l *loader) place(settings []value) uint64 {
	return xxhash.Sum64String(spell(settings, func(v value) string {
		if secretSetting.MatchString(v.name) {
			return ""
		}
		text := expanded(v)
		path := text
		if !filepath.IsAbs(path) {
			path = filepath.Join(l.dir, path)
		}
		// One relative path leads to another file from each folder.
		if file, err := filepath.EvalSymlinks(path); err == nil && v.name != "connector" {
			return file
		}
		return passwordInText.ReplaceAllString(text, "$1")
	}))
}
