package demo

import (
	"context"
	"fmt"
	"net/url"
	"time"

	"github.com/dustin/go-humanize"

	"github.com/terrace/terrace/internal/cli/client"
	"github.com/terrace/terrace/internal/cli/terminal"
)

const (
	// timedRuns is how often a query runs again for its timing.
	timedRuns = 10
	// burst is how many queries each of two tenants sends at once.
	burst = 100

	statusQuery = `SELECT status, count(*) AS orders, sum(total) AS revenue FROM orders
WHERE tenant = 1 AND placed_at > now() - interval '1 day' GROUP BY 1 ORDER BY 1;`
	pulseQuery = `SELECT date_trunc('second', placed_at) AS time, status, sum(total) AS revenue FROM orders
WHERE placed_at > now() - interval '1 minute' GROUP BY 1, 2 ORDER BY 1`
	createView = `CREATE VIEW sales AS SELECT o.tenant, o.placed_at, o.total, p.category
FROM orders o JOIN products p ON p.id = o.product;`
	viewQuery = `SELECT category, sum(total) AS revenue FROM sales GROUP BY 1 ORDER BY 2 DESC LIMIT 4;`
)

// tour prints statements as it runs them. After its first error it does nothing.
type tour struct {
	Demo
	ctx    context.Context
	client *client.Client
	err    error
}

func (t *tour) lead() error {
	t.say("\n1. A live dashboard: %s orders a second are upserted, and each query sees the latest.\n",
		humanize.Comma(tradeRows*int64(time.Second/tradeInterval)))
	t.measure(statusQuery)
	t.link("Watch the last minute move", "query", url.Values{"sql": {pulseQuery}, "view": {"line"}, "every": {"1"}})

	t.say("\n2. A view, here over the orders of all tenants.\n")
	t.show(createView)
	t.measure(viewQuery)
	t.link("Chart it, or open its plan", "query", url.Values{"sql": {viewQuery}, "view": {"bar"}, "every": {"2"}})

	t.say("\n3. A quota, which stops one tenant and leaves the others alone.\n")
	t.show(fmt.Sprintf("ALTER TENANT '%d' SET max_qps = %d;", limitedTenant, limitedRate))
	t.flood(limitedTenant)
	t.flood(1)
	t.link(fmt.Sprintf("Tenant %d goes on asking for too much. Watch it, and raise its quota", limitedTenant), "tenants", url.Values{})

	password, _ := t.Postgres.User.Password()
	t.say("\nThe console is at %s/\nSign in as %s with the password %s", &t.Console, t.Postgres.User.Username(), password)
	t.say("\nOr connect with either of:\n  psql %[1]s\n  terrace sql --url %[1]s", &t.Postgres)
	t.say("\nCtrl-C stops the demo and deletes its data.")
	return t.err
}

func (t *tour) say(format string, arguments ...any) {
	if t.err == nil {
		_, t.err = fmt.Fprintf(t.Stdout, format+"\n", arguments...)
	}
}

// show prints a statement and its result.
func (t *tour) show(text string) {
	if t.say("%s", text); t.err == nil {
		t.err = t.client.Run(t.ctx, client.Statement{Text: text}, nil)
	}
}

// measure shows a query, and its timing.
func (t *tour) measure(query string) {
	began := time.Now()
	t.show(query)
	first := time.Since(began)
	for i := 0; i < timedRuns && t.err == nil; i++ {
		t.err = t.client.Conn.Exec(t.ctx, query).Close()
	}
	mean := (time.Since(began) - first) / timedRuns
	t.say("Time: %s at first, then %s (mean of %d)", terminal.Milliseconds(first), terminal.Milliseconds(mean), timedRuns)
}

// flood sends a burst of a tenant's queries, and tells what became of them.
func (t *tour) flood(tenant int) {
	refused, reason := 0, ""
	for i := 0; i < burst && t.err == nil; i++ {
		refusal, err := ask(t.ctx, t.client.Conn, tenant)
		if t.err = err; refusal != nil {
			refused, reason = refused+1, fmt.Sprintf(", with\n  %s", refusal)
		}
	}
	t.say("Tenant %d sends %d queries at once: %d are answered and %d refused%s", tenant, burst, burst-refused, refused, reason)
}

// link prints the address of one of the console's screens.
func (t *tour) link(caption, screen string, parameters url.Values) {
	parameters.Set("user", t.Postgres.User.Username())
	t.say("\n%s:\n  %s/#/%s?%s", caption, &t.Console, screen, parameters.Encode())
}
