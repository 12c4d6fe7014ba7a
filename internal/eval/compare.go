package eval

import (
	"github.com/terrace/terrace/internal/kernel"
	"github.com/terrace/terrace/internal/sql/plan"
	"github.com/terrace/terrace/internal/types"
	"github.com/terrace/terrace/internal/vector"
)

// comparison compares two values that both vary.
type comparison struct {
	op          plan.CompareOp
	left, right node
	comparer    Comparer
}

func (c *comparison) test(env *Env, in *vector.Batch, mask, unknown vector.Bitmap) error {
	a, err := c.left.eval(env, in)
	if err != nil {
		return err
	}
	b, err := c.right.eval(env, in)
	if err != nil {
		return err
	}
	if c.op != plan.NotDistinct && c.op != plan.Distinct {
		setAside(a.Nulls(), mask, unknown)
		setAside(b.Nulls(), mask, unknown)
	}
	c.comparer.Keep(mask, c.op, a, b)
	return nil
}

// Comparer compares two vectors row by row. The zero value is ready.
type Comparer struct {
	a, b  vector.Vector
	nulls vector.Mask
}

// Keep clears the rows of mask for which a op b is false. NULL counts as equal
// to NULL, and greater than all else.
func (c *Comparer) Keep(mask vector.Bitmap, op plan.CompareOp, a, b *vector.Vector) {
	if a.Nulls() == nil && b.Nulls() == nil {
		c.keepValues(mask, op, a, b)
		return
	}
	nulls := c.nulls.Zero(a.Len())
	setAside(a.Nulls(), mask, nulls)
	setAside(b.Nulls(), mask, nulls)
	keepRows(nulls, op, a, b)
	c.keepValues(mask, op, a, b)
	mask.Or(nulls)
}

func (c *Comparer) keepValues(mask vector.Bitmap, op plan.CompareOp, a, b *vector.Vector) {
	switch op {
	case plan.Gt, plan.Ge:
		op, a, b = op.Swapped(), b, a
	case plan.NotDistinct:
		op = plan.Eq
	case plan.Distinct:
		op = plan.Ne
	default:
	}
	scale := max(a.Scale(), b.Scale())
	switch {
	case a.Class() == types.TextClass && (op == plan.Eq || op == plan.Ne):
		c.keepTexts(mask, op == plan.Eq, a, b)
	case a.Class() == types.TextClass || a.Layout() == vector.Views || b.Layout() == vector.Views:
		keepRows(mask, op, a, b)
	case a.Class() == types.FloatClass:
		keepInts(mask, op, floatOrders(&c.a, a), floatOrders(&c.b, b))
	case !a.Layout().IsInt() || !b.Layout().IsInt():
		keepWide(mask, op, a, b)
	case a.Scale() == b.Scale():
		layout := max(a.Layout(), b.Layout())
		keepInts(mask, op, converted(&c.a, a, layout), converted(&c.b, b, layout))
	case a.ScalesTo(scale) && b.ScalesTo(scale):
		a.ScaleInto(vector.Make[int64](&c.a, a.Len()), scale)
		b.ScaleInto(vector.Make[int64](&c.b, b.Len()), scale)
		keepInts(mask, op, &c.a, &c.b)
	default:
		keepWide(mask, op, a, b)
	}
}

func converted(scratch, v *vector.Vector, layout vector.Layout) *vector.Vector {
	if v.Layout() == layout {
		return v
	}
	scratch.Convert(v, layout)
	return scratch
}

func floatOrders(scratch, v *vector.Vector) *vector.Vector {
	orders := vector.Make[int64](scratch, v.Len())
	for i, f := range vector.Data[float64](v) {
		orders[i] = vector.FloatOrder(f)
	}
	return scratch
}

// keepWide compares intervals, or numerics at a common scale, in 128 bits.
func keepWide(mask vector.Bitmap, op plan.CompareOp, a, b *vector.Vector) {
	scale := max(a.Scale(), b.Scale())
	for row := range mask.All() {
		x, xFits := wide(a, row, scale)
		y, yFits := wide(b, row, scale)
		order := x.Cmp(y)
		if !xFits || !yFits {
			order = vector.Compare(a, row, b, row)
		}
		if !holds(op, order) {
			mask.Clear(row)
		}
	}
}

func wide(v *vector.Vector, row int, scale int32) (_ types.Int128, fits bool) {
	switch {
	case v.Layout() == vector.Spans:
		return v.Span(row).Total(), true
	case v.Scale() == scale:
		return v.Coefficient(row), true
	}
	return v.Coefficient(row).MulPow10(int(scale - v.Scale()))
}

func keepInts(mask vector.Bitmap, op plan.CompareOp, a, b *vector.Vector) {
	switch a.Layout() {
	case vector.Int8:
		keepElements[int8](mask, op, a, b)
	case vector.Int16:
		keepElements[int16](mask, op, a, b)
	case vector.Int32:
		keepElements[int32](mask, op, a, b)
	default:
		keepElements[int64](mask, op, a, b)
	}
}

func keepElements[T kernel.Integer](mask vector.Bitmap, op plan.CompareOp, a, b *vector.Vector) {
	x, y := vector.Data[T](a), vector.Data[T](b)
	switch op {
	case plan.Eq:
		kernel.Equal(mask, x, y)
	case plan.Ne:
		kernel.NotEqual(mask, x, y)
	case plan.Lt:
		kernel.Less(mask, x, y)
	default:
		kernel.LessOrEqual(mask, x, y)
	}
}

func (c *Comparer) keepTexts(mask vector.Bitmap, equal bool, a, b *vector.Vector) {
	if dict := a.Dictionary(); dict != nil && dict == b.Dictionary() && dict.Sorted {
		op, layout := plan.Ne, max(a.Layout(), b.Layout())
		if equal {
			op = plan.Eq
		}
		keepInts(mask, op, converted(&c.a, a, layout), converted(&c.b, b, layout))
		return
	}
	c.a.Decode(a)
	c.b.Decode(b)
	x, y, xBytes, yBytes := vector.Data[vector.View](&c.a), vector.Data[vector.View](&c.b), a.Bytes(), b.Bytes()
	for row := range mask.All() {
		if x[row].Equal(xBytes, &y[row], yBytes) != equal {
			mask.Clear(row)
		}
	}
}

func keepRows(mask vector.Bitmap, op plan.CompareOp, a, b *vector.Vector) {
	for row := range mask.All() {
		if !holds(op, vector.Compare(a, row, b, row)) {
			mask.Clear(row)
		}
	}
}

// holds reports whether op is true of two values in the given order.
func holds(op plan.CompareOp, order int) bool {
	switch op {
	case plan.Eq, plan.NotDistinct:
		return order == 0
	case plan.Lt:
		return order < 0
	case plan.Le:
		return order <= 0
	case plan.Gt:
		return order > 0
	case plan.Ge:
		return order >= 0
	default:
		return order != 0
	}
}
