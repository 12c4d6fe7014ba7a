package system

import (
	"cmp"
	"maps"
	"slices"

	"github.com/terrace/terrace/internal/tenant"
	"github.com/terrace/terrace/internal/tenant/quota"
	"github.com/terrace/terrace/internal/types"
)

func init() {
	terraceSchema.define(terraceOID+5, "tenants", tenantRows, "tenant text, qps refused_qps max_qps float8, own_quota bool")
}

// tenants returns those of a database's tenants that the reader may learn of: all of
// the known ones, or else only its own.
func (r *Reader) tenants(database *tenant.Database, known []string) []string {
	if me := r.Roles.Current; !me.Superuser && (!me.Owns(database.Access) || r.Tenant != "") {
		return []string{cmp.Or(r.Tenant, me.Name)}
	}
	slices.Sort(known)
	return slices.Compact(known)
}

// tenantRows lists the tenants that have run queries of late, or have a quota of their own.
func tenantRows(s *scan) {
	settings, used := s.State.Quotas(s.Database.Name), map[string]quota.Usage{}
	for _, u := range s.Server.Traffic() {
		sum := used[u.Tenant]
		used[u.Tenant] = quota.Usage{Admitted: sum.Admitted + u.Admitted, Refused: sum.Refused + u.Refused}
	}
	known := slices.AppendSeq(slices.Collect(maps.Keys(used)), maps.Keys(settings.Tenants))
	for _, name := range s.tenants(s.Database, known) {
		limit := null
		if rate := settings.ForTenant(name); rate != 0 {
			limit = types.FloatValue(float64(rate))
		}
		s.emit(text(name), types.FloatValue(used[name].Admitted), types.FloatValue(used[name].Refused), limit, boolean(settings.Tenants[name] != 0))
	}
}
