package shell

import (
	"errors"
	"io"
	"slices"
	"strings"
	"testing"
)

func TestScriptSplits(t *testing.T) {
	for text, want := range map[string][]string{
		"":                                   nil,
		" ;; -- a;\n/* b; */":                nil,
		"a; b\n;c":                           {"a;", "b\n;", "c"},
		"a ';\n;' \"b;\" $x$;\n$x$; -- c\nd": {"a ';\n;' \"b;\" $x$;\n$x$;", "d"},
		"/*+ hint */\na;":                    {"/*+ hint */\na;"},
		"a; \\d 'b; c\n\\x\nd":               {"a;", "\\d 'b; c", "\\x", "d"},
		"a;'b;\n":                            {"a;", "'b;"},
	} {
		var got []string
		s := newScript(strings.NewReader(text), "")
		for next, err := s.next(); !errors.Is(err, io.EOF); next, err = s.next() {
			got = append(got, next.Text)
		}
		if !slices.Equal(got, want) {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}
