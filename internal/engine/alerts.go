package engine

import (
	"context"

	"github.com/syncline/syncline/internal/golden"
	"github.com/syncline/syncline/internal/store"
)

// alertsBit makes it part of a config's fingerprint whether it has a webhook. So either every process
// that writes queues alerts, or none does.
const alertsBit = 1

// EnableAlerts has the engine queue alerts. It must be called before any other method.
func (e *Engine) EnableAlerts() {
	if !e.alerts {
		e.alerts, e.config = true, e.config^alertsBit
	}
}

// queueNotices must follow the saving of the entries, which brings the head's next id up to the time.
func (t *txn) queueNotices(ctx context.Context, log []golden.Entry) error {
	if !t.alerts {
		return nil
	}
	var alerts []store.Alert
	for i := range log {
		for part, r := range log[i].Refusals {
			if r.Notice {
				alerts = append(alerts, store.Alert{Kind: store.NoticeAlert, Subject: int64(log[i].Position), Part: part})
			}
		}
	}
	return t.QueueAlerts(ctx, alerts)
}

// SettleAlerts takes the alerts that are done with out of the queue, and saves the trouble of one that failed, if any did.
func (e *Engine) SettleAlerts(ctx context.Context, lease store.Lease, done []store.AlertID, failed *store.Alert) error {
	return e.update(ctx, func(ctx context.Context, t *txn) error {
		if err := t.CheckLease(ctx, lease); err != nil {
			return err
		}
		if err := t.DropAlerts(ctx, done); err != nil || failed == nil {
			return err
		}
		return t.NoteAlert(ctx, *failed)
	})
}

// HurryAlerts ends the back-off of the webhook, in whichever process sends to it, unless it has asked for that itself.
func (e *Engine) HurryAlerts(ctx context.Context) error {
	if !e.alerts {
		return nil
	}
	return e.update(ctx, func(ctx context.Context, t *txn) error {
		first, err := t.Alerts(ctx, 0, 1)
		if err != nil || len(first) == 0 {
			return err
		}
		trouble := &first[0].Trouble
		if trouble.Tries == 0 || trouble.Throttled && trouble.RetryAt.After(t.now) {
			return nil
		}
		trouble.Tries, trouble.GaveUp, trouble.RetryAt = 0, false, t.now
		return t.NoteAlert(ctx, first[0])
	})
}
