package pgwire

import (
	"fmt"

	"github.com/jackc/pgx/v5/pgproto3"

	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/session"
	"github.com/terrace/terrace/internal/types"
)

func (c *conn) bind(body []byte) error {
	var m pgproto3.Bind
	if err := m.Decode(body); err != nil {
		return malformed(err)
	}
	statement, err := c.session.Statement(m.PreparedStatement)
	if err != nil {
		return err
	}
	if err := checkBind(&m, statement); err != nil {
		return err
	}
	c.text = statement.Text
	c.arguments = c.arguments[:0]
	defer func() { clear(c.arguments) }()
	for i, data := range m.Parameters {
		value, err := c.argument(data, statement.Parameters[i], formatOf(m.ParameterFormatCodes, i))
		if err != nil {
			return pgerr.From(err).WithWhere("%s parameter $%d", portalName(m.DestinationPortal), i+1)
		}
		c.arguments = append(c.arguments, value)
	}
	if err := c.session.Bind(m.DestinationPortal, statement, c.arguments, m.ResultFormatCodes); err != nil {
		return err
	}
	return c.out.signal('2')
}

func checkBind(m *pgproto3.Bind, statement *session.Statement) error {
	if n := len(m.ParameterFormatCodes); n > 1 && n != len(m.Parameters) {
		return violation("bind message has %d parameter formats but %d parameters", n, len(m.Parameters))
	}
	if len(m.Parameters) != len(statement.Parameters) {
		return violation(`bind message supplies %d parameters, but prepared statement "%s" requires %d`,
			len(m.Parameters), m.PreparedStatement, len(statement.Parameters))
	}
	if n := len(m.ResultFormatCodes); n > 1 && statement.HasRows && n != len(statement.Columns) {
		return violation("bind message has %d result formats but query has %d columns", n, len(statement.Columns))
	}
	for _, formats := range [...][]int16{m.ParameterFormatCodes, m.ResultFormatCodes} {
		for _, format := range formats {
			if format != pgproto3.TextFormat && format != pgproto3.BinaryFormat {
				return pgerr.New(pgerr.InvalidParameterValue, "unsupported format code: %d", format)
			}
		}
	}
	return nil
}

// argument returns the value of a parameter, which shares nothing with data.
func (c *conn) argument(data []byte, t types.Type, format int16) (types.Value, error) {
	switch {
	case data == nil:
		return types.Value{}, nil
	case format == pgproto3.BinaryFormat:
		return types.ParseBinary(data, t)
	}
	text := string(data)
	if err := types.CheckText(text); err != nil {
		return types.Value{}, err
	}
	return c.session.ParseParameter(text, t)
}

// formatOf returns the format of item i. No formats mean text, and one is for all.
func formatOf(formats []int16, i int) int16 {
	switch len(formats) {
	case 0:
		return pgproto3.TextFormat
	case 1:
		return formats[0]
	}
	return formats[i]
}

func portalName(name string) string {
	if name == "" {
		return "unnamed portal"
	}
	return fmt.Sprintf(`portal "%s"`, name)
}
