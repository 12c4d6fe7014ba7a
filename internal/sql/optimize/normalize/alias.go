package normalize

import (
	"cmp"

	"github.com/terrace/terrace/internal/sql/plan"
)

// withoutRenames returns the assignments that compute something. One that only
// renames a column makes an alias, which is resolved wherever the binder's tree
// reads it, so that a view or a CTE leaves no operator behind.
func (f *Factory) withoutRenames(computed []plan.Assignment, input *Rel) []plan.Assignment {
	return kept(computed, func(a plan.Assignment) bool {
		c, ok := a.Expr.(*plan.Column)
		if ok = ok && input.Columns.Has(c.ID) && f.columns.Type(c.ID) == f.columns.Type(a.ID); ok {
			f.aliases[a.ID] = c.ID
		}
		return !ok
	})
}

func (f *Factory) resolve(id plan.ColumnID) plan.ColumnID { return cmp.Or(f.aliases[id], id) }

func (f *Factory) resolveAll(ids []plan.ColumnID) []plan.ColumnID { return mapped(ids, f.resolve) }

func (f *Factory) resolveOrder(keys []plan.SortKey) []plan.SortKey {
	return mapped(keys, func(key plan.SortKey) plan.SortKey {
		key.Column = f.resolve(key.Column)
		return key
	})
}

// restoreNames gives a relation those of the needed columns that are aliases.
func (f *Factory) restoreNames(rel *Rel, needed plan.ColumnSet) *Rel {
	missing := needed.Minus(rel.Columns).List()
	return f.project(rel, assign(missing, mapped(f.resolveAll(missing), f.ref))...)
}
