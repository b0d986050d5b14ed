package connector

import (
	"context"
	"errors"
)

// A Feed is a table that can tell what changed, so that the hub need not scan it at every poll.
// It may repeat changes. What it misses, such as a hard delete, the next full comparison finds.
type Feed interface {
	// Position returns a cursor from which Changes yields every change that commits from now on.
	Position(ctx context.Context) (Cursor, error)

	// Changes returns the next page after a cursor, which may come from an earlier process.
	// It does not wait for changes. It fails with ErrCursorLost if it cannot go on from there.
	Changes(ctx context.Context, after Cursor) (Page, error)
}

// A Confirmer is a Feed whose source keeps changes until it is told that they have arrived.
type Confirmer interface {
	// Confirm says that everything up to the cursor is durable in the hub.
	Confirm(ctx context.Context, upTo Cursor) error
}

// A Cursor is a position in a Feed. The hub stores it and never looks inside.
type Cursor string

// ErrCursorLost makes the hub take a new position and scan the table.
var ErrCursorLost = errors.New("the position in the change feed is lost")

// A Page is one stretch of a Feed. A key appears in it at most once.
type Page struct {
	// Rows are changed rows, as the source held them at some time during the call.
	Rows []Row
	// Touched are keys that changed in some way. The hub gets their rows.
	Touched []Key
	// Gone are keys whose rows were deleted.
	Gone []Gone
	// Next is where the following page starts.
	Next Cursor
	// CaughtUp says that no further page is waiting.
	CaughtUp bool
}

// Gone names a deleted row.
type Gone struct {
	Key Key
	// MergedInto is the row that took its place, if the source merged the two.
	MergedInto Key
}
