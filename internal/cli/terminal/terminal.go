// Package terminal owns what the command knows of a terminal: whether a stream is
// one, which text is safe to show on it and how wide, and the signals that it sends.
package terminal

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"syscall"
	"time"

	"golang.org/x/term"
)

// Is reports whether a reader or writer is a terminal.
func Is(stream any) bool {
	file, ok := stream.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}

// AskPassword asks for a role's password if in is a terminal, and else returns none.
func AskPassword(in io.Reader, out io.Writer, role string) (string, error) {
	if !Is(in) {
		return "", nil
	}
	file := in.(*os.File)
	state, err := term.MakeRaw(int(file.Fd()))
	if err != nil {
		return "", err
	}
	// In a raw terminal Ctrl-C is a key, so it cannot leave the echo switched off.
	defer func() { _ = term.Restore(int(file.Fd()), state) }()
	password, err := term.NewTerminal(struct {
		io.Reader
		io.Writer
	}{in, out}, "").ReadPassword("Password for " + Visible(role) + ": ")
	if errors.Is(err, io.EOF) {
		err = errors.New("no password was given")
	}
	return password, err
}

// Milliseconds spells a time as the command's timings do.
func Milliseconds(d time.Duration) string { return fmt.Sprintf("%.2f ms", d.Seconds()*1000) }

// UntilSignal returns a context that ends on SIGINT, SIGTERM or one of the others.
// A second signal ends the process at once.
func UntilSignal(ctx context.Context, others ...os.Signal) (context.Context, context.CancelFunc) {
	ctx, stop := signal.NotifyContext(ctx, append(others, os.Interrupt, syscall.SIGTERM)...)
	context.AfterFunc(ctx, stop)
	return ctx, stop
}
