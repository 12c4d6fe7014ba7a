//go:build integration

package integration

import (
	"bytes"
	"context"
	"flag"
	"fmt"
	"math/rand/v2"
	"net/netip"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/twmb/franz-go/pkg/kfake"
	"github.com/twmb/franz-go/pkg/kgo"
)

var kafkaRounds = flag.Int("kafka.rounds", 12, "how often a fault strikes a feed from Kafka")

// brokers is a cluster that keeps its topics and its ports over a restart.
type brokers struct {
	*kfake.Cluster
	t       *testing.T
	options []kfake.Opt
}

func startBrokers(t *testing.T, partitions int32, topic string) *brokers {
	b := &brokers{t: t, options: []kfake.Opt{kfake.NumBrokers(2), kfake.DataDir(t.TempDir())}}
	b.start(kfake.SeedTopics(partitions, topic))
	t.Cleanup(func() { b.Close() })
	return b
}

func (b *brokers) start(option kfake.Opt) {
	cluster, err := kfake.NewCluster(append(b.options, option)...)
	if err != nil {
		b.t.Fatal(err)
	}
	b.Cluster = cluster
}

func (b *brokers) restart(down time.Duration) {
	var ports []int
	for _, address := range b.ListenAddrs() {
		ports = append(ports, int(netip.MustParseAddrPort(address).Port()))
	}
	b.Close()
	time.Sleep(down)
	b.start(kfake.Ports(ports...))
}

func (b *brokers) addresses() string { return strings.Join(b.ListenAddrs(), ",") }

// kcat produces a record for each line.
func (b *brokers) kcat(topic, lines string, flags ...string) {
	b.t.Helper()
	cmd := command(b.t, "kcat", append([]string{"-P", "-F", "/dev/null", "-b", b.addresses(), "-t", topic}, flags...)...)
	cmd.Stdin = strings.NewReader(lines)
	if output, err := cmd.CombinedOutput(); err != nil {
		b.t.Fatalf("kcat: %v\n%s", err, output)
	}
}

func TestFollowKafka(t *testing.T) {
	t.Parallel()
	b, s := startBrokers(t, 1, "shop.public.orders"), serve(t, t.TempDir())
	f := &follower{t: t, own: s.connect()}
	produce := func(lines ...string) { b.kcat("shop.public.orders", strings.Join(lines, "\n"), "-K", "|", "-Z") }
	execute(t, f.own, `CREATE TABLE orders (id int PRIMARY KEY, total numeric(9,2) CHECK (total > 0), note text, placed timestamp, origin text DEFAULT 'shop') WITH (upsert = true)`)
	execute(t, f.own, fmt.Sprintf(`CREATE SUBSCRIPTION s CONNECTION 'kafka://%s' PUBLICATION 'shop.public.orders'
		WITH (target_table = 'orders', format = 'debezium', same_types = true)`, b.addresses()))
	produce(
		`{"id":1}|{"op":"r","after":{"id":1,"total":"MDk=","note":"long","placed":1529507596945104}}`,
		`{"id":2}|{"op":"c","after":{"id":2,"total":"AQ=="}}`,
		`{"id":3}|{"op":"c","after":{"id":3,"total":"/w=="}}`,
		`{"id":4}|{"op":"c","after":{"id":4,"coupon":"x"}}`,
	)
	f.await(f.own, "SELECT id, total FROM orders", "1|123.45", "2|0.01")
	produce(
		`{"id":1}|{"op":"u","after":{"id":1,"total":"ZA==","note":"__debezium_unavailable_value","placed":0}}`,
		`{"id":2}|`,
	)
	f.await(f.own, "SELECT * FROM orders", "1|1.00|long|1970-01-01 00:00:00|shop")
	f.await(f.own, "SELECT partition, record_offset, sqlstate FROM terrace.rejected_records", "0|2|23514", "0|3|42703")
	execute(t, f.own, "ALTER TABLE orders ADD COLUMN coupon text")
	f.alter("REPLAY REJECTED")
	f.await(f.own, "SELECT id, coupon FROM orders", `1|\N`, "4|x")

	f.alter("DISABLE")
	produce(`{"id":1}|`)
	produce(`{"id":4}|`)
	if err := b.DeleteRecords("shop.public.orders", 0, 7); err != nil {
		t.Fatal(err)
	}
	f.alter("ENABLE")
	f.pauses("were deleted before they were read%SEEK")
	f.alter("SEEK (start = 'earliest', topic = 'shop.public.orders', partition = 0)")
	f.alter("ENABLE")
	f.await(f.own, "SELECT id FROM orders", "1")
	f.await(f.own, "SELECT state, backlog, rejected_records FROM terrace.subscriptions", "running|0|1")
}

