package bind

import (
	"slices"

	"github.com/terrace/terrace/internal/catalog"
	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/sql/parse"
	"github.com/terrace/terrace/internal/sql/plan"
	"github.com/terrace/terrace/internal/types"
)

// merger binds a MERGE, as a join whose every row is given the number of the
// WHEN clause that it takes.
type merger struct {
	*writer
	whens []parse.MergeWhen
	// scopes holds, for each parse.Match, what its clauses see.
	scopes [3]*scope
	// matches holds, for each one-sided parse.Match, its test of a row, or nil.
	matches [3]plan.Expr
	taken   plan.Expr
}

func (w *writer) merge(s *parse.Merge) {
	w.plan.Command = plan.MergeCommand
	m := merger{writer: w, whens: s.Whens}
	checkReachable(s.Whens)
	rowID, others := m.join(s)
	m.taken = w.compute("clause", m.choice()).expr
	w.node = w.b.filter(w.node, notNull(m.taken))
	w.result = w.row(m.values())
	action := w.compute("action", m.byCommand(func(c plan.Command) plan.Expr { return bigint(int64(c)) }))
	w.plan.RowID, w.plan.Action = w.yield(rowID), w.yield(action)
	if s.Returning != nil {
		m.returning(action.expr, rowID, others)
	}
	for _, when := range s.Whens {
		if command, acts := commandOf(when); !acts {
			w.target.access.needs |= catalog.Select
		} else if command == plan.DeleteCommand {
			w.target.access.needs |= catalog.Delete
		}
	}
	m.secure(action.expr)
}

func checkReachable(whens []parse.MergeWhen) {
	var closed [3]bool
	for _, when := range whens {
		if closed[when.Match] {
			panic(pgerr.New(pgerr.SyntaxError, "unreachable WHEN clause specified after unconditional WHEN clause"))
		}
		closed[when.Match] = when.Condition == nil
	}
}

// commandOf returns what a clause does, if it does anything.
func commandOf(when parse.MergeWhen) (plan.Command, bool) {
	switch {
	case when.Insert != nil:
		return plan.InsertCommand, true
	case when.Delete:
		return plan.DeleteCommand, true
	}
	return plan.UpdateCommand, when.Set != nil
}

func (m *merger) actsOn(match parse.Match) bool {
	return slices.ContainsFunc(m.whens, func(when parse.MergeWhen) bool {
		_, acts := commandOf(when)
		return acts && when.Match == match
	})
}

// join keeps the unmatched rows of each side on which some clause acts.
func (m *merger) join(s *parse.Merge) (rowID field, others []*rangeVar) {
	target, rowID := m.scanTarget()
	m.node = m.b.from(m.scope, []parse.FromItem{s.Source})
	others = m.scope.ranges
	if slices.ContainsFunc(others, func(r *rangeVar) bool { return r.name == m.target.name }) {
		panic(pgerr.New(pgerr.DuplicateAlias, `name "%s" specified more than once`, m.target.name).
			WithDetail("The name is used both as MERGE target table and data source."))
	}
	both := m.scope.seeing(append(slices.Clip(others), m.target))
	m.scopes = [...]*scope{
		parse.Matched: both, parse.SourceOnly: m.scope.seeing(others), parse.TargetOnly: m.scope.seeing([]*rangeVar{m.target}),
	}
	op := &plan.Join{On: conjuncts(within(both, "JOIN conditions", func() plan.Expr { return m.b.condition(both, "JOIN/ON", s.On) }))}
	if m.actsOn(parse.TargetOnly) {
		op.Kind, m.matches[parse.TargetOnly] = plan.RightJoin, &plan.IsNull{Input: m.compute("present", plan.Bool(true)).expr}
	}
	if m.actsOn(parse.SourceOnly) {
		m.matches[parse.SourceOnly] = &plan.IsNull{Input: rowID.expr}
		if op.Kind == plan.RightJoin {
			op.Kind = plan.FullJoin
		} else {
			op.Kind = plan.LeftJoin
		}
	}
	m.node = plan.NewNode(op, m.node, target)
	return rowID, others
}

