package bind

import (
	"github.com/terrace/terrace/internal/catalog"
	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/sql/parse"
)

// Comment returns the catalog with another comment on one of its objects.
func (e *Env) Comment(s *parse.Comment) (_ *catalog.Database, err error) {
	defer pgerr.Recover(&err)
	name := s.Object
	switch name.Pos = nowhere; s.Kind {
	case parse.SchemaObject:
		return e.Catalog.SetSchemaComment(e.ownSchema(name.Name), s.Text), nil
	case parse.TypeObject:
		enum := e.ownEnum(name)
		enum.Comment = s.Text
		return e.Catalog.PutEnum(enum)
	}
	schema := e.holder(name)
	if kind := string(s.Kind); schema != nil && s.Part == "" && kindIn(schema, name.Name) != kind {
		return nil, notA(kind, name.Name)
	}
	if schema != nil && s.Kind == parse.IndexObject {
		_, old, i := e.index(name, false)
		table := old.Clone()
		if i < 0 {
			table.KeyIndexComment = s.Text
		} else {
			table.Indexes[i].Comment = s.Text
		}
		return e.Catalog.AlterTable(table)
	}
	_, old := e.ownTable(name)
	table := old.Clone()
	*commentOn(&table, s.Kind, s.Part) = s.Text
	return e.Catalog.AlterTable(table)
}

// commentOn returns where a table has that on itself, or on a part.
func commentOn(table *catalog.Table, kind parse.ObjectKind, part string) *string {
	switch unique, check, foreign := uniqueIndex(table, part), checkIndex(table, part), table.ForeignKey(part); {
	case part == "":
		return &table.Comment
	case kind == "column":
		return &table.Columns[position(table, parse.Ident{Pos: nowhere, Name: part})].Comment
	case kind == "policy" && table.Policy(part) >= 0:
		return &table.Policies[table.Policy(part)].Comment
	case kind == "policy":
		panic(undefinedPolicy(part, table))
	case isKeyName(table, part):
		return &table.KeyComment
	case unique >= 0:
		return &table.Indexes[unique].ConstraintComment
	case check >= 0:
		return &table.Checks[check].Comment
	case foreign >= 0:
		return &table.ForeignKeys[foreign].Comment
	}
	panic(undefinedConstraint(table, part))
}

func (e *Env) ownSchema(name string) *catalog.Schema {
	schema := e.Catalog.Schemas[name]
	if schema == nil || schema.Temporary {
		panic(undefinedSchema(name))
	}
	e.mustOwn(schema.Access, "schema", name)
	return schema
}
