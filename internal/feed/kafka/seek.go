package kafka

import (
	"context"
	"slices"
	"strconv"
	"strings"

	"github.com/terrace/terrace/internal/feed"
	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/types"
)

// start is where to read from: an offset, or a time as client.offsetsAt takes it.
type start struct {
	isOffset bool
	at       int64
}

var earliest = start{at: earliestTime}

func parseStart(text string) (start, error) {
	switch offset, err := strconv.ParseInt(text, 10, 64); {
	case err == nil && offset >= 0:
		return start{isOffset: true, at: offset}, nil
	case strings.EqualFold(text, "earliest"):
		return earliest, nil
	case strings.EqualFold(text, "latest"):
		return start{at: latestTime}, nil
	}
	// A word such as now would mean another time at each reading.
	instant, err := types.ParseInteger(text, types.Of(types.TimestampTZ), nil, 0)
	if err != nil || !strings.ContainsAny(text[:1], "0123456789") || !types.TimestampInRange(instant) {
		return start{}, invalid(`start "%s" not recognized`, text).WithHint("Use earliest, latest, an offset, or a time such as 2026-01-31 12:00:00+00.")
	}
	return start{at: max(-types.FloorDiv(-instant, 1000)+types.UnixEpochMicros/1000, 0)}, nil
}

// allPartitions stands for the number of one.
const allPartitions = -1

// seek is a user's wish to move a position.
type seek struct {
	start start
	// topic is empty for all.
	topic     string
	partition int
}

func (s *Source) parseSeek(options map[string]string) (to seek, err error) {
	to.partition = allPartitions
	if _, given := options["start"]; !given {
		return to, invalid("SEEK needs the option start")
	}
	for name, value := range options {
		switch name {
		case "start":
			to.start, err = parseStart(value)
		case "topic":
			if to.topic = value; !slices.Contains(s.topics, value) {
				err = pgerr.New(pgerr.UndefinedObject, `subscription "%s" does not follow topic "%s"`, s.name, value)
			}
		case "partition":
			if to.partition, err = strconv.Atoi(value); err != nil || to.partition < 0 {
				err = invalid(`partition "%s" is not the number of one`, value)
			}
		default:
			err = pgerr.New(pgerr.SyntaxError, `unrecognized SEEK parameter: "%s"`, name)
		}
		if err != nil {
			return to, err
		}
	}
	if to.partition != allPartitions && to.topic == "" && len(s.topics) > 1 {
		return to, invalid("SEEK of a partition needs the option topic")
	}
	return to, nil
}

// Seek asks the cluster, and returns the position to which options move an old one.
// With nil options it only adds the topics that the old one lacks, at the subscription's start.
func (s *Source) Seek(ctx context.Context, old string, options map[string]string) (string, error) {
	p, err := parsePosition(old)
	var to seek
	if err == nil && options != nil {
		to, err = s.parseSeek(options)
	}
	if err != nil {
		return "", err
	}
	c, err := s.connection.open()
	if err != nil {
		return "", err
	}
	defer c.Close()
	topics, err := c.describe(ctx, s.topics)
	if err != nil {
		return "", err
	}
	for _, t := range topics {
		if options != nil && (to.topic == "" || to.topic == t.name) {
			err = s.move(ctx, c, p, t, to)
		} else if p.Topics[t.name] == nil {
			err = s.cover(ctx, c, p, t)
		}
		if err != nil {
			return "", err
		}
	}
	text, err := p.text()
	return string(text), err
}

// cover gives a position an offset in each partition of a topic.
func (s *Source) cover(ctx context.Context, c client, p position, t topic) error {
	read := p.Topics[t.name]
	if read == nil {
		return s.move(ctx, c, p, t, seek{start: s.start, partition: allPartitions})
	}
	if !read.isOf(t) {
		return s.lost(t.name, allPartitions, "'earliest'", `topic "%s" is not the one that was read before: it was deleted and created again`, t.name)
	}
	read.extend(t)
	return nil
}

func (s *Source) move(ctx context.Context, c client, p position, t topic, to seek) error {
	if to.partition >= len(t.leaders) {
		return invalid(`topic "%s" has no partition %d`, t.name, to.partition)
	}
	offsets, err := c.resolve(ctx, t, to)
	if err != nil {
		return err
	}
	if to.partition == allPartitions {
		p.Topics[t.name] = &progress{ID: idOf(t), Offsets: offsets, Epochs: slices.Repeat([]int32{noEpoch}, len(offsets))}
		return nil
	}
	if err := s.cover(ctx, c, p, t); err != nil {
		return err
	}
	read := p.Topics[t.name]
	read.Offsets[to.partition], read.Epochs[to.partition] = offsets[to.partition], noEpoch
	delete(read.Joined, int32(to.partition))
	return nil
}

// resolve returns the offset in each partition that a seek's start stands for.
func (c client) resolve(ctx context.Context, t topic, to seek) ([]int64, error) {
	// The ends are asked for first, so that a record which comes meanwhile lies after them.
	ends, err := c.offsetsAt(ctx, t, latestTime)
	if err != nil {
		return nil, err
	}
	time := to.start.at
	if to.start.isOffset {
		time = earliestTime
	}
	offsets, err := c.offsetsAt(ctx, t, time)
	if err != nil {
		return nil, err
	}
	for i, found := range offsets {
		switch wanted := to.start.at; {
		case found < 0:
			offsets[i] = ends[i]
		case !to.start.isOffset || to.partition != allPartitions && to.partition != i:
		case wanted < found || wanted > ends[i]:
			return nil, feed.Lasting(invalid(`offset %d is not in partition %d of topic "%s", which runs from %d to %d`, wanted, i, t.name, found, ends[i]))
		default:
			offsets[i] = wanted
		}
	}
	return offsets, nil
}
