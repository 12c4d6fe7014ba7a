package system

import (
	"maps"
	"slices"
	"time"

	"github.com/terrace/terrace/internal/catalog"
	"github.com/terrace/terrace/internal/tenant"
	"github.com/terrace/terrace/internal/tenant/quota"
	"github.com/terrace/terrace/internal/types"
)

func init() {
	terraceSchema.define(terraceOID+1, "segments", segmentRows, "schema_name *table_name text, run part int4, kind text, rows deleted_rows int8, file text")
	terraceSchema.define(terraceOID+2, "quotas", quotaRows, "level database name text, max_qps float8")
	terraceSchema.define(terraceOID+3, "queries", queryRows, "pid int4, database role tenant text, started_at timestamptz, query text")
}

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

func queryRows(s *scan) {
	for _, q := range s.Server.Queries() {
		if s.Reaches(&q) {
			s.emit(integer(q.PID), text(q.Database.Name), text(q.Role.Name), textOrNull(q.Tenant), timestamp(q.Started), text(q.Text))
		}
	}
}

// segmentRows leaves out a table that has rows which are not the reader's to count.
func segmentRows(s *scan) {
	for c := range s.classes(tableKind) {
		stored := s.stored(c)
		if stored == nil {
			continue
		}
		for r, run := range stored.Runs() {
			for p, part := range run.Parts {
				s.emit(text(c.schema.name), text(c.name), integer(r+1), integer(p+1), text(pick(part.IsSegment(), "segment", "chunk")),
					integer(part.Rows()), integer(part.DeletedRows()), textOrNull(part.File()))
			}
		}
	}
}

func quotaRows(s *scan) {
	add := func(level, database, name string, rate quota.Rate) {
		if rate != 0 {
			s.emit(text(level), textOrNull(database), textOrNull(name), types.FloatValue(float64(rate)))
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
		for _, name := range s.tenants(database, slices.Collect(maps.Keys(settings.Tenants))) {
			add("tenant", database.Name, name, settings.Tenants[name])
		}
	}
	for c := range s.classes(tableKind + viewKind) {
		if s.holdsAny(c.table.Access) {
			add("table", s.Database.Name, c.schema.name+"."+c.name, quota.Rate(c.table.MaxQPS))
		}
	}
}
