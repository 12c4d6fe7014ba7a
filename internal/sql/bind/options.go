package bind

import (
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/terrace/terrace/internal/catalog"
	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/sql/parse"
	"github.com/terrace/terrace/internal/sql/plan"
	"github.com/terrace/terrace/internal/types"
)

// tableOption sets or resets one option of a table.
type tableOption struct {
	set   func(*catalog.Table, parse.Option)
	reset func(*catalog.Table)
}

var tableOptions = map[string]tableOption{
	"sort_key": {
		func(t *catalog.Table, o parse.Option) { t.SortKey = optionColumns(t, o) },
		func(t *catalog.Table) { t.SortKey = t.Key },
	},
	"upsert": {
		func(t *catalog.Table, o parse.Option) { t.Upsert = optionBool(o) },
		func(t *catalog.Table) { t.Upsert = false },
	},
	"version_column": {
		func(t *catalog.Table, o parse.Option) { t.VersionColumn = optionColumn(t, o) },
		func(t *catalog.Table) { t.VersionColumn = 0 },
	},
	"tombstone_retention": {
		func(t *catalog.Table, o parse.Option) { t.TombstoneRetention = optionDuration(o, 0) },
		func(t *catalog.Table) { t.TombstoneRetention = catalog.DefaultTombstoneRetention },
	},
	"retention": {
		func(t *catalog.Table, o parse.Option) { t.Retention = optionDuration(o, time.Microsecond) },
		func(t *catalog.Table) { t.Retention, t.RetentionColumn = 0, 0 },
	},
	"retention_column": {
		func(t *catalog.Table, o parse.Option) { t.RetentionColumn = optionColumn(t, o) },
		func(t *catalog.Table) { t.RetentionColumn = 0 },
	},
	"max_qps": {
		func(t *catalog.Table, o parse.Option) { t.MaxQPS = optionRate(o) },
		func(t *catalog.Table) { t.MaxQPS = 0 },
	},
}

func findOption(table *catalog.Table, o parse.Option) tableOption {
	options := tableOptions
	if table.View != nil {
		options = viewOptions
	}
	option, ok := options[o.Name]
	switch {
	case ok:
		return option
	case table.View != nil && o.Name == "check_option":
		panic(unsupported(o, "the "+table.Kind()+" option "+o.Name))
	}
	panic(unrecognizedOption(o))
}

func unrecognizedOption(o parse.Option) *pgerr.Error {
	return errorAt(o, pgerr.InvalidParameterValue, `unrecognized parameter "%s"`, o.Name)
}

// isTuning reports whether an option only tunes how PostgreSQL keeps its pages.
func isTuning(o parse.Option) bool {
	return strings.HasPrefix(o.Name, "autovacuum_") || slices.Contains([]string{
		"fillfactor", "parallel_workers", "toast_tuple_target", "deduplicate_items", "fastupdate", "pages_per_range",
	}, o.Name)
}

// withoutTuning tells of the options that it leaves out.
func (d *definition) withoutTuning(options []parse.Option) (rest []parse.Option) {
	for _, o := range options {
		if isTuning(o) && d.table.View == nil {
			d.b.Notices = append(d.b.Notices, pgerr.New(pgerr.SuccessfulCompletion, `option "%s" has no effect, and is not kept`, o.Name))
		} else {
			rest = append(rest, o)
		}
	}
	return rest
}

func (d *definition) setOptions(options []parse.Option) {
	table, seen := d.table, map[string]bool{}
	if table.VersionColumn == 0 {
		table.TombstoneRetention = catalog.DefaultTombstoneRetention
	}
	for _, o := range d.withoutTuning(options) {
		if seen[o.Name] {
			panic(errorAt(o, pgerr.InvalidParameterValue, `parameter "%s" specified more than once`, o.Name))
		}
		seen[o.Name] = true
		findOption(table, o).set(table, o)
	}
	if seen["tombstone_retention"] && table.VersionColumn == 0 {
		panic(pgerr.New(pgerr.InvalidTableDefinition, `table "%s" needs a version_column for tombstone_retention`, table.Name))
	}
	settleOptions(table)
}

func (d *definition) resetOptions(options []parse.Option) {
	if slices.ContainsFunc(options, func(o parse.Option) bool { return o.HasValue }) {
		panic(pgerr.New(pgerr.SyntaxError, "RESET must not include values for parameters"))
	}
	for _, o := range d.withoutTuning(options) {
		findOption(d.table, o).reset(d.table)
	}
}

