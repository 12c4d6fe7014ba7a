// Package demo owns the generated shop of "terrace demo", and the tour that shows it.
// It is given a new store that is being served.
package demo

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/url"
	"sync"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/jackc/pgx/v5/pgconn"

	"github.com/terrace/terrace/internal/cli/client"
	"github.com/terrace/terrace/internal/cli/terminal"
)

// Demo is a server to fill and to show.
type Demo struct {
	// Config connects the superuser in this process.
	Config *pgconn.Config
	// Postgres is the superuser's URL for other clients, with the password.
	Postgres url.URL
	// Console is the address of the console, without a path.
	Console url.URL
	// Orders is how many the shop starts with.
	Orders         int
	Stdout, Stderr io.Writer
}

// Run loads the shop, leads through it, and keeps it busy until ctx ends.
func (d Demo) Run(ctx context.Context) error {
	var busy sync.WaitGroup
	ctx, cancel := context.WithCancel(ctx)
	defer busy.Wait()
	defer cancel()
	// Whatever a visitor does to the shop's tables, the server stays.
	keep := func(name string, work func(context.Context, *pgconn.PgConn) error) {
		busy.Go(func() {
			err := d.session(ctx, func(c *client.Client) error { return work(ctx, c.Conn) })
			if ctx.Err() == nil && !errors.Is(err, client.ErrReported) {
				fmt.Fprintf(d.Stderr, "%s stopped: %s\n", name, terminal.VisibleLines(err.Error()))
			}
		})
	}

	err := d.session(ctx, func(c *client.Client) error {
		fmt.Fprintf(d.Stdout, "\nLoading %s orders of %s tenants... ", humanize.Comma(int64(d.Orders)), humanize.Comma(shopTenants))
		began := time.Now()
		s := newShop(d.Orders, began)
		if err := s.load(ctx, c.Conn); err != nil {
			return err
		}
		fmt.Fprintf(d.Stdout, "%.1f s\n", time.Since(began).Seconds())
		keep("The upserts have", s.trade)
		return (&tour{Demo: d, ctx: ctx, client: c}).lead()
	})
	if err != nil {
		return err
	}
	keep("The tenants' queries have", visit)
	<-ctx.Done()
	return nil
}

// session connects a client for as long as use runs.
func (d Demo) session(ctx context.Context, use func(*client.Client) error) error {
	c, err := client.New(d.Stdout, d.Stderr, "table")
	if err == nil {
		err = c.Connect(ctx, d.Config.Copy())
	}
	if err != nil {
		return err
	}
	defer c.Close()
	return use(c)
}
