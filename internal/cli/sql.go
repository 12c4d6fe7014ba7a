package cli

import (
	"context"
	"io"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/terrace/terrace/internal/cli/client"
	"github.com/terrace/terrace/internal/cli/shell"
	"github.com/terrace/terrace/internal/cli/terminal"
)

type sqlFlags struct {
	target
	database, file, format, history string
	commands                        []string
}

func sqlCommand() *cobra.Command {
	var f sqlFlags
	command := &cobra.Command{
		Use:   "sql (--data DIR | --url URL)",
		Short: "Run SQL in a data directory or on a server",
		Long: "Run SQL from -c, from -f or from standard input, and exit with 1 on the first error.\n" +
			"On a terminal, with neither flag, start a shell.",
		Example: `  terrace sql --data ./shop -c "SELECT count(*) FROM orders"
  terrace sql --data ./shop -c "COPY orders FROM STDIN (FORMAT csv, HEADER)" < orders.csv
  terrace sql --url postgres://admin@127.0.0.1:5433/main -f report.sql --format json`,
		Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error { return f.run(command) },
	}
	flags := command.Flags()
	flags.StringVarP(&f.database, "database", "d", "", "`name` of the database (default the URL's, or main)")
	flags.StringArrayVarP(&f.commands, "command", "c", nil, "`SQL` to run; may be repeated")
	flags.StringVarP(&f.file, "file", "f", "", "`file` of SQL to run")
	flags.StringVar(&f.format, "format", "table", "`format` of results: table, csv, json or parquet")
	completeFlag(command, "format", "table", "csv", "json", "parquet")
	flags.StringVar(&f.history, "history", defaultHistory(), "`file` of the shell's history; "+os.DevNull+" keeps none")
	f.register(command)
	command.MarkFlagsMutuallyExclusive("command", "file")
	return command
}

func (f *sqlFlags) run(command *cobra.Command) error {
	c, err := client.New(command.OutOrStdout(), command.ErrOrStderr(), f.format)
	if err != nil {
		return err
	}
	in, name := command.InOrStdin(), "stdin"
	if f.file != "" && f.file != "-" {
		file, err := os.Open(f.file)
		if err != nil {
			return err
		}
		defer file.Close()
		in, name = file, f.file
	}
	return f.connect(command, c, f.database, func() error { return f.runInput(command.Context(), c, in, name) })
}

func (f *sqlFlags) runInput(ctx context.Context, c *client.Client, in io.Reader, name string) error {
	switch sh := shell.New(c); {
	case f.commands != nil:
		return sh.RunTexts(ctx, f.commands, in)
	case in == os.Stdin && c.Stdout == os.Stdout && terminal.Is(in) && terminal.Is(c.Stdout):
		return sh.Interact(ctx, f.history)
	default:
		return sh.RunScript(ctx, in, name)
	}
}

// defaultHistory returns a file in the home directory, or none without one.
func defaultHistory() string {
	home, err := os.UserHomeDir()
	if err != nil {
		return ""
	}
	return filepath.Join(home, ".terrace_history")
}
