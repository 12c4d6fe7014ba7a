// Package wire owns the form in which a fragment, the values of one execution and
// its actuals travel between processes. Each is a protobuf message that the release
// before and the release after can read. It assumes nothing of the bytes it is given.
package wire

import (
	"errors"
	"reflect"

	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/sql/parse"
	"github.com/terrace/terrace/internal/sql/plan"
	"github.com/terrace/terrace/internal/types"
)

// maxDepth limits the nesting of messages. One level of a statement's text may
// become several operators or calls, and each of those is two messages.
const maxDepth = 16 * parse.MaxDepth

// ErrUnknown is the cause of the error for a fragment that is well formed, but has
// an operator, a function or a type that this release lacks. Another may run it.
var ErrUnknown = errors.New("this release cannot run the fragment")

func unknown(format string, args ...any) error {
	return pgerr.New(pgerr.FeatureNotSupported, "%w: unknown "+format, append([]any{ErrUnknown}, args...)...)
}

func malformed(format string, args ...any) error {
	return pgerr.New(pgerr.ProtocolViolation, "malformed fragment: "+format, args...)
}

var errTooDeep = pgerr.New(pgerr.StatementTooComplex, "the plan is nested too deeply for a worker")

// Fragment is the input of an exchange, ready to be sent.
type Fragment struct {
	Bytes []byte
	// Imports holds, for each slot of the fragment, the constant whose value the
	// broker must send: one of its own slots, or a call that asks the session.
	Imports []plan.Expr
}

type fragment struct {
	Root           *plan.Node
	Columns, Slots []types.Type
}

// Encode returns the wire form of the input of an exchange.
func Encode(input *plan.Node, columns *plan.Columns) (_ Fragment, err error) {
	defer pgerr.Recover(&err)
	e := encoder{slots: map[int]int{}}
	e.message(reflect.ValueOf(fragment{Root: input}))
	// Messages that follow each other are read as one.
	var rest fragment
	for i := range columns.Len() {
		rest.Columns = append(rest.Columns, columns.Type(plan.ColumnID(i+1)))
	}
	for _, imported := range e.imports {
		rest.Slots = append(rest.Slots, imported.Type())
	}
	e.message(reflect.ValueOf(rest))
	return Fragment{Bytes: e.out, Imports: e.imports}, nil
}

// Decode returns a fragment as a query whose result is the output of its root.
// Columns keep their ids, and tables only what a scan needs of them.
func Decode(b []byte) (*plan.Query, error) {
	var f fragment
	var d decoder
	if err := d.message(b, reflect.ValueOf(&f).Elem()); err != nil {
		return nil, err
	}
	if d.lastColumn > int64(len(f.Columns)) {
		return nil, malformed("column %d has no type", d.lastColumn)
	}
	q := &plan.Query{Root: f.Root, Columns: new(plan.Columns), Slots: new(plan.Slots)}
	for _, t := range f.Columns {
		q.Columns.Add(plan.ColumnInfo{Type: t})
	}
	for i, t := range f.Slots {
		q.Slots.List = append(q.Slots.List, plan.Slot{Origin: plan.FromParameter, Index: i, Type: t})
	}
	if err := q.Check(); err != nil {
		return nil, malformed("%w", err)
	}
	for _, id := range f.Root.Output {
		q.Result = append(q.Result, plan.ResultColumn{ID: id, Type: q.Columns.Type(id)})
	}
	return q, nil
}

type actuals struct{ Nodes []plan.Actual }

// EncodeActuals returns the wire form of what the nodes of a fragment took.
func EncodeActuals(nodes []plan.Actual) []byte {
	var e encoder
	e.message(reflect.ValueOf(actuals{nodes}))
	return e.out
}

// DecodeActuals is the reverse of EncodeActuals.
func DecodeActuals(b []byte) ([]plan.Actual, error) {
	var a actuals
	err := new(decoder).message(b, reflect.ValueOf(&a).Elem())
	return a.Nodes, err
}
