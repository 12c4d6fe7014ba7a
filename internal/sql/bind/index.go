package bind

import (
	"slices"

	"github.com/terrace/terrace/internal/catalog"
	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/sql/parse"
)

// CreateIndex binds a CREATE INDEX. It returns nil if the name is taken and may be.
func (e *Env) CreateIndex(s *parse.CreateIndex) (_ *Alteration, err error) {
	defer pgerr.Recover(&err)
	schema, table := e.ownTable(s.Table)
	if table.View != nil {
		return nil, notForViews(`cannot create index on relation "%s"`, table)
	}
	e.checkSchema(schema, catalog.Create, nowhere)
	checkKeyWidth(s.Columns)
	index := catalog.Index{Name: s.Name, Unique: s.Unique}
	for _, name := range s.Columns {
		i := columnIndex(table, name.Name)
		if i < 0 {
			panic(undefinedBareColumn(name.Name))
		}
		if id := table.Columns[i].ID; !slices.Contains(index.Columns, id) {
			index.Columns = append(index.Columns, id)
		}
	}
	if schema.Has(s.Name) {
		e.failOrSkip(duplicateRelation(s.Name), s.IfNotExists)
		return nil, nil
	}
	return e.alter(schema, table, func(a *alteration) {
		if index.Name == "" {
			index.Name = a.derivedName(index.Columns, "idx", a.hasRelation)
		}
		a.table.Indexes = append(a.table.Indexes, index)
	}), nil
}

// index returns an index's table, and its position there as catalog gives it.
func (e *Env) index(name parse.TableName, ifExists bool) (*catalog.Schema, *catalog.Table, int) {
	schema := e.holder(name)
	switch {
	case schema == nil:
		e.failOrSkip(e.missing("index", name), ifExists)
	case schema.Tables[name.Name] != nil:
		panic(pgerr.New(pgerr.WrongObjectType, `"%s" is not an index`, name.Name).WithHint("%s", dropHint(schema.Tables[name.Name])))
	default:
		table, i := schema.Index(name.Name)
		e.mustOwn(table.Access, "index", name.Name)
		return schema, table, i
	}
	return nil, nil, 0
}

// DropIndex binds the dropping of one index. It returns nil if there is none
// and need be none.
func (e *Env) DropIndex(name parse.TableName, ifExists bool) (_ *Alteration, err error) {
	defer pgerr.Recover(&err)
	schema, table, i := e.index(name, ifExists)
	if table == nil {
		return nil, nil
	}
	if i < 0 || table.Indexes[i].Constraint {
		constraint := "constraint " + name.Name + " on table " + parse.Quote(table.Name)
		panic(pgerr.New(pgerr.DependentObjectsStillExist, "cannot drop index %s because %s requires it", parse.Quote(name.Name), constraint).
			WithHint("You can drop %s instead.", constraint))
	}
	return e.alter(schema, table, func(a *alteration) { a.table.Indexes = slices.Delete(a.table.Indexes, i, i+1) }), nil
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
