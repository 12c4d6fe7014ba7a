package sqltest

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgtype"
)

// sameValues checks that pgx reads the same rows from a result in text and
// from one in binary.
func (c *Client) sameValues(text, binary *pgconn.Result) error {
	want, err := c.decodeRows(text, pgtype.TextFormatCode)
	if err != nil {
		return err
	}
	got, err := c.decodeRows(binary, pgtype.BinaryFormatCode)
	if err != nil {
		return err
	}
	if len(got) != len(want) {
		return fmt.Errorf("%d rows, but %d in text", len(got), len(want))
	}
	for i := range got {
		if got[i] != want[i] {
			return fmt.Errorf("row %s, but %s in text", got[i], want[i])
		}
	}
	return nil
}

// decodeRows returns the sorted rows in a form that is the same for both formats.
func (c *Client) decodeRows(result *pgconn.Result, format int16) ([]string, error) {
	rows := make([]string, len(result.Rows))
	cells := make([]string, len(result.FieldDescriptions))
	for i, row := range result.Rows {
		for j, value := range row {
			var err error
			if cells[j], err = c.decode(result.FieldDescriptions[j].DataTypeOID, format, value); err != nil {
				return nil, err
			}
		}
		rows[i] = strings.Join(cells, separator)
	}
	slices.Sort(rows)
	return rows, nil
}

func (c *Client) decode(oid uint32, format int16, data []byte) (string, error) {
	t, ok := c.types.TypeForOID(oid)
	if !ok {
		// All that pgx can tell of a type such as regclass.
		return fmt.Sprint("null: ", data == nil), nil
	}
	value, err := t.Codec.DecodeValue(c.types, oid, format, data)
	if err != nil {
		return "", err
	}
	switch v := value.(type) {
	case time.Time:
		value = v.UTC()
	case pgtype.Numeric:
		if v.Int != nil && v.Int.Sign() == 0 {
			return "0", nil // pgx drops the scale of a binary zero.
		}
		value, err = v.Value()
	}
	return fmt.Sprint(value), err
}
