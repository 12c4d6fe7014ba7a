package client

import (
	"fmt"
	"io"
	"strings"

	"github.com/terrace/terrace/internal/cli/terminal"
	"github.com/terrace/terrace/internal/ingest"
)

// recordPrinter prints each value on a line of its own, for rows too wide for a table.
type recordPrinter struct {
	out    io.Writer
	labels []string
	rows   int
	line   []byte
}

func (p *recordPrinter) start(columns []ingest.Column) {
	p.labels, p.rows = nil, 0
	widest := 0
	for _, column := range columns {
		label := terminal.Visible(column.Name)
		p.labels, widest = append(p.labels, label), max(widest, terminal.Width(label))
	}
	for i, label := range p.labels {
		p.labels[i] += strings.Repeat(" ", widest-terminal.Width(label)) + " | "
	}
}

func (p *recordPrinter) row(values [][]byte) error {
	p.rows++
	p.line = fmt.Appendf(p.line[:0], "-[ RECORD %d ]\n", p.rows)
	for i, value := range values {
		p.line, _ = terminal.AppendVisible(append(p.line, p.labels[i]...), value)
		p.line = append(p.line, '\n')
	}
	_, err := p.out.Write(p.line)
	return err
}

func (p *recordPrinter) finish() error { return p.done(rowCount(p.rows)) }

func (p *recordPrinter) done(tag string) error { return printTag(p.out, tag) }
