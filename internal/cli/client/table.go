package client

import (
	"bytes"
	"fmt"
	"io"
	"strings"

	"github.com/terrace/terrace/internal/cli/terminal"
	"github.com/terrace/terrace/internal/ingest"
)

const (
	// sampleBytes is how much of a result is held back to find the columns' widths.
	sampleBytes = 4 << 20
	// maxColumnWidth keeps one long value from padding all rows. It is shown whole.
	maxColumnWidth = 200
)

var spaces = strings.Repeat(" ", maxColumnWidth)

// tablePrinter prints aligned columns, for people.
type tablePrinter struct {
	out io.Writer
	// widths are the columns', and right is set for those of numbers.
	widths []int
	right  []bool
	// text and cells hold the rows that are not yet printed, the header first.
	text  []byte
	cells []cell
	// streaming is set once the widths are fixed.
	streaming bool
	rows      int
	line      []byte
}

// cell is a value that ends at an offset of a printer's text.
type cell struct{ end, width int }

func (p *tablePrinter) start(columns []ingest.Column) {
	*p = tablePrinter{out: p.out, widths: make([]int, len(columns)), right: make([]bool, len(columns))}
	for i, column := range columns {
		p.right[i] = isNumber(column.Type)
		p.hold(i, []byte(column.Name))
	}
}

func (p *tablePrinter) row(values [][]byte) error {
	const cellBytes = 16
	p.rows++
	for i, value := range values {
		p.hold(i, value)
	}
	if !p.streaming && len(p.text)+cellBytes*len(p.cells) < sampleBytes {
		return nil
	}
	return p.flush()
}

func (p *tablePrinter) hold(column int, value []byte) {
	var width int
	p.text, width = terminal.AppendVisible(p.text, value)
	p.cells = append(p.cells, cell{end: len(p.text), width: width})
	if !p.streaming {
		p.widths[column] = max(p.widths[column], min(width, maxColumnWidth))
	}
}

func (p *tablePrinter) flush() error {
	for from, cells := 0, p.cells; len(cells) > 0; cells = cells[len(p.widths):] {
		p.line = p.line[:0]
		for i, c := range cells[:len(p.widths)] {
			p.line, from = p.appendCell(p.line, i, p.text[from:c.end], c.width), c.end
		}
		if p.line = append(p.line, '\n'); !p.streaming {
			p.line, p.streaming = p.appendRule(p.line), true
		}
		if _, err := p.out.Write(p.line); err != nil {
			return err
		}
	}
	p.text, p.cells = p.text[:0], p.cells[:0]
	return nil
}

func (p *tablePrinter) appendCell(line []byte, column int, text []byte, width int) []byte {
	if line = append(line, ' '); column > 0 {
		line = append(line, '|', ' ')
	}
	switch padding := spaces[:max(p.widths[column]-width, 0)]; {
	case p.right[column]:
		return append(append(line, padding...), text...)
	case column < len(p.widths)-1:
		return append(append(line, text...), padding...)
	}
	return append(line, text...)
}

func (p *tablePrinter) appendRule(line []byte) []byte {
	for _, width := range p.widths {
		line = append(append(line, bytes.Repeat([]byte{'-'}, width+2)...), '+')
	}
	line[len(line)-1] = '\n'
	return line
}

func (p *tablePrinter) finish() error {
	if err := p.flush(); err != nil {
		return err
	}
	return p.done(rowCount(p.rows))
}

func (p *tablePrinter) done(tag string) error { return printTag(p.out, tag) }

func rowCount(rows int) string {
	if rows == 1 {
		return "(1 row)"
	}
	return fmt.Sprintf("(%d rows)", rows)
}

func printTag(out io.Writer, tag string) error {
	_, err := fmt.Fprintln(out, terminal.Visible(tag))
	return err
}
