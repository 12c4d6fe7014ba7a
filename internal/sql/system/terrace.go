package system

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"github.com/terrace/terrace/internal/catalog"
	"github.com/terrace/terrace/internal/tenant"
	"github.com/terrace/terrace/internal/tenant/quota"
	"github.com/terrace/terrace/internal/types"
)

const terraceSchema = "terrace"

var (
	segments = define(terraceSchema, "segments", segmentRows,
		column("schema_name", types.Text), column("table_name", types.Text), column("run", types.Int4), column("part", types.Int4),
		column("kind", types.Text), column("rows", types.Int8), column("deleted_rows", types.Int8))
	quotas = define(terraceSchema, "quotas", quotaRows,
		column("level", types.Text), column("database", types.Text), column("name", types.Text), column("max_qps", types.Float8))
	queries = define(terraceSchema, "queries", queryRows,
		column("pid", types.Int4), column("database", types.Text), column("role", types.Text), column("tenant", types.Text),
		column("started_at", types.TimestampTZ), column("query", types.Text))
)

// Query is a session's running statement.
type Query struct {
	PID      int32
	Database *tenant.Database
	// Role is the one that has logged in, and Current the one that it acts as.
	Role    *tenant.Role
	Current catalog.RoleID
	Tenant  string
	Started time.Time
	Text    string
}

// Reaches reports whether the reader may see a statement, and cancel it.
func (r *Reader) Reaches(q *Query) bool {
	me := r.Roles.Current
	switch {
	case me.Superuser:
		return true
	case q.Database.ID != r.Database.ID || q.Role.Superuser && q.Current != me.ID || r.Tenant != "" && q.Tenant != r.Tenant:
		return false
	}
	return me.Has(q.Current) || me.Owns(r.Database.Access)
}

func queryRows(s *Source, emit emitter) error {
	for _, q := range s.Queries() {
		if s.Reaches(&q) {
			emit(integer(q.PID), text(q.Database.Name), text(q.Role.Name), textOrNull(q.Tenant), timestamp(q.Started), text(q.Text))
		}
	}
	return nil
}

// segmentRows leaves out a table that has rows which are not the reader's to count.
func segmentRows(s *Source, emit emitter) error {
	me := s.Roles.Current
	return s.eachRelation(func(schema *catalog.Schema, table *catalog.Table) error {
		if table.View != nil || !me.Can(table.Access, catalog.Select) || me.IsBoundBy(table) {
			return nil
		}
		for r, run := range s.Snapshot.Table(table.ID).Runs() {
			for p, part := range run.Parts {
				kind := "chunk"
				if part.IsSegment() {
					kind = "segment"
				}
				emit(text(schema.Name), text(table.Name), integer(r+1), integer(p+1), text(kind), integer(part.Rows()), integer(part.DeletedRows()))
			}
		}
		return nil
	})
}

func quotaRows(s *Source, emit emitter) error {
	add := func(level, database, name string, rate quota.Rate) {
		if rate != 0 {
			emit(text(level), textOrNull(database), textOrNull(name), types.FloatValue(float64(rate)))
		}
	}
	me, databases := s.Roles.Current, []*tenant.Database{s.Database}
	if me.Superuser {
		add("default", "", "", s.State.System.MaxQPS)
		databases = s.State.Databases()
	}
	for _, database := range databases {
		settings := s.State.Quotas(database.Name)
		add("database", database.Name, "", settings.ForDatabase(s.State.System.MaxQPS))
		add("each tenant", database.Name, "", settings.EachTenant)
		tenants := []string{cmp.Or(s.Tenant, me.Name)}
		if me.Superuser || me.Owns(database.Access) && s.Tenant == "" {
			tenants = slices.Sorted(maps.Keys(settings.Tenants))
		}
		for _, name := range tenants {
			add("tenant", database.Name, name, settings.Tenants[name])
		}
	}
	return s.eachRelation(func(schema *catalog.Schema, table *catalog.Table) error {
		if held, options := me.Privileges(table.Access); held|options != 0 {
			add("table", s.Database.Name, schema.Name+"."+table.Name, quota.Rate(table.MaxQPS))
		}
		return nil
	})
}
