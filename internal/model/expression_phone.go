package model

import (
	"errors"
	"fmt"
	"strings"
	"unicode"

	"github.com/nyaruka/phonenumbers"

	"github.com/syncline/syncline/connector"
)

func phoneLibrary() []overload {
	var all []overload
	add := func(name string, result Type, yield func(*phonenumbers.PhoneNumber, error) (Value, error)) {
		all = append(all, onPhone(define(name, result, TypeText), yield), onPhone(define(name, result, TypeText, TypeText), yield))
	}
	// A number is formatted even if its country's plan has no such number: plans change, and old data is full of them.
	form := func(format phonenumbers.PhoneNumberFormat) func(*phonenumbers.PhoneNumber, error) (Value, error) {
		return func(number *phonenumbers.PhoneNumber, err error) (Value, error) {
			if err != nil {
				return Value{}, err
			}
			return Text(phonenumbers.Format(number, format)), nil
		}
	}
	add("phoneE164", TypeText, form(phonenumbers.E164))
	add("phoneInternational", TypeText, form(phonenumbers.INTERNATIONAL))
	add("phoneNational", TypeText, form(phonenumbers.NATIONAL))
	add("phoneValid", TypeBoolean, func(number *phonenumbers.PhoneNumber, err error) (Value, error) {
		return Bool(err == nil && phonenumbers.IsValidNumber(number)), nil
	})
	return all
}

// onPhone parses the first argument, with the second, if any, as its default region.
func onPhone(o overload, yield func(*phonenumbers.PhoneNumber, error) (Value, error)) overload {
	region := func(args []Value) string {
		if len(args) < 2 {
			return ""
		}
		return strings.ToUpper(strings.TrimSpace(args[1].text))
	}
	o.prepare = func(literals []Value) (implementation, *connector.Problem) {
		if r := region(literals); r != "" && phonenumbers.GetCountryCodeForRegion(r) == 0 {
			return nil, &connector.Problem{What: fmt.Sprintf("unknown region %q", literals[1].text), Remedy: "use a country's code of two letters, such as 'DE' or 'GB'"}
		}
		return func(_ *evaluation, args []Value) (Value, error) {
			if strings.TrimSpace(args[0].text) == "" {
				return Empty(), nil
			}
			return yield(readPhone(args[0].text, region(args)))
		}, nil
	}
	return o
}

// readPhone words its own errors, so that none can quote the number.
func readPhone(s, region string) (*phonenumbers.PhoneNumber, error) {
	// After a country code, "(0)" is what callers at home dial instead. The library knows that only of the
	// countries that still have such a prefix. Italy's zero is part of the number.
	if s = strings.TrimSpace(s); strings.HasPrefix(s, "+") && !strings.HasPrefix(s, "+39") {
		s = strings.Replace(s, "(0)", "", 1)
	}
	number, err := phonenumbers.Parse(s, region)
	switch {
	case errors.Is(err, phonenumbers.ErrInvalidCountryCode):
		return nil, errors.New("not a phone number with a known country code, and no known region stands in for one")
	// The library picks the digits out of any text, which only a real number can vouch for.
	case err != nil, strings.ContainsFunc(s, unicode.IsLetter) && !phonenumbers.IsValidNumber(number):
		return nil, errors.New("not a phone number")
	}
	return number, nil
}
