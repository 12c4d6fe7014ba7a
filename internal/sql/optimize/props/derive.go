package props

import (
	"math"
	"slices"

	"github.com/terrace/terrace/internal/catalog"
	"github.com/terrace/terrace/internal/sql/plan"
	"github.com/terrace/terrace/internal/types"
)

var unbounded = math.Inf(1)

// Derive returns the properties of a logical operator other than Shared, whose
// expressions hold no subquery.
func Derive(op plan.Operator, inputs ...*Logical) *Logical {
	l := deriveRows(op, inputs)
	l.dependencies = l.dependencies[max(len(l.dependencies)-maxDependencies, 0):]
	l.Outer = plan.Reads(op)
	switch op := op.(type) {
	case *plan.Previous:
		l.Outer = plan.SetOf(op.Round)
	case *plan.Scan:
		l.Outer = l.Outer.Minus(l.Columns)
	}
	for _, input := range inputs {
		l.Outer = l.Outer.Minus(input.Columns)
	}
	for _, input := range inputs {
		l.Outer = l.Outer.Union(input.Outer)
		l.CanFail = l.CanFail || input.CanFail
		l.Volatile = l.Volatile || input.Volatile
	}
	if op, ok := op.(*plan.Recursive); ok {
		l.Outer = l.Outer.Minus(plan.SetOf(op.Round))
	}
	exprs := plan.Expressions(op)
	l.CanFail = l.CanFail || slices.ContainsFunc(exprs, plan.CanFail)
	l.Volatile = l.Volatile || slices.ContainsFunc(exprs, plan.IsVolatile)
	return l
}

func deriveRows(op plan.Operator, inputs []*Logical) *Logical {
	switch op := op.(type) {
	case *plan.Scan:
		return scan(op)
	case *plan.SystemScan:
		return &Logical{Columns: plan.SetOf(op.Columns...), MaxRows: math.Inf(1)}
	case *plan.Previous:
		return &Logical{Columns: plan.SetOf(op.Columns...), MaxRows: unbounded}
	case *plan.Recursive:
		return &Logical{Columns: plan.SetOf(op.Columns...), MaxRows: unbounded}
	case *plan.Values:
		return values(op)
	case *plan.Filter:
		l := inputs[0].derived()
		l.restrict(op.Conditions)
		return l
	case *plan.Project:
		return project(op, inputs[0])
	case *plan.Expand:
		return expand(op, inputs[0])
	case *plan.Aggregate:
		return aggregate(op, inputs[0])
	case *plan.Window:
		return window(op, inputs[0])
	case *plan.Join:
		return join(op, inputs[0], inputs[1])
	case *plan.Apply:
		// What is constant for one run of the second input is not for all.
		return &Logical{Columns: inputs[0].Columns.Union(inputs[1].Columns), NotNull: inputs[0].NotNull.Union(inputs[1].NotNull), MaxRows: unbounded}
	case *plan.Sort:
		l := inputs[0].derived()
		l.Order = op.Keys
		return l
	case *plan.Limit:
		return limit(op, inputs[0])
	case *plan.UnionAll:
		return unionAll(op, inputs)
	}
	return inputs[0].derived()
}

// ScanKey returns the columns by which a scan seeks and orders.
func ScanKey(op *plan.Scan) []plan.ColumnID {
	if op.Index != nil {
		return scanColumns(op, op.Index)
	}
	return scanColumns(op, op.Table.SortKey)
}

func scanColumns(op *plan.Scan, ids []catalog.ColumnID) []plan.ColumnID {
	columns := make([]plan.ColumnID, len(ids))
	for i, id := range ids {
		columns[i] = op.Columns[op.Table.Position(id)]
	}
	return columns
}

func scan(op *plan.Scan) *Logical {
	l := &Logical{Columns: op.Yields(), MaxRows: unbounded}
	notNull := scanColumns(op, op.Table.Key)
	if len(notNull) > 0 {
		l.setKey(plan.SetOf(notNull...))
	}
	for i, column := range op.Table.Columns {
		if column.NotNull {
			notNull = append(notNull, op.Columns[i])
		}
	}
	l.NotNull = plan.SetOf(notNull...)
	if i := op.Table.Position(catalog.RowID); i >= 0 {
		l.setKey(plan.SetOf(op.Columns[i]))
	}
	for _, index := range op.Table.Indexes {
		if key := plan.SetOf(scanColumns(op, index.Columns)...); index.Unique && key.SubsetOf(l.NotNull) {
			l.setKey(key)
		} else if index.Unique {
			l.dependencies = append(l.dependencies, dependency{from: key, to: l.Columns, lax: true})
		}
	}
	return l
}

func values(op *plan.Values) *Logical {
	return &Logical{Columns: plan.SetOf(op.Columns...), MaxRows: float64(len(op.Rows)), ExactlyOne: len(op.Rows) == 1}
}

