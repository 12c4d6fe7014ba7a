package workload

import (
	"context"
	"errors"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/terrace/terrace/bench/system"
)

const (
	// soakRate is the queries a second of all clients together.
	soakRate    = 3000
	soakPeriods = 10
	// httpShare is how many clients there are to each that uses HTTP.
	httpShare = 20
)

// soak is a long run of the serving workload, with all else that a server meets going on.
type soak struct {
	*process
	shop    shop
	backups string

	mu sync.Mutex
	// queries are those of the current period.
	queries latencies
}

// Soak measures whether memory, goroutines, open files, disk use and latency stay flat,
// and then checks the store and its backups. It reads memory as Linux has it.
func (b *Bench) Soak(ctx context.Context) (err error) {
	clients := slices.Max(b.Clients)
	s := &soak{process: b.newProcess(b.Binary, "serve", "--memory", "4GiB", "--max-connections", fmt.Sprint(2*clients+100))}
	if s.backups, err = filepath.Abs(s.dir + "-backups"); err != nil {
		return err
	}
	defer os.RemoveAll(s.backups)
	defer s.remove()
	err = s.run(ctx, func() error {
		if s.shop, err = b.on(s.process).openShop(ctx); err != nil {
			return err
		}
		periods, err := s.endure(ctx, clients, b.Duration)
		b.print(fmt.Sprintf("Soaking %d orders for %s, with %d clients:", b.Rows, b.Duration, clients), soakReport(periods))
		return err
	})
	if err != nil {
		return err
	}
	if err := errors.Join(quietly(exec.Command(b.Binary, "check", "--data", s.dir)), quietly(exec.Command(b.Binary, "check", s.backups))); err != nil {
		return err
	}
	fmt.Fprintln(b.Out, "No statement failed but those that were cancelled. The store and its backups are sound.")
	return nil
}

// endure returns a period before the clients, those with them, and one after they have left.
func (s *soak) endure(ctx context.Context, clients int, length time.Duration) (periods []period, err error) {
	observe := func(ctx context.Context, name string, length time.Duration) error {
		p, err := s.observe(ctx, name, length)
		log.Print(p.cells())
		periods = append(periods, p)
		return err
	}
	if err := observe(ctx, "before", 0); err != nil {
		return nil, err
	}
	dashboards, err := s.logIn(ctx, clients)
	group, running := errgroup.WithContext(ctx)
	running, stop := context.WithCancel(running)
	for i, d := range dashboards {
		group.Go(func() error { return s.browse(running, d, i, clients) })
	}
	for _, c := range s.chores(length) {
		group.Go(func() error { return c.repeat(running, s.server) })
	}
	for i := 1; i <= soakPeriods && err == nil && running.Err() == nil; i++ {
		err = observe(running, fmt.Sprint("to ", length*time.Duration(i)/soakPeriods), length/soakPeriods)
	}
	stop()
	if err := errors.Join(err, group.Wait()); err != nil {
		return periods, err
	}
	time.Sleep(min(restTime, length))
	return periods, observe(ctx, "after", 0)
}

// dashboard is a client with the connection that it owns.
type dashboard struct {
	*client
	conn system.Conn
}

func (s *soak) logIn(ctx context.Context, clients int) (dashboards []dashboard, err error) {
	web, err := system.OpenHTTP("http://admin:" + password + "@" + s.http)
	for i := 0; i < clients && err == nil; i++ {
		door, mode := s.server, []Mode{Literals, Prepared}[i%2]
		if i%httpShare == 0 {
			door, mode = web, HTTP
		}
		var d dashboard
		if d.conn, err = door.Connect(ctx); err != nil {
			break
		}
		if d.client, err = newClient(ctx, s.shop, system.Terrace, d.conn, mode, int64(i)); err == nil {
			dashboards = append(dashboards, d)
		}
	}
	return dashboards, err
}

// browse asks the panels in turn, at a client's share of the rate, until ctx ends.
func (s *soak) browse(ctx context.Context, d dashboard, number, clients int) error {
	defer d.conn.Close()
	const gap = time.Second / soakRate
	time.Sleep(time.Duration(number) * gap)
	turn := number
	return every(ctx, time.Duration(clients)*gap, func(ctx context.Context) error {
		start := time.Now()
		err := d.ask(ctx, turn%len(panels), nil)
		took := time.Since(start)
		turn++
		s.mu.Lock()
		defer s.mu.Unlock()
		s.queries.add(took)
		return err
	})
}

// every calls do at an interval until ctx ends, and lets the last call finish.
func every(ctx context.Context, interval time.Duration, do func(context.Context) error) error {
	ticker := time.NewTicker(interval)
	defer ticker.Stop()
	for uninterrupted := context.WithoutCancel(ctx); ; {
		if err := do(uninterrupted); err != nil {
			return err
		}
		select {
		case <-ctx.Done():
			return nil
		case <-ticker.C:
		}
	}
}
