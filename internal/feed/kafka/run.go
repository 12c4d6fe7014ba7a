package kafka

import (
	"cmp"
	"context"
	"errors"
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
	for _, f := range r.fetchers(topics, out) {
		group.Go(func() (err error) {
			defer pgerr.Recover(&err)
			return f.run(ctx)
		})
	}
	group.Go(func() error { return r.watch(ctx, topics) })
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

func (r *run) fetchers(topics []topic, out *outlet) map[int32]*fetcher {
	fetchers := map[int32]*fetcher{}
	for i, t := range topics {
		read := r.position.Topics[t.name]
		for p, l := range t.leaders {
			if fetchers[l.broker] == nil {
				fetchers[l.broker] = &fetcher{source: r.Source, client: r.client, broker: l.broker, outlet: out}
			}
			f := fetchers[l.broker]
			f.cursors = append(f.cursors, &cursor{topic: &topics[i], partition: int32(p), next: read.Offsets[p], epoch: read.Epochs[p]})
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
	if err := r.decoder.decode(d.records); err != nil {
		return err
	}
	moved := false
	for _, c := range d.cursors {
		read := r.position.Topics[c.topic.name]
		moved = moved || read.Offsets[c.partition] != c.next
		read.Offsets[c.partition], read.Epochs[c.partition], r.ends[c.topic.name][c.partition] = c.next, c.epoch, c.end
	}
	switch {
	case len(d.records) > 0:
		err = r.mark(d.records[len(d.records)-1].Time)
	case moved:
		err = r.mark(time.Time{})
	}
	return cmp.Or(err, r.report())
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
