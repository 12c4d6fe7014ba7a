package bind

import (
	"strconv"

	"github.com/terrace/terrace/internal/catalog"
	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/sql/function"
	"github.com/terrace/terrace/internal/sql/parse"
	"github.com/terrace/terrace/internal/sql/plan"
	"github.com/terrace/terrace/internal/types"
)

// takesSequence reports whether a function's first argument names a sequence.
func takesSequence(call *parse.Call) bool {
	return len(call.Args) > 0 && (call.Name == "nextval" || call.Name == "currval" || call.Name == "setval")
}

func (b *binder) sequenceCall(s *scope, call *parse.Call) plan.Expr {
	b.NeedsWriter = b.NeedsWriter || call.Name != "currval"
	return b.apply(call, call.Name, append([]plan.Expr{b.sequenceArgument(s, call.Args[0])}, b.exprs(s, call.Args[1:])...)...)
}

// sequenceArgument looks a literal name up now, and leaves any other to the function.
func (b *binder) sequenceArgument(s *scope, arg parse.Expr) plan.Expr {
	name := arg
	if cast, ok := arg.(*parse.Cast); ok && cast.Type.Name == "regclass" {
		name = cast.Arg
	}
	if ref, ok := name.(*parse.ColumnRef); ok && b.stored != nil && b.stored.kept {
		return oidText(b.keptObject(ref.Name).Table)
	}
	c, ok := name.(*parse.Const)
	if !ok || c.Class != parse.String {
		return b.explicit(arg, b.expr(s, name), types.Of(types.Text))
	}
	o := b.named(c.Pos, c.End, func() catalog.Object {
		text := c.Text
		if b.isSlot(c) {
			text = b.Slots.PeekText(c.Index)
		}
		table, err := b.RelationNamed(text)
		check(c, err)
		return catalog.Object{Table: table.ID}
	})
	if b.stored != nil && name == arg {
		b.stored.edits[c.Pos] = edit{end: c.End, text: keptName(o) + "::regclass"}
	}
	return oidText(o.Table)
}

func oidText(id catalog.TableID) plan.Expr {
	return textConst(strconv.FormatUint(uint64(id.OID()), 10))
}

// RelationNamed returns the relation with a name that a function is given, or with an oid.
func (e *Env) RelationNamed(text string) (*catalog.Table, error) {
	if table := e.Catalog.TableByOID(text); table != nil {
		return table, nil
	}
	name, err := parse.Name(text)
	if err != nil {
		return nil, pgerr.New(pgerr.InvalidName, "invalid name syntax")
	}
	name.Pos = nowhere
	return e.Relation(name)
}

// SerialSequence returns the qualified name of the sequence that belongs to a column, or "".
func (e *Env) SerialSequence(tableName, column string) (_ string, err error) {
	defer pgerr.Recover(&err)
	table, err := e.RelationNamed(tableName)
	if err != nil {
		return "", err
	}
	i := position(table, parse.Ident{Pos: nowhere, Name: column})
	if sequence := e.Catalog.SequenceOf(table.ID, table.Columns[i].ID); sequence != nil {
		return e.spell(sequence, true), nil
	}
	return "", nil
}

// sequenceRow returns the one row of a sequence.
func (b *binder) sequenceRow(row *rangeVar) *plan.Node {
	b.NeedsWriter = true
	read := func(fn *function.Function) field {
		return field{expr: b.invoke(fn, []plan.Expr{oidText(row.table.ID)}, types.Of(fn.Result))}
	}
	return plan.NewNode(renaming(idsOf(row.row), []field{read(function.SequenceLast), {expr: bigint(0)}, read(function.SequenceCalled)}), unit())
}
