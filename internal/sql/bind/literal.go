package bind

import (
	"cmp"

	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/sql/function"
	"github.com/terrace/terrace/internal/sql/parse"
	"github.com/terrace/terrace/internal/sql/plan"
	"github.com/terrace/terrace/internal/types"
)

// literal is a constant, a NULL or an untyped parameter whose use will choose
// its type. It then becomes a slot of that type, with no cast to run.
type literal struct{ syntax parse.Expr }

// Type returns the type that the literal has by its spelling.
func (l *literal) Type() types.Type {
	c, ok := l.syntax.(*parse.Const)
	if !ok {
		return types.Of(types.Unknown)
	}
	return types.Of([...]types.Kind{
		parse.Int4: types.Int4, parse.Int8: types.Int8, parse.Numeric: types.Numeric, parse.String: types.Unknown,
		parse.Boolean: types.Bool,
	}[c.Class])
}

func (l *literal) isNull() bool {
	_, ok := l.syntax.(*parse.Null)
	return ok
}

// isUntyped reports whether e is a bare string or NULL.
func isUntyped(e parse.Expr) bool {
	c, isConst := e.(*parse.Const)
	_, isNull := e.(*parse.Null)
	return isNull || isConst && c.Class == parse.String
}

// settle gives a literal the type that it has when nothing asks for another.
func (b *binder) settle(e plan.Expr) plan.Expr {
	if l, ok := e.(*literal); ok {
		return b.typed(l, types.Of(cmp.Or(l.Type().Kind, types.Text)))
	}
	return e
}

// readAs returns the type as which to read l for a cast: the cast's own,
// wherever that gives the same value.
func (l *literal) readAs(to types.Type, context function.Context) types.Type {
	switch from := l.Type(); {
	case to.Kind == types.Unknown:
		return types.Of(cmp.Or(from.Kind, types.Text))
	case from.Kind == types.Unknown && to.Kind.Elem().IsReg():
		// A name is looked up when the statement runs.
		if to.Kind.IsArray() {
			return types.Of(types.Text.Array())
		}
		return types.Of(types.Text)
	case from.Kind == types.Unknown:
		if context == function.Explicit && to.Class() == types.TextClass && to.Elem() != types.Unpadded {
			return to.Plain() // Reading refuses long text, which this cast cuts.
		}
		return to
	case to.Class() == types.DecimalClass, to.Class() == types.FloatClass, to.Kind.IsInteger() && from.Kind.IsInteger():
		return to
	default:
		return from
	}
}

// typed reads a literal as t. A parameter gets the kind of t, but not its modifier.
func (b *binder) typed(l *literal, t types.Type) plan.Expr {
	switch e := l.syntax.(type) {
	case *parse.Const:
		return b.constant(e, t)
	case *parse.Param:
		known := &b.Params[e.Number-1]
		if known.Kind != types.Unknown && known.Plain() != t.Plain() {
			panic(errorAt(e, pgerr.AmbiguousParameter, "inconsistent types deduced for parameter $%d", e.Number).
				WithDetail("%s versus %s", known.Kind, t.Kind))
		}
		*known = t.Plain()
		return b.param(e)
	}
	return &plan.Const{Of: t}
}

// isSlot reports whether a literal may differ between executions of the plan.
func (b *binder) isSlot(c *parse.Const) bool {
	return b.stored == nil && b.frame.isStatement() && c.Index >= 0
}

func (b *binder) constant(c *parse.Const, t types.Type) plan.Expr {
	if b.isSlot(c) {
		slot, err := b.Slots.Literal(c.Index, t, b.Zone)
		if err != nil {
			panic(b.literalError(c, t, err))
		}
		return slot
	}
	if s := b.stored; s != nil && s.onString != nil && c.Class == parse.String && !s.onString(c, t) {
		return null(t)
	}
	value, err := b.frame.literal(c, t)
	if err != nil {
		panic(b.literalError(c, t, err))
	}
	if b.stored != nil {
		b.stored.noteLiteral(c, value, t)
	}
	return &plan.Const{Value: value, Of: t}
}

// literalError words the failure to read a literal as PostgreSQL would, where
// fitting a number or applying a modifier is a cast, which has no place.
func (b *binder) literalError(c *parse.Const, t types.Type, err error) *pgerr.Error {
	if c.Class != parse.String && t.Kind.IsInteger() {
		return pgerr.New(pgerr.NumericValueOutOfRange, "%s out of range", t.Kind)
	}
	if _, plain := types.Parse(c.Text, t.Plain(), b.Zone); plain == nil {
		return pgerr.From(err)
	}
	return pgerr.From(err).At(c.Offset())
}

// integer returns a literal that shapes the plan, such as an ordinal.
func (b *binder) integer(c *parse.Const) int {
	text := c.Text
	if b.isSlot(c) && b.Slots != nil {
		text = b.Slots.PeekText(c.Index)
	}
	value, err := types.Parse(text, types.Of(types.Int4), nil)
	check(c, err)
	return int(value.Int())
}

func (b *binder) param(e *parse.Param) plan.Expr {
	if b.stored != nil && b.stored.kept {
		return b.stored.keptColumn(e)
	}
	if b.stored != nil || !b.frame.isStatement() || b.NoParams {
		panic(errorAt(e, pgerr.UndefinedParameter, "there is no parameter $%d", e.Number))
	}
	i := e.Number - 1
	for len(b.Params) <= i {
		b.Params = append(b.Params, types.Of(types.Unknown))
	}
	if b.Params[i].Kind == types.Unknown {
		return &literal{syntax: e}
	}
	if b.params[i] == nil {
		var sample types.Value
		if i < len(b.Samples) {
			sample = b.Samples[i]
		}
		b.params[i] = b.Slots.Parameter(i, b.Params[i], sample)
	}
	return b.params[i]
}
