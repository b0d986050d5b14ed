package connector

import (
	"context"
	"time"
)

// A Writer is a table that accepts changes but cannot make them conditional.
// The hub reads each row just before it writes, and an edit in between is overwritten.
type Writer interface {
	// Write returns one receipt per request, in order. It need not test Request.Expect.
	// After an error, any of the requests may have been applied.
	Write(ctx context.Context, reqs []Request) ([]Receipt, error)
}

// A ConditionalWriter is a table that changes a row only while it holds what the hub expects.
type ConditionalWriter interface {
	// WriteIf returns one receipt per request, in order. It tests Request.Expect and writes in one
	// atomic step. After an error, any of the requests may have been applied.
	WriteIf(ctx context.Context, reqs []Request) ([]Receipt, error)
}

// An Op is what a request asks for.
type Op uint8

// The operations.
const (
	// Create adds a row. Its key comes from the source, or from the key columns among the values.
	Create Op = iota + 1
	// Update sets the values that are not absent. If they give a key column another value, the row moves to that
	// key with its children, and all keep what the hub does not map. A key that another row has is refused,
	// and so is any new key if the source cannot move the row.
	Update
	// Delete removes the row.
	Delete
	// Cleanup runs TableSpec.Cleanup for a row that the hub created and has now linked.
	// It may be sent more than once.
	Cleanup
	// Notify passes Request.Notice on, and leaves the row alone. Only a [Notifier] is sent it, in calls without
	// other requests. It may be sent more than once.
	Notify
)

func (op Op) String() string { return name(op, "create", "update", "delete", "cleanup", "notice") }

// A Request is one change to one row. One call holds at most one request for a key.
type Request struct {
	Op Op
	// Key is the one that the row has before the request. It is empty in a Create.
	Key Key
	// Values has one element for each of TableSpec.Columns in a Create or Update.
	// An absent one leaves its column alone, or to its default.
	Values []Value
	// Expect is the condition of an Update or Delete, as Row.Meets tests it.
	Expect []Value
	// Token is the hub's own name for the row in a Create or Cleanup.
	Token string
	// Notice is set in a Notify.
	Notice *Notice
	// NoEcho says that the hub takes in all of the receipt's row, and looks for itself if it gets no receipt.
	// So a [Feed] may leave this change out, as far as the receipt shows it.
	NoEcho bool
}

// A Status is how a request ended.
type Status uint8

// The statuses.
const (
	// Applied says that the change is durable in the source.
	Applied Status = iota + 1
	// Stale says that nothing was changed, because the row is gone or is not as expected.
	Stale
	// Refused says that nothing was changed, and that the source will not take these values.
	Refused
	// Retry says that nothing was changed, for a reason that is not in the request:
	// the source is down, busy, throttling or denies the right to write.
	Retry
	// Unknown says that the change may or may not have been applied.
	Unknown
)

func (s Status) String() string { return name(s, "applied", "stale", "refused", "retry", "unknown") }

// A Receipt is a source's answer to a request.
type Receipt struct {
	Status Status
	// Row is the row after an applied Create or Update. Its Key is set, to the new one if the row has moved.
	// Its Values are all that the source now holds, after its triggers and defaults, or nil if it cannot tell.
	Row Row
	// Reason says in the source's words why the request was not applied.
	Reason string
	// RetryAfter is how long the source asks to be left alone, if it said so.
	RetryAfter time.Duration
}

// name returns the name of a constant that counts from one.
func name[T ~uint8](c T, names ...string) string {
	if c == 0 || int(c) > len(names) {
		return "invalid"
	}
	return names[c-1]
}
