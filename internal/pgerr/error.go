// Package pgerr owns the errors that reach users. Each carries its SQLSTATE
// from where it arose; any other error is reported as an internal one.
package pgerr

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"runtime/debug"
)

// Error is an error, or a notice, with the fields of PostgreSQL's protocol.
type Error struct {
	Code    Code
	Message string
	Detail  string
	Hint    string
	// Where is the context, such as the line and column of a COPY.
	Where string
	// Position is one more than a byte offset into the SQL text, or zero.
	Position   int
	Table      string
	Column     string
	Constraint string

	cause error
}

// New returns an error with a formatted message. A %w operand is its cause.
func New(code Code, format string, args ...any) *Error {
	err := fmt.Errorf(format, args...)
	return &Error{Code: code, Message: err.Error(), cause: errors.Unwrap(err)}
}

// Unsupported reports a feature that is not built.
func Unsupported(feature string) *Error {
	return New(FeatureNotSupported, "%s is not supported", feature)
}

// Internal reports a fault of Terrace, not of its user.
func Internal(format string, args ...any) *Error {
	return New(InternalError, "internal error: %w", fmt.Errorf(format, args...))
}

// From returns err as an *Error.
func From(err error) *Error {
	if e, ok := errors.AsType[*Error](err); ok {
		return e
	}
	if errors.Is(err, context.Canceled) {
		return New(QueryCanceled, "canceling statement due to user request")
	}
	return Internal("%w", err)
}

// Is reports whether err carries code.
func Is(err error, code Code) bool {
	e, ok := errors.AsType[*Error](err)
	return ok && e.Code == code
}

// Recover turns a panic into *err when it is deferred. An *Error passes as it
// is, which is how exhausted memory unwinds; anything else is logged as a fault.
func Recover(err *error) {
	switch cause := recover().(type) {
	case nil:
	case *Error:
		*err = cause
	default:
		slog.Error("internal error", "cause", cause, "stack", string(debug.Stack()))
		*err = Internal("%v", cause)
	}
}

func (e *Error) Error() string { return e.Message }

func (e *Error) Unwrap() error { return e.cause }

// At returns a copy that points at a byte offset of the SQL text, unless e
// already points somewhere.
func (e *Error) At(offset int) *Error {
	if e.Position != 0 {
		return e
	}
	c := *e
	c.Position = offset + 1
	return &c
}

// WithDetail returns a copy with a formatted detail.
func (e *Error) WithDetail(format string, args ...any) *Error {
	c := *e
	c.Detail = fmt.Sprintf(format, args...)
	return &c
}

// WithHint returns a copy with a formatted hint.
func (e *Error) WithHint(format string, args ...any) *Error {
	c := *e
	c.Hint = fmt.Sprintf(format, args...)
	return &c
}

// WithWhere returns a copy with a formatted context.
func (e *Error) WithWhere(format string, args ...any) *Error {
	c := *e
	c.Where = fmt.Sprintf(format, args...)
	return &c
}

// Unplaced returns a copy of an error without its position, for one in a text that
// is not the client's statement.
func Unplaced(err error) *Error {
	failure := *From(err)
	failure.Position = 0
	return &failure
}
