package session

import (
	"math"
	"slices"
	"strings"
	"time"

	"github.com/terrace/terrace/internal/catalog"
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

func (s *Session) namePortal(name string) *Portal {
	p := s.newPortal()
	p.name = strings.Clone(name)
	s.portals[p.name] = p
	return p
}

// Bind makes a portal of a statement and its arguments, and copies both slices.
// The empty name may be used again without being closed.
func (s *Session) Bind(name string, statement *Statement, arguments []types.Value, formats []int16) error {
	return s.call(func() error {
		if err := s.checkBind(name, statement, len(arguments)); err != nil {
			return err
		}
		p := s.unnamed
		if name != "" {
			p = s.namePortal(name)
		}
		// What such a statement leads to may have changed since it was prepared.
		if len(arguments) == 0 && statement.isIndirect() {
			if err := s.describeIndirect(statement); err != nil {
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

// ClosePortal closes a portal, if there is one of that name.
func (s *Session) ClosePortal(name string) {
	if name == "" {
		s.unnamed.close()
	} else if p := s.portals[name]; p != nil {
		p.close()
		delete(s.portals, name)
	}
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

// run starts or resumes the statement. If it starts one that has rows, and
// announce is set, it tells the client their columns.
func (p *Portal) run(limit int64, announce bool) (tag Tag, suspended bool, err error) {
	s, statement := p.session, p.Statement
	if statement.isEmpty() {
		return Tag{}, false, nil
	}
	if err := s.catchUp(); err != nil && !statement.isControl() {
		return Tag{}, false, err
	}
	if !p.started {
		p.began = time.Now()
	}
	s.announce(statement, p.began)
	if timeout := s.capped(s.settings.Current.Timeout); timeout > 0 {
		s.interrupt.arm(&s.interrupt.timeout, timeout, errTimeout)
		defer s.interrupt.disarm(&s.interrupt.timeout)
	}
	switch {
	case !p.started:
		if err := p.start(); err != nil {
			return Tag{}, false, err
		}
	case s.txn.status == Failed:
		return Tag{}, false, s.txn.refusal()
	case !statement.HasRows:
		return Tag{}, false, pgerr.New(pgerr.ObjectNotInPrerequisiteState, "portal \"%s\" cannot be run", p.name)
	}
	tag = p.tag
	if p.source != nil {
		if err := p.introduce(statement, announce); err != nil {
			return Tag{}, false, err
		}
		if tag.Rows, suspended, err = p.deliver(limit); err != nil {
			return Tag{}, false, err
		}
		if suspended {
			s.running = nil
			return Tag{}, true, p.adoptDraft()
		}
	}
	p.stop()
	p.vacate()
	return tag, false, p.adoptDraft()
}

// deliver sends the client rows: all, or as many as a positive limit.
func (p *Portal) deliver(limit int64) (rows int64, suspended bool, err error) {
	if limit <= 0 {
		limit = math.MaxInt64
	}
	for rows < limit {
		from, to, err := p.take(limit - rows)
		if err != nil || from == to {
			return rows, false, err
		}
		if err := p.session.client.Rows(p.batch, from, to); err != nil {
			return 0, false, err
		}
		rows += int64(to - from)
	}
	if f, ok := p.source.(*fetching); ok {
		f.giveBack(p.batch.Rows - p.sent)
		p.batch = nil
	}
	return rows, true, nil
}

// take passes up to so many rows, and returns where they are in batch. There are
// none only at the end.
func (p *Portal) take(most int64) (from, to int, err error) {
	for p.batch == nil || p.sent == p.batch.Rows {
		if p.batch, p.sent = nil, 0; p.source != nil {
			p.batch, err = p.source.Next()
		}
		if err != nil {
			return 0, 0, err
		}
		if p.past = p.batch == nil; p.past {
			if p.programs != nil {
				p.programs.sound = true
			}
			return 0, 0, nil
		}
	}
	from = p.sent
	p.sent += int(min(int64(p.batch.Rows-from), most))
	p.at += int64(p.sent - from)
	return from, p.sent, nil
}

// introduce makes sure that the client knows the result's columns.
func (p *Portal) introduce(statement *Statement, announce bool) error {
	if announce {
		return p.session.client.Columns(p.columns)
	}
	// An enum stays the same type when its labels change.
	same := func(a, b Column) bool {
		return a.Name == b.Name && a.Type.Kind == b.Type.Kind && a.Type.Mod == b.Type.Mod && catalog.EnumOf(a.Type) == catalog.EnumOf(b.Type)
	}
	if !slices.EqualFunc(p.columns, statement.Columns, same) {
		return pgerr.New(pgerr.FeatureNotSupported, "cached plan must not change result type")
	}
	return nil
}
