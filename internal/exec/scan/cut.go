package scan

import (
	"github.com/terrace/terrace/internal/eval"
	"github.com/terrace/terrace/internal/sql/plan"
)

// A cut is a condition on one column of the key, by which a search narrows rows that
// agree on the columns before it. With ties it is `a > x OR ties`, as in the
// comparison (a, b) > (x, y), and narrows the rows in which a is x by those.
type cut struct {
	// column is a position among the tested ones.
	column int
	op     plan.CompareOp
	value  *eval.Constant
	ties   []cut
}

// rowCuts returns, for each column of the key, the cuts with ties that the filter has.
func (s *scan) rowCuts() [][]cut {
	cuts := make([][]cut, len(s.sortKey))
	for _, c := range s.op.Filter {
		if _, ok := c.(*plan.Or); ok {
			for place := range cuts {
				cuts[place] = s.appendCuts(cuts[place], c, place)
			}
		}
	}
	return cuts
}

// appendCuts appends what e says of the column at a place of the key.
func (s *scan) appendCuts(cuts []cut, e plan.Expr, place int) []cut {
	if place == len(s.sortKey) {
		return cuts
	}
	switch e := e.(type) {
	case *plan.Compare:
		column, ok := e.Left.(*plan.Column)
		if ok && column.ID == s.columns[s.sortKey[place]] && plan.Lt <= e.Op && e.Op <= plan.Ge && plan.IsConstant(e.Right) {
			return append(cuts, cut{column: s.sortKey[place], op: e.Op, value: eval.NewConstant(e.Right)})
		}
	case *plan.And:
		for _, term := range e.Terms {
			cuts = s.appendCuts(cuts, term, place)
		}
	case *plan.Or:
		if _, ok := e.Terms[0].(*plan.Compare); !ok || len(e.Terms) != 2 {
			break
		}
		for _, c := range s.appendCuts(nil, e.Terms[0], place) {
			if c.ties = s.appendCuts(nil, e.Terms[1], place+1); c.ties != nil && (c.op == plan.Lt || c.op == plan.Gt) {
				cuts = append(cuts, c)
			}
		}
	}
	return cuts
}

// seekCuts narrows a span by some cuts. It leaves a value that fails or is NULL to the filter.
func (s *scan) seekCuts(sp *span, cuts []cut) (err error) {
	for _, c := range cuts {
		value, failure := c.value.Value(s.site.Env)
		if failure != nil || value.IsNull() {
			continue
		}
		var within eval.Interval
		if c.ties == nil {
			within.Narrow(c.op, value)
			err = s.seekColumn(sp, c.column, &within)
		} else {
			within.Narrow(plan.Eq, value)
			err = s.seekTies(sp, &c, &within)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// seekTies narrows the rows that have a cut's value, if they are at the end of the
// span that it limits.
func (s *scan) seekTies(sp *span, c *cut, value *eval.Interval) error {
	tied := *sp
	if err := s.seekColumn(&tied, c.column, value); err != nil || tied.from == tied.to {
		return err
	}
	kept := tied
	err := s.seekCuts(&kept, c.ties)
	switch none := kept.from == kept.to; {
	case c.op == plan.Gt && tied.from == sp.from && none:
		sp.from = tied.to
	case c.op == plan.Gt && tied.from == sp.from:
		sp.from = kept.from
	case c.op == plan.Lt && tied.to == sp.to && none:
		sp.to = tied.from
	case c.op == plan.Lt && tied.to == sp.to:
		sp.to = kept.to
	}
	return err
}
