package engine

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/syncline/syncline/internal/golden"
)

// A Caller asks the services that steps name.
type Caller interface {
	// Call returns one answer for each call, in order. A service that fails is no error of its own.
	Call(ctx context.Context, calls []golden.Call) []golden.Answer
}

// An inquiry is what the attempts at one update have in common.
type inquiry struct {
	began   time.Time
	answers map[golden.CallKey]golden.Answer
}

// An unansweredError gives up a transaction, so that the store's lock is free while services are asked.
type unansweredError struct {
	calls []golden.Call
}

func (*unansweredError) Error() string { return "a step needs the answer of a service" }

// update runs do in a transaction. If a decision in it needs services, it asks them and starts over,
// so do must be safe to repeat.
func (e *Engine) update(ctx context.Context, do func(context.Context, *txn) error) error {
	for q := (&inquiry{answers: map[golden.CallKey]golden.Answer{}}); ; {
		err := e.attempt(ctx, q, do)
		lack, ok := errors.AsType[*unansweredError](err)
		if !ok {
			return err
		}
		asked := map[golden.CallKey]bool{}
		calls := slices.DeleteFunc(lack.calls, func(c golden.Call) bool {
			repeat := asked[c.Key()]
			asked[c.Key()] = true
			return repeat
		})
		// If ctx ends meanwhile, the next attempt fails before it can take that for the services' fault.
		for i, answer := range e.caller.Call(ctx, calls) {
			q.answers[calls[i].Key()] = answer
		}
	}
}
