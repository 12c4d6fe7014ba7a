// Package sqltest runs SQL scripts over the PostgreSQL protocol and renders
// each answer as lines of text, so that Terrace, PostgreSQL and a file can be
// compared. It assumes nothing else about the server.
//
// A script is SQL that psql can run. A statement ends with the line that ends
// in a semicolon, and the lines after it that start with "-->" are its answer:
//
//	SELECT 1 AS one, NULL::text AS nothing;
//	--> one int4 | nothing text
//	--> 1 | NULL
//	SELECT 1 / 0;
//	--> ERROR 22012
//
// Rows are sorted as text unless the statement has an outermost ORDER BY, which
// must then leave no visible tie. The data of COPY FROM STDIN follows its
// statement, up to a line `\.`. After a line "-- @positions", errors also give
// the place that they point at.
//
// Two marks let the servers be asked differently. PostgreSQL is not sent
// "/*terrace*/" and what follows it; if that is the whole statement, its answer
// is written by hand. It is sent the text inside "/*postgres ... */".
//
// The package's tests run testdata/*.sql and random queries. With
// TERRACE_TEST_POSTGRES set to the URL of a PostgreSQL 18 superuser they check
// both against that server, and with -rewrite they take the answers from it.
// With -logic they run a folder of sqllogictest files.
package sqltest

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
)

const (
	answerMark    = "-->"
	positionsMark = "-- @positions"
	terraceMark   = "/*terrace*/"
	endOfData     = `\.`
)

var (
	postgresOnly = regexp.MustCompile(`(?s)/\*postgres (.*?)\*/`)
	query        = regexp.MustCompile(`^(SELECT|VALUES|WITH|TABLE|\()`)
	change       = regexp.MustCompile(`\b(INSERT|INTO|UPDATE|DELETE|MERGE|pg_\w*advisory\w*)\b`)
	copyFrom     = regexp.MustCompile(`(?is)^(/\*terrace\*/ )?COPY\b.*\bFROM STDIN\b`)
)

// Statement is one step of a script.
type Statement struct {
	// Line is where SQL starts in its file, from 1.
	Line int
	// SQL has no final semicolon.
	SQL string
	// Data is the input of COPY FROM STDIN.
	Data string
	// Positions makes an error's position part of the answer.
	Positions bool
	// Answer is the expected answer.
	Answer []string

	// preamble holds the comments and blank lines before the statement.
	preamble []string
}

// ForPostgres returns the statement as PostgreSQL is to run it, and false if it
// is Terrace's alone.
func (s Statement) ForPostgres() (Statement, bool) {
	s.SQL, _, _ = strings.Cut(s.SQL, terraceMark)
	s.SQL = postgresOnly.ReplaceAllString(s.SQL, "$1")
	return s, s.SQL != ""
}

// IsQuery reports whether the statement only reads, so that it may be repeated.
func (s Statement) IsQuery() bool { return query.MatchString(s.SQL) && !change.MatchString(s.SQL) }

// Script is the statements of a file, in order.
type Script []Statement

// Parse reads a script.
func Parse(text string) (Script, error) {
	all := strings.Split(strings.TrimSuffix(text, "\n"), "\n")
	var script Script
	positions := false
	for rest := lines(all); len(rest) > 0; {
		s := Statement{preamble: rest.takeWhile(isComment)}
		positions = positions || slices.Contains(s.preamble, positionsMark)
		s.Line, s.Positions = len(all)-len(rest)+1, positions
		if err := s.read(&rest); err != nil {
			return nil, fmt.Errorf("line %d: %w", s.Line, err)
		}
		script = append(script, s)
	}
	return script, nil
}

func (s *Statement) read(rest *lines) error {
	sql, ok := rest.takeThrough(func(line string) bool { return strings.HasSuffix(line, ";") })
	if !ok {
		return fmt.Errorf("expected a statement that ends in %q", ";")
	}
	s.SQL = strings.TrimSuffix(sql, ";")
	if copyFrom.MatchString(s.SQL) {
		data, ok := rest.takeThrough(func(line string) bool { return line == endOfData })
		if !ok {
			return fmt.Errorf("expected data that ends in %s", endOfData)
		}
		s.Data = strings.TrimSuffix(data, endOfData)
	}
	for _, line := range rest.takeWhile(isAnswer) {
		s.Answer = append(s.Answer, strings.TrimPrefix(line[len(answerMark):], " "))
	}
	return nil
}

// String returns the text that Parse reads as this script.
func (script Script) String() string {
	var out []string
	for _, s := range script {
		out = append(append(out, s.preamble...), s.SQL+";")
		if copyFrom.MatchString(s.SQL) {
			out = append(out, s.Data+endOfData)
		}
		for _, line := range s.Answer {
			out = append(out, strings.TrimSuffix(answerMark+" "+line, " "))
		}
	}
	return strings.Join(out, "\n") + "\n"
}

func isAnswer(line string) bool { return strings.HasPrefix(line, answerMark) }

func isComment(line string) bool { return line == "" || strings.HasPrefix(line, "--") }

// lines is the unread part of a file.
type lines []string

func (l *lines) takeWhile(match func(string) bool) []string {
	n := 0
	for n < len(*l) && match((*l)[n]) {
		n++
	}
	taken := (*l)[:n]
	*l = (*l)[n:]
	return taken
}

// takeThrough returns the text up to the end of the first line that is last.
func (l *lines) takeThrough(last func(string) bool) (string, bool) {
	n := slices.IndexFunc(*l, last) + 1
	taken := (*l)[:n]
	*l = (*l)[n:]
	return strings.Join(taken, "\n"), n > 0
}
