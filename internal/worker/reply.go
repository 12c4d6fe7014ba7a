package worker

import (
	"time"

	"github.com/terrace/terrace/internal/rpc"
	"github.com/terrace/terrace/internal/types"
	"github.com/terrace/terrace/internal/vector"
	"github.com/terrace/terrace/internal/worker/ship"
)

const (
	// A reply is sent once it has replyBytes, or with the first batch after replyTime.
	replyBytes = 64 << 10
	replyTime  = 10 * time.Millisecond
	// batchTextBytes is how much text a batch may have before it is cut.
	batchTextBytes = 512 << 10
)

// replier gathers a fragment's batches into replies. Sending waits while the broker
// does not read, which holds the fragment back.
type replier struct {
	stream workerEnd
	// actuals is nil unless the fragment is analyzed.
	actuals func() []byte
	reply   Reply
	since   time.Time
}

func (r *replier) begin() { r.since = time.Now() }

func (r *replier) add(batch *vector.Batch) error {
	for from := 0; from < batch.Rows; {
		to, piece := cut(batch, from), batch
		if to-from < batch.Rows {
			piece = vector.NewBatch(batch.Classes(), nil)
			piece.Slice(batch, from, to)
		}
		from, r.reply.Batches = to, ship.AppendBatch(r.reply.Batches, piece)
		if len(r.reply.Batches) >= replyBytes || time.Since(r.since) >= replyTime {
			if err := r.send(); err != nil {
				return err
			}
			r.since = time.Now()
		}
	}
	return nil
}

// cut returns where the rows from one on end, if they are to have batchTextBytes.
func cut(batch *vector.Batch, from int) int {
	to, bytes := from, 0
	for ; to < batch.Rows && bytes < batchTextBytes; to++ {
		for _, column := range batch.Columns {
			if column.Class() == types.TextClass && !column.IsNull(to) {
				bytes += len(column.Text(to))
			}
		}
	}
	return to
}

// finish sends the fragment's last reply.
func (r *replier) finish(failure error) error {
	r.reply.Last, r.reply.Error = true, rpc.EncodeError(failure)
	err := r.send()
	r.actuals, r.reply.Last, r.reply.Error, r.reply.Actuals = nil, false, nil, nil
	if cap(r.reply.Batches) > replyBytes {
		r.reply.Batches = nil
	}
	return err
}

func (r *replier) send() error {
	if r.actuals != nil {
		r.reply.Actuals = r.actuals()
	}
	err := r.stream.Send(&r.reply)
	r.reply.Batches = r.reply.Batches[:0]
	return err
}
