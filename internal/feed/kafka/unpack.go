package kafka

import (
	"context"
	"errors"
	"slices"

	"github.com/twmb/franz-go/pkg/kerr"
	"github.com/twmb/franz-go/pkg/kgo"
	"github.com/twmb/franz-go/pkg/kmsg"
)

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
