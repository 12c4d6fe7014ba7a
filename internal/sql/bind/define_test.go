package bind

import (
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/terrace/terrace/internal/catalog"
	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/sql/parse"
	"github.com/terrace/terrace/internal/types"
)

// definer applies statements to a catalog.
type definer struct {
	t    *testing.T
	db   *catalog.Database
	last *Alteration
}

// run stops at the first error or notice, and returns it.
func (d *definer) run(script string) error {
	for text := range strings.SplitSeq(script, "; ") {
		env, statement, err := prepare(d.db, text)
		if err == nil {
			err = d.apply(env, statement, text)
		}
		if err == nil && env.Notices != nil {
			err = env.Notices[0]
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (d *definer) apply(env *Env, statement parse.Statement, text string) (err error) {
	alter := func(a *Alteration, bindErr error) {
		if err != nil {
			return
		}
		if err = bindErr; a != nil {
			d.checkPlans(text, a)
			d.db, err = a.Catalog.AlterTable(*a.Table)
			d.last, env.Catalog = a, d.db
		}
	}
	keep := func(next *catalog.Database, bindErr error) {
		if err = bindErr; err == nil {
			d.db = next
		}
	}
	switch s := statement.(type) {
	case *parse.CreateTable:
		return d.create(env, s)
	case *parse.CreateView:
		keep(env.CreateView(s))
	case *parse.DropTable:
		keep(env.DropTables(s))
	case *parse.CreateIndex:
		alter(env.CreateIndex(s))
	case *parse.DropIndex:
		for _, name := range s.Indexes {
			alter(env.DropIndex(s, name))
		}
	case *parse.AlterTable:
		for _, action := range s.Actions {
			alter(env.AlterTable(s, action))
		}
	default:
		_, _, err = bindText(d.db, text)
	}
	return err
}

func (d *definer) create(env *Env, s *parse.CreateTable) error {
	schema, table, _, err := env.CreateTableAs(s)
	if err != nil {
		return err
	}
	if s.IfNotExists && schema.Has(table.Name) {
		env.skip(duplicateRelation(table.Name))
		return nil
	}
	d.db, err = env.Catalog.CreateTable(schema.Name, *table)
	return err
}

func (d *definer) checkPlans(text string, a *Alteration) {
	if a.Rows != nil {
		checkPlan(d.t, text, a.Rows)
	}
	for _, v := range a.Violations {
		checkPlan(d.t, text, v.Query)
	}
}

func define(t *testing.T, script string) *definer {
	t.Helper()
	d := &definer{t: t, db: testCatalog(t)}
	if err := d.run(script); err != nil {
		t.Fatalf("%s: %v", script, err)
	}
	return d
}

func TestDefine(t *testing.T) {
	db := testCatalog(t)
	for _, c := range cases(t, "define.txt") {
		got, d := "ok", definer{t: t, db: db}
		if err := d.run(c[0]); err != nil {
			got = describeError(err)
		}
		if got != c[1] {
			t.Errorf("%s\n got %s\nwant %s", c[0], got, c[1])
		}
	}
}

func TestWhatBecomesOfRows(t *testing.T) {
	for action, want := range map[string]struct {
		rewrites, missing bool
		violations        int
	}{
		"t add n int":                              {missing: true},
		"t add n timestamptz default now()":        {missing: true},
		"t add n int not null check (n > 0)":       {missing: true, violations: 2},
		"t add n float8 default random()":          {rewrites: true},
		"t add n serial":                           {rewrites: true, violations: 1},
		"t drop name":                              {},
		"t drop id":                                {rewrites: true},
		"t rename name to n":                       {},
		"t alter tag type varchar(6)":              {},
		"t alter tag type text":                    {},
		"t alter tag type varchar(4)":              {rewrites: true},
		"t alter name type text using upper(name)": {rewrites: true},
		"g alter b type text using upper(b)":       {rewrites: true, violations: 1},
		"t alter id type bigint":                   {rewrites: true, violations: 1},
		"t alter name set not null":                {violations: 1},
		"t add check (id > 0)":                     {violations: 1},
		"g rename constraint g_b_check to c":       {},
		"u add primary key (id)":                   {rewrites: true, violations: 1},
		"t set (sort_key = 'id', upsert)":          {},
		"t set (sort_key = 'day')":                 {rewrites: true},
	} {
		a := define(t, "alter table "+action).last
		if (a.Rows != nil) != want.rewrites || (a.Missing != nil) != want.missing || len(a.Violations) != want.violations {
			t.Errorf("%s: got %+v", action, a)
		}
	}
}

func TestKeptChecksNameNoColumn(t *testing.T) {
	a := define(t, `alter table t add check (not"name"is null and t . day < date '1 Feb 2020' /* name */ or id::text = 'name')`).last
	want := catalog.Check{
		Name: "t_check", Columns: []catalog.ColumnID{2, 6, 1},
		SQL: `not $2 is null and $6 < date '2020-02-01' /* name */ or $1::text = 'name'`,
	}
	if !reflect.DeepEqual(a.Table.Checks, []catalog.Check{want}) {
		t.Errorf("got %+v", a.Table.Checks)
	}
}

func TestCreateTable(t *testing.T) {
	env, statement, err := prepare(catalog.New(), `create table o (id int primary key,
		"At" timestamptz default coalesce(null, '2020-01-01 00:00', now())) with (upsert, sort_key = '"At", id')`)
	if err != nil {
		t.Fatal(err)
	}
	env.Zone = time.FixedZone("", 3600)
	schema, got, _, err := env.CreateTableAs(statement.(*parse.CreateTable))
	want := &catalog.Table{
		ID: 2, Schema: 1, Name: "o", Key: []catalog.ColumnID{1}, KeyName: "o_pkey", SortKey: []catalog.ColumnID{2, 1}, Upsert: true,
		Columns: []catalog.Column{
			{ID: 1, Name: "id", Type: types.Of(types.Int4), NotNull: true},
			{ID: 2, Name: "At", Type: types.Of(types.TimestampTZ), Default: "coalesce(null, '2019-12-31 23:00:00+00', now())"},
		},
	}
	if err != nil || schema.Name != "public" || !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, %v", got, err)
	}
}

func TestOptions(t *testing.T) {
	const day = 24 * time.Hour
	d := define(t, "alter table k set (upsert, version_column = c); alter table k add at date; alter table k set (retention = '1 month 2 hours')")
	if k := d.last.Table; k.VersionColumn != 3 || k.TombstoneRetention != 7*day || k.RetentionColumn != 4 || k.Retention != 31*day+2*time.Hour {
		t.Errorf("got %+v", k)
	}
	err := d.run("alter table k set (tombstone_retention = '0 s', sort_key = 'c, at, a'); alter table k reset (retention); alter table k drop at")
	if k := d.last.Table; err != nil || k.TombstoneRetention != 0 || k.Retention != 0 || !slices.Equal(k.SortKey, []catalog.ColumnID{3}) {
		t.Errorf("got %+v, %v", k, err)
	}
}

func TestDefinitionErrors(t *testing.T) {
	const versioned = "alter table k set (upsert, version_column = c); alter table k "
	db := testCatalog(t)
	for script, want := range map[string]pgerr.Code{
		"create table s.o (a int)":                                     pgerr.InvalidSchemaName,
		"create table o (a int, a int)":                                pgerr.DuplicateColumn,
		"create table o (a int primary key, primary key (a))":          pgerr.InvalidTableDefinition,
		"create table o (a int default true)":                          pgerr.DatatypeMismatch,
		"create table o (a int default (select 1))":                    pgerr.FeatureNotSupported,
		"create table o (a int default count(*))":                      pgerr.GroupingError,
		"create table o (a int) with (upsert = true)":                  pgerr.InvalidTableDefinition,
		"create table o (a int) with (sort_key = 'b')":                 pgerr.UndefinedColumn,
		"create table o (a int) with (sort_key = 'a desc')":            pgerr.InvalidParameterValue,
		"create table o (a int) with (other)":                          pgerr.InvalidParameterValue,
		"alter table k set (version_column = c)":                       pgerr.InvalidTableDefinition,
		"alter table t set (upsert, version_column = day)":             pgerr.InvalidTableDefinition,
		"alter table k set (upsert, version_column = 'a, c')":          pgerr.InvalidParameterValue,
		"alter table k set (tombstone_retention = '1 day')":            pgerr.InvalidTableDefinition,
		"alter table t set (retention = '1 day')":                      pgerr.InvalidTableDefinition,
		"alter table t set (retention = '1 day', retention_column=id)": pgerr.InvalidTableDefinition,
		"alter table u set (retention = 30)":                           pgerr.InvalidParameterValue,
		"alter table u set (retention = '-1 day')":                     pgerr.InvalidParameterValue,
		"alter table u set (retention = 'infinity')":                   pgerr.InvalidParameterValue,
		"create unique index on t ((id + 1))":                          pgerr.FeatureNotSupported,
		versioned + "drop c":                                           pgerr.DependentObjectsStillExist,
		versioned + "drop a":                                           pgerr.InvalidTableDefinition,
		versioned + "alter c drop not null":                            pgerr.InvalidTableDefinition,
		versioned + "reset (upsert)":                                   pgerr.InvalidTableDefinition,
	} {
		d := definer{t: t, db: db}
		if err := d.run(script); !pgerr.Is(err, want) {
			t.Errorf("%s: got %v, want %s", script, err, want)
		}
	}
}

func TestTemporaryTables(t *testing.T) {
	db, name := testCatalog(t).CreateTemporarySchema()
	db, err := db.CreateTable(name, catalog.Table{Name: "t"})
	if err != nil {
		t.Fatal(err)
	}
	temporary, public := db.Schemas[name].Table("t"), db.Schemas["public"].Table("t")
	for _, c := range []struct {
		own, schema string
		path        []string
		want        *catalog.Table
	}{
		{name, "", []string{"public"}, temporary},
		{name, "pg_temp", nil, temporary},
		{name, "", []string{"public", "pg_temp"}, public},
		{"", "", []string{name, "public"}, public},
		{"", name, nil, nil},
	} {
		env := Env{Catalog: db, SearchPath: c.path, Temporary: c.own}
		if got, _ := env.Table(parse.TableName{Schema: c.schema, Name: "t"}); got != c.want {
			t.Errorf("%+v: got %+v", c, got)
		}
	}
}
