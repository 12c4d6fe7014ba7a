package bind

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/terrace/terrace/internal/catalog"
	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/sql/parse"
	"github.com/terrace/terrace/internal/sql/plan"
)

func readFile(t testing.TB, name string) string {
	t.Helper()
	data, err := os.ReadFile(name)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

// prepare parses one statement, and returns the environment for binding it.
func prepare(db *catalog.Database, text string) (*Env, parse.Statement, error) {
	statement, err := parse.Parse(text, 0)
	env := &Env{Database: "main", Catalog: db, SearchPath: []string{"absent", "public"}, Slots: plan.NewSlots(literalsOf(text))}
	return env, statement, err
}

func literalsOf(text string) (literals []string) {
	var s parse.Scanner
	s.Reset(text)
	if ok, _ := s.Next(); ok {
		for _, l := range s.Literals {
			literals = append(literals, l.Text)
		}
	}
	return literals
}

func create(db *catalog.Database, text string) (*catalog.Database, error) {
	env, statement, err := prepare(db, text)
	if err != nil {
		return nil, err
	}
	_, table, _, err := env.CreateTableAs(statement.(*parse.CreateTable))
	if err != nil {
		return nil, err
	}
	return env.Catalog.CreateTable("public", *table)
}

func testCatalog(t testing.TB) *catalog.Database {
	t.Helper()
	db := catalog.New()
	for line := range strings.Lines(readFile(t, "testdata/schema.sql")) {
		var err error
		if db, err = create(db, line); err != nil {
			t.Fatal(err)
		}
	}
	return db
}

// bindText binds a query, or the source of a statement that writes.
func bindText(db *catalog.Database, text string) (*Env, *plan.Query, error) {
	env, q, _, err := bindAny(db, text)
	return env, q, err
}

func bindAny(db *catalog.Database, text string) (env *Env, q *plan.Query, w *plan.Write, err error) {
	env, statement, err := prepare(db, text)
	switch s := statement.(type) {
	case *parse.Query:
		q, err = env.Query(s)
	case parse.Write:
		if w, err = env.Write(s); err == nil {
			q = w.Source
		}
	}
	return env, q, w, err
}

func describeError(err error) string {
	e := pgerr.From(err)
	return fmt.Sprintf("%s at %d: %s", e.Code, e.Position, e.Message)
}

// describe also checks the statement's plan.
func describe(t *testing.T, db *catalog.Database, text string) string {
	env, q, w, err := bindAny(db, text)
	if err != nil {
		return describeError(err)
	}
	var parts []string
	for i, t := range env.Params {
		parts = append(parts, fmt.Sprintf("$%d %s", i+1, t))
	}
	if w != nil {
		checkWrite(t, text, w)
		for _, r := range w.Returning {
			parts = append(parts, r.Name+" "+r.Expr.Type().String())
		}
	} else if q != nil {
		checkPlan(t, text, q)
		for _, c := range q.Result {
			parts = append(parts, c.Name+" "+c.Type.String())
		}
	}
	return "(" + strings.Join(parts, ", ") + ")"
}

// cases returns the statements of some test files, each with what is wanted of it.
func cases(t testing.TB, files ...string) (pairs [][2]string) {
	for _, file := range files {
		for line := range strings.Lines(readFile(t, "testdata/"+file)) {
			switch line = strings.TrimSuffix(line, "\n"); {
			case strings.HasPrefix(line, "\t"):
				pairs[len(pairs)-1][1] = line[1:]
			case line != "" && line[0] != '#':
				pairs = append(pairs, [2]string{line})
			}
		}
	}
	return pairs
}

func TestDescribe(t *testing.T) {
	db := testCatalog(t)
	for _, c := range cases(t, "describe.txt", "write.txt") {
		if got := describe(t, db, c[0]); got != c[1] {
			t.Errorf("%s\n got %s\nwant %s", c[0], got, c[1])
		}
	}
}

func FuzzBind(f *testing.F) {
	db := testCatalog(f)
	for _, c := range cases(f, "describe.txt", "write.txt") {
		f.Add(c[0])
	}
	f.Fuzz(func(t *testing.T, text string) {
		if got := describe(t, db, text); strings.HasPrefix(got, string(pgerr.InternalError)) {
			t.Fatal(got)
		}
	})
}
