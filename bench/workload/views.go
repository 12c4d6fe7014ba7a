package workload

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"slices"
	"strconv"

	"github.com/terrace/terrace/bench/system"
)

const (
	reader = "terrace_bench_reader"
	// viewTurns is how often the two forms take turns, so that drift hits both alike.
	viewTurns = 5

	writtenOut = `SELECT status, count(*) AS orders, sum(total) AS revenue FROM shop.orders
WHERE tenant = $1 AND placed_at >= $2 AND quantity > 0 GROUP BY status ORDER BY status`
	throughViews = `SELECT state, count(*) AS orders, sum(amount) AS revenue FROM layers.five
WHERE placed >= $2 GROUP BY state ORDER BY state`
)

var (
	createLayers = []string{
		"CREATE SCHEMA layers",
		"CREATE VIEW layers.one WITH (security_invoker) AS SELECT * FROM shop.orders",
		"CREATE VIEW layers.two WITH (security_invoker) AS SELECT * FROM layers.one WHERE quantity > 0",
		"CREATE VIEW layers.three WITH (security_invoker) AS SELECT id, placed_at, status, total, total / quantity AS price FROM layers.two",
		"CREATE VIEW layers.four (id, placed, state, amount, price) WITH (security_invoker) AS SELECT * FROM layers.three",
		"CREATE VIEW layers.five WITH (security_invoker) AS SELECT placed, state, amount FROM layers.four",
		"ALTER TABLE shop.orders ENABLE ROW LEVEL SECURITY",
		"CREATE POLICY own ON shop.orders USING (tenant = current_setting('terrace.tenant')::int)",
		"GRANT CONNECT ON DATABASE " + system.Database + " TO " + reader,
		"GRANT USAGE ON SCHEMA shop, layers TO " + reader,
		"GRANT SELECT ON shop.orders, layers.one, layers.two, layers.three, layers.four, layers.five TO " + reader,
	}
	dropLayers = []string{
		"DROP SCHEMA IF EXISTS layers CASCADE", "DROP POLICY IF EXISTS own ON shop.orders", "ALTER TABLE shop.orders DISABLE ROW LEVEL SECURITY",
	}
)

// Views compares a query through five nested views and a policy, for another
// tenant each time, with the same query written out by a role that the policy spares.
func (b *Bench) Views(ctx context.Context) error {
	s, err := b.openShop(ctx)
	if err != nil {
		return err
	}
	var answers agreement
	report := table{{"System", "Mode", "Clients", "Written out, queries/s", "Through views, queries/s", "Ratio"}}
	login := system.Login{Role: reader, Password: rand.Text()}
	err = b.eachServer(ctx, func(server system.Server, conn system.Conn) (err error) {
		defer func() {
			err = errors.Join(err, system.Exec(ctx, conn, append(dropLayers, "ALTER ROLE "+reader+" NOLOGIN")...))
		}()
		if err := system.Ensure(ctx, conn, "CREATE ROLE "+reader); err != nil {
			return err
		}
		allow := "ALTER ROLE " + reader + " LOGIN PASSWORD " + system.Quote(login.Password)
		if err := system.Exec(ctx, conn, slices.Concat(dropLayers, createLayers, []string{allow})...); err != nil {
			return err
		}
		for mode, door := range b.doors(server) {
			forms := [2]viewForm{{s, door, writtenOut}, {s, door.As(login), throughViews}}
			for _, clients := range b.Clients {
				counts, err := b.compareForms(ctx, forms, clients)
				if err != nil {
					return err
				}
				report.add(string(server.Kind()), string(mode), fmt.Sprint(clients),
					figure(b.rate(counts[0])), figure(b.rate(counts[1])), figure(float64(counts[1])/float64(counts[0])))
			}
			if err := errors.Join(forms[0].check(ctx, &answers), forms[1].check(ctx, &answers)); err != nil {
				return err
			}
		}
		return nil
	})
	if err != nil {
		return err
	}
	b.print(fmt.Sprintf("Five nested views and a policy over %d orders:", b.Rows), report)
	return answers.report(b.Out)
}

// compareForms returns how many queries of each form start within a measurement's time.
func (b *Bench) compareForms(ctx context.Context, forms [2]viewForm, clients int) (counts [2]int, err error) {
	var asks [2][]func(*system.Answer) error
	for form := range forms {
		for i := range clients {
			conn, ask, err := forms[form].connect(ctx, int64(i))
			if err != nil {
				return counts, err
			}
			defer conn.Close()
			asks[form] = append(asks[form], ask)
		}
	}
	short := Bench{Duration: b.Duration / viewTurns}
	for turn := 0; turn < viewTurns*len(forms) && err == nil; turn++ {
		var done tally
		done, err = short.newWindow().drive(0, clients, func(i int) error { return asks[turn%len(forms)][i](nil) })
		counts[turn%len(forms)] += done.admitted
	}
	return counts, err
}

// viewForm is one way of asking the query.
type viewForm struct {
	shop   shop
	server system.Server
	sql    string
}

// connect returns a call that asks for a new tenant and range, which follow from the seed.
func (f viewForm) connect(ctx context.Context, seed int64) (system.Conn, func(*system.Answer) error, error) {
	conn, err := f.server.Connect(ctx)
	if err != nil {
		return nil, nil, err
	}
	d, statement := newDice(seed, -5), system.WithLiterals(conn, f.sql)
	var arguments []system.Argument
	return conn, func(answer *system.Answer) error {
		v := f.shop.draw(&d)
		if f.sql == throughViews {
			conn.(system.TenantConn).SetTenant(strconv.FormatInt(v.tenant, 10))
		}
		arguments = tenantAndRange(arguments[:0], v)
		return statement(ctx, arguments, answer)
	}, system.Exec(ctx, conn, shopDialects[f.server.Kind()].session...)
}

func (f viewForm) check(ctx context.Context, answers *agreement) error {
	conn, ask, err := f.connect(ctx, -1)
	if err != nil {
		return err
	}
	defer conn.Close()
	for round := 0; round < checkedRounds && err == nil; round++ {
		var answer system.Answer
		err = ask(&answer)
		answers.add(fmt.Sprint("round ", round), f.server.Kind(), answer)
	}
	return err
}
