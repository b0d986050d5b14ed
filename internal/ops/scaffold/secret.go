package scaffold

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
)

// An environment holds the variables that a config can name.
type environment map[string]string

var (
	variable      = regexp.MustCompile(`\$\$\{|\$\{([A-Za-z_]\w*)\}|\$\{`)
	onlyVariable  = regexp.MustCompile(`^'?\$\{\w+\}'?$`)
	variableName  = regexp.MustCompile(`^[A-Za-z]\w*$`)
	namesPassword = regexp.MustCompile(`(?i)pass|pwd|pw$|secret`)
	// The group of each is a password: in a URL, in a driver's DSN, and in an option.
	urlPassword    = regexp.MustCompile(`(?s)^[\w+.-]+://[^:/@]*:([^/]+)@`)
	driverPassword = regexp.MustCompile(`(?s)^[^:@=]*:(.+)@(?:\w+\(.*\))?/`)
	optionPassword = regexp.MustCompile(`(?i)(?:password|passwd|pwd|secret|token|key)\s*=\s*('(?:[^'\\]|\\.)*'|[^\s&]+)`)
)

func newEnvironment(environ []string) environment {
	env := environment{}
	for _, entry := range environ {
		name, value, _ := strings.Cut(entry, "=")
		env[name] = value
	}
	return env
}

func (env environment) lookup(name string) (string, bool) {
	value, ok := env[name]
	return value, ok
}

// expand replaces each ${NAME} as the config will. Any other "${" is text, since it may be in a password.
func (env environment) expand(s string) (expanded string, mistake *Mistake) {
	expanded = variable.ReplaceAllStringFunc(s, func(match string) string {
		if !strings.HasSuffix(match, "}") {
			return "${"
		}
		name := strings.Trim(match, "${}")
		if _, set := env[name]; !set {
			mistake = &Mistake{fmt.Sprintf("the environment variable %s is not set", name), fmt.Sprintf("set it before you run syncline: export %s=…", name)}
		}
		return env[name]
	})
	return expanded, mistake
}

// spell returns an argument as a config must have it to mean what expand made of it.
func spell(arg string) string {
	return variable.ReplaceAllStringFunc(arg, func(match string) string {
		if match == "${" {
			return escape(match)
		}
		return match
	})
}

// escape keeps a config from taking any of s for a variable.
func escape(s string) string { return strings.ReplaceAll(s, "${", "$${") }

func variablesIn(written string) []string {
	var names []string
	for _, m := range variable.FindAllStringSubmatch(written, -1) {
		if m[1] != "" {
			names = append(names, m[1])
		}
	}
	return names
}

// conceal returns what the config says for dsn, which was given as arg: the user's own variables, or else
// one that holds all of it, or else one that holds its password.
func (env environment) conceal(arg, dsn string) string {
	if len(variablesIn(arg)) > 0 {
		return spell(arg)
	}
	if name := env.holder(dsn, variableName); name != "" {
		return "${" + name + "}"
	}
	if at := passwordsIn(dsn); len(at) > 0 {
		// USER may equal a lazy password today, but nobody would expect it to be one.
		before, after := dsn[:at[0][0]], dsn[at[0][1]:]
		if name := env.holder(dsn[at[0][0]:at[0][1]], namesPassword); name != "" && !strings.HasSuffix(before, "$") {
			return escape(before) + "${" + name + "}" + escape(after)
		}
	}
	return escape(dsn)
}

// holder returns the first variable that has a value and a fitting name, or "".
func (env environment) holder(value string, fitting *regexp.Regexp) string {
	for _, name := range slices.Sorted(maps.Keys(env)) {
		if env[name] == value && variableName.MatchString(name) && fitting.MatchString(name) {
			return name
		}
	}
	return ""
}

// passwordsIn returns the start and end of each password in a connection string.
func passwordsIn(dsn string) [][2]int {
	login := driverPassword
	if urlScheme.MatchString(dsn) {
		login = urlPassword
	}
	var at [][2]int
	for _, m := range slices.Concat(login.FindAllStringSubmatchIndex(dsn, 1), optionPassword.FindAllStringSubmatchIndex(dsn, -1)) {
		if len(at) == 0 || m[2] >= at[len(at)-1][1] {
			at = append(at, [2]int{m[2], m[3]})
		}
	}
	return at
}

func showsPassword(written string) bool {
	// With a variable for its scheme or its host, a string may be of no form that passwordsIn knows.
	if before, _, ok := strings.Cut(variable.ReplaceAllString(written, ""), "@"); ok {
		if login := before[strings.LastIndexByte(before, '/')+1:]; strings.Contains(strings.TrimSuffix(login, ":"), ":") {
			return true
		}
	}
	return slices.ContainsFunc(passwordsIn(written), func(at [2]int) bool { return !onlyVariable.MatchString(written[at[0]:at[1]]) })
}

func withoutPasswords(dsn string) string {
	for _, at := range slices.Backward(passwordsIn(dsn)) {
		dsn = dsn[:at[0]] + dsn[at[1]:]
	}
	return dsn
}
