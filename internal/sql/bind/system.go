package bind

import (
	"cmp"

	"github.com/terrace/terrace/internal/catalog"
	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/sql/parse"
	"github.com/terrace/terrace/internal/types"
)

// systemTable returns the server's own relation with a name, and its schema, or
// nil. Those of pg_catalog are found without a schema, before any other.
func (e *Env) systemTable(name parse.TableName) (string, *catalog.Table) {
	if e.System == nil || name.Database != "" && name.Database != e.Database {
		return "", nil
	}
	schema := cmp.Or(name.Schema, parse.SystemSchema)
	if table := e.System(schema, name.Name); table != nil || name.Schema != "" {
		return schema, table
	}
	for i, schema := range e.SearchPath {
		if table := e.System(schema, name.Name); table != nil {
			before := *e
			if before.SearchPath = e.SearchPath[:i]; before.holder(name) == nil {
				return schema, table
			}
		}
	}
	return "", nil
}

// isSystem reports whether a table is one of the server's own, which belong to no
// schema of the catalog.
func (e *Env) isSystem(table *catalog.Table) bool { return e.System != nil && table.Schema == 0 }

// schemaOf returns the name of the schema that now holds what is accessed.
func (e *Env) schemaOf(a *access) string {
	if e.isSystem(a.table) {
		if a.reference != nil {
			return a.reference.Schema
		}
		schema, _ := e.systemTable(a.syntax.Table)
		return schema
	}
	return e.Catalog.Schema(a.table.Schema).Name
}

// Type returns the type that a text names.
func (e *Env) Type(text string) (_ types.Type, err error) {
	defer pgerr.Recover(&err)
	name, err := parse.Type(text)
	if err != nil {
		return types.Type{}, err
	}
	// The text's modifiers are no literals of the statement.
	own := *e
	own.Slots = nil
	return own.binder().typeOf(name), nil
}

// referent returns the relation that a reference stands for, or nil.
func (e *Env) referent(reference *catalog.Reference) *catalog.Table {
	if table := e.Catalog.Table(reference.Table); table != nil {
		return table
	}
	_, table := e.systemTable(parse.TableName{Schema: reference.Schema, Name: reference.Name})
	return table
}
