package kafka

import (
	"context"
	"errors"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/twmb/franz-go/pkg/kerr"
	"github.com/twmb/franz-go/pkg/kgo"
	"github.com/twmb/franz-go/pkg/kmsg"

	"github.com/terrace/terrace/internal/feed"
)

// The client's own consumer is not used: it decompresses all of an answer at once, however
// much that gives, and does not tell how far a partition is read where no record is left.

const (
	// fetchBytes bounds a broker's answer, and partitionBytes a partition's share of it,
	// except that the first batch always comes whole.
	fetchBytes     = 4 << 20
	partitionBytes = 1 << 20
	// idleMillis is how long a broker waits for a record, before it answers that it has none.
	idleMillis = 500
	// stallPause is how long a fetcher rests while all its partitions are stalled.
	stallPause = 10 * time.Millisecond
	// A delivery is full at deliveryBytes, and at mostDeliveryBytes no further batch is decompressed for it.
	deliveryBytes     = 2 << 20
	mostDeliveryBytes = 32 << 20
	// recordBytes is what a record takes in memory, beside its key and value.
	recordBytes = 300
)

// cursor is a place in a partition.
type cursor struct {
	topic     *topic
	partition int32
	next      int64
	// epoch is as in progress, and end is the offset up to which all transactions have ended.
	epoch int32
	end   int64
	// asked is a time before the broker gave that end.
	asked time.Time
	// stalled says that the partition is not to be fetched for now.
	stalled *atomic.Bool
}

// delivery is some records, and the places that they lead to.
type delivery struct {
	records []feed.Record
	// otherKeys has the result of otherKey, by the index of each record that has one.
	otherKeys map[int][]byte
	cursors   []cursor
	size      int
}

func (d *delivery) add(r *kgo.Record) {
	if key := otherKey(r); key != nil {
		if d.otherKeys == nil {
			d.otherKeys = map[int][]byte{}
		}
		d.otherKeys[len(d.records)] = key
	}
	d.records = append(d.records, feed.Record{Topic: r.Topic, Partition: r.Partition, Offset: r.Offset, Time: r.Timestamp, Key: r.Key, Value: r.Value})
}

// outlet passes on the deliveries of all fetchers. Only the one that holds the lock
// unpacks records, so their memory does not grow with the number of brokers.
type outlet struct {
	sync.Mutex
	deliveries chan delivery
	// spare has slices of records that are done with.
	spare chan []feed.Record
}

// fetcher reads the partitions that one broker leads.
type fetcher struct {
	source  *Source
	client  client
	broker  int32
	cursors []*cursor
	outlet  *outlet
	// asked is when the latest request was sent.
	asked time.Time
	// pending is the delivery being filled.
	pending delivery
}

func (f *fetcher) run(ctx context.Context) error {
	for {
		response, err := f.fetch(ctx)
		if err != nil {
			return failure(err, "fetch from broker %d", f.broker)
		}
		if err := f.deliverAll(ctx, response); err != nil {
			return err
		}
	}
}

func (f *fetcher) fetch(ctx context.Context) (*kmsg.FetchResponse, error) {
	cursors := slices.DeleteFunc(slices.Clone(f.cursors), func(c *cursor) bool { return c.stalled.Load() })
	if len(cursors) == 0 {
		time.Sleep(stallPause)
		return new(kmsg.FetchResponse), nil
	}
	f.asked = time.Now()
	response, err := f.client.Broker(int(f.broker)).RetriableRequest(ctx, requestFor(cursors))
	if err != nil {
		return nil, err
	}
	fetched := response.(*kmsg.FetchResponse)
	return fetched, kerr.ErrorForCode(fetched.ErrorCode)
}

// byName is a request in the last version that needs no ids of topics.
type byName struct{ *kmsg.FetchRequest }

func (byName) MaxVersion() int16 { return 12 }

func requestFor(cursors []*cursor) kmsg.Request {
	request := kmsg.NewPtrFetchRequest()
	request.IsolationLevel, request.MaxWaitMillis, request.MinBytes, request.MaxBytes = readCommitted, idleMillis, 1, fetchBytes
	hasIDs := true
	for i, c := range cursors {
		if i == 0 || c.topic != cursors[i-1].topic {
			request.Topics = append(request.Topics, kmsg.FetchRequestTopic{Topic: c.topic.name, TopicID: c.topic.id})
			hasIDs = hasIDs && c.topic.id != [16]byte{}
		}
		p, t := kmsg.NewFetchRequestTopicPartition(), &request.Topics[len(request.Topics)-1]
		p.Partition, p.FetchOffset, p.PartitionMaxBytes = c.partition, c.next, partitionBytes
		p.CurrentLeaderEpoch = c.topic.leaders[c.partition].epoch
		t.Partitions = append(t.Partitions, p)
	}
	if !hasIDs {
		return byName{request}
	}
	return request
}

