package workload

import (
	"context"
	"fmt"
	"log"
	"strconv"
	"strings"
	"time"

	"github.com/twmb/franz-go/pkg/kfake"
	"github.com/twmb/franz-go/pkg/kgo"

	"github.com/terrace/terrace/bench/system"
)

const (
	topic      = "orders"
	partitions = 4
	// Every changeEvery-th record changes an earlier order.
	changeEvery = 4
)

// kafka measures how fast Terrace reads a topic of orders, from a broker in this process.
func (b *Bench) kafka(ctx context.Context, p *process) error {
	broker, err := kfake.NewCluster(kfake.NumBrokers(1), kfake.SeedTopics(partitions, topic))
	if err != nil {
		return err
	}
	defer broker.Close()
	address := broker.ListenAddrs()[0]
	log.Printf("producing %d records", b.Records)
	all, latest, err := b.produce(ctx, address)
	if err != nil {
		return err
	}
	orders := fmt.Sprintf(createOrders, "timestamptz")
	var answers agreement
	report := table{{"Into", "Seconds", "Records a second", "Terrace's CPU, s"}}
	for _, into := range []struct {
		title, create string
		want          orderSums
	}{
		{"An upsert table, sorted by tenant and time", orders + servingOptions, latest},
		{"A table without a key", strings.Replace(orders, ", PRIMARY KEY (tenant, id)", "", 1), all},
	} {
		err := p.with(ctx, func(conn system.Conn) error {
			if err := system.Exec(ctx, conn, createSchema, into.create); err != nil {
				return err
			}
			seconds, cpu, err := p.timed(func() error { return b.consume(ctx, conn, address) })
			if err != nil {
				return err
			}
			report.add(into.title, figure(seconds), figure(float64(b.Records)/seconds), figure(cpu))
			answers.add(into.title, "the producer", system.Answer{{fmt.Sprint(into.want.rows), fmt.Sprint(into.want.cents)}})
			if err := answers.ask(ctx, into.title, system.Terrace, conn, "SELECT count(*), (sum(total) * 100)::bigint FROM shop.orders"); err != nil {
				return err
			}
			return system.Exec(ctx, conn, "DROP SUBSCRIPTION feed", "DROP TABLE shop.orders")
		})
		if err != nil {
			return err
		}
	}
	b.print(fmt.Sprintf("Reading %d JSON records of nine fields from %d partitions, one in %d a change:", b.Records, partitions, changeEvery), report)
	return answers.report(b.Out)
}

func (b *Bench) consume(ctx context.Context, conn system.Conn, address string) error {
	err := system.Exec(ctx, conn, "CREATE SUBSCRIPTION feed CONNECTION 'kafka://"+address+"' PUBLICATION "+topic+" WITH (target_table = 'shop.orders')")
	if err != nil {
		return err
	}
	return b.await(ctx, conn, "SELECT coalesce(max(changes), 0) FROM terrace.subscriptions", b.Records)
}

type orderSums struct{ rows, cents int64 }

// produce fills the topic, and returns the sums of all records and of each order's last.
func (b *Bench) produce(ctx context.Context, address string) (all, latest orderSums, err error) {
	client, err := kgo.NewClient(kgo.SeedBrokers(address), kgo.DefaultProduceTopic(topic))
	if err != nil {
		return all, latest, err
	}
	defer client.Close()
	promise := kgo.AbortingFirstErrPromise(client)
	s, d := shop{rows: b.Records}, newDice(0, -4)
	var cents []int64
	for n := int64(1); n <= b.Records; n++ {
		var o order
		if n%changeEvery == 0 {
			o = s.order(latest.rows - d.skewed(latest.rows))
			o.revise(&d)
		} else {
			latest.rows++
			o, cents = s.order(latest.rows), append(cents, 0)
		}
		all.rows, all.cents, latest.cents = n, all.cents+o.cents, latest.cents+o.cents-cents[o.id-1]
		cents[o.id-1] = o.cents
		client.Produce(ctx, &kgo.Record{Key: strconv.AppendInt(nil, o.id, 10), Value: o.json()}, promise.Promise())
	}
	return all, latest, promise.Err()
}

func (o order) json() []byte {
	return fmt.Appendf(nil, `{"tenant":%d,"id":%d,"placed_at":"%s","status":"%s","customer":%d,"product":%d,"country":"%s","quantity":%d,"total":%d.%02d}`,
		o.tenant, o.id, time.Unix(o.placedAt, 0).UTC().Format(time.RFC3339), o.status, o.customer, o.product, o.country, o.quantity, o.cents/100, o.cents%100)
}
