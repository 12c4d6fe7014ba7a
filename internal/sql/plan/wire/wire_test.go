package wire

import (
	"bytes"
	"errors"
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"

	"google.golang.org/protobuf/encoding/protowire"

	"github.com/terrace/terrace/internal/catalog"
	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/sql/function"
	"github.com/terrace/terrace/internal/sql/plan"
	"github.com/terrace/terrace/internal/types"
)

var bigint, text = types.Of(types.Int8), types.Of(types.Text)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func call(name string, args ...plan.Expr) plan.Expr {
	given := make([]types.Type, len(args))
	for i, arg := range args {
		given[i] = arg.Type()
	}
	fn := must(function.Resolve(name, given))
	return &plan.Call{Fn: fn, Args: args, Of: types.Of(fn.Result)}
}

// example is a sum over a scan, with its parts at hand for a test to change.
type example struct {
	root    *plan.Node
	scan    *plan.Scan
	columns *plan.Columns
}

func newExample() example {
	columns := new(plan.Columns)
	n, s, sum := columns.Add(plan.ColumnInfo{Type: bigint}), columns.Add(plan.ColumnInfo{Type: text}), columns.Add(plan.ColumnInfo{Type: bigint})
	table := &catalog.Table{ID: 9, Name: "t", SortKey: []catalog.ColumnID{1}, Columns: []catalog.Column{
		{ID: 1, Name: "n", Type: bigint, NotNull: true}, {ID: 4, Name: "s", Type: text, Missing: types.TextValue("")},
	}}
	scan := &plan.Scan{Table: table, Columns: []plan.ColumnID{n, s}, Divided: true, Filter: []plan.Expr{
		&plan.Compare{Op: plan.Gt, Left: call("abs", columns.Ref(n)), Right: &plan.Const{Value: types.IntValue(-1), Of: bigint}},
	}}
	aggregate := &plan.Aggregate{Keys: []plan.ColumnID{s}, Aggregates: []plan.Aggregation{{ID: sum, Fn: function.Max, Args: []plan.Expr{columns.Ref(n)}}}}
	input := &plan.Node{Op: scan, Output: scan.Columns, Rows: 100}
	return example{&plan.Node{Op: aggregate, Inputs: []*plan.Node{input}, Output: []plan.ColumnID{sum, s}, Rows: 5}, scan, columns}
}

func (x example) bytes() []byte { return must(Encode(x.root, x.columns)).Bytes }

// within returns a message with f applied to the one that a path of fields leads to.
func within(b []byte, f func([]byte) []byte, path ...protowire.Number) []byte {
	if len(path) == 0 {
		return f(slices.Clone(b))
	}
	for at := 0; ; {
		number, _, size := protowire.ConsumeField(b[at:])
		if number == path[0] {
			_, _, tag := protowire.ConsumeTag(b[at:])
			inner, _ := protowire.ConsumeBytes(b[at+tag:])
			return slices.Concat(protowire.AppendBytes(slices.Clone(b[:at+tag]), within(inner, f, path[1:]...)), b[at+size:])
		}
		at += size
	}
}

func TestFragmentArrivesAsSent(t *testing.T) {
	for _, predicate := range []bool{true, false} {
		x := newExample()
		if !predicate {
			x.scan.Filter = nil
		}
		q := must(Decode(x.bytes()))
		if !reflect.DeepEqual(q.Root, x.root) {
			t.Errorf("got %+v, want %+v", q.Root.Inputs[0].Op, x.scan)
		}
		if want := []plan.ResultColumn{{ID: 3, Type: bigint}, {ID: 2, Type: text}}; !slices.Equal(q.Result, want) {
			t.Errorf("the result is %v, want %v", q.Result, want)
		}
	}
}

func TestUnknownFieldsAreIgnored(t *testing.T) {
	x := newExample()
	extend := func(b []byte) []byte {
		b = protowire.AppendString(protowire.AppendTag(appendVarint(b, 90, 1), 91, protowire.BytesType), "later")
		return protowire.AppendFixed32(protowire.AppendTag(b, 92, protowire.Fixed32Type), 1)
	}
	// This leads through the scan and its predicate to the value of a constant.
	path := []protowire.Number{1, 2, 1, 1, 3, 5, 3, 2, 1}
	for depth := range len(path) + 1 {
		if q, err := Decode(within(x.bytes(), extend, path[:depth]...)); err != nil || !reflect.DeepEqual(q.Root, x.root) {
			t.Errorf("at depth %d the fragment changed: %v", depth, err)
		}
	}
}

