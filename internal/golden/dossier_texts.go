package golden

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/syncline/syncline/connector"
	"github.com/syncline/syncline/internal/match"
	"github.com/syncline/syncline/internal/model"
)

// redacted stands in for a value that has been erased.
const redacted = "[erased]"

// minRedacted is the length below which a value is not looked for in a sentence, where it would be all over.
const minRedacted = 3

// texts is a set of values. It leads from the folded text of each to its spellings.
type texts map[string][]string

func (t texts) add(text string) {
	if folded := match.Fold(text); folded != "" {
		t[folded] = appendNew(t[folded], text)
	}
}

func (t texts) has(text string) bool { return t[match.Fold(text)] != nil }

func (t texts) addValue(v model.Value) { eachText(v, t.add) }

// addEditedCells adds the texts of the cells in which a collection differs from the one before.
func (t texts) addEditedCells(old, now model.Value) {
	was := old.ItemsByKey()
	for _, it := range now.Items() {
		for i, cell := range it.Values {
			if !cell.Equal(at(was[it.Key].Values, i+1)) {
				t.add(cell.Text())
			}
		}
	}
}

func (t texts) addRaw(v connector.Value) { eachRawText(v, t.add) }

func eachText(v model.Value, do func(string)) {
	do(v.Text())
	for _, it := range v.Items() {
		for _, cell := range it.Values {
			do(cell.Text())
		}
	}
}

func eachRawText(v connector.Value, do func(string)) {
	do(v.Text())
	for _, child := range v.Rows() {
		for _, cell := range child.Values {
			eachRawText(cell, do)
		}
	}
}

// redactor replaces the values in a sentence, in the spellings in which the hub and its sources quote them.
func (t texts) redactor() *strings.Replacer {
	var forms []string
	for _, spellings := range t {
		for _, text := range spellings {
			if quoted := strconv.Quote(text); len(text) >= minRedacted {
				forms = append(forms, text, strings.ToLower(text), strings.ToUpper(text), quoted[1:len(quoted)-1], model.Cut(text, noticeQuote))
			}
		}
	}
	slices.SortFunc(forms, func(a, b string) int { return cmp.Or(cmp.Compare(len(b), len(a)), cmp.Compare(a, b)) })
	var pairs []string
	for _, form := range slices.Compact(forms) {
		pairs = append(pairs, form, redacted)
	}
	return strings.NewReplacer(pairs...)
}
