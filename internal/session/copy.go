package session

import (
	"github.com/terrace/terrace/internal/exec/flow"
	"github.com/terrace/terrace/internal/exec/write"
	"github.com/terrace/terrace/internal/ingest"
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
	err = flow.Each(p.programs.rows.Next, func(batch *vector.Batch) error {
		rows += int64(batch.Rows)
		return writeTogether(dst, func() error { return w.Write(batch) })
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
