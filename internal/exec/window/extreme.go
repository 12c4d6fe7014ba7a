package window

import (
	"github.com/terrace/terrace/internal/exec/flow"
	"github.com/terrace/terrace/internal/memory"
	"github.com/terrace/terrace/internal/vector"
)

// extreme computes min and max. Each part of the frames has a queue of the rows that
// no later row beats, so a row enters and leaves once. Of equal values the last wins.
type extreme struct {
	choice
	arena *memory.Arena
	// sign is 1 for max and -1 for min.
	sign   int
	values *vector.Vector
	// keys, unless nil, are greater for the better values.
	keys   []int64
	room   memory.Buffer[int64]
	queues [3]queue
}

// queue holds rows from head up to tail. It has seen those before next.
type queue struct {
	rows       memory.Buffer[uint32]
	head, tail int
	next       uint32
}

func newExtreme(site *flow.Site, greatest bool) *extreme {
	if greatest {
		return &extreme{arena: site.Arena, sign: 1}
	}
	return &extreme{arena: site.Arena, sign: -1}
}

func (e *extreme) load(args []*vector.Vector) error {
	e.values, e.keys = args[0], orderKeys(e.arena, &e.room, args[0], e.sign)
	for i := range e.queues {
		q := &e.queues[i]
		q.head, q.tail, q.next = 0, 0, 0
	}
	return nil
}

// beats reports whether a later row takes the place of an earlier one.
func (e *extreme) beats(later, earlier uint32) bool {
	if e.keys != nil {
		return e.keys[later] >= e.keys[earlier]
	}
	return e.beatsByValue(later, earlier)
}

func (e *extreme) beatsByValue(later, earlier uint32) bool {
	return e.sign*vector.Compare(e.values, int(later), e.values, int(earlier)) >= 0
}

func (e *extreme) eval(b block, out *vector.Vector) error {
	best := e.Make(b.to - b.from)
	for i := range best {
		best[i] = noRow
	}
	for n, part := range b.frames {
		e.slide(&e.queues[n], part, best)
	}
	e.gather(out, e.values, best)
	return nil
}

// slide moves a queue along one part of the frames, and improves on best.
func (e *extreme) slide(q *queue, part spans, best []uint32) {
	rows, nulls := q.rows.Resize(e.arena, e.values.Len()), e.values.Nulls()
	head, tail, next := q.head, q.tail, q.next
	for i, lo := range part.lo {
		for head < tail && rows[head] < lo {
			head++
		}
		for next = max(next, lo); next < part.hi[i]; next++ {
			if nulls != nil && nulls.Has(int(next)) {
				continue
			}
			for head < tail && e.beats(next, rows[tail-1]) {
				tail--
			}
			rows[tail] = next
			tail++
		}
		if head < tail && (best[i] == noRow || e.beats(rows[head], best[i])) {
			best[i] = rows[head]
		}
	}
	q.head, q.tail, q.next = head, tail, next
}
