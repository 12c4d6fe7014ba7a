package workload

import (
	"context"
	"errors"
	"iter"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/terrace/terrace/bench/system"
)

// eachServer is each for the systems that have databases and roles. It passes over the others.
func (b *Bench) eachServer(ctx context.Context, do func(server system.Server, conn system.Conn) error) error {
	return b.each(ctx, func(i int, _ system.Kind, conn system.Conn) error {
		if server, ok := b.Systems[i].(system.Server); ok {
			return do(server, conn)
		}
		return nil
	})
}

// doors yields the ways in which a server takes queries with literals.
func (b *Bench) doors(server system.Server) iter.Seq2[Mode, system.Server] {
	return func(yield func(Mode, system.Server) bool) {
		if yield(Literals, server) && server.Kind() == system.Terrace && b.HTTP != nil {
			yield(HTTP, b.HTTP)
		}
	}
}

// connect opens a connection for a mode, or returns errors.ErrUnsupported.
func (b *Bench) connect(ctx context.Context, target system.System, mode Mode) (system.Conn, error) {
	switch {
	case mode != HTTP:
		return target.Connect(ctx)
	case target.Kind() == system.Terrace:
		return b.HTTP.Connect(ctx)
	default:
		return nil, errors.ErrUnsupported
	}
}

// tally counts the queries that started within a window.
type tally struct{ admitted, refused int }

// drive has clients ask until the window ends: together at a rate a second as far as
// the system allows, or at zero without pause. A refusal by a quota is no error.
func (span window) drive(rate float64, clients int, ask func(client int) error) (tally, error) {
	var (
		group             errgroup.Group
		admitted, refused atomic.Int64
		gap               time.Duration
	)
	if rate > 0 {
		gap = time.Duration(float64(time.Second) / rate)
	}
	for i := range clients {
		group.Go(func() error {
			for due := time.Now().Add(time.Duration(i) * gap); ; due = due.Add(time.Duration(clients) * gap) {
				time.Sleep(time.Until(due))
				start, count := time.Now(), &admitted
				if start.After(span.end) {
					return nil
				}
				if err := ask(i); system.Failed(err, system.QuotaExceeded) {
					count = &refused
				} else if err != nil {
					return err
				}
				if start.After(span.start) {
					count.Add(1)
				}
			}
		})
	}
	err := group.Wait()
	return tally{int(admitted.Load()), int(refused.Load())}, err
}
