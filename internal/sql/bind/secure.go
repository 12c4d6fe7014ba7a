package bind

import (
	"slices"

	"github.com/terrace/terrace/internal/catalog"
	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/sql/plan"
)

// commands returns the commands whose policies hold for one of the statement's.
// Those of SELECT do if it reads the table, so its text must all be bound.
func (w *writer) commands(own catalog.Privilege) catalog.Privilege {
	return own | w.target.access.needs&catalog.Select
}

// targetRules returns the rules for a row of the table; none if it is not secured.
func (w *writer) targetRules(row []field, commands catalog.Privilege, isNew bool) []rule {
	if a := w.target.access; a.isSecured() {
		return w.b.policies(a, row, commands, isNew)
	}
	return nil
}

// hideStored keeps the rows that some commands may not touch from the statement.
func (w *writer) hideStored(commands catalog.Privilege) {
	if rules := w.targetRules(w.target.row, commands, false); rules != nil {
		*w.storedRows = *w.b.behind(plan.NewNode(w.storedRows.Op), rules)
	}
}

// rowChecks returns the constraints on a new row, and some commands' policies.
func (w *writer) rowChecks(commands catalog.Privilege) plan.Checks {
	if len(w.table.Checks) == 0 && !w.target.access.isSecured() {
		return plan.Checks{}
	}
	row := w.b.tableRange(w.table, w.table.Name, nowhere)
	return plan.Checks{Row: idsOf(row.fields), List: append(asChecks(w.targetRules(row.fields, commands, true)), w.b.constraints(row)...)}
}

func (w *writer) hasSubquery(checks []plan.Check) bool {
	return slices.ContainsFunc(checks, func(c plan.Check) bool { return w.b.needsOperators(c.Violated) })
}

// testInSource leaves to the source, which holds the row, the checks that only
// a query can make.
func (w *writer) testInSource(checks plan.Checks, row []field) plan.Checks {
	if !w.hasSubquery(checks.List) {
		return checks
	}
	w.needSource()
	w.node = plan.NewNode(renaming(checks.Row, row), w.node)
	for i, c := range checks.List {
		if w.b.needsOperators(c.Violated) {
			checks.List[i].Violated = w.overResult(c.Violated)
		}
	}
	return checks
}

func (w *writer) needSource() {
	if w.node == nil {
		panic(pgerr.Unsupported("COPY FROM under a policy that has a subquery").WithHint("Use INSERT statements instead."))
	}
}

// newRowChecks returns the checks of the row that the result begins with.
func (w *writer) newRowChecks(commands catalog.Privilege) plan.Checks {
	return w.testInSource(w.rowChecks(commands), w.newRow())
}

// rewriting is what a command needs to write over a row that it meets by its key.
const rewriting = catalog.Update | catalog.Select

// guards returns the checks of a stored row that is in conflict. If the source
// has looked it up behind its rules, found says whether it was there to see.
func (w *writer) guards(rules []rule, found plan.Expr) (existing []field, guards []plan.Check) {
	if found == nil {
		return w.target.row, asChecks(rules)
	}
	existing = w.b.copies(w.target.name, w.target.row)
	if w.hasSubquery(asChecks(rules)) {
		return existing, []plan.Check{{Policy: true, Violated: w.overResult(&plan.Not{Input: found})}}
	}
	return existing, asChecks(w.targetRules(existing, rewriting, false))
}

// replace makes a plain write to an upsert table need, for each row that it
// replaces, what ON CONFLICT DO UPDATE would. With lookUp, the source reads that row.
func (w *writer) replace(lookUp bool) {
	rules := w.targetRules(w.target.row, rewriting, false)
	var found plan.Expr
	if lookUp || w.hasSubquery(asChecks(rules)) {
		w.needSource()
		found = w.joinStored(w.table.Key, rules)
	}
	if denied := w.replacing().check(); denied != nil || rules != nil {
		existing, guards := w.guards(rules, found)
		w.plan.Replace = &plan.Replace{Existing: idsOf(existing), Guards: guards, Denied: denied}
	}
	if rules != nil {
		w.plan.UpdateChecks = w.newRowChecks(rewriting)
	}
}

// replacing returns the access that sets each column but the key's to EXCLUDED's.
func (w *writer) replacing() *access {
	a := &access{table: w.table, frame: w.b.frame, role: w.b.Role, needs: rewriting}
	for i, c := range w.table.Columns {
		u := use{position: i, needs: rewriting}
		if slices.Contains(w.table.Key, c.ID) {
			u.needs = catalog.Select
		}
		a.uses = append(a.uses, u)
	}
	return a
}

// isHidden reports whether there is any of the table that its writer may not read.
func (e *Env) isHidden(table *catalog.Table) bool {
	unreadable := func(c catalog.Column) bool { return !e.Role.CanColumn(table, &c, catalog.Select) }
	return e.Role != nil && (e.Role.IsBoundBy(table) || slices.ContainsFunc(table.Columns, unreadable))
}

// secure applies to a MERGE the policies of each command that it has. Only those
// of SELECT hide rows; to act on a row against the others is an error.
func (m *merger) secure(action plan.Expr) {
	a := m.target.access
	m.hideStored(m.commands(0))
	for _, c := range [...]struct {
		privilege catalog.Privilege
		command   plan.Command
	}{{catalog.Update, plan.UpdateCommand}, {catalog.Delete, plan.DeleteCommand}} {
		if a.needs&c.privilege == 0 {
			continue
		}
		for _, guard := range asChecks(m.targetRules(m.target.row, c.privilege, false)) {
			guard.Violated = m.overResult(ifElse(isCommand(action, c.command), guard.Violated, plan.Bool(false)))
			m.plan.Guards = append(m.plan.Guards, guard)
		}
	}
	inserting := a.needs & catalog.Insert
	if inserting != 0 && m.head.Returning != nil {
		inserting = m.commands(inserting)
	}
	m.plan.Checks = m.newRowChecks(inserting)
	if a.isSecured() && a.needs&catalog.Update != 0 {
		m.plan.UpdateChecks = m.newRowChecks(m.commands(catalog.Update))
	}
}
