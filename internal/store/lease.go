package store

import (
	"context"
	"errors"
)

// The errors of leases.
var (
	ErrLeaseTaken = errors.New("another process holds the lease")
	ErrLeaseLost  = errors.New("the lease was lost")
)

// A Lease is the right to do something that only one process may, such as to sync a source.
// It ends with its process.
type Lease interface {
	// Check fails with ErrLeaseLost if another process may have taken the lease. It is called in each transaction
	// that relies on the lease, with the fence that the transaction has read.
	Check(ctx context.Context, tx Runner, fence Fence) error
}

// A Fence is a number in the head that changes before anyone relies on an [ExpiringLease] that they have taken alone.
// So a lease that was found good under one fence is good for as long as that stands.
type Fence int64

// A HeldLease is a lease in the hands of whoever took it.
type HeldLease interface {
	Lease
	// Watch returns ErrLeaseLost soon after the lease has ended, or else the error of ctx.
	// It must have returned before Release is called.
	Watch(ctx context.Context) error
	// Holders returns how many share the lease. A back end that cannot count them returns 1.
	Holders(ctx context.Context) (int, error)
	Release()
}

// An ExpiringLease also ends when its process falls silent, and so can pass to another while that process lives.
type ExpiringLease interface {
	Lease
	// Err returns ErrLeaseLost once the lease has ended or is about to. It asks only the clock, and so knows
	// in the first moment after the process has been frozen.
	Err() error
	// Holder names this process.
	Holder() Holder
	// MayLive reports whether an earlier holder may be another process that still runs.
	MayLive(earlier Holder) bool
}

// A Holder names a process, in words that only its back end reads.
type Holder string
