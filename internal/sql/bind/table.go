package bind

import (
	"iter"
	"slices"
	"strings"

	"github.com/terrace/terrace/internal/catalog"
	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/sql/parse"
)

// temporaryAlias names the session's own temporary schema.
const temporaryAlias = "pg_temp"

// Table returns the table that a name stands for.
func (e *Env) Table(name parse.TableName) (_ *catalog.Table, err error) {
	defer pgerr.Recover(&err)
	_, table := e.relation(name)
	if !table.IsTable() {
		return nil, notA("table", table.Name)
	}
	return table, nil
}

// Relation returns the table or view that a name stands for.
func (e *Env) Relation(name parse.TableName) (_ *catalog.Table, err error) {
	defer pgerr.Recover(&err)
	_, table := e.relation(name)
	return table, nil
}

func (e *Env) relation(name parse.TableName) (*catalog.Schema, *catalog.Table) {
	if _, table := e.systemTable(name); table != nil {
		panic(errorAt(name, pgerr.InsufficientPrivilege, `permission denied: "%s" is a system catalog`, name))
	}
	schema := e.holder(name)
	switch {
	case schema == nil && isSystemTable(name):
		panic(unsupported(name, "the system catalog "+name.String()))
	case schema == nil:
		panic(errorAt(name, pgerr.UndefinedTable, `relation "%s" does not exist`, name))
	case schema.Table(name.Name) == nil:
		panic(errorAt(name, pgerr.WrongObjectType, `cannot open relation "%s"`, name.Name).
			WithDetail("This operation is not supported for indexes."))
	case schema.Table(name.Name).View != nil:
		e.checkViews()
	}
	return schema, schema.Table(name.Name)
}

func notA(kind, name string) *pgerr.Error {
	if kind == "index" {
		return pgerr.New(pgerr.WrongObjectType, `"%s" is not an index`, name)
	}
	return pgerr.New(pgerr.WrongObjectType, `"%s" is not a %s`, name, kind)
}

// missing returns the error for a name that has no holder.
func (e *Env) missing(kind string, name parse.TableName) *pgerr.Error {
	if name.Schema != "" && e.schema(name.Schema) == nil {
		return undefinedSchema(name.Schema)
	}
	code := pgerr.UndefinedTable
	if kind == "index" || kind == "type" {
		code = pgerr.UndefinedObject
	}
	return pgerr.New(code, `%s "%s" does not exist`, kind, name.Name)
}

// holder returns the schema of the relation or index with a name, or nil.
func (e *Env) holder(name parse.TableName) *catalog.Schema {
	for schema := range e.searchedSchemas(name) {
		if schema.Table(name.Name) != nil || schema.Has(name.Name) {
			return schema
		}
	}
	return nil
}

// searchedSchemas yields those in which to look for a name. The temporary one comes
// first, unless the search path gives it a place.
func (e *Env) searchedSchemas(name parse.TableName) iter.Seq[*catalog.Schema] {
	return func(yield func(*catalog.Schema) bool) {
		path := e.path(name)
		if e.Temporary != "" && name.Schema == "" && !slices.Contains(path, temporaryAlias) {
			path = append([]string{temporaryAlias}, path...)
		}
		for _, schemaName := range path {
			if schema := e.searched(schemaName, name); schema != nil && !yield(schema) {
				return
			}
		}
	}
}

// schema returns a schema that the session can see, or nil.
func (e *Env) schema(name string) *catalog.Schema {
	if name == temporaryAlias {
		name = e.Temporary
	}
	if schema := e.Catalog.Schemas[name]; schema != nil && (!schema.Temporary || name == e.Temporary) {
		return schema
	}
	return nil
}

// path returns the schemas in which to look for a name.
func (e *Env) path(name parse.TableName) []string {
	if name.Database != "" && name.Database != e.Database {
		panic(errorAt(name, pgerr.FeatureNotSupported, `cross-database references are not implemented: "%s"`, name))
	}
	if name.Schema != "" {
		return []string{name.Schema}
	}
	return e.SearchPath
}

// searched returns a schema of a name's path, or nil. One that the role may not
// use is left out of the search path, and an error if it is spelled out.
func (e *Env) searched(schemaName string, name parse.TableName) *catalog.Schema {
	schema := e.schema(schemaName)
	if schema == nil || name.Schema == "" && !e.may(schema, catalog.Usage) {
		return nil
	}
	e.checkSchema(schema, catalog.Usage, name)
	return schema
}

func isSystemTable(name parse.TableName) bool {
	return name.Schema == parse.SystemSchema || name.Schema == "information_schema" ||
		name.Schema == "" && strings.HasPrefix(name.Name, "pg_")
}

// positions returns where some columns stand in a table; with none, all do.
func positions(table *catalog.Table, names []parse.Ident) (list []int) {
	for _, name := range names {
		i := position(table, name)
		if slices.Contains(list, i) {
			panic(errorAt(name, pgerr.DuplicateColumn, `column "%s" specified more than once`, name.Name))
		}
		list = append(list, i)
	}
	if names == nil {
		for i := range table.Columns {
			list = append(list, i)
		}
	}
	return list
}

func position(table *catalog.Table, name parse.Ident) int {
	i := columnIndex(table, name.Name)
	if i < 0 {
		panic(errorAt(name, pgerr.UndefinedColumn, `column "%s" of relation "%s" does not exist`, name.Name, table.Name))
	}
	return i
}

func columnIndex(table *catalog.Table, name string) int {
	return slices.IndexFunc(table.Columns, func(c catalog.Column) bool { return c.Name == name })
}
