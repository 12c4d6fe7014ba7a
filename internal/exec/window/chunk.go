package window

import (
	"github.com/terrace/terrace/internal/eval"
	"github.com/terrace/terrace/internal/memory"
	"github.com/terrace/terrace/internal/sql/plan"
	"github.com/terrace/terrace/internal/types"
	"github.com/terrace/terrace/internal/vector"
)

// stretches divides the rows of a chunk into partitions, or into groups of peers.
type stretches struct {
	// index numbers the stretch of each row.
	index memory.Buffer[uint32]
	// starts holds the first row of each, and then the number of rows. The first
	// is negative if rows of that stretch have been dropped.
	starts memory.Buffer[int]
}

// begin makes one stretch of one row.
func (s *stretches) begin(arena *memory.Arena) {
	s.index.Zeroed(arena, 1)
	s.starts.Zeroed(arena, 2)[1] = 1
}

// add adds rows, each of which begins a stretch unless its bit is set.
func (s *stretches) add(arena *memory.Arena, rows int, continues vector.Bitmap) {
	first, last := len(s.index.Items()), len(s.starts.Items())-2
	index, starts := s.index.Resize(arena, first+rows)[first:], s.starts.Resize(arena, last+rows+2)
	for i := range index {
		starts[last+1] = first + i
		last += int(^continues[i>>6] >> (i & 63) & 1)
		index[i] = uint32(last)
	}
	s.starts.Resize(arena, last+2)[last+1] = first + rows
}

// drop drops the first rows, but not all.
func (s *stretches) drop(arena *memory.Arena, rows int) {
	index, starts := s.index.Items(), s.starts.Items()
	first := index[rows]
	for i, n := range index[rows:] {
		index[i] = n - first
	}
	for i, start := range starts[first:] {
		starts[i] = start - rows
	}
	s.index.Resize(arena, len(index)-rows)
	s.starts.Resize(arena, len(starts)-int(first))
}

// startOf returns the first row of a row's stretch.
func (s *stretches) startOf(row int) int { return s.starts.Items()[s.index.Items()[row]] }

// of returns the stretches of a block's rows, and where all stretches start.
func (s *stretches) of(b block) (index []uint32, starts []int) {
	return s.index.Items()[b.from:b.to], s.starts.Items()
}

// chunk holds consecutive rows of the input.
type chunk struct {
	*window
	rows, spare, view *vector.Batch
	partitions, peers stretches
	// droppedPeers counts the groups of peers of the first partition that are gone.
	droppedPeers int
	// The rows before first have been yielded. They are kept as neighbours.
	first int

	comparer       eval.Comparer
	earlier, later vector.Vector
	mask           vector.Mask
}

func newChunk(w *window) *chunk {
	classes := make([]types.Class, len(w.exprs))
	for i, e := range w.exprs {
		classes[i] = e.Type().Class()
	}
	arena := w.site.Arena
	return &chunk{window: w, rows: vector.NewBatch(classes, arena), spare: vector.NewBatch(classes, arena), view: vector.NewBatch(classes, arena)}
}

func (c *chunk) reset() {
	c.rows.Reset()
	c.first, c.droppedPeers = 0, 0
}

func (c *chunk) add(in *vector.Batch) {
	from, arena := c.rows.Rows, c.site.Arena
	c.rows.AppendSharing(in)
	if from == 0 {
		c.partitions.begin(arena)
		c.peers.begin(arena)
		from = 1
	}
	if rows := c.rows.Rows - from; rows > 0 {
		continues := c.mask.Fill(rows)
		c.keepRepeated(continues, c.partitionBy, from)
		c.partitions.add(arena, rows, continues)
		c.keepRepeated(continues, c.orderBy, from)
		c.peers.add(arena, rows, continues)
	}
}

// keepRepeated clears the bits of the rows, from from on, that differ from the row
// before in any of some columns.
func (c *chunk) keepRepeated(mask vector.Bitmap, columns []int, from int) {
	for _, i := range columns {
		column := c.rows.Columns[i]
		c.earlier.Init(column.Class(), nil)
		c.later.Init(column.Class(), nil)
		c.earlier.Slice(column, from-1, column.Len()-1)
		c.later.Slice(column, from, column.Len())
		c.comparer.Keep(mask, plan.Eq, &c.earlier, &c.later)
	}
}

// complete returns how many rows need none that is yet to come.
func (c *chunk) complete() int {
	last := c.rows.Rows - 1
	end := c.partitions.startOf(last)
	if !c.reach.all {
		end = max(end, c.rows.Rows-c.reach.ahead)
		if c.reach.peers && end > 0 {
			end = c.peers.startOf(min(end, last))
		}
	}
	return end
}

// advance drops the rows before end, but for those that later ones need.
func (c *chunk) advance(end int) {
	rows := max(end-c.reach.behind, c.partitions.startOf(end-1), 0)
	if c.first = end - rows; rows == 0 {
		return
	}
	c.droppedPeers = int(c.peers.index.Items()[rows]) - c.firstPeers(c.partitions.startOf(rows))
	c.partitions.drop(c.site.Arena, rows)
	c.peers.drop(c.site.Arena, rows)
	c.view.Slice(c.rows, rows, c.rows.Rows)
	c.spare.Reset()
	c.spare.AppendSharing(c.view)
	c.rows, c.spare = c.spare, c.rows
}

// firstPeers returns the number of the first group of peers in the partition that
// starts at a row.
func (c *chunk) firstPeers(start int) int {
	if start < 0 {
		return -c.droppedPeers
	}
	return int(c.peers.index.Items()[start])
}

// continues reports whether the first row to yield is not the first of its partition.
func (c *chunk) continues() bool { return c.partitions.startOf(c.first) < c.first }
