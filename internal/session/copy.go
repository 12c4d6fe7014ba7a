package session

import (
	"sort"

	"github.com/terrace/terrace/internal/eval"
	"github.com/terrace/terrace/internal/exec/write"
	"github.com/terrace/terrace/internal/ingest"
	"github.com/terrace/terrace/internal/memory"
	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/sql/bind"
	"github.com/terrace/terrace/internal/sql/parse"
	"github.com/terrace/terrace/internal/vector"
)

func (p *Portal) copy(statement *parse.Copy) (tag Tag, err error) {
	tag.Command = "COPY"
	if statement.From {
		tag.Rows, err = p.copyFrom(statement)
	} else {
		tag.Rows, err = p.copyTo(statement)
	}
	return tag, err
}

func (p *Portal) copyTo(statement *parse.Copy) (rows int64, err error) {
	c, _, err := p.compile(statement, false)
	if err == nil {
		err = p.admit(c)
	}
	if err != nil {
		return 0, err
	}
	if err := p.lockToRead(c.query.Locks); err != nil {
		return 0, err
	}
	p.session.notices(c.notices)
	format, err := ingest.CopyFormat(statement, c.query.Result)
	if err != nil {
		return 0, err
	}
	dst, err := p.session.client.CopyOut(len(c.query.Result), format.Binary())
	if err != nil {
		return 0, err
	}
	w := p.newSink(dst, format)
	p.launch(c, c.newPrograms(false))
	err = write.Each(p.programs.rows, func(batch *vector.Batch) error {
		rows += int64(batch.Rows)
		return w.Write(batch)
	})
	if err == nil {
		err = w.Close()
	}
	if err != nil {
		return 0, err
	}
	return rows, dst.Close()
}

func (p *Portal) copyFrom(statement *parse.Copy) (int64, error) {
	s := p.session
	target, err := p.binder(p.Statement, p.snapshot.Catalog()).CopyFrom(statement)
	if err != nil {
		return 0, err
	}
	columns := make([]Column, len(target.Columns))
	for i, position := range target.Columns {
		column := target.Table.Columns[position]
		columns[i] = Column{Name: column.Name, Type: column.Type}
	}
	format, err := ingest.CopyFormat(statement, columns)
	if err != nil {
		return 0, err
	}
	txn, err := p.writer("COPY FROM", target.Table)
	if err != nil {
		return 0, err
	}
	src, err := s.client.CopyIn(len(columns), format.Binary())
	if err != nil {
		return 0, err
	}
	reader, err := p.newSource(src, format)
	if err != nil {
		return 0, err
	}
	defer reader.Close()
	source := newCopySource(reader, target, &p.env)
	result, err := write.Compile(target.Write).Write(&p.env, txn, source)
	if err != nil {
		return 0, source.locate(err, format)
	}
	s.metrics.Wrote(result.Rows)
	return result.Rows, s.settle()
}

// copySource completes the rows of a COPY with defaults, and remembers their lines.
type copySource struct {
	reader   ingest.Source
	target   *bind.CopyFrom
	env      *eval.Env
	defaults []*eval.Expr
	batch    vector.Batch

	rows int64
	// marks has an entry for each row that is not one line after the row before.
	marks memory.Buffer[lineMark]
	shift int64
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
	return &c.batch, nil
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
