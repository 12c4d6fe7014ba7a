package explain

import (
	"fmt"
	"strings"

	"github.com/terrace/terrace/internal/sql/parse"
	"github.com/terrace/terrace/internal/sql/plan"
)

func (d *describer) window(op *plan.Window) *item {
	return &item{
		Type: "Window", Partitions: d.columns(op.PartitionBy), Order: d.order(op.OrderBy),
		Computes: join(op.Calls, ", ", d.windowCall), Count: d.expr(op.Top),
	}
}

func (d *describer) windowCall(c plan.WindowCall) string {
	text := fmt.Sprintf("%s := %s(%s)", d.column(c.ID), c.Name(), d.list(c.Args))
	if c.Func == plan.OverFrame {
		text = d.aggregation(c.Aggregation())
	}
	if frame := c.Frame; c.Func.HasFrame() {
		text += fmt.Sprintf(" %s BETWEEN %s AND %s", frame.Unit, d.bound(frame.Start), d.bound(frame.End))
		if frame.Exclude != parse.ExcludeNoOthers {
			text += " EXCLUDE " + frame.Exclude.String()
		}
	}
	return text
}

func (d *describer) bound(b plan.Bound) string {
	return strings.TrimSpace(d.expr(b.Offset) + " " + b.Kind.String())
}
