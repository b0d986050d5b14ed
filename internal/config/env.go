package config

import (
	"fmt"
	"regexp"
	"strings"
)

// variable matches an escaped "$${", a whole "${NAME}", or else the start of a malformed one.
var variable = regexp.MustCompile(`\$\$\{|\$\{[A-Za-z_]\w*\}|\$\{`)

// expand replaces the variables in a scalar. It runs after parsing and only once,
// so nothing in a variable's value is taken for YAML or for another variable.
func (v value) expand() (text string, ok bool) {
	ok = true
	text = variable.ReplaceAllStringFunc(v.node.text, func(match string) string {
		switch match {
		case "$${":
			return "${"
		case "${":
			ok = false
			v.fail(v.name+" has a ${ that starts no variable", "write ${NAME} with letters, digits and _, or $${ for the characters themselves")
			return ""
		}
		name := strings.Trim(match, "${}")
		s, set := v.doc.lookupEnv(name)
		if !set {
			ok = false
			v.fail(fmt.Sprintf("the environment variable %s is not set", name), fmt.Sprintf("set it before you run syncline: export %s=…", name))
		}
		return s
	})
	return text, ok
}

// fromEnv reports whether a scalar may hold a secret that the file itself does not show.
func (v value) fromEnv() bool { return strings.Contains(v.node.text, "${") }

// expanded and asWritten give the text of a scalar with and without its variables replaced.
func expanded(v value) string {
	s, _ := v.expand()
	return s
}

func asWritten(v value) string { return v.node.text }
