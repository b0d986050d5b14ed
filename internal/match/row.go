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
func spellCell(text string) cell {
	var room [3][96]byte
	s := speller{spelling: room[0][:0], letters: room[1][:0], exact: room[2][:0]}
	for _, r := range norm.NFKD.String(text) {
		switch r = unicode.ToLower(r); {
		case 'a' <= r && r <= 'z', '0' <= r && r <= '9':
			s = s.add(r)
		case isAccent(r), r == '\'', r == '’':
		case r >= utf8.RuneSelf && unicode.In(r, unicode.Letter, unicode.Number, unicode.Mark):
			for _, plain := range plainLetter(r) {
				s = s.add(plain)
			}
		default:
			s.inWord = false
		}
	}
	c := cell{spelling: string(s.spelling), hash: xxhash.Sum64(s.exact)}
	if c.letters = c.spelling; len(s.letters) < len(s.spelling) {
		c.letters = string(s.letters)
	}
	return c
}

// A speller builds the texts of a cell. It is passed by value to keep its buffers on the stack.
type speller struct {
	spelling, letters, exact []byte
	inWord                   bool
}

// add appends a letter. One outside ASCII shares its byte with others, which makes edit distances count letters
// in any script at the speed of bytes. Equality is decided by the exact text.
func (s speller) add(r rune) speller {
	b := byte(r)
	if r >= utf8.RuneSelf {
		b |= utf8.RuneSelf
	}
	if n := len(s.spelling); n > 0 && (!s.inWord || isDigitByte(b) != isDigitByte(s.spelling[n-1])) {
		s.spelling = append(s.spelling, ' ')
	}
	return speller{append(s.spelling, b), append(s.letters, b), utf8.AppendRune(s.exact, r), true}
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
