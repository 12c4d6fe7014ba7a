package window

import (
	"github.com/terrace/terrace/internal/eval"
	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/sql/parse"
	"github.com/terrace/terrace/internal/sql/plan"
	"github.com/terrace/terrace/internal/types"
)

// farthest is beyond any partition's end, and leaves room for adding.
const farthest = 1 << 60

// frame is a frame that calls share.
type frame struct {
	plan.Frame
	number     int
	start, end bound
	// key and value, a column of the chunk, are for a RANGE with an offset.
	key   plan.SortKey
	value int
}

// bound is one end of a frame.
type bound struct {
	kind parse.BoundKind
	// past is 1 for the end, which lies past the rows that it names, and else 0.
	past   int
	offset *eval.Constant
	// target is a column of the chunk, for an offset in a RANGE.
	target int
	// These are set for each execution. The distance is in rows or groups, and negative backward.
	distance  int
	isInvalid bool
}

func (w *window) frameOf(op plan.Frame, order []plan.SortKey) *frame {
	for _, f := range w.frames {
		if f.Frame == op {
			return f
		}
	}
	f := &frame{Frame: op, number: len(w.frames), start: w.newBound(op.Start, 0), end: w.newBound(op.End, 1)}
	if op.Value != nil {
		f.key, f.value = order[0], w.column(op.Value)
	}
	w.frames = append(w.frames, f)
	return f
}

func (w *window) newBound(op plan.Bound, past int) bound {
	b := bound{kind: op.Kind, past: past}
	if op.Offset != nil {
		b.offset = eval.NewConstant(op.Offset)
	}
	if op.Target != nil {
		b.target = w.column(op.Target)
	}
	return b
}

// isRunning reports whether each frame holds all rows up to its own.
func (f *frame) isRunning() bool {
	return f.Start.Kind == parse.UnboundedPreceding && f.End.Kind == parse.CurrentRow && f.Exclude == parse.ExcludeNoOthers
}

func (f *frame) open(env *eval.Env) error {
	if err := f.start.open(env, f.Unit, "starting"); err != nil {
		return err
	}
	return f.end.open(env, f.Unit, "ending")
}

func (b *bound) open(env *eval.Env, unit parse.FrameUnit, name string) error {
	if b.offset == nil {
		return nil
	}
	offset, err := b.offset.Value(env)
	switch {
	case err != nil:
		return err
	case offset.IsNull():
		return pgerr.New(pgerr.NullValueNotAllowed, "frame %s offset must not be null", name)
	case unit == parse.Range:
		b.isInvalid = !isDistance(offset)
	case offset.Int() < 0:
		return pgerr.New(pgerr.InvalidPrecedingOrFollowingSize, "frame %s offset must not be negative", name)
	case b.kind == parse.Preceding:
		b.distance = -int(min(offset.Int(), farthest))
	default:
		b.distance = int(min(offset.Int(), farthest))
	}
	return nil
}

// isDistance reports whether a value is neither negative nor NaN.
func isDistance(v types.Value) bool {
	switch v.Class() {
	case types.IntegerClass:
		return v.Int() >= 0
	case types.FloatClass:
		return v.Float() >= 0
	case types.DecimalClass:
		return v.Decimal().Sign() >= 0 && !v.Decimal().IsNaN()
	default:
		return v.Span().Cmp(types.Span{}) >= 0
	}
}
