package normalize

import "github.com/terrace/terrace/internal/sql/plan"

// withoutFinals leaves as running values those aggregates of groups, such as an
// average, that are not read within rel or by its reader. It returns what finishes
// them, which a limit then does for few rows.
func (f *Factory) withoutFinals(rel *Rel, read plan.ColumnSet) (*Rel, []plan.Assignment) {
	var finals []plan.Assignment
	switch op := rel.Op.(type) {
	case *plan.Filter, *plan.Project:
		input, finals := f.withoutFinals(rel.Inputs[0], read.Union(plan.Reads(op)))
		if len(finals) > 0 {
			return f.node(op, input), finals
		}
	case *plan.Aggregate:
		waits := func(a plan.Aggregation) bool {
			return len(op.Keys) > 0 && a.Fn.Aggregate.Final != nil && a.Splits() && !read.Has(a.ID) && !plan.IsVolatile(&plan.And{Terms: a.Filtered()})
		}
		d := &division{Factory: f, below: kept(op.Aggregates, func(a plan.Aggregation) bool { return !waits(a) })}
		for _, a := range kept(op.Aggregates, waits) {
			finals = append(finals, plan.Assignment{ID: a.ID, Expr: f.fromParts(a, func(part plan.Aggregation) plan.Expr { return f.ref(d.lower(part)) })})
		}
		if len(finals) > 0 {
			return f.node(&plan.Aggregate{Keys: op.Keys, Carried: op.Carried, Aggregates: d.below}, rel.Inputs[0]), finals
		}
	}
	return rel, nil
}
