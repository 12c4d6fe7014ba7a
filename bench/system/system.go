// Package system gives each database under test one interface, and compares
// their answers. It knows no workload.
package system

import "context"

// Kind is a database product, by the name that reports use.
type Kind string

// The products.
const (
	Terrace    Kind = "Terrace"
	DuckDB     Kind = "DuckDB"
	PostgreSQL Kind = "PostgreSQL"
	ClickHouse Kind = "ClickHouse"
)

// System is a running database.
type System interface {
	Kind() Kind
	// Connect opens a connection in the time zone UTC.
	Connect(ctx context.Context) (Conn, error)
	Close() error
}

// Conn is a connection, for one goroutine.
type Conn interface {
	// Query runs a statement and reads all its rows. It keeps them only if
	// answer is not nil.
	Query(ctx context.Context, sql string, answer *Answer) error
	// Prepare readies a statement with the parameters $1, $2 and so on. It
	// returns errors.ErrUnsupported if the system has no prepared statements.
	Prepare(ctx context.Context, sql string) (Statement, error)
	// Load appends the rows of a CSV file without a header to a table.
	Load(ctx context.Context, table, path string) error
	Close() error
}

// Copier is a connection that has COPY: to DuckDB, or by PostgreSQL's protocol.
type Copier interface {
	// Copy is Load for a file that COPY's options describe.
	Copy(ctx context.Context, table, path, options string) error
}

// Statement is Conn.Query for a statement with parameters.
type Statement func(ctx context.Context, arguments []Argument, answer *Answer) error

// Exec runs statements in turn, up to the first that fails.
func Exec(ctx context.Context, conn Conn, statements ...string) error {
	for _, sql := range statements {
		if err := conn.Query(ctx, sql, nil); err != nil {
			return err
		}
	}
	return nil
}
