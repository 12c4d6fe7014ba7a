package bind

import (
	"reflect"
	"strings"
	"testing"

	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/sql/parse"
	"github.com/terrace/terrace/internal/sql/plan"
	"github.com/terrace/terrace/internal/types"
)

func TestGuards(t *testing.T) {
	db := testCatalog(t)
	for _, c := range []struct {
		planned, other string
		admitted       bool
	}{
		{"select 1 from t where name = 'a' limit 5", "select 2 from t where name = 'b' limit 6", true},
		{"insert into k values (1, 'a', 1.5)", "insert into k values (-2, 'b', 2.5)", true},
		{"select id, name from t order by 1", "select id, name from t order by 2", false},
		{"select id + 1 from t group by 1", "select id + 2 from t group by 1", true},
		{"select id + 1 from u group by id + 1", "select id + 2 from u group by id + 2", true},
		{"select id + 1 from u group by id + 1", "select id + 1 from u group by id + 2", false},
		{"select sum(id + 1), sum(id + 1) from t", "select sum(id + 1), sum(id + 2) from t", false},
		{"select price::numeric(5,1) from t", "select price::numeric(5,2) from t", false},
	} {
		_, q, err := bindText(db, c.planned)
		if err != nil {
			t.Fatal(err)
		}
		if got := q.Slots.Admits(literalsOf(c.other)); got != c.admitted {
			t.Errorf("the plan of %q admits %q: %v", c.planned, c.other, got)
		}
	}
}

func TestInsertedLiteralsNeedNoCast(t *testing.T) {
	_, q, err := bindText(testCatalog(t), "insert into t values (1, 'a', 'b', 'c', 2, '2020-01-01', '2020-01-01')")
	if err != nil {
		t.Fatal(err)
	}
	for i, e := range q.Root.Op.(*plan.Values).Rows[0] {
		if _, ok := e.(*plan.Param); !ok {
			t.Errorf("column %d is a %T", i, e)
		}
	}
}

func TestSharing(t *testing.T) {
	db := testCatalog(t)
	for text, shared := range map[string]bool{
		"with w as (table t) table w":                     false,
		"with w as (table t) select from w, w v":          false,
		"with w as (table t limit 9) select from w, w v":  true,
		"with w as materialized (table t) table w":        true,
		"with w as (select random()) select (table w)":    true,
		"with w as (select 1 / 0), v as (select) table v": false,
	} {
		_, q, err := bindText(db, text)
		if err != nil {
			t.Fatal(err)
		}
		if _, got := q.Root.Op.(*plan.With); got != shared {
			t.Errorf("%s: shared is %v", text, got)
		}
	}
}

func TestSuggestions(t *testing.T) {
	db := testCatalog(t)
	for text, want := range map[string]string{
		"select nme from t":       `Perhaps you meant to reference the column "t.name".`,
		"select u.name from t, u": `Perhaps you meant to reference the column "t.name".`,
		"select idd from t, u":    `Perhaps you meant to reference the column "t.id" or the column "u.id".`,
		"select t.id from t x":    `Perhaps you meant to reference the table alias "x".`,
		"select zzz from t":       "",
	} {
		if _, _, err := bindText(db, text); pgerr.From(err).Hint != want {
			t.Errorf("%s: got %q", text, pgerr.From(err).Hint)
		}
	}
}

func TestLimits(t *testing.T) {
	db := testCatalog(t)
	for text, want := range map[string]pgerr.Code{
		"select " + strings.Repeat("nullif(", 40) + "1" + strings.Repeat(", 1)", 40): pgerr.StatementTooComplex,
		"select 1" + strings.Repeat(", 1", maxFields):                                pgerr.TooManyColumns,
		"select from t join u on nullif(random(), 1) > 0":                            pgerr.FeatureNotSupported,
	} {
		if _, _, err := bindText(db, text); !pgerr.Is(err, want) {
			t.Errorf("%.60s: got %v, want %s", text, err, want)
		}
	}
}

func TestHintsNameFromItems(t *testing.T) {
	db := testCatalog(t)
	for text, want := range map[string]string{
		"/*+a*/ select from (select /*+b*/ from k, u x) s, t where id in (select id from u)": "b: k x; a: s t k x u; ",
		"/*+a*/ update t x set id = 1 from (u join k on true) j":                             "a: x u k j; ",
		"insert /*+a*/ into k select /*+b*/ /*+c*/ 1 from t union select 2 from u":           "b: t; c: t; a: t u; ",
	} {
		_, q, err := bindText(db, text)
		if err != nil {
			t.Fatal(err)
		}
		got := ""
		for _, hint := range q.Hints {
			got += hint.Text + ":"
			for _, r := range hint.Relations {
				got += " " + r.Name
			}
			got += "; "
		}
		if got != want {
			t.Errorf("%s: got %s", text, got)
		}
	}
}

func TestCopyFrom(t *testing.T) {
	env, statement, err := prepare(testCatalog(t), "copy k (c, a) from stdin")
	if err != nil {
		t.Fatal(err)
	}
	c, err := env.CopyFrom(statement.(*parse.Copy))
	if err != nil {
		t.Fatal(err)
	}
	if !reflect.DeepEqual(c.Columns, []int{2, 0}) || c.Defaults[0] != nil || c.Defaults[2] != nil ||
		c.Defaults[1].Type().Kind != types.Text || len(env.Slots.List) > 0 {
		t.Errorf("got %+v", c)
	}
}

func BenchmarkInsert(b *testing.B) {
	db := testCatalog(b)
	const row = "(1, 'name', 'abc', null, 12.50, '2026-01-02', '2026-01-02 03:04:05+00')"
	text := "insert into t values " + row + strings.Repeat(","+row, 999)
	b.ReportAllocs()
	for b.Loop() {
		if _, _, err := bindText(db, text); err != nil {
			b.Fatal(err)
		}
	}
}
