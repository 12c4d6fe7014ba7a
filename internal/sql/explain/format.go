package explain

import (
	"encoding/json"
	"fmt"
	"strings"

	"github.com/terrace/terrace/internal/pgerr"
)

func asText(root *item, opts Options) []string {
	lines := root.appendLines(nil, "", "")
	if len(opts.Memo) > 0 {
		lines = append(lines, "Memo:")
		for _, line := range opts.Memo {
			lines = append(lines, "  "+line)
		}
	}
	if opts.Actuals != nil {
		lines = append(lines,
			fmt.Sprintf("Planning Time: %.3f ms", milliseconds(opts.Planning)),
			fmt.Sprintf("Execution Time: %.3f ms", milliseconds(opts.Execution)))
	}
	return lines
}

func (it *item) appendLines(lines []string, indent, arrow string) []string {
	lines = append(lines, indent+arrow+it.heading())
	indent += strings.Repeat(" ", len(arrow)+2)
	for _, detail := range it.details() {
		if detail.text != "" {
			lines = append(lines, indent+detail.label+": "+detail.text)
		}
	}
	if a := it.Actual; a != nil && a.Trimming != "" {
		lines = append(lines, indent+a.Trimming)
	}
	for _, input := range it.Inputs {
		lines = input.appendLines(lines, indent, "-> ")
	}
	return lines
}

func (it *item) heading() string {
	words := []string{it.Type}
	if it.JoinType != "" {
		words = append(words, "("+it.JoinType+")")
	}
	if it.Unique {
		words = append(words, "N:1")
	}
	if it.Relation != "" {
		words = append(words, "on", it.Relation)
	}
	if name := it.Alias + it.Name; name != "" {
		words = append(words, name)
	}
	if it.Index != "" {
		words = append(words, "using", it.Index)
	}
	if it.Divided {
		words = append(words, "(divided)")
	}
	text := strings.Join(words, " ")
	if it.Estimate != nil {
		text += fmt.Sprintf("  (rows=%.0f cost=%.0f)", it.Rows, it.Cost)
	}
	if a := it.Actual; a != nil && a.Milliseconds == nil {
		text += fmt.Sprintf(" (actual rows=%d)", a.Rows)
	} else if a != nil {
		text += fmt.Sprintf(" (actual rows=%d time=%.3f ms memory=%d kB)", a.Rows, *a.Milliseconds, (*a.PeakMemory+1023)/1024)
	}
	return text
}

type detail struct{ label, text string }

func (it *item) details() []detail {
	details := []detail{
		{"Conflict Resolution", it.Conflict}, {"Keys", it.Keys}, {"Carried", it.Carried}, {"Order", it.Order},
		{"Input Order", it.Given}, {"Filter", it.Filter}, {"Computes", it.Computes}, {"Count", it.Count}, {"Offset", it.Offset},
		{"For Each", it.Partitions}, {"Columns", it.Columns},
	}
	if a := it.Actual; a != nil && a.Segments+a.Blocks > 0 {
		details = append(details, detail{"Skipped", fmt.Sprintf("%d of %d segments, %d of %d blocks",
			a.SegmentsSkipped, a.Segments, a.BlocksSkipped, a.Blocks)})
	}
	if a := it.Actual; a != nil && a.Workers > 0 {
		details = append(details, detail{"Workers", fmt.Sprint(a.Workers)})
	}
	return details
}

// document is the one element of the array that the JSON form is.
type document struct {
	Plan      *item    `json:"Plan"`
	Memo      []string `json:"Memo,omitempty"`
	Planning  *float64 `json:"Planning Time,omitempty"`
	Execution *float64 `json:"Execution Time,omitempty"`
}

func asJSON(root *item, opts Options) string {
	doc := document{Plan: root, Memo: opts.Memo}
	if opts.Actuals != nil {
		doc.Planning, doc.Execution = new(milliseconds(opts.Planning)), new(milliseconds(opts.Execution))
	}
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	if err := encoder.Encode([]document{doc}); err != nil {
		// Only an estimate that is not finite has no JSON form, and the optimizer makes none.
		panic(pgerr.Internal("%w", err))
	}
	return strings.TrimSuffix(text.String(), "\n")
}
