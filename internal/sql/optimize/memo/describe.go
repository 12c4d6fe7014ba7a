package memo

import (
	"fmt"
	"math"
	"strings"

	"github.com/terrace/terrace/internal/sql/plan"
)

// Describe returns lines that show each group that was costed, with its members
// and its winner for each requirement.
func (m *Memo) Describe() []string {
	var lines []string
	for _, g := range m.groups {
		if len(g.winners) == 0 {
			continue
		}
		heading := fmt.Sprintf("G%d:%s", g.id, m.figure(" rows=%.0f", g.shape.Rows))
		if !math.IsInf(g.MaxRows, 1) {
			heading += fmt.Sprintf(" bound=%.0f", g.MaxRows)
		}
		lines = append(lines, heading)
		for _, mem := range g.members {
			lines = append(lines, "  member: "+m.describeMember(mem, nil))
		}
		for _, w := range g.winners {
			lines = append(lines, "  winner "+m.describeRequired(w.required)+": "+m.describeChoice(g, w.choice))
		}
	}
	return lines
}

func (m *Memo) describeChoice(g *group, c choice) string {
	if math.IsInf(c.cost, 1) {
		return "none"
	}
	price, name := m.figure(" cost=%.0f", c.cost), "enforcer"
	if c.member != nil {
		return m.describeMember(c.member, c.asked) + price
	} else if c.exchange != nil {
		name = "exchange"
	}
	return fmt.Sprintf("%s (G%d %s)%s", name, g.id, m.describeRequired(c.asked[0]), price)
}

// figure formats an estimate, unless it would tell of hidden rows.
func (m *Memo) figure(format string, value float64) string {
	if m.factory.HasBarrier() {
		return ""
	}
	return fmt.Sprintf(format, value)
}

func (m *Memo) describeRequired(want required) string {
	keys := make([]string, len(want.order))
	for i, key := range want.order {
		keys[i] = m.columns.Label(key.Column, true) + key.Modifiers()
	}
	text := strings.Join(keys, ", ")
	if text == "" {
		text = "any order"
	}
	if want.share < 1 {
		text += m.figure("; first %.2g%%", 100*want.share)
	}
	if m.placement != (Placement{}) {
		text += "; " + want.distribution.String()
	}
	return "[" + text + "]"
}

func (m *Memo) describeMember(mem *member, asked []required) string {
	inputs := make([]string, len(mem.inputs))
	for i, input := range mem.inputs {
		inputs[i] = fmt.Sprintf("G%d", input.id)
		if asked != nil {
			want := asked[i]
			want.order = input.Reduce(want.order)
			inputs[i] += " " + m.describeRequired(want)
		}
	}
	if len(inputs) == 0 {
		return memberName(mem.op)
	}
	return memberName(mem.op) + " (" + strings.Join(inputs, ", ") + ")"
}

func memberName(op plan.Operator) string {
	switch op := op.(type) {
	case *plan.Scan:
		return [...]string{"scan ", "forward scan ", "backward scan "}[op.Direction] + strings.TrimSpace(op.Table.Name+" "+op.IndexName)
	case *plan.MergeJoin:
		return strings.ToLower(op.Kind.String()) + " merge join"
	case *plan.LookupJoin:
		return strings.ToLower(op.Kind.String()) + " lookup join"
	case *plan.HashJoin:
		return strings.ToLower(op.Kind.String()) + " hash join"
	case *plan.Aggregate:
		if op.Streaming {
			return "streaming aggregate"
		}
	case *plan.Sort:
		return "order by"
	case *plan.TopN:
		return fmt.Sprintf("limited enforcer over %d ordered keys", op.Sorted)
	case *plan.UnionAll:
		return "union all"
	}
	return strings.ToLower(strings.TrimPrefix(fmt.Sprintf("%T", op), "*plan."))
}
