package session

import (
	"sort"

	"github.com/terrace/terrace/internal/eval"
	"github.com/terrace/terrace/internal/exec/write"
	"github.com/terrace/terrace/internal/ingest"
	"github.com/terrace/terrace/internal/memory"
	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/sql/bind"
	"github.com/terrace/terrace/internal/vector"
)

// copySource completes the rows of a COPY with defaults, and remembers their lines.
type copySource struct {
	reader   ingest.Source
	target   *bind.CopyFrom
	env      *eval.Env
	defaults []*eval.Expr
	batch    vector.Batch
	// patches has an entry for each column of the data.
	patches []patch

	rows int64
	// marks has an entry for each row that is not one line after the row before.
	marks memory.Buffer[lineMark]
	shift int64
}

// A patch puts a column's default in the rows whose objects have no key for it.
type patch struct {
	fallback *eval.Expr
	rows     []int32
	values   *vector.Vector
}

// A lineMark says that from a row on, a row's line is its number plus shift.
type lineMark struct{ row, shift int64 }

func newCopySource(reader ingest.Source, target *bind.CopyFrom, env *eval.Env) *copySource {
	c := &copySource{reader: reader, target: target, env: env, defaults: make([]*eval.Expr, len(target.Defaults)), shift: -1}
	c.batch.Columns = make([]*vector.Vector, len(target.Defaults))
	for i, e := range target.Defaults {
		if e != nil {
			c.defaults[i] = eval.Compile(e, nil)
		}
	}
	c.patches = make([]patch, len(target.Columns))
	for i, e := range target.Fallbacks {
		if e != nil {
			c.patches[i].fallback = eval.Compile(e, nil)
		}
	}
	return c
}

func (c *copySource) Next() (*vector.Batch, error) {
	read, err := c.reader.Next()
	if read == nil || err != nil {
		return nil, err
	}
	c.mark(read.Rows)
	c.batch.Rows = read.Rows
	for i, position := range c.target.Columns {
		c.batch.Columns[position] = read.Columns[i]
	}
	for i, e := range c.defaults {
		if e == nil {
			continue
		}
		if c.batch.Columns[i], err = e.Eval(c.env, &vector.Batch{Rows: read.Rows}); err != nil {
			return nil, err
		}
	}
	return &c.batch, c.fillGaps()
}

// fillGaps works a default out only for the rows that need it, as it may draw from a sequence.
func (c *copySource) fillGaps() error {
	reader, ok := c.reader.(*ingest.Reader)
	if !ok {
		return nil
	}
	for gap := range reader.Gaps {
		if p := &c.patches[gap.Column]; p.fallback != nil {
			p.rows = append(p.rows, gap.Row)
		}
	}
	for i, position := range c.target.Columns {
		if p := &c.patches[i]; len(p.rows) > 0 {
			defaults, err := p.fallback.Eval(c.env, &vector.Batch{Rows: len(p.rows)})
			if err != nil {
				return err
			}
			c.batch.Columns[position] = p.apply(c.batch.Columns[position], defaults)
		}
	}
	return nil
}

// apply returns the given values with the defaults among them, and forgets the rows.
func (p *patch) apply(given, defaults *vector.Vector) *vector.Vector {
	if p.values == nil {
		p.values = vector.New(given.Class(), nil)
	}
	p.values.Reset()
	next := 0
	for row := range given.Len() {
		if next < len(p.rows) && int(p.rows[next]) == row {
			p.values.AppendRow(defaults, next)
			next++
		} else {
			p.values.AppendRow(given, row)
		}
	}
	p.rows = p.rows[:0]
	return p.values
}

func (c *copySource) mark(rows int) {
	for i := range rows {
		row := c.rows + int64(i)
		if shift := c.reader.Line(i) - row; shift != c.shift {
			n := len(c.marks.Items())
			c.marks.Resize(c.env.Arena, n+1)[n], c.shift = lineMark{row, shift}, shift
		}
	}
	c.rows += int64(rows)
}

// locate adds the line, and any column, to a constraint's error.
func (c *copySource) locate(err error, format *ingest.Format) error {
	row, ok := write.RowOf(err)
	if !ok {
		return err
	}
	marks := c.marks.Items()
	line := row + marks[sort.Search(len(marks), func(i int) bool { return marks[i].row > row })-1].shift
	failure, unit := pgerr.From(err), "line"
	if format.Syntax == ingest.ParquetSyntax {
		unit = "row"
	}
	if failure.Column != "" {
		return failure.WithWhere("COPY %s, %s %d, column %s", c.target.Table.Name, unit, line, failure.Column)
	}
	return failure.WithWhere("COPY %s, %s %d", c.target.Table.Name, unit, line)
}
