package bind

import (
	"context"

	"github.com/terrace/terrace/internal/pgerr"
)

// A short text can stand for a large plan. These bound that growth.
const (
	// maxRepeated counts what nested forms such as BETWEEN and NULLIF would otherwise make exponential.
	maxRepeated = 1 << 18
	// maxWidth counts the columns of all of a statement's tables, queries and stars.
	maxWidth = 1 << 21
	// maxJoined counts the items of one FROM, with those of its joins.
	maxJoined = 256
	// maxCTEs counts a statement's entries of WITH, each of which may deepen its plan.
	maxCTEs = 10_000
)

func (b *binder) repeat(exprs int, at place) {
	if b.repeated += exprs; b.repeated > maxRepeated {
		panic(tooComplex("Its expansion repeats more than %d expressions.", maxRepeated).At(at.Offset()))
	}
}

func (b *binder) widen(columns int) {
	b.poll()
	if b.width += columns; b.width > maxWidth {
		panic(tooComplex("Its tables, subqueries and views have more than %d columns in all.", maxWidth))
	}
}

func tooComplex(detail string, limit int) *pgerr.Error {
	return pgerr.New(pgerr.StatementTooComplex, "statement is too complex").WithDetail(detail, limit)
}

// poll notices a cancel.
func (e *Env) poll() {
	if e.Context != nil && e.Context.Err() != nil {
		panic(pgerr.From(context.Cause(e.Context)))
	}
}