func TestWhatALaterReleaseAddsIsUnknown(t *testing.T) {
	b := newExample().bytes()
	other := func([]byte) []byte {
		return protowire.AppendBytes(protowire.AppendTag(nil, 99, protowire.BytesType), nil)
	}
	set := func(number protowire.Number) func([]byte) []byte {
		return func(b []byte) []byte { return appendVarint(b, number, 200) }
	}
	for name, changed := range map[string][]byte{
		"operator":   within(b, other, 1, 1),
		"expression": within(b, other, 1, 2, 1, 1, 3),
		"function":   bytes.Replace(b, []byte("abs("), []byte("sba("), 1),
		"aggregate":  bytes.Replace(b, []byte("max("), []byte("xam("), 1),
		"type":       within(b, set(1), 2),
	} {
		if _, err := Decode(changed); !errors.Is(err, ErrUnknown) {
			t.Errorf("%s: got %v, want ErrUnknown", name, err)
		}
	}
}

func TestMalformedFragmentsAreRefused(t *testing.T) {
	for name, spoil := range map[string]func(x example){
		"no input":           func(x example) { x.root.Inputs = nil },
		"no table":           func(x example) { x.scan.Table = nil },
		"no operand":         func(x example) { x.scan.Filter = []plan.Expr{&plan.Not{}} },
		"too few arguments":  func(x example) { x.scan.Filter[0].(*plan.Compare).Left.(*plan.Call).Args = nil },
		"undefined column":   func(x example) { x.root.Output = []plan.ColumnID{math.MaxInt32} },
		"negative column":    func(x example) { x.root.Output = []plan.ColumnID{-1} },
		"unread column":      func(x example) { x.root.Inputs[0].Output = nil },
		"column of no table": func(x example) { x.scan.Table.SortKey = []catalog.ColumnID{2} },
		"order past the key": func(x example) { x.scan.OrderedBy = 2 },
		"mistyped constant": func(x example) {
			x.scan.Filter = []plan.Expr{&plan.Const{Value: types.TextValue("t"), Of: plan.Boolean}}
		},
		"reader of no With": func(x example) { x.root.Inputs[0].Op = &plan.Shared{Columns: x.scan.Columns} },
	} {
		x := newExample()
		spoil(x)
		if _, err := Decode(x.bytes()); !pgerr.Is(err, pgerr.ProtocolViolation) {
			t.Errorf("%s: got %v, want a protocol violation", name, err)
		}
	}
}

func TestDepthIsLimited(t *testing.T) {
	x := newExample()
	for range maxDepth / 2 {
		x.scan.Filter[0] = &plan.Not{Input: x.scan.Filter[0]}
	}
	if _, err := Encode(x.root, x.columns); !pgerr.Is(err, pgerr.StatementTooComplex) {
		t.Errorf("encoding: got %v", err)
	}
	// These are nodes within nodes, written from the inside out.
	var b []byte
	for range maxDepth + 1 {
		header := protowire.AppendVarint(protowire.AppendTag(nil, 2, protowire.BytesType), uint64(len(b)))
		slices.Reverse(header)
		b = append(b, header...)
	}
	slices.Reverse(b)
	if _, err := Decode(protowire.AppendBytes(protowire.AppendTag(nil, 1, protowire.BytesType), b)); !pgerr.Is(err, pgerr.StatementTooComplex) {
		t.Errorf("decoding: got %v", err)
	}
}

func TestSlotsAndSessionCallsAreImported(t *testing.T) {
	x := newExample()
	slot := &plan.Param{Slot: 7, Of: text}
	setting := call("current_setting", &plan.Param{Slot: 3, Of: text})
	x.scan.Filter = []plan.Expr{&plan.In{Input: x.columns.Ref(2), List: []plan.Expr{slot, setting, slot}}}
	sent := must(Encode(x.root, x.columns))
	if !slices.Equal(sent.Imports, []plan.Expr{slot, setting}) {
		t.Errorf("the imports are %v", sent.Imports)
	}
	list := must(Decode(sent.Bytes)).Root.Inputs[0].Op.(*plan.Scan).Filter[0].(*plan.In).List
	if want := []plan.Expr{&plan.Param{Of: text}, &plan.Param{Slot: 1, Of: text}, &plan.Param{Of: text}}; !reflect.DeepEqual(list, want) {
		t.Errorf("the worker reads %v", list)
	}
	x.scan.Filter = []plan.Expr{&plan.IsNull{Input: call("current_setting", x.columns.Ref(2))}}
	if _, err := Encode(x.root, x.columns); err == nil {
		t.Error("a call that asks the session for each row was encoded")
	}
}

