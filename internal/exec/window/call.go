package window

import (
	"github.com/terrace/terrace/internal/eval"
	"github.com/terrace/terrace/internal/exec/flow"
	"github.com/terrace/terrace/internal/sql/function"
	"github.com/terrace/terrace/internal/sql/parse"
	"github.com/terrace/terrace/internal/sql/plan"
	"github.com/terrace/terrace/internal/types"
	"github.com/terrace/terrace/internal/vector"
)

// An evaluator computes one call, for one lane.
type evaluator interface {
	// load takes the arguments for all rows of a chunk. They stay valid until the next.
	load(args []*vector.Vector) error
	// eval makes out the results of a block of that chunk.
	eval(b block, out *vector.Vector) error
}

// block is some rows of a chunk, with their frames if the call has one.
type block struct {
	*chunk
	from, to int
	frames   []spans
}

// call is a window function with its place among the columns and frames.
type call struct {
	plan.WindowCall
	result types.Type
	args   []int
	frame  *frame
	// distance is that of a lag or lead, if it is constant.
	distance *eval.Constant
	// resumes says that the call's frame is a running one, and that one result can stand,
	// as an argument, for all the rows up to its own.
	resumes      bool
	newEvaluator func(*flow.Site) evaluator
}

func (w *window) newCall(op plan.WindowCall, order []plan.SortKey) *call {
	c, args := &call{WindowCall: op, result: w.site.Columns.Type(op.ID)}, op.Args
	switch op.Func {
	case plan.OverFrame:
		args = c.chooseAggregate()
	case plan.FirstValue, plan.LastValue, plan.NthValue:
		c.resumes = op.Func != plan.NthValue
		c.newEvaluator = func(*flow.Site) evaluator { return &picker{fn: op.Func} }
	case plan.Lag, plan.Lead:
		if len(args) == 1 {
			args = []plan.Expr{args[0], &plan.Const{Value: types.IntValue(1), Of: types.Of(types.Int4)}}
		}
		if plan.IsConstant(args[1]) {
			c.distance = eval.NewConstant(args[1])
		}
		c.newEvaluator = func(site *flow.Site) evaluator { return newShifter(site, c) }
	case plan.Ntile:
		c.newEvaluator = func(*flow.Site) evaluator { return new(tiler) }
	default:
		c.newEvaluator = func(*flow.Site) evaluator { return ranker(op.Func) }
	}
	for _, arg := range args {
		c.args = append(c.args, w.column(arg))
	}
	if op.Func.HasFrame() {
		c.frame = w.frameOf(op.Frame, order)
		c.resumes = c.resumes && c.frame.isRunning()
	}
	return c
}

// chooseAggregate chooses how to compute an aggregate, and returns the arguments for that.
func (c *call) chooseAggregate() []plan.Expr {
	if c.Aggregate.Aggregate.NewFold != nil {
		c.newEvaluator = func(site *flow.Site) evaluator { return newFolder(site, c) }
		return append(c.Aggregation().Filtered(), c.counted())
	}
	args := c.Aggregation().Filtered()
	c.resumes = true
	switch running := c.Aggregate.Aggregate.Running; {
	case running == function.Counting:
		c.newEvaluator = func(site *flow.Site) evaluator { return &counter{arena: site.Arena} }
		return []plan.Expr{c.counted()}
	case running == function.Summing && c.result.Class() == types.FloatClass:
		c.newEvaluator = func(site *flow.Site) evaluator { return &floatSum{arena: site.Arena} }
	case running == function.Summing && c.result.Class() != types.IntervalClass:
		c.newEvaluator = func(site *flow.Site) evaluator { return newExactSum(site, c) }
	case (running == function.Least || running == function.Greatest) && !c.result.HasKey():
		c.newEvaluator = func(site *flow.Site) evaluator { return newExtreme(site, running == function.Greatest) }
	default:
		c.resumes = false
		c.newEvaluator = func(site *flow.Site) evaluator { return newTree(site, c) }
	}
	return args
}

// counted returns a boolean, never NULL, for whether an aggregate takes a row.
func (c *call) counted() plan.Expr {
	var terms []plan.Expr
	if c.Filter != nil {
		terms = append(terms, &plan.Compare{Op: plan.NotDistinct, Left: c.Filter, Right: plan.Bool(true)})
	}
	if len(c.Args) > 0 && !c.Aggregate.SeesNulls {
		terms = append(terms, &plan.Not{Input: &plan.IsNull{Input: c.Args[0]}})
	}
	switch len(terms) {
	case 0:
		return plan.Bool(true)
	case 1:
		return terms[0]
	}
	return &plan.And{Terms: terms}
}

// needsPeers reports whether a call tells the peers of a row from other rows.
func needsPeers(c plan.WindowCall) bool {
	if c.Func.HasFrame() {
		return c.Frame.Unit != parse.Rows || c.Frame.Exclude > parse.ExcludeCurrentRow
	}
	return c.Func != plan.RowNumber && c.Func < plan.Ntile
}

// reach says which other rows of its partition a row needs.
type reach struct {
	// behind and ahead count rows.
	behind, ahead int
	peers, all    bool
}

func (r *reach) widen(other reach) {
	r.behind, r.ahead = max(r.behind, other.behind), max(r.ahead, other.ahead)
	r.peers, r.all = r.peers || other.peers, r.all || other.all
}

func (c *call) reach(env *eval.Env) reach {
	switch f := c.frame; {
	case c.Func <= plan.DenseRank:
		return reach{}
	case c.distance != nil:
		// If that fails, so does the argument, once there is a row.
		distance, _ := c.distance.Value(env)
		if c.Func == plan.Lag {
			return reach{behind: int(distance.Int()), ahead: -int(distance.Int())}
		}
		return reach{behind: -int(distance.Int()), ahead: int(distance.Int())}
	case f == nil:
	case c.resumes || f.Start.Kind == parse.CurrentRow && f.End.Kind == parse.CurrentRow:
		return reach{peers: f.Unit != parse.Rows}
	case f.Unit == parse.Rows && f.Start.Kind != parse.UnboundedPreceding && f.End.Kind != parse.UnboundedFollowing:
		return reach{behind: -f.start.distance, ahead: f.end.distance}
	}
	return reach{all: true}
}