// restrict records that every row has passed the conditions.
func (l *Logical) restrict(conditions []plan.Expr) {
	if len(conditions) == 0 {
		return
	}
	l.ExactlyOne = false
	l.NotNull = l.NotNull.Union(RejectsNull(conditions...).Intersect(l.Columns))
	fixed, most := false, len(l.facts)+maxFacts
	for _, condition := range conditions {
		if fact, ok := AsFact(condition); ok && l.Columns.Has(fact.Column) {
			if len(l.facts) < most {
				l.facts = append(l.facts, fact)
			}
			if len(fact.Values) == 1 {
				l.depend(plan.ColumnSet{}, plan.SetOf(fact.Column))
				fixed = true
			}
		} else if a, b, ok := EqualColumns(condition); ok && l.Columns.Has(a) && l.Columns.Has(b) {
			l.equate(a, b)
		}
	}
	if fixed && l.IsKey(plan.ColumnSet{}) {
		l.MaxRows = min(l.MaxRows, 1)
	}
}

func project(op *plan.Project, input *Logical) *Logical {
	l := input.derived()
	var added, notNull []plan.ColumnID
	for _, a := range op.Computed {
		added = append(added, a.ID)
		if NeverNull(a.Expr, input.NotNull) {
			notNull = append(notNull, a.ID)
		}
		if c, ok := a.Expr.(*plan.Column); ok && input.Columns.Has(c.ID) {
			l.equate(a.ID, c.ID)
		} else if from := plan.ColumnsOf(a.Expr); from.SubsetOf(input.Columns) && RespectsEquality(a.Expr) {
			l.depend(from, plan.SetOf(a.ID))
		}
	}
	l.Columns, l.NotNull = l.Columns.With(added...), l.NotNull.With(notNull...)
	if l.hasKey {
		l.setKey(l.key)
	}
	return l
}

// RespectsEquality reports whether e gives equal results for equal columns.
func RespectsEquality(e plan.Expr) bool {
	return !plan.IsVolatile(e) && !plan.Contains(e, func(e plan.Expr) bool {
		c, ok := e.(*plan.Column)
		return ok && !EqualMeansSame(c.Of)
	})
}

// EqualMeansSame reports whether no function can tell equal values of a type
// apart, as a cast to text can 1.0 and 1.00.
func EqualMeansSame(t types.Type) bool {
	class := t.Class()
	return class == types.IntegerClass || class == types.TextClass || class == types.DecimalClass && t.Mod != 0
}

func aggregate(op *plan.Aggregate, input *Logical) *Logical {
	l := &Logical{MaxRows: 1, ExactlyOne: true}
	if len(op.Keys) > 0 {
		l = input.derived()
		l.Order = nil
	}
	l.Columns = plan.SetOf(op.Keys...).With(op.Carried...)
	l.NotNull = l.NotNull.Intersect(l.Columns)
	for _, a := range op.Aggregates {
		l.Columns = l.Columns.With(a.ID)
		if a.Fn.Aggregate.Counts || len(op.Keys) > 0 && a.Filter == nil && a.Fn.Aggregate.OneSuffices && NeverNull(a.Args[0], input.NotNull) {
			l.NotNull = l.NotNull.With(a.ID)
		}
	}
	l.setKey(plan.SetOf(op.Keys...))
	if l.IsKey(plan.ColumnSet{}) {
		l.MaxRows = min(l.MaxRows, 1)
	}
	return l
}

func limit(op *plan.Limit, input *Logical) *Logical {
	l := input.derived()
	l.ExactlyOne = false
	if count, ok := op.Count.(*plan.Const); ok && !count.Value.IsNull() && count.Value.Int() >= 0 {
		if len(op.PartitionBy) == 0 {
			l.MaxRows = min(l.MaxRows, float64(count.Value.Int()))
		} else if count.Value.Int() == 1 {
			l.setKey(plan.SetOf(op.PartitionBy...))
		}
	}
	return l
}

func unionAll(op *plan.UnionAll, inputs []*Logical) *Logical {
	l := &Logical{Columns: plan.SetOf(op.Columns...)}
	for _, input := range inputs {
		l.MaxRows += input.MaxRows
	}
	for position, id := range op.Columns {
		notNull := true
		for i, input := range inputs {
			notNull = notNull && input.NotNull.Has(op.Sources[i][position])
		}
		if notNull {
			l.NotNull = l.NotNull.With(id)
		}
	}
	return l
}

// Share returns the properties of a reader of a shared relation, which knows
// each of the columns in from by the name at the same position in to.
func Share(source *Logical, from, to []plan.ColumnID) *Logical {
	rename := func(set plan.ColumnSet) plan.ColumnSet {
		var ids []plan.ColumnID
		for i, id := range from {
			if set.Has(id) {
				ids = append(ids, to[i])
			}
		}
		return plan.SetOf(ids...)
	}
	l := &Logical{
		Columns: plan.SetOf(to...), Outer: source.Outer, NotNull: rename(source.NotNull),
		MaxRows: source.MaxRows, ExactlyOne: source.ExactlyOne,
		// One that is not correlated is computed whether it is read or not.
		CanFail: source.CanFail && !source.Outer.Empty(),
	}
	if key, ok := source.keyWithin(plan.SetOf(from...)); ok {
		l.setKey(rename(key))
	}
	l.Order = source.Order.Renamed(from, to)
	return l
}
