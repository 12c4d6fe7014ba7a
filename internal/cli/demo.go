package cli

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"log/slog"
	"net"
	"net/url"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/terrace/terrace/internal/cli/client"
	"github.com/terrace/terrace/internal/cli/demo"
	"github.com/terrace/terrace/internal/cli/terminal"
	"github.com/terrace/terrace/internal/session"
)

func demoCommand() *cobra.Command {
	var flags serviceFlags
	var orders uint32
	command := &cobra.Command{
		Use:   "demo",
		Short: "Serve a generated shop with live upserts, and lead through it",
		Long: "Serve a generated multi-tenant shop with live upserts until interrupted, then delete it.\n" +
			"It shows a dashboard's query, a view and a quota, each with a link into the console.",
		Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			ctx, stop := terminal.UntilSignal(command.Context(), hangup()...)
			defer stop()
			dir, err := os.MkdirTemp("", "terrace-demo-")
			if err != nil {
				return err
			}
			defer os.RemoveAll(dir)
			password := cmp.Or(os.Getenv(passwordVariable), rand.Text())
			s, err := flags.start(ctx, dir, flags.log.logger(command, slog.LevelWarn), func(engine *session.Engine) error {
				return engine.InitPassword(func() (string, error) { return password, nil })
			})
			if err != nil {
				return err
			}
			s.printAddresses(command.OutOrStdout())
			if err = runDemo(ctx, command, s, password, int(orders)); ctx.Err() != nil {
				err = nil
			}
			return errors.Join(err, s.close())
		},
	}
	command.Flags().Uint32Var(&orders, "orders", 1_000_000, "`number` of orders to start with")
	flags.register(command, 0)
	return command
}

// runDemo returns when ctx ends, or the demo or a door fails.
func runDemo(ctx context.Context, command *cobra.Command, s *service, password string, orders int) error {
	config, err := client.PipeConfig(s.wire)
	if err != nil {
		return err
	}
	d := demo.Demo{
		Config: config, Orders: orders, Stdout: command.OutOrStdout(), Stderr: command.ErrOrStderr(),
		Console:  url.URL{Scheme: "http", Host: s.http.local()},
		Postgres: url.URL{Scheme: "postgres", User: url.UserPassword(config.User, password), Host: s.pg.local(), Path: config.Database},
	}
	if s.tls != nil {
		d.Console.Scheme = "https"
	}
	ctx, cancel := context.WithCancelCause(ctx)
	go func() { cancel(s.wait(ctx)) }()
	cancel(d.Run(ctx))
	return context.Cause(ctx)
}

// local returns an address at which this machine reaches a door.
func (d *door) local() string {
	address := *d.listener.Addr().(*net.TCPAddr)
	if address.IP.IsUnspecified() {
		address.IP = net.IPv4(127, 0, 0, 1)
	}
	return address.String()
}

// hangup returns the signal of a closed terminal, unless nohup has switched it off.
func hangup() []os.Signal {
	if signal.Ignored(syscall.SIGHUP) {
		return nil
	}
	return []os.Signal{syscall.SIGHUP}
}
