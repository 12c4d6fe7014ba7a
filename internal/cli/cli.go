// Package cli is the terrace command. It owns flags, signals, the terminal and
// the process's share of the machine. It runs SQL only as a client of package
// pgwire, over a socket or over a pipe inside the process.
package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/terrace/terrace/internal/pgerr"
)

// errReported ends a command that has already shown its error.
var errReported = errors.New("reported")

// Run runs the command with its arguments, and returns the exit status. The end
// of ctx stops it as SIGTERM does.
func Run(ctx context.Context, args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	root := &cobra.Command{
		Use:               "terrace",
		Short:             "Terrace is a SQL database for dashboards over rows that change",
		SilenceUsage:      true,
		SilenceErrors:     true,
		CompletionOptions: cobra.CompletionOptions{HiddenDefaultCmd: true},
	}
	root.AddCommand(demoCommand(), serveCommand(), sqlCommand(), backupCommand(), restoreCommand(), checkCommand(), workerCommand())
	root.SetArgs(args)
	root.SetIn(stdin)
	root.SetOut(stdout)
	root.SetErr(stderr)
	err := root.ExecuteContext(ctx)
	if err == nil {
		return 0
	}
	if !errors.Is(err, errReported) {
		fmt.Fprintln(stderr, "terrace:", visibleLines(err.Error()))
	}
	if e, ok := errors.AsType[*pgerr.Error](err); ok && e.Hint != "" {
		fmt.Fprintln(stderr, visible(e.Hint))
	}
	return 1
}

// untilSignal returns a context that ends on SIGINT, SIGTERM or one of the others.
// A second signal ends the process at once.
func untilSignal(ctx context.Context, others ...os.Signal) (context.Context, context.CancelFunc) {
	ctx, stop := signal.NotifyContext(ctx, append(others, os.Interrupt, syscall.SIGTERM)...)
	context.AfterFunc(ctx, stop)
	return ctx, stop
}

// terminal returns the descriptor of a reader or writer, and whether it is a terminal.
func terminal(stream any) (int, bool) {
	file, ok := stream.(*os.File)
	if !ok {
		return 0, false
	}
	return int(file.Fd()), term.IsTerminal(int(file.Fd()))
}
