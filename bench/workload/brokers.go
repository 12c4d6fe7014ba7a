package workload

import (
	"context"
	"fmt"
	"syscall"
	"time"

	"github.com/terrace/terrace/bench/system"
)

const (
	// brokerClients divides evenly among one, two or three brokers.
	brokerClients = 12
	// settling is the time that shares get to follow a change of load, and leaving to follow a death.
	settling, leaving = 3 * time.Second, 10 * time.Second
)

// Brokers measures how many queries a database's quota admits of ten times as many, as brokers go.
func (b *Bench) Brokers(ctx context.Context) error {
	report := table{{"Brokers", "Load", "Quota", "Offered/s", "Admitted/s", "Off by"}}
	err := b.withCluster(ctx, func(nodes []*process) error {
		measure := func(brokers, load string, after time.Duration, loaded ...*process) error {
			done, err := floodBrokers(ctx, loaded, b.newWindow().later(after))
			admitted := b.rate(done.admitted)
			report.add(brokers, load, fmt.Sprint(floodQuota), figure(b.rate(done.admitted+done.refused)), figure(admitted), offBy(admitted))
			return err
		}
		steps := []func() error{
			func() error { return measure("3", "even", settling, nodes...) },
			func() error { return measure("3", "on one", settling, nodes[1]) },
			func() error { return measure("3", "even again", settling, nodes...) },
			func() error { return nodes[2].stop(syscall.SIGKILL) },
			func() error { return measure("2, right after a kill", "even", 0, nodes[:2]...) },
			func() error { return measure("2", "even", max(settling, leaving-b.Duration), nodes[:2]...) },
			func() error { return measure("2", "on one", settling, nodes[1]) },
			func() error { return nodes[1].stop(syscall.SIGTERM) },
			func() error { return measure("1", "on one", settling, nodes[0]) },
		}
		return nodes[0].with(ctx, func(conn system.Conn) error {
			return databaseQuota.during(ctx, system.Terrace, conn, func() error {
				for _, step := range steps {
					if err := step(); err != nil {
						return err
					}
				}
				return nil
			})
		})
	})
	if err != nil {
		return err
	}
	b.print(fmt.Sprintf("A flood of a cluster, %s a measurement:", b.Duration), report)
	return nil
}

func floodBrokers(ctx context.Context, brokers []*process, span window) (tally, error) {
	conns := make([]system.Conn, brokerClients)
	for i := range conns {
		var err error
		if conns[i], err = brokers[i%len(brokers)].server.Connect(ctx); err != nil {
			return tally{}, err
		}
		defer conns[i].Close()
	}
	return span.drive(floodFactor*floodQuota, len(conns), func(i int) error { return system.Exec(ctx, conns[i], readCounter) })
}
