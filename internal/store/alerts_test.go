package store_test

import (
	"context"
	"errors"
	"testing"

	"github.com/syncline/syncline/internal/store"
)

func TestAlertsKeepTheirOrderAndNeverShareAnID(t *testing.T) {
	onEachBackend(t, func(t *testing.T, f *fixture) {
		ctx := t.Context()
		a := store.Alert{ID: 1, Kind: store.NoticeAlert, Subject: 9}
		b := store.Alert{ID: 2, Kind: store.NoticeAlert, Subject: 9, Part: 1}
		c := store.Alert{ID: 3, Kind: store.NoticeAlert, Subject: 4}
		f.update(func(ctx context.Context, tx *store.Tx) error { return tx.QueueAlerts(ctx, []store.Alert{a, b, c}) })
		got(f.another().Alerts(ctx, 0, 9)).want(t, []store.Alert{a, b, c})
		got(f.Alerts(ctx, 1, 1)).want(t, []store.Alert{b})

		b.Trouble = store.AlertTrouble{Tries: 3, Reason: "answered 500", RetryAt: noon, GaveUp: true, Overtaken: 1, Offered: 3}
		f.update(func(ctx context.Context, tx *store.Tx) error {
			return errors.Join(tx.DropAlerts(ctx, []store.AlertID{1}), tx.NoteAlert(ctx, a), tx.NoteAlert(ctx, b))
		})
		got(f.Alerts(ctx, 0, 9)).want(t, []store.Alert{b, c})

		f.update(func(ctx context.Context, tx *store.Tx) error { return tx.ClearAlerts(ctx) })
		f.update(func(ctx context.Context, tx *store.Tx) error { return tx.QueueAlerts(ctx, []store.Alert{a}) })
		a.ID = 4
		got(f.Alerts(ctx, 0, 9)).want(t, []store.Alert{a})
	})
}
