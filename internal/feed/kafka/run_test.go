package kafka

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/twmb/franz-go/pkg/kerr"
	"github.com/twmb/franz-go/pkg/kfake"
	"github.com/twmb/franz-go/pkg/kgo"
	"github.com/twmb/franz-go/pkg/kmsg"
	"github.com/twmb/franz-go/pkg/kversion"

	"github.com/terrace/terrace/internal/feed"
	"github.com/terrace/terrace/internal/storage"
)

func TestFollow(t *testing.T) {
	t.Parallel()
	for name, versions := range map[string]*kversion.Versions{"latest": kversion.Stable(), "without ids": kversion.V2_7_0()} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			h := newHarness(t, newCluster(t, 3, kfake.MaxVersions(versions)), 0, nil)
			h.produce(0, "1", "2")
			h.produce(2, "3")
			h.run()
			h.reaches([]int64{2, 0, 1}, 1, 2, 3)
			for p := range int32(3) {
				must(t, h.cluster.MoveTopicPartition("t", p, 1-h.cluster.LeaderFor("t", p)))
			}
			h.producer = h.client()
			h.produce(1, "4")
			h.reaches([]int64{2, 1, 1}, 1, 2, 3, 4)
			h.run()
			h.produce(0, "5")
			h.reaches([]int64{3, 1, 1}, 1, 2, 3, 4, 5)
		})
	}
}

func TestEpochsOfOldBrokersAreIgnored(t *testing.T) {
	t.Parallel()
	h := newHarness(t, newCluster(t, 1, kfake.MaxVersions(kversion.V2_3_0())), 0, nil)
	topics, err := client{h.producer}.describe(t.Context(), []string{"t"})
	if must(t, err); topics[0].leaders[0].epoch != noEpoch {
		t.Errorf("the leader is %+v", topics[0].leaders[0])
	}
	h.produce(0, "1")
	h.run()
	h.reaches([]int64{1}, 1)
}

func TestNewPartitionsAreReadFromTheirStart(t *testing.T) {
	t.Parallel()
	h := newHarness(t, newCluster(t, 1), 0, map[string]string{"start": "latest"})
	h.produce(0, "1")
	h.run()
	h.reaches([]int64{1})
	request := kmsg.NewPtrCreatePartitionsRequest()
	request.Topics = []kmsg.CreatePartitionsRequestTopic{{Topic: "t", Count: 2}}
	_, err := request.RequestWith(t.Context(), h.producer)
	must(t, err)
	h.producer = h.client()
	h.produce(1, "2")
	h.reaches([]int64{1, 1}, 2)
}

func TestStart(t *testing.T) {
	t.Parallel()
	cluster := newCluster(t, 2)
	h := newHarness(t, cluster, 0, nil)
	for i, partition := range []int32{0, 1, 0, 0} {
		r := &kgo.Record{Partition: partition, Value: fmt.Appendf(nil, `{"a":%d}`, i), Timestamp: time.Date(2026, 1, 1, i, 0, 0, 0, time.UTC)}
		must(t, h.producer.ProduceSync(t.Context(), r).FirstErr())
	}
	for start, want := range map[string][]int64{
		"earliest": {0, 1, 2, 3}, "latest": nil, "1": {2, 3}, "1900-01-01": {0, 1, 2, 3}, "2026-01-01 03:00+02": {1, 2, 3}, "2026-01-01 02:00:00.0001": {3},
	} {
		h := newHarness(t, cluster, 0, map[string]string{"start": start})
		h.run()
		h.await("the rows", func() bool { rows, _, _ := h.state(); return len(rows) >= len(want) })
		h.reaches([]int64{3, 1}, want...)
	}
	h = newHarness(t, cluster, 0, map[string]string{"start": "2"})
	h.run()
	h.fails(true, `offset 2 is not in partition 1 of topic "t", which runs from 0 to 1`)
}

