package kafka

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/twmb/franz-go/pkg/kerr"
	"github.com/twmb/franz-go/pkg/kgo"
	"github.com/twmb/franz-go/pkg/kmsg"

	"github.com/terrace/terrace/internal/feed"
	"github.com/terrace/terrace/internal/pgerr"
)

const (
	// mostBatchBytes bounds a batch of records, compressed or not. Kafka's default limit is 1 MiB.
	mostBatchBytes = 32 << 20
	// patience is how long a request is tried again before its failure shows.
	patience = 3 * time.Second

	readCommitted = 1
	// consumer is the replica id of what is no broker.
	consumer = -1
	// Before this version of Metadata, from Kafka 2.4, a leader's epoch may be stale, and would be fenced.
	trueEpochsVersion = 9
)

// client asks a cluster about its topics.
type client struct{ *kgo.Client }

func (c *connection) open() (client, error) {
	options := []kgo.Opt{
		kgo.SeedBrokers(c.brokers...), kgo.ClientID("terrace"), kgo.DisableClientMetrics(),
		kgo.RetryTimeout(patience), kgo.MetadataMinAge(100 * time.Millisecond),
		kgo.FetchMaxBytes(fetchBytes), kgo.BrokerMaxReadBytes(mostBatchBytes + fetchBytes), kgo.MaxDecompressBatchBytes(mostBatchBytes),
	}
	if c.sasl != nil {
		options = append(options, kgo.SASL(c.sasl))
	}
	if c.tls {
		config, err := c.tlsConfig()
		if err != nil {
			return client{}, feed.Lasting(err)
		}
		options = append(options, kgo.DialTLSConfig(config))
	}
	opened, err := kgo.NewClient(options...)
	return client{opened}, failure(err, "connect to Kafka")
}

// failure describes an error of the client, which may be nil, and tells whether it lasts.
func failure(err error, doing string, args ...any) error {
	if err == nil {
		return nil
	}
	described := pgerr.New(pgerr.ConnectionFailure, "could not %s: %w", fmt.Sprintf(doing, args...), err)
	refusal, refused := errors.AsType[*kerr.Error](err)
	_, distrusted := errors.AsType[*tls.CertificateVerificationError](err)
	// The next run has a new client, which starts again from the connection's brokers.
	if distrusted || refused && !refusal.Retriable && refusal != kerr.UnknownServerError && refusal != kerr.RebootstrapRequired {
		return feed.Lasting(described)
	}
	return described
}

// topic is what the cluster says of one. Its id is zero before Kafka 2.8.
type topic struct {
	name string
	id   [16]byte
	// leaders has that of each partition.
	leaders []leader
}

type leader struct{ broker, epoch int32 }

func sameTopics(a, b []topic) bool {
	return slices.EqualFunc(a, b, func(a, b topic) bool { return a.id == b.id && slices.Equal(a.leaders, b.leaders) })
}

// describe returns topics in the order of their names, and creates none.
func (c client) describe(ctx context.Context, names []string) ([]topic, error) {
	request := kmsg.NewPtrMetadataRequest()
	for _, name := range names {
		request.Topics = append(request.Topics, kmsg.MetadataRequestTopic{Topic: &name})
	}
	response, err := request.RequestWith(ctx, c)
	if err != nil {
		return nil, failure(err, "connect to Kafka")
	}
	topics := make([]topic, len(names))
	for i, name := range names {
		at := slices.IndexFunc(response.Topics, func(t kmsg.MetadataResponseTopic) bool { return t.Topic != nil && *t.Topic == name })
		if at < 0 || response.Topics[at].ErrorCode == kerr.UnknownTopicOrPartition.Code {
			return nil, pgerr.New(pgerr.UndefinedObject, `topic "%s" does not exist`, name)
		}
		if topics[i], err = topicOf(&response.Topics[at], response.Version); err != nil {
			return nil, failure(err, `find topic "%s"`, name)
		}
	}
	return topics, nil
}

