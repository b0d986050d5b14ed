package match

import (
	"math"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/cespare/xxhash/v2"
	"golang.org/x/text/unicode/norm"
)

// Values holds, for each field of a rule, its non-empty texts: several for a field of collection items.
type Values [][]string

// A Field says what kind of text one field of a learned rule holds.
type Field struct {
	// Opaque is true if only equality means anything, as of an id, an enum or a boolean.
	Opaque bool `json:"opaque,omitempty"`
}

// A Row is ready to be compared by the weights that prepared it. It is not safe for concurrent use.
type Row struct {
	// source is the place of the row's source among those seen in training.
	source int
	fields [][]cell
	// keys is filled in when first needed.
	keys []Key
}

// These bound the cost of a comparison. What lies beyond them is ignored.
const (
	maxItems = 16
	maxWords = 48
)

// A cell is one value of a field.
type cell struct {
	// spelling has a byte for each letter and digit, and a space between words. It is empty if the field is opaque.
	spelling string
	// letters is spelling without the spaces.
	letters string
	hash    uint64
	field   int32
	// band is the level at which the value is equal to itself.
	band level
	// words is filled in when first needed.
	words []word
}

// A word is a run of letters, or one of digits.
type word struct {
	text string
	hash uint64
	// weight is the word's rarity in its field, in bits.
	weight float64
}

func (w word) isNumber() bool { return isDigitByte(w.text[0]) }

func isDigitByte(b byte) bool { return '0' <= b && b <= '9' }

// Prepare readies the values of a row. A source that was not seen in training, or 0, is unknown.
func (w *Weights) Prepare(source int, v Values) *Row {
	r := w.spellRow(source, v)
	w.classify(r)
	return r
}

// spellRow is the part of Prepare that needs no census.
func (w *Weights) spellRow(source int, v Values) *Row {
	r := &Row{source: w.Sources.place(source), fields: make([][]cell, len(w.Fields))}
	cells := make([]cell, 0, len(w.Fields))
	for f, texts := range v[:min(len(v), len(w.Fields))] {
		start := len(cells)
		for _, text := range texts[:min(len(texts), maxItems)] {
			if w.Fields[f].Opaque {
				cells = append(cells, cell{hash: xxhash.Sum64String(text)})
			} else if c := spellCell(text); c.letters != "" {
				cells = append(cells, c)
			}
		}
		r.fields[f] = cells[start:]
	}
	return r
}

// classify gives each value of r its band, and drops placeholders.
func (w *Weights) classify(r *Row) {
	for f, cells := range r.fields {
		kept := cells[:0]
		for _, c := range cells {
			if n := w.Census[valueEntry(f, c.hash)]; n != placeholder {
				c.field, c.band = int32(f), n.band()
				kept = append(kept, c)
			}
		}
		r.fields[f] = kept
	}
}

// spellCell drops case, accents and punctuation, and parts letters from digits.
//
// A letter outside ASCII shares its byte with others, which makes edit distances count letters in any script
// at the speed of bytes. Equality is decided by the exact text.
func spellCell(text string) cell {
	var room [2][128]byte
	spelling, letters := room[0][:0], room[1][:0]
	text, ascii := plainText(text)
	inWord := false
	for _, r := range text {
		b := byte(r)
		switch {
		case r >= utf8.RuneSelf:
			b |= utf8.RuneSelf
		case 'A' <= b && b <= 'Z':
			b += 'a' - 'A'
		case b == '\'':
			continue
		case !isDigitByte(b) && (b < 'a' || b > 'z'):
			inWord = false
			continue
		}
		if n := len(spelling); n > 0 && (!inWord || isDigitByte(b) != isDigitByte(spelling[n-1])) {
			spelling = append(spelling, ' ')
		}
		spelling, letters, inWord = append(spelling, b), append(letters, b), true
	}
	c := cell{hash: xxhash.Sum64(letters)}
	if !ascii {
		c.hash = xxhash.Sum64String(strings.ReplaceAll(text, " ", ""))
	}
	// One allocation holds both texts.
	both := string(append(spelling, letters...))
	c.spelling, c.letters = both[:len(spelling)], both[len(spelling):]
	return c
}

// plainText returns ASCII as it is. Any other text comes back as plain lower-case letters, digits and spaces.
func plainText(text string) (plain string, ascii bool) {
	if !strings.ContainsFunc(text, func(r rune) bool { return r >= utf8.RuneSelf }) {
		return text, true
	}
	var b strings.Builder
	for _, r := range norm.NFKD.String(text) {
		switch {
		case isAccent(r), r == '\'', r == '’':
		case unicode.In(r, unicode.Letter, unicode.Number, unicode.Mark):
			b.WriteString(plainLetter(unicode.ToLower(r)))
		default:
			b.WriteByte(' ')
		}
	}
	return b.String(), false
}

// wordsOf returns the distinct words of a value.
func (w *Weights) wordsOf(c *cell) []word {
	if c.words == nil {
		c.words = c.appendWords(make([]word, 0, min(len(c.spelling)-len(c.letters)+1, maxWords)))
		for i := range c.words {
			seen := w.Census[wordEntry(int(c.field), c.words[i].hash)].rows()
			c.words[i].weight = math.Log2(2 + float64(w.Sampled)/seen)
		}
	}
	return c.words
}

// appendWords appends the distinct words of c, without their weights, to an empty slice.
func (c *cell) appendWords(words []word) []word {
	for text := range strings.SplitSeq(c.spelling, " ") {
		if hash := xxhash.Sum64String(text); text != "" && indexOfWord(words, hash) < 0 {
			if words = append(words, word{text: text, hash: hash}); len(words) == maxWords {
				break
			}
		}
	}
	return words
}

func indexOfWord(words []word, hash uint64) int {
	for i := range words {
		if words[i].hash == hash {
			return i
		}
	}
	return -1
}
