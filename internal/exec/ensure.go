package exec

import (
	"github.com/terrace/terrace/internal/eval"
	"github.com/terrace/terrace/internal/exec/flow"
	"github.com/terrace/terrace/internal/sql/plan"
)

// ensure is the stage that evaluates constants before anything upstream runs.
type ensure struct {
	site      *flow.Site
	constants []*eval.Constant
}

func newEnsure(site *flow.Site, op *plan.Ensure, input *flow.Stream) *flow.Stream {
	e := &ensure{site: site}
	for _, constant := range op.Constants {
		e.constants = append(e.constants, eval.NewConstant(constant))
	}
	return input.Then(site, e, input.Columns)
}

// Open implements flow.Stage.
func (e *ensure) Open() (flow.Status, error) {
	for _, constant := range e.constants {
		if _, err := constant.Value(e.site.Env); err != nil {
			return flow.NeedInput, err
		}
	}
	return flow.NeedInput, nil
}

// NewOperator implements flow.Stage.
func (*ensure) NewOperator() flow.Operator { return pass{} }
