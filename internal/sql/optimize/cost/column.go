package cost

import (
	"cmp"
	"math"
	"slices"

	"github.com/terrace/terrace/internal/catalog"
	"github.com/terrace/terrace/internal/sql/plan"
	"github.com/terrace/terrace/internal/types"
)

// column describes a column where it is defined, before any filter.
type column struct {
	distinct, nulls float64
	// low and high bound the values if ranged is set.
	low, high  float64
	ranged     bool
	aggregated bool
	isText     bool
	// skew is how many times the average a value that is asked for is taken to occur.
	skew float64
	// scan and stored name the column of a table that this one copies, if any.
	scan   *plan.Scan
	stored catalog.ColumnID
	secret bool
}

func (e *Estimator) define(id plan.ColumnID, c column) {
	if missing := int(id) + 1 - len(e.columns); missing > 0 {
		e.columns = append(e.columns, make([]column, missing)...)
	}
	e.columns[id] = c
}

// column asks for statistics only when a column is first of interest.
func (e *Estimator) column(id plan.ColumnID) column {
	if int(id) >= len(e.columns) {
		return column{distinct: unknownDistinct}
	}
	c := &e.columns[id]
	if c.distinct == 0 {
		c.distinct = unknownDistinct
		if c.scan != nil {
			e.load(c)
		}
	}
	return *c
}

func (e *Estimator) load(c *column) {
	e.checkCancel()
	table := c.scan.Table
	rows := e.tableRows(table)
	if c.stored == catalog.RowID {
		c.distinct, c.skew = rows, 1
		return
	}
	stats := e.stats.Column(table, c.stored)
	if c.isKey() {
		stats.Distinct = rows
	}
	c.distinct, c.nulls = max(min(cmp.Or(stats.Distinct, unknownDistinct), rows), 1), stats.NullFraction
	c.isText = table.Columns[table.Position(c.stored)].Type.Class() == types.TextClass
	c.skew = skew(table, c.stored, rows, c.distinct)
	low, lowOK := position(stats.Min)
	high, highOK := position(stats.Max)
	c.low, c.high, c.ranged = low, high, lowOK && highOK && !c.secret
}

// isKey reports whether the column copies all of a primary key.
func (c column) isKey() bool {
	return c.scan != nil && len(c.scan.Table.Key) == 1 && c.scan.Table.Key[0] == c.stored
}

// skew guards against the sizes of tenants, or of whatever else leads a sort key
// with many rows each. They differ widely, the large ones are asked for most, and
// one cached plan serves them all, so it had better suit a large one.
func skew(table *catalog.Table, id catalog.ColumnID, rows, distinct float64) float64 {
	const manyRows, most = 100, 30
	if len(table.SortKey) > 1 && table.SortKey[0] == id && rows >= manyRows*distinct {
		return min(math.Sqrt(distinct), most)
	}
	return 1
}

// tableRows takes a table to have a few rows at least, as it may soon.
func (e *Estimator) tableRows(table *catalog.Table) float64 { return max(e.stats.Rows(table), 10) }

// position places a value on a line, on which values are taken to be spread evenly.
func position(v types.Value) (float64, bool) {
	var f float64
	switch v.Class() {
	case types.IntegerClass:
		f = float64(v.Int())
	case types.FloatClass:
		f = v.Float()
	case types.DecimalClass:
		f = v.Decimal().Float64()
	default:
		return 0, false
	}
	return f, math.Abs(f) < math.MaxFloat64/4
}

// A narrowing says that conditions have left a column only so many values.
type narrowing struct {
	id     plan.ColumnID
	values float64
}

// domain returns how many values a column may have, however few the rows are.
func (e *Estimator) domain(id plan.ColumnID, of Estimate) float64 {
	values := e.column(id).distinct
	for _, n := range of.narrowed {
		if n.id == id {
			values = min(values, n.values)
		}
	}
	return max(values, 1)
}

// exprDomain is domain for an expression.
func (e *Estimator) exprDomain(expr plan.Expr, of Estimate) float64 {
	if c, ok := expr.(*plan.Column); ok {
		return e.domain(c.ID, of)
	}
	if expr.Type().Kind == types.Bool {
		return 2
	}
	values, _ := e.jointDomain(plan.ColumnsOf(expr).List(), of)
	return values
}

// jointDomain is domain for several columns, of which those of one table have
// no more combinations than it has rows. isKey says they include a primary key.
func (e *Estimator) jointDomain(ids []plan.ColumnID, of Estimate) (values float64, isKey bool) {
	values = 1
	for i, id := range ids {
		scan := e.column(id).scan
		sameScan := func(other plan.ColumnID) bool { return e.column(other).scan == scan }
		switch {
		case scan == nil:
			values *= e.domain(id, of)
		case !slices.ContainsFunc(ids[:i], sameScan):
			combinations, coversKey := e.tableDomain(scan, ids[i:], of)
			values, isKey = values*combinations, isKey || coversKey
		}
	}
	return min(values, maxRows), isKey
}

func (e *Estimator) tableDomain(scan *plan.Scan, ids []plan.ColumnID, of Estimate) (values float64, coversKey bool) {
	values, rows, keyColumns := 1.0, e.tableRows(scan.Table), 0
	// Texts of one table, such as a brand and its category, tend to go together.
	texts, widest := 1.0, 1.0
	for _, id := range ids {
		c := e.column(id)
		if c.scan != scan {
			continue
		}
		domain := e.domain(id, of)
		rows *= min(c.skew*domain/c.distinct, 1)
		switch {
		case slices.Contains(scan.Table.Key, c.stored):
			values, keyColumns = values*domain, keyColumns+1
		case c.isText:
			texts, widest = texts*domain, max(widest, domain)
		default:
			values *= domain
		}
	}
	values *= math.Sqrt(texts * widest)
	return max(min(values, rows), 1), keyColumns > 0 && keyColumns >= len(scan.Table.Key)
}

// distinct returns how many combinations of the columns occur.
func (e *Estimator) distinct(ids []plan.ColumnID, of Estimate) float64 {
	values, _ := e.jointDomain(ids, of)
	if values >= of.Rows {
		return of.Rows
	}
	return values * -math.Expm1(-of.Rows/values)
}
