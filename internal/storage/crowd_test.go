package storage

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"
)

const roundTrip = 50 * time.Microsecond

func TestReadersShareFreshQuestions(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var c crowd
		c.init()
		var asked, answered atomic.Int64
		read := func() {
			before := asked.Load()
			err := c.share(t.Context(), func() error {
				number := asked.Add(1)
				time.Sleep(roundTrip)
				answered.Store(number)
				return nil
			})
			if err != nil || answered.Load() <= before {
				t.Errorf("got %v, and answer %d after question %d", err, answered.Load(), before)
			}
		}
		// Two cores let the readers come back one by one.
		const readers, rounds, query = 32, 50, 300 * time.Microsecond
		cores, began := make(chan struct{}, 2), time.Now()
		var reading sync.WaitGroup
		for range readers {
			reading.Go(func() {
				for range rounds {
					read()
					cores <- struct{}{}
					time.Sleep(query)
					<-cores
				}
			})
		}
		reading.Wait()
		if took := time.Since(began); asked.Load() > readers*rounds/5 || took > readers*rounds*query/2+2*questionGap {
			t.Errorf("%d questions in %v", asked.Load(), took)
		}

		for range readers {
			read()
		}
		began = time.Now()
		if read(); time.Since(began) != roundTrip {
			t.Errorf("a lone reader waits for %v", time.Since(began))
		}
	})
}

func TestReadersShareAFailureButNoCancel(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var c crowd
		c.init()
		noWriter, began := errors.New("no writer"), time.Now()
		ask := func(ctx context.Context) error {
			return c.share(ctx, func() error {
				select {
				case <-ctx.Done():
					return ctx.Err()
				case <-time.After(time.Minute):
					return noWriter
				}
			})
		}
		impatient, cancel := context.WithTimeout(t.Context(), time.Second)
		defer cancel()
		var reading sync.WaitGroup
		reading.Go(func() { _ = ask(impatient) })
		synctest.Wait()
		for range 5 {
			reading.Go(func() {
				if err := ask(t.Context()); !errors.Is(err, noWriter) || time.Since(began) != time.Minute+time.Second {
					t.Errorf("got %v after %v", err, time.Since(began))
				}
			})
		}
		reading.Wait()
		if err := c.share(t.Context(), func() error { return nil }); err != nil {
			t.Errorf("a later reader: got %v", err)
		}
	})
}
