package cli

import (
	"cmp"
	"context"
	"errors"
	"io"
	"log/slog"
	"os"
	"strings"

	"github.com/jackc/pgx/v5/pgconn"
	"github.com/spf13/cobra"

	"github.com/terrace/terrace/internal/pgwire"
	"github.com/terrace/terrace/internal/session"
)

type sqlFlags struct {
	dir, url, database string
	file, format       string
	commands           []string
	memory             memoryFlag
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
	flags.StringVar(&f.dir, "data", "", "data `directory` to open in this process, with no password")
	flags.StringVar(&f.url, "url", "", "postgres:// `URL` of a server")
	flags.StringVarP(&f.database, "database", "d", "", "`name` of the database (default the URL's, or main)")
	flags.StringArrayVarP(&f.commands, "command", "c", nil, "`SQL` to run; may be repeated")
	flags.StringVarP(&f.file, "file", "f", "", "`file` of SQL to run")
	flags.StringVar(&f.format, "format", "table", "`format` of results: table, csv or json")
	f.memory.register(command)
	command.MarkFlagsMutuallyExclusive("data", "url")
	command.MarkFlagsMutuallyExclusive("memory", "url")
	command.MarkFlagsMutuallyExclusive("command", "file")
	return command
}

func (f *sqlFlags) run(command *cobra.Command) (err error) {
	if f.dir == "" && f.url == "" {
		return errors.New("give a data directory with --data DIR, or a server with --url URL")
	}
	c, err := newClient(command.OutOrStdout(), command.ErrOrStderr(), f.format)
	if err != nil {
		return err
	}
	stdin := command.InOrStdin()
	in, name := stdin, "stdin"
	if f.file != "" && f.file != "-" {
		file, err := os.Open(f.file)
		if err != nil {
			return err
		}
		defer file.Close()
		in, name = file, f.file
	}

	var config *pgconn.Config
	if f.url != "" {
		config, err = urlConfig(f.url)
	} else {
		var engine *session.Engine
		logger := newLogger(command, slog.LevelWarn)
		if engine, err = openEngine(f.dir, f.memory, logger); err != nil {
			return err
		}
		wire := pgwire.NewServer(engine, pgwire.Config{Logger: logger})
		defer func() {
			wire.Close()
			if failure := engine.Close(); failure != nil {
				err = failure
			}
		}()
		config, err = pipeConfig(wire)
	}
	if err != nil {
		return err
	}
	config.Database = cmp.Or(f.database, config.Database, session.DefaultDatabase)
	if err := c.connect(command.Context(), config); err != nil {
		return err
	}
	defer c.close()
	return f.runInput(command.Context(), c, in, name)
}

func (f *sqlFlags) runInput(ctx context.Context, c *client, in io.Reader, name string) error {
	if fd, ok := terminal(in); ok && f.commands == nil {
		return runShell(ctx, c, in, fd)
	}
	if f.commands == nil {
		s := newScript(in, name)
		return s.run(ctx, c, s.copyData)
	}
	for _, text := range f.commands {
		if err := newScript(strings.NewReader(text), "").run(ctx, c, func(bool) io.Reader { return in }); err != nil {
			return err
		}
	}
	return nil
}

func urlConfig(url string) (*pgconn.Config, error) {
	config, err := pgconn.ParseConfig(url)
	if err != nil {
		return nil, err
	}
	config.Password = cmp.Or(config.Password, os.Getenv(passwordVariable))
	return config, nil
}
