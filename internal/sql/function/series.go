package function

import "github.com/terrace/terrace/internal/types"

const seriesName = "generate_series"

// series holds only signatures; the executor has the code.
var series = func() []*Function {
	var all []*Function
	for _, kind := range kinds(types.Int4, types.Int8, types.Numeric) {
		all = append(all, define(seriesName, kind, kinds(kind, kind), nil), define(seriesName, kind, kinds(kind, kind, kind), nil))
	}
	for _, kind := range kinds(types.Timestamp, types.TimestampTZ) {
		all = append(all, define(seriesName, kind, kinds(kind, kind, types.Interval), nil))
	}
	return all
}()

// ResolveSeries returns the type of the ends and values of a generate_series,
// and that of its step.
func ResolveSeries(args []types.Type) (value, step types.Type, err error) {
	f, err := choose(seriesName, series, args)
	if err != nil {
		return value, step, err
	}
	return types.Of(f.Result), types.Of(f.Args[len(f.Args)-1]), nil
}
