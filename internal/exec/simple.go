package exec

import (
	"slices"

	"github.com/terrace/terrace/internal/eval"
	"github.com/terrace/terrace/internal/exec/flow"
	"github.com/terrace/terrace/internal/kernel"
	"github.com/terrace/terrace/internal/sql/plan"
	"github.com/terrace/terrace/internal/vector"
)

type filter struct {
	site   *flow.Site
	filter *eval.Filter
	picker *flow.Picker
	out    *vector.Batch
}

func newFilter(site *flow.Site, op *plan.Filter, input *flow.Stream, output []plan.ColumnID) *flow.Stream {
	columns := input.Columns
	return input.Then(site, flow.Stateless(func() flow.Operator {
		return &filter{
			site: site, filter: eval.NewFilter(op.Conditions, columns),
			picker: flow.NewPicker(flow.Positions(columns, output)), out: site.NewBatch(output),
		}
	}), output)
}

// Push implements flow.Operator.
func (f *filter) Push(in *vector.Batch) (*vector.Batch, flow.Status, error) {
	mask, err := f.filter.Mask(f.site.Env, in)
	if err != nil {
		return nil, flow.NeedInput, err
	}
	out := f.picker.Pick(in)
	if kernel.Count(mask) < in.Rows {
		f.out.Compress(out, mask)
		out = f.out
	}
	return out, flow.NeedInput, nil
}

type project struct {
	site  *flow.Site
	exprs *eval.Projection
}

func newProject(site *flow.Site, op *plan.Project, input *flow.Stream, output []plan.ColumnID) *flow.Stream {
	columns, exprs := input.Columns, make([]plan.Expr, len(output))
	for i, id := range output {
		exprs[i] = site.Columns.Ref(id)
		if at := slices.IndexFunc(op.Computed, func(a plan.Assignment) bool { return a.ID == id }); at >= 0 {
			exprs[i] = op.Computed[at].Expr
		}
	}
	return input.Then(site, flow.Stateless(func() flow.Operator {
		return &project{site: site, exprs: eval.NewProjection(exprs, columns)}
	}), output)
}

// Push implements flow.Operator.
func (p *project) Push(in *vector.Batch) (*vector.Batch, flow.Status, error) {
	out, err := p.exprs.Eval(p.site.Env, in)
	return out, flow.NeedInput, err
}

// pass is the operator that changes nothing.
type pass struct{}

// Push implements flow.Operator.
func (pass) Push(in *vector.Batch) (*vector.Batch, flow.Status, error) {
	return in, flow.NeedInput, nil
}

// passOn lets a node that does nothing to its rows count them.
func passOn(site *flow.Site, input *flow.Stream) *flow.Stream {
	if site.Meter == nil {
		return input
	}
	return input.Then(site, flow.Stateless(func() flow.Operator { return pass{} }), input.Columns)
}
