package function

import (
	"bytes"
	"cmp"
	"math"
	"sort"

	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/types"
)

func bucketFunctions() []*Function {
	const f, n = types.Float8, types.Numeric
	return []*Function{
		rowwise("width_bucket", kinds(f, f, f, types.Int4), integer, floatBucket),
		rowwise("width_bucket", kinds(n, n, n, types.Int4), integer, decimalBucket),
		rowwise("width_bucket", kinds(types.AnyCompatible, types.AnyCompatibleArray), integer, thresholdBucket),
	}
}

// histogram is what width_bucket needs to know of its arguments, whatever their type.
type histogram struct {
	count         int64
	anyNaN, ended bool
	// These compare the second bound with the first, and the operand with each.
	direction, toFirst, toSecond int
}

// outside returns the bucket of an operand that is not between the bounds, or else -1.
func (h histogram) outside() (int64, error) {
	refuse := func(why string) (int64, error) { return 0, pgerr.New(pgerr.InvalidArgumentForWidthBucket, "%s", why) }
	switch {
	case h.count <= 0:
		return refuse("count must be greater than zero")
	case h.anyNaN:
		return refuse("operand, lower bound, and upper bound cannot be NaN")
	case !h.ended:
		return refuse("lower and upper bounds must be finite")
	case h.direction == 0:
		return refuse("lower bound cannot equal upper bound")
	case h.toFirst*h.direction < 0:
		return 0, nil
	case h.toSecond*h.direction >= 0:
		return narrow(types.Int128From(h.count+1), types.Int4)
	}
	return -1, nil
}

func floatBucket(c *call) (int64, error) {
	x, first, second, count := c.args[0].Float(c.row), c.args[1].Float(c.row), c.args[2].Float(c.row), c.args[3].Int(c.row)
	bucket, err := histogram{
		count: count, anyNaN: math.IsNaN(x) || math.IsNaN(first) || math.IsNaN(second), ended: finite(first) && finite(second),
		direction: cmp.Compare(second, first), toFirst: cmp.Compare(x, first), toSecond: cmp.Compare(x, second),
	}.outside()
	if bucket >= 0 {
		return bucket, err
	}
	if !finite(second - first) {
		x, first, second = x/2, first/2, second/2
	}
	return min(int64(float64(count)*((x-first)/(second-first)))+1, count), nil
}

func decimalBucket(c *call) (int64, error) {
	x, first, second, count := c.args[0].Decimal(c.row), c.args[1].Decimal(c.row), c.args[2].Decimal(c.row), c.args[3].Int(c.row)
	bucket, err := histogram{
		count: count, anyNaN: x.IsNaN() || first.IsNaN() || second.IsNaN(), ended: first.IsFinite() && second.IsFinite(),
		direction: second.Cmp(first), toFirst: x.Cmp(first), toSecond: x.Cmp(second),
	}.outside()
	if bucket >= 0 {
		return bucket, err
	}
	distance, distanceErr := x.Sub(first)
	width, widthErr := second.Sub(first)
	distance, err = distance.Mul(types.DecimalFrom(count))
	if err := cmp.Or(distanceErr, widthErr, err); err != nil {
		return 0, err
	}
	before, err := wholeQuotient(distance, width)
	bucket, _ = before.Int64()
	return bucket + 1, err
}

func thresholdBucket(c *call) (int64, error) {
	thresholds, t := c.array(1), c.argTypes[0]
	if thresholds.Dims() > 1 {
		return 0, pgerr.New(pgerr.ArraySubscriptError, "thresholds must be one-dimensional array")
	}
	for _, v := range thresholds.All() {
		if v.IsNull() {
			return 0, pgerr.New(pgerr.NullValueNotAllowed, "thresholds array must not contain NULLs")
		}
	}
	if !t.Comparable() {
		return 0, pgerr.New(pgerr.UndefinedFunction, "could not identify a comparison function for type %s", t)
	}
	c.form = types.AppendKey(c.form[:0], c.args[0].Value(c.row), t)
	return int64(sort.Search(thresholds.Len(), func(i int) bool {
		c.buf = types.AppendKey(c.buf[:0], thresholds.At(i), t)
		return bytes.Compare(c.form, c.buf) < 0
	})), nil
}
