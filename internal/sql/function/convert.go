package function

import (
	"math"
	"strconv"

	"github.com/terrace/terrace/internal/jsondoc"
	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/types"
	"github.com/terrace/terrace/internal/vector"
)

// conversion returns the cast between two kinds, without regard to modifiers.
func conversion(from, to types.Kind) *Function {
	if declared, ok := declaredCasts[[2]types.Kind{from, to}]; ok {
		return declared.fn
	}
	source := types.Of(from).Class()
	switch {
	case from != to && from.IsString() && to == types.Char:
		f := truncation(to)
		f.Args = kinds(from)
		return f
	case from == to, from.HeldAsText() && (to == types.Text || to == types.Varchar),
		source == types.Of(to).Class() && categoryOf(from) == numberCategory && from < to:
		return relabeling(from, to)
	case from == types.Bool && to == types.Int4:
		return identity("", from, to)
	case from.IsString():
		f := parsing(from, to)
		if f.CanFail = !to.IsString(); categoryOf(to.Elem()) == datetimeCategory {
			return f.stable()
		}
		return f
	case from == types.Bool:
		return total("", boolean, textShape(to), strconv.FormatBool)
	case to.IsString():
		return spelling(from, to).infallible().stableIfZoned()
	case categoryOf(from) == datetimeCategory:
		return datetimeConversion(from, to)
	case source == types.IntegerClass:
		return fromInteger(from, to)
	case source == types.FloatClass:
		return fromFloat(from, to).monotonic(0)
	default:
		return fromDecimal(to).monotonic(0)
	}
}

// parsing reads a text. The commonest classes go without the cost of a Value.
func parsing(from, to types.Kind) *Function {
	if to == types.JSONB {
		return unary("", textShape(from), textShape(to), func(c *call, s string) (string, error) {
			if err := jsondoc.Check(s); err != nil {
				return "", err
			}
			return c.normalJSON(s)
		})
	}
	switch types.Of(to).Class() {
	case types.IntegerClass:
		return unary("", textShape(from), intShape(to), func(c *call, s string) (int64, error) {
			return types.ParseInteger(s, c.resultType.Plain(), c.env.Zone, c.env.Now)
		})
	case types.FloatClass:
		return unary("", textShape(from), floatShape(to), func(_ *call, s string) (float64, error) { return types.ParseFloat(s, to) })
	default:
		return unary("", textShape(from), valueShape(to), func(c *call, s string) (types.Value, error) {
			return types.ParseAt(s, c.resultType.Plain(), c.env.Zone, c.env.Now)
		})
	}
}

// spelling is the reverse of parsing.
func spelling(from, to types.Kind) *Function {
	f := rowwise("", kinds(from), textShape(to), func(c *call) (string, error) {
		switch v, t := c.args[0], c.argTypes[0]; {
		case v.IsNull(c.row):
			return "", nil
		case t.Class() == types.IntegerClass:
			c.buf = types.AppendInteger(c.buf[:0], v.Int(c.row), t, c.env.Zone)
		case t.Class() == types.DecimalClass:
			c.buf = v.Decimal(c.row).Append(c.buf[:0])
		default:
			c.buf = types.AppendText(c.buf[:0], v.Borrowed(c.row), t, c.env.Zone)
		}
		return types.TruncateText(vector.Borrow(c.buf), types.Of(to)), nil
	})
	if to == types.Text || to == types.Varchar {
		return f.tryFirst(spellingLoop(from))
	}
	return f
}

func fromInteger(from, to types.Kind) *Function {
	switch to {
	case types.Bool:
		return total("", integer, boolean, func(i int64) bool { return i != 0 })
	case types.Numeric:
		return identity("", from, to)
	case types.Float4:
		return total("", intShape(from), floatShape(to), func(i int64) float64 { return float64(float32(i)) }).monotonic(0)
	case types.Float8:
		return total("", intShape(from), double, func(i int64) float64 { return float64(i) }).monotonic(0).tryFirst(exactDoubles)
	}
	limits := boundsOf(to.Range())
	check := func(_ *Env, _ int, args []*vector.Vector, out *vector.Vector) error {
		tight := boundsOf(args[0].TightBounds())
		if !tight.within(limits) {
			return outOfRange(to)
		}
		out.Alias(args[0])
		out.SetBounds(tight.lo, tight.hi)
		return nil
	}
	return define("", to, kinds(from), stateless(check)).monotonic(0)
}

