package function

import (
	"cmp"
	"context"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/types"
	"github.com/terrace/terrace/internal/vector"
)

type fakeSession struct{ Session }

func (fakeSession) Database() string { return "shop" }
func (fakeSession) Role() string     { return "ann" }
func (fakeSession) Schema() string   { return "" }

func (fakeSession) NextValues(string, []int64, bool) error     { return nil }
func (fakeSession) SetValue(string, int64, bool) error         { return nil }
func (fakeSession) CurrentValue(string) (int64, error)         { return 1, nil }
func (fakeSession) LastValue() (int64, error)                  { return 1, nil }
func (fakeSession) SerialSequence(_, _ string) (string, error) { return "", nil }

func (fakeSession) Setting(name string) (string, bool) { return "42", name == "terrace.tenant" }

func TestSessionFunctions(t *testing.T) {
	cancelled, cancel := context.WithCancelCause(t.Context())
	cancel(pgerr.New(pgerr.QueryCanceled, "stop"))
	env := &Env{Context: cancelled, Zone: time.FixedZone("", -3600), Now: 1, Session: fakeSession{}}
	for header, c := range map[string][]string{
		"current_catalog name":           {"shop"},
		"current_user name":              {"ann"},
		"current_schema name":            {`\N`},
		"now timestamptz":                {"1999-12-31 23:00:00.000001-01"},
		"current_date date":              {"1999-12-31"},
		"localtimestamp timestamp":       {"1999-12-31 23:00:00.000001"},
		"current_setting varchar text":   {"terrace.tenant", "42"},
		"current_setting text text":      {"x", `!42704 unrecognized configuration parameter "x"`},
		"current_setting text bool text": {"x", "true", `\N`},
		"pg_sleep int4 void":             {"1000", "!57014 stop"},
		"repeat text int4 text":          {"ab", "2000000000", "!54000 requested length too large"},
	} {
		newSite(t, env, strings.Fields(header)).check([][]string{c}, -1)
	}
}

func TestDatesAroundTimestamp(t *testing.T) {
	for at, want := range map[string][2]string{
		"1999-12-31 00:00:00": {"1999-12-31", "1999-12-31"},
		"1999-12-31 00:00:01": {"1999-12-31", "2000-01-01"},
		"-infinity":           {"-infinity", "-infinity"},
	} {
		for i, f := range []*Function{DateAtOrBefore, DateAtOrAfter} {
			s := newSite(t, &Env{}, []string{"cast", "timestamp", "date"})
			s.kernel = f.New(s.given, s.result)
			s.check([][]string{{at, want[i]}}, -1)
		}
	}
}

func TestAssignmentDoesNotTruncate(t *testing.T) {
	s := newSite(t, &Env{}, []string{"cast", "text", "varchar(2)"})
	f, _ := Cast(s.given[0], s.result, Assignment)
	s.kernel = f.New(s.given, s.result)
	s.checkEveryWay([][]string{{"ab  ", "ab"}, {"abc", "!22001 value too long for type character varying(2)"}})
}

// hotCalls are those that dashboards and TPC-H make for every row. Each is a
// header and the arguments of a case, in which # is replaced by a digit.
var hotCalls = [][2]string{
	{"* numeric numeric numeric", "#234#.5#|0.9#"},
	{"- int4 numeric numeric", "1|0.0#"},
	{"/ numeric numeric numeric", "#234#.5#|1.9#"},
	{"+ int4 int4 int4", "1##|#"},
	{"* float8 float8 float8", "1#.#|2.#"},
	{"~~ text text bool", "carefully # final deposits # among the special ideas|%special%requests%"},
	{"substring text int4 int4 text", "1#-989-741-2988|1|2"},
	{"~ text text bool", "carefully # final deposits # among the special ideas|fin[a-z]+ .*\\d"},
	{"regexp_replace text text text text", "https://www.example#.com/a/#|^https?://(?:www\\.)?([^/]+)/.*$|\\1"},
	{"regexp_match text text _text", "order #1# of #|(\\d+) of (\\d)"},
	{"upper text text", "carefully # final deposits"},
	{"translate text text text text", "1#-989-741-2988|-9|."},
	{"format text int4 text text", "%5s: %L|1#|it's #"},
	{"to_char timestamptz text text", "2024-05-1# 0#:1#:00|YYYY-MM-DD HH24:MI:SS"},
	{"to_char numeric text text", "#234#.5#|FM999,990.00"},
	{"to_timestamp text text timestamptz", "1#/05/2024 0#:1#|DD/MM/YYYY HH24:MI"},
	{"to_number text text numeric", "1#,234.5#|99,999.99"},
	{"age timestamptz timestamptz interval", "2024-05-1# 0#:1#:00|2001-01-01"},
	{"sin float8 float8", "1#.#"},
	{"width_bucket float8 float8 float8 int4 int4", "1#.#|0|100|10"},
	{"extract text date numeric", "year|199#-03-1#"},
	{"date_trunc text timestamptz timestamptz", "hour|2024-05-1# 0#:1#:00"},
	{"date_trunc text timestamp timestamp", "month|2024-05-1# 0#:1#:00"},
}

// hotCall returns a function that runs a call on one full vector.
func hotCall(t testing.TB, hot [2]string) func() {
	t.Helper()
	zone, _ := types.LoadZone("Europe/Paris")
	s := newSite(t, &Env{Zone: zone}, strings.Fields(hot[0]))
	cases := make([][]string, vector.BlockRows)
	for row := range cases {
		cases[row] = strings.Split(strings.ReplaceAll(hot[1], "#", strconv.Itoa(row%10)), "|")
	}
	args, err := s.arguments(cases, func(i int) bool { return cases[0][i] == cases[1][i] })
	return func() {
		if err := cmp.Or(err, s.kernel(s.env, len(cases), args, s.out)); err != nil {
			t.Fatal(err)
		}
	}
}

func TestHotCallsDoNotAllocate(t *testing.T) {
	for _, hot := range hotCalls {
		if n := testing.AllocsPerRun(3, hotCall(t, hot)); n != 0 {
			t.Errorf("%s allocates %v times", hot[0], n)
		}
	}
}

func BenchmarkHotCalls(b *testing.B) {
	for _, hot := range hotCalls {
		b.Run(hot[0], func(b *testing.B) {
			run := hotCall(b, hot)
			for b.Loop() {
				run()
			}
		})
	}
}
