package workload

import (
	"bufio"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"math"
	"os"
	"os/exec"
	"strings"
	"syscall"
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
	dir, err := os.MkdirTemp(b.Dir, "idle-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	p := process{binary: b.Binary, dir: dir, password: rand.Text()}
	report := table{{"Idle databases", "When", "Start to first answer, ms", "Resident MB"}}
	note := func(databases int, when string, startUp float64) error {
		megabytes, err := p.resident()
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

// process is a Terrace that the benchmark starts, on one data directory.
type process struct {
	binary, dir, password string

	// These are set while it runs.
	pid     int
	server  system.Server
	startUp float64
}

// run has the process running for as long as do takes.
func (p *process) run(ctx context.Context, do func() error) (err error) {
	command := exec.CommandContext(ctx, p.binary, "serve", "--data", p.dir, "--pg", "127.0.0.1:0", "--http", "127.0.0.1:0")
	command.Env, command.Stderr = append(os.Environ(), "TERRACE_PASSWORD="+p.password), os.Stderr
	out, err := command.StdoutPipe()
	if err != nil {
		return err
	}
	start := time.Now()
	if err := command.Start(); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, command.Process.Signal(syscall.SIGTERM), command.Wait()) }()
	var address string
	if _, err := fmt.Fscanf(bufio.NewReader(out), "postgres: %s\n", &address); err != nil {
		return fmt.Errorf("reading the server's address: %w", err)
	}
	if p.server, err = system.OpenWire(ctx, system.Terrace, "postgres://admin:"+p.password+"@"+address+"/main"); err != nil {
		return err
	}
	p.pid, p.startUp = command.Process.Pid, time.Since(start).Seconds()*1000
	return do()
}

func (p *process) resident() (megabytes float64, err error) {
	status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", p.pid))
	if err != nil {
		return 0, err
	}
	var kibibytes float64
	_, rest, _ := strings.Cut(string(status), "VmRSS:")
	_, err = fmt.Sscan(rest, &kibibytes)
	return kibibytes * 1024 / 1e6, err
}
