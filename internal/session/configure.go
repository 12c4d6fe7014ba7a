package session

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/session/setting"
	"github.com/terrace/terrace/internal/sql/parse"
	"github.com/terrace/terrace/internal/tenant"
	"github.com/terrace/terrace/internal/tenant/quota"
)

// The stored settings that are not a session's.
const (
	maxQPS           = "max_qps"
	tenantMaxQPS     = "tenant_max_qps"
	maxMemory        = "max_memory"
	maxStatements    = "max_concurrent_statements"
	maxStatementTime = "max_statement_time"
)

var limitNames = []string{maxMemory, maxStatements, maxStatementTime, parse.ConnectionLimit}

// configure does ALTER ... SET and RESET. RESET ALL spares what the role could
// not reset by name.
func (s *Session) configure(e *tenant.Edit, c *parse.Configure) error {
	switch c.Scope {
	case parse.SystemScope:
		return s.configureSystem(e, c)
	case parse.DatabaseScope:
		return s.configureDatabase(e, c)
	case parse.RoleScope:
		return s.configureRole(e, c)
	}
	return s.configureTenant(e, c)
}

func (s *Session) configureSystem(e *tenant.Edit, c *parse.Configure) (err error) {
	if err := e.Roles.Current.CheckSuperuser("run ALTER SYSTEM"); err != nil {
		return err
	}
	system := *e.System
	switch c.Name {
	case "":
		system = tenant.System{}
	case setting.DatabaseMaxQPS:
		system.MaxQPS, err = rateOf(c)
	case setting.EnableViews:
		on := true
		if text := valueOf(c); text != nil {
			on, err = setting.ParseBool(c.Name, *text)
		}
		system.ViewsOff = !on
	default:
		system.Settings, err = s.stored(system.Settings, c)
	}
	e.PutSystem(system)
	return err
}

func (s *Session) configureDatabase(e *tenant.Edit, c *parse.Configure) error {
	old, err := e.Roles.OwnedDatabase(c.Database)
	if err != nil {
		return err
	}
	me, database, quotas := e.Roles.Current, *old, e.Quotas(c.Database)
	switch {
	case c.Name == "":
		if database.Settings, quotas.EachTenant = nil, 0; me.Superuser {
			database.Limits, quotas.Database = tenant.Limits{}, 0
		}
	case c.Name == maxQPS:
		quotas.Database, err = rateOf(c)
		err = cmp.Or(checkOperator(me, c), err)
	case c.Name == tenantMaxQPS:
		quotas.EachTenant, err = rateOf(c)
	case slices.Contains(limitNames, c.Name):
		err = cmp.Or(checkOperator(me, c), setLimit(&database.Limits, c.Name, valueOf(c)))
	default:
		database.Settings, err = s.stored(database.Settings, c)
	}
	e.PutDatabase(database)
	e.PutQuotas(c.Database, quotas)
	return err
}

func (s *Session) configureTenant(e *tenant.Edit, c *parse.Configure) error {
	if _, err := e.Roles.OwnedDatabase(s.database.Name); err != nil {
		return err
	}
	if c.Name != maxQPS && c.Name != "" {
		return pgerr.New(pgerr.UndefinedObject, "unrecognized tenant parameter \"%s\"", c.Name).WithHint("A tenant has only %s.", maxQPS)
	}
	rate, err := rateOf(c)
	quotas := e.Quotas(s.database.Name)
	quotas.Tenants = tenant.With(quotas.Tenants, c.Tenant, rate)
	e.PutQuotas(s.database.Name, quotas)
	return err
}

func (s *Session) configureRole(e *tenant.Edit, c *parse.Configure) error {
	found, database, err := configuredRole(e, c)
	if err != nil {
		return err
	}
	me, role, settings := e.Roles.Current, *found, found.Settings[database]
	mayPin := me.Superuser || role.ID != me.ID && len(s.standing.pins()) == 0
	switch {
	case c.Name == "":
		pin, pinned := settings[tenant.PinSetting]
		if settings = nil; pinned && !mayPin {
			settings = tenant.Settings{tenant.PinSetting: pin}
		}
		if me.Superuser && database == 0 {
			role.Limits = tenant.Limits{}
		}
	case slices.Contains(limitNames, c.Name) && database != 0:
		err = pgerr.Unsupported("a role's limit in one database")
	case slices.Contains(limitNames, c.Name):
		err = cmp.Or(checkOperator(me, c), setLimit(&role.Limits, c.Name, valueOf(c)))
	case c.Name == tenant.PinSetting && !mayPin:
		err = checkOperator(me, c)
	default:
		settings, err = s.stored(settings, c)
	}
	e.PutRole(role.WithSettings(database, settings))
	return err
}

// configuredRole returns the role that a statement is for, and the id of the
// database, or zero for all.
func configuredRole(e *tenant.Edit, c *parse.Configure) (*tenant.Role, uint64, error) {
	role, err := e.Roles.Resolve(c.Role)
	if err == nil && (!e.Roles.IsOwn(role) || !e.HasRole(role.ID)) {
		err = e.Roles.CheckManages(role, "alter")
	}
	if err != nil || c.Database == "" {
		return role, 0, err
	}
	database, err := e.Database(c.Database)
	if err != nil {
		return nil, 0, err
	}
	return role, database.ID, nil
}

func checkOperator(role *tenant.Role, c *parse.Configure) error {
	return role.CheckSuperuser("set parameter \"" + c.Name + "\"")
}

// stored returns sessions' settings as a statement leaves them.
func (s *Session) stored(old tenant.Settings, c *parse.Configure) (tenant.Settings, error) {
	text, err := s.settings.Current.Stored(c.Name, c.Values)
	settings := tenant.With(old, c.Name, "")
	if len(c.Values) > 0 {
		settings[c.Name] = text
	}
	return settings, cmp.Or(err, setting.CheckSize(settings))
}

// valueOf returns the value that a statement sets, or nil if it resets. No setting
// that is read this way takes a list.
func valueOf(c *parse.Configure) *string {
	if len(c.Values) == 0 {
		return nil
	}
	return new(setting.JoinWords(c.Values))
}

func rateOf(c *parse.Configure) (quota.Rate, error) {
	if text := valueOf(c); text != nil {
		return quota.Parse(c.Name, *text)
	}
	return 0, nil
}

// setLimit sets one of the limits, or with no text lifts it.
func setLimit(limits *tenant.Limits, name string, given *string) (err error) {
	text := "0"
	if given != nil {
		text = *given
	}
	switch name {
	case maxMemory:
		limits.Memory, err = setting.ParseBytes(name, text)
	case maxStatementTime:
		limits.StatementTime, err = setting.ParseTimeout(name, text)
	case maxStatements:
		limits.Statements, err = parseCount(name, text, 0)
	default:
		if limits.Connections, err = parseCount(name, text, -1); given != nil {
			limits.Connections++
		}
	}
	return err
}

func parseCount(name, text string, least int64) (int, error) {
	n, err := strconv.ParseInt(text, 10, 32)
	if err != nil || n < least {
		return 0, pgerr.New(pgerr.InvalidParameterValue, "invalid value for parameter \"%s\": \"%s\"", name, text)
	}
	return int(n), nil
}
