// Package function owns every SQL function, operator and cast: their
// signatures, what the optimizer may assume of them, and their vectorized code.
package function

import (
	"context"
	"slices"
	"time"

	"github.com/terrace/terrace/internal/types"
	"github.com/terrace/terrace/internal/vector"
)

// Volatility says how long a function's result for the same arguments holds.
type Volatility uint8

// The volatilities.
const (
	Immutable Volatility = iota
	// Stable holds for one execution of a statement.
	Stable
	Volatile
)

// Syntax is how a function is written.
type Syntax uint8

// The syntaxes. An operator with one argument is a prefix.
const (
	CallSyntax Syntax = iota
	OperatorSyntax
	CastSyntax
)

// Function is one overload of a function, operator or cast. There is one
// Function for each, so pointers to them can be compared.
type Function struct {
	Name   string
	Syntax Syntax
	// Args has Unknown where any type is taken as it is. Both it and Result may
	// have polymorphic kinds.
	Args []types.Kind
	// Variadic lets the last argument repeat.
	Variadic   bool
	Result     types.Kind
	Volatility Volatility
	// AsksSession marks a function that uses Env.Session, which a worker lacks.
	AsksSession bool
	// NeedsWriter marks one that only the writer of the database can run.
	NeedsWriter bool
	// Waits marks one that may block. It runs on its connection's goroutine, not on the pool.
	Waits bool
	// Relabel marks a cast that changes neither a value nor its class.
	Relabel bool
	// CanFail marks a function that raises an error for some values. A
	// numeric that outgrows its 131072 digits does not count.
	CanFail bool
	// culprits lists the arguments that alone decide whether it does, if known.
	culprits []int
	// SeesNulls marks a function that is not strict. It is given NULL
	// arguments, and sets the NULLs of its result itself.
	SeesNulls bool
	// Monotonic marks a function that never decreases as its one argument
	// that is not constant grows, provided that is the argument at index
	// MonotonicArg.
	Monotonic    bool
	MonotonicArg int
	// Parses marks a function that parses its first argument, a document, which costs
	// enough that a scan keeps the results for a stored one.
	Parses bool
	// Finds, for such a function that can fail, is one that cannot, and gives as JSON
	// what this one gives as text.
	Finds *Function
	// Aggregate is set for an aggregate, which has no kernel.
	Aggregate *Aggregate
	// Family is its heading in the reference.
	Family string
	// New returns a kernel for one call site, with the call's types and their
	// modifiers. Only one goroutine uses a kernel, so it may keep scratch space.
	New func(args []types.Type, result types.Type) Kernel
	// Set stands in place of New for a function that returns rows.
	Set *Set
}

func (f *Function) argKind(i int) types.Kind { return f.Args[min(i, len(f.Args)-1)] }

// CanFailByRow reports whether a call could fail for one row and not for
// another, given which of its arguments vary from row to row.
func (f *Function) CanFailByRow(varies func(arg int) bool) bool {
	return f.CanFail && (f.culprits == nil || slices.ContainsFunc(f.culprits, varies))
}

// Kernel computes a function for rows rows into out, which has the result's
// class and may hold an earlier result. It may make out a view of an argument.
//
// Every argument has that many rows, and text may be dictionary codes, which
// Vector.Text resolves. Unless the function sees NULLs, the caller deals with
// them: the kernel computes on the arbitrary value under one, and the caller then
// marks the row. One that can fail is given no NULL text, and is run again without
// those rows if it does fail.
// A kernel may itself mark rows of out as NULL.
type Kernel func(env *Env, rows int, args []*vector.Vector, out *vector.Vector) error

// Env is what functions may know of the statement that calls them. It does not
// change while the statement runs.
type Env struct {
	// Context is cancelled when the statement is; its cause is the error.
	Context context.Context
	Zone    *time.Location
	// Now is the start of the transaction, in microseconds since 2000-01-01 UTC.
	Now int64
	// Began is the start of the statement, likewise.
	Began int64
	// Random may be nil, and is then never seeded.
	Random  *Random
	Session Session
}

// Session tells functions about the connection.
type Session interface {
	Advisor
	Database() string
	// Role is the one that the session acts as, and User the session's own.
	Role() string
	User() string
	PID() int32
	// Schema returns the first schema of the search path that exists, or "".
	Schema() string
	Setting(name string) (value string, ok bool)
	// SetSetting sets a setting, or with nil resets it, and returns its new value.
	SetSetting(name string, value *string, local bool) (string, error)
	// Cancel cancels the statement of a session, or ends it, and reports whether there is one.
	Cancel(pid int32, terminate bool) (bool, error)
	Sequences
}
