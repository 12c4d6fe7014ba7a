package exec

import (
	"slices"

	"github.com/terrace/terrace/internal/catalog"
	"github.com/terrace/terrace/internal/eval"
	"github.com/terrace/terrace/internal/exec/flow"
	"github.com/terrace/terrace/internal/sql/plan"
	"github.com/terrace/terrace/internal/types"
	"github.com/terrace/terrace/internal/vector"
)

// System yields the rows of the server's own relations, on any goroutine.
type System interface {
	// SystemRows passes emit each row that the statement may see, or at least those
	// that are in demand.
	SystemRows(table *catalog.Table, demand plan.Demand, emit func(row []types.Value)) error
}

// systemScan is the source of such a relation.
type systemScan struct {
	site   *flow.Site
	op     *plan.SystemScan
	system *System
	output []plan.ColumnID
	// equal holds, by position, the value that a filter above requires of a column.
	equal map[int]*eval.Constant
	all   *vector.Batch
}

func newSystemScan(site *flow.Site, op *plan.SystemScan, system *System, output []plan.ColumnID, filter []plan.Expr) *flow.Stream {
	s := &systemScan{site: site, op: op, system: system, output: output, equal: map[int]*eval.Constant{}}
	for _, condition := range filter {
		if test, ok := condition.(*plan.Compare); ok && test.Op == plan.Eq {
			s.require(test.Left, test.Right)
			s.require(test.Right, test.Left)
		}
	}
	return flow.NewStream(site, s, output)
}

// require notes that e must equal a value, if e is a column and the value a constant.
func (s *systemScan) require(e, value plan.Expr) {
	if cast, ok := e.(*plan.Call); ok && cast.Fn.Relabel {
		e = cast.Args[0]
	}
	column, ok := e.(*plan.Column)
	if class := e.Type().Class(); ok && plan.IsConstant(value) && (class == types.IntegerClass || class == types.TextClass) {
		s.equal[slices.Index(s.op.Columns, column.ID)] = eval.NewConstant(value)
	}
}

// Open implements flow.Source.
func (s *systemScan) Open() (flow.Work, error) {
	demand := plan.Demand{Needed: make([]bool, len(s.op.Columns)), Equal: make([]types.Value, len(s.op.Columns))}
	positions, classes := flow.Positions(s.op.Columns, s.output), make([]types.Class, len(s.output))
	for i, position := range positions {
		demand.Needed[position], classes[i] = true, s.op.Table.Columns[position].Type.Class()
	}
	for position, constant := range s.equal {
		// An error is the filter's to raise, once a row gets that far.
		if value, err := constant.Value(s.site.Env); err == nil {
			demand.Equal[position] = value
		}
	}
	s.all = vector.NewBatch(classes, s.site.Arena)
	err := (*s.system).SystemRows(s.op.Table, demand, func(row []types.Value) {
		for i, position := range positions {
			s.all.Columns[i].AppendValue(row[position])
		}
		if s.all.Rows++; s.all.Rows%vector.BlockRows == 0 {
			s.site.Env.CheckCancel()
		}
	})
	return flow.WorkOf(s.all.Rows), err
}

// NewReader implements flow.Source.
func (s *systemScan) NewReader() flow.Reader {
	out := s.site.NewBatch(s.output)
	return &flow.Ranger{
		Rows: func() int { return s.all.Rows },
		Read: func(from, to int) (*vector.Batch, error) {
			out.Slice(s.all, from, to)
			return out, nil
		},
	}
}