// exactDoubles converts integers or numerics whose coefficients a double holds
// exactly, so that one division rounds them correctly.
func exactDoubles(types.Type) shortcut {
	var scratch []int64
	return func(_ *Env, args []*vector.Vector, out *vector.Vector) bool {
		v := args[0]
		if !v.Layout().IsInt() || int(v.Scale()) >= len(types.Pow10) || !boundsOf(v.Bounds()).within(bounds{-1 << 53, 1 << 53}) {
			return false
		}
		dst, unit := vector.Make[float64](out, v.Len()), float64(types.Pow10[v.Scale()])
		for i, n := range v.Int64s(&scratch) {
			dst[i] = float64(n) / unit
		}
		return true
	}
}

func fromFloat(from, to types.Kind) *Function {
	switch to {
	case types.Numeric:
		return total("", floatShape(from), numeric, func(f float64) types.Decimal { return types.DecimalFromFloat(f, from) })
	case types.Float4:
		return partial("", double, floatShape(to), func(f float64) (float64, error) {
			if f == 0 || !finite(f) {
				return f, nil
			}
			return inRange(float64(float32(f)))
		})
	}
	lo, _ := to.Range()
	return partial("", floatShape(from), intShape(to), func(f float64) (int64, error) {
		if f = math.RoundToEven(f); float64(lo) <= f && f < -float64(lo) {
			return int64(f), nil
		}
		return 0, outOfRange(to)
	})
}

func fromDecimal(to types.Kind) *Function {
	if to.IsInteger() {
		return partial("", numeric, intShape(to), func(d types.Decimal) (int64, error) {
			switch i, ok := d.Int64(); {
			case ok:
				return narrow(types.Int128From(i), to)
			case d.IsNaN():
				return 0, pgerr.New(pgerr.FeatureNotSupported, "cannot convert NaN to %s", to)
			case !d.IsFinite():
				return 0, pgerr.New(pgerr.FeatureNotSupported, "cannot convert infinity to %s", to)
			}
			return 0, outOfRange(to)
		})
	}
	f := unary("", numeric, floatShape(to), func(c *call, d types.Decimal) (float64, error) {
		if to == types.Float8 && d.Wide == "" {
			return d.Float64(), nil
		}
		c.buf = d.Append(c.buf[:0])
		return types.ParseFloat(vector.Borrow(c.buf), to)
	})
	if to == types.Float8 {
		return f.tryFirst(exactDoubles)
	}
	return f
}

func datetimeConversion(from, to types.Kind) *Function {
	f := unary("", intShape(from), intShape(to), func(c *call, value int64) (int64, error) {
		switch clock := c.clockFor(max(from, to)); {
		case from == types.Date:
			return startOfDay(value, clock)
		case to == types.TimestampTZ:
			return toInstant(value, clock)
		case to == types.Timestamp:
			return toLocal(value, clock)
		default:
			return dayOf(value, clock), nil
		}
	}).stableIfZoned()
	// Local time can jump backward, so between it and instants no order is kept.
	f.Monotonic, f.CanFail = from == types.Date || f.Volatility == Immutable, to != types.Date
	if from == types.Timestamp && to == types.Date {
		return f.tryFirst(dayLoop)
	}
	return f
}

// The functions that turn a comparison of a date with a timestamp into one of
// two dates: d < t where d < DateAtOrAfter(t), and d <= t where d <= DateAtOrBefore(t).
var (
	DateAtOrBefore = total("date_at_or_before", timestamp, date, func(micros int64) int64 {
		return dayOf(micros, &types.Clock{})
	}).monotonic(0)
	DateAtOrAfter = total("date_at_or_after", timestamp, date, func(micros int64) int64 {
		if !infiniteTimestamp(micros) {
			micros += types.MicrosPerDay - 1
		}
		return dayOf(micros, &types.Clock{})
	}).monotonic(0)
)
