package jsonpath

import (
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/terrace/terrace/internal/pgerr"
)

func TestRefusals(t *testing.T) {
	for text, code := range map[string]pgerr.Code{
		strings.Repeat("(", 1<<20): pgerr.StatementTooComplex,
		"$.datetime()":             pgerr.FeatureNotSupported,
		`$."\u0000"`:               pgerr.UntranslatableCharacter,
		`$."a`:                     pgerr.SyntaxError,
		"1 < 2 < 3":                pgerr.SyntaxError,
	} {
		if _, err := Parse(text); !pgerr.Is(err, code) {
			t.Errorf("Parse(%.20q) gives %v, want %s", text, err, code)
		}
	}
}

// FuzzNormal checks that what is stored for a path reads back as the same path.
func FuzzNormal(f *testing.F) {
	f.Add(`strict $.a[1 to last, $i].**{1 to 2} ? (@ like_regex "\x41" flag "i" && !(exists (@.*)) || (-@ * .5 > 1e2) is unknown).size()`)
	f.Add(`-(1 + $"a b").abs() starts with "\v"`)
	f.Fuzz(func(t *testing.T, text string) {
		if !utf8.ValidString(text) || strings.Contains(text, "\x00") {
			return
		}
		normal, err := Normal(text)
		if pgerr.Is(err, pgerr.InternalError) {
			t.Fatal(err)
		}
		if again, againErr := Normal(normal); err == nil && again != normal && !pgerr.Is(againErr, pgerr.StatementTooComplex) {
			t.Fatalf("%s is shown as %s, and then as %s, %v", text, normal, again, againErr)
		}
	})
}
