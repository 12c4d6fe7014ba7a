package client

import (
	"bufio"
	"context"
	"errors"
	"io"
	"strings"

	"github.com/terrace/terrace/internal/cli/terminal"
	"github.com/terrace/terrace/internal/sql/parse"
)

// Statement is SQL text with the place that it came from.
type Statement struct {
	Text string
	// File names the script, if it has a name, and Line counts its lines before Text.
	File string
	Line int
}

// CutStatement returns the bounds of the first statement of text, which holds
// whole lines. An end of zero means that it goes on past them, and a start of
// len(text) that none has begun. Malformed text ends at once, for the server to report.
func CutStatement(scanner *parse.Scanner, text string) (start, end int) {
	scanner.Reset(text)
	switch found, err := scanner.Next(); {
	case err != nil && strings.HasPrefix(err.Error(), "unterminated"):
		return 0, 0
	case err != nil:
		return 0, len(text)
	case found && scanner.End < len(text):
		return scanner.Start, scanner.End + 1
	}
	return scanner.Start, 0
}

// Script reads statements from a stream, and the data of a COPY from the lines
// that follow it.
type Script struct {
	in      *bufio.Reader
	name    string
	scanner parse.Scanner
	// pending is the text to cut next, and line counts the lines before it.
	pending string
	line    int
	// ahead holds lines that were taken back from pending; they come before in.
	ahead string
}

// NewScript returns a script whose errors name it, unless the name is empty.
func NewScript(in io.Reader, name string) *Script {
	return &Script{in: bufio.NewReaderSize(in, ioSize), name: name}
}

// Run runs the statements up to the first error.
func (s *Script) Run(ctx context.Context, c *Client, source CopySource) error {
	for {
		next, err := s.next()
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil {
			return err
		}
		// Between statements a signal ends the process, which loses nothing.
		interruptible, stop := terminal.UntilSignal(ctx)
		err = c.Run(interruptible, next, source)
		if err == nil {
			err = context.Cause(interruptible)
		}
		if stop(); err != nil {
			return err
		}
	}
}

// next returns the next statement, or io.EOF. The last needs no semicolon.
func (s *Script) next() (Statement, error) {
	start, end := CutStatement(&s.scanner, s.pending)
	for end == 0 {
		before := len(s.pending)
		if err := s.fill(); err != nil {
			return Statement{}, err
		}
		if len(s.pending) > before {
			start, end = CutStatement(&s.scanner, s.pending)
		} else if end = before; start == end {
			return Statement{}, io.EOF
		}
	}
	next := Statement{
		Text: strings.TrimRight(s.pending[start:end], "\r\n"), File: s.name,
		Line: s.line + strings.Count(s.pending[:start], "\n"),
	}
	s.line += strings.Count(s.pending[:end], "\n")
	s.pending = s.pending[end:]
	return next, nil
}

// fill adds lines to pending, until one may end a statement. Where more input
// is at hand it at least doubles pending, so that all scanning stays linear.
func (s *Script) fill() error {
	var text strings.Builder
	text.WriteString(s.pending)
	for mayEnd := false; !mayEnd || text.Len() < 2*len(s.pending) && len(s.ahead)+s.in.Buffered() > 0; {
		line, err := s.readLine()
		if errors.Is(err, io.EOF) {
			break
		}
		if err != nil {
			return err
		}
		text.WriteString(line)
		mayEnd = mayEnd || strings.Contains(line, ";")
	}
	s.pending = text.String()
	return nil
}

// readLine returns a line with its newline, which only the last may lack.
func (s *Script) readLine() (line string, err error) {
	if s.ahead != "" {
		line, s.ahead = cutLine(s.ahead)
	} else if line, err = s.in.ReadString('\n'); line != "" && errors.Is(err, io.EOF) {
		err = nil
	}
	return line, err
}

func cutLine(text string) (line, rest string) {
	if i := strings.IndexByte(text, '\n'); i >= 0 {
		return text[:i+1], text[i+1:]
	}
	return text, ""
}

// CopyData returns the lines after the current one, up to a line that holds
// only \. Binary data runs to the end of the script.
func (s *Script) CopyData(binary bool) io.Reader {
	var rest string
	s.pending, rest = cutLine(s.pending)
	s.ahead = rest + s.ahead
	return &inlineData{script: s, binary: binary}
}

type inlineData struct {
	script *Script
	binary bool
	line   string
}

func (d *inlineData) Read(p []byte) (n int, err error) {
	for n < len(p) {
		if d.line == "" {
			if d.line, err = d.script.readLine(); err != nil {
				return n, err
			}
			if d.script.line++; !d.binary && IsEndMarker(d.line) {
				return n, io.EOF
			}
		}
		copied := copy(p[n:], d.line)
		n, d.line = n+copied, d.line[copied:]
	}
	return n, nil
}

// IsEndMarker reports whether a line ends the data of a COPY.
func IsEndMarker(line string) bool { return strings.TrimRight(line, "\r\n") == `\.` }
