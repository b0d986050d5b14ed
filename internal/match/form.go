package match

// A Form is a way to spell the values of one kind alike before they are compared.
// The zero Form leaves them as they are.
type Form string

// The normal forms.
const (
	FormName    Form = "name"
	FormCompany Form = "company"
	FormEmail   Form = "email"
	FormPhone   Form = "phone"
	FormAddress Form = "address"
)

// Forms lists the normal forms.
func Forms() []Form { return []Form{FormName, FormCompany, FormEmail, FormPhone, FormAddress} }

// apply returns the words of a text in the normal form. Unless strict, they are folded.
func (f Form) apply(text string, strict bool) ([]string, qualifiers) {
	switch f {
	case FormName:
		return normalName(text, strict)
	case FormCompany:
		return normalCompany(text, strict), qualifiers{}
	case FormEmail:
		return []string{normalEmail(text, strict)}, qualifiers{}
	case FormPhone:
		number, q := normalPhone(text)
		return []string{number}, q
	case FormAddress:
		return normalAddress(text, strict), qualifiers{}
	default:
		return splitIntoWords(text, strict), qualifiers{}
	}
}

func (f Form) spellsOutUmlauts() bool { return f == FormName || f == FormCompany || f == FormAddress }

// qualifiers are the parts of a value that people often leave out, but that tell two values apart
// where both have them.
type qualifiers struct {
	prefix string // a country code
	suffix string // an extension, or a generation such as "jr"
}

func (q qualifiers) contradict(other qualifiers) bool {
	differ := func(a, b string) bool { return a != "" && b != "" && a != b }
	return differ(q.prefix, other.prefix) || differ(q.suffix, other.suffix)
}
