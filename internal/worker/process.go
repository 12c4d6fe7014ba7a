package worker

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"syscall"

	"github.com/terrace/terrace/internal/pgerr"
)

// A subprocess gets only the variables that begin with one of these, the second kind
// only if it reads S3.
var (
	runtimeVariables = []string{"GODEBUG=", "GOGC=", "GOMAXPROCS=", "GOTRACEBACK=", "GORACE=", "GOCOVERDIR=", "ZONEINFO="}
	s3Variables      = []string{"AWS_", "HOME=", "SSL_CERT_", "HTTP_PROXY=", "HTTPS_PROXY=", "NO_PROXY=", "http_proxy=", "https_proxy=", "no_proxy="}
)

// process is one subprocess, from its start to its end.
type process struct {
	*link
	pid    int
	cancel context.CancelFunc
	// ended is closed once the process is gone. Then exit tells the operator why,
	// and cause its statements.
	ended       chan struct{}
	exit, cause error
}

// startProcess returns a process that has ended if it could not be started.
func startProcess(ctx context.Context, command []string, settings settings) *process {
	p := &process{ended: make(chan struct{})}
	ctx, p.cancel = context.WithCancel(ctx)
	if err := p.start(ctx, command, settings); err != nil {
		p.end(fmt.Errorf("could not start a worker process: %w", err))
	}
	return p
}

func (p *process) start(ctx context.Context, command []string, settings settings) error {
	argument, err := json.Marshal(settings)
	if err != nil {
		return err
	}
	ours, theirs, err := socketPair()
	if err != nil {
		return err
	}
	defer theirs.Close()
	context.AfterFunc(ctx, func() { ours.Close() })

	child := exec.CommandContext(ctx, command[0], append(slices.Clone(command[1:]), string(argument))...)
	child.Env, child.Stderr, child.ExtraFiles = environment(settings), os.Stderr, []*os.File{theirs}
	// In a group of its own it is spared the terminal's signals, and if it is
	// stopped when the server dies, the kernel hangs it up.
	child.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	if err := child.Start(); err != nil {
		return err
	}
	p.link, p.pid = &link{dial: (&control{conn: ours}).dial, sharesCache: true}, child.Process.Pid
	go func() { p.end(child.Wait()) }()
	return nil
}

func (p *process) end(exit error) {
	p.exit, p.cause = exit, causeOf(exit)
	close(p.ended)
	p.cancel()
}

func (p *process) hasEnded() bool {
	select {
	case <-p.ended:
		return true
	default:
		return false
	}
}

func causeOf(exit error) error {
	if e, ok := errors.AsType[*exec.ExitError](exit); ok && e.ExitCode() == exitOverLimit {
		return pgerr.New(pgerr.OutOfMemory, "out of memory").WithDetail("The worker process that ran the statement passed its limit.").
			WithHint("Narrow the statement, or start the server with a larger --memory.")
	}
	return pgerr.New(pgerr.SystemError, "the worker process that ran the statement has ended").WithHint("The server's log says why.")
}

func environment(settings settings) []string {
	variables := []string{} // With nil, the process would get all of them.
	for _, variable := range os.Environ() {
		begins := func(prefix string) bool { return strings.HasPrefix(variable, prefix) }
		if slices.ContainsFunc(runtimeVariables, begins) || settings.StoreURL != "" && slices.ContainsFunc(s3Variables, begins) {
			variables = append(variables, variable)
		}
	}
	return variables
}