// Of the records numbered from one on, each hundredth is bad. Those of kcat have negative numbers.
func TestKafkaRecordsArriveOnce(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	b, s := startBrokers(t, 4, "events"), serve(t, dir)
	f := &follower{t: t, own: s.connect()}
	execute(t, f.own, "CREATE TABLE events (n bigint, note text)")
	execute(t, f.own, fmt.Sprintf("CREATE SUBSCRIPTION s CONNECTION 'kafka://%s' PUBLICATION events WITH (target_table = 'events')", b.addresses()))

	// The producer waits while the brokers restart, so that the topic itself has each record once.
	var producing sync.Mutex
	var produced atomic.Int64
	stop := produceEvents(t, b.ListenAddrs(), &producing, &produced)
	random, byKcat := rand.New(rand.NewPCG(*followSeed, 0)), 0
	for round := range *kafkaRounds {
		var lines bytes.Buffer
		for range 1000 {
			byKcat++
			fmt.Fprintf(&lines, `{"n": %d, "note": "from kcat"}`+"\n", -byKcat)
		}
		b.kcat("events", lines.String(), "-X", "enable.idempotence=true", "-z", []string{"none", "gzip", "snappy", "lz4", "zstd"}[round%5])
		f.await(f.own, fmt.Sprintf("SELECT count(*) > 0 FROM events WHERE n > %d", produced.Load()), "t")
		switch time.Sleep(time.Duration(random.IntN(100)) * time.Millisecond); round % 3 {
		case 1:
			producing.Lock()
			b.restart(time.Duration(random.IntN(300)) * time.Millisecond)
			producing.Unlock()
			f.await(f.own, fmt.Sprintf("SELECT count(*) > 0 FROM events WHERE n > %d", produced.Load()), "t")
		case 2:
			b.ShufflePartitionLeaders()
		}
		s.stop(syscall.SIGKILL)
		s = serve(t, dir)
		f.own = s.connect()
	}
	stop()
	last := produced.Load()
	good := last - last/100 + int64(byKcat)
	f.await(f.own, "SELECT state, backlog FROM terrace.subscriptions", "running|0")
	f.await(f.own, "SELECT count(*), count(DISTINCT n), min(n), max(n) FROM events", fmt.Sprintf("%d|%d|%d|%d", good, good, -byKcat, last-1))
	f.await(f.own, "SELECT count(*), count(DISTINCT value) FROM terrace.rejected_records", fmt.Sprintf("%d|%[1]d", last/100))
	t.Logf("%d records in %d rounds", last+int64(byKcat), *kafkaRounds)
}

// produceEvents sends records until the function that it returns is called.
func produceEvents(t *testing.T, addresses []string, producing *sync.Mutex, produced *atomic.Int64) (stop func()) {
	client, err := kgo.NewClient(kgo.SeedBrokers(addresses...), kgo.DefaultProduceTopic("events"), kgo.ProducerLinger(0),
		kgo.MetadataMinAge(10*time.Millisecond), kgo.RetryBackoffFn(func(int) time.Duration { return 10 * time.Millisecond }))
	if err != nil {
		t.Fatal(err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	var running sync.WaitGroup
	running.Go(func() {
		defer client.Close()
		for ; ctx.Err() == nil; time.Sleep(2 * time.Millisecond) {
			records := make([]*kgo.Record, 200)
			for i := range records {
				n := produced.Load() + int64(i) + 1
				if records[i] = kgo.KeySliceRecord(fmt.Append(nil, n), fmt.Appendf(nil, `{"n":%d,"note":"from Go"}`, n)); n%100 == 0 {
					records[i].Value = fmt.Appendf(nil, `{"n":"bad %d"}`, n)
				}
			}
			producing.Lock()
			err := client.ProduceSync(t.Context(), records...).FirstErr()
			if producing.Unlock(); err != nil {
				t.Error(err)
				return
			}
			produced.Add(int64(len(records)))
		}
	})
	stop = func() {
		cancel()
		running.Wait()
	}
	t.Cleanup(stop)
	return stop
}
