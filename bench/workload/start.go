package workload

import (
	"context"
	"fmt"
	"syscall"
	"time"

	"github.com/terrace/terrace/bench/system"
)

// Start measures the time from starting Terrace to its first answer on the shop,
// and compares that answer with the one before the stop.
func (b *Bench) Start(ctx context.Context) error {
	p := b.newProcess(b.Binary, "serve")
	defer p.remove()
	if err := p.start(ctx); err != nil {
		return err
	}
	s, err := b.on(p).openShop(ctx)
	if err != nil {
		return err
	}
	var answers agreement
	report := table{{"After", "Start to first answer, ms"}}
	for _, end := range []struct {
		title string
		stop  func() error
	}{
		{"a stop", func() error { return p.stop(syscall.SIGTERM) }},
		{"kill -9", func() error { return p.stop(syscall.SIGKILL) }},
		{"a stop, with the cache deleted", p.dropCache},
	} {
		ask := func(by system.Kind) error {
			return p.with(ctx, func(conn system.Conn) error { return s.askFirstPanel(ctx, conn, &answers, end.title, by) })
		}
		var began time.Time
		for _, step := range []func() error{
			func() error { return p.with(ctx, func(conn system.Conn) error { return b.writeFor(ctx, s, conn) }) },
			func() error { return ask("before the stop") },
			end.stop,
			func() error { began = time.Now(); return p.start(ctx) },
			func() error { return ask(system.Terrace) },
		} {
			if err := step(); err != nil {
				return fmt.Errorf("%s: %w", end.title, err)
			}
		}
		report.add(end.title, figure(time.Since(began).Seconds()*1000))
	}
	b.print(fmt.Sprintf("Starting on %d orders, after %s of upserts:", s.rows, b.Duration), report)
	return answers.report(b.Out)
}

// writeFor runs the serving workload's writer for one measurement's length.
func (b *Bench) writeFor(ctx context.Context, s shop, conn system.Conn) error {
	w, err := newWriter(ctx, s, system.Terrace, conn)
	if err == nil {
		_, err = w.run(ctx, b.newWindow())
	}
	return err
}

// askFirstPanel asks the same dashboard query each time.
func (s shop) askFirstPanel(ctx context.Context, conn system.Conn, answers *agreement, question string, by system.Kind) error {
	c, err := newClient(ctx, s, system.Terrace, conn, Literals, -1)
	if err != nil {
		return err
	}
	var answer system.Answer
	err = c.ask(ctx, 0, &answer)
	answers.add(question, by, answer)
	return err
}
