package optimize_test

import (
	"context"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/terrace/terrace/internal/catalog"
	"github.com/terrace/terrace/internal/sql/bind"
	"github.com/terrace/terrace/internal/sql/function"
	"github.com/terrace/terrace/internal/sql/optimize"
	"github.com/terrace/terrace/internal/sql/parse"
	"github.com/terrace/terrace/internal/sql/plan"
	"github.com/terrace/terrace/internal/types"
)

// shop has a table on each line that is not indented, with its rows. An indented
// line gives a column's distinct values, and may give the least and the greatest;
// or it gives an index, which is unique if its name ends in _key.
const shop = `
10000000 orders (tenant int, id bigint, placed_at timestamptz NOT NULL, status text, customer int, product int, total numeric(12,2), PRIMARY KEY (tenant, id)) WITH (sort_key = 'tenant, placed_at')
	tenant 1000 1 1000
	id 10000000 1 10000000
	placed_at 9000000 2026-01-01 2027-01-01
	status 5
	customer 100000 1 100000
	product 20000 1 20000
	total 50000 0 1000
20000 products (id int PRIMARY KEY, name text NOT NULL, category text NOT NULL, maker int NOT NULL, price numeric, launched date)
	id 20000 1 20000
	name 20000
	category 40
	maker 500 1 500
	launched 3000 2017-01-01 2027-01-01
500 makers (id int PRIMARY KEY, name text, country text)
	id 500 1 500
	country 25
150000 customers (id int PRIMARY KEY, name text, country text)
	id 150000 1 150000
	name 150000
	index customers_name_key name
	country 25
9000000 parcels (id bigint PRIMARY KEY, weight int, sent date, note text)
	id 9000000 1 9000000000
	sent 400 2026-01-01 2027-01-01
	index parcels_sent sent
9000000 labels (parcel bigint PRIMARY KEY, address text, price int)
	parcel 9000000 1 9000000000
800000 stock (product int, depot int, units int NOT NULL, PRIMARY KEY (product, depot))
	product 20000 1 20000
	depot 1000 1 1000
6000000 moves (product int NOT NULL, depot int NOT NULL, units int NOT NULL)
	product 20000 1 20000
	depot 1000 1 1000
73000 calendar (id int PRIMARY KEY, year int, weekday int)
	id 73000 1 73000
	year 200 1900 2099
	weekday 7 0 6
1000000 visits (day int)
	day 1825 45001 46825
1000 a (x int, y int, s text)
	x 100
1000 b (x int, y int, s text)
	x 100
`

// database is a catalog with injected statistics.
type database struct {
	catalog *catalog.Database
	rows    map[string]float64
	columns map[string]catalog.ColumnStats
}

func (db *database) Rows(table *catalog.Table) float64 { return db.rows[table.Name] }

func (db *database) Column(table *catalog.Table, id catalog.ColumnID) catalog.ColumnStats {
	return db.columns[table.Name+"."+table.Columns[table.Position(id)].Name]
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func newDatabase() *database {
	db := &database{catalog: catalog.New(), rows: map[string]float64{}, columns: map[string]catalog.ColumnStats{}}
	var table *catalog.Table
	for line := range strings.Lines(strings.TrimPrefix(shop, "\n")) {
		if index, ok := strings.CutPrefix(line, "\tindex "); ok {
			addIndex(db.catalog.Schemas["public"].Table(table.Name), strings.Fields(index))
			continue
		} else if line[0] == '\t' {
			db.describeColumn(table, strings.Fields(line))
			continue
		}
		rows, definition, _ := strings.Cut(line, " ")
		env, statement := db.parse("CREATE TABLE " + definition)
		var err error
		_, table, _, err = env.CreateTableAs(statement.(*parse.CreateTable))
		db.catalog = must(db.catalog.CreateTable("public", *must(table, err)))
		db.rows[table.Name] = must(strconv.ParseFloat(rows, 64))
	}
	return db
}

func addIndex(table *catalog.Table, fields []string) {
	index := catalog.Index{Name: fields[0], Unique: strings.HasSuffix(fields[0], "_key")}
	for _, name := range fields[1:] {
		i := slices.IndexFunc(table.Columns, func(c catalog.Column) bool { return c.Name == name })
		index.Columns = append(index.Columns, table.Columns[i].ID)
	}
	table.Indexes = append(table.Indexes, index)
}

func (db *database) describeColumn(table *catalog.Table, fields []string) {
	stats := catalog.ColumnStats{Distinct: must(strconv.ParseFloat(fields[1], 64))}
	for _, column := range table.Columns {
		if column.Name == fields[0] && len(fields) > 2 {
			stats.Min = must(types.Parse(fields[2], column.Type, time.UTC))
			stats.Max = must(types.Parse(fields[3], column.Type, time.UTC))
		}
	}
	db.columns[table.Name+"."+fields[0]] = stats
}

func literalsOf(text string) (literals []string) {
	var scanner parse.Scanner
	scanner.Reset(text)
	must(scanner.Next())
	for _, literal := range scanner.Literals {
		literals = append(literals, literal.Text)
	}
	return literals
}

func (db *database) parse(text string) (*bind.Env, parse.Statement) {
	env := &bind.Env{Catalog: db.catalog, SearchPath: []string{"public"}, Zone: time.UTC, Slots: plan.NewSlots(literalsOf(text))}
	return env, must(parse.Parse(text, 0))
}

func (db *database) bind(text string) *plan.Query {
	env, statement := db.parse(text)
	q := must(env.Query(statement.(*parse.Query)))
	addBarriers(q.Root)
	return q
}

// addBarriers takes a WHERE on a lone table with the alias "secret" for its policy.
func addBarriers(n *plan.Node) {
	for _, input := range n.Inputs {
		addBarriers(input)
	}
	if _, ok := n.Op.(*plan.Filter); ok {
		if scan, ok := n.Inputs[0].Op.(*plan.Scan); ok && scan.Alias == "secret" {
			*n = *plan.NewNode(&plan.Barrier{}, plan.NewNode(n.Op, n.Inputs...))
		}
	}
}

func (db *database) optimize(ctx context.Context, q *plan.Query, opts optimize.Options) (optimize.Result, error) {
	opts.Stats, opts.Env = db, &function.Env{Context: ctx, Zone: time.UTC}
	return optimize.Query(ctx, q, opts)
}

// placements holds each setting by its name in testdata.
var placements = map[string]optimize.Placement{
	"": {}, "workers": {Isolate: true}, "cluster": {Spread: true}, "both": {Isolate: true, Spread: true}, "eager": {Spread: true, Eager: true},
}

func (db *database) plan(t testing.TB, text string) *plan.Query {
	t.Helper()
	result, err := db.optimize(t.Context(), db.bind(text), optimize.Options{})
	if err != nil {
		t.Fatalf("%s: %v", text, err)
	}
	checkPlan(t, result.Query)
	return result.Query
}
