package pgwire

import (
	"github.com/jackc/pgx/v5/pgproto3"

	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/session"
	"github.com/terrace/terrace/internal/types"
)

func (c *conn) query(body []byte) error {
	var m pgproto3.Query
	if err := m.Decode(body); err != nil {
		return malformed(err)
	}
	if err := types.CheckText(m.String); err != nil {
		return err
	}
	c.text = m.String
	return c.session.Query(m.String)
}

func (c *conn) parse(body []byte) error {
	var m pgproto3.Parse
	if err := m.Decode(body); err != nil {
		return malformed(err)
	}
	if err := types.CheckText(m.Query); err != nil {
		return err
	}
	parameters := make([]types.Type, len(m.ParameterOIDs))
	for i, oid := range m.ParameterOIDs {
		var ok bool
		// An enum is found from the parameter's use, as a type that is left open is.
		if parameters[i], ok = types.FromOID(oid); !ok && oid < firstUserOID {
			return pgerr.New(pgerr.FeatureNotSupported, "type with OID %d of parameter $%d is not supported", oid, i+1)
		}
	}
	c.text = m.Query
	if err := c.session.Prepare(m.Name, m.Query, parameters); err != nil {
		return err
	}
	return c.out.signal('1')
}

// firstUserOID is the least OID of what is not built in.
const firstUserOID = 16384

func (c *conn) describe(body []byte) error {
	var m pgproto3.Describe
	if err := m.Decode(body); err != nil {
		return malformed(err)
	}
	switch m.ObjectType {
	case 'S':
		return c.describeStatement(m.Name)
	case 'P':
		portal, err := c.session.Portal(m.Name)
		if err != nil {
			return err
		}
		return c.describeResult(portal.Statement, portal.Formats)
	}
	return violation("invalid DESCRIBE message subtype %d", m.ObjectType)
}

func (c *conn) describeStatement(name string) error {
	statement, err := c.session.Statement(name)
	if err != nil {
		return err
	}
	oids := make([]uint32, len(statement.Parameters))
	for i, t := range statement.Parameters {
		oids[i] = t.OID()
	}
	if err := c.out.send(&pgproto3.ParameterDescription{ParameterOIDs: oids}); err != nil {
		return err
	}
	return c.describeResult(statement, nil)
}

func (c *conn) describeResult(statement *session.Statement, formats []int16) error {
	if !statement.HasRows {
		return c.out.signal('n')
	}
	return c.describeRows(statement.Columns, formats)
}

func (c *conn) execute(body []byte) error {
	var m pgproto3.Execute
	if err := m.Decode(body); err != nil {
		return malformed(err)
	}
	portal, err := c.session.Portal(m.Portal)
	if err != nil {
		return err
	}
	c.text = portal.Statement.Text
	c.startRows(portal.Statement.Columns, portal.Formats)
	limit := max(int64(int32(m.MaxRows)), 0)
	if limit == 0 && c.in.follows('S') {
		portal.SyncFollows()
	}
	suspended, err := c.session.Execute(portal, limit)
	if err != nil || !suspended {
		return err
	}
	return c.out.signal('s')
}

func (c *conn) close(body []byte) error {
	var m pgproto3.Close
	if err := m.Decode(body); err != nil {
		return malformed(err)
	}
	switch m.ObjectType {
	case 'S':
		c.session.CloseStatement(m.Name)
	case 'P':
		c.session.ClosePortal(m.Name)
	default:
		return violation("invalid CLOSE message subtype %d", m.ObjectType)
	}
	return c.out.signal('3')
}
