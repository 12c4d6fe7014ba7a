package exec

import (
	"github.com/terrace/terrace/internal/catalog"
	"github.com/terrace/terrace/internal/exec/flow"
	"github.com/terrace/terrace/internal/sql/plan"
	"github.com/terrace/terrace/internal/types"
	"github.com/terrace/terrace/internal/vector"
)

// System yields the rows of the server's own relations, on any goroutine.
type System interface {
	// SystemRows passes emit each row that the statement may see.
	SystemRows(table *catalog.Table, emit func(row ...types.Value)) error
}

// systemScan is the source of such a relation.
type systemScan struct {
	site   *flow.Site
	op     *plan.SystemScan
	system *System
	all    *vector.Batch
}

func newSystemScan(site *flow.Site, op *plan.SystemScan, system *System) *flow.Stream {
	return flow.NewStream(site, &systemScan{site: site, op: op, system: system}, op.Columns)
}

// Open implements flow.Source.
func (s *systemScan) Open() (flow.Work, error) {
	classes := make([]types.Class, len(s.op.Columns))
	for i, column := range s.op.Table.Columns {
		classes[i] = column.Type.Class()
	}
	s.all = vector.NewBatch(classes, s.site.Arena)
	err := (*s.system).SystemRows(s.op.Table, func(row ...types.Value) {
		for i, value := range row {
			s.all.Columns[i].AppendValue(value)
		}
		s.all.Rows++
	})
	return flow.WorkOf(s.all.Rows), err
}

// NewReader implements flow.Source.
func (s *systemScan) NewReader() flow.Reader {
	out := s.site.NewBatch(s.op.Columns)
	return &flow.Ranger{
		Rows: func() int { return s.all.Rows },
		Read: func(from, to int) (*vector.Batch, error) {
			out.Slice(s.all, from, to)
			return out, nil
		},
	}
}
