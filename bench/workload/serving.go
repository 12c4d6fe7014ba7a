package workload

import (
	"context"
	"errors"
	"fmt"
	"log"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/terrace/terrace/bench/system"
)

// checkedRounds is how often each query's answer is compared, in each mode.
const checkedRounds = 30

// window is the time that counts in a measurement. What comes before it warms up.
type window struct{ start, end time.Time }

func (b *Bench) newWindow() window {
	start := time.Now().Add(b.Duration / 5)
	return window{start, start.Add(b.Duration)}
}

// setting is the conditions of one measurement.
type setting struct {
	mode    Mode
	clients int
}

func (b *Bench) settings() (settings []setting) {
	for _, mode := range b.Modes {
		for _, clients := range b.Clients {
			settings = append(settings, setting{mode, clients})
		}
	}
	return settings
}

// served is one measurement of one system.
type served struct {
	kind system.Kind
	// byPanel holds the latencies of the queries that ended in the window.
	byPanel  []latencies
	all      latencies
	upserted int
}

// Serving measures dashboard queries over orders that keep changing.
func (b *Bench) Serving(ctx context.Context) error {
	s, err := b.openShop(ctx)
	if err != nil {
		return err
	}
	settings := b.settings()
	results := map[setting][]served{}
	err = b.each(ctx, func(i int, kind system.Kind, conn system.Conn) error {
		w, err := newWriter(ctx, s, kind, conn)
		if err != nil {
			return err
		}
		for _, at := range settings {
			result, err := b.serve(ctx, b.Systems[i], w, at)
			if errors.Is(err, errors.ErrUnsupported) {
				continue
			} else if err != nil {
				return err
			}
			log.Printf("%s: %s, %d clients: %s queries a second", kind, at.mode, at.clients, figure(b.rate(len(result.all))))
			results[at] = append(results[at], result)
		}
		return nil
	})
	if err != nil {
		return err
	}
	b.reportServing(settings, results)
	return b.checkServing(ctx, s)
}

// serve takes one measurement.
func (b *Bench) serve(ctx context.Context, target system.System, w *writer, at setting) (served, error) {
	result := served{kind: target.Kind(), byPanel: make([]latencies, len(panels))}
	clients := make([]*client, at.clients)
	for i := range clients {
		conn, err := b.connect(ctx, target, at.mode)
		if err != nil {
			return result, err
		}
		defer conn.Close()
		if clients[i], err = newClient(ctx, w.shop, target.Kind(), conn, at.mode, int64(i)); err != nil {
			return result, err
		}
	}

	// The group has no context of its own, since watching one costs the clients time.
	var group errgroup.Group
	span := b.newWindow()
	if b.Writer {
		group.Go(func() (err error) {
			result.upserted, err = w.run(ctx, span)
			return err
		})
	}
	byClient := make([][]latencies, len(clients))
	for i, c := range clients {
		byClient[i] = make([]latencies, len(panels))
		group.Go(func() error { return c.browse(ctx, i, span, byClient[i]) })
	}
	err := group.Wait()
	for _, byPanel := range byClient {
		for p, times := range byPanel {
			result.byPanel[p] = append(result.byPanel[p], times...)
		}
	}
	result.all = slices.Concat(result.byPanel...)
	return result, err
}

// browse asks each panel in turn, from the first given, until the window ends.
func (c *client) browse(ctx context.Context, first int, span window, byPanel []latencies) error {
	for turn, start := first, time.Now(); ; turn++ {
		panel := turn % len(panels)
		if err := c.ask(ctx, panel, nil); err != nil {
			return err
		}
		now := time.Now()
		if now.After(span.end) {
			return nil
		}
		if now.After(span.start) {
			byPanel[panel].add(now.Sub(start))
		}
		start = now
	}
}

// checkServing compares the answers to the same queries after the same batches.
func (b *Bench) checkServing(ctx context.Context, s shop) error {
	if err := b.alignWriters(ctx, s); err != nil {
		return err
	}
	var answers agreement
	for _, mode := range b.Modes {
		for _, target := range b.Systems {
			if err := b.collect(ctx, target, s, mode, &answers); err != nil && !errors.Is(err, errors.ErrUnsupported) {
				return fmt.Errorf("%s: %w", target.Kind(), err)
			}
		}
	}
	return answers.report(b.Out)
}

func (b *Bench) collect(ctx context.Context, target system.System, s shop, mode Mode, answers *agreement) error {
	conn, err := b.connect(ctx, target, mode)
	if err != nil {
		return err
	}
	defer conn.Close()
	c, err := newClient(ctx, s, target.Kind(), conn, mode, -1)
	for turn := 0; err == nil && turn < checkedRounds*len(panels); turn++ {
		var answer system.Answer
		panel := turn % len(panels)
		err = c.ask(ctx, panel, &answer)
		answers.add(fmt.Sprintf("%s, round %d", panels[panel].name, turn/len(panels)), target.Kind(), answer)
	}
	return err
}
