// Package shell reads statements and backslash commands, from a script or from a
// person at a terminal, and runs them on a client that is connected.
package shell

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/terrace/terrace/internal/cli/client"
	"github.com/terrace/terrace/internal/cli/terminal"
)

// errQuit ends the input before its end.
var errQuit = errors.New("quit")

// Shell holds what backslash commands have set, from one script to the next.
type Shell struct {
	client *client.Client
	timing bool
	// included names the files that \i is running.
	included []string
	// interruptible returns the context of one statement, which a signal ends.
	interruptible func(context.Context) (context.Context, context.CancelFunc)
}

// New returns a shell that runs statements on c.
func New(c *client.Client) *Shell {
	// Between statements a signal ends the process, which loses nothing.
	return &Shell{client: c, interruptible: func(ctx context.Context) (context.Context, context.CancelFunc) {
		return terminal.UntilSignal(ctx)
	}}
}

// RunScript runs a script up to its first error, which names it. The data of a
// COPY follows the statement.
func (sh *Shell) RunScript(ctx context.Context, in io.Reader, name string) error {
	s := newScript(in, name)
	return ignoreQuit(sh.runAll(ctx, s, s.copyData))
}

// RunTexts runs texts up to the first error. A COPY reads its data from in.
func (sh *Shell) RunTexts(ctx context.Context, texts []string, in io.Reader) error {
	for _, text := range texts {
		if err := sh.runAll(ctx, newScript(strings.NewReader(text), ""), func(bool) io.Reader { return in }); err != nil {
			return ignoreQuit(err)
		}
	}
	return nil
}

func ignoreQuit(err error) error {
	if errors.Is(err, errQuit) {
		return nil
	}
	return err
}

func (sh *Shell) runAll(ctx context.Context, s *script, source client.CopySource) error {
	for {
		next, err := s.next()
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err == nil {
			err = sh.run(ctx, next, source)
		}
		if err != nil {
			return err
		}
	}
}

func (sh *Shell) run(ctx context.Context, s client.Statement, source client.CopySource) error {
	ctx, stop := sh.interruptible(ctx)
	defer stop()
	if isCommand(s.Text) {
		err := sh.runCommand(ctx, s.Text)
		if err != nil && s.File != "" {
			err = fmt.Errorf("%s:%d: %w", s.File, s.Line+1, err)
		}
		return err
	}
	began := time.Now()
	if err := sh.client.Run(ctx, s, source); err != nil {
		return err
	}
	if sh.timing {
		fmt.Fprintln(sh.client.Stderr, "Time:", terminal.Milliseconds(time.Since(began)))
	}
	return context.Cause(ctx)
}
