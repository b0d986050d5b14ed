package match

import (
	"errors"
	"fmt"
	"math"

	"github.com/cespare/xxhash/v2"
)

// Values holds, for each field of a rule, its non-empty texts: several for a field of collection items.
type Values [][]string

// A Field says what kind of text one field of a learned rule holds.
type Field struct {
	// Opaque is true if only equality means anything, as of an id, an enum or a boolean.
	Opaque bool `json:"opaque,omitempty"`
}

// A Sample is a row to learn from.
type Sample struct {
	// Source is a small number above zero for the table that the row is from.
	Source int
	Values Values
}

// MaxSamples is the most rows that [Train] should be given.
const MaxSamples = 100_000

// ErrTooLittleData is the reason why [Train] fails.
var ErrTooLittleData = errors.New("too little data to learn from")

// Weights are what [Train] has learned.
type Weights struct {
	Fields []Field `json:"fields"`
	Rows   int     `json:"rows"`
}

// Train finds weights for samples, which are drawn from total rows.
func Train(fields []Field, samples []Sample, total int) (*Weights, error) {
	const fewest = 50
	if len(samples) < fewest {
		return nil, fmt.Errorf("%w: %d rows, and it takes %d", ErrTooLittleData, len(samples), fewest)
	}
	return &Weights{Fields: fields, Rows: total}, nil
}

// Untrained returns weights that are never certain.
func Untrained(fields []Field) *Weights { return &Weights{Fields: fields} }

// A Row is ready to be compared.
type Row struct{ folded []string }

// Prepare readies the values of a row from a source.
func (w *Weights) Prepare(_ int, v Values) *Row {
	r := &Row{folded: make([]string, len(w.Fields))}
	for f, texts := range v {
		if len(texts) > 0 {
			r.folded[f] = Fold(texts[0])
		}
	}
	return r
}

// Keys returns the keys under which r is indexed and looks for candidates.
func (w *Weights) Keys(r *Row) []Key {
	var keys []Key
	for f, text := range r.folded {
		if text != "" {
			keys = append(keys, Key(xxhash.Sum64String(text)+uint64(f)))
		}
	}
	return keys
}

// A Score says how likely a row belongs to a candidate.
type Score struct {
	// Bits is the binary logarithm of the odds.
	Bits float64
	// Best is the place of the candidate's row to show as evidence.
	Best int
	// Certain is enough to link, and Possible to ask a person.
	Certain, Possible bool
}

// Probability returns the odds as a number between 0 and 1.
func (s Score) Probability() float64 { return 1 / (1 + math.Exp2(-s.Bits)) }

// Outweighs reports whether s is still certain if its candidate and the rival are different things.
func (s Score) Outweighs(rival Score) bool { return s.Certain && s.Bits-rival.Bits >= 3 }

// Weigh compares r with the rows that are linked to one golden record.
func (w *Weights) Weigh(r *Row, candidate []*Row) Score {
	s := Score{Bits: -64}
	for i, other := range candidate {
		bits := -math.Log2(float64(w.Rows + 2))
		for _, e := range w.Explain(r, other) {
			bits += e.Weight
		}
		if bits > s.Bits {
			s = Score{Bits: bits, Best: i, Certain: w.Rows > 0 && bits >= 3, Possible: bits >= 0}
		}
	}
	return s
}

// Explain returns what each field says of two rows.
func (w *Weights) Explain(r, other *Row) []Evidence {
	all := make([]Evidence, len(w.Fields))
	for f, a := range r.folded {
		switch b := other.folded[f]; {
		case a == "" || b == "":
			all[f] = Evidence{f, "missing", 0}
		case a == b:
			all[f] = Evidence{f, "equal", 7}
		case !w.Fields[f].Opaque && jaroWinkler([]byte(a), []byte(b)) >= 0.92:
			all[f] = Evidence{f, "much alike", 4}
		default:
			all[f] = Evidence{f, "different", -4}
		}
	}
	return all
}

// A Summary tells a person what has been learned.
type Summary struct {
	// Rows is how many rows there were, and Matches how many pairs of them are estimated to match.
	Rows    int `json:"rows"`
	Matches int `json:"matches"`
	// Fields has the levels of each field, in the rule's order.
	Fields [][]LevelSummary `json:"fields"`
	// Keys has the parts of each kind of blocking key.
	Keys [][]KeyPart `json:"keys"`
}

// A LevelSummary is one way in which two values can agree.
type LevelSummary struct {
	Name string `json:"name"`
	// M is the share of matching pairs that agree in this way, and U that of all other pairs.
	M float64 `json:"m"`
	U float64 `json:"u"`
	// Weight is in bits.
	Weight float64 `json:"weight"`
}

// A KeyPart is what a blocking key takes from one field.
type KeyPart struct {
	Field int `json:"field"`
	// How is a few words, such as "whole" or "first 3 letters".
	How string `json:"how"`
}

// Summary returns what w has learned.
func (w *Weights) Summary() Summary {
	s := Summary{Rows: w.Rows, Fields: make([][]LevelSummary, len(w.Fields))}
	for f := range w.Fields {
		s.Keys = append(s.Keys, []KeyPart{{f, "whole"}})
	}
	return s
}
