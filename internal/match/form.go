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
