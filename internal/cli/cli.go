// Package cli is the terrace command. It owns flags, signals, the terminal and
// the process's share of the machine. It runs SQL only as a client of package
// pgwire, over a socket or over a pipe inside the process.
package cli

import (
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/terrace/terrace/internal/cli/client"
	"github.com/terrace/terrace/internal/cli/terminal"
	"github.com/terrace/terrace/internal/pgerr"
)

// Run runs the command with its arguments, and returns the exit status. The end
// of ctx stops it as SIGTERM does.
func Run(ctx context.Context, args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	root := &cobra.Command{
		Use:           "terrace",
		Short:         "Terrace is a SQL database for dashboards over rows that change",
		SilenceUsage:  true,
		SilenceErrors: true,
		Version:       describeVersion(),
	}
	root.AddCommand(demoCommand(), serveCommand(), sqlCommand(), loadCommand(), backupCommand(), restoreCommand(), checkCommand(), workerCommand())
	bindVariables(root)
	root.SetArgs(args)
	root.SetIn(stdin)
	root.SetOut(stdout)
	root.SetErr(stderr)
	err := root.ExecuteContext(ctx)
	if err == nil {
		return 0
	}
	if !errors.Is(err, client.ErrReported) {
		fmt.Fprintln(stderr, "terrace:", terminal.VisibleLines(err.Error()))
	}
	if e, ok := errors.AsType[*pgerr.Error](err); ok && e.Hint != "" {
		fmt.Fprintln(stderr, terminal.Visible(e.Hint))
	}
	return 1
}

// completeFlag tells a shell's completion the values of a flag.
func completeFlag(command *cobra.Command, name string, values ...string) {
	_ = command.RegisterFlagCompletionFunc(name, cobra.FixedCompletions(values, cobra.ShellCompDirectiveNoFileComp))
}
