package dry

import "github.com/syncline/syncline/connector"

// optional returns an ability of a table, or nil if it lacks that.
func optional[T any](ability T, has bool) (none T) {
	if has {
		return ability
	}
	return none
}

// assemble returns a table with just those of the abilities that are not nil. The hub tells them by
// type, so each combination needs a type of its own.
func assemble(t connector.Table, d connector.Describer, f connector.Feed, w connector.ConditionalWriter) connector.Table {
	type (
		T = connector.Table
		D = connector.Describer
		F = connector.Feed
		W = connector.ConditionalWriter
	)
	switch {
	case d != nil && f != nil && w != nil:
		return struct {
			T
			D
			F
			W
		}{t, d, f, w}
	case d != nil && f != nil:
		return struct {
			T
			D
			F
		}{t, d, f}
	case d != nil && w != nil:
		return struct {
			T
			D
			W
		}{t, d, w}
	case f != nil && w != nil:
		return struct {
			T
			F
			W
		}{t, f, w}
	case d != nil:
		return struct {
			T
			D
		}{t, d}
	case f != nil:
		return struct {
			T
			F
		}{t, f}
	case w != nil:
		return struct {
			T
			W
		}{t, w}
	default:
		return t
	}
}