func TestOnlyCommittedRecordsAreRead(t *testing.T) {
	t.Parallel()
	h := newHarness(t, newCluster(t, 1), 0, nil)
	plain, transactional := h.producer, h.client(kgo.TransactionalID("x"))
	transact := func(texts ...string) {
		h.producer = transactional
		must(t, transactional.BeginTransaction())
		h.produce(0, texts...)
		h.producer = plain
	}
	transact("1", "2")
	must(t, transactional.EndTransaction(t.Context(), kgo.TryCommit))
	transact("3")
	h.produce(0, "4")
	h.run()
	h.reaches([]int64{3}, 1, 2)
	must(t, transactional.EndTransaction(t.Context(), kgo.TryAbort))
	h.reaches([]int64{6}, 1, 2, 4)
	transact("5")
	must(t, transactional.EndTransaction(t.Context(), kgo.TryCommit))
	h.reaches([]int64{8}, 1, 2, 4, 5)
}

func TestLag(t *testing.T) {
	t.Parallel()
	h := newHarness(t, newCluster(t, 2), 0, nil)
	h.produce(0, "1", "2")
	h.produce(1, "3")
	held := make(chan struct{})
	h.cluster.ControlKey(kmsg.Fetch.Int16(), func(kmsg.Request) (kmsg.Response, error, bool) {
		h.cluster.KeepControl()
		h.cluster.SleepControl(func() { <-held })
		return nil, nil, false
	})
	h.run()
	h.await("a lag of three", func() bool { return h.config.Monitor.Status().Behind == 3 })
	close(held)
	h.await("no lag", func() bool { return h.config.Monitor.Status().Behind == 0 })
	if rows, _, _ := h.state(); len(rows) != 3 {
		t.Errorf("without lag, the table has %v", rows)
	}
}

func TestDeletedOffsets(t *testing.T) {
	t.Parallel()
	h := newHarness(t, newCluster(t, 2), 0, nil)
	h.produce(0, "1")
	h.produce(1, "2")
	h.run()
	h.reaches([]int64{1, 1}, 1, 2)
	h.cancel()
	for _, text := range []string{"3", "4", "5"} {
		h.produce(1, text)
	}
	must(t, h.cluster.DeleteRecords("t", 1, 3))
	h.run()
	h.fails(true, `offsets 1 to 2 in partition 1 of topic "t" were deleted`, `ALTER SUBSCRIPTION s SEEK (start = 'earliest', topic = 't', partition = 1)`)
	h.seek(map[string]string{"start": "earliest", "topic": "t", "partition": "1"})
	h.run()
	h.reaches([]int64{1, 4}, 1, 2, 5)
}

func TestRecreatedTopic(t *testing.T) {
	t.Parallel()
	h := newHarness(t, newCluster(t, 1), 0, nil)
	h.produce(0, "1")
	h.run()
	h.reaches([]int64{1}, 1)
	must(t, h.cluster.DeleteTopic("t"))
	h.fails(false, `topic "t" does not exist`)
	must(t, h.cluster.CreateTopic("t", 1, nil))
	h.producer = h.client()
	h.produce(0, "2", "3")
	h.run()
	h.fails(true, "deleted and created again", "SEEK (start = 'earliest', topic = 't')")
	h.seek(map[string]string{"start": "earliest"})
	h.run()
	h.reaches([]int64{2}, 1, 2, 3)
}

// The position is set to what a log that has since lost records would have left.
func TestTruncatedLog(t *testing.T) {
	t.Parallel()
	h := newHarness(t, newCluster(t, 1), 0, nil)
	h.produce(0, "1", "2")
	must(t, h.cluster.MoveTopicPartition("t", 0, 1-h.cluster.LeaderFor("t", 0)))
	h.producer = h.client()
	h.produce(0, "3", "4")
	for _, test := range []struct {
		offset, epoch int
		want, start   string
	}{{3, 0, "was truncated", "start = 2"}, {3, 7, "is older than what was read", "latest"}, {9, noEpoch, "offset 9 is past the end", "latest"}} {
		h.commit(func(txn *storage.Txn) error {
			return feed.Seek(t.Context(), txn, h.config.Subscription.ID, func(string) (string, error) {
				return fmt.Sprintf(`{"version":1,"topics":{"t":{"offsets":[%d],"epochs":[%d]}}}`, test.offset, test.epoch), nil
			})
		})
		h.run()
		h.fails(true, test.want, test.start)
		h.reaches([]int64{int64(test.offset)})
	}
}

