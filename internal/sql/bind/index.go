package bind

import (
	"cmp"
	"slices"

	"github.com/terrace/terrace/internal/catalog"
	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/sql/parse"
	"github.com/terrace/terrace/internal/sql/plan"
)

// CreateIndex binds a CREATE INDEX. It returns nil if the name is taken and may be.
func (e *Env) CreateIndex(s *parse.CreateIndex) (_ *Alteration, err error) {
	defer pgerr.Recover(&err)
	schema, table := e.ownTable(s.Table)
	if !table.IsTable() {
		return nil, notFor(`cannot create index on relation "%s"`, table)
	}
	e.checkSchema(schema, catalog.Create, nowhere)
	skipped := schema.Has(s.Name)
	result := e.alter(schema, table, func(a *alteration) {
		if index := a.defineIndex(s); !skipped {
			a.table.Indexes = append(a.table.Indexes, index)
		}
	})
	if skipped {
		e.failOrSkip(duplicateRelation(s.Name), s.IfNotExists)
		return nil, nil
	}
	return result, nil
}

// defineIndex orders the rows by the columns before the first expression. To leave
// the rest out changes no result, unless the index is unique.
func (d *definition) defineIndex(s *parse.CreateIndex) catalog.Index {
	checkKeyWidth(len(s.Keys) + len(s.Include))
	if rest := d.withoutTuning(s.Options); rest != nil {
		panic(unrecognizedOption(rest[0]))
	}
	x := catalog.Index{Name: s.Name, Unique: s.Unique, Method: s.Method}
	var names []string
	orders := s.Method == "" || s.Method == "hash" || s.Method == "brin"
	for _, syntax := range s.Keys {
		k, name := d.indexKey(&x, syntax)
		if orders = orders && k.SQL == ""; orders && !slices.Contains(x.Columns, k.Column) {
			checkIndexable(d.table.Columns[d.table.Position(k.Column)].Type, s.Unique)
			x.Columns = append(x.Columns, k.Column)
		}
		x.Keys, names = append(x.Keys, k), append(names, name)
	}
	for _, name := range s.Include {
		x.Include, names = append(x.Include, d.indexedColumn(&x, name.Name)), append(names, name.Name)
	}
	if s.Where != nil {
		x.Where = d.indexExpression(&x, s.Where, "index predicate", func(in *scope) plan.Expr { return d.b.condition(in, "WHERE", s.Where.Expr) })
	}
	switch {
	case s.Unique && !orders:
		panic(pgerr.Unsupported("a unique index on an expression"))
	case s.Unique && s.Where != nil && !skipsOnlyNulls(s.Where.Expr, s.Keys):
		panic(pgerr.Unsupported("a unique index with WHERE"))
	case x.Name == "":
		x.Name = d.freeName(names, "idx", d.hasRelation)
	}
	return x
}

// skipsOnlyNulls reports whether a predicate says that a key is not NULL. The rows that
// it leaves out could not be in conflict anyway.
func skipsOnlyNulls(where parse.Expr, keys []parse.IndexKey) bool {
	is, ok := where.(*parse.Is)
	if !ok || !is.Not || is.Test != parse.IsNull {
		return false
	}
	ref, ok := is.Arg.(*parse.ColumnRef)
	return ok && slices.ContainsFunc(keys, func(k parse.IndexKey) bool { return k.Source.Expr.(*parse.ColumnRef).Name == ref.Name })
}

// indexKey also returns what stands for the key in a derived name.
func (d *definition) indexKey(x *catalog.Index, syntax parse.IndexKey) (k catalog.IndexKey, name string) {
	k = catalog.IndexKey{Class: syntax.Class, Descending: syntax.Descending, NullsFirst: syntax.NullsFirst}
	switch e := syntax.Source.Expr.(type) {
	case *parse.ColumnRef:
		k.Column = d.indexedColumn(x, e.Name)
		return k, e.Name
	case *parse.Call:
		name = e.Name
	}
	k.SQL = d.indexExpression(x, syntax.Source, "index expression", func(s *scope) plan.Expr { return d.b.settle(d.b.expr(s, syntax.Source.Expr)) })
	return k, cmp.Or(name, "expr")
}

func (d *definition) indexedColumn(x *catalog.Index, name string) catalog.ColumnID {
	i := columnIndex(d.table, name)
	if i < 0 {
		panic(undefinedBareColumn(name))
	}
	x.Reads = asSet(append(x.Reads, d.table.Columns[i].ID))
	return d.table.Columns[i].ID
}

func (d *definition) indexExpression(x *catalog.Index, source *parse.Source, what string, bind func(*scope) plan.Expr) string {
	stored := d.overRow(source)
	checkImmutable(d.b.bindStored(stored, what, what+"s", bind), "functions in "+what+" must be marked IMMUTABLE")
	x.Reads, x.Needs = asSet(append(x.Reads, stored.reads...)), append(x.Needs, stored.needs...)
	return stored.text(source)
}

// index returns an index's table, and its position there as catalog gives it.
func (e *Env) index(name parse.TableName, ifExists bool) (*catalog.Schema, *catalog.Table, int) {
	schema := e.holder(name)
	switch {
	case schema == nil:
		e.failOrSkip(e.missing("index", name), ifExists)
	case schema.Table(name.Name) != nil:
		panic(notA("index", name.Name).WithHint("%s", dropHint(kindIn(schema, name.Name))))
	default:
		table, i := schema.Index(name.Name)
		e.mustOwn(table.Access, "index", name.Name)
		return schema, table, i
	}
	return nil, nil, 0
}

// DropIndex binds the dropping of one index. It returns nil if there is none
// and need be none.
func (e *Env) DropIndex(s *parse.DropIndex, name parse.TableName) (_ *Alteration, err error) {
	defer pgerr.Recover(&err)
	schema, table, i := e.index(name, s.IfExists)
	if table == nil {
		return nil, nil
	}
	if i < 0 || table.Indexes[i].Constraint {
		panic(required("index "+parse.Quote(name.Name), "constraint "+name.Name+" on table "+parse.Quote(table.Name)))
	}
	return e.alter(schema, table, func(a *alteration) { a.dropPart(catalog.Object{Index: name.Name}, s.Cascade) }), nil
}

// renameIndex renames the index at a position, or with -1 the primary key.
func (a *alteration) renameIndex(i int, to string) {
	a.checkRelationName(to)
	if i < 0 || a.table.Indexes[i].Constraint {
		a.checkConstraintName(to)
	}
	if i < 0 {
		a.table.KeyName = to
	} else {
		a.table.Indexes[i].Name = to
	}
}
