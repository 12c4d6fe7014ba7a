package kafka

import (
	"context"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/twmb/franz-go/pkg/kfake"
	"github.com/twmb/franz-go/pkg/kgo"

	"github.com/terrace/terrace/internal/catalog"
	"github.com/terrace/terrace/internal/feed"
	"github.com/terrace/terrace/internal/memory"
	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/storage"
)

// waitLimit turns a hang into a failure.
const waitLimit = time.Minute

// harness is a cluster with the topic t, and a database that follows it into a table (a integer, b text).
type harness struct {
	*testing.T
	cluster  *kfake.Cluster
	producer *kgo.Client
	config   feed.Config
	// ended takes the result of the run, which cancel ends.
	ended  chan error
	cancel func()
}

func newCluster(t *testing.T, partitions int32, options ...kfake.Opt) *kfake.Cluster {
	cluster, err := kfake.NewCluster(append([]kfake.Opt{kfake.NumBrokers(2), kfake.SeedTopics(partitions, "t")}, options...)...)
	must(t, err)
	t.Cleanup(cluster.Close)
	return cluster
}

func newHarness(t *testing.T, cluster *kfake.Cluster, keys int, options map[string]string) *harness {
	h := &harness{T: t, cluster: cluster, config: feed.Config{Memory: memory.NewPool(1 << 30), Monitor: new(feed.Monitor)}, cancel: func() {}}
	store, err := storage.Open(t.TempDir(), storage.Options{Memory: h.config.Memory})
	must(t, err)
	t.Cleanup(func() {
		h.cancel()
		must(t, store.Close())
		h.config.Memory.Close()
	})
	h.config.Database, err = store.Database(1)
	must(t, err)
	def := catalog.Table{Name: "t"}
	if def.Columns, def.Key = columnsOf(keys, integer, text); keys > 0 {
		def.KeyName = "t_pkey"
	}
	h.commit(func(txn *storage.Txn) error {
		return txn.Alter(t.Context(), func(d *catalog.Database) (_ *catalog.Database, err error) {
			if d, err = d.CreateTable(catalog.DefaultSchema, def); err == nil {
				d, err = d.PutSubscription(catalog.Subscription{
					Name: "s", Connection: scheme + strings.Join(cluster.ListenAddrs(), ","), Publications: []string{"t"},
					Options: options, Target: d.Schemas[catalog.DefaultSchema].Table("t").ID,
				})
			}
			if err == nil {
				h.config.Subscription = d.SubscriptionNamed("s")
			}
			return d, err
		})
	})
	h.producer = h.client()
	return h
}

func (h *harness) client(options ...kgo.Opt) *kgo.Client {
	c, err := kgo.NewClient(append(options, kgo.SeedBrokers(h.cluster.ListenAddrs()...), kgo.DefaultProduceTopic("t"), kgo.ProducerLinger(0),
		kgo.RecordPartitioner(kgo.ManualPartitioner()), kgo.MetadataMinAge(10*time.Millisecond))...)
	must(h, err)
	h.Cleanup(c.Close)
	return c
}

func (h *harness) commit(work func(*storage.Txn) error) {
	h.Helper()
	txn := h.config.Database.Begin()
	defer txn.Rollback()
	must(h, work(txn))
	must(h, txn.Commit())
}

// produce sends records as recordOf reads them. A bare number is a row with that value of a.
func (h *harness) produce(partition int32, texts ...string) {
	h.Helper()
	var records []*kgo.Record
	for _, text := range texts {
		if _, err := strconv.Atoi(text); err == nil {
			text = `{"a":` + text + `}`
		}
		r := recordOf(text)
		records = append(records, &kgo.Record{Partition: partition, Key: r.Key, Value: r.Value})
	}
	must(h, h.producer.ProduceSync(h.Context(), records...).FirstErr())
}

func (h *harness) source() *Source {
	s, err := New(h.config.Subscription)
	must(h, err)
	return s
}

// run starts the feed anew.
func (h *harness) run() {
	h.cancel()
	ctx, cancel := context.WithCancel(h.Context())
	s, ended := h.source(), make(chan error, 1)
	go func() {
		defer close(ended)
		ended <- feed.Run(ctx, h.config, s)
	}()
	h.ended, h.cancel = ended, func() {
		cancel()
		<-ended
	}
}

// fails waits for the run to end with an error whose message or hint has each of some texts.
func (h *harness) fails(lasting bool, texts ...string) {
	h.Helper()
	select {
	case err := <-h.ended:
		said := err.Error() + "\n" + pgerr.From(err).Hint
		if feed.IsLasting(err) != lasting || slices.ContainsFunc(texts, func(text string) bool { return !strings.Contains(said, text) }) {
			h.Fatalf("got %q (lasting: %t), want %q", said, feed.IsLasting(err), texts)
		}
	case <-time.After(waitLimit):
		h.Fatalf("the feed goes on, and should fail with %q", texts)
	}
}

func (h *harness) seek(options map[string]string) {
	h.Helper()
	h.commit(func(txn *storage.Txn) error {
		return feed.Seek(h.Context(), txn, h.config.Subscription.ID, func(old string) (string, error) { return h.source().Seek(h.Context(), old, options) })
	})
}

// state returns the values of a in their order, the offsets, and those of the rejected records.
func (h *harness) state() (rows, offsets, rejected []int64) {
	snapshot, sub := h.config.Database.Snapshot(), h.config.Subscription
	defer snapshot.Release()
	for _, run := range snapshot.Table(sub.Target).Runs() {
		for _, part := range run.Parts {
			column, err := part.Column(1)
			must(h, err)
			for row := range part.Rows() {
				if !part.Deletes().Has(row) {
					rows = append(rows, column.Values.Int(row))
				}
			}
		}
	}
	slices.Sort(rows)
	progress, err := feed.ProgressOf(snapshot, sub.ID)
	must(h, err)
	p, err := parsePosition(progress.Position)
	if must(h, err); p.Topics["t"] != nil {
		offsets = p.Topics["t"].Offsets
	}
	for r, err := range feed.Rejections(snapshot, sub.ID) {
		must(h, err)
		rejected = append(rejected, r.Offset)
	}
	return rows, offsets, rejected
}

func (h *harness) await(what string, done func() bool) {
	h.Helper()
	for limit := time.Now().Add(waitLimit); !done(); time.Sleep(2 * time.Millisecond) {
		select {
		case err := <-h.ended:
			h.Fatalf("before %s: %v", what, err)
		default:
		}
		if time.Now().After(limit) {
			h.Fatalf("still waiting for %s", what)
		}
	}
}

// reaches waits for the offsets of the partitions, and checks the values of a there.
func (h *harness) reaches(offsets []int64, want ...int64) {
	h.Helper()
	var rows, got []int64
	h.await("the offsets", func() bool {
		rows, got, _ = h.state()
		return slices.Equal(got, offsets)
	})
	if !slices.Equal(rows, want) {
		h.Fatalf("the table has %v, want %v", rows, want)
	}
}
