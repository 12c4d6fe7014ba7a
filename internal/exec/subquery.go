package exec

import (
	"strings"

	"github.com/terrace/terrace/internal/exec/flow"
	"github.com/terrace/terrace/internal/exec/join"
	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/sql/plan"
	"github.com/terrace/terrace/internal/types"
	"github.com/terrace/terrace/internal/vector"
)

// sliceReader shows, through out, the rows that are at a place when it reads.
func sliceReader(out *vector.Batch, rows **vector.Batch) flow.Reader {
	return &flow.Ranger{
		Rows: func() int { return (*rows).Rows },
		Read: func(from, to int) (*vector.Batch, error) {
			out.Slice(*rows, from, to)
			return out, nil
		},
	}
}

// let is the stage that fills a slot before anything upstream runs.
type let struct {
	site   *flow.Site
	slot   int
	cursor *flow.Cursor
}

func newLet(site *flow.Site, op *plan.Let, subquery, input *flow.Stream) *flow.Stream {
	l := &let{site: site, slot: op.Slot, cursor: flow.NewCursor(site, subquery.Pick([]plan.ColumnID{op.Column}))}
	return input.Then(site, l, input.Columns)
}

// Open implements flow.Stage.
func (l *let) Open() (flow.Status, error) {
	slot, rows := &l.site.Env.Slots[l.slot], 0
	*slot = types.Value{}
	err := l.cursor.Each(func(in *vector.Batch) error {
		if rows += in.Rows; rows > 1 {
			return join.ErrManyRows
		}
		*slot = in.Columns[0].Value(0)
		return nil
	})
	if err == nil || !isAboutData(pgerr.From(err).Code) {
		return flow.NeedInput, err
	}
	if l.site.Env.Failed == nil {
		l.site.Env.Failed = map[int]error{}
	}
	l.site.Env.Failed[l.slot] = err
	return flow.NeedInput, nil
}

// isAboutData reports whether an error would be harmless if its value went unused.
func isAboutData(code pgerr.Code) bool {
	return code == pgerr.CardinalityViolation || strings.HasPrefix(string(code), "22")
}

// NewOperator implements flow.Stage.
func (*let) NewOperator() flow.Operator { return pass{} }
