package client

import (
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

// tablePrinter prints aligned columns, for people.
type tablePrinter struct {
	out     io.Writer
	columns []ingest.Column
	widths  []int
	// sample holds the header and the first rows. It is nil once they are printed.
	sample      [][]string
	bytes, rows int
}

func (p *tablePrinter) start(columns []ingest.Column) {
	*p = tablePrinter{out: p.out, columns: columns, widths: make([]int, len(columns))}
	names := make([]string, len(columns))
	for i, column := range columns {
		names[i] = terminal.Visible(column.Name)
	}
	p.hold(names)
}

func (p *tablePrinter) row(values [][]byte) error {
	p.rows++
	cells := make([]string, len(values))
	for i, value := range values {
		cells[i] = terminal.Visible(string(value))
	}
	if p.sample == nil {
		return p.print(cells)
	}
	if p.hold(cells); p.bytes < sampleBytes {
		return nil
	}
	return p.printSample()
}

func (p *tablePrinter) hold(cells []string) {
	const overhead = 24
	p.sample, p.bytes = append(p.sample, cells), p.bytes+overhead
	for i, cell := range cells {
		p.widths[i] = max(p.widths[i], min(terminal.Width(cell), maxColumnWidth))
		p.bytes += len(cell) + overhead
	}
}

func (p *tablePrinter) printSample() error {
	for i, cells := range p.sample {
		if err := p.print(cells); err != nil {
			return err
		}
		if i > 0 {
			continue
		}
		rules := make([]string, len(p.widths))
		for column, width := range p.widths {
			rules[column] = strings.Repeat("-", width+2)
		}
		if _, err := fmt.Fprintln(p.out, strings.Join(rules, "+")); err != nil {
			return err
		}
	}
	p.sample = nil
	return nil
}

func (p *tablePrinter) print(cells []string) error {
	var line []byte
	for i, cell := range cells {
		if i > 0 {
			line = append(line, " |"...)
		}
		switch padding := strings.Repeat(" ", max(p.widths[i]-terminal.Width(cell), 0)); {
		case isNumber(p.columns[i].Type):
			cell = padding + cell
		case i < len(cells)-1:
			cell += padding
		}
		line = append(append(line, ' '), cell...)
	}
	_, err := p.out.Write(append(line, '\n'))
	return err
}

func (p *tablePrinter) finish() error {
	if err := p.printSample(); err != nil {
		return err
	}
	if p.rows == 1 {
		return p.done("(1 row)")
	}
	return p.done(fmt.Sprintf("(%d rows)", p.rows))
}

func (p *tablePrinter) done(tag string) error {
	_, err := fmt.Fprintln(p.out, terminal.Visible(tag))
	return err
}
