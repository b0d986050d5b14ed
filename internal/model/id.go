package model

import (
	"strconv"
	"strings"
)

// The numbers by which a store knows the names of a config. They count from one, and are never reused.
type (
	// A DomainID is unique in a store.
	DomainID int
	// A MappingID is unique in a store.
	MappingID int
	// A FieldID is unique in its domain.
	FieldID int
	// A ColumnID is unique in its mapping.
	ColumnID int
)

// The ids that users see. All come from one ascending series that includes the time.
type (
	// A RecordID names a golden record.
	RecordID int64
	// A CaseID names a case.
	CaseID int64
	// A RunID names a run.
	RunID int64
)

func (id RecordID) String() string { return formatID('g', int64(id)) }
func (id CaseID) String() string   { return formatID('c', int64(id)) }
func (id RunID) String() string    { return formatID('r', int64(id)) }

// ParseRecordID undoes RecordID.String.
func ParseRecordID(s string) (RecordID, bool) { return parseID[RecordID]('g', s) }

// ParseCaseID undoes CaseID.String.
func ParseCaseID(s string) (CaseID, bool) { return parseID[CaseID]('c', s) }

// ParseRunID undoes RunID.String.
func ParseRunID(s string) (RunID, bool) { return parseID[RunID]('r', s) }

// idDigits holds any int64 in base 32. With a fixed width, ids sort as text as they do as numbers.
const idDigits = 13

// formatID starts with a letter, so that no spreadsheet takes an id for a number.
func formatID(letter byte, n int64) string {
	digits := strconv.FormatInt(n, 32)
	return string(letter) + strings.Repeat("0", idDigits-len(digits)) + digits
}

func parseID[T ~int64](letter byte, s string) (T, bool) {
	if len(s) != 1+idDigits || s[0] != letter {
		return 0, false
	}
	n, err := strconv.ParseUint(s[1:], 32, 63)
	return T(n), err == nil && n > 0
}
