package setting

import (
	"regexp"
	"strings"
	"sync"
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

const optimizerSeed = "terrace.optimizer_seed"

// applier checks text, puts what it means into v, and returns it as SHOW does.
type applier func(v *Values, name, text string) (string, error)

type definition struct {
	name, initial string
	// apply is nil for a setting that cannot be changed.
	apply applier
	// join makes one text of the list that SET gives, where a list is allowed.
	join func([]string) string
	// reported settings are sent to the client whenever they change.
	reported bool
	// transactional settings end with the transaction, even without LOCAL.
	transactional bool
}

var definitions = index([]definition{
	{name: "application_name", apply: anyText, reported: true},
	{name: "bytea_output", initial: "hex", apply: only("hex")},
	{name: "client_encoding", initial: "UTF8", apply: encoding, reported: true},
	{name: "client_min_messages", initial: "notice", apply: minMessages},
	{name: "DateStyle", initial: "ISO, MDY", apply: dateStyle, join: joinWords, reported: true},
	{name: Default + Isolation, initial: "read committed", apply: isolation},
	{name: Default + ReadOnly, initial: "off", apply: boolean, reported: true},
	{name: "extra_float_digits", initial: "1", apply: only("1", "2", "3")},
	{name: "idle_in_transaction_session_timeout", initial: "0", apply: timeout(func(v *Values) *time.Duration { return &v.IdleTimeout })},
	{name: "idle_session_timeout", initial: "0", apply: noTimeout},
	{name: "in_hot_standby", initial: "off", reported: true},
	{name: "integer_datetimes", initial: "on", reported: true},
	{name: "IntervalStyle", initial: "postgres", apply: only("postgres"), reported: true},
	{name: "is_superuser", initial: "on", reported: true},
	{name: "jit", initial: "off", apply: always(false)},
	{name: "lock_timeout", initial: "0", apply: timeout(func(v *Values) *time.Duration { return &v.LockTimeout })},
	{name: "max_identifier_length", initial: "63"},
	{name: "password_encryption", initial: "scram-sha-256", apply: only("scram-sha-256")},
	{name: "scram_iterations", initial: "4096", apply: only("4096"), reported: true},
	{name: "search_path", initial: `"$user", public`, apply: searchPath, join: joinNames, reported: true},
	{name: "server_encoding", initial: "UTF8", reported: true},
	{name: "server_version", initial: function.ServerVersion, reported: true},
	{name: "server_version_num", initial: "180000"},
	{name: "session_authorization", reported: true},
	{name: "standard_conforming_strings", initial: "on", apply: always(true), reported: true},
	{name: "statement_timeout", initial: "0", apply: timeout(func(v *Values) *time.Duration { return &v.Timeout })},
	{name: "synchronous_commit", initial: "on", apply: always(true)},
	{name: "terrace.lock_holder_timeout", initial: "30s", apply: timeout(func(v *Values) *time.Duration { return &v.LockHolderTimeout })},
	{name: optimizerSeed, initial: "0", apply: seed},
	{name: "terrace.plan_cache", initial: "on", apply: planCache},
	{name: "terrace.tenant", apply: tenant},
	{name: "TimeZone", initial: "UTC", apply: timeZone, reported: true},
	{name: Isolation, apply: orUnset(isolation), transactional: true},
	{name: ReadOnly, apply: orUnset(boolean), transactional: true},
	{name: "transaction_timeout", initial: "0", apply: noTimeout},
})

func index(list []definition) map[string]definition {
	byName := make(map[string]definition, len(list))
	for _, d := range list {
		byName[strings.ToLower(d.name)] = d
	}
	return byName
}

var defaults = sync.OnceValue(func() *Values {
	v := &Values{text: map[string]string{}}
	for _, d := range definitions {
		if d.apply == nil {
			d.apply = anyText
		}
		var err error
		if v, err = v.with(d, d.initial); err != nil {
			panic(err)
		}
	}
	return v
})

var customName = regexp.MustCompile(`^[\pL_][\pL\d_$]*(\.[\pL_][\pL\d_$]*)+$`)

func lookup(name string) (definition, error) {
	if d, ok := definitions[name]; ok {
		return d, nil
	}
	if !strings.Contains(name, ".") || strings.HasPrefix(name, "terrace.") {
		return definition{}, unrecognized(name)
	}
	if !customName.MatchString(name) {
		return definition{}, pgerr.New(pgerr.InvalidName, "invalid configuration parameter name \"%s\"", name).
			WithDetail("Custom parameter names must be two or more simple identifiers separated by dots.")
	}
	return definition{name: strings.Clone(name), apply: anyText}, nil
}

func unrecognized(name string) error {
	return pgerr.New(pgerr.UndefinedObject, "unrecognized configuration parameter \"%s\"", name)
}
