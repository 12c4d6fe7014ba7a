package kafka

import (
	"cmp"
	"context"
	"errors"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/terrace/terrace/internal/feed"
	"github.com/terrace/terrace/internal/pgerr"
)

// watchInterval is how often the cluster is asked for new partitions.
const watchInterval = 2 * time.Second

var errChanged = errors.New("the partitions or their leaders have changed")

// run is one attempt to follow the topics.
type run struct {
	*Source
	client  client
	feed    *feed.Feed
	decoder *decoder
	// position is after the records that the feed was given.
	position position
	// ends has, for each partition of each topic, the offset up to which it can be read.
	ends map[string][]int64
	// fetched has how far each partition is delivered, which is past the position while it waits in the pairer.
	fetched map[partition]cursor
	pairer  pairer
}

// Run implements feed.Source. It goes on by itself when partitions come or leaders change.
func (s *Source) Run(ctx context.Context, f *feed.Feed) (err error) {
	r := &run{Source: s, feed: f, ends: map[string][]int64{}}
	if r.position, err = parsePosition(f.Position()); err != nil {
		return err
	}
	if r.decoder, err = openDecoder(f, s.format); err != nil {
		return err
	}
	if r.client, err = s.connection.open(); err != nil {
		return err
	}
	defer r.client.Close()
	var followed []topic
	var ended error
	for {
		topics, err := r.client.describe(ctx, s.topics)
		switch {
		case err != nil:
			return err
		case sameTopics(topics, followed) && !errors.Is(ended, errChanged):
			return ended
		}
		followed = topics
		if ended = r.prepare(ctx, topics); ended == nil {
			if ended, err = r.follow(ctx, topics); err != nil {
				return err
			}
		}
	}
}

// prepare checks that the position holds in the topics as they now are.
func (r *run) prepare(ctx context.Context, topics []topic) (err error) {
	for _, t := range topics {
		if err := r.cover(ctx, r.client, r.position, t); err != nil {
			return err
		}
		if err := r.checkLog(ctx, r.client, t, r.position.Topics[t.name]); err != nil {
			return err
		}
		if r.ends[t.name], err = r.client.offsetsAt(ctx, t, latestTime); err != nil {
			return err
		}
	}
	if r.decoder.noTruncate = nil; len(topics) > 1 || len(topics[0].leaders) > 1 {
		r.decoder.noTruncate = errUnorderedTruncate
	}
	return nil
}

// follow reads until fetching has ended, which a change of the topics may mend, or until the feed fails.
func (r *run) follow(ctx context.Context, topics []topic) (ended, err error) {
	// Lag counts from the durable position, which must therefore have every partition.
	if err = cmp.Or(r.mark(time.Time{}), r.feed.Flush(), r.report()); err != nil {
		return nil, err
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	out := &outlet{deliveries: make(chan delivery), spare: make(chan []feed.Record, 2)}
	group, ctx := errgroup.WithContext(ctx)
	beside := func(work func() error) { group.Go(func() error { return feed.Guard(work) }) }
	for _, f := range r.fetchers(topics, out) {
		beside(func() error { return f.run(ctx) })
	}
	beside(func() error { return r.watch(ctx, topics) })
	go func() {
		ended = group.Wait()
		close(out.deliveries)
	}()
	for d := range out.deliveries {
		if err == nil {
			err = r.take(d)
		}
		if err != nil {
			cancel()
		}
		out.recycle(d.records)
	}
	return ended, err
}

// fetchers returns one for each broker. They start at the position, so what waited is fetched again.
func (r *run) fetchers(topics []topic, out *outlet) map[int32]*fetcher {
	r.fetched, r.pairer = map[partition]cursor{}, pairer{lanes: map[partition][]held{}, position: r.position}
	if r.format.debezium && len(r.decoder.key) > 0 {
		r.pairer.events = r.decoder.events
	}
	fetchers := map[int32]*fetcher{}
	for i, t := range topics {
		read := r.position.Topics[t.name]
		for p, l := range t.leaders {
			if fetchers[l.broker] == nil {
				fetchers[l.broker] = &fetcher{source: r.Source, client: r.client, broker: l.broker, outlet: out}
			}
			c := cursor{topic: &topics[i], partition: int32(p), next: read.Offsets[p], epoch: read.Epochs[p], end: r.ends[t.name][p], stalled: new(atomic.Bool)}
			fetchers[l.broker].cursors, r.fetched[partition{t.name, c.partition}] = append(fetchers[l.broker].cursors, &c), c
		}
	}
	return fetchers
}

func (r *run) watch(ctx context.Context, followed []topic) error {
	for {
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(watchInterval):
		}
		if topics, err := r.client.describe(ctx, r.topics); err != nil {
			return err
		} else if !sameTopics(topics, followed) {
			return errChanged
		}
	}
}

func (r *run) take(d delivery) (err error) {
	defer pgerr.Recover(&err)
	for _, c := range d.cursors {
		r.fetched[partition{c.topic.name, c.partition}] = c
	}
	records := r.pairer.admit(d, time.Now(), r.isDrained)
	if err := r.decoder.decode(records); err != nil {
		return err
	}
	switch moved := r.advance(); {
	case len(records) > 0:
		err = r.mark(records[len(records)-1].Time)
	case moved:
		err = r.mark(time.Time{})
	}
	return cmp.Or(err, r.report())
}

// isDrained reports whether each partition was fetched to its end after a time, or is of no use for now.
func (r *run) isDrained(after time.Time) bool {
	for at, c := range r.fetched {
		if (c.next < c.end || !c.asked.After(after)) && !r.pairer.isFull(at) {
			return false
		}
	}
	return true
}

// advance takes the position past all that is fetched and does not wait.
func (r *run) advance() (moved bool) {
	for at, c := range r.fetched {
		if lane := r.pairer.lanes[at]; lane != nil {
			c.next, c.epoch = lane[0].Offset, noEpoch
		}
		c.stalled.Store(r.pairer.isFull(at))
		read := r.position.Topics[at.topic]
		moved = moved || read.Offsets[at.number] != c.next
		read.Offsets[at.number], read.Epochs[at.number], r.ends[at.topic][at.number] = c.next, c.epoch, c.end
	}
	return moved
}

func (r *run) mark(at time.Time) error {
	text, err := r.position.text()
	if err != nil {
		return err
	}
	return r.feed.Mark(text, at)
}

// report counts the offsets between the durable position and the ends.
func (r *run) report() error {
	durable, err := parsePosition(r.feed.Durable())
	var lag feed.Lag
	for name, read := range durable.Topics {
		ends := r.ends[name]
		for p := range min(len(ends), len(read.Offsets)) {
			lag.Behind += max(ends[p]-read.Offsets[p], 0)
		}
	}
	r.feed.Report(lag)
	return err
}
