// Package terminal owns what the command knows of a terminal: whether a stream is
// one, which text is safe to show on it and how wide, and the signals that it sends.
package terminal

import (
	"context"
	"os"
	"os/signal"
	"syscall"

	"golang.org/x/term"
)

// Is reports whether a reader or writer is a terminal.
func Is(stream any) bool {
	file, ok := stream.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}

// UntilSignal returns a context that ends on SIGINT, SIGTERM or one of the others.
// A second signal ends the process at once.
func UntilSignal(ctx context.Context, others ...os.Signal) (context.Context, context.CancelFunc) {
	ctx, stop := signal.NotifyContext(ctx, append(others, os.Interrupt, syscall.SIGTERM)...)
	context.AfterFunc(ctx, stop)
	return ctx, stop
}
