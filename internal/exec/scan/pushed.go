package scan

import (
	"github.com/terrace/terrace/internal/eval"
	"github.com/terrace/terrace/internal/exec/flow"
	"github.com/terrace/terrace/internal/kernel"
	"github.com/terrace/terrace/internal/sql/plan"
	"github.com/terrace/terrace/internal/vector"
)

// KeyFilter is a join's filter on one of a scan's columns.
type KeyFilter struct {
	Column plan.ColumnID
	Filter *flow.KeyFilter
}

// Pushed is what the operators above a scan tell it at run time.
type Pushed struct {
	Keys []KeyFilter
	// Bar, unless nil, is a top-N's on BarColumn.
	Bar       *flow.Bar
	BarColumn plan.ColumnID
}

// joinTest applies a key filter, for as long as it drops enough rows to pay.
type joinTest struct {
	*flow.KeyFilter
	column       int
	interval     eval.Interval
	seen, passed int
}

// barTest applies a top-N's bar.
type barTest struct {
	column int
	// open is a copy of what from points to.
	from *eval.Interval
	open eval.Interval
}

// trialRows is how many rows a key filter sees before it is judged.
const trialRows = 4 * vector.BlockRows

func (j *joinTest) pays() bool { return j.Set != nil && (j.seen < trialRows || j.passed < j.seen*7/8) }

// barred returns the values that the top-N above still takes, or nil for all.
func (v *sieve) barred() *eval.Interval {
	bar := v.scan.pushed.Bar
	if bar == nil || v.columns[v.bar.column].pending != nil || bar.NullsPass && v.columns[v.bar.column].Values.Nulls() != nil {
		return nil
	}
	open := bar.Open.Load()
	if open == nil {
		return nil
	}
	if open != v.bar.from {
		v.bar.from, v.bar.open = open, *open
	}
	return &v.bar.open
}

func (v *sieve) keepJoinable(mask vector.Bitmap) {
	for i := range v.joins {
		j := &v.joins[i]
		keys := v.block.Columns[j.column]
		if !j.pays() {
			keys.KeepBetween(mask, j.Lo, j.Hi)
			continue
		}
		j.seen += kernel.Count(mask)
		keys.KeepMembers(mask, j.Lo, j.Set)
		j.passed += kernel.Count(mask)
	}
}
