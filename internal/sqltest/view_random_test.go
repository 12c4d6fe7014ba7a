package sqltest_test

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/terrace/terrace/internal/sqltest"
	"github.com/terrace/terrace/internal/sqltest/querygen"
)

var (
	derivedTable = regexp.MustCompile(`(?:FROM |JOIN \(?|FROM \()\(SELECT `)
	planNode     = regexp.MustCompile(`[A-Z][^"]*  \(rows=\d+`)
	// A view's literals never change, so they prove what a statement's do not: how many
	// rows a LIMIT yields, and that a literal, tested or sought in a subquery, is not NULL.
	provesMore = regexp.MustCompile(` LIMIT |('|'::\w+|[( ][-\d.]+) ((NOT IN|IN|\S+ ANY|\S+ ALL) \(SELECT |IS (NOT )?NULL)`)
)

// TestRandomViews puts subqueries, and whole queries, into views. That changes
// neither the answer nor the plan, and behind barriers still not the answer.
func TestRandomViews(t *testing.T) {
	terrace := configuration{}.connect(t)
	fillTables(t, terrace, false)
	inner := 0
	for i := range *shapes / 2 {
		sql := querygen.Query(*seed<<32+i, 0)
		want := run(t, terrace, sqltest.Statement{SQL: sql})
		if want.Refusal != nil || strings.HasPrefix(sql, "/*+") {
			continue
		}
		for _, options := range []string{"", "WITH (security_barrier)"} {
			exec(t, terrace, "BEGIN")
			v := &viewer{t: t, client: terrace, options: options}
			viewed := v.wrapSubqueries(sql)
			inner += v.views
			if whole, ok := v.wrap(viewed); ok && !strings.Contains(sql, " ORDER BY ") {
				viewed = "SELECT * FROM " + whole
			}
			if got := run(t, terrace, sqltest.Statement{SQL: viewed}); !slices.Equal(got.Answer, want.Answer) {
				t.Fatalf("%s;\n-- got through views %s\n%s\n-- want\n%s", sql, options, got, want)
			}
			if options == "" && !provesMore.MatchString(sql) {
				if got, want := outline(t, terrace, viewed), outline(t, terrace, sql); got != want {
					t.Errorf("%s;\n-- planned through views\n%s\n-- want\n%s", sql, got, want)
				}
			}
			exec(t, terrace, "ROLLBACK")
		}
	}
	if inner < int(*shapes)/10 {
		t.Errorf("only %d subqueries became views", inner)
	}
}

// viewer makes views within a transaction.
type viewer struct {
	t       *testing.T
	client  *sqltest.Client
	options string
	views   int
}

// wrap returns the name of a new view, unless the query cannot stand alone.
func (v *viewer) wrap(query string) (string, bool) {
	name := fmt.Sprint("view", v.views)
	exec(v.t, v.client, "SAVEPOINT attempt")
	if run(v.t, v.client, sqltest.Statement{SQL: fmt.Sprintf("CREATE VIEW %s %s AS %s", name, v.options, query)}).Refusal != nil {
		exec(v.t, v.client, "ROLLBACK TO attempt")
		return "", false
	}
	v.views++
	return name, true
}

// wrapSubqueries replaces the subqueries in FROM clauses, the innermost first.
func (v *viewer) wrapSubqueries(sql string) string {
	for _, match := range slices.Backward(derivedTable.FindAllStringIndex(sql, -1)) {
		start := match[1] - len("(SELECT ")
		end := start + 1
		for depth := 1; depth > 0; end++ {
			depth += map[byte]int{'(': 1, ')': -1}[sql[end]]
		}
		if !strings.HasPrefix(sql[end:], " t") {
			continue // No alias follows, so this is the FROM of a function or an operator.
		}
		if name, ok := v.wrap(sql[start+1 : end-1]); ok {
			sql = sql[:start] + name + sql[end:]
		}
	}
	return sql
}

// outline returns the operators of a plan, with their estimates of rows.
func outline(t *testing.T, client *sqltest.Client, sql string) string {
	nodes := planNode.FindAllString(strings.Join(run(t, client, sqltest.Statement{SQL: "EXPLAIN " + sql}).Answer, "\"\n"), -1)
	return strings.Join(nodes, "\n")
}
