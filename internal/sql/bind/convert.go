package bind

import (
	"cmp"
	"strings"

	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/sql/function"
	"github.com/terrace/terrace/internal/sql/parse"
	"github.com/terrace/terrace/internal/sql/plan"
	"github.com/terrace/terrace/internal/types"
)

// convert returns e as a value of another type, or nil if context has no such cast.
func (b *binder) convert(e plan.Expr, to types.Type, context function.Context) plan.Expr {
	b.poll()
	if _, ok := function.Cast(e.Type(), to, context); !ok {
		return nil
	}
	if l, ok := e.(*literal); ok {
		e = b.typed(l, l.readAs(to, context))
	}
	if e.Type() == to || to.Kind == types.Unknown {
		return e
	}
	switch from, target := e.Type(), to.Kind.Elem(); {
	case from.Kind == to.Kind && to.HoldsPadding():
		return b.invoke(function.Pad(to), []plan.Expr{e}, to)
	case from.HoldsPadding() && from.Kind.IsArray() == to.Kind.IsArray() && target.IsString() && target != types.Char:
		e = b.coerce(e, types.Type{Kind: from.Kind, Mod: types.Unpadded.Mod})
	}
	fn, _ := function.Cast(e.Type(), to, context)
	return b.invoke(fn, []plan.Expr{e}, to)
}

// coerce converts e to a type that resolution has chosen for it.
func (b *binder) coerce(e plan.Expr, to types.Type) plan.Expr {
	converted := b.convert(e, to, function.Explicit)
	if converted == nil {
		panic(pgerr.Internal("no cast from %s to %s", e.Type(), to))
	}
	return converted
}

func (b *binder) cast(s *scope, c *parse.Cast) plan.Expr {
	to := b.typeOf(c.Type)
	if array, ok := c.Arg.(*parse.Array); ok {
		return b.explicit(c, b.array(s, array, to), to)
	}
	if name, ok := c.Arg.(*parse.Const); ok && to.Kind == types.RegClass {
		if table := b.keptRelation(name); table != 0 {
			return b.explicit(c, oidText(table), to)
		}
	}
	return b.explicit(c, b.expr(s, c.Arg), to)
}

// explicit converts e as a cast that the statement spells out does.
func (b *binder) explicit(at place, e plan.Expr, to types.Type) plan.Expr {
	if to.Kind == types.Unknown && e.Type() == to {
		return e
	}
	converted := b.convert(e, to, function.Explicit)
	if converted == nil {
		panic(errorAt(at, pgerr.CannotCoerce, "cannot cast type %s to %s", e.Type().Plain(), to.Plain()))
	}
	return converted
}

// commonType returns the type for the branches of a construct such as CASE.
func (b *binder) commonType(construct string, branches []field) types.Type {
	common := branches[0].expr.Type()
	for _, f := range branches {
		pair := []types.Type{common, f.expr.Type()}
		if pair[0].Kind == types.Unknown && pair[1].Kind == types.Unknown {
			continue
		}
		var err error
		common, err = function.CommonType(construct, pair)
		check(f.at, err)
	}
	if common.Kind == types.Char {
		return paddedType(branches)
	}
	common.Kind = cmp.Or(common.Kind, types.Text)
	return common
}

// paddedType returns the char(n) of all branches but NULLs, if they have one length.
// Their values then need not hold their padding.
func paddedType(branches []field) (t types.Type) {
	for _, f := range branches {
		if l, ok := f.expr.(*literal); ok && l.isNull() {
			continue
		}
		if f.expr.Type().Kind != types.Char || t.Kind == types.Char && t != f.expr.Type() {
			return types.Of(types.Char)
		}
		t = f.expr.Type()
	}
	return t
}

// unify converts the branches of a construct to their common type.
func (b *binder) unify(construct string, branches []field) ([]plan.Expr, types.Type) {
	t := b.commonType(construct, branches)
	values := make([]plan.Expr, len(branches))
	for i, f := range branches {
		values[i] = b.coerce(f.expr, t)
	}
	return values, t
}

func (b *binder) typeOf(name parse.TypeName) types.Type {
	t := b.namedType(name)
	if name.Array {
		return arrayType(name, t)
	}
	return t
}

// typeLabel returns the name that a cast to t gives to a column.
func typeLabel(t types.Type) string {
	if t.Enum != nil {
		return t.Enum.Name
	}
	return t.Kind.Name()
}

// namedType returns the type that a name has without the brackets after it.
func (b *binder) namedType(name parse.TypeName) types.Type {
	if enum := b.enumNamed(name); enum != nil {
		return enum.Type()
	}
	mods := make([]int, len(name.Mods))
	for i, mod := range name.Mods {
		mods[i] = b.integer(mod)
	}
	if name.Name == "float" {
		return floatType(name, mods)
	}
	t, err := types.Lookup(name.Name, mods...)
	check(name, err)
	if name.Fields == "" {
		return t
	}
	first, last, _ := strings.Cut(name.Fields, " to ")
	fields, _ := types.IntervalFieldRange(first, last)
	if len(mods) == 0 {
		return types.IntervalType(fields, -1)
	}
	return types.IntervalType(fields, mods[0])
}

// floatType returns the type of FLOAT, whose modifier counts bits of precision.
func floatType(name parse.TypeName, mods []int) types.Type {
	switch {
	case len(mods) == 0:
	case len(mods) > 1:
		panic(errorAt(name.Mods[1], pgerr.SyntaxError, "invalid type modifier"))
	case mods[0] < 1:
		panic(errorAt(name.Mods[0], pgerr.InvalidParameterValue, "precision for type float must be at least 1 bit"))
	case mods[0] > 53:
		panic(errorAt(name.Mods[0], pgerr.InvalidParameterValue, "precision for type float must be less than 54 bits"))
	case mods[0] <= 24:
		return types.Of(types.Float4)
	}
	return types.Of(types.Float8)
}

func typesOf(exprs []plan.Expr) []types.Type {
	list := make([]types.Type, len(exprs))
	for i, e := range exprs {
		list[i] = e.Type()
	}
	return list
}
