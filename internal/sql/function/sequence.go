package function

import (
	"github.com/terrace/terrace/internal/types"
	"github.com/terrace/terrace/internal/vector"
)

// Sequences is what a session knows of them. A sequence is given by its name, or by
// its oid in digits.
type Sequences interface {
	// NextValues fills a list. An identity needs no privilege.
	NextValues(sequence string, values []int64, identity bool) error
	SetValue(sequence string, value int64, called bool) error
	CurrentValue(sequence string) (int64, error)
	LastValue() (int64, error)
	// Position returns what selecting from a sequence shows, and needs no privilege.
	Position(sequence string) (last int64, called bool, err error)
	// SerialSequence returns the name of a column's sequence, or "".
	SerialSequence(table, column string) (string, error)
}

var sequenceValue = intShape(types.Int8)

// No statement can call these by name, as the binder has checked their rights.
var (
	// NextIdentity is nextval for an identity column.
	NextIdentity = nextValue(true)
	// SequenceLast and SequenceCalled give the columns of a sequence.
	SequenceLast = askingSession(unary("last_value", text, sequenceValue, func(c *call, name string) (int64, error) {
		last, _, err := c.env.Session.Position(name)
		return last, err
	}))
	SequenceCalled = askingSession(unary("is_called", text, boolean, func(c *call, name string) (bool, error) {
		_, called, err := c.env.Session.Position(name)
		return called, err
	}))
)

func sequenceFunctions() []*Function {
	set := func(c *call, called bool) (int64, error) {
		value := c.args[1].Int(c.row)
		return value, c.env.Session.SetValue(c.args[0].Text(c.row), value, called)
	}
	return []*Function{
		nextValue(false),
		askingSession(unary("currval", text, sequenceValue, func(c *call, name string) (int64, error) { return c.env.Session.CurrentValue(name) })),
		askingSession(rowwise("lastval", nil, sequenceValue, func(c *call) (int64, error) { return c.env.Session.LastValue() })),
		askingSession(rowwise("setval", kinds(types.Text, types.Int8), sequenceValue, func(c *call) (int64, error) { return set(c, true) })),
		askingSession(rowwise("setval", kinds(types.Text, types.Int8, types.Bool), sequenceValue, func(c *call) (int64, error) {
			return set(c, c.args[2].Int(c.row) != 0)
		})),
		askingSession(binary("pg_get_serial_sequence", text, text, text, serialSequence)).stable(),
	}
}

func askingSession(f *Function) *Function {
	f.AsksSession = true
	return f.volatile()
}

// nextValue takes at once the values for each run of rows that name one sequence.
func nextValue(identity bool) *Function {
	kernel := func(env *Env, rows int, args []*vector.Vector, out *vector.Vector) error {
		vector.Make[int64](out, rows)
		names, values := args[0], vector.Data[int64](out)
		for from := 0; from < rows; {
			to := from + 1
			if names.IsConstant() {
				to = rows
			}
			for to < rows && names.Text(to) == names.Text(from) {
				to++
			}
			if err := env.Session.NextValues(names.Text(from), values[from:to], identity); err != nil {
				return err
			}
			from = to
		}
		return nil
	}
	return askingSession(define("nextval", types.Int8, kinds(types.Text), func([]types.Type, types.Type) Kernel { return kernel }))
}

func serialSequence(c *call, table, column string) (string, error) {
	name, err := c.env.Session.SerialSequence(table, column)
	if name == "" && err == nil {
		return "", errNull
	}
	return name, err
}
