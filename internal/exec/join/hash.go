package join

import (
	"cmp"
	"slices"
	"sync"

	"github.com/terrace/terrace/internal/exec/flow"
	"github.com/terrace/terrace/internal/exec/sort"
	"github.com/terrace/terrace/internal/exec/spill"
	"github.com/terrace/terrace/internal/sql/plan"
	"github.com/terrace/terrace/internal/vector"
)

// indexBytes is the most memory that a table takes for a row.
const indexBytes = 48

// Hash is a hash join. It indexes all of its right input or, if that does not
// fit, spills both inputs by partition and joins those afterwards.
type Hash struct {
	*side
	input   *flow.Stream
	lanes   flow.Lanes[collector]
	batches []*vector.Batch
	filters []keyFilter

	// spilled is nil while the right input is in memory.
	spilled *spilled
}

// collector holds one lane's rows of the right input.
type collector struct {
	rows    *vector.Batch
	whole   summary
	spilled *spill.Partitioner
}

// spilled is both inputs, by partition.
type spilled struct {
	build, probe spill.Partitions
	mu           sync.Mutex
	writers      []*spill.Partitioner
}

// NewHash returns a join of a left input, which will have the given columns,
// and a right one.
func NewHash(site *flow.Site, op *plan.HashJoin, left []plan.ColumnID, right *flow.Stream, output []plan.ColumnID) *Hash {
	return &Hash{side: newSide(newSpec(site, op, left, right.Columns, output)), input: right, filters: make([]keyFilter, len(op.Keys))}
}

// KeyFilter returns a filter that the join will fill with the values of a key.
func (h *Hash) KeyFilter(key int) *flow.KeyFilter {
	h.filters[key].wanted = true
	return &h.filters[key].KeyFilter
}

// Attach returns the join's result for its left input.
func (h *Hash) Attach(left *flow.Stream) *flow.Stream {
	rest := flow.NewStream(h.site, rest{h}, h.output)
	if len(h.op.Order) > 0 {
		rest = sort.New(h.site.Unmetered(), h.op.Order, rest, sort.Partitions{})
	}
	return left.Then(h.site, h, h.output).Append(rest)
}

func (h *Hash) lane(index int) *collector {
	c, fresh := h.lanes.Get(index)
	if c.rows == nil {
		c.rows = h.site.NewBatch(h.buildColumns)
	}
	if fresh {
		c.rows.Reset()
		c.whole, c.spilled = summary{}, nil
	}
	return c
}

// Write implements flow.Sink, for the right input.
func (h *Hash) Write(lane int, in *vector.Batch) error {
	c := h.lane(lane)
	c.whole.add(in, h.buildKeys)
	if c.spilled != nil {
		return c.spilled.Write(in)
	}
	c.rows.AppendSharing(in)
	if h.site.MustSpill(c.rows.Size() + indexBytes*c.rows.Rows) {
		return h.spill(c)
	}
	return nil
}

func (h *Hash) spill(c *collector) error {
	if c.spilled == nil {
		c.spilled = spill.NewPartitioner(h.site.Spill, h.site.Arena, c.rows.Classes(), h.buildKeys, 0)
	}
	block := h.site.NewBatch(h.buildColumns)
	for from := 0; from < c.rows.Rows; from += vector.BlockRows {
		block.Slice(c.rows, from, min(from+vector.BlockRows, c.rows.Rows))
		if err := cmp.Or(h.site.Err(), c.spilled.Write(block)); err != nil {
			return err
		}
	}
	c.rows.Free()
	return nil
}

// Open implements flow.Stage, by reading the right input.
func (h *Hash) Open() (status flow.Status, err error) {
	h.lanes.Reset(h.site)
	h.lane(0)
	if err := h.site.Drain(h.input, h); err != nil {
		return status, err
	}
	lanes := h.lanes.Used()
	h.whole, h.batches, h.spilled = summary{}, h.batches[:0], nil
	for _, c := range lanes {
		h.whole = summary{hasRows: h.whole.hasRows || c.whole.hasRows, hasNull: h.whole.hasNull || c.whole.hasNull}
		h.batches = append(h.batches, c.rows)
	}
	if slices.ContainsFunc(lanes, func(c *collector) bool { return c.spilled != nil }) {
		err = h.spillAll(lanes)
	} else {
		err = h.indexAll()
	}
	if !h.whole.hasRows && !h.unmatchedProbe || h.op.Kind == plan.AntiJoin && h.isUndecidable() {
		status = flow.Done
	}
	return status, err
}

func (h *Hash) spillAll(lanes []*collector) error {
	h.spilled = new(spilled)
	for i := range h.filters {
		h.filters[i].passAll()
	}
	for _, c := range lanes {
		if err := h.spill(c); err != nil {
			return err
		}
		if err := c.spilled.Finish(&h.spilled.build); err != nil {
			return err
		}
	}
	return nil
}

func (h *Hash) indexAll() error {
	if err := h.site.Concatenate(h.batches); err != nil {
		return err
	}
	rows, tasks := h.batches[0], 1
	if len(h.filters) > 1 {
		tasks += len(h.filters)
	}
	err := h.site.Parallel(tasks, rows.Rows*tasks, func(task int) error {
		if task == 0 {
			return h.index(rows)
		}
		h.filters[task-1].fill(rows.Columns[h.buildKeys[task-1]], h.site)
		return nil
	})
	if err == nil && len(h.filters) == 1 {
		h.filters[0].share(&h.table, rows.Columns[h.buildKeys[0]], h.site)
	}
	return err
}

// hashOperator probes the join's table or, if there is none, spills its input.
type hashOperator struct {
	*prober
	join *Hash
	// writer belongs to the execution that made target.
	writer *spill.Partitioner
	target *spilled
}

// NewOperator implements flow.Stage.
func (h *Hash) NewOperator() flow.Operator { return &hashOperator{prober: newProber(h.side), join: h} }

// Push implements flow.Operator.
func (o *hashOperator) Push(in *vector.Batch) (*vector.Batch, flow.Status, error) {
	s := o.join.spilled
	if s == nil {
		return o.prober.Push(in)
	}
	if o.target != s {
		o.target, o.writer = s, spill.NewPartitioner(o.site.Spill, o.site.Arena, in.Classes(), o.probeKeys, 0)
		s.mu.Lock()
		s.writers = append(s.writers, o.writer)
		s.mu.Unlock()
	}
	return nil, flow.NeedInput, o.writer.Write(in)
}
