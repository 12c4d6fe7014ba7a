package parse

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

func scanOne(t testing.TB, text string) *Scanner {
	t.Helper()
	s := new(Scanner)
	s.Reset(text)
	if ok, err := s.Next(); !ok || err != nil {
		t.Fatalf("%q: got %v, %v", text, ok, err)
	}
	return s
}

func TestSplit(t *testing.T) {
	const text = "; select ';' /* ; /* ; */ */;; -- ;\n/*+ h */ select \";\", $x$;$x$; /*+ h */"
	var s Scanner
	s.Reset(text)
	var got []string
	for {
		ok, err := s.Next()
		if err != nil {
			t.Fatal(err)
		}
		if !ok {
			break
		}
		got = append(got, text[s.Start:s.End])
	}
	if want := []string{"select ';' /* ; /* ; */ */", `/*+ h */ select ";", $x$;$x$`}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestFingerprint(t *testing.T) {
	for _, c := range []struct {
		a, b string
		same bool
	}{
		{"select a from t where b = 1", "SELECT A  from t -- c\n where b=-22", true},
		{"values ('a', 1.5)", "values ($$b$$, -1e9)", true},
		{"select 1", "select 3000000000", false},
		{"select 1", "select '1'", false},
		{"select a - 1", "select a -1", true},
		{"select a b", "select ab", false},
		{`select "A"`, `select "a"`, false},
		{"select $1", "select $2", false},
		{"select a < - b", "select a <- b", true},
		{"insert into t values (1, 'a', true), (2, null, false)", "insert into t values (NULL, null, null), (-2, 'b', TRUE)", true},
		{"insert into t values (null, f(1.5, 2), 1), (1.5, 2, 3)", "insert into t values (2.5, f(1.5, 2), null), (null, 2, 3)", true},
		{"insert into t values (1), (null::int)", "insert into t values (1), (2::int)", false},
		{"insert into t values (1), (f(null))", "insert into t values (1), (f(2))", false},
		{"insert into t values (1) returning (null)", "insert into t values (1) returning (2)", false},
		{"values (1), (null)", "values (1), (2)", false},
		{"select /*+ a */ 1", "select /*+ b */ 1", false},
	} {
		if same := slices.Equal(scanOne(t, c.a).Fingerprint, scanOne(t, c.b).Fingerprint); same != c.same {
			t.Errorf("%q and %q: same is %v", c.a, c.b, same)
		}
	}
}

func TestLiterals(t *testing.T) {
	for _, c := range []struct {
		source, text string
		class        Class
	}{
		{"2147483647", "2147483647", Int4},
		{"2147483648", "2147483648", Int8},
		{"-2147483648", "-2147483648", Int4},
		{"00000000000001", "00000000000001", Int4},
		{"-9223372036854775808", "-9223372036854775808", Int8},
		{"9223372036854775808", "9223372036854775808", Numeric},
		{"-1::text", "1", Int4},
		{"t.else -1", "1", Int4},
		{"1_000.0_1e+1_0", "1000.01e+10", Numeric},
		{".5", ".5", Numeric},
		{"0xFF_FF", "65535", Int4},
		{"-0b11", "-3", Int4},
		{"'it''s'", "it's", String},
		{`'a\n'`, `a\n`, String},
		{`E'\n\'\101\x41\u00e9\ud83d\ude00\q'`, "\n'AAé😀q", String},
		{"'a' -- c\n 'b'", "ab", String},
		{"$q$a$$'$q$", "a$$'", String},
	} {
		got := scanOne(t, "select "+c.source).Literals
		if len(got) != 1 || got[0].Text != c.text || got[0].Class != c.class {
			t.Errorf("%s: got %+v", c.source, got)
		}
	}
}

func bulkInsert(rows int) string {
	var b strings.Builder
	b.WriteString("INSERT INTO orders VALUES ")
	for i := range rows {
		fmt.Fprintf(&b, "(%d, %d, '2026-01-02 03:04:05+00', 'shipped', -%d.25),", i%100, 7919*i, i)
	}
	return strings.TrimSuffix(b.String(), ",")
}

func TestScannerDoesNotAllocate(t *testing.T) {
	text := strings.Replace(bulkInsert(100), "'shipped'", "NULL", 7)
	s := scanOne(t, text)
	allocations := testing.AllocsPerRun(10, func() {
		s.Reset(text)
		_, _ = s.Next()
	})
	if allocations != 0 || len(s.Literals) != 500 {
		t.Errorf("%v allocations for %d literals", allocations, len(s.Literals))
	}
}

func BenchmarkScanner(b *testing.B) {
	text := bulkInsert(1000)
	s := scanOne(b, text)
	b.SetBytes(int64(len(text)))
	for b.Loop() {
		s.Reset(text)
		_, _ = s.Next()
	}
}
