package kafka

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/twmb/franz-go/pkg/kgo"

	"github.com/terrace/terrace/internal/feed"
	"github.com/terrace/terrace/internal/feed/kafka/debezium"
	"github.com/terrace/terrace/internal/pgerr"
)

const unavailable = "__debezium_unavailable_value"

// connector writes what Debezium does for a table (a, b), whose rows are spread by a.
type connector struct {
	partitions int
	// header is the format of a key in a header.
	header  string
	records []*kgo.Record
}

func (c *connector) add(a int, value string, headers ...kgo.RecordHeader) {
	r := &kgo.Record{Partition: int32(a % c.partitions), Key: fmt.Appendf(nil, `{"a":%d}`, a), Headers: headers}
	if value != "" {
		r.Value = []byte(value)
	}
	c.records = append(c.records, r)
}

func (c *connector) put(a int, b string) {
	c.add(a, fmt.Sprintf(`{"op":"u","after":{"a":%d,"b":"%s"}}`, a, b))
}

func (c *connector) rekey(old, a int, b string) {
	source := fmt.Sprintf(`"source":{"lsn":%d}`, len(c.records))
	newKey := kgo.RecordHeader{Key: debezium.NewKeyHeader, Value: fmt.Appendf(nil, c.header, a)}
	c.add(old, fmt.Sprintf(`{"op":"d","before":{"a":%d,"b":null},%s}`, old, source), newKey)
	c.add(old, "", newKey)
	c.add(a, fmt.Sprintf(`{"schema":null,"payload":{"op":"c","after":{"a":%d,"b":"%s"},%s}}`, a, b, source),
		kgo.RecordHeader{Key: debezium.OldKeyHeader, Value: fmt.Appendf(nil, c.header, old)})
}

func (h *harness) send(records ...*kgo.Record) {
	must(h, h.producer.ProduceSync(h.Context(), records...).FirstErr())
}

func (h *harness) wantTable(want map[int]string) {
	h.Helper()
	snapshot, got := h.config.Database.Snapshot(), map[int]string{}
	defer snapshot.Release()
	for _, run := range snapshot.Table(h.config.Subscription.Target).Runs() {
		for _, part := range run.Parts {
			a, err := part.Column(1)
			must(h, err)
			b, err := part.Column(2)
			must(h, err)
			for row := range part.Rows() {
				if !part.Deletes().Has(row) {
					got[int(a.Values.Int(row))] = b.Values.Text(row)
				}
			}
		}
	}
	if _, _, rejected := h.state(); !maps.Equal(got, want) || rejected != nil {
		h.Fatalf("the table has %v, want %v; rejected: %v", got, want, rejected)
	}
}

func TestChangesOfKeyKeepLongValues(t *testing.T) {
	t.Parallel()
	for _, c := range []connector{{partitions: 1, header: `{"a": %d}`}, {partitions: 3, header: `{"a":%d}`}, {partitions: 4, header: `Struct{a=%d}`}} {
		t.Run(fmt.Sprint(c.partitions), func(t *testing.T) {
			t.Parallel()
			h := newHarness(t, newCluster(t, int32(c.partitions)), 1, map[string]string{"format": "debezium"})
			random, want := rand.New(rand.NewPCG(1, uint64(c.partitions))), map[int]string{}
			for i := range 400 {
				switch old, a := random.IntN(12), random.IntN(12); {
				case want[old] != "" && want[a] == "":
					c.rekey(old, a, unavailable)
					want[a] = want[old]
					delete(want, old)
				case i%2 == 0:
					c.add(a, "")
					delete(want, a)
				default:
					want[a] = fmt.Sprint("v", i)
					c.put(a, want[a])
				}
			}
			ends := make([]int64, c.partitions)
			for _, r := range c.records {
				ends[r.Partition]++
			}
			h.send(c.records...)
			h.run()
			h.await("the ends", func() bool { _, offsets, _ := h.state(); return fmt.Sprint(offsets) == fmt.Sprint(ends) })
			h.wantTable(want)
		})
	}
}

func TestAHalfWaitsThroughARestart(t *testing.T) {
	t.Parallel()
	h, c := newHarness(t, newCluster(t, 2), 1, map[string]string{"format": "debezium"}), connector{partitions: 2, header: `{"a":%d}`}
	c.put(0, "long")
	c.rekey(0, 1, unavailable)
	c.put(2, "later")
	h.send(c.records[0], c.records[1], c.records[2], c.records[4])
	h.run()
	h.reaches([]int64{1, 0}, 0)
	h.run()
	h.send(c.records[3])
	h.reaches([]int64{4, 1}, 1, 2)
	h.wantTable(map[int]string{1: "long", 2: "later"})
}

func TestARejectedChangeOfKeyKeepsTheOldRow(t *testing.T) {
	t.Parallel()
	for _, tombstone := range [][]byte{nil, []byte(`{"schema":null,"payload":null}`)} {
		for _, when := range []string{"at once", "later", "after a restart"} {
			t.Run(when, func(t *testing.T) {
				t.Parallel()
				h, c := newHarness(t, newCluster(t, 2), 1, map[string]string{"format": "debezium"}), connector{partitions: 2, header: `{"a":%d}`}
				c.put(0, "long")
				c.rekey(0, 1, `\u0000`)
				c.add(0, "")
				c.records[2].Value = tombstone
				if h.send(c.records[0], c.records[1], c.records[3]); when != "at once" {
					h.run()
					h.reaches([]int64{2, 1}, 0)
				}
				if h.send(c.records[2]); when != "later" {
					h.run()
				}
				h.reaches([]int64{3, 1}, 0)
				if _, _, rejected := h.state(); len(rejected) != 1 {
					t.Errorf("rejected: %v", rejected)
				}
				h.send(c.records[4])
				h.reaches([]int64{4, 1})
			})
		}
	}
}

func TestAnOverdueHalfGoesAlone(t *testing.T) {
	t.Parallel()
	h, c := newHarness(t, newCluster(t, 2), 1, map[string]string{"format": "debezium"}), connector{partitions: 2, header: `{"a":%d}`}
	c.put(0, "old")
	c.rekey(0, 1, "unsent")
	c.rekey(2, 3, "new")
	for _, r := range c.records {
		r.Timestamp = time.Now().Add(-2 * halfPatience)
	}
	h.send(c.records[0], c.records[1], c.records[2], c.records[6])
	h.run()
	h.reaches([]int64{3, 1}, 3)
}

func TestAChangeOfKeyOutdatesOnlyItsOwnRejections(t *testing.T) {
	t.Parallel()
	h, c := newHarness(t, newCluster(t, 1), 1, map[string]string{"format": "debezium"}), connector{partitions: 1, header: `{"a":%d}`}
	c.put(0, "long")
	c.add(0, "{}")
	c.add(5, "{}")
	c.rekey(0, 1, unavailable)
	c.rekey(2, 3, unavailable)
	h.send(c.records...)
	h.run()
	h.reaches([]int64{9}, 1)
	snapshot, got := h.config.Database.Snapshot(), map[string]pgerr.Code{}
	defer snapshot.Release()
	for r, err := range feed.Rejections(snapshot, h.config.Subscription.ID) {
		must(t, err)
		got[string(r.Key)] = r.Code
	}
	want := map[string]pgerr.Code{`{"a":0}`: pgerr.ObjectNotInPrerequisiteState, `{"a":5}`: pgerr.InvalidTextRepresentation, "": pgerr.DataException}
	if !maps.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
