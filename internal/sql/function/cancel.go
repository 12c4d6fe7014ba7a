package function

import (
	"context"
	"unicode/utf8"

	"github.com/terrace/terrace/internal/jsondoc"
	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/types"
)

const (
	// rowsPerCheck is how many rows a function takes between looks at the
	// statement's context. One row of long texts or numerics can take a while.
	rowsPerCheck = 8
	// stepsPerCheck is the same for the bytes of one text.
	stepsPerCheck = 1 << 16
	// stepsPerLookup is what a search of a table or a comparison of two values counts as.
	stepsPerLookup = 16
)

// CheckCancel panics with the statement's error if it was cancelled. It is for
// loops that cannot return one; the statement's boundary recovers.
func (e *Env) CheckCancel() {
	if e.Context != nil && e.Context.Err() != nil {
		panic(pgerr.From(context.Cause(e.Context)))
	}
}

// spend counts the steps of work within a row, and checks for a cancel after so many.
func (c *call) spend(steps int) {
	if c.spent += steps; c.spent >= stepsPerCheck {
		c.spent = 0
		c.env.CheckCancel()
	}
}

// portion cuts from s as many characters as are taken between checks for a cancel.
func (c *call) portion(s string) (first, rest string) {
	if len(s) <= stepsPerCheck {
		return s, ""
	}
	c.env.CheckCancel()
	end := stepsPerCheck
	for end < len(s) && !utf8.RuneStart(s[end]) {
		end++
	}
	return s[:end], s[end:]
}

// spendOn counts a comparison.
func (c *call) spendOn(a, b types.Value) { c.spend(stepsPerLookup + len(a.Text()) + len(b.Text())) }

// job returns what works on JSON until a cancel.
func (c *call) job() jsondoc.Job { return jsondoc.Job{Of: c.env} }
