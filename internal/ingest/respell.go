package ingest

import (
	"errors"

	"github.com/terrace/terrace/internal/ingest/spelling"
	"github.com/terrace/terrace/internal/types"
	"github.com/terrace/terrace/internal/vector"
)

var errUnusual = errors.New("value is not in the usual form of its type")

func decline[T vector.Element](field) (element T, err error) { return element, errUnusual }

// decodeUnspelled fills v if every value has the usual form of its type, and
// that form means the same in the spelling. So a clean column pays nothing for one.
func (vs *values) decodeUnspelled(v *vector.Vector, t types.Type, s *spelling.Spelling) bool {
	trimmed, numeral := s.Kind == spelling.Trimmed, s.Kind == spelling.Number || s.Kind == spelling.Whole
	hasPoint := trimmed || s.Kind == spelling.Number && s.Mark == spelling.Point
	err := errUnusual
	switch kind := t.Kind; {
	case kind == types.Numeric:
		return hasPoint && vs.quickDecimals(v, t)
	case kind == types.Float8 && hasPoint:
		_, err = fill(vs, v, vs.quickFloats(t), decline)
	case kind.IsInteger() && (trimmed || numeral),
		(kind == types.Date || kind == types.Timestamp || kind == types.TimestampTZ) && (trimmed || s.Kind == spelling.Date):
		_, err = fill(vs, v, vs.quickIntegers(t), decline)
	}
	return err == nil
}

// respell puts the values in PostgreSQL's spelling, and ends them before one that fails.
func (vs *values) respell(s *spelling.Spelling) (err error) {
	b := vs.block
	fields := b.respelled[:0]
	for row := range vs.rows {
		value := vs.at(row)
		if value != nullField {
			if value, err = b.respell(value, s); err != nil {
				break
			}
		}
		fields = append(fields, value)
	}
	b.respelled = fields
	*vs = values{block: b, data: b.padded(), fields: fields, stride: 1, rows: len(fields)}
	return err
}

func (b *block) respell(value field, s *spelling.Spelling) (field, error) {
	if s.Plain(b.text(value)) {
		return value, nil
	}
	start := len(b.data)
	data, err := s.Append(b.data, b.text(value))
	if err != nil || len(data) == start {
		return nullField, err
	}
	b.data = data
	return b.appended(start), nil
}
