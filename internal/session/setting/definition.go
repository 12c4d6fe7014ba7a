package setting

import (
	"regexp"
	"strings"
	"time"

	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/sql/function"
)

// The settings that BEGIN and SET TRANSACTION stand for. With the prefix
// Default, each names the value for new transactions.
const (
	Isolation = "transaction_isolation"
	ReadOnly  = "transaction_read_only"
	Default   = "default_"
)

// The settings that only ALTER SYSTEM changes.
const (
	EnableViews    = "enable_views"
	DatabaseMaxQPS = "database_max_qps"
)

const (
	optimizerSeed = "terrace.optimizer_seed"
	tenant        = "terrace.tenant"
	role          = "role"
	user          = "session_authorization"
)

// applier checks text, puts what it means into v, and returns it as SHOW does.
type applier func(v *Values, name, text string) (string, error)

type definition struct {
	// key is name in lower case.
	name, key, initial string
	// show is set where the value is not simply the one that was given.
	show func(*View) string
	// binds says that the value bears on a statement's plan.
	binds bool
	// apply is nil for a setting that cannot be changed.
	apply applier
	// join makes one text of the list that SET gives, where a list is allowed.
	join func([]string) string
	// reported settings are sent to the client whenever they change.
	reported bool
	// transactional settings end with the transaction, even without LOCAL.
	transactional bool
}

// reported lists the definitions of that kind, in order.
var definitions, reported = index([]definition{
	{name: "application_name", apply: anyText, reported: true},
	{name: "bytea_output", initial: "hex", apply: only("hex")},
	{name: "check_function_bodies", initial: "on", apply: boolean},
	{name: "client_encoding", initial: "UTF8", apply: encoding, reported: true},
	{name: "client_min_messages", initial: "notice", apply: minMessages},
	{name: DatabaseMaxQPS},
	{name: "DateStyle", initial: "ISO, MDY", apply: dateStyle, join: JoinWords, reported: true},
	{name: Default + Isolation, initial: "read committed", apply: kept(isolation, func(v *Values) *string { return &v.defaultModes.isolation })},
	{name: Default + ReadOnly, initial: "off", apply: kept(boolean, func(v *Values) *string { return &v.defaultModes.readOnly }), reported: true},
	{name: "default_table_access_method", initial: "heap", apply: only("heap")},
	{name: "default_tablespace", apply: only("")},
	{name: EnableViews, initial: "on"},
	{name: "extra_float_digits", initial: "1", apply: only("1", "2", "3")},
	{name: "idle_in_transaction_session_timeout", initial: "0", apply: timeout(func(v *Values) *time.Duration { return &v.IdleTimeout })},
	{name: "idle_session_timeout", initial: "0", apply: noTimeout},
	{name: "in_hot_standby", initial: "off", reported: true},
	{name: "integer_datetimes", initial: "on", reported: true},
	{name: "IntervalStyle", initial: "postgres", apply: only("postgres"), reported: true},
	{name: "is_superuser", show: func(v *View) string { return onOff(v.Facts.Superuser) }, reported: true},
	{name: "jit", initial: "off", apply: always(false)},
	{name: "lock_timeout", initial: "0", apply: timeout(func(v *Values) *time.Duration { return &v.LockTimeout })},
	{name: "max_identifier_length", initial: "63"},
	{name: "max_index_keys", initial: "32"},
	{name: "password_encryption", initial: "scram-sha-256", apply: only("scram-sha-256")},
	{name: role, initial: "none", apply: assumeRole},
	{name: "row_security", initial: "on", apply: switched(func(v *Values) *bool { return &v.RowSecurity }), binds: true},
	{name: "scram_iterations", initial: "4096", apply: only("4096"), reported: true},
	{name: "search_path", initial: `"$user", public`, apply: searchPath, join: joinNames, binds: true, reported: true},
	{name: "server_encoding", initial: "UTF8", reported: true},
	{name: "server_version", initial: function.ServerVersion, reported: true},
	{name: "server_version_num", initial: "180000"},
	{name: user, apply: assumeUser, show: func(v *View) string { return v.Facts.User }, reported: true},
	{name: "standard_conforming_strings", initial: "on", apply: always(true), reported: true},
	{name: "statement_timeout", initial: "0", apply: timeout(func(v *Values) *time.Duration { return &v.Timeout })},
	{name: "synchronous_commit", initial: "on", apply: always(true)},
	{name: "terrace.lock_holder_timeout", initial: "30s", apply: timeout(func(v *Values) *time.Duration { return &v.LockHolderTimeout })},
	{name: optimizerSeed, initial: "0", apply: seed, binds: true},
	{name: "terrace.plan_cache", initial: "on", apply: switched(func(v *Values) *bool { return &v.PlanCache })},
	{name: tenant, apply: kept(anyText, func(v *Values) *string { return &v.tenant }), show: (*View).Tenant},
	{name: "terrace.trim_chunks", initial: "on", apply: switched(func(v *Values) *bool { return &v.TrimChunks })},
	{name: "TimeZone", initial: "UTC", apply: timeZone, binds: true, reported: true},
	{
		name: Isolation, apply: kept(orUnset(isolation), func(v *Values) *string { return &v.modes.isolation }),
		show: (*View).Isolation, transactional: true,
	},
	{
		name: ReadOnly, apply: kept(orUnset(boolean), func(v *Values) *string { return &v.modes.readOnly }),
		show: func(v *View) string { return onOff(v.ReadOnly()) }, transactional: true,
	},
	{name: "transaction_timeout", initial: "0", apply: noTimeout},
	{name: "xmloption", initial: "content", apply: only("content")},
})

func index(list []definition) (byName map[string]*definition, reported []*definition) {
	byName = make(map[string]*definition, len(list))
	for i := range list {
		d := &list[i]
		d.key = strings.ToLower(d.name)
		if byName[d.key] = d; d.reported {
			reported = append(reported, d)
		}
	}
	return byName, reported
}

// textOf makes one text of the values that SET gives.
func (d *definition) textOf(values []string) (string, error) {
	if d.join != nil {
		return d.join(values), nil
	}
	if len(values) > 1 {
		return "", pgerr.New(pgerr.InvalidParameterValue, "SET %s takes only one argument", d.key)
	}
	return values[0], nil
}

var customName = regexp.MustCompile(`^[\pL_][\pL\d_$]*(\.[\pL_][\pL\d_$]*)+$`)

func lookup(name string) (*definition, error) {
	if d, ok := definitions[name]; ok {
		return d, nil
	}
	if !strings.Contains(name, ".") || strings.HasPrefix(name, "terrace.") {
		return nil, unrecognized(name)
	}
	if !customName.MatchString(name) {
		return nil, pgerr.New(pgerr.InvalidName, "invalid configuration parameter name \"%s\"", name).
			WithDetail("Custom parameter names must be two or more simple identifiers separated by dots.")
	}
	name = strings.Clone(name)
	return &definition{name: name, key: name, apply: anyText}, nil
}

func unrecognized(name string) error {
	return pgerr.New(pgerr.UndefinedObject, "unrecognized configuration parameter \"%s\"", name)
}
