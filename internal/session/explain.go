package session

import (
	"time"

	"github.com/terrace/terrace/internal/exec/flow"
	"github.com/terrace/terrace/internal/sql/explain"
	"github.com/terrace/terrace/internal/sql/parse"
	"github.com/terrace/terrace/internal/vector"
)

var explainColumns = textColumns("QUERY PLAN")

func (p *Portal) explain(statement *parse.Explain) error {
	began := time.Now()
	c, memo, err := p.compile(statement.Statement, statement.Memo)
	if err != nil {
		return err
	}
	p.session.notices(c.notices)
	options := explain.Options{JSON: statement.JSON, Zone: p.env.Zone, Memo: memo, Planning: time.Since(began), Slots: p.env.Slots}
	if statement.Analyze {
		if err := p.analyze(c, &options); err != nil {
			return err
		}
	}
	var lines []string
	if c.write != nil {
		lines = explain.Write(c.write, options)
	} else {
		lines = explain.Query(c.query, options)
	}
	p.columns, p.source = explainColumns, &textRows{[][]string{lines}}
	return nil
}

// analyze runs a plan to its end, and records what that took.
func (p *Portal) analyze(c *compiled, options *explain.Options) (err error) {
	if err := p.admit(c); err != nil {
		return err
	}
	began := time.Now()
	programs := c.newPrograms(true)
	if c.write != nil {
		_, err = p.write(c, programs)
	} else if err = p.lockToRead(c.query.Locks); err == nil {
		p.launch(c, programs)
		err = flow.Each(programs.rows.Next, func(*vector.Batch) error { return nil })
	}
	if err != nil {
		return err
	}
	p.stopPrograms()
	options.Actuals, options.Execution = programs.rows.Actuals(), time.Since(began)
	if c.write != nil {
		return p.session.txn.data.Settle()
	}
	return nil
}
