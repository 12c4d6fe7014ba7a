package postgres

import (
	"errors"
	"io/fs"
	"maps"
	"net/url"
	"slices"
	"strings"

	"github.com/jackc/pgx/v5/pgconn"

	"github.com/terrace/terrace/internal/pgerr"
)

const (
	// unnamed is the host or the user of a connection string that names none.
	unnamed = "?"
	// defaults overrides all that pgconn would take from the server's variables and home.
	defaults = `host=? port=5432 dbname='' user=? password='' passfile='' connect_timeout=10 options=''
		application_name=terrace target_session_attrs=any sslmode=prefer sslkey='' sslcert='' sslcertmode=allow sslsni=1
		sslrootcert='' sslpassword='' sslnegotiation=postgres min_protocol_version=3.0 max_protocol_version=3.0
		channel_binding=prefer require_auth='' `
)

// settings fix the text of values, and keep the source's limits for users from ending a long copy.
var settings = map[string]string{
	"client_encoding": "UTF8", "datestyle": "ISO, YMD", "intervalstyle": "postgres", "timezone": "UTC",
	"extra_float_digits": "3", "bytea_output": "hex", "lc_monetary": "C", "search_path": "",
	"standard_conforming_strings": "on", "jit": "off",
	"statement_timeout": "0", "lock_timeout": "0", "idle_in_transaction_session_timeout": "0", "idle_session_timeout": "0",
	"wal_sender_timeout": "60s",
	// A policy would hide rows from the copy but not from the stream. This makes it an error.
	"row_security": "off",
}

// configure reads a connection string. Its errors quote no part of it.
func configure(connection string) (*pgconn.Config, error) {
	keywords, err := asKeywords(connection)
	if err != nil {
		return nil, badConnection("It is not a URL. Special characters in a password must be percent-encoded.")
	}
	config, err := pgconn.ParseConfig(defaults + keywords)
	if unread, ok := errors.AsType[*fs.PathError](err); ok {
		return nil, badConnection(unread.Error())
	} else if err != nil {
		return nil, badConnection("It is malformed, or one of its parameters has a value that is not allowed.")
	}
	// Through a socket, the source would trust the user that the server runs as.
	isLocal := func(f *pgconn.FallbackConfig) bool { return f.Host == unnamed || strings.HasPrefix(f.Host, "/") }
	if isLocal(&pgconn.FallbackConfig{Host: config.Host}) || slices.ContainsFunc(config.Fallbacks, isLocal) || config.User == unnamed {
		return nil, badConnection("It must name a user, and a host to reach by TCP.")
	}
	// The source takes a setting's name in any case.
	maps.DeleteFunc(config.RuntimeParams, func(name, _ string) bool {
		_, fixed := settings[strings.ToLower(name)]
		return fixed || name == "replication"
	})
	maps.Copy(config.RuntimeParams, settings)
	return config, nil
}

func badConnection(detail string) error {
	return pgerr.New(pgerr.SyntaxError, "invalid connection string").WithDetail("%s", detail)
}

// asKeywords turns a URL into the form in which a later value replaces an earlier one.
func asKeywords(connection string) (string, error) {
	if !strings.HasPrefix(connection, "postgres://") && !strings.HasPrefix(connection, "postgresql://") {
		return connection, nil
	}
	u, err := url.Parse(connection)
	if err != nil {
		return "", err
	}
	// To libpq a plus is not a space.
	values, err := url.ParseQuery(strings.ReplaceAll(u.RawQuery, "+", "%2B"))
	password, _ := u.User.Password()
	for name, value := range map[string]string{
		"host": u.Hostname(), "port": u.Port(), "dbname": strings.TrimPrefix(u.Path, "/"), "user": u.User.Username(), "password": password,
	} {
		if value != "" && !values.Has(name) {
			values.Set(name, value)
		}
	}
	var keywords strings.Builder
	escape := strings.NewReplacer(`\`, `\\`, `'`, `\'`)
	for name := range values {
		keywords.WriteString(name + "='" + escape.Replace(values.Get(name)) + "' ")
	}
	return keywords.String(), err
}
