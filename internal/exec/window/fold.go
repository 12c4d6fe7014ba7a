package window

import (
	"github.com/terrace/terrace/internal/eval"
	"github.com/terrace/terrace/internal/exec/flow"
	"github.com/terrace/terrace/internal/memory"
	"github.com/terrace/terrace/internal/sql/function"
	"github.com/terrace/terrace/internal/types"
	"github.com/terrace/terrace/internal/vector"
)

// folder computes an aggregate that must see all rows of a frame, such as string_agg.
// Its result grows with those, so it loses nothing by folding each frame afresh.
type folder struct {
	site   *flow.Site
	fold   function.Fold
	secret bool
	// taken holds the rows that the aggregate takes, and before counts those before
	// each row of the chunk.
	taken  *vector.Batch
	before memory.Buffer[uint32]
	rows   memory.Buffer[uint32]
	// joined holds the parts of one frame.
	joined       *vector.Batch
	sets         function.Sets
	results, one vector.Vector
	numbers      vector.Selection
}

func newFolder(site *flow.Site, c *call) *folder {
	args, classes := make([]types.Type, len(c.Args)), make([]types.Class, len(c.Args))
	for i, arg := range c.Args {
		args[i], classes[i] = arg.Type(), arg.Type().Class()
	}
	f := &folder{
		site: site, fold: c.Aggregate.Aggregate.NewFold(args, c.result), secret: c.Secret,
		taken: vector.NewBatch(classes, site.Arena), joined: vector.NewBatch(classes, site.Arena),
	}
	f.results.Init(c.result.Class(), site.Arena)
	f.one.Init(c.result.Class(), site.Arena)
	return f
}

// load is given, after the arguments, whether each row counts.
func (f *folder) load(args []*vector.Vector) error {
	counts := args[len(args)-1]
	before, rows := f.before.Make(f.site.Arena, counts.Len()+1), f.rows.Make(f.site.Arena, counts.Len())[:0]
	before[0] = 0
	for row := range counts.Len() {
		if counts.Int(row) != 0 {
			rows = append(rows, uint32(row))
		}
		before[row+1] = uint32(len(rows))
	}
	f.taken.Gather(&vector.Batch{Columns: args}, rows)
	return nil
}

func (f *folder) eval(b block, out *vector.Vector) error {
	numbers, _ := b.numberFrames(&f.numbers)
	f.results.Reset()
	for i, frame := range numbers {
		if i > 0 && frame == numbers[i-1] {
			continue
		}
		f.site.Env.CheckCancel()
		f.choose(b.frames, i)
		f.one.Reset()
		if err := eval.Conceal(f.secret, func() error { return f.fold(&f.site.Env.Env, &f.sets, &f.one) }); err != nil {
			return err
		}
		f.results.Append(&f.one)
	}
	out.Gather(&f.results, numbers)
	return nil
}

// choose makes frame i the one set to fold.
func (f *folder) choose(frames []spans, i int) {
	before := f.before.Items()
	all := function.Range{From: int(before[frames[0].lo[i]]), To: int(before[frames[0].hi[i]])}
	if f.sets.Args = f.taken.Columns; len(frames) > 1 {
		rows := f.rows.Items()[:0]
		for _, part := range frames {
			for row := before[part.lo[i]]; row < before[part.hi[i]]; row++ {
				rows = append(rows, row)
			}
		}
		f.joined.Gather(f.taken, rows)
		f.sets.Args, all = f.joined.Columns, function.Range{To: len(rows)}
	}
	f.sets.Ranges = append(f.sets.Ranges[:0], all)
}
