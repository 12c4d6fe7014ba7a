package bind

import (
	"slices"

	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/sql/function"
	"github.com/terrace/terrace/internal/sql/parse"
	"github.com/terrace/terrace/internal/sql/plan"
	"github.com/terrace/terrace/internal/types"
)

// window is the meaning of an OVER clause. It names its keys by their indexes in
// those of its windowing.
type window struct {
	partition []int
	order     []orderKey
	frame     plan.Frame
}

func (w *window) hasKeysOf(other *window) bool {
	return slices.Equal(w.partition, other.partition) && slices.Equal(w.order, other.order)
}

// operator returns a Window with no calls yet, given the column of each key.
func (w *window) operator(columns []plan.ColumnID) *plan.Window {
	op := new(plan.Window)
	for _, i := range w.partition {
		op.PartitionBy = append(op.PartitionBy, columns[i])
	}
	for _, k := range w.order {
		op.OrderBy = append(op.OrderBy, plan.SortKey{Column: columns[k.index], Descending: k.desc, NullsFirst: k.nullsFirst})
	}
	return op
}

// windowClause binds the entries of the WINDOW clause that no call has used.
func (b *binder) windowClause(s *scope) {
	named := s.level.windows.named
	if len(named) > maxFields {
		panic(errorAt(named[maxFields], pgerr.ProgramLimitExceeded, "a query can have at most %d windows", maxFields))
	}
	for i, entry := range named {
		if slices.ContainsFunc(named[:i], func(old *parse.Window) bool { return old.Name == entry.Name }) {
			panic(errorAt(entry, pgerr.WindowingError, `window "%s" is already defined`, entry.Name))
		}
		b.over(s, entry)
	}
}

// base returns the entry on which a window builds. An entry sees only those before it.
func (w *windowing) base(syntax *parse.Window) *parse.Window {
	for _, entry := range w.named {
		if entry == syntax {
			break
		} else if entry.Name == syntax.Base {
			return entry
		}
	}
	panic(errorAt(syntax, pgerr.UndefinedObject, `window "%s" does not exist`, syntax.Base))
}

// over binds a window. An entry of the WINDOW clause is bound only once.
func (b *binder) over(s *scope, syntax *parse.Window) *window {
	all := &s.level.windows
	if syntax.Bare {
		syntax = all.base(syntax)
	}
	if w := all.bound[syntax]; w != nil {
		return w
	}
	w := new(window)
	if syntax.Base != "" {
		base := all.base(syntax)
		*w = *b.over(s, base)
		checkCopy(syntax, base, w)
	}
	all.defining = true
	for _, e := range syntax.PartitionBy {
		if i := b.windowKey(s, e, b.equalityKeyed); !slices.Contains(w.partition, i) {
			w.partition = append(w.partition, i)
		}
	}
	slices.Sort(w.partition)
	for _, item := range syntax.OrderBy {
		if i := b.windowKey(s, item.Expr, b.keyed); !sortsBy(w.order, i) {
			w.order = append(w.order, orderKey{index: i, desc: item.Desc, nullsFirst: item.NullsFirst})
		}
	}
	all.defining = false
	w.frame = b.windowFrame(s, syntax, w)
	if all.bound == nil {
		all.bound = map[*parse.Window]*window{}
	}
	all.bound[syntax] = w
	return w
}

// checkCopy fails if a window changes what it takes from its base, which means w.
func checkCopy(syntax, base *parse.Window, w *window) {
	switch {
	case syntax.PartitionBy != nil:
		panic(errorAt(syntax, pgerr.WindowingError, `cannot override PARTITION BY clause of window "%s"`, base.Name))
	case syntax.OrderBy != nil && w.order != nil:
		panic(errorAt(syntax, pgerr.WindowingError, `cannot override ORDER BY clause of window "%s"`, base.Name))
	case base.Frame != nil:
		err := errorAt(syntax, pgerr.WindowingError, `cannot copy window "%s" because it has a frame clause`, base.Name)
		if syntax.Name == "" && syntax.OrderBy == nil && syntax.Frame == nil {
			err = err.WithHint("Omit the parentheses in this OVER clause.")
		}
		panic(err)
	}
}

