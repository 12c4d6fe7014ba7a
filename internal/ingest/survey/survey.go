// Package survey works out how files are to be read: their format and layout,
// the column that each field belongs to, how its values are spelled and, for a
// new table, its type. The outcome is options that COPY is told, so nothing is
// guessed while rows are loaded.
//
// An inferred type never changes a value: a column that no narrower type holds
// faithfully is text. What has two readings is an error that names the file, the
// line and the option that settles it.
package survey

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/terrace/terrace/internal/ingest"
	"github.com/terrace/terrace/internal/pgerr"
)

// Source is a file's bytes. Its name only serves messages.
type Source struct {
	Name string
	Data io.ReaderAt
	Size int64
}

// Open returns a reader of the bytes from their start.
func (s Source) Open() io.Reader { return io.NewSectionReader(s.Data, 0, s.Size) }

// Result says how to load some files into one table.
type Result struct {
	// Columns are the table's: those given, or else those to create.
	Columns []ingest.Column
	// Files are in the order of the sources.
	Files []File
}

// File is the COPY of one file.
type File struct {
	Source
	// Columns names the table's columns that the file fills, in the file's order.
	// It is empty for a file that has nothing to load.
	Columns []string
	Options ingest.Options
	// Notices say what of the file is not loaded, where the user may not expect that.
	Notices []string
}

// Files surveys one or more files for a table that has the given columns, or for a
// new one if they are nil. For a new table it reads every file whole. For one that
// exists it reads on past a file's head only while something is open.
func Files(ctx context.Context, sources []Source, table []ingest.Column, options Options) (*Result, error) {
	var all, sheets []*sheet
	for _, source := range sources {
		s := &sheet{Source: source, given: options, table: table}
		switch err := s.read(ctx); {
		case errors.Is(err, errEmpty):
			s.notices = append(s.notices, errEmpty.Message)
		case err != nil:
			return nil, s.named(err)
		default:
			sheets = append(sheets, s)
		}
		all = append(all, s)
	}
	if sheets == nil {
		return nil, sources[0].named(errEmpty)
	}
	result := &Result{Columns: table}
	var err error
	if table == nil {
		result.Columns, err = infer(sheets)
	}
	if err == nil {
		err = spell(sheets, result.Columns)
	}
	if err != nil {
		return nil, err
	}
	for _, s := range all {
		result.Files = append(result.Files, s.file(result.Columns))
	}
	return result, nil
}

// placed is an error at a line of a file, unless that is zero, and perhaps in a column.
type placed struct {
	err    *pgerr.Error
	line   int64
	column string
}

func (p *placed) Error() string { return p.err.Error() }

func at(line int64, err *pgerr.Error) error { return &placed{err: err, line: line} }

// named starts the message of an error with the file, and with the place if it has one.
func (s Source) named(err error) error {
	where := s.Name
	if p, ok := errors.AsType[*placed](err); ok {
		if err = p.err; p.line > 0 {
			where += fmt.Sprint(", line ", p.line)
		}
		if p.column != "" {
			where += ", column " + p.column
		}
	}
	named := *pgerr.From(err)
	// An error of a scan has its line, and perhaps that line's text, as its context.
	if line, text, _ := strings.Cut(named.Where, ": "); strings.HasPrefix(line, "line ") {
		if where, named.Where = where+", "+line, ""; text != "" && named.Detail == "" {
			named.Detail = "The line has " + text + "."
		}
	}
	named.Message = where + ": " + named.Message
	return &named
}

var errEmpty = badFile("the file is empty")

func badFile(format string, args ...any) *pgerr.Error {
	return pgerr.New(pgerr.BadCopyFileFormat, format, args...)
}
