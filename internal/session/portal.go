package session

import (
	"strings"
	"time"

	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/types"
)

// Portal is a statement with its arguments, and how far it has run. It lasts
// until its transaction ends, unless it is a cursor WITH HOLD. Its fields are only to be read.
type Portal struct {
	// Statement is nil once the portal is closed.
	Statement *Statement
	// Formats is what Bind was given, for the door's own use.
	Formats []int16

	name      string
	arguments []types.Value
	started   bool
	// keptBytes is what it counts for in its session, while it has a name.
	keptBytes int
	// last says that an implicit transaction is to be committed next.
	last bool
	// fetched is the source of its rows, if it runs at the twin.
	fetched *fetchedRows
	// marks is that of the transaction when the portal was opened.
	marks int
	// tag is known once the statement has started, but for a SELECT's rows.
	tag Tag
	// admitted says that it has been counted against its quotas, and occupied where
	// it counts as running.
	admitted bool
	occupied [2]*usage
	began    time.Time
	cursor
	execution
}

func (s *Session) newPortal() *Portal {
	p := &Portal{}
	p.init(s)
	return p
}

// Bind makes a portal of a statement and its arguments, and copies both slices.
// The empty name may be used again without being closed.
func (s *Session) Bind(name string, statement *Statement, arguments []types.Value, formats []int16) error {
	return s.call(func() (err error) {
		if err := s.checkBind(name, statement, len(arguments)); err != nil {
			return err
		}
		// What such a statement leads to may have changed since it was prepared.
		if len(arguments) == 0 && statement.isIndirect(s.Context()) {
			if err := s.describeIndirect(statement); err != nil {
				return err
			}
		}
		p := s.unnamed
		if name != "" {
			if p, err = s.namePortal(strings.Clone(name), statement, arguments); err != nil {
				return err
			}
		}
		p.open(statement, arguments, formats)
		return nil
	})
}

func (s *Session) checkBind(name string, statement *Statement, arguments int) error {
	if arguments != len(statement.Parameters) {
		return pgerr.New(pgerr.ProtocolViolation, "bind message supplies %d parameters, but the prepared statement requires %d",
			arguments, len(statement.Parameters))
	}
	if s.portals[name] != nil {
		return pgerr.New(pgerr.DuplicateCursor, "cursor \"%s\" already exists", name)
	}
	return s.checkNotFailed(statement)
}

// Portal returns an open portal.
func (s *Session) Portal(name string) (*Portal, error) {
	p := s.unnamed
	if name != "" {
		p = s.portals[name]
	}
	if p == nil || p.Statement == nil {
		s.Fail()
		return nil, pgerr.New(pgerr.InvalidCursorName, "portal \"%s\" does not exist", name)
	}
	return p, nil
}

// SyncFollows promises that the portal is about to be executed without a limit, and
// that the next call will then be Sync. In a cluster that lets a write commit in the same
// round trip, and be sent again if the writer has changed.
func (p *Portal) SyncFollows() { p.last = true }

// Execute runs an open portal until it is complete, or until it has delivered
// limit rows, if that is positive. It is then suspended, and the next call
// goes on from there.
func (s *Session) Execute(p *Portal, limit int64) (suspended bool, err error) {
	err = s.call(func() error {
		statement := p.Statement
		if statement == nil {
			return s.txn.refusal()
		}
		tag, more, err := p.run(limit, false)
		if err != nil {
			s.ClosePortal(p.name)
			return statement.locate(err)
		}
		if suspended = more; suspended {
			return nil
		}
		s.ended(tag, nil)
		return s.client.Complete(tag)
	})
	return suspended, err
}

// outlasting stands for the marks of a cursor whose transaction has committed.
const outlasting = -1

// closePortalsSince spares the named portals that are older than a savepoint.
func (s *Session) closePortalsSince(marks int) {
	s.unnamed.close()
	for name, p := range s.portals {
		if p.marks >= marks {
			s.ClosePortal(name)
		}
	}
}

func (p *Portal) open(statement *Statement, arguments []types.Value, formats []int16) {
	p.close()
	p.Statement, p.started, p.admitted, p.last, p.marks = statement, false, false, false, p.session.txn.marks
	p.arguments, p.Formats = append(p.arguments, arguments...), append(p.Formats[:0], formats...)
}

func (p *Portal) close() {
	p.stop()
	p.vacate()
	if p.fetched != nil {
		p.fetched.close()
	}
	if p.stored != nil {
		p.stored.close()
	}
	p.draft.view, p.draft.changes, p.fetched, p.cursor = nil, nil, nil, cursor{}
	clear(p.arguments)
	p.Statement, p.arguments = nil, p.arguments[:0]
}