// windowKey returns the index of a key, which it adds if need be.
func (b *binder) windowKey(s *scope, e parse.Expr, keyed func(place, plan.Expr) plan.Expr) int {
	all, key := &s.level.windows, field{expr: keyed(start(e), b.settle(b.expr(s, e))), at: start(e)}
	if i := slices.IndexFunc(all.keys, func(old field) bool { return b.same(old.expr, key.expr) }); i >= 0 {
		return i
	}
	if all.keys = append(all.keys, key); len(all.keys) > maxFields {
		panic(pgerr.New(pgerr.TooManyColumns, "target lists can have at most %d entries", maxFields))
	}
	return len(all.keys) - 1
}

func (b *binder) windowFrame(s *scope, syntax *parse.Window, w *window) plan.Frame {
	f := syntax.Frame
	if f == nil {
		return plan.Frame{End: plan.Bound{Kind: parse.CurrentRow}}
	}
	var key types.Type
	switch hasOffset := f.Start.Distance != nil || f.End.Distance != nil; {
	case f.Unit == parse.Groups && len(w.order) == 0:
		panic(errorAt(syntax, pgerr.WindowingError, "GROUPS mode requires an ORDER BY clause"))
	case f.Unit == parse.Range && hasOffset && len(w.order) != 1:
		panic(errorAt(syntax, pgerr.WindowingError, "RANGE with offset PRECEDING/FOLLOWING requires exactly one ORDER BY column"))
	case f.Unit == parse.Range && hasOffset:
		key = s.level.windows.keys[w.order[0].index].expr.Type()
	}
	return plan.Frame{Unit: f.Unit, Start: b.frameBound(s, f.Unit, f.Start, key), End: b.frameBound(s, f.Unit, f.End, key), Exclude: f.Exclude}
}

func (b *binder) frameBound(s *scope, unit parse.FrameUnit, bound parse.Bound, key types.Type) plan.Bound {
	e := bound.Distance
	if e == nil {
		return plan.Bound{Kind: bound.Kind}
	}
	return plan.Bound{Kind: bound.Kind, Offset: b.withoutVariables(s, "window "+unit.String(), unit.String(), func() plan.Expr {
		if unit == parse.Range {
			return b.rangeOffset(b.expr(s, e), key, start(e))
		}
		return b.argument(unit.String(), b.expr(s, e), types.Int8, e)
	})}
}

// rangeOffsets gives the kind of an offset for each kind of key that allows one.
var rangeOffsets = map[types.Kind]types.Kind{
	types.Int2: types.Int8, types.Int4: types.Int8, types.Int8: types.Int8, types.Numeric: types.Numeric,
	types.Float4: types.Float8, types.Float8: types.Float8, types.Interval: types.Interval, types.Time: types.Interval,
	types.Date: types.Interval, types.Timestamp: types.Interval, types.TimestampTZ: types.Interval,
}

func (b *binder) rangeOffset(offset plan.Expr, key types.Type, at place) plan.Expr {
	const refusal = "RANGE with offset PRECEDING/FOLLOWING is not supported for column type %s"
	kind, ok := rangeOffsets[key.Kind]
	if !ok {
		panic(errorAt(at, pgerr.FeatureNotSupported, refusal, key.Kind))
	}
	converted := b.convert(offset, types.Of(kind), function.Implicit)
	if converted == nil {
		panic(errorAt(at, pgerr.FeatureNotSupported, refusal+" and offset type %s", key.Kind, offset.Type().Kind).
			WithHint("Cast the offset value to an appropriate type."))
	}
	return converted
}

func (b *binder) sameFrame(x, y plan.Frame) bool {
	return x.Unit == y.Unit && x.Exclude == y.Exclude && x.Start.Kind == y.Start.Kind && x.End.Kind == y.End.Kind &&
		b.same(x.Start.Offset, y.Start.Offset) && b.same(x.End.Offset, y.End.Offset)
}