// settleOptions checks that a table's options fit each other and its columns,
// and fills in those that follow from the others.
func settleOptions(t *catalog.Table) {
	if t.VersionColumn == 0 {
		t.TombstoneRetention = 0
	}
	if t.Retention != 0 && t.RetentionColumn == 0 {
		t.RetentionColumn = ageColumn(t)
	}
	lacks := func(what, option string) *pgerr.Error {
		return pgerr.New(pgerr.InvalidTableDefinition, `table "%s" needs %s for %s`, t.Name, what, option)
	}
	switch {
	case t.Upsert && len(t.Key) == 0:
		panic(lacks("a primary key", "upsert").WithHint("Add PRIMARY KEY (...) with the columns that identify a row."))
	case t.VersionColumn != 0 && !t.Upsert:
		panic(lacks("upsert = true", "version_column"))
	case t.VersionColumn != 0 && !t.Columns[t.Position(t.VersionColumn)].NotNull:
		panic(lacks("a NOT NULL column", "version_column"))
	case t.Retention == 0 && t.RetentionColumn != 0:
		panic(lacks("a retention", "retention_column"))
	case t.Retention != 0 && t.RetentionColumn == 0:
		panic(lacks("a retention_column", "retention").WithHint("Name the date or timestamp column that gives a row's age."))
	case t.Retention != 0 && !isMoment(t.Columns[t.Position(t.RetentionColumn)].Type):
		panic(lacks("a date or timestamp column", "retention_column"))
	}
}

// ageColumn returns the table's only date or timestamp, or zero. Among several
// it does not guess, since a wrong guess would delete rows.
func ageColumn(t *catalog.Table) catalog.ColumnID {
	moments := slices.DeleteFunc(slices.Clone(t.Columns), func(c catalog.Column) bool { return !isMoment(c.Type) })
	if len(moments) != 1 {
		return 0
	}
	return moments[0].ID
}

func isMoment(t types.Type) bool {
	return t.Kind == types.Date || t.Kind == types.Timestamp || t.Kind == types.TimestampTZ
}

func invalidOption(o parse.Option) *pgerr.Error {
	return errorAt(o, pgerr.InvalidParameterValue, `invalid value for option "%s": %s`, o.Name, o.Value)
}

func optionBool(o parse.Option) bool {
	value, err := types.Parse(o.Value, plan.Boolean, nil)
	if o.HasValue && err != nil {
		panic(errorAt(o, pgerr.InvalidParameterValue, `invalid value for boolean option "%s": %s`, o.Name, o.Value))
	}
	return !o.HasValue || value.Bool()
}

func optionRate(o parse.Option) float64 {
	rate, err := strconv.ParseFloat(o.Value, 64)
	if err != nil || !(rate > 0) || math.IsInf(rate, 0) {
		panic(invalidOption(o).WithHint("Give a positive number of queries a second."))
	}
	return rate
}

func optionColumns(t *catalog.Table, o parse.Option) []catalog.ColumnID {
	names, err := parse.Names(o.Value)
	if err != nil {
		panic(invalidOption(o).WithHint("List column names, with commas between them."))
	}
	return keyColumns(t, names, o.Name, o.Name, o)
}

func optionColumn(t *catalog.Table, o parse.Option) catalog.ColumnID {
	if names, _ := parse.Names(o.Value); len(names) != 1 {
		panic(invalidOption(o).WithHint("Name one column."))
	}
	return optionColumns(t, o)[0]
}

// optionDuration reads an interval with its unit. A month counts as 31 days, and
// a year as 366, so that nothing is dropped early.
func optionDuration(o parse.Option, least time.Duration) time.Duration {
	const day, longest = int64(24 * time.Hour / time.Microsecond), 200 * 366
	span, err := types.ParseInterval(o.Value, types.Of(types.Interval))
	_, unitless := types.ParseFloat(o.Value, types.Float8)
	days := int64(span.Months/12)*366 + int64(span.Months%12)*31 + int64(span.Days)
	if err == nil && unitless != nil && span.Months >= 0 && span.Days >= 0 && span.Micros >= 0 && days+span.Micros/day <= longest {
		if duration := time.Duration(days*day+span.Micros) * time.Microsecond; duration >= least {
			return duration
		}
	}
	panic(invalidOption(o).WithHint("Give an interval with its unit, of at most 200 years, such as '30 days'."))
}
