package exec

import (
	"slices"

	"github.com/terrace/terrace/internal/exec/flow"
	"github.com/terrace/terrace/internal/memory"
	"github.com/terrace/terrace/internal/sql/plan"
	"github.com/terrace/terrace/internal/vector"
)

const (
	// maxExpandedBytes bounds a dictionary whose entries' rows are kept.
	maxExpandedBytes = 4 << 20
	// entriesPerRow keeps a few rows from paying for the table of a large dictionary.
	entriesPerRow = 64
)

// expansions are the rows that an expand's one call yields for the entries of its first
// argument's dictionary. They are made only when a row has the entry, so an unused one cannot fail.
type expansions struct {
	epoch, dict uint64
	spans       memory.Buffer[expansion]
	rows        *vector.Batch
	codes       []int64
	scratch     []int64
	sources     vector.Selection
}

// An expansion is the rows from from up to to, if it is known.
type expansion struct {
	from, to uint32
	known    bool
}

// newExpansions returns nil unless one argument decides an operator's rows.
func newExpansions(site *flow.Site, op *plan.Expand) *expansions {
	call := op.Calls[0]
	varies := func(e plan.Expr) bool { return !plan.IsConstant(e) }
	if len(op.Calls) > 1 || op.Outer || op.Ordinal != 0 || call.Fn.SeesNulls || len(call.Args) == 0 || slices.ContainsFunc(call.Args[1:], varies) {
		return nil
	}
	return &expansions{rows: site.NewBatch(call.Columns)}
}

// start reports whether a batch of arguments is worth expanding by entry.
func (x *expansions) start(site *flow.Site, args []*vector.Vector) bool {
	dict := args[0].Dictionary()
	if dict == nil || dict.Entries.Size() > maxExpandedBytes || slices.ContainsFunc(args[1:], func(v *vector.Vector) bool { return v.IsNull(0) }) {
		return false
	}
	if x.epoch != site.Env.Epoch || x.dict != dict.ID {
		if dict.Entries.Len() > entriesPerRow*args[0].Len() {
			return false
		}
		x.epoch, x.dict = site.Env.Epoch, dict.ID
		x.spans.Zeroed(site.Arena, dict.Entries.Len())
		x.rows.Reset()
	}
	x.codes = args[0].Int64s(&x.scratch)
	return true
}

// repeatByEntry is repeat for a batch on which the expansions have started.
func (e *expand) repeatByEntry(rows []uint32) ([]uint32, error) {
	x, call := e.expansions, &e.calls[0]
	sources, spans := x.sources.Make(vector.BlockRows)[:0], x.spans.Items()
	for ; e.row < e.in.Rows; e.row, e.repeats = e.row+1, 0 {
		if call.args[0].IsNull(e.row) {
			continue
		}
		span := &spans[x.codes[e.row]]
		if !span.known {
			if err := x.learn(e.site, call, e.row, span); err != nil {
				return nil, err
			}
		}
		next := span.from + uint32(e.repeats)
		for ; next < span.to && len(rows) < vector.BlockRows; next++ {
			rows, sources = append(rows, uint32(e.row)), append(sources, next)
		}
		if next < span.to {
			e.repeats = int64(next - span.from)
			break
		}
	}
	e.made.Gather(x.rows, sources)
	return rows, nil
}

func (x *expansions) learn(site *flow.Site, call *setCall, row int, span *expansion) error {
	from := x.rows.Columns[0].Len()
	err := call.Start(&site.Env.Env, call.args, row)
	for n := vector.BlockRows; err == nil && n == vector.BlockRows; {
		n, err = call.Next(x.rows.Columns, vector.BlockRows)
	}
	*span = expansion{from: uint32(from), to: uint32(x.rows.Columns[0].Len()), known: err == nil}
	return err
}
