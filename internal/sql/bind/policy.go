package bind

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/terrace/terrace/internal/catalog"
	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/sql/parse"
	"github.com/terrace/terrace/internal/sql/plan"
	"github.com/terrace/terrace/internal/tenant"
)

// viewRole returns the role whose rights a view's query reads with. Under
// security_invoker that is the statement's, even within another's view.
func (b *binder) viewRole(view *catalog.Table) *tenant.Role {
	switch {
	case b.frame.role == nil:
		return nil
	case view.View.Invoker:
		return b.Role
	}
	return b.Roles.Get(view.Owner)
}

// isSecured reports whether the table's policies hold for the role.
func (a *access) isSecured() bool {
	return a.role != nil && a.role.IsBoundBy(a.table)
}

// rule is a condition that a row must pass: a restrictive policy or, with no
// name, any of the permissive ones.
type rule struct {
	name   string
	passes plan.Expr
}

// clause is the condition of a policy that applies.
type clause struct {
	policy *catalog.Policy
	text   *catalog.Definition
}

// clauses returns what applies to stored rows, or else to new ones, for a command.
func (a *access) clauses(command catalog.Privilege, isNew bool) (list []clause) {
	for i := range a.table.Policies {
		p := &a.table.Policies[i]
		text := p.Using
		if isNew && command != catalog.Select {
			text = cmp.Or(p.Check, p.Using)
		}
		if text != nil && p.Commands&command != 0 && slices.ContainsFunc(p.Roles, a.role.Has) {
			list = append(list, clause{policy: p, text: text})
		}
	}
	return list
}

// policies returns the rules for a row under each of some commands.
func (b *binder) policies(a *access, row []field, commands catalog.Privilege, isNew bool) (rules []rule) {
	var done []clause
	for _, command := range [...]catalog.Privilege{catalog.Insert, catalog.Update, catalog.Delete, catalog.Select} {
		if commands&command == 0 {
			continue
		}
		if clauses := a.clauses(command, isNew); rules == nil || !slices.Equal(clauses, done) {
			rules, done = append(rules, b.rules(a, row, clauses)...), clauses
		}
	}
	return rules
}

func (b *binder) rules(a *access, row []field, clauses []clause) []rule {
	rules := []rule{{passes: plan.Bool(false)}}
	if !slices.ContainsFunc(clauses, func(c clause) bool { return !c.policy.Restrictive }) {
		return rules
	}
	var permissive []plan.Expr
	for _, c := range clauses {
		if passes := b.policy(a, row, c); c.policy.Restrictive {
			rules = append(rules, rule{name: c.policy.Name, passes: passes})
		} else {
			permissive = append(permissive, passes)
		}
	}
	rules[0].passes = or(permissive...)
	return rules
}

// policy binds a clause. It needs no privilege for the row, but its subqueries
// read with the rights of the role that it is applied to.
func (b *binder) policy(a *access, row []field, c clause) (passes plan.Expr) {
	if len(c.text.References) > 1 && b.frame.isWithin(a.table) {
		panic(pgerr.New(pgerr.InvalidObjectDefinition, `infinite recursion detected in policy for relation "%s"`, a.table.Name))
	}
	f := frame{table: a.table, kept: c.text, role: a.role, where: fmt.Sprintf(`policy "%s" of table "%s"`, c.policy.Name, a.table.Name)}
	b.inFrame(f, func(syntax parse.Expr) {
		reference := &c.text.References[0]
		own := b.access(a.table, reference)
		v := own.expose(reference.Name, row)
		own.role, v.schema = nil, reference.Schema
		passes = b.policyCondition(v, syntax)
	})
	return passes
}

func (b *binder) policyCondition(row *rangeVar, syntax parse.Expr) plan.Expr {
	s, mark := b.open(nil), len(b.refs)
	s.ranges = []*rangeVar{row}
	s.level.ranges = s.ranges
	defer b.forget(s.level, mark)
	return within(s, "policy expressions", func() plan.Expr { return b.condition(s, "POLICY", syntax) })
}

// behind returns the rows of a scan that pass some rules, and hides the others.
func (b *binder) behind(scan *plan.Node, rules []rule) *plan.Node {
	if rules == nil {
		return scan
	}
	terms := make([]plan.Expr, len(rules))
	for i, r := range rules {
		terms[i] = r.passes
	}
	return plan.NewNode(&plan.Barrier{}, b.filter(scan, and(terms...)))
}

// asChecks returns rules for which failing is an error.
func asChecks(rules []rule) (checks []plan.Check) {
	for _, r := range rules {
		violated := &plan.Compare{Op: plan.Distinct, Left: r.passes, Right: plan.Bool(true)}
		checks = append(checks, plan.Check{Name: r.name, Policy: true, Violated: violated})
	}
	return checks
}
