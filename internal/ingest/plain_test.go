package ingest

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
)

// jumble returns lines of two fields, in which the bytes that matter fall anywhere.
func jumble(r *rand.Rand, f *Format) string {
	odd := []string{`"`, `""`, `\`, `\N`, " ", "\n", "\r", "\xff", string(f.Delimiter), f.Null}
	newline := []string{"\n", "\r\n", "\r"}[r.IntN(3)]
	var b strings.Builder
	for i := range 2 * (1 + r.IntN(6)) {
		quote := []string{"", `"`}[r.IntN(2)]
		for _, piece := range []string{quote, []string{"1", "", f.Null}[r.IntN(3)], quote, []string{string(f.Delimiter), newline}[i%2]} {
			if r.IntN(12) == 0 {
				b.WriteString(odd[r.IntN(len(odd))])
			}
			b.WriteString(piece)
		}
	}
	return b.String()
}

// splitAll returns the rows and the fault of an input that is one block.
func splitAll(t *testing.T, input string, f *Format, split func(*block) *fault) string {
	t.Helper()
	b, c := &block{}, cutter{src: strings.NewReader(input), format: f, blockSize: blockSize}
	if err := c.fill(b); err != nil {
		t.Fatal(err)
	}
	for b.fault = b.start(); b.hasRows(); {
		b.fault = split(b)
	}
	result := fmt.Sprint(b.rowLines)
	if b.fault != nil {
		result += fmt.Sprint(b.fault.line, b.fault.err)
	}
	for _, value := range b.fields[:f.width*len(b.rowLines)] {
		if result += "|"; value != nullField {
			result += "=" + b.text(value)
		}
	}
	return result
}

func TestNeitherIndexNorCutsChangeRows(t *testing.T) {
	r := rand.New(rand.NewPCG(7, 8))
	for _, options := range []string{
		text, "null ''", csv, csv + `, escape '\'`, csv + ", null 'x', force_null (a), force_not_null (b)",
		loose, loose + `, escape '\'`, loose + ", quote ''", csv + ", skip_empty, ragged, force_null *", csv + ", trim",
	} {
		f, byRules := mustFormat(t, "FROM STDIN", options, []Column{{Name: "a", Type: pair[1].Type}, pair[1]}), (*block).splitLine
		if f.Loose {
			byRules = (*block).splitLooseLine
		}
		for range 100 {
			input := jumble(r, f)
			got, want := splitAll(t, input, f, func(b *block) *fault { return b.split(1) }), splitAll(t, input, f, byRules)
			if got != want {
				t.Fatalf("%s: %q\n got %q\nwant %q", options, input, got, want)
			}
			got, want = readAll(strings.NewReader(input), f, 1+r.IntN(9)), readAll(strings.NewReader(input), f, blockSize)
			if !sameResult(f, got, want) {
				t.Fatalf("%s: %q\n  cut %q\nwhole %q", options, input, got, want)
			}
		}
	}
}
