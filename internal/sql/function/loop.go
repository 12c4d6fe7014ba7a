package function

import (
	"math"
	"slices"

	"github.com/terrace/terrace/internal/kernel"
	"github.com/terrace/terrace/internal/types"
	"github.com/terrace/terrace/internal/vector"
)

// bounds are the least and greatest of some integers.
type bounds struct{ lo, hi int64 }

func boundsOf(lo, hi int64) bounds { return bounds{lo, hi} }

func (b bounds) within(outer bounds) bool { return outer.lo <= b.lo && b.hi <= outer.hi }

// bounds returns those of the results for operands within a and b, unless some
// such operands overflow 64 bits or may not be divided by.
func (op operator) bounds(a, b bounds) (bounds, bool) {
	switch op {
	case '/':
		return bounds{min(a.lo/max(b.lo, 1), 0), max(a.hi/max(b.lo, 1), 0)}, b.lo > 0
	case '%':
		return bounds{max(min(a.lo, 0), 1-b.hi), min(max(a.hi, 0), b.hi-1)}, b.lo > 0
	}
	result := bounds{math.MaxInt64, math.MinInt64}
	for _, corner := range [...][2]int64{{a.lo, b.lo}, {a.lo, b.hi}, {a.hi, b.lo}, {a.hi, b.hi}} {
		n, ok := op.exact(corner[0], corner[1]).Int64()
		if !ok {
			return result, false
		}
		result = bounds{min(result.lo, n), max(result.hi, n)}
	}
	return result, true
}

// loop does integer and decimal arithmetic on whole vectors, with no check for
// each row, where the operands' bounds prove that none is needed.
type loop struct {
	op          operator
	limits      bounds
	left, right operand
}

// operand is scratch space for one side of a loop.
type operand struct {
	values []int64
	// filled says that all of values are equal, as a constant left them.
	filled bool
}

// load returns the elements of v times factor; the products are within b.
func (o *operand) load(v *vector.Vector, factor int64, b bounds) []int64 {
	rows := v.Len()
	if factor == 1 && v.Layout() == vector.Int64 {
		return vector.Data[int64](v)
	}
	if o.filled && b.lo == b.hi && len(o.values) >= rows && o.values[0] == b.lo {
		return o.values[:rows]
	}
	o.values, o.filled = slices.Grow(o.values[:0], rows)[:rows], b.lo == b.hi
	vector.CopyInts(o.values, v)
	if factor != 1 {
		for i, n := range o.values {
			o.values[i] = n * factor
		}
	}
	return o.values
}

// prove scales the operands' bounds, and returns them with those of the result.
func (l *loop) prove(a, b bounds, aFactor, bFactor int64) (_, _, result bounds, ok bool) {
	aOK, bOK := true, true
	if aFactor != 1 {
		a, aOK = operator('*').bounds(a, bounds{aFactor, aFactor})
	}
	if bFactor != 1 {
		b, bOK = operator('*').bounds(b, bounds{bFactor, bFactor})
	}
	result, ok = l.op.bounds(a, b)
	return a, b, result, ok && aOK && bOK && result.within(l.limits)
}

// integers computes (a*aFactor) op (b*bFactor) in 64 bits, if that is safe.
func (l *loop) integers(a, b, out *vector.Vector, aFactor, bFactor int64) bool {
	aBounds, bBounds, result, ok := l.prove(boundsOf(a.Bounds()), boundsOf(b.Bounds()), aFactor, bFactor)
	if !ok {
		aBounds, bBounds, result, ok = l.prove(boundsOf(a.TightBounds()), boundsOf(b.TightBounds()), aFactor, bFactor)
	}
	if !ok {
		return false
	}
	x, y := l.left.load(a, aFactor, aBounds), l.right.load(b, bFactor, bBounds)
	dst := vector.Make[int64](out, len(x))
	switch small := (bounds{math.MinInt32, math.MaxInt32}); {
	case l.op == '+':
		kernel.Add(dst, x, y)
	case l.op == '-':
		kernel.Sub(dst, x, y)
	case l.op == '/':
		for i := range dst {
			dst[i] = x[i] / y[i]
		}
	case l.op == '%':
		for i := range dst {
			dst[i] = x[i] % y[i]
		}
	case aBounds.within(small) && bBounds.within(small):
		kernel.Mul32(dst, x, y)
	default:
		kernel.Mul(dst, x, y)
	}
	out.SetBounds(result.lo, result.hi)
	return true
}

// decimals computes a op b on coefficients: in 64 bits, or else in 128.
func (l *loop) decimals(a, b, out *vector.Vector) bool {
	scale := l.op.scale(a.Scale(), b.Scale())
	if a.Layout() == vector.Views || b.Layout() == vector.Views || scale > types.MaxDigits {
		return false
	}
	var aShift, bShift int
	if l.op != '*' {
		aShift, bShift = int(scale-a.Scale()), int(scale-b.Scale())
	}
	done := a.Layout().IsInt() && b.Layout().IsInt() && aShift+bShift < len(types.Pow10) &&
		l.integers(a, b, out, types.Pow10[aShift], types.Pow10[bShift])
	if !done && !l.wide(a, b, out, aShift, bShift) {
		return false
	}
	out.SetScale(scale)
	if a.Display() != nil || b.Display() != nil {
		display := out.MakeDisplay()
		for row := range display {
			display[row] = uint8(l.op.scale(displayScale(a, row), displayScale(b, row)))
		}
	}
	return true
}

// wide computes in 128 bits, and gives up at a result that does not fit them.
func (l *loop) wide(a, b, out *vector.Vector, aShift, bShift int) bool {
	dst := vector.Make[types.Int128](out, a.Len())
	if l.op == '*' && a.Layout().IsInt() && b.Layout().IsInt() {
		x, y := l.left.load(a, 1, boundsOf(a.Bounds())), l.right.load(b, 1, boundsOf(b.Bounds()))
		for i := range dst {
			dst[i] = types.Mul64(x[i], y[i])
		}
		return true
	}
	for row := range dst {
		x, y, ok := a.Coefficient(row), b.Coefficient(row), true
		switch {
		case l.op == '*':
			x, ok = x.Mul(y)
		case aShift > 0:
			x, ok = x.MulPow10(aShift)
		case bShift > 0:
			y, ok = y.MulPow10(bShift)
		}
		switch l.op {
		case '+':
			x = x.Add(y)
		case '-':
			x = x.Sub(y)
		}
		if dst[row] = x; !ok || !x.Fits() {
			return false
		}
	}
	return true
}

// scale returns that of a sum, difference or product.
func (op operator) scale(a, b int32) int32 {
	if op == '*' {
		return a + b
	}
	return max(a, b)
}

func displayScale(v *vector.Vector, row int) int32 {
	if display := v.Display(); display != nil {
		return int32(display[row])
	}
	return v.Scale()
}
