package kafka

import (
	"bytes"
	"slices"
	"time"

	"github.com/twmb/franz-go/pkg/kgo"

	"github.com/terrace/terrace/internal/feed"
	"github.com/terrace/terrace/internal/feed/kafka/debezium"
	"github.com/terrace/terrace/internal/vector"
)

const (
	// halfPatience is how long after one half of a change of key the other may be sent.
	halfPatience = 30 * time.Second
	// beforeCreate is the most records that precede the create in the partition of its
	// delete: that and a tombstone.
	beforeCreate = 2
)

// otherKey returns the header by which Debezium marks a change of key, or nil.
func otherKey(r *kgo.Record) []byte {
	for _, header := range r.Headers {
		if header.Key == debezium.NewKeyHeader || header.Key == debezium.OldKeyHeader {
			return header.Value
		}
	}
	return nil
}

// pairer joins the two halves of each change of key into one update, so that the new row
// can keep values of the old one. A partition waits at a half until the other's partition
// has come as far. One producer wrote them all in order, so no two wait for each other.
type pairer struct {
	events *debezium.Reader
	// lanes has the partitions that wait, and ready the records that need not.
	lanes map[partition][]held
	ready []feed.Record
	// position is the run's, and remembers the deletes whose tombstones may yet come.
	position position
}

type partition struct {
	topic  string
	number int32
}

// held is a record in a lane. If it is a half, the other is expected until due.
type held struct {
	feed.Record
	half *debezium.Half
	due  time.Time
}

// admit returns the records that can be applied now, which are valid until the next call.
// Drained says that each partition had no more to give at some moment after a time, or is full.
func (p *pairer) admit(d delivery, now time.Time, drained func(after time.Time) bool) []feed.Record {
	if p.events == nil || len(d.otherKeys)+len(p.lanes) == 0 && !p.expectsTombstone() {
		return d.records
	}
	clear(p.ready)
	p.ready = p.ready[:0]
	for i, r := range d.records {
		h, at := held{Record: r, due: now.Add(min(r.Time.Sub(now), 0)).Add(halfPatience)}, partition{r.Topic, r.Partition}
		if joined := p.position.Topics[r.Topic].Joined; joined[r.Partition] != nil {
			key := joined[r.Partition]
			if delete(joined, r.Partition); p.isTombstone(&r, key) {
				continue
			}
		}
		if header := d.otherKeys[i]; header != nil {
			h.half = p.events.HalfOf(vector.Borrow(r.Key), vector.Borrow(r.Value), vector.Borrow(header))
		}
		if h.half == nil && p.lanes[at] == nil {
			p.ready = append(p.ready, r)
		} else {
			p.lanes[at] = append(p.lanes[at], h)
		}
	}
	for {
		if !p.joinOne() && !p.giveUpOne(drained) {
			return p.ready
		}
	}
}

func (p *pairer) expectsTombstone() bool {
	for _, read := range p.position.Topics {
		if len(read.Joined) > 0 {
			return true
		}
	}
	return false
}

// expectTombstone is for a delete that was joined before its partition had given the next record.
// Its tombstone is part of the update too: if that is rejected, the old row must stay.
func (p *pairer) expectTombstone(deleted *feed.Record) {
	read := p.position.Topics[deleted.Topic]
	if read.Joined == nil {
		read.Joined = map[int32][]byte{}
	}
	read.Joined[deleted.Partition] = bytes.Clone(deleted.Key)
}

func (p *pairer) isTombstone(r *feed.Record, key []byte) bool {
	if !bytes.Equal(r.Key, key) {
		return false
	}
	if r.Value == nil {
		return true
	}
	e, err := p.events.Event(vector.Borrow(r.Value))
	return err == nil && e.Op == debezium.Tombstone
}

// isFull reports whether more of a partition is of no use before another has gone on.
func (p *pairer) isFull(at partition) bool { return len(p.lanes[at]) > beforeCreate }

// joinOne reports whether it has found both halves of a change.
func (p *pairer) joinOne() bool {
	for from, lane := range p.lanes {
		deleted, taken := lane[0], 1
		if !deleted.half.Deletes {
			continue
		}
		if len(lane) > 1 && p.isTombstone(&lane[1].Record, deleted.Key) {
			taken++
		}
		for to, other := range p.lanes {
			if to == from {
				other = lane[taken:]
			}
			if len(other) == 0 || !deleted.half.Precedes(other[0].half) {
				continue
			}
			update := other[0].Record
			update.Key, update.Value = nil, deleted.half.Join(other[0].half)
			if p.ready = append(p.ready, update); len(lane) == 1 {
				p.expectTombstone(&deleted.Record)
			}
			if p.resume(to, other[1:]); to != from {
				p.resume(from, lane[taken:])
			}
			return true
		}
	}
	return false
}

// giveUpOne lets the oldest half go by itself, if the other is overdue: it may have been
// compacted away, or lie before where the feed started.
func (p *pairer) giveUpOne(drained func(after time.Time) bool) bool {
	var oldest []held
	for _, lane := range p.lanes {
		if oldest == nil || lane[0].due.Before(oldest[0].due) {
			oldest = lane
		}
	}
	if oldest == nil || !drained(oldest[0].due) {
		return false
	}
	h := oldest[0]
	p.ready = append(p.ready, h.Record)
	p.resume(partition{h.Topic, h.Partition}, oldest[1:])
	return true
}

// resume lets go of the rest of a lane, up to its next half.
func (p *pairer) resume(at partition, rest []held) {
	next := slices.IndexFunc(rest, func(h held) bool { return h.half != nil })
	if next < 0 {
		next = len(rest)
		delete(p.lanes, at)
	} else {
		p.lanes[at] = rest[next:]
	}
	for _, h := range rest[:next] {
		p.ready = append(p.ready, h.Record)
	}
}
