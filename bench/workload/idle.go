package workload

import (
	"context"
	"errors"
	"fmt"
	"math"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/terrace/terrace/bench/system"
)

const (
	creators = 8
	restTime = 10 * time.Second
)

// Idle measures what idle databases, with one row each, add to Terrace's memory and
// to its start-up. It starts Terrace itself, and reads its memory as Linux has it.
func (b *Bench) Idle(ctx context.Context) error {
	p := b.newProcess(b.Binary, "serve")
	defer p.remove()
	report := table{{"Idle databases", "When", "Start to first answer, ms", "Resident MB"}}
	note := func(databases int, when string, startUp float64) error {
		megabytes, err := p.megabytes("VmRSS")
		report.add(fmt.Sprint(databases), when, figure(startUp), figure(megabytes))
		return err
	}
	for _, step := range []func() error{
		// The first run only makes the store.
		func() error { return nil },
		func() error { return note(0, "after a start", p.startUp) },
		func() error {
			if err := createDatabases(ctx, p.server, b.Databases); err != nil {
				return err
			}
			busy := note(b.Databases, "once each was written", math.NaN())
			time.Sleep(restTime)
			return errors.Join(busy, note(b.Databases, fmt.Sprint(restTime, " later"), math.NaN()))
		},
		func() error { return note(b.Databases, "after a start", p.startUp) },
	} {
		if err := p.run(ctx, step); err != nil {
			return err
		}
	}
	b.print("Idle databases:", report)
	return nil
}

func createDatabases(ctx context.Context, server system.Server, count int) error {
	var group errgroup.Group
	for first := range creators {
		group.Go(func() error {
			conn, err := server.Connect(ctx)
			if err != nil {
				return err
			}
			defer conn.Close()
			for i := first; i < count && err == nil; i += creators {
				err = createDatabase(ctx, server, conn, fmt.Sprint("idle", i))
			}
			return err
		})
	}
	return group.Wait()
}

func createDatabase(ctx context.Context, server system.Server, admin system.Conn, name string) error {
	if err := system.Exec(ctx, admin, "CREATE DATABASE "+name); err != nil {
		return err
	}
	conn, err := server.As(system.Login{Database: name}).Connect(ctx)
	if err != nil {
		return err
	}
	defer conn.Close()
	return system.Exec(ctx, conn, "CREATE TABLE notes (id int PRIMARY KEY, note text); INSERT INTO notes VALUES (1, 'first')")
}
