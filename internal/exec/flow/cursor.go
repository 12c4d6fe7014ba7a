package flow

import (
	"github.com/terrace/terrace/internal/vector"
)

// A lane computes at most aheadRows ahead of the consumer, from at most
// aheadSteps batches.
const (
	aheadRows  = 8 * vector.BlockRows
	aheadSteps = 64
)

// Cursor reads a stream in order, a batch at a time. Where a pipeline drops
// most of its rows, so that its consumer would mostly wait, the cursor runs
// waves of morsels on all lanes and keeps their output.
type Cursor struct {
	site   *Site
	stream *Stream
	// next is the index of the pipeline after the current one.
	next    int
	current *pipeline
	// given counts the rows that the current pipeline has yielded.
	given int

	// A wave has an output for each of its morsels. Those from turn on are unread.
	wave   []*output
	size   int
	turn   int
	offset int
	out    *vector.Batch

	// pull has seek work on lane until there is a batch in pulled.
	seek   turn
	lane   int
	pulled *vector.Batch
}

// output is what a lane has computed of one morsel.
type output struct {
	rows *vector.Batch
	// lane is the one that has more of the morsel, or negative.
	lane int
}

// NewCursor returns a cursor at the start of a stream.
func NewCursor(site *Site, stream *Stream) *Cursor {
	c := &Cursor{site: site, stream: stream}
	c.seek = func(int) (more bool, err error) {
		for range turnBatches {
			if c.pulled, err = c.current.lanes[c.lane].advance(); c.pulled != nil || err != nil || !c.current.busy(c.lane) {
				return false, err
			}
		}
		return true, nil
	}
	return c
}

// Rewind readies the cursor for another execution.
func (c *Cursor) Rewind() { c.next, c.current, c.size, c.turn, c.offset = 0, nil, 0, 0, 0 }

// Next returns the next batch, or nil at the end.
func (c *Cursor) Next() (*vector.Batch, error) {
	for {
		var batch *vector.Batch
		var err error
		switch p := c.current; {
		case c.turn < c.size:
			batch, err = c.readWave()
		case p != nil && p.busy(0):
			batch, err = c.pull(0)
		case p != nil && int(p.claimed.Load()) < p.work.Morsels:
			err = c.beginMorsels()
		case c.next < len(c.stream.pipelines):
			c.current, c.given = c.stream.pipelines[c.next], 0
			c.next++
			err = c.current.open()
		default:
			return nil, nil
		}
		if batch != nil {
			c.given += batch.Rows
		}
		if batch != nil || err != nil {
			return batch, err
		}
	}
}

// Each rewinds the cursor, and hands each batch to take.
func (c *Cursor) Each(take func(*vector.Batch) error) error {
	c.Rewind()
	return Each(c.Next, take)
}

// pull returns the next batch of a busy lane, or nil at the end of its morsel.
// If that takes long, the work moves to the pool like any other.
func (c *Cursor) pull(lane int) (*vector.Batch, error) {
	c.lane, c.pulled = lane, nil
	err := c.current.run(1, 0, c.seek)
	return c.pulled, err
}

func (c *Cursor) beginMorsels() error {
	p := c.current
	first := int(p.claimed.Load())
	covered := p.work.Rows / p.work.Morsels * first
	if p.width() == 1 || !c.site.Scheduler.isLarge(p.work.Rows) || first == 0 || c.given > covered/4 {
		morsel, _ := p.claim()
		return p.begin(0, morsel)
	}
	c.size, c.turn = min(4*p.width(), p.work.Morsels-first), 0
	for len(c.wave) < c.size {
		c.wave = append(c.wave, &output{rows: c.site.NewBatch(c.stream.Columns)})
	}
	// The source seems to end with the wave, so that no lane claims past it.
	all := p.work.Morsels
	p.work.Morsels = first + c.size
	err := p.run(p.width(), p.work.Rows, func(lane int) (bool, error) {
		morsel, ok := p.claim()
		if !ok {
			return false, nil
		}
		return c.runAhead(lane, morsel, c.wave[morsel-first])
	})
	c.size = min(c.size, int(p.claimed.Load())-first)
	p.work.Morsels = all
	p.claimed.Store(int64(first + c.size))
	return err
}

// runAhead computes a morsel until it ends or its output is full, and reports
// whether the lane is free for another.
func (c *Cursor) runAhead(lane, morsel int, out *output) (free bool, err error) {
	p := c.current
	out.rows.Reset()
	out.lane = lane
	if err := p.begin(lane, morsel); err != nil {
		return false, err
	}
	for steps := 0; p.busy(lane); steps++ {
		if out.rows.Rows >= aheadRows || steps > aheadSteps {
			return false, nil
		}
		batch, err := p.lanes[lane].advance()
		if err != nil {
			return false, err
		}
		if batch != nil {
			out.rows.AppendSharing(batch)
		}
	}
	out.lane = -1
	return true, nil
}

func (c *Cursor) readWave() (*vector.Batch, error) {
	o := c.wave[c.turn]
	switch {
	case c.offset < o.rows.Rows:
		if c.out == nil {
			c.out = c.site.NewBatch(c.stream.Columns)
		}
		c.out.Slice(o.rows, c.offset, min(c.offset+vector.BlockRows, o.rows.Rows))
		c.offset += c.out.Rows
		return c.out, nil
	case o.lane >= 0 && c.current.busy(o.lane):
		return c.pull(o.lane)
	default:
		c.turn, c.offset = c.turn+1, 0
		return nil, nil
	}
}
