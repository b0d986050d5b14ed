package hub

import (
	"context"
	"errors"
	"time"

	"github.com/syncline/syncline/internal/alert"
	"github.com/syncline/syncline/internal/post"
	"github.com/syncline/syncline/internal/query"
	"github.com/syncline/syncline/internal/store"
)

// senderSilence is how long a sync bears with another process that should be sending alerts, but may be frozen.
// It is longer than any round of a sender.
const senderSilence = 2*alert.Timeout + 5*time.Second

// sendAlerts sends the alerts whenever no other process does, until ctx ends or it cannot go on.
// A webhook often ends in a chat room, so it is shown what a reader is.
func (r runner) sendAlerts(ctx context.Context) error {
	webhook := post.New(r.config.AlertWebhook, nil, alert.Timeout)
	defer webhook.Close()
	for failures := (&failureLog{log: r.log}); ; {
		err := r.holding(ctx, alertsLease, false, func(ctx context.Context, lease store.HeldLease) error {
			return r.loop(ctx, ctx, lease, alert.NewSender(r.engine, lease, webhook, r.As(query.Viewer{}).Query, r.log), failures)
		})
		if !errors.Is(err, errGaveWay) {
			return err
		}
		wait(ctx, nil, time.Now().Add(2*balanceEvery))
	}
}

// awaitAlerts returns once the alerts that are queued by now have been sent, or with the reason why they are not.
func (h *Hub) awaitAlerts(ctx context.Context) (trouble string, _ error) {
	if h.config.AlertWebhook == "" {
		return "", nil
	}
	head, err := h.store.ReadHead(ctx)
	if err != nil {
		return "", err
	}
	var last store.Alert
	for moved := time.Now(); ; {
		changed := h.store.Changed()
		first, err := h.store.Alerts(ctx, 0, 1)
		if err != nil || len(first) == 0 || first[0].ID >= store.AlertID(head.NextID) {
			return "", err
		}
		if first[0].ID != last.ID || first[0].Trouble.Tries != last.Trouble.Tries {
			moved = time.Now()
		}
		last = first[0]
		if last.Trouble.GaveUp {
			return last.Trouble.Reason, nil
		}
		if time.Since(moved) >= senderSilence {
			return "the process whose turn it is does not send them", nil
		}
		wait(ctx, changed, moved.Add(senderSilence))
	}
}
