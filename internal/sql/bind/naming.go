package bind

import (
	"strconv"
	"strings"

	"github.com/terrace/terrace/internal/catalog"
	"github.com/terrace/terrace/internal/sql/parse"
)

// naming is a name of a relation or a type in a text.
type naming struct {
	start, end parse.Pos
	object     catalog.Object
}

// named returns the sequence or type that a name stands for, which is what find says,
// unless the text is the catalog's. It is the zero Object if there is none.
func (b *binder) named(start, end parse.Pos, find func() catalog.Object) (o catalog.Object) {
	switch f := b.frame; {
	case b.stored != nil:
		if o = find(); o != (catalog.Object{}) {
			b.stored.noteName(start, end, o)
		}
	case f.kept != nil:
		o = f.kept.Named[int(start)]
	default:
		if o = find(); f.draft != nil && o != (catalog.Object{}) {
			if f.draft.Named == nil {
				f.draft.Named = map[int]catalog.Object{}
			}
			f.draft.Named[int(start-f.start)] = o
		}
	}
	if b.trace != nil && o != (catalog.Object{}) {
		b.trace.note(o.ID())
		b.trace.namings = append(b.trace.namings, naming{start, end, o})
	}
	return o
}

// keptRelation returns the relation that a string in a view or a policy stood for when
// that was defined. It is zero for any other text, and for an index or a relation of the
// server's, whose name is looked up when the statement runs.
func (b *binder) keptRelation(name *parse.Const) catalog.TableID {
	if name.Class != parse.String || b.stored != nil || b.frame.isStatement() {
		return 0
	}
	return b.named(name.Pos, name.End, func() catalog.Object {
		if table, err := b.RelationNamed(name.Text); err == nil && b.Catalog.Table(table.ID) != nil {
			return catalog.Object{Table: table.ID}
		}
		return catalog.Object{}
	}).Table
}

// keptName is how a stored expression names a relation or a type.
func keptName(o catalog.Object) string { return `"#` + strconv.FormatUint(uint64(o.ID()), 10) + `"` }

// keptObject undoes keptName, for a name without its quotes.
func (e *Env) keptObject(name string) catalog.Object {
	digits, ok := strings.CutPrefix(name, "#")
	switch id, err := strconv.ParseUint(digits, 10, 32); {
	case !ok || err != nil:
		return catalog.Object{}
	case e.Catalog.Table(catalog.TableID(id)) != nil:
		return catalog.Object{Table: catalog.TableID(id)}
	default:
		return catalog.Object{Enum: catalog.EnumID(id)}
	}
}

// spellNamed returns how a statement would now name a relation or a type.
func (e *Env) spellNamed(o catalog.Object) string {
	if o.Enum != 0 {
		return e.spellEnum(e.Catalog.Enum(o.Enum))
	}
	return parse.QuoteText(e.spell(e.Catalog.Table(o.Table), false))
}

// Expression returns the SQL of a table's default, check or index, as a statement would give it.
func (e *Env) Expression(table *catalog.Table, sql string) string {
	return parse.Substitute(sql, func(token string) string {
		if i := table.Position(keptColumnID(token)); i >= 0 {
			return parse.Quote(table.Columns[i].Name)
		}
		if o := e.keptObject(strings.Trim(token, `"`)); o != (catalog.Object{}) {
			return e.spellNamed(o)
		}
		return token
	})
}

// keptColumnID returns the id in a token such as $1, or else zero.
func keptColumnID(token string) catalog.ColumnID {
	digits, ok := strings.CutPrefix(token, "$")
	if id, err := strconv.ParseUint(digits, 10, 32); ok && err == nil {
		return catalog.ColumnID(id)
	}
	return 0
}

func keptColumnName(id catalog.ColumnID) string { return "$" + strconv.FormatUint(uint64(id), 10) }

// stillNames reports whether a spelling is one of the two that an object now has.
func (e *Env) stillNames(spelling string, o catalog.Object) bool {
	return spelling == e.spellNamed(o) || spelling == (&Env{Catalog: e.Catalog}).spellNamed(o)
}
