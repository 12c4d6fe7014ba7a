package session

import (
	"strings"

	"github.com/terrace/terrace/internal/exec/flow"
	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/sql/parse"
	"github.com/terrace/terrace/internal/vector"
)

// binaryFormat is the protocol's code for it.
const binaryFormat = 1

// Formats returns those in which the running statement of Query has its rows sent.
func (s *Session) Formats() []int16 { return s.unnamed.Formats }

// cursor is what FETCH needs of a portal.
type cursor struct {
	// at counts the rows that have been passed, and past says that the end has been too.
	at   int64
	past bool
	// stored has all rows of a cursor that scrolls, or that outlasts its transaction.
	stored               *storedRows
	scroll, hold, binary bool
}

func (p *Portal) declare(declare *parse.Declare) error {
	s := p.session
	if !declare.Hold && !s.txn.isBlock() {
		return needsBlock("DECLARE CURSOR")
	}
	query := p.Statement.inner(declare.Body)
	if err := s.checkBind(declare.Name, query, len(p.arguments)); err != nil {
		return err
	}
	c, err := s.namePortal(strings.Clone(declare.Name), query, p.arguments)
	if err != nil {
		return err
	}
	c.open(query, p.arguments, nil)
	c.began, c.scroll, c.hold, c.binary = p.began, declare.Scroll, declare.Hold, declare.Binary
	if err := c.start(); err != nil {
		return shift(err, int(declare.Body))
	}
	query.Columns, query.HasRows = c.columns, true
	if !c.scroll && !c.hold {
		return nil
	}
	c.stored = newStoredRows(s.engine.spill, s.standing.budget, c.newBatch())
	if err := c.stored.fill(c.source); err != nil {
		return err
	}
	c.stop()
	c.vacate()
	c.source, c.columns = c.stored, query.Columns
	return c.adoptDraft()
}

func (p *Portal) newBatch() *vector.Batch { return batchFor(p.Statement.Columns) }

func (s *Session) closeCursor(name string) (Tag, error) {
	if name == "" {
		for name := range s.portals {
			s.ClosePortal(name)
		}
		return Tag{Command: "CLOSE CURSOR ALL"}, nil
	}
	_, err := s.cursor(name)
	s.ClosePortal(name)
	return Tag{Command: "CLOSE CURSOR"}, err
}

func (s *Session) cursor(name string) (*Portal, error) {
	if c := s.portals[name]; c != nil {
		return c, nil
	}
	return nil, pgerr.New(pgerr.InvalidCursorName, "cursor \"%s\" does not exist", name)
}

func (p *Portal) fetch(fetch *parse.Fetch) error {
	c, err := p.session.cursor(fetch.Name)
	if err != nil {
		return err
	}
	if !c.Statement.HasRows || c.Statement.isIndirect(p.session.Context()) {
		return c.cannotRun()
	}
	if !c.started {
		if c.began = p.began; c.start() != nil {
			return c.cannotRun()
		}
	}
	c.resume()
	rows, err := c.aim(fetch)
	if err != nil {
		return err
	}
	if !fetch.Move {
		p.tag, p.columns, p.source = Tag{Command: "FETCH"}, c.Statement.Columns, rows
		// In the extended protocol, Bind has the last word.
		if c.binary && !p.Statement.prepared {
			p.Formats = append(p.Formats[:0], binaryFormat)
		}
		return nil
	}
	p.tag = Tag{Command: "MOVE"}
	return flow.Each(rows.Next, func(batch *vector.Batch) error {
		p.tag.Rows += int64(batch.Rows)
		return nil
	})
}

// aim moves the cursor to just before the rows to fetch, and returns them.
func (p *Portal) aim(fetch *parse.Fetch) (*fetching, error) {
	at, count := p.at, fetch.Count
	if p.past {
		at++
	}
	// row is the number of the one row to fetch, from one.
	row := at + count
	switch {
	case fetch.Kind == parse.FetchRows && count > 0:
		return p.fetching(count), nil
	case fetch.Kind == parse.FetchAbsolute && count >= 0:
		row = count
	case fetch.Kind == parse.FetchAbsolute && p.scroll:
		row = p.stored.rows + 1 + count
	}
	switch {
	case row > at:
		// An error on the way closes the cursor.
		one := p.fetching(1)
		return one, flow.Each(p.fetching(row-at-1).Next, func(*vector.Batch) error { return nil })
	case row == 0 && at == 0:
		return p.fetching(0), nil
	case !p.scroll:
		return nil, pgerr.New(pgerr.ObjectNotInPrerequisiteState, "cursor can only scan forward").
			WithHint("Declare it with SCROLL option to enable backward scan.")
	case fetch.Kind == parse.FetchRows && count < 0:
		return p.fetching(count), nil
	case row <= 0:
		return p.fetching(0), p.seek(0)
	}
	return p.fetching(1), p.seek(row - 1)
}

// seek puts a cursor that scrolls after so many of its rows.
func (p *Portal) seek(passed int64) (err error) {
	p.at, p.past, p.source, p.columns = passed, false, p.stored, p.Statement.Columns
	if p.batch, p.sent, err = p.stored.seek(passed); err != nil {
		p.session.ClosePortal(p.name)
	}
	return err
}

// fetching is the result of a FETCH.
type fetching struct {
	cursor *Portal
	// left counts the rows to come, and is negative for going backward.
	left int64
	out  *vector.Batch
}

func (p *Portal) fetching(rows int64) *fetching { return &fetching{p, rows, p.newBatch()} }

func (f *fetching) Next() (*vector.Batch, error) {
	c, most := f.cursor, f.left
	if c.Statement == nil {
		return nil, pgerr.New(pgerr.InvalidCursorName, "cursor \"%s\" does not exist", c.name)
	}
	if err := c.session.interrupt.err(); err != nil || most == 0 {
		return nil, err
	}
	if most < 0 {
		passed := c.at - 2
		if c.past {
			passed++
		}
		if err := c.seek(max(passed, 0)); err != nil || passed < 0 {
			return nil, err
		}
		most, f.left = 1, f.left+2
	}
	from, to, err := c.take(most)
	if err == nil {
		err = c.adoptDraft()
	}
	if err != nil {
		c.session.ClosePortal(c.name)
		return nil, err
	}
	if from == to {
		c.stop()
		c.vacate()
		return nil, nil
	}
	f.left -= int64(to - from)
	f.out.Slice(c.batch, from, to)
	return f.out, nil
}

// giveBack returns the last rows of Next to the cursor. They are a view of its memory,
// which it may reuse or free before a suspended FETCH goes on.
func (f *fetching) giveBack(rows int) {
	f.left += int64(rows)
	f.cursor.sent -= rows
	f.cursor.at -= int64(rows)
}
