package demo

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/jackc/pgx/v5/pgconn"

	"github.com/terrace/terrace/internal/pgerr"
)

const (
	// The tour gives limitedTenant a quota of limitedRate queries a second.
	limitedTenant, limitedRate = 2, 10
	// Tenant n of the first visitors asks topRate/n times a second.
	visitors, topRate = 5, 50
)

// ask runs a tenant's small query. A quota's refusal is not its failure.
func ask(ctx context.Context, conn *pgconn.PgConn, tenant int) (refusal *pgconn.PgError, err error) {
	err = conn.Exec(ctx, fmt.Sprintf(`SET LOCAL terrace.tenant = '%d';
SELECT count(*), sum(total) FROM orders WHERE tenant = %[1]d AND placed_at > now() - interval '1 minute'`, tenant)).Close()
	if e, ok := errors.AsType[*pgconn.PgError](err); ok && e.Code == string(pgerr.QuotaExceeded) {
		return e, nil
	}
	return nil, err
}

// visit sends the queries of a few tenants until one fails, or ctx ends.
func visit(ctx context.Context, conn *pgconn.PgConn) error {
	for turn, tick := 0, time.Tick(time.Second/topRate); ; turn++ {
		for tenant := 1; tenant <= visitors; tenant++ {
			if turn%tenant != 0 {
				continue
			}
			if _, err := ask(ctx, conn, tenant); err != nil {
				return err
			}
		}
		<-tick
	}
}
