package httpapi

import (
	"strconv"
	"time"

	"github.com/terrace/terrace/internal/jsondoc"
	"github.com/terrace/terrace/internal/session"
	"github.com/terrace/terrace/internal/types"
	"github.com/terrace/terrace/internal/vector"
)

// jsonForm is the shape of an Apache Pinot broker's answer.
type jsonForm struct{}

func (jsonForm) contentType() []string { return jsonType }

func (jsonForm) begin(a *answer, columns []session.Column) {
	a.beginText(columns)
	list := func(key string, item func(session.Column) string) {
		a.buffer = append(a.buffer, key...)
		for i, column := range columns {
			if i > 0 {
				a.buffer = append(a.buffer, ',')
			}
			a.buffer = jsondoc.AppendString(a.buffer, item(column))
		}
	}
	list(`{"resultTable":{"dataSchema":{"columnNames":[`, func(c session.Column) string { return c.Name })
	list(`],"columnDataTypes":[`, pinotType)
	a.buffer = append(a.buffer, `]},"rows":[`...)
}

func pinotType(column session.Column) string {
	switch column.Type.Kind {
	case types.Bool:
		return "BOOLEAN"
	case types.Int2, types.Int4:
		return "INT"
	case types.Int8:
		return "LONG"
	case types.Float4:
		return "FLOAT"
	case types.Float8:
		return "DOUBLE"
	case types.Numeric:
		return "BIG_DECIMAL"
	case types.Timestamp, types.TimestampTZ:
		return "TIMESTAMP"
	case types.JSON, types.JSONB:
		return "JSON"
	}
	return "STRING"
}

func (jsonForm) rows(a *answer, batch *vector.Batch, from, to int) error {
	return a.textRows(batch, from, to, func(dst []byte, row int) ([]byte, error) {
		if a.rows > 0 {
			dst = append(dst, ',')
		}
		return a.encoder.AppendJSON(dst, row)
	})
}

func (jsonForm) end(a *answer, failure error) error {
	b := a.buffer
	if a.hasResult {
		b = append(b, "]},"...)
	} else {
		b = append(a.tag.Append(append(b, `{"command":"`...)), `",`...)
	}
	if a.notices != nil {
		b = append(appendReports(append(b, `"notices":`...), a.notices...), ',')
	}
	b = strconv.AppendInt(append(b, `"numRowsResultSet":`...), a.rows, 10)
	b = strconv.AppendInt(append(b, `,"timeUsedMs":`...), time.Since(a.start).Milliseconds(), 10)
	// Pinot's clients take an answer without these two for a partial one.
	b = append(b, `,"numServersQueried":1,"numServersResponded":1,`...)
	if failure != nil {
		b = appendException(b, failure)
	} else {
		b = append(b, `"exceptions":[]}`+"\n"...)
	}
	a.buffer = b
	return nil
}
