package feed

import (
	"slices"
	"sync"
	"time"
)

// A queue is full at about this size, which storage still writes as one chunk.
const (
	batchRows  = 1 << 15
	batchBytes = 8 << 20
)

type size struct{ rows, bytes int }

func (s *size) add(other size) { s.rows, s.bytes = s.rows+other.rows, s.bytes+other.bytes }

// A mark is a point between two of the source's transactions.
type mark struct {
	position string
	at       time.Time
}

// A batch is what the applier takes at once.
type batch struct {
	tables     []*changes
	rejections []Rejection
	rows       int
	// end is nil if the batch stops within a transaction of the source.
	end *mark
}

// A queue holds what the source has given and the applier has not yet taken.
type queue struct {
	mu    sync.Mutex
	limit size
	// all measures the whole, and tail what follows the last mark.
	all, tail size
	// tables has those with changes, and unmarked those with changes in the tail.
	tables, unmarked []*Table
	rejections       []Rejection
	markedRejections int

	// hasMark says that position and at are those of a mark that is yet to be taken, and
	// urgent that more than the position depends on it.
	hasMark, urgent bool
	position        []byte
	at              time.Time
	// begun says that the applier may have work that only a later mark can commit.
	begun bool
}

// push has fill add to a table's changes, and reports whether the queue is then full.
func (q *queue) push(t *Table, added size, fill func(*changes)) (full bool) {
	q.mu.Lock()
	defer q.mu.Unlock()
	if t.queued == nil {
		t.queued, q.tables = t.newChanges(), append(q.tables, t)
	}
	if t.marked == t.queued.Rows {
		q.unmarked = append(q.unmarked, t)
	}
	fill(t.queued)
	return q.grow(added)
}

func (q *queue) reject(r Rejection) (full bool) {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.rejections = append(q.rejections, r)
	return q.grow(size{1, r.bytes()})
}

func (q *queue) grow(added size) (full bool) {
	q.all.add(added)
	q.tail.add(added)
	return q.full()
}

func (q *queue) full() bool { return q.all.rows >= q.limit.rows || q.all.bytes >= q.limit.bytes }

func (q *queue) isFull() bool {
	q.mu.Lock()
	defer q.mu.Unlock()
	return q.full()
}

// mark reports whether a batch is now due sooner.
func (q *queue) mark(position []byte, at time.Time) (sooner bool) {
	q.mu.Lock()
	defer q.mu.Unlock()
	for _, t := range q.unmarked {
		t.marked = t.queued.Rows
	}
	if q.tail.rows > 0 || q.begun {
		q.at = at
	}
	urgent := q.begun || q.all.rows > 0
	sooner = !q.hasMark || urgent && !q.urgent
	q.unmarked, q.markedRejections, q.tail = q.unmarked[:0], len(q.rejections), size{}
	q.hasMark, q.urgent, q.begun, q.position = true, urgent || q.urgent, false, append(q.position[:0], position...)
	return sooner
}

// due returns how long after the last batch the next should be taken, if at all.
func (q *queue) due(pause time.Duration) (after time.Duration, ok bool) {
	q.mu.Lock()
	defer q.mu.Unlock()
	switch {
	case q.full():
		return 0, true
	case q.urgent:
		return pause, true
	}
	return idlePause, q.hasMark
}

// take says how much of a queue to take. A batch never goes past a mark that is waiting.
type take uint8

const (
	takeMarked take = iota
	// takeDue is takeAll if the queue is full, and else takeMarked.
	takeDue
	takeAll
)

func (q *queue) take(which take) (b batch) {
	q.mu.Lock()
	defer q.mu.Unlock()
	switch {
	case q.hasMark:
		b.end = &mark{string(q.position), q.at}
	case which == takeAll || which == takeDue && q.full():
		for _, t := range q.unmarked {
			t.marked = t.queued.Rows
		}
		q.unmarked, q.markedRejections, q.tail, q.begun = q.unmarked[:0], len(q.rejections), size{}, true
	default:
		return b
	}
	for _, t := range q.tables {
		if t.marked > 0 {
			taken := t.queued
			t.queued, t.marked = taken.cut(t.marked), 0
			b.tables = append(b.tables, taken)
		}
	}
	b.rejections, b.rows = q.rejections[:q.markedRejections], q.all.rows-q.tail.rows
	q.rejections, q.markedRejections = slices.Clone(q.rejections[q.markedRejections:]), 0
	q.tables, q.all = append(q.tables[:0], q.unmarked...), q.tail
	q.hasMark, q.urgent, q.at = false, false, time.Time{}
	return b
}
