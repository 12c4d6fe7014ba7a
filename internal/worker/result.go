package worker

import (
	"github.com/terrace/terrace/internal/sql/plan"
	"github.com/terrace/terrace/internal/sql/plan/wire"
	"github.com/terrace/terrace/internal/vector"
	"github.com/terrace/terrace/internal/worker/ship"
)

// result turns a worker's replies into batches and actuals.
type result struct {
	out *vector.Batch
	// unread is what is left of the latest reply's batches.
	unread []byte
	isLast bool
	err    error

	// packed holds what the broker knows of the nodes of an analyzed fragment, and
	// reported what the worker has said of them, in the order of Node.All.
	packed   map[*plan.Node]plan.Actual
	reported []plan.Actual
}

func (r *result) reset(f *fragment) {
	if r.out == nil {
		r.out = f.site.NewBatch(f.root.Output)
	}
	r.unread, r.isLast, r.err, r.packed, r.reported = nil, false, nil, nil, nil
}

// next returns the next batch, and calls receive for each reply that it needs.
func (r *result) next(receive func() (*Reply, error)) (_ *vector.Batch, err error) {
	for len(r.unread) == 0 {
		if r.isLast {
			return nil, r.err
		}
		reply, err := receive()
		if err != nil {
			return nil, err
		}
		if r.unread, r.isLast = reply.Batches, reply.Last; reply.Error != nil {
			r.err = reply.Error.Decode()
		}
		if reply.Actuals != nil {
			if r.reported, err = wire.DecodeActuals(reply.Actuals); err != nil {
				return nil, err
			}
		}
	}
	if r.unread, err = ship.ReadBatch(r.out, r.unread); err != nil {
		return nil, err
	}
	return r.out, nil
}

// notePacked records what the fragment's latest shipment had and left out.
func (r *result) notePacked(f *fragment, counts ship.Counts) {
	r.packed = map[*plan.Node]plan.Actual{f.exchange: {ChunkRows: counts.Before, ChunkRowsShipped: counts.Shipped}}
	for node := range f.root.All() {
		if _, isScan := node.Op.(*plan.Scan); isScan {
			parts, blocks := f.packer.Skipped(node)
			r.packed[node] = plan.Actual{Segments: parts, SegmentsSkipped: parts, Blocks: blocks, BlocksSkipped: blocks}
		}
	}
}

func (r *result) addActuals(f *fragment, actuals map[*plan.Node]*plan.Actual) {
	exchange := actuals[f.exchange]
	exchange.ChunkRows += r.packed[f.exchange].ChunkRows
	exchange.ChunkRowsShipped += r.packed[f.exchange].ChunkRowsShipped
	reported := r.reported
	for node := range f.root.All() {
		if actuals[node].Add(r.packed[node]); len(reported) > 0 {
			actuals[node].Add(reported[0])
			reported = reported[1:]
		}
	}
}
