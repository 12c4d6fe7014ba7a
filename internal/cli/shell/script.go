package shell

import (
	"bufio"
	"errors"
	"io"
	"strings"

	"github.com/terrace/terrace/internal/cli/client"
	"github.com/terrace/terrace/internal/sql/parse"
)

const (
	readSize = 64 << 10
	// endMarker is the line that ends the data of a COPY.
	endMarker = `\.`
)

// cutStatement returns the bounds of the first statement of text, which holds
// whole lines. An end of zero means that it goes on past them, and a start of
// len(text) that none has begun. Malformed text ends at once, for the server to report.
// A backslash command ends with its line.
func cutStatement(scanner *parse.Scanner, text string) (start, end int) {
	scanner.Reset(text)
	switch found, err := scanner.Next(); {
	case isCommand(text[scanner.Start:]):
		line, _ := cutLine(text[scanner.Start:])
		return scanner.Start, scanner.Start + len(line)
	case err != nil && strings.HasPrefix(err.Error(), "unterminated"):
		return 0, 0
	case err != nil:
		return 0, len(text)
	case found && scanner.End < len(text):
		return scanner.Start, scanner.End + 1
	}
	return scanner.Start, 0
}

// script reads statements from a stream, and the data of a COPY from the lines
// that follow it.
type script struct {
	in      *bufio.Reader
	name    string
	scanner parse.Scanner
	// pending is the text to cut next, and line counts the lines before it.
	pending string
	line    int
	// ahead holds lines that were taken back from pending; they come before in.
	ahead string
}

func newScript(in io.Reader, name string) *script {
	return &script{in: bufio.NewReaderSize(in, readSize), name: name}
}

// next returns the next statement, or io.EOF. The last needs no semicolon.
func (s *script) next() (client.Statement, error) {
	start, end := cutStatement(&s.scanner, s.pending)
	for end == 0 {
		before := len(s.pending)
		if err := s.fill(); err != nil {
			return client.Statement{}, err
		}
		if len(s.pending) > before {
			start, end = cutStatement(&s.scanner, s.pending)
		} else if end = before; start == end {
			return client.Statement{}, io.EOF
		}
	}
	next := client.Statement{
		Text: strings.TrimRight(s.pending[start:end], "\r\n"), File: s.name,
		Line: s.line + strings.Count(s.pending[:start], "\n"),
	}
	s.line += strings.Count(s.pending[:end], "\n")
	s.pending = s.pending[end:]
	return next, nil
}

// fill adds lines to pending, until one may end a statement. Where more input
// is at hand it at least doubles pending, so that all scanning stays linear.
func (s *script) fill() error {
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
		mayEnd = mayEnd || strings.ContainsAny(line, `;\`)
	}
	s.pending = text.String()
	return nil
}

// readLine returns a line with its newline, which only the last may lack.
func (s *script) readLine() (line string, err error) {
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

// hasMoreLines reports whether text follows the current line. It may read ahead.
func (s *script) hasMoreLines() bool {
	_, rest := cutLine(s.pending)
	_, err := s.in.Peek(1)
	return rest+s.ahead != "" || err == nil
}

// copyData returns the lines after the current one, up to a line that holds
// only \. Binary data runs to the end of the script.
func (s *script) copyData(binary bool) io.Reader {
	var rest string
	s.pending, rest = cutLine(s.pending)
	s.ahead = rest + s.ahead
	return &inlineData{script: s, binary: binary}
}

type inlineData struct {
	script *script
	binary bool
	line   string
}

func (d *inlineData) Read(p []byte) (n int, err error) {
	for n < len(p) {
		if d.line == "" {
			if d.line, err = d.script.readLine(); err != nil {
				return n, err
			}
			if d.script.line++; !d.binary && isEndMarker(d.line) {
				return n, io.EOF
			}
		}
		copied := copy(p[n:], d.line)
		n, d.line = n+copied, d.line[copied:]
	}
	return n, nil
}

func isEndMarker(line string) bool { return strings.TrimRight(line, "\r\n") == endMarker }
