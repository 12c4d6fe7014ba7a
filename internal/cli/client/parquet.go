package client

import (
	"errors"
	"io"

	"github.com/terrace/terrace/internal/ingest"
	"github.com/terrace/terrace/internal/ingest/parquet"
	"github.com/terrace/terrace/internal/types"
	"github.com/terrace/terrace/internal/vector"
)

// parquetBatchBytes is how much text gathers before its rows go to the writer.
const parquetBatchBytes = 1 << 20

var errSecondResult = errors.New("--format parquet writes one file, so only one statement may have rows")

// parquetPrinter reads values back from their text, and writes them as a Parquet file.
type parquetPrinter struct {
	out     io.Writer
	writer  *parquet.Writer
	columns []ingest.Column
	batch   *vector.Batch
	bytes   int
	// err refuses every result after the first.
	err error
}

func (p *parquetPrinter) start(columns []ingest.Column) {
	if p.writer != nil {
		p.err = errSecondResult
		return
	}
	classes := make([]types.Class, len(columns))
	for i := range columns {
		if !readsBack(columns[i].Type) {
			columns[i].Type = types.Of(types.Text)
		}
		classes[i] = columns[i].Type.Class()
	}
	p.writer, p.columns, p.batch = parquet.NewWriter(p.out, columns), columns, vector.NewBatch(classes, nil)
}

func (p *parquetPrinter) row(values [][]byte) (err error) {
	if p.err != nil {
		return p.err
	}
	for i, text := range values {
		var value types.Value
		if text != nil {
			if value, err = types.Parse(vector.Borrow(text), p.columns[i].Type, nil); err != nil {
				return err
			}
		}
		p.batch.Columns[i].AppendValue(value)
		p.bytes += len(text)
	}
	if p.batch.Rows++; p.batch.Rows < vector.BlockRows && p.bytes < parquetBatchBytes {
		return nil
	}
	return p.flush()
}

func (p *parquetPrinter) flush() error {
	defer p.batch.Reset()
	p.bytes = 0
	return p.writer.Write(p.batch)
}

func (p *parquetPrinter) finish() error {
	if p.err != nil {
		return p.err
	}
	if err := p.flush(); err != nil {
		return err
	}
	return p.writer.Close()
}

func (*parquetPrinter) done(string) error { return nil }