func TestRefusals(t *testing.T) {
	t.Parallel()
	h := newHarness(t, newCluster(t, 1), 0, nil)
	for refusal, lasting := range map[*kerr.Error]bool{kerr.TopicAuthorizationFailed: true, kerr.KafkaStorageError: false} {
		h.cluster.Fault(kfake.Fault{Keys: []kmsg.Key{kmsg.Fetch}, Err: refusal})
		h.run()
		h.fails(lasting, refusal.Message)
	}
}

func TestCompression(t *testing.T) {
	t.Parallel()
	h := newHarness(t, newCluster(t, 1), 0, nil)
	padded := func(a, size int) string { return fmt.Sprintf(`{"a":%d%s}`, a, strings.Repeat(" ", size)) }
	for i, codec := range []kgo.CompressionCodec{kgo.GzipCompression(), kgo.SnappyCompression(), kgo.Lz4Compression(), kgo.ZstdCompression()} {
		h.producer = h.client(kgo.ProducerBatchCompression(codec), kgo.ProducerBatchMaxBytes(2*mostBatchBytes))
		h.produce(0, padded(i, 1000))
	}
	// These come in one answer, and do not fit one delivery.
	h.produce(0, padded(4, mostDeliveryBytes/2))
	h.produce(0, padded(5, mostDeliveryBytes/2))
	h.produce(0, padded(6, 1000))
	h.produce(0, padded(7, mostBatchBytes))
	h.produce(0, "8")
	h.run()
	h.fails(true, "the batch at offset 7", "start = 8")
	h.seek(map[string]string{"start": "8"})
	h.run()
	h.reaches([]int64{9}, 0, 1, 2, 3, 4, 5, 6, 8)
}

func TestStaleMetadataDoesNotLast(t *testing.T) {
	t.Parallel()
	h := newHarness(t, newCluster(t, 1), 1, nil)
	h.cluster.ControlKey(kmsg.Metadata.Int16(), func(request kmsg.Request) (kmsg.Response, error, bool) {
		h.cluster.KeepControl()
		response := request.ResponseKind().(*kmsg.MetadataResponse)
		response.ErrorCode = kerr.RebootstrapRequired.Code
		return response, nil, true
	})
	h.run()
	h.fails(false, "REBOOTSTRAP_REQUIRED")
}

func TestBadRecords(t *testing.T) {
	t.Parallel()
	h := newHarness(t, newCluster(t, 1), 1, nil)
	h.produce(0, "1", "junk", `{"b":"no key"}`, "2", `3 => {"a":3,"new":1}`, `2 => {"a":2,"new":1}`, "1 => -")
	h.run()
	h.reaches([]int64{7}, 2)
	if _, _, rejected := h.state(); !slices.Equal(rejected, []int64{1, 2, 4, 5}) {
		t.Errorf("rejected %v", rejected)
	}
	h.cancel()

	// The row with a = 2 may be newer than its record.
	lenient := h.source()
	lenient.format.ignoreUnknown = true
	h.commit(func(txn *storage.Txn) error {
		applied, left, err := feed.Replay(t.Context(), h.config, txn, lenient)
		if applied != 1 || left != 3 {
			t.Errorf("replayed %d and left %d", applied, left)
		}
		return err
	})
	h.run()
	h.produce(0, slices.Repeat([]string{"4", "junk"}, 1500)...)
	h.reaches([]int64{3007}, 2, 3, 4)
	h.produce(0, slices.Repeat([]string{"junk"}, 1000)...)
	h.fails(true, "records in a row were rejected")
}

func TestEvents(t *testing.T) {
	t.Parallel()
	for partitions, want := range map[int32][]int64{1: {3}, 2: {1, 3}} {
		h := newHarness(t, newCluster(t, partitions), 1, map[string]string{"format": "debezium"})
		h.produce(0, `{"op":"r","after":{"a":1}}`, `{"op":"t"}`, `{"op":"c","after":{"a":2}}`, `{"op":"c","after":{"a":3,"b":"x"}}`,
			`{"a":2} => {"op":"d"}`, `{"a":2} => -`, `{"op":"u","after":{"a":3,"b":"__debezium_unavailable_value"}}`,
			`{"op":"u","after":{"a":4,"b":"__debezium_unavailable_value"}}`)
		h.run()
		h.reaches([]int64{8, 0}[:partitions], want...)
		if _, _, rejected := h.state(); len(rejected) != int(partitions) {
			t.Errorf("with %d partitions, rejected %v", partitions, rejected)
		}
	}
}
