package regex

import (
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/terrace/terrace/internal/pgerr"
)

func compile(t *testing.T, pattern string) *Regexp {
	t.Helper()
	re, err := Compile(pattern, 0)
	if err != nil {
		t.Fatal(pattern, err)
	}
	return re
}

// The answers are PostgreSQL's: the match and then its groups, with - for one that has no part.
func TestGroups(t *testing.T) {
	for _, c := range [][3]string{
		{`(week|wee)(night|knights)`, "weeknights", "weeknights,wee,knights"},
		{`Y*([0-9]{1,3})`, "XY1234Z", "Y123,123"},
		{`Y*?([0-9]{1,3})`, "XY1234Z", "Y1,1"},
		{`(.*?)(\d+)(.*)`, "abc01234xyz", "abc0,abc,0,"},
		{`(?:(.*?)(\d+)(.*)){1,1}`, "abc01234xyz", "abc01234xyz,abc,01234,xyz"},
		{`(a*)*`, "bc", ","},
		{`(a)|(b)`, "b", "b,-,b"},
		{`\m(\w+) \1\M`, "this is is it", "is is,is"},
		{`(?<=\$)\d+(?!\d|%)`, "$15% $20", "20"},
		{`(?n)^b.*$`, "a\nbc\nd", "bc"},
		{`(?p)[^x]*$`, "a\nb", "b"},
		{`(?w)^b.*`, "a\nb\nc", "b\nc"},
		{"(?x) a \\  b # comment\n c", "a bc", "a bc"},
	} {
		re := compile(t, c[0])
		re.Reset(c[1])
		var got []string
		for i, found := 0, re.Find(0, true); found && i <= re.Groups(); i++ {
			if from, to, ok := re.Group(i); ok {
				got = append(got, c[1][from:to])
			} else {
				got = append(got, "-")
			}
		}
		if strings.Join(got, ",") != c[2] {
			t.Errorf("%s in %q: got %q, want %q", c[0], c[1], got, c[2])
		}
	}
}

func TestAutomataStayWithinTheirMemory(t *testing.T) {
	const pattern = `a[ab]{15}b{9}(a[ab]{14})$`
	r, re, reference := rand.New(rand.NewPCG(1, 2)), compile(t, pattern), regexp.MustCompile(pattern)
	for i := range 20 {
		text := make([]byte, 3000)
		for i := range text {
			text[i] = "ab"[r.IntN(2)]
		}
		if i%2 == 0 {
			copy(text[len(text)-24:], "bbbbbbbbba")
		}
		if got, want := re.Match(string(text)), reference.Match(text); got != want || re.cache.bytes > 2*maxCacheBytes {
			t.Fatalf("got %v in %d bytes, want %v", got, re.cache.bytes, want)
		}
	}
}

func TestLongRunsOfOneCharacter(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for _, pattern := range []string{`(a+)(b*)`, `([^b]*)b(.*)$`, `^(a*)[^a]`, `(b+)é`, `(\d{2})-(a+)`, `(.*)(-)`, `(?n)^(a+)$`} {
		re, reference := compile(t, pattern), regexp.MustCompile("(?s)"+strings.Replace(pattern, "?n", "?m", 1))
		for range 300 {
			var text strings.Builder
			for range r.IntN(7) {
				text.WriteString(strings.Repeat([]string{"a", "b", "é", "1", "-", "\n"}[r.IntN(6)], 1+r.IntN(1<<r.IntN(8))))
			}
			var got []int
			re.Reset(text.String())
			for i, found := 0, re.Find(0, true); found && i <= re.Groups(); i++ {
				from, to, _ := re.Group(i)
				got = append(got, from, to)
			}
			if want := reference.FindStringSubmatchIndex(text.String()); !slices.Equal(got, want) || re.Match(text.String()) != (want != nil) {
				t.Fatalf("%s in %q: got %v, want %v", pattern, &text, got, want)
			}
		}
	}
}

func TestBacktrackingCanBeStopped(t *testing.T) {
	re, stop := compile(t, `^(a*)(a*)(a*)(a*)(a*)b\1\2\3\4\5$`), pgerr.New(pgerr.QueryCanceled, "stop")
	re.Pause = func() { panic(stop) }
	err := func() (err error) {
		defer pgerr.Recover(&err)
		re.Match(strings.Repeat("a", 300) + "b" + strings.Repeat("a", 301))
		return nil
	}()
	if err == nil {
		t.Error("the search was not stopped")
	}
}

func TestHugePatternsAreRefused(t *testing.T) {
	for _, pattern := range []string{
		`((a{255}){255}){255}`, strings.Repeat("(?:", 5000), strings.Repeat("(a)", 5000),
		strings.Repeat("a*?", 5000), strings.Repeat("(?=a)", 33), strings.Repeat("a", 1<<20),
	} {
		if _, err := Compile(pattern, 0); err == nil || !strings.Contains(err.Error(), "too complex") {
			t.Errorf("%.20s: %v", pattern, err)
		}
	}
}

// posix matches the patterns that mean the same to package regexp at its longest.
var posix = regexp.MustCompile(`^(?:[|(^$]|[a-cé.)][*+?]?)*$`)

func FuzzFind(f *testing.F) {
	f.Add(`(a|ab)(c|bcd)*$`, "xabcd")
	f.Add(`^(é+|b.)?c`, "ééc")
	f.Add(`(?i)([^]a-c[:digit:]]{1,2}?)\1(?<!\x61)\y`, "xX é")
	f.Fuzz(func(t *testing.T, pattern, text string) {
		if !utf8.ValidString(pattern) || !utf8.ValidString(text) || len(pattern) > 60 || len(text) > 12 {
			return
		}
		re, err := Compile(pattern, 0)
		if err != nil {
			return
		}
		matches := re.Match(text)
		re.Reset(text)
		if found := re.Find(0, true); found != matches {
			t.Fatalf("Match says %v and Find %v", matches, found)
		}
		if reference, err := regexp.Compile("(?s)" + pattern); err == nil && posix.MatchString(pattern) {
			reference.Longest()
			from, to, _ := re.Group(0)
			if want := reference.FindStringIndex(text); matches != (want != nil) || matches && (from != want[0] || to != want[1]) {
				t.Fatalf("got %v at %d to %d, want %v", matches, from, to, want)
			}
		}
	})
}
