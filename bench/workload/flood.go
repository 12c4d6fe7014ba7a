package workload

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/terrace/terrace/bench/system"
)

const (
	// floodQuota is in queries a second. A flood offers floodFactor times as many.
	floodQuota   = 200
	floodFactor  = 10
	floodClients = 8
	// The noisy tenant is the largest.
	noisyTenant = 1
)

// quota is one level's, with the statements that set it to a number and remove it.
type quota struct{ level, set, reset string }

var (
	databaseQuota = quota{"database", "ALTER DATABASE " + system.Database + " SET max_qps = %d", "ALTER DATABASE " + system.Database + " RESET max_qps"}
	tableQuota    = quota{"table", "ALTER TABLE shop.orders SET (max_qps = %d)", "ALTER TABLE shop.orders RESET (max_qps)"}
	tenantQuota   = quota{"tenant", fmt.Sprintf("ALTER TENANT '%d' SET max_qps = %%d", noisyTenant), fmt.Sprintf("ALTER TENANT '%d' RESET max_qps", noisyTenant)}
)

// during holds the quota while do runs, on a system that has quotas.
func (q quota) during(ctx context.Context, kind system.Kind, conn system.Conn, do func() error) error {
	if kind != system.Terrace {
		return do()
	}
	if err := system.Exec(ctx, conn, fmt.Sprintf(q.set, floodQuota)); err != nil {
		return err
	}
	return errors.Join(do(), system.Exec(ctx, conn, q.reset))
}

// Flood measures how many queries each level of quota admits of ten times as many.
func (b *Bench) Flood(ctx context.Context) error {
	if b.HTTP == nil {
		return errors.New("the flood comes through both protocols: give --terrace and --http")
	}
	s, err := b.openShop(ctx)
	if err != nil {
		return err
	}
	report := table{{"Level", "Quota", "Offered/s", "Admitted/s", "Off by"}}
	err = b.eachServer(ctx, func(server system.Server, conn system.Conn) (err error) {
		for _, q := range []quota{databaseQuota, tableQuota, tenantQuota} {
			if server.Kind() != system.Terrace || err != nil {
				break
			}
			err = q.during(ctx, server.Kind(), conn, func() error {
				// The first second spends the burst.
				done, err := b.flood(ctx, server, s, b.newWindow().later(time.Second))
				admitted := b.rate(done.admitted)
				report.add(q.level, fmt.Sprint(floodQuota), figure(b.rate(done.admitted+done.refused)), figure(admitted), offBy(admitted))
				return err
			})
		}
		return err
	})
	if err != nil {
		return err
	}
	b.print(fmt.Sprintf("A flood through both protocols at once, %s a measurement:", b.Duration), report)
	return nil
}

// offBy says how far an admitted rate is from the quota.
func offBy(admitted float64) string { return fmt.Sprintf("%+.1f%%", 100*(admitted/floodQuota-1)) }

func (span window) later(by time.Duration) window {
	return window{span.start.Add(by), span.end.Add(by)}
}

// flood asks the noisy tenant's dashboard through all of a server's doors.
func (b *Bench) flood(ctx context.Context, server system.Server, s shop, span window) (tally, error) {
	s.only = noisyTenant
	var clients []*client
	for len(clients) < floodClients {
		for mode, door := range b.doors(server) {
			conn, err := door.As(system.Login{Tenant: fmt.Sprint(noisyTenant)}).Connect(ctx)
			if err != nil {
				return tally{}, err
			}
			defer conn.Close()
			c, err := newClient(ctx, s, server.Kind(), conn, mode, int64(len(clients)))
			if err != nil {
				return tally{}, err
			}
			clients = append(clients, c)
		}
	}
	return span.drive(floodFactor*floodQuota, len(clients), func(i int) error {
		return clients[i].ask(ctx, clients[i].anyPanel(), nil)
	})
}

func (c *client) anyPanel() int { return int(c.dice.below(int64(len(panels)))) }