// slotsOf returns a query with a slot for each of some values, and those.
func slotsOf(texts map[types.Kind][]string) (*plan.Query, []types.Value) {
	q, values := &plan.Query{Slots: &plan.Slots{List: []plan.Slot{{Type: bigint}}}}, []types.Value{{}}
	for kind, list := range texts {
		for _, s := range list {
			q.Slots.List = append(q.Slots.List, plan.Slot{Type: types.Of(kind)})
			values = append(values, must(types.Parse(s, types.Of(kind), nil)))
		}
	}
	return q, values
}

func TestValuesArriveAsSent(t *testing.T) {
	q, values := slotsOf(map[types.Kind][]string{
		types.Int8:     {"0", "-9223372036854775808"},
		types.Float8:   {"-0", "NaN", "1.5"},
		types.Numeric:  {"0.00", "-12345678901234567890123456.789", "NaN", "1e100"},
		types.Text:     {"", strings.Repeat("é", 200)},
		types.Interval: {"0", "-1 month -2 days 3 seconds"},
	})
	b := AppendSlots(nil, values)
	if got, err := DecodeSlots(nil, b, q); err != nil || !slices.Equal(got, values) {
		t.Errorf("got %v (%v), want %v", got, err, values)
	}
	if _, err := DecodeSlots(nil, AppendSlots(nil, values[1:]), q); err == nil {
		t.Error("too few values were taken")
	}
	values[0] = types.TextValue("1")
	if _, err := DecodeSlots(nil, AppendSlots(nil, values), q); err == nil {
		t.Error("a text was taken for an integer")
	}
}

func TestSlotsAllocateNothing(t *testing.T) {
	q, values := slotsOf(map[types.Kind][]string{types.Int8: {"7"}, types.Numeric: {"1.5"}})
	b, space := AppendSlots(nil, values), slices.Clone(values)
	if n := testing.AllocsPerRun(10, func() { must(DecodeSlots(space, AppendSlots(b[:0], values), q)) }); n > 0 {
		t.Errorf("%g allocations", n)
	}
}

func TestActualsArriveAsSent(t *testing.T) {
	sent := []plan.Actual{{}, {Rows: 1, Time: 2, PeakMemory: 3, Segments: 4, SegmentsSkipped: 5, Blocks: 6, BlocksSkipped: 7}}
	if got := must(DecodeActuals(EncodeActuals(sent))); !slices.Equal(got, sent) {
		t.Errorf("got %v, want %v", got, sent)
	}
}

func FuzzDecode(f *testing.F) {
	x := newExample()
	f.Add(x.bytes())
	for _, op := range []plan.Operator{
		plan.Repeat(3, &plan.Param{Of: bigint}, x.columns.Ref(1)),
		&plan.TopN{Keys: []plan.SortKey{{Column: 1}}, Count: &plan.Param{Of: bigint}},
		&plan.UnionAll{Columns: []plan.ColumnID{3}, Sources: [][]plan.ColumnID{{1}}},
	} {
		x.root.Op, x.root.Output = op, nil
		f.Add(x.bytes())
	}
	q, values := slotsOf(map[types.Kind][]string{types.Numeric: {"1.5", "NaN"}})
	f.Add(AppendSlots(nil, values))
	f.Fuzz(func(t *testing.T, b []byte) {
		_, _ = DecodeActuals(b)
		_, _ = DecodeSlots(nil, b, q)
		_, _ = ReadValue(b)
		decoded, err := Decode(b)
		if err != nil {
			return
		}
		if _, err := Decode(must(Encode(decoded.Root, decoded.Columns)).Bytes); err != nil {
			t.Errorf("a fragment was taken, but not its copy: %v", err)
		}
	})
}