// choice returns the number of the clause that a row takes, or NULL if that
// does nothing.
func (m *merger) choice() plan.Expr {
	none := null(one.Of)
	var arms [3][]plan.Arm
	for n, when := range m.whens {
		s, arm := m.scopes[when.Match], plan.Arm{When: plan.Bool(true), Then: none}
		if when.Condition != nil {
			arm.When = within(s, "MERGE WHEN conditions", func() plan.Expr { return m.b.condition(s, "WHEN", when.Condition) })
			m.node = m.b.supply(m.node, arm.When)
		}
		if _, acts := commandOf(when); acts {
			arm.Then = bigint(int64(n))
		}
		arms[when.Match] = append(arms[when.Match], arm)
	}
	choice := firstOf(arms[parse.Matched], none)
	for match, test := range m.matches {
		if test != nil {
			choice = ifElse(test, firstOf(arms[match], none), choice)
		}
	}
	return choice
}

func firstOf(arms []plan.Arm, otherwise plan.Expr) plan.Expr {
	if len(arms) == 0 {
		return otherwise
	}
	return &plan.Case{Arms: arms, Else: otherwise, Of: otherwise.Type()}
}

func (m *merger) takes(clause int) plan.Expr {
	return &plan.Compare{Op: plan.Eq, Left: m.taken, Right: bigint(int64(clause))}
}

// values returns the new row, which for one to delete is the old one.
func (m *merger) values() []plan.Expr {
	arms := make([][]plan.Arm, len(m.table.Columns))
	for n, when := range m.whens {
		var values []plan.Expr
		if s := m.scopes[when.Match]; when.Insert != nil {
			values = m.insertion(when.Insert).oneRow(s)
		} else if when.Set != nil {
			set := m.setList(s, when.Set)
			m.joinRows(set, m.takes(n))
			values, m.plan.Assigned = set.values, set.assigned(m.table, m.plan.Assigned)
		}
		for i, value := range values {
			if value != nil {
				arms[i] = append(arms[i], plan.Arm{When: m.takes(n), Then: value})
			}
		}
	}
	values := make([]plan.Expr, len(arms))
	for i, old := range m.target.fields {
		values[i] = firstOf(arms[i], old.expr)
	}
	return values
}

// byCommand returns, for each row, a value of the command that is applied to it.
func (m *merger) byCommand(value func(plan.Command) plan.Expr) plan.Expr {
	var arms []plan.Arm
	for n, when := range m.whens {
		if command, acts := commandOf(when); acts && command != plan.UpdateCommand {
			arms = append(arms, plan.Arm{When: m.takes(n), Then: value(command)})
		}
	}
	return firstOf(arms, value(plan.UpdateCommand))
}

func isCommand(action plan.Expr, c plan.Command) plan.Expr {
	return &plan.Compare{Op: plan.Eq, Left: action, Right: bigint(int64(c))}
}

func (m *merger) returning(action plan.Expr, rowID field, others []*rangeVar) {
	deleted := isCommand(action, plan.DeleteCommand)
	remaining := m.nulls()
	for i, f := range m.newRow() {
		remaining[i] = ifElse(deleted, remaining[i], f.expr)
	}
	name := m.compute(mergeActionName, m.byCommand(func(c plan.Command) plan.Expr { return textConst(c.String()) }))
	m.b.mergeAction = func(at place) plan.Expr { return m.b.refer(m.scope.level, m.target, name.id(), at) }
	old := state{fields: m.target.fields, present: rowID.id()}
	present := m.compute("present", ifElse(deleted, null(plan.Boolean), plan.Bool(true)))
	m.writer.returning(states{old: old, new: state{fields: m.project(remaining), present: present.id()}, last: m.newRow()}, others, nil)
}

const mergeActionName = "merge_action"

func textConst(s string) plan.Expr {
	return &plan.Const{Value: types.TextValue(s), Of: types.Of(types.Text)}
}
