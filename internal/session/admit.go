package session

import (
	"cmp"
	"sync/atomic"
	"time"

	"github.com/terrace/terrace/internal/catalog"
	"github.com/terrace/terrace/internal/exec/spill"
	"github.com/terrace/terrace/internal/memory"
	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/tenant"
	"github.com/terrace/terrace/internal/tenant/quota"
)

// usage is what the sessions of one database, or of one role, take together.
type usage struct {
	// connections is guarded by the engine's lock.
	connections int
	// statements counts only those that started under a limit.
	statements atomic.Int64
	spooled    spill.Share
}

// databaseUsage is that of a database. Its maps and budgets' limits are guarded by
// the engine's budgets lock.
type databaseUsage struct {
	usage
	// users counts the sessions, twins and visits, and bars the drops that keep new ones
	// out. The engine's lock guards both.
	users, bars int
	// erasures counts the runs of VACUUM FULL, which wait for older snapshots.
	erasures atomic.Int32
	limiter  *quota.Limiter
	traffic  quota.Traffic
	budget   *memory.Arena
	// roleBudgets are each within budget.
	roleBudgets map[catalog.RoleID]*memory.Arena
}

// usageOf returns the usage of a database. The engine must be locked.
func (e *Engine) usageOf(database uint64) *databaseUsage {
	if e.databases[database] == nil {
		e.databases[database] = &databaseUsage{
			limiter: quota.NewLimiter(&e.brokers, database), budget: e.pool.NewArena(), roleBudgets: map[catalog.RoleID]*memory.Arena{},
		}
	}
	return e.databases[database]
}

// usageOfRole is usageOf for a role.
func (e *Engine) usageOfRole(role catalog.RoleID) *usage {
	if e.roles[role] == nil {
		e.roles[role] = new(usage)
	}
	return e.roles[role]
}

// usages returns those to which the limits of the session's standing apply.
func (s *Session) usages() [2]*usage { return [2]*usage{&s.databaseUsage.usage, s.roleUsage} }

// limited names what has the limits at an index.
func (st *standing) limited(i int) (kind, name string) {
	if i == 0 {
		return "database", st.database.Name
	}
	return "role", st.login.Name
}

// budget returns the arena within which a role's statements take their memory.
func (s *Session) budget(login *tenant.Role) *memory.Arena {
	e, u := s.engine, s.databaseUsage
	if login.Superuser {
		return e.unlimited
	}
	e.budgets.Lock()
	defer e.budgets.Unlock()
	budget := u.roleBudgets[login.ID]
	if budget == nil {
		budget = new(memory.Arena)
		budget.Within(u.budget)
		u.roleBudgets[login.ID] = budget
	}
	// The state is read under the lock, so that no older limit replaces a newer.
	state := e.registry.State()
	database, _ := s.databaseIn(state)
	u.budget.SetLimit(database.Limits.Memory)
	budget.SetLimit(state.RoleLimits(login.ID).Memory)
	return budget
}

// admitConnection counts a new session. The engine must be locked.
func (s *Session) admitConnection() error {
	for i, u := range s.usages() {
		if limit := s.standing.limits[i].Connections; limit != 0 && u.connections+1 >= limit {
			kind, name := s.standing.limited(i)
			return pgerr.New(pgerr.TooManyConnections, "too many connections for %s \"%s\"", kind, name)
		}
	}
	s.countConnection(1)
	return nil
}

func (s *Session) countConnection(delta int) {
	for _, u := range s.usages() {
		u.connections += delta
	}
}

// capped returns one of the session's timeouts within its limits. Zero is none.
func (s *Session) capped(timeout time.Duration) time.Duration {
	for _, limits := range &s.standing.limits {
		timeout = sooner(timeout, limits.StatementTime)
	}
	return timeout
}

// sooner returns the shorter of two timeouts. Zero is none.
func sooner(a, b time.Duration) time.Duration {
	if a == 0 || b == 0 {
		return max(a, b)
	}
	return min(a, b)
}

// occupy counts the statement as running, until vacate.
func (p *Portal) occupy() error {
	st := p.session.standing
	for i, u := range p.session.usages() {
		limit := st.limits[i].Statements
		if limit == 0 {
			continue
		}
		if u.statements.Add(1) > int64(limit) {
			u.statements.Add(-1)
			kind, name := st.limited(i)
			return pgerr.New(pgerr.QuotaExceeded, "%s \"%s\" has reached its limit of %d concurrent statements", kind, name, limit)
		}
		p.occupied[i] = u
	}
	return nil
}

func (p *Portal) vacate() {
	for i, u := range p.occupied {
		if u != nil {
			u.statements.Add(-1)
			p.occupied[i] = nil
		}
	}
}

// admit lets a plan run. Those of all doors come here, cached or not. A statement
// that reads a user's table counts against its quotas, once.
func (p *Portal) admit(c *compiled) error {
	if err := cmp.Or(p.checkPlace(c), p.checkLatestRights()); err != nil || !c.counted || p.admitted {
		return err
	}
	st, u, tenant := p.standing, p.session.databaseUsage, p.tenantName()
	err := u.limiter.Admit(&quota.Statement{
		Database: st.database.Name, Default: st.state.System.MaxQPS, Settings: st.quotas, Tenant: tenant, Tables: c.quotas,
	})
	if p.admitted = err == nil; p.admitted {
		p.session.metrics.Admitted()
	}
	u.traffic.Count(tenant, p.session.began, p.admitted)
	return err
}
