// Package system owns what describes the server in SQL: the relations of
// pg_catalog, information_schema and terrace, and the functions that read the
// catalog. The binder sees each relation as a table, whose rows are made when it is
// scanned. It may assume that a Source does not change meanwhile.
//
// A relation or a function yields only what its reader may see, since no privilege
// or policy is checked above it. Within the package, an error is a panic with a
// *pgerr.Error.
package system

import (
	"slices"

	"github.com/terrace/terrace/internal/catalog"
	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/sql/bind"
	"github.com/terrace/terrace/internal/sql/plan"
	"github.com/terrace/terrace/internal/storage"
	"github.com/terrace/terrace/internal/subscription"
	"github.com/terrace/terrace/internal/tenant"
	"github.com/terrace/terrace/internal/tenant/quota"
	"github.com/terrace/terrace/internal/types"
)

// Source is what the relations describe, as one statement sees it. Only one
// goroutine uses it.
type Source struct {
	Reader
	State    *tenant.State
	Snapshot *storage.Snapshot
	// Names gives names the meaning that they have to the statement.
	Names  *bind.Env
	Server Server

	listed *directory
	// searched is the search path, once a name has been sought.
	searched []*namespace
	// roleByOID is made when a role is first sought by its oid.
	roleByOID map[oid]catalog.RoleID
}

// Server tells what is not in the catalog.
type Server interface {
	// Queries returns the statements that are running.
	Queries() []Query
	// Traffic returns what the tenants of the database ask of each node.
	Traffic() []quota.Usage
	// Feeds returns what the writer knows of the database's feeds.
	Feeds() []subscription.Live
	// Nodes returns those that are live.
	Nodes() []Node
	// Settings returns those of the session.
	Settings() []Setting
}

// Reader is who reads the relations.
type Reader struct {
	Database *tenant.Database
	Roles    *tenant.Roles
	// Tenant is that of the statement, or empty.
	Tenant string
}

// Lookup returns the relation with a name, or nil.
func Lookup(schema, name string) *catalog.Table {
	for _, n := range ownSchemas {
		if n.name == schema && n.classes[name] != nil {
			return n.classes[name].table
		}
	}
	return nil
}

// Rows passes emit the rows of a relation that Lookup has returned.
func (s *Source) Rows(table *catalog.Table, demand plan.Demand, emit func(row []types.Value)) (err error) {
	defer pgerr.Recover(&err)
	if r := relations[table.ID.OID()]; r.rows != nil {
		r.rows(&scan{Source: s, relation: r, demand: demand, row: slices.Clone(r.fixed), out: emit})
	}
	return nil
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(pgerr.From(err))
	}
	return value
}
