// Package system owns the relations that describe the server: those of
// pg_catalog and of the schema terrace. The binder sees each as a table, and
// its rows are made when it is scanned. It may assume that a Source does not
// change meanwhile.
//
// A relation yields only the rows that its reader may see, since no privilege
// or policy is checked above it.
package system

import (
	"math"
	"slices"
	"time"

	"github.com/terrace/terrace/internal/catalog"
	"github.com/terrace/terrace/internal/sql/parse"
	"github.com/terrace/terrace/internal/storage"
	"github.com/terrace/terrace/internal/tenant"
	"github.com/terrace/terrace/internal/types"
)

// Source is what the relations describe, as one statement sees it.
type Source struct {
	Reader
	State    *tenant.State
	Snapshot *storage.Snapshot
	// Temporary names the reader's schema of temporary tables, if it has one.
	Temporary string
	// ViewDefinition returns the text of a view's query.
	ViewDefinition func(*catalog.Table) (string, error)
	// Queries returns the statements that are running.
	Queries func() []Query
	// Nodes returns those that are live.
	Nodes func() []Node
}

// Reader is who reads the relations.
type Reader struct {
	Database *tenant.Database
	Roles    *tenant.Roles
	// Tenant is that of the statement, or empty.
	Tenant string
}

// An emitter takes a row, with a value for each column.
type emitter = func(row ...types.Value)

type relation struct {
	schema string
	table  *catalog.Table
	rows   func(*Source, emitter) error
}

// relations have ids that count down from the highest, so that no table has one.
var relations = numbered(views, segments, quotas, nodes, queries)

func numbered(list ...relation) []relation {
	for i, r := range list {
		r.table.ID = math.MaxUint32 - catalog.TableID(i)
	}
	return list
}

// define describes a relation that anyone may read. A new column must come last,
// since stored views know columns by their places.
func define(schema, name string, rows func(*Source, emitter) error, columns ...catalog.Column) relation {
	for i := range columns {
		columns[i].ID = catalog.ColumnID(i + 1)
	}
	access := catalog.Access{ACL: catalog.ACL{{Grantee: catalog.Public, Privileges: catalog.Select}}}
	return relation{schema, &catalog.Table{Name: name, Columns: columns, Access: access}, rows}
}

func column(name string, kind types.Kind) catalog.Column {
	return catalog.Column{Name: name, Type: types.Of(kind)}
}

// Lookup returns the relation with a name, or nil.
func Lookup(schema, name string) *catalog.Table {
	if schema != parse.SystemSchema && schema != terraceSchema {
		return nil
	}
	if i := slices.IndexFunc(relations, func(r relation) bool { return r.schema == schema && r.table.Name == name }); i >= 0 {
		return relations[i].table
	}
	return nil
}

// Rows passes emit the rows of a relation that Lookup has returned.
func (s *Source) Rows(table *catalog.Table, emit func(row ...types.Value)) error {
	return relations[math.MaxUint32-table.ID].rows(s, emit)
}

// eachRelation visits the tables and views, but for other sessions' temporary ones.
func (s *Source) eachRelation(visit func(*catalog.Schema, *catalog.Table) error) error {
	database := s.Snapshot.Catalog()
	for _, table := range database.Relations() {
		if schema := database.Schema(table.Schema); !schema.Temporary || schema.Name == s.Temporary {
			if err := visit(schema, table); err != nil {
				return err
			}
		}
	}
	return nil
}

var (
	text = types.TextValue
	null types.Value
)

// textOrNull gives NULL for the empty text.
func textOrNull(s string) types.Value {
	if s == "" {
		return null
	}
	return text(s)
}

func integer[T int | int32 | int64](n T) types.Value { return types.IntValue(int64(n)) }

func timestamp(t time.Time) types.Value { return types.IntValue(types.TimestampFrom(t)) }
