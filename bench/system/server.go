package system

import (
	"cmp"
	"context"
	"errors"
	"time"

	"github.com/jackc/pgx/v5/pgconn"
)

// Database is where a Server keeps the workloads' tables.
const Database = "terrace_bench"

// The SQLSTATEs that workloads expect.
const (
	duplicateDatabase = "42P04"
	duplicateRole     = "42710"
	QuotaExceeded     = "54T01"
	QueryCanceled     = "57014"
	OutcomeUnknown    = "08007"
)

// Server is a System with databases and roles. Its connections are TenantConns.
type Server interface {
	System
	// As returns the same server under another login.
	As(login Login) Server
}

// Login says whom to connect to what. A field that is empty stays as it was.
type Login struct{ Database, Role, Password, Tenant string }

func (l Login) over(old Login) Login {
	return Login{cmp.Or(l.Database, old.Database), cmp.Or(l.Role, old.Role), cmp.Or(l.Password, old.Password), cmp.Or(l.Tenant, old.Tenant)}
}

// TenantConn is a connection whose queries can each be for another tenant.
type TenantConn interface {
	Conn
	// SetTenant makes each later Query set terrace.tenant, in the same round trip.
	SetTenant(tenant string)
}

// Abandoner is a connection by PostgreSQL's protocol.
type Abandoner interface {
	// Abandon sends statements, reads nothing, and after a while closes the socket without a word.
	Abandon(sql string, after time.Duration) error
}

// Failed reports whether err is a Server's, with a SQLSTATE.
func Failed(err error, state string) bool {
	refusal, ok := errors.AsType[*pgconn.PgError](err)
	return ok && refusal.Code == state
}

// Ensure runs a statement that creates something, unless that exists.
func Ensure(ctx context.Context, conn Conn, sql string) error {
	if err := Exec(ctx, conn, sql); !Failed(err, duplicateDatabase) && !Failed(err, duplicateRole) {
		return err
	}
	return nil
}
