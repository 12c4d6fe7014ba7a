package kafka

import (
	"context"
	"slices"
	"sync/atomic"
	"time"

	"github.com/twmb/franz-go/pkg/kerr"
	"github.com/twmb/franz-go/pkg/kmsg"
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
