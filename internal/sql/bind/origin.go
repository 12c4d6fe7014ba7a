package bind

import "github.com/terrace/terrace/internal/sql/plan"

// origins returns, for each column of the plan that is one of a table or a view,
// which that is. A view hides the tables under it.
func (b *binder) origins() map[plan.ColumnID]plan.TableColumn {
	found := map[plan.ColumnID]plan.TableColumn{}
	for _, a := range b.accesses {
		for i := 0; i < len(a.row) && a.frame.isStatement(); i++ {
			if column, ok := a.row[i].expr.(*plan.Column); ok {
				found[column.ID] = plan.TableColumn{Table: a.table.ID.OID(), Column: int16(a.table.Columns[i].ID)}
			}
		}
	}
	return found
}
