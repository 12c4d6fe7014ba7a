package sort

import (
	"slices"
	gosort "sort"

	"github.com/terrace/terrace/internal/exec/flow"
	"github.com/terrace/terrace/internal/sql/plan"
	"github.com/terrace/terrace/internal/vector"
)

// Partitions is what a reader of sorted rows says of how it divides them.
type Partitions struct {
	// Whole asks that each morsel hold all or none of the rows that agree on By.
	Whole bool
	// By are columns whose equal rows the order brings together.
	By []plan.ColumnID
	// Top, unless nil, is a constant bigint. It allows a row to be left out if so
	// many of its partition come before it by the key First.
	Top   plan.Expr
	First plan.SortKey
}

// cutNear returns the first place in the permutation, from at on, where a morsel may end.
func (s *Sort) cutNear(at int) int {
	if at = min(at, len(s.permutation)); at == 0 || !s.partitions.Whole {
		return at
	}
	last := int(s.permutation[at-1])
	return at + gosort.Search(len(s.permutation)-at, func(n int) bool {
		return slices.ContainsFunc(s.by, func(column int) bool {
			values := s.rows.Columns[column]
			return vector.Compare(values, int(s.permutation[at+n]), values, last) != 0
		})
	})
}

// morsel returns the places in the permutation that a morsel covers.
func (s *Sort) morsel(number int) (from, to int) {
	return s.cutNear(number * flow.MorselRows), s.cutNear((number + 1) * flow.MorselRows)
}
