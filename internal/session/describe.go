package session

import (
	"cmp"

	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/sql/parse"
	"github.com/terrace/terrace/internal/types"
)

// describe finds the columns of a statement and the types of its parameters.
func (s *Session) describe(st *Statement) error {
	if err := s.checkNotFailed(st); err != nil || st.isEmpty() {
		return err
	}
	denied := s.catchUp()
	if st.isControl() {
		var err error
		if show, ok := st.syntax.(*parse.Show); ok {
			st.Columns, _, err = s.show(show)
			st.HasRows = true
		}
		return cmp.Or(err, checkTyped(st.Parameters))
	}
	if denied != nil {
		return denied
	}
	if st.isIndirect(s.Context()) {
		return s.describeIndirect(st)
	}
	if s.engine.cluster == nil {
		return s.describeData(st)
	}
	return s.place(anyNode, false, func() error {
		if s.txn.home == atTwin {
			return s.link.describe(st)
		}
		return s.describeData(st)
	})
}

// describeData describes a statement that uses the database, on this node.
func (s *Session) describeData(st *Statement) error {
	e := &s.describer
	defer e.stop()
	if err := e.look(); err != nil {
		return err
	}
	if c := e.cached(st, bound); c != nil {
		st.adopt(c)
		return nil
	}
	syntax, err := st.parse(s.Context())
	if err != nil {
		return err
	}
	switch syntax := syntax.(type) {
	case *parse.Query, parse.Write:
		c, err := e.bind(st, nil, syntax, nil)
		if err != nil {
			return err
		}
		e.cache(st, bound, c)
		st.adopt(c)
	case *parse.Explain:
		c, err := e.bind(st, nil, syntax.Statement, nil)
		if err != nil {
			return err
		}
		st.Parameters, st.Columns, st.HasRows = c.parameters, explainColumns, true
	}
	return checkTyped(st.Parameters)
}

func (st *Statement) adopt(c *compiled) {
	st.Parameters, st.Columns, st.HasRows = c.parameters, c.columns, c.write == nil || c.write.Returning != nil
}

func checkTyped(parameters []types.Type) error {
	for i, t := range parameters {
		if t.Kind == types.Unknown {
			return pgerr.New(pgerr.IndeterminateDatatype, "could not determine data type of parameter $%d", i+1)
		}
	}
	return nil
}
