package function

import "github.com/terrace/terrace/internal/types"

func numericFunctions() []*Function {
	var all []*Function
	for _, each := range []struct {
		name    string
		rescale func(types.Decimal, int32) types.Decimal
		scaled  bool
		bias    func(unit int64) (negative, positive int64)
	}{
		{"round", types.Decimal.Round, true, func(unit int64) (_, _ int64) { return unit / 2, unit / 2 }},
		{"trunc", types.Decimal.Trunc, true, func(int64) (_, _ int64) { return 0, 0 }},
		{"floor", types.Decimal.Floor, false, func(unit int64) (_, _ int64) { return unit - 1, 0 }},
		{"ceil", types.Decimal.Ceil, false, func(unit int64) (_, _ int64) { return 0, unit - 1 }},
	} {
		at := func(d types.Decimal, scale int64) (types.Decimal, error) {
			return each.rescale(d, int32(scale)).Checked()
		}
		whole := func(d types.Decimal) (types.Decimal, error) { return at(d, 0) }
		if all = append(all, partial(each.name, numeric, numeric, whole).infallible().monotonic(0).tryFirst(roundLoop(each.bias))); each.scaled {
			all = append(all, partial2(each.name, numeric, integer, numeric, at).infallible().monotonic(0).tryFirst(roundLoop(each.bias)))
		}
	}
	abs := total("abs", numeric, numeric, types.Decimal.Abs).tryFirst(signLoop(false))
	power := partial2("power", numeric, numeric, numeric, types.Decimal.Pow)
	return append(all, abs, abs.named("@"), power, power.named("^"),
		total("sign", numeric, numeric, func(d types.Decimal) types.Decimal {
			if d.IsNaN() {
				return d
			}
			return types.DecimalFrom(int64(d.Sign()))
		}).monotonic(0),
		total("trim_scale", numeric, numeric, types.Decimal.Trim).monotonic(0),
		partial("scale", numeric, integer, shownScale).infallible(),
		partial("min_scale", numeric, integer, func(d types.Decimal) (int64, error) { return shownScale(d.Trim()) }).infallible(),
		partial("sqrt", numeric, numeric, types.Decimal.Sqrt),
		partial("exp", numeric, numeric, types.Decimal.Exp),
		partial("ln", numeric, numeric, types.Decimal.Ln),
		partial("log", numeric, numeric, types.DecimalFrom(10).Log),
		partial2("log", numeric, numeric, numeric, types.Decimal.Log),
	)
}

func shownScale(d types.Decimal) (int64, error) {
	if !d.IsFinite() {
		return 0, errNull
	}
	return int64(d.DisplayScale()), nil
}
