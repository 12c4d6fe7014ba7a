package bind

import (
	"fmt"
	"strings"
	"testing"

	"github.com/terrace/terrace/internal/catalog"
	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/sql/parse"
	"github.com/terrace/terrace/internal/sql/plan"
	"github.com/terrace/terrace/internal/tenant"
)

// chain returns a script that makes views v0 to vn, each from the one before.
func chain(n int, query string) string {
	script := []string{"create view v0 as select id from t"}
	for i := 1; i <= n; i++ {
		script = append(script, fmt.Sprintf("create view v%d as %s", i, strings.ReplaceAll(query, "@", fmt.Sprint("v", i-1))))
	}
	return strings.Join(script, "; ")
}

func TestViewLimits(t *testing.T) {
	const deep = "select (((((((((((((((((((((((((((((((((((((((((id))))))))))))))))))))))))))))))))))))))))) from @"
	for detail, script := range map[string]string{
		"nested at most": chain(maxNesting, "table @"),
		"read views":     chain(40, "select a.id from @ a, @ b"),
		"levels deep":    chain(maxNesting-1, deep),
		"repeats":        chain(40, "select a.id from @ a, @ b where a.id in (0"+strings.Repeat(", 1", 1000)+")"),
	} {
		err := pgerr.From((&definer{t: t, db: testCatalog(t)}).run(script))
		if err.Code != pgerr.StatementTooComplex || !strings.Contains(err.Detail, detail) {
			t.Errorf("%s: got %v (%s)", detail, err, err.Detail)
		}
	}
	define(t, chain(maxNesting-1, "table @")+fmt.Sprint("; table v", maxNesting-1))
}

func TestViewIsParsedOnce(t *testing.T) {
	env, statement, _ := prepare(define(t, chain(3, "select a.id from @ a, @ b")).db, "table v3")
	b := env.binder()
	checkPlan(t, "v3", b.finish(b.query(nil, statement.(*parse.Query))))
	if len(b.texts) != 4 || b.expansions != 15 {
		t.Errorf("%d texts for %d expansions", len(b.texts), b.expansions)
	}
}

func TestErrorsNameTheViews(t *testing.T) {
	d := define(t, "create view inner_v with (security_invoker) as select 1 / id as n from t; create view outer_v as table inner_v")
	const want = "view \"inner_v\"\nview \"outer_v\""
	_, q, _ := bindText(d.db, "table outer_v")
	if where := q.Root.Op.(*plan.Project).Computed[0].Expr.(*plan.Call).Where; where != want {
		t.Errorf("the division stands in %q", where)
	}
	for _, name := range []string{"inner_v", "outer_v"} {
		view := d.db.Schemas["public"].Table(name).Clone()
		view.ACL = catalog.ACL{{Grantee: catalog.Public, Privileges: catalog.Select}}
		d.db, _ = d.db.AlterTable(view)
	}
	env, statement, _ := prepare(d.db, "table outer_v")
	env.Roles = new(tenant.State).Roles(1, 7, 7)
	env.Role = env.Roles.Current
	_, err := env.Query(statement.(*parse.Query))
	if e := pgerr.From(err); e.Message != "permission denied for table t" || e.Where != want || e.Position != 0 {
		t.Errorf("got %+v", *e)
	}
}

func TestHintsWithinViews(t *testing.T) {
	d := define(t, "create view v as /*+ Leading(t x) */ select /*+ HashJoin(t x) */ t.id from t, u x; alter table t rename to r")
	_, q, err := bindText(d.db, "select from k, v")
	if err != nil || len(q.Hints) != 2 {
		t.Fatal(q, err)
	}
	for _, hint := range q.Hints {
		if r := hint.Relations; len(r) != 2 || r[0].Name != "t" || r[1].Name != "x" {
			t.Errorf("%s can name %v", hint.Text, r)
		}
	}
}

func TestViewsOffIsOneError(t *testing.T) {
	d, messages := define(t, "create view v as table t"), map[string]bool{}
	for _, text := range []string{"table v", "create view w as select", "alter view v rename to w", "drop view if exists w", "drop table t cascade"} {
		env, statement, _ := prepare(d.db, text)
		env.ViewsOff = true
		err := d.apply(env, statement, text)
		if q, ok := statement.(*parse.Query); ok {
			_, err = env.Query(q)
		}
		if err == nil || !strings.Contains(err.Error(), "enable_views") {
			t.Fatalf("%s: got %v", text, err)
		}
		messages[describeError(err)] = true
	}
	if len(messages) != 1 {
		t.Error(messages)
	}
}

func TestMaxQPS(t *testing.T) {
	rate := func(d *definer) float64 { return d.db.Schemas["public"].Table("t").MaxQPS }
	d := define(t, "alter table t set (max_qps = 0.5)")
	for _, bad := range []string{"= 0", "= -1", "= 'NaN'", "= 'inf'", "= fast", ""} {
		if err := d.run("alter table t set (max_qps " + bad + ")"); !pgerr.Is(err, pgerr.InvalidParameterValue) || rate(d) != 0.5 {
			t.Errorf("max_qps %s: got %v and %v", bad, err, rate(d))
		}
	}
	if err := d.run("alter table t reset (max_qps)"); err != nil || rate(d) != 0 {
		t.Error(err, rate(d))
	}
}
