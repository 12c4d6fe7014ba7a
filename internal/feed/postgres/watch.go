package postgres

import (
	"context"
	"reflect"
	"sync"
	"sync/atomic"
	"time"

	"github.com/terrace/terrace/internal/feed"
)

const reportInterval = time.Second

// watch reads what the stream does not tell: the slot's state, and the catalog, whose
// changes are only ever sent with a later change of a row.
type watch struct {
	source *Source
	// changed says that the catalog differs from how it was at the latest survey.
	changed atomic.Bool

	mu         sync.Mutex
	connection connection
	surveyed   []*shape
}

// shapes describes one table, or everyTable, as it is after all that commits before a place.
func (w *watch) shapes(ctx context.Context, oid uint32) ([]*shape, lsn, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	at, _, err := queryOne[lsn](ctx, w.connection, "SELECT "+logEnd+asNumber)
	if err != nil {
		return nil, 0, err
	}
	shapes, err := w.source.shapes(ctx, w.connection, oid)
	if oid == everyTable {
		w.surveyed = shapes
		w.changed.Store(false)
	}
	return shapes, at, err
}

// run reports the lag, and calls wake when the catalog has changed, until ctx ends.
func (w *watch) run(ctx context.Context, f *feed.Feed, wake func()) error {
	reports, checks := time.NewTicker(reportInterval), time.NewTicker(w.source.checkInterval)
	defer reports.Stop()
	defer checks.Stop()
	var err error
	for err == nil {
		select {
		case <-ctx.Done():
			err = context.Cause(ctx)
		case <-reports.C:
			err = w.report(ctx, f)
		case <-checks.C:
			if err = w.check(ctx); w.changed.Load() {
				wake()
			}
		}
	}
	return err
}

func (w *watch) slotState(ctx context.Context) (slotState, bool, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.source.slotState(ctx, w.connection)
}

func (w *watch) report(ctx context.Context, f *feed.Feed) error {
	slot, found, err := w.slotState(ctx)
	if !found {
		return err
	}
	applied := slot.Confirmed
	if p, err := parsePosition(f.Durable()); err == nil {
		applied = p.at
	}
	f.Report(feed.Lag{Behind: int64(slot.End - min(applied, slot.End)), Retained: slot.retained()})
	return nil
}

func (w *watch) check(ctx context.Context) error {
	w.mu.Lock()
	defer w.mu.Unlock()
	shapes, err := w.source.shapes(ctx, w.connection, everyTable)
	if err == nil && !reflect.DeepEqual(shapes, w.surveyed) {
		w.changed.Store(true)
	}
	return err
}
