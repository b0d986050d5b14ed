package match

import (
	"fmt"
	"math"
	"strings"

	"golang.org/x/text/unicode/norm"
)

// A Term says how the values of one field are compared.
type Term struct {
	Form Form
	By   Measure
	// AtLeast is the least similarity that counts, above 0 and up to 1. [Exact] and [Soundex] ignore it.
	AtLeast float64
}

// A termValue is a value as a [Term] compares it.
type termValue struct {
	reading
	// spelledOut is the value with "ue" for "ü", where that differs. With two readings, Müller equals
	// both Muller and Mueller, while Xu and Xue stay apart.
	spelledOut *reading
	qualifiers qualifiers
}

const (
	levelEqual = "equal"

	// roundingSlack lets a similarity reach a threshold that it equals on paper.
	roundingSlack = 1e-9
)

func (t Term) prepare(text string, strict bool) termValue {
	if t.Form == "" {
		return termValue{reading: t.readPlain(text, strict)}
	}
	text = norm.NFC.String(text)
	var v termValue
	v.reading, v.qualifiers = t.readInForm(text, strict)
	if !strict && t.Form.spellsOutUmlauts() {
		if spelled := spellOutUmlauts(text); spelled != text {
			second, _ := t.readInForm(spelled, strict)
			v.spelledOut = &second
		}
	}
	return v
}

func (t Term) readPlain(text string, strict bool) reading {
	var words []string
	if t.By.needsWords() {
		words = splitIntoWords(norm.NFC.String(text), strict)
	}
	switch {
	case !strict:
		return t.By.read(Fold(text), words)
	case strings.TrimSpace(text) == "":
		return reading{}
	default:
		return t.By.read(norm.NFC.String(text), words)
	}
}

func (t Term) readInForm(text string, strict bool) (reading, qualifiers) {
	words, q := t.Form.apply(text, strict)
	return t.By.read(joinWords(words, strict), words), q
}

func (t Term) holds(a, b *termValue) bool {
	least := t.AtLeast - roundingSlack
	if !t.By.isGraded() {
		least = 1
	}
	return !a.qualifiers.contradict(b.qualifiers) && t.similarity(a, b) >= least
}

func (t Term) similarity(a, b *termValue) float64 {
	similarity := t.By.compare(&a.reading, &b.reading)
	if a.spelledOut != nil || b.spelledOut != nil {
		return max(similarity, t.By.compare(a.fullest(), b.fullest()))
	}
	return similarity
}

// level says in a few words how two values agree.
func (t Term) level(a, b *termValue) string {
	switch {
	case a.qualifiers.contradict(b.qualifiers):
		return "different"
	case a.text == b.text, a.fullest().text == b.fullest().text:
		return levelEqual
	case t.By.isGraded():
		// Rounded down, so that a near miss does not read as if it had reached the threshold.
		return fmt.Sprintf("%s %.2f", t.By, math.Floor((t.similarity(a, b)+roundingSlack)*100)/100)
	case t.holds(a, b):
		return "sounds alike"
	default:
		return "different"
	}
}

// fullest returns the reading that has any umlauts spelled out.
func (v *termValue) fullest() *reading {
	if v.spelledOut != nil {
		return v.spelledOut
	}
	return &v.reading
}
