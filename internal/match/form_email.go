package match

import "strings"

// normalEmail returns the mailbox that an address reaches. Text without an @ is only folded.
func normalEmail(text string, strict bool) string {
	if !strict {
		text = Fold(text)
	}
	if _, bracketed, found := strings.Cut(text, "<"); found {
		text, _, _ = strings.Cut(bracketed, ">")
	}
	text = strings.TrimPrefix(strings.TrimSpace(text), "mailto:")
	local, domain, found := strings.Cut(text, "@")
	if !found {
		return text
	}
	if untagged, _, _ := strings.Cut(local, "+"); untagged != "" {
		local = untagged
	}
	// Elsewhere a dot may well tell two people apart.
	if strings.EqualFold(domain, "gmail.com") || strings.EqualFold(domain, "googlemail.com") {
		local, domain = strings.ReplaceAll(local, ".", ""), "gmail.com"
	}
	return local + "@" + domain
}
