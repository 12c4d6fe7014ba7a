package storage

import (
	"context"
	"sync/atomic"
	"time"
)

// questionGap is the longest that a question is held back, from the start of the last.
const questionGap = 4 * time.Millisecond

// crowd has a follower's readers share its questions to the writer, each of which
// costs the writer as much as a small query. A reader takes only the answer to a
// question that was asked after it came.
//
// A question is held back until half as many readers wait as have lately shared one.
// The other half keep the node busy meanwhile, and a few readers never wait.
type crowd struct {
	// turn is held, by filling it, to ask. It guards the fields that are not atomic.
	turn chan struct{}
	// clock ticks when a question begins, and when one fails. Answered and failed are
	// the latest such times.
	clock            atomic.Uint64
	answered, failed uint64
	failure          error

	// waiting counts those who have come since the last question began, and quorate is
	// signalled when they are a quorum.
	waiting, quorum atomic.Int32
	quorate         chan struct{}
	began           atomic.Pointer[time.Time]
}

func (c *crowd) init() { c.turn, c.quorate = make(chan struct{}, 1), make(chan struct{}, 1) }

// share returns once ask has succeeded that began after the call, or has failed
// meanwhile for a reason that is not just its own caller's.
func (c *crowd) share(ctx context.Context, ask func() error) error {
	came := c.clock.Load()
	if c.waiting.Add(1) == c.quorum.Load() {
		select {
		case c.quorate <- struct{}{}:
		default:
		}
	}
	if err := take(ctx, c.turn); err != nil {
		return err
	}
	defer func() { <-c.turn }()
	switch {
	case c.answered > came:
		return nil
	case c.failed > came:
		return c.failure
	}
	c.gather()
	now := c.clock.Add(1)
	c.quorum.Store(max(c.quorum.Load(), c.waiting.Swap(0)/2))
	c.began.Store(new(time.Now()))
	err := ask()
	if err == nil {
		c.answered = now
	} else if ctx.Err() == nil {
		c.failed, c.failure = c.clock.Add(1), err
	}
	return err
}

// gather waits for a quorum, and lowers one that does not come.
func (c *crowd) gather() {
	quorum := c.quorum.Load()
	for c.waiting.Load() < quorum {
		select {
		case <-c.quorate:
		case <-time.After(questionGap - time.Since(*c.began.Load())):
			c.quorum.Store(quorum * 3 / 4)
			return
		}
	}
}

// idleFor reports whether nobody has asked for some time.
func (c *crowd) idleFor(span time.Duration) bool {
	began := c.began.Load()
	return began == nil || time.Since(*began) > span
}
