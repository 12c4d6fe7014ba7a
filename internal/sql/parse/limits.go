package parse

import (
	"context"

	"github.com/terrace/terrace/internal/pgerr"
)

// MaxDepth limits nesting. Each link of a chain of operators, joins, set operations
// or entries of a WITH that read one another is a level; AND, OR, IN lists and VALUES are flat.
const MaxDepth = 5000

// MaxTokens limits a statement's length. Each token takes some hundreds of bytes of the
// heap on its way to a plan, which no other limit covers.
const MaxTokens = 1 << 21

func tooManyTokens(offset int) *pgerr.Error {
	return pgerr.New(pgerr.ProgramLimitExceeded, "a statement can have at most %d tokens", MaxTokens).
		WithHint("Split it, load rows with COPY, or pass a list as an array.").At(offset)
}

// poll notices a cancel, given a count of tokens.
func (p *parser) poll(tokens int) {
	if tokens%256 == 0 && p.ctx.Err() != nil {
		panic(pgerr.From(context.Cause(p.ctx)))
	}
}

// enter opens a nested construct, and returns what leave needs to close it.
func (p *parser) enter() (outer int) {
	outer = p.deepest
	p.deepest = p.depth
	p.depth++
	p.link()
	return outer
}

func (p *parser) leave(outer int) {
	p.depth--
	p.deepest = max(p.deepest, outer)
}

// link notes that all of the open construct so far becomes a new node's child.
func (p *parser) link() { p.reach(p.deepest + 1) }

// reach notes that the open construct goes down to a level.
func (p *parser) reach(level int) {
	if p.deepest = max(p.deepest, level); p.deepest > MaxDepth {
		panic(pgerr.New(pgerr.StatementTooComplex, "stack depth limit exceeded").
			WithHint("A statement can be nested at most %d levels deep.", MaxDepth).At(p.peek().start))
	}
}
