package client

import (
	"fmt"
	"io"
	"strconv"
	"time"

	"github.com/jackc/pgx/v5/pgproto3"

	"github.com/terrace/terrace/internal/ingest"
	"github.com/terrace/terrace/internal/jsondoc"
	"github.com/terrace/terrace/internal/sql/function"
	"github.com/terrace/terrace/internal/types"
	"github.com/terrace/terrace/internal/vector"
)

// printer shows results in one format.
type printer interface {
	start(columns []ingest.Column)
	// row takes values in their text form, with nil for NULL.
	row(values [][]byte) error
	finish() error
	// done shows the tag of a statement that has no rows.
	done(tag string) error
}

func newPrinter(format string, out io.Writer) (printer, error) {
	switch format {
	case "table":
		return &tablePrinter{out: out}, nil
	case "csv":
		return &csvPrinter{lineWriter: lineWriter{out: out}}, nil
	case "json":
		return &jsonPrinter{lineWriter: lineWriter{out: out}}, nil
	case "parquet":
		return &parquetPrinter{out: out}, nil
	}
	return nil, fmt.Errorf("--format must be table, csv, json or parquet, not %q", format)
}

// columnsOf returns a result's columns. A type that Terrace lacks prints as text.
func columnsOf(description *pgproto3.RowDescription) []ingest.Column {
	columns := make([]ingest.Column, len(description.Fields))
	for i, field := range description.Fields {
		t, _ := types.FromOID(field.DataTypeOID)
		columns[i] = ingest.Column{Name: string(field.Name), Type: t.WithTypmod(field.TypeModifier)}
	}
	return columns
}

func isNumber(t types.Type) bool {
	return t.Kind.IsInteger() || t.Class() == types.FloatClass || t.Class() == types.DecimalClass
}

// readsBack reports whether a type's values can be read from their text with no catalog.
func readsBack(t types.Type) bool { return !t.Kind.Elem().IsReg() && t.Kind.Elem() != types.Record }

// lineWriter is the common part of the formats for programs, which print only rows.
type lineWriter struct {
	out  io.Writer
	line []byte
}

func (w *lineWriter) write(line []byte) error {
	w.line = line[:0]
	_, err := w.out.Write(line)
	return err
}

func (w *lineWriter) done(string) error { return nil }

// csvPrinter prints what COPY's FORMAT csv with HEADER would.
type csvPrinter struct {
	lineWriter
	format *ingest.Format
}

func (p *csvPrinter) start(columns []ingest.Column) {
	p.format = ingest.CSV(columns)
	p.line = p.format.AppendHeader(p.line[:0])
}

func (p *csvPrinter) row(values [][]byte) error {
	line := p.line
	for i, value := range values {
		if i > 0 {
			line = append(line, ',')
		}
		if value != nil {
			line = p.format.AppendField(line, vector.Borrow(value))
		}
	}
	return p.write(append(line, '\n'))
}

func (p *csvPrinter) finish() error { return p.write(p.line) }

// jsonPrinter prints each result as an array, with one object on each line.
type jsonPrinter struct {
	lineWriter
	columns []ingest.Column
	keys    [][]byte
	// before goes in front of the next row.
	before string
}

func (p *jsonPrinter) start(columns []ingest.Column) {
	p.columns, p.keys, p.before = columns, nil, "[{"
	for _, column := range columns {
		p.keys = append(p.keys, append(jsondoc.AppendString(nil, column.Name), ':'))
	}
}

func (p *jsonPrinter) row(values [][]byte) error {
	line := p.line
	line = append(line, p.before...)
	p.before = ",\n {"
	for i, value := range values {
		if i > 0 {
			line = append(line, ',')
		}
		line = append(line, p.keys[i]...)
		switch t := p.columns[i].Type; {
		case value == nil:
			line = append(line, "null"...)
		case t.Kind == types.Bool:
			line = strconv.AppendBool(line, string(value) == "t")
		case isNumber(t) && isFinite(value), t.Kind == types.JSON, t.Kind == types.JSONB:
			line = append(line, value...)
		case t.Kind.IsArray() && readsBack(t):
			array, err := types.Parse(vector.Borrow(value), t, nil)
			if err != nil {
				return err
			}
			line = function.AppendJSON(line, array, t, time.UTC)
		default:
			line = jsondoc.AppendString(line, value)
		}
	}
	return p.write(append(line, '}'))
}

// isFinite tells a number's text from NaN and the infinities, which end in a letter.
func isFinite(number []byte) bool { return len(number) > 0 && number[len(number)-1] <= '9' }

func (p *jsonPrinter) finish() error {
	if p.before == "[{" {
		return p.write([]byte("[]\n"))
	}
	return p.write([]byte("]\n"))
}
