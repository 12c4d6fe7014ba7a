package client

import (
	"fmt"
	"io"
	"strings"

	"github.com/jackc/pgx/v5/pgconn"

	"github.com/terrace/terrace/internal/cli/terminal"
)

// excerptRunes is how much of a line is shown on each side of an error.
const excerptRunes = 60

// printReport prints an error or a notice about a statement, laid out as in psql.
func printReport(w io.Writer, e *pgconn.PgError, s Statement) {
	var text strings.Builder
	line, excerpt := s.Line+1, ""
	if e.Position > 0 {
		line, excerpt = pointAt(s, int(e.Position)-1)
	}
	if s.File != "" {
		fmt.Fprintf(&text, "%s:%d: ", s.File, line)
	}
	fmt.Fprintf(&text, "%s:  %s", e.Severity, e.Message)
	if e.SeverityUnlocalized != "NOTICE" {
		fmt.Fprintf(&text, " (SQLSTATE %s)", e.Code)
	}
	text.WriteString("\n" + excerpt)
	for _, part := range [][2]string{{"DETAIL", e.Detail}, {"HINT", e.Hint}, {"CONTEXT", e.Where}} {
		if part[1] != "" {
			fmt.Fprintf(&text, "%s:  %s\n", part[0], part[1])
		}
	}
	fmt.Fprint(w, terminal.VisibleLines(text.String()))
}

// pointAt returns the number of the line that holds a character of a statement,
// and that line with a caret under the character.
func pointAt(s Statement, character int) (int, string) {
	runes := []rune(strings.ReplaceAll(s.Text, "\t", " "))
	character = min(character, len(runes))
	before, after := string(runes[:character]), string(runes[character:])
	line := s.Line + 1 + strings.Count(before, "\n")

	before = before[strings.LastIndexByte(before, '\n')+1:]
	if r := []rune(before); len(r) > excerptRunes {
		before = "..." + string(r[len(r)-excerptRunes:])
	}
	after, _, _ = strings.Cut(after, "\n")
	after = strings.TrimSuffix(after, "\r")
	if r := []rune(after); len(r) > excerptRunes {
		after = string(r[:excerptRunes]) + "..."
	}
	before = fmt.Sprintf("LINE %d: %s", line, terminal.Visible(before))
	return line, before + after + "\n" + strings.Repeat(" ", terminal.Width(before)) + "^\n"
}
