package workload

import (
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"time"

	"github.com/terrace/terrace/bench/system"
)

const (
	clusterNodes = 3
	scriptPorts  = 10
	takeOvers    = 3
)

// withCluster runs nodes while do takes. The first of them is the writer, having used the database first.
func (b *Bench) withCluster(ctx context.Context, do func(nodes []*process) error) (err error) {
	ports, err := freePorts(scriptPorts)
	if err != nil {
		return err
	}
	script := exec.Command(b.Script, "0")
	script.Env = append(os.Environ(), "TERRACE="+b.Binary, "PORTS="+strings.Join(ports, " "))
	printed, err := launch(script, "one more")
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, script.Process.Signal(syscall.SIGTERM), script.Wait()) }()
	nodes := make([]*process, clusterNodes)
	for i := range nodes {
		nodes[i] = b.newProcess(strings.TrimSuffix(printed[0], " --data DIR"), "--memory", "4GiB")
		defer nodes[i].remove()
		if err := nodes[i].start(ctx); err != nil {
			return err
		}
	}
	err = nodes[0].with(ctx, func(conn system.Conn) error {
		return system.Exec(ctx, conn, "CREATE TABLE counter (id int PRIMARY KEY, n int) WITH (upsert = true)", increment)
	})
	if err != nil {
		return err
	}
	return do(nodes)
}

// increment is the smallest commit.
const increment = "INSERT INTO counter VALUES (1, 1)"

func freePorts(count int) (ports []string, err error) {
	for range count {
		listener, err := net.Listen("tcp", "127.0.0.1:0")
		if err != nil {
			return nil, err
		}
		defer listener.Close()
		ports = append(ports, fmt.Sprint(listener.Addr().(*net.TCPAddr).Port))
	}
	return ports, nil
}

// TakeOver measures how long a write on another node waits once the writer is drained, killed or paused.
func (b *Bench) TakeOver(ctx context.Context) error {
	report := table{{"The writer gets", "Least, s", "Most, s"}}
	err := b.withCluster(ctx, func(nodes []*process) error {
		for _, fault := range []struct {
			name   string
			signal syscall.Signal
		}{{"SIGTERM", syscall.SIGTERM}, {"SIGKILL", syscall.SIGKILL}, {"SIGSTOP", syscall.SIGSTOP}} {
			var waits latencies
			for range takeOvers {
				wait, err := takeOver(ctx, nodes, fault.signal)
				if err != nil {
					return fmt.Errorf("after %s: %w", fault.name, err)
				}
				waits.add(wait)
			}
			report.add(fault.name, figure(waits.quantile(0)/1000), figure(waits.quantile(1)/1000))
		}
		return nil
	})
	if err != nil {
		return err
	}
	b.print(fmt.Sprintf("The longest gap between two commits through another node, of %d take-overs each:", takeOvers), report)
	return nil
}

// takeOver signals the writer, and writes through another node until that has a new one. It then starts the old one again.
func takeOver(ctx context.Context, nodes []*process, signal syscall.Signal) (longest time.Duration, err error) {
	var old, other *process
	for _, n := range nodes {
		if isWriter, err := n.writes(ctx); err != nil {
			return 0, err
		} else if isWriter {
			old = n
		} else {
			other = n
		}
	}
	if old == nil {
		return 0, errors.New("no node is the writer")
	}
	err = other.with(ctx, func(conn system.Conn) error {
		last := time.Now()
		if err := old.command.Process.Signal(signal); err != nil {
			return err
		}
		for end := last.Add(2 * time.Second); last.Before(end); {
			if err := system.Exec(ctx, conn, increment); err == nil {
				longest, last = max(longest, time.Since(last)), time.Now()
			} else if !system.Failed(err, system.OutcomeUnknown) {
				return err
			}
		}
		return nil
	})
	return longest, errors.Join(err, old.stop(syscall.SIGKILL), old.start(ctx))
}

// writes reports whether a node is the writer of the benchmark's database.
func (p *process) writes(ctx context.Context) (bool, error) {
	var answer system.Answer
	err := p.with(ctx, func(conn system.Conn) error {
		return conn.Query(ctx, "SELECT node FROM terrace.nodes WHERE local AND writes LIKE '%"+system.Database+"%'", &answer)
	})
	return len(answer) > 0, err
}