// deliverAll passes on an answer. A broker fills one in the order of the request, so
// the partitions that have had their turn go last in the next.
func (f *fetcher) deliverAll(ctx context.Context, response *kmsg.FetchResponse) error {
	type place struct {
		topic     string
		id        [16]byte
		partition int32
	}
	answers := make(map[place]*kmsg.FetchResponseTopicPartition, len(f.cursors))
	for _, t := range response.Topics {
		for i := range t.Partitions {
			answers[place{t.Topic, t.TopicID, t.Partitions[i].Partition}] = &t.Partitions[i]
		}
	}
	f.outlet.Lock()
	defer f.outlet.Unlock()
	var waiting, served []*cursor
	for _, c := range f.cursors {
		at, from := place{topic: c.topic.name, partition: c.partition}, c.next
		if response.Version > (byName{}).MaxVersion() {
			at.topic, at.id = "", c.topic.id
		}
		if answer := answers[at]; answer != nil {
			if err := f.unpack(ctx, c, answer); err != nil {
				return err
			}
		}
		if c.next == from {
			waiting = append(waiting, c)
		} else {
			served = append(served, c)
		}
		if f.pending.size >= deliveryBytes {
			f.deliver()
		}
	}
	f.cursors = slices.Concat(waiting, served)
	f.deliver()
	return ctx.Err()
}

// deliver waits until the pending delivery is taken, as it is until all fetchers have ended.
func (f *fetcher) deliver() {
	f.outlet.deliveries <- f.pending
	f.pending = delivery{}
}

// unpack adds the committed records of a partition's answer to the pending delivery.
func (f *fetcher) unpack(ctx context.Context, c *cursor, answer *kmsg.FetchResponseTopicPartition) error {
	if answer.ErrorCode == kerr.OffsetOutOfRange.Code {
		return f.source.outOfRange(ctx, f.client, c)
	}
	if err := kerr.ErrorForCode(answer.ErrorCode); err != nil {
		return failure(err, `read partition %d of topic "%s"`, c.partition, c.topic.name)
	}
	d := &f.pending
	options := kgo.ProcessFetchPartitionOpts{
		Topic: c.topic.name, Partition: c.partition, Offset: c.next, IsolationLevel: kgo.ReadCommitted(), KeepControlRecords: true,
	}
	unpacked, next := kgo.ProcessFetchPartition(options, answer, f, func(batch kgo.FetchBatchMetrics) {
		d.size += batch.UncompressedBytes + batch.NumRecords*recordBytes
	})
	// The records before a bad batch are taken, and it comes first in the next answer.
	if unpacked.Err != nil && !errors.Is(unpacked.Err, errFull) {
		if len(unpacked.Records) == 0 {
			return f.source.unreadable(c, unpacked.Err)
		}
		next = unpacked.Records[len(unpacked.Records)-1].Offset + 1
	}
	if d.records == nil && len(unpacked.Records) > 0 {
		select {
		case d.records = <-f.outlet.spare:
		default:
		}
	}
	d.records = slices.Grow(d.records, len(unpacked.Records))
	if next > c.next {
		c.next, c.epoch = next, noEpoch
	}
	for _, r := range unpacked.Records {
		if r.Offset+1 == next {
			c.epoch = r.LeaderEpoch
		}
		if !r.Attrs.IsControl() {
			d.add(r)
		}
	}
	c.end, c.asked = answer.LastStableOffset, f.asked
	d.cursors = append(d.cursors, *c)
	return nil
}

var errFull = errors.New("the delivery is full")

// Decompress implements kgo.Decompressor. What it leaves out is fetched again.
func (f *fetcher) Decompress(batch []byte, codec kgo.CompressionCodecType) ([]byte, error) {
	if f.pending.size >= mostDeliveryBytes {
		return nil, errFull
	}
	return f.client.OptValue(kgo.WithDecompressor).(kgo.Decompressor).Decompress(batch, codec)
}

func (o *outlet) recycle(records []feed.Record) {
	if clear(records); records != nil {
		select {
		case o.spare <- records[:0]:
		default:
		}
	}
}
