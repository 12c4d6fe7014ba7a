package function

import (
	"context"

	"github.com/terrace/terrace/internal/pgerr"
)

const (
	// rowsPerCheck is how many rows a function takes between looks at the
	// statement's context. One row of long texts or numerics can take a while.
	rowsPerCheck = 8
	// stepsPerCheck is the same for the bytes of one text.
	stepsPerCheck = 1 << 16
)

// CheckCancel panics with the statement's error if it was cancelled. It is for
// loops that cannot return one; the statement's boundary recovers.
func (e *Env) CheckCancel() {
	if e.Context != nil && e.Context.Err() != nil {
		panic(pgerr.From(context.Cause(e.Context)))
	}
}
