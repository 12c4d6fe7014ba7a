package httpapi

import (
	"net/http"
	"strings"

	"github.com/munnerz/goautoneg"

	"github.com/terrace/terrace/internal/ingest"
	"github.com/terrace/terrace/internal/ingest/arrow"
	"github.com/terrace/terrace/internal/ingest/parquet"
	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/session"
	"github.com/terrace/terrace/internal/vector"
)

const arrowMedia = "application/vnd.apache.arrow.stream"

var errNotAcceptable = rejection{http.StatusNotAcceptable, pgerr.Unsupported("the type that Accept asks for").
	WithHint("Ask for application/json, text/csv, %s or %s.", arrowMedia, parquet.MediaType)}

// form writes an answer into its buffer in one media type.
type form interface {
	contentType() []string
	begin(a *answer, columns []session.Column)
	rows(a *answer, batch *vector.Batch, from, to int) error
	// end is given a failure only after begin. It returns any that the form cannot show.
	end(a *answer, failure error) error
}

func negotiate(accept []string) (form, error) {
	if len(accept) == 0 {
		return jsonForm{}, nil
	}
	for _, wanted := range goautoneg.ParseAccept(strings.ToLower(strings.Join(accept, ","))) {
		if wanted.Q == 0 {
			continue
		}
		switch wanted.Type + "/" + wanted.SubType {
		case "application/json", "application/*", "*/*":
			return jsonForm{}, nil
		case "text/csv", "text/*":
			return new(csvForm), nil
		case arrowMedia:
			return new(arrowForm), nil
		case parquet.MediaType:
			return new(parquetForm), nil
		}
	}
	return nil, errNotAcceptable
}

func (a *answer) beginText(columns []session.Column) {
	a.encoder.Reset(a.session.Zone())
	for _, column := range columns {
		a.encoder.AddColumn(column.Type, false)
	}
}

func (a *answer) textRows(batch *vector.Batch, from, to int, appendRow func(dst []byte, row int) ([]byte, error)) error {
	a.encoder.Load(batch, from, to)
	defer a.encoder.Release()
	for row := from; row < to; row++ {
		buffer, err := appendRow(a.buffer, row)
		if err == nil {
			err = a.add(buffer, 1)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// csvForm is COPY's FORMAT csv with HEADER.
type csvForm struct{ format *ingest.Format }

func (*csvForm) contentType() []string { return []string{"text/csv; charset=utf-8; header=present"} }

func (f *csvForm) begin(a *answer, columns []session.Column) {
	a.beginText(columns)
	f.format = ingest.CSV(columns)
	a.buffer = f.format.AppendHeader(a.buffer)
}

func (f *csvForm) rows(a *answer, batch *vector.Batch, from, to int) error {
	return a.textRows(batch, from, to, func(dst []byte, row int) ([]byte, error) { return a.encoder.AppendRow(dst, f.format, row) })
}

func (*csvForm) end(_ *answer, failure error) error { return failure }

// arrowForm is Arrow's IPC streaming format.
type arrowForm struct{ encoder arrow.Encoder }

func (*arrowForm) contentType() []string { return []string{arrowMedia} }

func (f *arrowForm) begin(a *answer, columns []session.Column) {
	a.buffer = f.encoder.AppendSchema(a.buffer, columns)
}

func (f *arrowForm) rows(a *answer, batch *vector.Batch, from, to int) error {
	for from < to {
		buffer, next, err := f.encoder.AppendBatch(a.buffer, batch, from, to)
		if err == nil {
			err = a.add(buffer, next-from)
		}
		if err != nil {
			return err
		}
		from = next
	}
	return nil
}

func (*arrowForm) end(a *answer, failure error) error {
	if a.hasResult {
		a.buffer = arrow.AppendEnd(a.buffer)
	}
	return failure
}

// parquetForm is a Parquet file.
type parquetForm struct {
	answer *answer
	writer *parquet.Writer
	// ending keeps the last row group in the buffer, since the statement is over.
	ending bool
}

func (*parquetForm) contentType() []string { return []string{parquet.MediaType} }

func (f *parquetForm) begin(a *answer, columns []session.Column) {
	a.arena.Within(a.session.Budget())
	f.answer, f.writer = a, parquet.NewWriter(f, columns).Within(&a.arena)
}

func (f *parquetForm) rows(_ *answer, batch *vector.Batch, from, to int) error {
	return f.writer.WriteRows(batch, from, to)
}

func (f *parquetForm) end(a *answer, failure error) error {
	if failure != nil || !a.hasResult {
		return failure
	}
	f.ending = true
	return f.writer.Close()
}

// Write implements io.Writer.
func (f *parquetForm) Write(p []byte) (int, error) {
	a := f.answer
	if a.buffer = append(a.buffer, p...); f.ending {
		return len(p), nil
	}
	return len(p), a.add(a.buffer, 0)
}
