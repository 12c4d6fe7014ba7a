// Package optimize turns a logical plan into a physical one.
package optimize

import (
	"context"

	"github.com/terrace/terrace/internal/catalog"
	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/sql/function"
	"github.com/terrace/terrace/internal/sql/plan"
)

// Stats describes the data of tables.
type Stats interface {
	Rows(table *catalog.Table) float64
	Column(table *catalog.Table, column catalog.ColumnID) catalog.ColumnStats
}

// Options is what planning may know beyond the query.
type Options struct {
	Stats Stats
	Env   *function.Env
	Memo  bool
}

// Result is a planned query.
type Result struct {
	Query *plan.Query
	Memo  []string
}

// Query plans q.
func Query(context.Context, *plan.Query, Options) (Result, error) {
	return Result{}, pgerr.Unsupported("planning")
}
