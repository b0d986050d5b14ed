package match

// A Measure says how similar two values are, from 0 to 1.
type Measure string

// The measures. Exact stands for the lack of one.
const (
	Exact       Measure = ""
	JaroWinkler Measure = "jaro_winkler"
	Levenshtein Measure = "levenshtein"
	NGrams      Measure = "ngrams"
	Tokens      Measure = "tokens"
	Soundex     Measure = "soundex"
)

// Measures lists the measures, without [Exact].
func Measures() []Measure { return []Measure{JaroWinkler, Levenshtein, NGrams, Tokens, Soundex} }

// DefaultThreshold returns the [Term.AtLeast] for a rule whose author gives none.
func (m Measure) DefaultThreshold() float64 {
	switch m {
	case JaroWinkler:
		return 0.9
	case Levenshtein, Tokens:
		return 0.8
	case NGrams:
		return 0.75
	default:
		return 1
	}
}