func topicOf(described *kmsg.MetadataResponseTopic, version int16) (topic, error) {
	t := topic{name: *described.Topic, id: described.TopicID}
	slices.SortFunc(described.Partitions, func(a, b kmsg.MetadataResponseTopicPartition) int { return cmp.Compare(a.Partition, b.Partition) })
	for i, p := range described.Partitions {
		if p.Leader < 0 || int(p.Partition) != i {
			return t, fmt.Errorf("partition %d has no leader", i)
		}
		if version < trueEpochsVersion {
			p.LeaderEpoch = noEpoch
		}
		t.leaders = append(t.leaders, leader{p.Leader, p.LeaderEpoch})
	}
	if described.ErrorCode == 0 && len(t.leaders) == 0 {
		return t, kerr.LeaderNotAvailable
	}
	return t, kerr.ErrorForCode(described.ErrorCode)
}

// The times that stand for the two ends of a partition.
const (
	earliestTime = -2
	latestTime   = -1
)

// offsetsAt returns, for each partition, the first offset from a time in milliseconds
// on, or -1. The latest one is where the oldest open transaction starts.
func (c client) offsetsAt(ctx context.Context, t topic, time int64) ([]int64, error) {
	asked := kmsg.ListOffsetsRequestTopic{Topic: t.name}
	for i, l := range t.leaders {
		p := kmsg.NewListOffsetsRequestTopicPartition()
		p.Partition, p.CurrentLeaderEpoch, p.Timestamp = int32(i), l.epoch, time
		asked.Partitions = append(asked.Partitions, p)
	}
	request := kmsg.NewPtrListOffsetsRequest()
	request.IsolationLevel, request.Topics = readCommitted, []kmsg.ListOffsetsRequestTopic{asked}
	response, err := request.RequestWith(ctx, c)
	if err != nil {
		return nil, failure(err, `list the offsets of topic "%s"`, t.name)
	}
	offsets, missing := make([]int64, len(t.leaders)), len(t.leaders)
	for _, answered := range response.Topics {
		for _, p := range answered.Partitions {
			if err = cmp.Or(err, kerr.ErrorForCode(p.ErrorCode)); uint(p.Partition) < uint(len(offsets)) {
				offsets[p.Partition] = p.Offset
				missing--
			}
		}
	}
	if err == nil && missing != 0 {
		err = kerr.LeaderNotAvailable
	}
	return offsets, failure(err, `list the offsets of topic "%s"`, t.name)
}

// epochEnds asks each partition where the records of a leader's epoch end, unless that is negative.
func (c client) epochEnds(ctx context.Context, t topic, epochs []int32) (ends []kmsg.OffsetForLeaderEpochResponseTopicPartition, _ error) {
	asked := kmsg.OffsetForLeaderEpochRequestTopic{Topic: t.name}
	for i, l := range t.leaders {
		if epochs[i] >= 0 && l.epoch >= 0 {
			asked.Partitions = append(asked.Partitions,
				kmsg.OffsetForLeaderEpochRequestTopicPartition{Partition: int32(i), CurrentLeaderEpoch: l.epoch, LeaderEpoch: epochs[i]})
		}
	}
	if len(asked.Partitions) == 0 {
		return nil, nil
	}
	request := kmsg.OffsetForLeaderEpochRequest{ReplicaID: consumer, Topics: []kmsg.OffsetForLeaderEpochRequestTopic{asked}}
	response, err := request.RequestWith(ctx, c)
	if err != nil {
		return nil, failure(err, `check the log of topic "%s"`, t.name)
	}
	for _, answered := range response.Topics {
		for _, p := range answered.Partitions {
			if err = cmp.Or(err, kerr.ErrorForCode(p.ErrorCode)); uint(p.Partition) < uint(len(t.leaders)) {
				ends = append(ends, p)
			}
		}
	}
	return ends, failure(err, `check the log of topic "%s"`, t.name)
}
