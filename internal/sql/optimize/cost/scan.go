package cost

import (
	"slices"

	"github.com/terrace/terrace/internal/sql/optimize/props"
	"github.com/terrace/terrace/internal/sql/plan"
)

// Scan returns the work of a physical scan in no order.
func (e *Estimator) Scan(op *plan.Scan, result Shape) Work {
	table, sought := Estimate{Rows: e.tableRows(op.Table)}, Sought(op)
	rows := table.Rows * e.Selectivity(table, sought...)
	work := Work{Flowing: rows*compareCost + result.Rows*result.Columns*gatherCost}
	if op.Index != nil {
		work.Upfront = seekCost * runs
		work.Flowing += rows * fetchCost * (result.Columns + float64(len(op.Filter)-len(sought)))
	}
	for _, c := range op.Filter {
		if !slices.Contains(sought, c) {
			work.Flowing += rows * perRow(c)
			rows *= e.Selectivity(table, c)
		}
	}
	return work
}

// OrderedScan returns the work of the same scan in the order of its key.
func OrderedScan(unordered Work, result Shape) Work {
	return Work{Upfront: unordered.Upfront + mergeSetup, Flowing: unordered.Flowing + result.Rows*orderedCost}.Serial()
}

// Sought returns the conditions of a scan that a binary search on its key answers.
func Sought(op *plan.Scan) []plan.Expr {
	var sought []plan.Expr
	for _, id := range props.ScanKey(op) {
		fixed := false
		for _, c := range op.Filter {
			if props.Fixes(c, id) {
				sought, fixed = append(sought, c), true
			} else if bounded, _, _ := bound(c); bounded == id {
				sought = append(sought, c)
			}
		}
		if !fixed {
			break
		}
	}
	return sought
}
