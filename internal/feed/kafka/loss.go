package kafka

import (
	"context"
	"errors"
	"fmt"
	"strconv"

	"github.com/twmb/franz-go/pkg/kgo"

	"github.com/terrace/terrace/internal/feed"
	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/sql/parse"
)

// checkLog fails if a partition no longer has the last record that was read from it,
// as after the election of a leader that lagged. Others may have its offset by now.
func (s *Source) checkLog(ctx context.Context, c client, t topic, read *progress) error {
	ends, err := c.epochEnds(ctx, t, read.Epochs)
	if err != nil {
		return err
	}
	for _, end := range ends {
		p := int(end.Partition)
		switch next, epoch := read.Offsets[p], read.Epochs[p]; {
		case end.EndOffset >= 0 && (end.EndOffset < next || end.LeaderEpoch < epoch):
			return s.lost(t.name, p, strconv.FormatInt(min(end.EndOffset, next), 10),
				`partition %d of topic "%s" was truncated: it has lost records before offset %d that were read already`, p, t.name, next)
		case t.leaders[p].epoch < epoch:
			return s.lost(t.name, p, "'latest'", `partition %d of topic "%s" is older than what was read from it, up to offset %d`, p, t.name, next)
		}
	}
	return nil
}

func (s *Source) outOfRange(ctx context.Context, c client, at *cursor) error {
	p, name := int(at.partition), at.topic.name
	first, err := c.offsetsAt(ctx, *at.topic, earliestTime)
	switch {
	case err != nil:
		return err
	case at.next < first[p]:
		return s.lost(name, p, "'earliest'", `offsets %d to %d in partition %d of topic "%s" were deleted before they were read`, at.next, first[p]-1, p, name)
	}
	return s.lost(name, p, "'latest'", `offset %d is past the end of partition %d of topic "%s"`, at.next, p, name)
}

func (s *Source) unreadable(at *cursor, err error) error {
	p, name := int(at.partition), at.topic.name
	if batch, tooLarge := errors.AsType[*kgo.ErrDecompressTooLarge](err); tooLarge {
		return s.lost(name, p, strconv.FormatInt(batch.NextOffset, 10),
			`the batch at offset %d in partition %d of topic "%s" exceeds the limit of %d bytes`, batch.Offset, p, name, mostBatchBytes)
	}
	return s.lost(name, p, "OFFSET", `the batch at offset %d in partition %d of topic "%s" is damaged: %w`, at.next, p, name, err)
}

// lost returns the lasting error of a position from which the feed cannot go on, with a start from which it could.
func (s *Source) lost(topic string, partition int, start, format string, args ...any) error {
	options := fmt.Sprintf("start = %s, topic = %s", start, parse.QuoteText(topic))
	if partition != allPartitions {
		options += fmt.Sprintf(", partition = %d", partition)
	}
	return feed.Lasting(pgerr.New(pgerr.ObjectNotInPrerequisiteState, format, args...).
		WithHint("To go on all the same, run ALTER SUBSCRIPTION %[1]s SEEK (%[2]s), and then ALTER SUBSCRIPTION %[1]s ENABLE.", parse.Quote(s.name), options))
}
