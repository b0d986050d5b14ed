package sqldb

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/syncline/syncline/connector"
)

const (
	keyParameter   = ":key"
	tokenParameter = ":sync_key"
)

// A cleanup is the user's own statement, cut at its parameters: text, parameter, text, and so on.
type cleanup []string

// The tokens of SQL that matter in finding parameters. Within all but the last, a colon is none.
const (
	plainStrings   = `\b[Ee]'(?:[^'\\]|\\.|'')*'|'[^']*'|"[^"]*"|\$\w*\$.*?\$\w*\$`
	escapedStrings = `'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"`
	otherTokens    = "`[^`]*`" + `|--[^\n]*|/\*.*?\*/|::+|\B:[A-Za-z_]\w*`
)

func parseCleanup(text string, g *grammar) (cleanup, error) {
	if strings.TrimSpace(text) == "" {
		return nil, nil
	}
	literals := plainStrings
	if g.backslashes {
		literals = escapedStrings
	}
	var pieces cleanup
	start := 0
	for _, span := range regexp.MustCompile(`(?s)`+literals+`|`+otherTokens).FindAllStringIndex(text, -1) {
		switch token := text[span[0]:span[1]]; {
		case token == keyParameter || token == tokenParameter:
			pieces, start = append(pieces, text[start:span[0]], token), span[1]
		case token[0] == ':' && token[1] != ':':
			return nil, &connector.Problem{
				Setting: "correlate",
				What:    fmt.Sprintf("the cleanup statement has an unknown parameter %s", token),
				Remedy:  fmt.Sprintf("use %s for the row's key and %s for the hub's token", keyParameter, tokenParameter),
			}
		}
	}
	return append(pieces, text[start:]), nil
}

func (c cleanup) statement(p *params, req connector.Request) statement {
	var text strings.Builder
	for i, piece := range c {
		switch {
		case i%2 == 0:
			text.WriteString(piece)
		case piece == keyParameter:
			text.WriteString(p.add(string(req.Key)))
		default:
			text.WriteString(p.add(req.Token))
		}
	}
	return p.command(text.String())
}
