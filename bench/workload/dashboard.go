package workload

import (
	"context"
	"fmt"

	"github.com/terrace/terrace/bench/system"
)

// Mode is a way of sending a query.
type Mode string

// The modes.
const (
	Literals Mode = "literals"
	Prepared Mode = "prepared"
	// HTTP is Literals through Terrace's HTTP API.
	HTTP Mode = "http"
)

const (
	pageRows = 20
	pages    = 5

	oneOrder = "one order"
)

// visit is what a client draws for one query.
type visit struct {
	tenant, id, offset int64
	// from is where the range starts; it ends at the present.
	from   int64
	status string
}

// draw returns a visit by the tenant of a random order, which is one drawn in
// proportion to its size.
func (s shop) draw(d *dice) visit {
	o := s.order(1 + d.below(s.rows))
	for !s.has(o) {
		o = s.order(1 + d.below(s.rows))
	}
	return visit{
		tenant: o.tenant,
		id:     o.id,
		offset: d.skewed(pages) * pageRows,
		from:   present - 7*day - d.below((180-7)*day),
		status: d.status(),
	}
}

// panel is one query of the dashboard.
type panel struct {
	name, sql string
	arguments func(dst []system.Argument, v visit) []system.Argument
}

func tenantAndRange(dst []system.Argument, v visit) []system.Argument {
	return append(dst, system.Integer(v.tenant), system.Time(v.from))
}

var panels = []panel{{
	name: "totals",
	sql: `SELECT count(CASE WHEN placed_at >= $2 THEN 1 END) AS orders, sum(CASE WHEN placed_at >= $2 THEN total ELSE 0 END) AS revenue,
count(CASE WHEN placed_at < $2 THEN 1 END) AS orders_before, sum(CASE WHEN placed_at < $2 THEN total ELSE 0 END) AS revenue_before
FROM shop.orders WHERE tenant = $1 AND placed_at >= $3`,
	arguments: func(dst []system.Argument, v visit) []system.Argument {
		return append(tenantAndRange(dst, v), system.Time(2*v.from-present))
	},
}, {
	name: "revenue by day",
	sql: `SELECT date_trunc('day', placed_at) AS day, sum(total) AS revenue
FROM shop.orders WHERE tenant = $1 AND placed_at >= $2 GROUP BY 1 ORDER BY 1`,
	arguments: tenantAndRange,
}, {
	name: "top categories",
	sql: `SELECT p.category, sum(o.total) AS revenue FROM shop.orders o JOIN shop.products p ON p.id = o.product
WHERE o.tenant = $1 AND o.placed_at >= $2 GROUP BY p.category ORDER BY revenue DESC, p.category LIMIT 10`,
	arguments: tenantAndRange,
}, {
	name: "latest orders",
	sql: fmt.Sprintf(`SELECT id, placed_at, customer, total FROM shop.orders
WHERE tenant = $1 AND placed_at >= $2 AND status = $3 ORDER BY placed_at DESC, id DESC LIMIT %d OFFSET $4`, pageRows),
	arguments: func(dst []system.Argument, v visit) []system.Argument {
		return append(tenantAndRange(dst, v), system.Word(v.status), system.Integer(v.offset))
	},
}, {
	name: "customers by country",
	sql: `SELECT country, count(DISTINCT customer) AS customers
FROM shop.orders WHERE tenant = $1 AND placed_at >= $2 GROUP BY country ORDER BY country`,
	arguments: tenantAndRange,
}, {
	name:      "counts by status",
	sql:       `SELECT status, count(*) AS orders FROM shop.statuses WHERE tenant = $1 AND placed_at >= $2 GROUP BY status ORDER BY status`,
	arguments: tenantAndRange,
}, {
	name: oneOrder,
	sql:  `SELECT * FROM shop.orders WHERE tenant = $1 AND id = $2`,
	arguments: func(dst []system.Argument, v visit) []system.Argument {
		return append(dst, system.Integer(v.tenant), system.Integer(v.id))
	},
}}

// client asks the dashboard's queries on one connection.
type client struct {
	shop       shop
	dice       dice
	statements []system.Statement
	arguments  []system.Argument
}

// newClient returns a client whose queries follow from the seed alone.
func newClient(ctx context.Context, s shop, kind system.Kind, conn system.Conn, mode Mode, seed int64) (*client, error) {
	if err := system.Exec(ctx, conn, shopDialects[kind].session...); err != nil {
		return nil, err
	}
	c := &client{shop: s, dice: newDice(seed, -4), statements: make([]system.Statement, len(panels))}
	for i, p := range panels {
		var err error
		if mode != Prepared {
			c.statements[i] = system.WithLiterals(conn, p.sql)
		} else if c.statements[i], err = conn.Prepare(ctx, p.sql); err != nil {
			return nil, fmt.Errorf("preparing %s: %w", p.name, err)
		}
	}
	return c, nil
}

// ask runs a panel's query for a new tenant and range.
func (c *client) ask(ctx context.Context, panel int, answer *system.Answer) error {
	c.arguments = panels[panel].arguments(c.arguments[:0], c.shop.draw(&c.dice))
	if err := c.statements[panel](ctx, c.arguments, answer); err != nil {
		return fmt.Errorf("%s: %w", panels[panel].name, err)
	}
	return nil
}
