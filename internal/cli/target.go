package cli

import (
	"cmp"
	"errors"
	"log/slog"
	"net/url"
	"os"

	"github.com/jackc/pgx/v5/pgconn"
	"github.com/spf13/cobra"

	"github.com/terrace/terrace/internal/cli/client"
	"github.com/terrace/terrace/internal/cli/terminal"
	"github.com/terrace/terrace/internal/pgwire"
	"github.com/terrace/terrace/internal/session"
)

// target is the store that a command works on: a directory, or a server.
type target struct {
	dir, url string
	memory   memoryFlag
}

func (t *target) register(command *cobra.Command) {
	command.Flags().StringVar(&t.dir, "data", "", "data `directory` to open in this process, with no password")
	command.Flags().StringVar(&t.url, "url", "", "postgres:// `URL` of a server")
	t.memory.register(command)
	command.MarkFlagsMutuallyExclusive("url", "data")
	command.MarkFlagsMutuallyExclusive("url", "memory")
	_ = command.MarkFlagDirname("data")
}

// connect connects a client for as long as use runs. The empty database stands
// for the URL's, or else the default.
func (t *target) connect(command *cobra.Command, c *client.Client, database string, use func() error) (err error) {
	var config *pgconn.Config
	switch {
	case t.url != "":
		if config, err = urlConfig(t.url); err == nil && config.Password == "" {
			config.Password, err = terminal.AskPassword(command.InOrStdin(), command.ErrOrStderr(), config.User)
		}
	case t.dir == "":
		return errors.New("give a data directory with --data DIR, or a server with --url URL")
	default:
		var engine *session.Engine
		logger := textLog.logger(command, slog.LevelWarn)
		if engine, err = openEngine(session.Config{Dir: t.dir, Logger: logger, NoFeeds: true}, t.memory); err != nil {
			return err
		}
		wire := pgwire.NewServer(engine, pgwire.Config{Logger: logger})
		defer func() {
			wire.Close()
			err = cmp.Or(engine.Close(), err)
		}()
		config, err = client.PipeConfig(wire)
	}
	if err != nil {
		return err
	}
	config.Database = cmp.Or(database, config.Database, session.DefaultDatabase)
	if err := c.Connect(command.Context(), config); err != nil {
		return err
	}
	defer c.Close()
	return use()
}

func urlConfig(text string) (*pgconn.Config, error) {
	// Without a host the driver would try PostgreSQL's own socket.
	if u, err := url.Parse(text); err != nil || u.Hostname() == "" {
		return nil, errors.New("--url needs the form postgres://USER@HOST:PORT/DATABASE")
	}
	config, err := pgconn.ParseConfig(text)
	if err != nil {
		return nil, err
	}
	config.Password = cmp.Or(config.Password, os.Getenv(passwordVariable))
	return config, nil
}
