package flow

import (
	"github.com/terrace/terrace/internal/sql/plan"
	"github.com/terrace/terrace/internal/vector"
)

// MorselRows is the size of a morsel of stored rows: under a millisecond's work.
const MorselRows = 16 * vector.BlockRows

// WorkOf returns the work of so many stored rows.
func WorkOf(rows int) Work { return Work{Morsels: (rows + MorselRows - 1) / MorselRows, Rows: rows} }

// Ranger is a Reader of numbered rows, split as WorkOf says.
type Ranger struct {
	// Rows returns how many there are.
	Rows func() int
	// Read returns what comes of the rows from from up to to, a block at most.
	// That may be an empty batch, but not nil.
	Read     func(from, to int) (*vector.Batch, error)
	from, to int
}

// Seek implements Reader.
func (r *Ranger) Seek(morsel int) error {
	r.from = morsel * MorselRows
	r.to = min(r.from+MorselRows, r.Rows())
	return nil
}

// Next implements Reader.
func (r *Ranger) Next() (*vector.Batch, error) {
	if r.from >= r.to {
		return nil, nil
	}
	from := r.from
	r.from = min(from+vector.BlockRows, r.to)
	return r.Read(from, r.from)
}

// Collector is a sink that keeps all of a stream's rows, in no particular order.
type Collector struct {
	site   *Site
	stream *Stream
	lanes  Lanes[*vector.Batch]
}

// NewCollector returns a collector of a stream.
func NewCollector(site *Site, stream *Stream) *Collector {
	return &Collector{site: site, stream: stream}
}

// Columns returns the columns that are collected.
func (c *Collector) Columns() []plan.ColumnID { return c.stream.Columns }

// Collect runs the stream and returns its rows, valid until the statement stops.
func (c *Collector) Collect() (*vector.Batch, error) {
	c.lanes.Reset(c.site)
	all := c.lane(0)
	if err := c.site.Drain(c.stream, c); err != nil {
		return nil, err
	}
	rest := c.lanes.Used()[1:]
	if len(rest) == 0 {
		return all, nil
	}
	for _, rows := range rest {
		all.Rows += (*rows).Rows
	}
	return all, c.site.Parallel(len(all.Columns), all.Rows*len(all.Columns), func(column int) error {
		for _, rows := range rest {
			all.Columns[column].AppendSharing((*rows).Columns[column])
			(*rows).Columns[column].Free()
		}
		return nil
	})
}

// Write implements Sink.
func (c *Collector) Write(lane int, in *vector.Batch) error {
	c.lane(lane).AppendSharing(in)
	return nil
}

func (c *Collector) lane(index int) *vector.Batch {
	rows, fresh := c.lanes.Get(index)
	if *rows == nil {
		*rows = c.site.NewBatch(c.stream.Columns)
	} else if fresh {
		(*rows).Reset()
	}
	return *rows
}
