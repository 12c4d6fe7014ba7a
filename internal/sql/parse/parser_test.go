package parse

import (
	"reflect"
	"strings"
	"testing"

	"github.com/terrace/terrace/internal/pgerr"
)

// forgetPositions zeroes whatever in a tree depends on its spelling alone.
func forgetPositions(v reflect.Value) {
	switch v.Kind() {
	case reflect.Pointer, reflect.Interface:
		if !v.IsNil() {
			forgetPositions(v.Elem())
		}
	case reflect.Slice:
		for i := range v.Len() {
			forgetPositions(v.Index(i))
		}
	case reflect.Struct:
		for field, value := range v.Fields() {
			if field.Type == reflect.TypeFor[Pos]() || field.Name == "Index" {
				value.SetZero()
			}
			forgetPositions(value)
		}
	}
}

func tree(t *testing.T, text string) Statement {
	t.Helper()
	s, err := Parse(text, 0)
	if err != nil {
		t.Fatalf("%s: %v", text, err)
	}
	forgetPositions(reflect.ValueOf(s))
	return s
}

var synonyms = [][2]string{
	{"select a or b and not c = d is null", "select a or (b and (not ((c = d) is null)))"},
	{"select a + b * c ^ d ^ e || f", "select (a + (b * ((c ^ d) ^ e))) || f"},
	{"select -a ^ b, -a::int, a - b - c", "select (-a) ^ b, -(a::int4), (a - b) - c"},
	{"select a between b + c and d and e", "select (a between (b + c) and d) and e"},
	{"select a = b like c, a not in (b)", "select a = (b ~~ c), not (a in (b))"},
	{"select a not ilike b escape c", "select a !~~* pg_catalog.like_escape(b, c)"},
	{"select a + b at time zone c", "select a + pg_catalog.timezone(c, b)"},
	{"select a is not distinct from b + c, a notnull", "select not (a is distinct from (b + c)), a is not null"},
	{"select a != b, a operator(pg_catalog.+) b", "select a <> b, a + b"},
	{"select a in ((select b)), a = some (table t)", "select a = any (select b), a in (select * from t)"},
	{"select ((select a) + b), ((select a) union select b)", "select (select a) + b, (select a union select b)"},
	{"select date 'x', double precision 'x', char 'x'", "select 'x'::date, cast('x' as float8), 'x'::bpchar"},
	{"select timestamp(3) with time zone 'x', a::char", "select 'x'::timestamptz(3), a::bpchar(1)"},
	{"select interval 'x' day to second(2)", "select 'x'::interval day to second(2)"},
	{"select extract(year from a), position(a in b)", "select pg_catalog.extract('year', a), pg_catalog.position(b, a)"},
	{"select trim(leading a from b), substring(a for c from b)", "select pg_catalog.ltrim(b, a), pg_catalog.substring(a, b, c)"},
	{`SELECT A b, c "D", e as from`, `select a as b, c as "D", e "from"`},
	{"select a union select b intersect select c limit 1", "(select a union (select b intersect select c)) limit 1"},
	{"select a order by a desc offset 1 row fetch next row only", "select a order by a desc nulls first limit 1 offset 1"},
	{"select from a join b left join c on x on y", "select from a inner join (b left outer join c on x) on y"},
	{"select from a cross join b natural join c", "select from ((a cross join b) natural join c)"},
	{"select from ((select a) x join b using (a))", "select from (select a) as x join b using (a)"},
	{"insert into t (select a)", "insert into t select a"},
	{"insert into t values (a) on conflict (a) do update set (a, b) = (c, d)", "insert into t values (a) on conflict (a) do update set a = c, b = d"},
	{"copy t from stdin with csv header delimiter as '|' force not null a, b", "copy t from stdin (format csv, header, delimiter '|', force_not_null (a, b))"},
	{"create table t (a int primary key not null)", "create table t (a int4 not null, primary key (a))"},
	{"explain analyze select", "explain (analyze on, format text, costs) select"},
	{"update only t x set a = b", "update t * as x set a = b"},
	{"merge into t using u on a when not matched by target then do nothing", "merge into t using u on a when not matched then do nothing"},
	{"create local temporary table t (a int unique nulls distinct)", "create temp table t (a int, unique (a))"},
	{"create table t (a int generated always as identity (start with 2))", "create table t (a int not null generated always as identity (start 2))"},
	{"create index on t using btree (a asc nulls last)", "create index on t (a)"},
	{"alter table t add a int, alter b type int, drop c", "alter table t drop column c, alter column b set data type int, add column a int"},
	{"truncate table only t continue identity restrict", "truncate t"},
	{"explain /*+ a */ select /*+ b */ c", "/*+ a */ explain select/*+ b */c /* d */"},
	{"vacuum full analyze t", "vacuum (full) t"},
}

