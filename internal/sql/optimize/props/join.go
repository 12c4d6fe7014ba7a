package props

import (
	"slices"

	"github.com/terrace/terrace/internal/sql/plan"
)

// join derives the properties of the kinds that normalization leaves, none of
// which keeps unmatched right rows without the left ones.
func join(op *plan.Join, left, right *Logical) *Logical {
	l := left.derived()
	l.Order = nil
	switch op.Kind {
	case plan.SemiJoin:
		l.ExactlyOne = false
		l.restrict(op.On)
	case plan.AntiJoin:
		l.ExactlyOne = false
	case plan.MarkJoin:
		l.Columns = l.Columns.With(op.Mark)
		if !op.NullAware {
			l.NotNull = l.NotNull.With(op.Mark)
		}
		l.keepKey(left)
	case plan.FullJoin:
		return &Logical{
			Columns: left.Columns.Union(right.Columns),
			MaxRows: product(left.MaxRows, right.MaxRows) + left.MaxRows + right.MaxRows,
		}
	case plan.InnerJoin:
		l.innerJoin(op, left, right)
	default:
		l.leftJoin(op, left, right)
	}
	return l
}

func (l *Logical) innerJoin(op *plan.Join, left, right *Logical) {
	l.Columns, l.NotNull = l.Columns.Union(right.Columns), l.NotNull.Union(right.NotNull)
	l.dependencies, l.facts = slices.Concat(l.dependencies, right.dependencies), slices.Concat(l.facts, right.facts)
	l.ExactlyOne = left.ExactlyOne && right.ExactlyOne
	l.MaxRows = product(left.MaxRows, right.MaxRows)
	keepsLeft, keepsRight := right.MatchesOne(op.On), left.MatchesOne(op.On)
	if keepsLeft {
		l.MaxRows = min(l.MaxRows, left.MaxRows)
	}
	if keepsRight {
		l.MaxRows = min(l.MaxRows, right.MaxRows)
	}
	l.constantIfSingle(left)
	l.constantIfSingle(right)
	switch {
	case keepsLeft && left.hasKey:
		l.keepKey(left)
	case keepsRight && right.hasKey:
		l.keepKey(right)
	default:
		l.combineKeys(left, right)
	}
	l.restrict(op.On)
}

func (l *Logical) leftJoin(op *plan.Join, left, right *Logical) {
	l.Columns = l.Columns.Union(right.Columns)
	l.CanFail = l.CanFail || op.Kind == plan.SingleJoin
	// A dependency survives if the rows of NULLs cannot be taken for real ones.
	matched := right.NotNull.Union(RejectsNull(op.On...))
	for _, d := range right.dependencies {
		if d.equal || d.lax || d.from.Intersects(matched) {
			l.dependencies = append(l.dependencies, d)
		}
	}
	if op.Kind == plan.SingleJoin || right.MatchesOne(op.On) {
		l.keepKey(left)
		return
	}
	l.ExactlyOne = false
	l.MaxRows = product(left.MaxRows, max(right.MaxRows, 1))
	l.constantIfSingle(left)
	l.combineKeys(left, right)
}

func (l *Logical) constantIfSingle(side *Logical) {
	if side.MaxRows <= 1 {
		l.depend(plan.ColumnSet{}, side.Columns)
	}
}

// keepKey records that no row of a side is repeated.
func (l *Logical) keepKey(side *Logical) {
	if side.hasKey {
		l.setKey(side.key)
	}
}

func (l *Logical) combineKeys(left, right *Logical) {
	l.hasKey = false
	if left.hasKey && right.hasKey {
		l.setKey(left.key.Union(right.key))
	}
}

// product multiplies bounds, of which one may be zero and the other infinite.
func product(a, b float64) float64 {
	if a == 0 || b == 0 {
		return 0
	}
	return a * b
}
