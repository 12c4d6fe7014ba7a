package wire

import (
	"reflect"
	"strings"

	"github.com/terrace/terrace/internal/catalog"
	"github.com/terrace/terrace/internal/sql/parse"
	"github.com/terrace/terrace/internal/sql/plan"
	"github.com/terrace/terrace/internal/types"
)

// The tables of this file are the schema. A field's number is its place in its
// list, from one, so lists only grow at the end, and "_" keeps a place that is no
// longer used. An older release ignores a new field: where that would change an
// answer, the operator needs a new number instead.

// choices numbers the operators and the expressions. Each is a message with one
// field, whose number tells which it is.
var choices = map[reflect.Type][]form{
	reflect.TypeFor[plan.Operator](): {
		1:  formOf[plan.Scan]("Table Columns Filter Divided Index Direction OrderedBy Derived"),
		2:  formOf[plan.Values]("Columns Rows"),
		3:  formOf[plan.Expand]("Calls Ordinal Outer"),
		4:  formOf[plan.Filter]("Conditions"),
		5:  formOf[plan.Project]("Computed"),
		6:  formOf[plan.Aggregate]("Keys Carried Aggregates Streaming"),
		7:  formOf[plan.Sort]("Keys"),
		8:  formOf[plan.TopN]("Keys Count Offset? Sorted"),
		9:  formOf[plan.Limit]("Count? Offset? PartitionBy"),
		10: formOf[plan.UnionAll]("Columns Sources Merge"),
		11: formOf[plan.With]("ID Columns AnyOrder"),
		12: formOf[plan.Shared]("ID Columns"),
		13: formOf[plan.Ensure]("Constants"),
		14: formOf[plan.HashJoin]("Kind Keys Residual Mark NullAware Unique LeftUnique Order"),
		15: formOf[plan.MergeJoin]("Kind Keys Residual Mark Unique Sorted"),
		16: formOf[plan.LookupJoin]("Kind Keys Residual Mark Unique"),
		17: formOf[plan.Window]("PartitionBy OrderBy Calls Top?"),
	},
	reflect.TypeFor[plan.Expr](): {
		1:  formOf[plan.Column]("ID Of"),
		2:  formOf[plan.Const]("Value Of"),
		3:  formOf[plan.Param]("Slot Of"),
		4:  formOf[plan.Call]("Fn Args Of Where Secret"),
		5:  formOf[plan.Compare]("Op Left Right"),
		6:  formOf[plan.And]("Terms"),
		7:  formOf[plan.Or]("Terms"),
		8:  formOf[plan.Not]("Input"),
		9:  formOf[plan.IsNull]("Input"),
		10: formOf[plan.In]("Input List"),
		11: formOf[plan.Case]("Arms Else Of"),
		12: formOf[plan.Coalesce]("Args Of"),
	},
}

// parts holds the other messages.
var parts = []form{
	formOf[fragment]("Root Columns Slots"),
	formOf[plan.Node]("Op Inputs Output Rows"),
	formOf[plan.Assignment]("ID Expr"),
	formOf[plan.Aggregation]("ID Fn Args Distinct Filter? Order Secret"),
	formOf[plan.ArgKey]("Arg Descending NullsFirst"),
	formOf[plan.SetCall]("Fn Args Columns Names Secret"),
	formOf[plan.WindowCall]("ID Func Args Aggregate? Filter? Frame Secret"),
	formOf[plan.Frame]("Unit Start End Exclude Value?"),
	formOf[plan.Bound]("Kind Offset? Target?"),
	formOf[plan.SortKey]("Column Descending NullsFirst"),
	formOf[plan.JoinKey]("Left Right NullsEqual"),
	formOf[plan.Arm]("When Then"),
	formOf[types.Type]("Kind Mod Enum?"),
	formOf[catalog.Table]("ID Name Columns Key SortKey Indexes"),
	formOf[catalog.Column]("ID Name Type NotNull Missing"),
	formOf[catalog.Index]("Columns Unique"),
	formOf[actuals]("Nodes"),
	formOf[plan.Actual]("Rows Time PeakMemory Segments SegmentsSkipped Blocks BlocksSkipped"),
}

// enumerations tells which values of each this release knows. They travel as their
// numbers, so a new one goes last.
var enumerations = map[reflect.Type]func(uint8) bool{
	reflect.TypeFor[types.Kind]():      func(n uint8) bool { return types.Kind(n).Valid() },
	reflect.TypeFor[plan.CompareOp]():  upTo(plan.Distinct),
	reflect.TypeFor[plan.JoinKind]():   upTo(plan.SingleJoin),
	reflect.TypeFor[plan.WindowFunc](): upTo(plan.OverFrame),
	reflect.TypeFor[parse.FrameUnit](): upTo(parse.Groups),
	reflect.TypeFor[parse.BoundKind](): upTo(parse.UnboundedFollowing),
	reflect.TypeFor[parse.Exclusion](): upTo(parse.ExcludeTies),
	reflect.TypeFor[plan.Direction]():  upTo(plan.Backward),
}

func upTo[T ~uint8](last T) func(uint8) bool { return func(n uint8) bool { return T(n) <= last } }

// A form is the message of a struct.
type form struct {
	of     reflect.Type
	fields []field
}

type field struct {
	// index is negative for a place that is not used.
	index int
	// required marks a pointer or an interface, unless "?" lets it be nil.
	required bool
}

func formOf[T any](names string) form {
	f := form{of: reflect.TypeFor[T]()}
	for name := range strings.FieldsSeq(names) {
		if name == "_" {
			f.fields = append(f.fields, field{index: -1})
			continue
		}
		name, optional := strings.CutSuffix(name, "?")
		declared, _ := f.of.FieldByName(name)
		kind := declared.Type.Kind()
		f.fields = append(f.fields, field{declared.Index[0], !optional && (kind == reflect.Pointer || kind == reflect.Interface)})
	}
	return f
}

// forms holds every form by its struct, and numbers the number of each choice.
var forms, numbers = func() (map[reflect.Type]form, map[reflect.Type]int) {
	forms, numbers := map[reflect.Type]form{}, map[reflect.Type]int{}
	for _, f := range parts {
		forms[f.of] = f
	}
	for _, list := range choices {
		for number, f := range list {
			if f.of != nil {
				forms[f.of], numbers[f.of] = f, number
			}
		}
	}
	return forms, numbers
}()