func TestSynonyms(t *testing.T) {
	for _, pair := range synonyms {
		if !reflect.DeepEqual(tree(t, pair[0]), tree(t, pair[1])) {
			t.Errorf("%s\ndiffers from\n%s", pair[0], pair[1])
		}
	}
}

func TestStatements(t *testing.T) {
	for text, want := range map[string]Statement{
		"start transaction isolation level repeatable read, read only": &Begin{
			Start: true, TransactionModes: TransactionModes{Isolation: "repeatable read", ReadOnly: true},
		},
		"end work":                       &Commit{},
		"commit and chain":               &Commit{Chain: true},
		"savepoint a":                    &Savepoint{Name: "a"},
		"release savepoint":              &Release{Name: "savepoint"},
		"rollback work to savepoint a":   &RollbackTo{Name: "a"},
		"truncate a restart identity":    &Truncate{Tables: []TableName{{Name: "a"}}, RestartIdentity: true},
		"abort":                          &Rollback{},
		"set local time zone -7":         &Set{Name: "timezone", Values: []string{"-7"}, Local: true},
		`set "Search_Path" to a, 'b'`:    &Set{Name: "search_path", Values: []string{"a", "b"}},
		"set terrace.tenant = default":   &Set{Name: "terrace.tenant"},
		"reset all":                      &Reset{},
		"show time zone":                 &Show{Name: "timezone"},
		"alter user u with password 'p'": &AlterRole{Role: RoleSpec{Name: "u"}, RoleOptions: RoleOptions{Attributes: map[string]bool{}, Password: new("p")}},
		"drop schema if exists a, b cascade": &DropSchema{
			Names: []string{"a", "b"}, IfExists: true, Cascade: true,
		},
		"analyze s.t": &Analyze{Tables: []TableName{{Schema: "s", Name: "t"}}},
		"create table t (a date default now( ) not null) with (upsert)": &CreateTable{
			Table: TableName{Name: "t"},
			Columns: []ColumnDef{{
				Ident: Ident{Name: "a"}, Type: TypeName{Name: "date"}, NotNull: true,
				Default: &Source{Expr: &Call{Name: "now"}, Text: "now( )"},
			}},
			Options: []Option{{Name: "upsert"}},
		},
	} {
		if got := tree(t, text); !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %+v, want %+v", text, got, want)
		}
	}
}

