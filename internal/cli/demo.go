package cli

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"log/slog"
	"net/url"
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"

	"github.com/terrace/terrace/internal/cli/client"
	"github.com/terrace/terrace/internal/cli/terminal"
	"github.com/terrace/terrace/internal/session"
)

// demoRuns is how often each query runs for its timing.
const demoRuns = 20

var demoQueries = []struct{ title, text string }{
	{"The largest tenant's revenue by day", `SELECT date_trunc('day', placed_at)::date AS day, count(*) AS orders, sum(total) AS revenue
FROM orders WHERE tenant = 1 AND placed_at >= current_date - 4
GROUP BY 1 ORDER BY 1;`},
	{"Its best categories over 30 days", `SELECT p.category, sum(o.quantity) AS sold, sum(o.total) AS revenue
FROM orders o JOIN products p ON p.id = o.product
WHERE o.tenant = 1 AND o.placed_at >= now() - interval '30 days'
GROUP BY 1 ORDER BY revenue DESC LIMIT 3;`},
	{"All orders of all tenants, which change as you watch", `SELECT status, count(*) AS orders, sum(total) AS revenue
FROM orders GROUP BY 1 ORDER BY 1;`},
}

func demoCommand() *cobra.Command {
	var flags serviceFlags
	var orders uint32
	command := &cobra.Command{
		Use:   "demo",
		Short: "Serve a generated shop with live upserts",
		Long:  "Serve a generated multi-tenant shop with live upserts until interrupted, then delete it.",
		Args:  cobra.NoArgs,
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
			d := demo{command: command, service: s, password: password, shop: newShop(int(orders), time.Now())}
			if err = d.run(ctx); ctx.Err() != nil {
				err = nil
			}
			return errors.Join(err, s.close())
		},
	}
	command.Flags().Uint32Var(&orders, "orders", 1_000_000, "`number` of orders to start with")
	flags.register(command, 0)
	return command
}

// hangup returns the signal of a closed terminal, unless nohup has switched it off.
func hangup() []os.Signal {
	if signal.Ignored(syscall.SIGHUP) {
		return nil
	}
	return []os.Signal{syscall.SIGHUP}
}

type demo struct {
	command  *cobra.Command
	service  *service
	password string
	shop     *shop
}

// run loads the shop, shows it, and changes it until ctx ends.
func (d *demo) run(ctx context.Context) error {
	out := d.command.OutOrStdout()
	writer, err := d.connect(ctx)
	if err != nil {
		return err
	}
	defer writer.Close()
	reader, err := d.connect(ctx)
	if err != nil {
		return err
	}
	defer reader.Close()

	d.service.printAddresses(out)
	fmt.Fprintf(out, "\nLoading %s orders of %s tenants... ", humanize.Comma(int64(d.shop.history)), humanize.Comma(shopTenants))
	began := time.Now()
	if err := d.shop.load(ctx, writer.Conn); err != nil {
		return err
	}
	fmt.Fprintf(out, "%.1f s\n", time.Since(began).Seconds())

	ctx, cancel := context.WithCancelCause(ctx)
	traded := make(chan struct{})
	go func() {
		defer close(traded)
		cancel(d.shop.trade(ctx, writer.Conn))
	}()
	if err = d.show(ctx, reader); err == nil {
		err = cmp.Or(d.service.wait(ctx), context.Cause(ctx))
	}
	cancel(nil)
	<-traded
	return err
}

func (d *demo) connect(ctx context.Context) (*client.Client, error) {
	config, err := client.PipeConfig(d.service.wire)
	if err != nil {
		return nil, err
	}
	c, err := client.New(d.command.OutOrStdout(), d.command.ErrOrStderr(), "table")
	if err != nil {
		return nil, err
	}
	return c, c.Connect(ctx, config)
}

// show prints each query with its result and timing, and then how to connect.
func (d *demo) show(ctx context.Context, c *client.Client) error {
	for _, query := range demoQueries {
		fmt.Fprintf(c.Stdout, "\n-- %s\n%s\n", query.title, query.text)
		began := time.Now()
		if err := c.Run(ctx, client.Statement{Text: query.text}, nil); err != nil {
			return err
		}
		first := time.Since(began)
		for range demoRuns {
			if err := c.Conn.Exec(ctx, query.text).Close(); err != nil {
				return err
			}
		}
		mean := (time.Since(began) - first) / demoRuns
		fmt.Fprintf(c.Stdout, "Time: %s at first, then %s (mean of %d)\n", milliseconds(first), milliseconds(mean), demoRuns)
	}
	address := url.URL{
		Scheme: "postgres", User: url.UserPassword(session.Superuser, d.password),
		Host: d.service.pg.listener.Addr().String(), Path: session.DefaultDatabase,
	}
	fmt.Fprintf(c.Stdout, "\nThe tables are orders and products; %s orders a second are upserted. Connect with either of:\n\n"+
		"  psql %[2]s\n  terrace sql --url %[2]s\n\nCtrl-C stops the demo and deletes its data.\n",
		humanize.Comma(tradeRows*int64(time.Second/tradeInterval)), &address)
	return nil
}
