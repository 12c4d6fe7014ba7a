package pgwire

import (
	"encoding/binary"

	"github.com/jackc/pgx/v5/pgproto3"

	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/session"
	"github.com/terrace/terrace/internal/vector"
)

// Columns implements session.Client.
func (c *conn) Columns(columns []session.Column) error {
	formats := c.session.Formats()
	c.startRows(columns, formats)
	return c.describeRows(columns, formats)
}

// describeRows sends a RowDescription.
func (c *conn) describeRows(columns []session.Column, formats []int16) error {
	c.out.begin('T')
	b := binary.BigEndian.AppendUint16(c.out.buffer, uint16(len(columns)))
	for i, column := range columns {
		b = append(append(b, column.Name...), 0)
		b = binary.BigEndian.AppendUint32(b, column.Origin.Table)
		b = binary.BigEndian.AppendUint16(b, uint16(column.Origin.Column))
		b = binary.BigEndian.AppendUint32(b, column.Type.OID())
		b = binary.BigEndian.AppendUint16(b, uint16(column.Type.Size()))
		b = binary.BigEndian.AppendUint32(b, uint32(column.Type.Typmod()))
		b = binary.BigEndian.AppendUint16(b, uint16(formatOf(formats, i)))
	}
	c.out.buffer = b
	return c.out.end()
}

func (c *conn) startRows(columns []session.Column, formats []int16) {
	c.encoder.Reset(c.session.Zone())
	for i, column := range columns {
		c.encoder.AddColumn(column.Type, formatOf(formats, i) == pgproto3.BinaryFormat)
	}
}

// Rows implements session.Client.
func (c *conn) Rows(batch *vector.Batch, from, to int) error {
	statement := c.session.Context()
	c.encoder.Load(batch, from, to)
	defer c.encoder.Release()
	for row := from; row < to; row++ {
		c.out.begin('D')
		buffer, err := c.encoder.AppendTuple(c.out.buffer, row)
		if err != nil {
			c.out.abandon()
			return err
		}
		c.out.buffer = buffer
		if err := c.out.endRow(statement); err != nil {
			return err
		}
	}
	return nil
}

// Complete implements session.Client.
func (c *conn) Complete(tag session.Tag) error {
	if tag.Command == "" {
		return c.out.signal('I')
	}
	c.out.begin('C')
	c.out.buffer = append(tag.Append(c.out.buffer), 0)
	return c.out.end()
}

// Notice implements session.Client. A failure to send shows on the next message.
func (c *conn) Notice(severity session.Severity, notice *pgerr.Error) {
	_ = c.out.send((*pgproto3.NoticeResponse)(report(string(severity), notice, c.text)))
}