// TestErrors marks the place of each error with a caret.
func TestErrors(t *testing.T) {
	for marked, want := range map[string]string{
		"^selec 1":                   `42601 syntax error at or near "selec"`,
		"select 1 +^":                `42601 syntax error at end of input`,
		"select 1 +^;":               `42601 syntax error at or near ";"`,
		"select a < b ^< c":          `42601 syntax error at or near "<"`,
		"select a, ^From t":          `42601 syntax error at or near "From"`,
		"select from (t^)":           `42601 syntax error at or near ")"`,
		"select ^'a":                 `42601 unterminated quoted string at or near "'a"`,
		"select ^1a":                 `42601 trailing junk after numeric literal at or near "1a"`,
		`select ^""`:                 `42601 zero-length delimited identifier at or near """"`,
		`select ^e'\xff'`:            `22021 invalid byte sequence for encoding "UTF8": 0xff`,
		"select ^$0":                 `42P02 there is no parameter $0`,
		"create or replace ^rule r":  `0A000 CREATE RULE is not supported`,
		"vacuum (^process_main off)": `0A000 VACUUM option PROCESS_MAIN OFF is not supported`,
		"analyze (^full)":            `42601 unrecognized ANALYZE option "full"`,
		"create table t (a int unique ^deferrable)": `0A000 a UNIQUE constraint with DEFERRABLE is not supported`,
	} {
		_, err := Parse(strings.Replace(marked, "^", "", 1), 0)
		if err == nil {
			t.Errorf("%s: no error", marked)
			continue
		}
		e := pgerr.From(err)
		if got := string(e.Code) + " " + e.Message; got != want || e.Position != strings.Index(marked, "^")+1 {
			t.Errorf("%s: got %s at %d", marked, got, e.Position)
		}
	}
}

func TestDepth(t *testing.T) {
	const n = 4 * MaxDepth
	half := strings.Repeat("+1", MaxDepth*2/3)
	for text, deep := range map[string]bool{
		"select 1" + half:                                    false,
		"select (1" + half + ")" + half:                      true,
		"select a" + strings.Repeat(" and a = 1", n):         false,
		"select a in (1" + strings.Repeat(",1", n) + ")":     false,
		"values (1)" + strings.Repeat(",(1)", n):             false,
		"select " + strings.Repeat("(", n) + "1":             true,
		"select " + strings.Repeat("not ", n) + "a":          true,
		"select" + strings.Repeat(" union select", n):        true,
		"select from a" + strings.Repeat(", a", n):           true,
		"select from a" + strings.Repeat(" cross join a", n): true,
	} {
		if _, err := Parse(text, 0); pgerr.Is(err, pgerr.StatementTooComplex) != deep || !deep && err != nil {
			t.Errorf("%.40s: got %v", text, err)
		}
	}
}

func TestQuote(t *testing.T) {
	for name, want := range map[string]string{"a_1": "a_1", "day": "day", "user": `"user"`, `A"`: `"A"""`, "1": `"1"`} {
		if got := Quote(name); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

// checkLiterals checks that the parser and the scanner agree on each literal.
func checkLiterals(t *testing.T, v reflect.Value, literals []Literal) {
	switch v.Kind() {
	case reflect.Pointer, reflect.Interface:
		if c, ok := reflect.TypeAssert[*Const](v); ok && c != nil && c.Index >= 0 && literals[c.Index] != c.Literal {
			t.Errorf("%+v was scanned as %+v", c, literals[c.Index])
		}
		checkLiterals(t, v.Elem(), literals)
	case reflect.Slice:
		for i := range v.Len() {
			checkLiterals(t, v.Index(i), literals)
		}
	case reflect.Struct:
		for _, value := range v.Fields() {
			checkLiterals(t, value, literals)
		}
	}
}

func FuzzParse(f *testing.F) {
	for _, pair := range synonyms {
		f.Add(pair[0])
	}
	f.Add(`select e'\u12\x', $a$ $a$, -0x1 /* /*+ */; set a to 'b'`)
	f.Add("insert into t values (null, true), (1, null); values (null, 1); insert into t values (null), (1.5)")
	f.Fuzz(func(t *testing.T, text string) {
		var s Scanner
		s.Reset(text)
		for more, _ := s.Next(); more; more, _ = s.Next() {
			statement, err := s.Parse()
			if pgerr.Is(err, pgerr.InternalError) {
				t.Fatal(err)
			}
			checkLiterals(t, reflect.ValueOf(statement), s.Literals)
		}
	})
}

func TestEachBranchOfAUnionIsOneLevel(t *testing.T) {
	if _, err := Parse("select 1"+strings.Repeat(" union all select a from t, u", MaxDepth-10), 0); err != nil {
		t.Error(err)
	}
}
