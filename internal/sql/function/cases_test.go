package function

import (
	"cmp"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/types"
	"github.com/terrace/terrace/internal/vector"
)

var casesGlob = flag.String("cases", "testdata/*.tsv", "the files of cases to run")

// A file of cases holds PostgreSQL's answers in blocks that blank lines part.
// Fields are parted by tabs. A block's first line has a function's name, or
// "cast", the types of its arguments, and that of its result. Each other line
// has arguments and the answer: a value, \N, or ! with a SQLSTATE and message.
// The session's zone is America/New_York.
func TestCases(t *testing.T) {
	zone, err := types.LoadZone("America/New_York")
	if err != nil {
		t.Fatal(err)
	}
	files, _ := filepath.Glob(*casesGlob)
	if len(files) == 0 {
		t.Fatal("no cases")
	}
	for _, file := range files {
		data, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		for block := range strings.SplitSeq(strings.TrimSuffix(string(data), "\n"), "\n\n") {
			var lines [][]string
			for line := range strings.SplitSeq(block, "\n") {
				lines = append(lines, strings.Split(line, "\t"))
			}
			t.Run(strings.Join(lines[0], " "), func(t *testing.T) {
				newSite(t, &Env{Zone: zone}, lines[0]).checkEveryWay(lines[1:])
			})
		}
	}
}

// site is one call, with the casts of its arguments.
type site struct {
	t      testing.TB
	env    *Env
	given  []types.Type
	result types.Type
	casts  []Kernel
	fn     *Function
	kernel Kernel
	out    *vector.Vector
}

func typeNamed(t testing.TB, spelling string) types.Type {
	t.Helper()
	fields := strings.FieldsFunc(spelling, func(r rune) bool { return strings.ContainsRune("(,)", r) })
	var modifiers []int
	for _, field := range fields[1:] {
		n, _ := strconv.Atoi(field)
		modifiers = append(modifiers, n)
	}
	typ, err := types.Lookup(fields[0], modifiers...)
	if err != nil {
		t.Fatal(err)
	}
	return typ
}

func newSite(t testing.TB, env *Env, header []string) *site {
	t.Helper()
	s := &site{t: t, env: env, result: typeNamed(t, header[len(header)-1])}
	for _, name := range header[1 : len(header)-1] {
		s.given = append(s.given, typeNamed(t, name))
	}
	var err error
	if header[0] == "cast" {
		s.fn, _ = Cast(s.given[0], s.result, Explicit)
	} else if s.fn, err = Resolve(header[0], s.given); err != nil {
		t.Fatal(err)
	}
	if got := s.fn.ResultType(s.given); got.Kind != s.result.Kind {
		t.Fatalf("the result is %s, want %s", got, s.result)
	}
	wanted := make([]types.Type, len(s.given))
	for i, given := range s.given {
		wanted[i] = s.fn.ArgTypes(s.given)[i]
		cast, _ := Cast(given, wanted[i], Explicit)
		s.casts = append(s.casts, cast.New(s.given[i:i+1], wanted[i]))
	}
	s.kernel, s.out = s.fn.New(wanted, s.result), vector.New(s.result.Class(), nil)
	return s
}

// checkEveryWay runs each case alone, and then those that do not fail: all at
// once, and in groups that have a constant for one of the arguments.
func (s *site) checkEveryWay(cases [][]string) {
	var good [][]string
	for _, c := range cases {
		if s.check([][]string{c}, -1) && !strings.HasPrefix(c[len(s.given)], "!") {
			good = append(good, c)
		}
	}
	s.check(good, -1)
	for constant := range s.given {
		groups := map[string][][]string{}
		for _, c := range good {
			groups[c[constant]] = append(groups[c[constant]], c)
		}
		for _, group := range groups {
			s.check(group, constant)
		}
	}
}

func (s *site) arguments(cases [][]string, constant func(arg int) bool) ([]*vector.Vector, error) {
	args := make([]*vector.Vector, len(s.given))
	var err error
	for i := range s.given {
		args[i] = vector.New(s.fn.ArgTypes(s.given)[i].Class(), nil)
		err = cmp.Or(err, s.casts[i](s.env, len(cases), []*vector.Vector{s.column(cases, i, constant(i))}, args[i]))
	}
	return args, err
}

func (s *site) check(cases [][]string, constant int) bool {
	args, err := s.arguments(cases, func(i int) bool { return i == constant })
	if err == nil {
		err = s.kernel(s.env, len(cases), args, s.out)
	}
	ok := true
	for row, c := range cases {
		if got := s.answer(row, err); got != c[len(args)] {
			s.t.Errorf("%q of %d rows: got %q, want %q", c[:len(args)], len(cases), got, c[len(args)])
			ok = false
		}
	}
	if err == nil && len(cases) > 0 && s.out.Layout().IsInt() && !boundsOf(s.out.TightBounds()).within(boundsOf(s.out.Bounds())) {
		s.t.Errorf("the results of %q are out of their bounds", cases)
	}
	return ok
}

// column builds an argument in the narrowest layout that holds it.
func (s *site) column(cases [][]string, i int, constant bool) *vector.Vector {
	v := vector.New(s.given[i].Class(), nil)
	for _, c := range cases {
		var value types.Value
		var err error
		if c[i] != `\N` {
			if value, err = types.Parse(c[i], s.given[i], s.env.Zone); err != nil {
				s.t.Fatal(err)
			}
		}
		if v.AppendValue(value); constant {
			v.Fill(value, len(cases))
			break
		}
	}
	if !v.Layout().IsInt() {
		return v
	}
	narrowed := vector.New(v.Class(), nil)
	narrowed.Convert(v, vector.Narrowest(v.Bounds()))
	return narrowed
}

func (s *site) answer(row int, err error) string {
	switch {
	case err != nil:
		return fmt.Sprintf("!%s %s", pgerr.From(err).Code, err)
	case s.out.IsNull(row):
		return `\N`
	}
	return string(types.AppendText(nil, s.out.Value(row), s.result, s.env.Zone))
}
