package explain

import (
	"strings"

	"github.com/terrace/terrace/internal/sql/plan"
)

func (d *describer) apply(op *plan.Apply) *item {
	filled := make([]string, len(op.Slots))
	for i, slot := range op.Slots {
		filled[i] = letName(slot) + " := " + d.column(op.Columns[i])
	}
	return &item{Type: "Apply", Computes: strings.Join(filled, ", ")}
}
