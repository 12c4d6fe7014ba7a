// Package servicetest gives tests real services, etcd, SeaweedFS and PostgreSQL, and
// the means to break them. The programs must be on the PATH. They listen only on
// 127.0.0.1, contact nothing else, and end with the test that started them.
package servicetest

import (
	"context"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"syscall"
	"testing"
	"time"
)

const (
	host = "127.0.0.1"
	// startLimit turns a service that never answers into a failure.
	startLimit = 90 * time.Second
	// logTail is how much of a service's output a failed test shows.
	logTail = 2000
)

// Process is a service that can be paused, killed, and started again with the same data
// and addresses. Its methods are for one goroutine at a time.
type Process struct {
	t    testing.TB
	dir  string
	env  []string
	args []string
	// probe succeeds once the service does its work.
	probe func(context.Context) error
	// user, if set, says who runs it.
	user *syscall.SysProcAttr
	// kill is the signal that ends it and its children at once.
	kill syscall.Signal

	cmd    *exec.Cmd
	exited chan struct{}
}

func startProcess(t testing.TB, dir string, probe func(context.Context) error, env []string, args ...string) *Process {
	t.Helper()
	p := &Process{t: t, dir: dir, env: env, args: args, probe: probe, kill: syscall.SIGKILL}
	p.start()
	return p
}

func (p *Process) start() {
	t := p.t
	t.Helper()
	p.launch()
	t.Cleanup(func() {
		p.Kill()
		if t.Failed() {
			output, _ := os.ReadFile(p.log())
			t.Logf("%s last wrote:\n%s", p.args[0], output[max(0, len(output)-logTail):])
		}
	})
	p.await()
}

func (p *Process) log() string { return filepath.Join(p.dir, "output") }

func (p *Process) launch() {
	p.t.Helper()
	output, err := os.OpenFile(p.log(), os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	check(p.t, err)
	defer output.Close()
	cmd, exited := exec.Command(p.args[0], p.args[1:]...), make(chan struct{})
	// Neither the user's variables nor the files in their home configure the service.
	cmd.Dir, cmd.Env = p.dir, append([]string{"HOME=" + p.dir, "TMPDIR=" + p.dir}, p.env...)
	cmd.Stdout, cmd.Stderr, cmd.SysProcAttr = output, output, p.user
	check(p.t, cmd.Start())
	go func() {
		_ = cmd.Wait() // A service only ever ends by being killed, or before await returns.
		close(exited)
	}()
	p.cmd, p.exited = cmd, exited
}

func (p *Process) await() {
	p.t.Helper()
	for limit := time.After(startLimit); ; {
		ctx, cancel := context.WithTimeout(context.Background(), 5*time.Second)
		err := p.probe(ctx)
		cancel()
		if err == nil {
			return
		}
		select {
		case <-p.exited:
			p.t.Fatalf("%s ended: %v", p.args[0], p.cmd.ProcessState)
		case <-limit:
			p.t.Fatalf("%s does not answer: %v", p.args[0], err)
		case <-time.After(50 * time.Millisecond):
		}
	}
}

// Pause freezes the service. Its connections stay open.
func (p *Process) Pause() { check(p.t, p.cmd.Process.Signal(syscall.SIGSTOP)) }

// Resume undoes Pause.
func (p *Process) Resume() { check(p.t, p.cmd.Process.Signal(syscall.SIGCONT)) }

// Kill ends the service at once, if it runs.
func (p *Process) Kill() {
	_ = p.cmd.Process.Signal(p.kill) // It fails only if the process has ended.
	<-p.exited
}

// Restart kills the service, starts it again, and waits until it answers.
func (p *Process) Restart() {
	p.t.Helper()
	p.Kill()
	p.launch()
	p.await()
}

// FreePorts returns n different ports of 127.0.0.1 on which nothing listened just now.
func FreePorts(t testing.TB, n int) []string {
	t.Helper()
	ports := make([]string, n)
	for i := range ports {
		listener, err := net.Listen("tcp", host+":0")
		check(t, err)
		defer listener.Close()
		ports[i] = strconv.Itoa(listener.Addr().(*net.TCPAddr).Port)
	}
	return ports
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
