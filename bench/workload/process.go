package workload

import (
	"bufio"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"

	"github.com/terrace/terrace/bench/system"
)

// password is admin's, on every Terrace that the benchmark starts.
var password = rand.Text()

// process is a Terrace that the benchmark starts, on one data directory.
type process struct {
	arguments []string
	dir       string

	// These are set while it runs.
	command *exec.Cmd
	server  system.Server
	// wire and http are its addresses.
	wire, http string
	startUp    float64
}

// newProcess takes a serving command, without its directory and addresses.
func (b *Bench) newProcess(arguments ...string) *process {
	return &process{arguments: arguments, dir: filepath.Join(b.Dir, "data-"+rand.Text())}
}

// run has the process running for as long as do takes.
func (p *process) run(ctx context.Context, do func() error) error {
	if err := p.start(ctx); err != nil {
		return err
	}
	return errors.Join(do(), p.stop(syscall.SIGTERM))
}

// session has the process running for as long as do uses a connection to it.
func (p *process) session(ctx context.Context, do func(system.Conn) error) error {
	return p.run(ctx, func() error { return p.with(ctx, do) })
}

func (p *process) start(ctx context.Context) error {
	arguments := slices.Concat(p.arguments[1:], []string{"--data", p.dir, "--pg", "127.0.0.1:0", "--http", "127.0.0.1:0"})
	command := exec.CommandContext(ctx, p.arguments[0], arguments...)
	command.Env = append(os.Environ(), "TERRACE_PASSWORD="+password)
	start := time.Now()
	addresses, err := launch(command, "postgres", "http")
	if err != nil {
		return err
	}
	p.command, p.wire, p.http = command, addresses[0], addresses[1]
	p.server, err = system.OpenWire(ctx, system.Terrace, "postgres://admin:"+password+"@"+p.wire+"/main")
	p.startUp = time.Since(start).Seconds() * 1000
	return err
}

// launch starts a command, and waits for a line "LABEL: VALUE" for each label. It returns the values.
func launch(command *exec.Cmd, labels ...string) ([]string, error) {
	command.Stderr = os.Stderr
	out, err := command.StdoutPipe()
	if err != nil {
		return nil, err
	}
	if err := command.Start(); err != nil {
		return nil, err
	}
	values := make([]string, len(labels))
	for lines := bufio.NewScanner(out); slices.Contains(values, ""); {
		if !lines.Scan() {
			return nil, errors.Join(fmt.Errorf("%s did not print %q", command.Path, labels), command.Wait())
		}
		label, value, _ := strings.Cut(lines.Text(), ":")
		if i := slices.Index(labels, label); i >= 0 {
			values[i] = strings.TrimSpace(value)
		}
	}
	return values, nil
}

// stop ends the process with a signal, if it runs.
func (p *process) stop(signal syscall.Signal) error {
	command := p.command
	if command == nil {
		return nil
	}
	p.command = nil
	if err := errors.Join(command.Process.Signal(signal), command.Wait()); signal != syscall.SIGKILL {
		return err
	}
	return nil
}

// dropCache stops the process and deletes its column cache.
func (p *process) dropCache() error {
	return errors.Join(p.stop(syscall.SIGTERM), os.RemoveAll(filepath.Join(p.dir, "cache")))
}

// remove kills the process and deletes its directory.
func (p *process) remove() { _ = errors.Join(p.stop(syscall.SIGKILL), os.RemoveAll(p.dir)) }

// megabytes returns a field of the process's status, as Linux has it.
func (p *process) megabytes(field string) (float64, error) {
	status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", p.command.Process.Pid))
	if err != nil {
		return 0, err
	}
	var kibibytes float64
	_, rest, _ := strings.Cut(string(status), field+":")
	_, err = fmt.Sscan(rest, &kibibytes)
	return kibibytes * 1024 / 1e6, err
}

// counters are a process's metrics by name, each summed over its labels.
type counters map[string]float64

func (p *process) counters() (counters, error) {
	response, err := http.Get("http://admin:" + password + "@" + p.http + "/metrics")
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	page, err := io.ReadAll(response.Body)
	if err != nil || response.StatusCode != http.StatusOK {
		return nil, errors.Join(err, fmt.Errorf("/metrics: %s", response.Status))
	}
	sums := counters{}
	for line := range strings.Lines(string(page)) {
		if !strings.HasPrefix(line, "#") {
			value, err := strconv.ParseFloat(strings.TrimSpace(line[strings.LastIndexByte(line, ' '):]), 64)
			if err != nil {
				return nil, err
			}
			sums[line[:strings.IndexAny(line, "{ ")]] += value
		}
	}
	return sums, nil
}

// rise returns by how much each process's metrics rise while do runs.
func rise(do func() error, processes ...*process) ([]counters, error) {
	rises := make([]counters, len(processes))
	for i, p := range processes {
		var err error
		if rises[i], err = p.counters(); err != nil {
			return nil, err
		}
	}
	if err := do(); err != nil {
		return nil, err
	}
	for i, p := range processes {
		after, err := p.counters()
		if err != nil {
			return nil, err
		}
		for name, value := range after {
			rises[i][name] = value - rises[i][name]
		}
	}
	return rises, nil
}

// with calls do with a connection to the process.
func (p *process) with(ctx context.Context, do func(system.Conn) error) error {
	conn, err := p.server.Connect(ctx)
	if err != nil {
		return err
	}
	defer conn.Close()
	return do(conn)
}

// on returns the benchmark with only this process for its systems.
func (b *Bench) on(p *process) *Bench {
	only := *b
	only.Systems = []system.System{p.server}
	return &only
}
