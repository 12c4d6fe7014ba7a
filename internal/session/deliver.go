package session

import (
	"math"
	"slices"
	"time"

	"github.com/terrace/terrace/internal/catalog"
	"github.com/terrace/terrace/internal/pgerr"
)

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
	if s.startTimeout() {
		defer s.stopTimeout()
	}
	switch {
	case !p.started:
		if err := p.start(); err != nil {
			return Tag{}, false, err
		}
	case s.txn.status == Failed:
		return Tag{}, false, s.txn.refusal()
	case !statement.HasRows:
		return Tag{}, false, p.cannotRun()
	default:
		p.resume()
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

func (p *Portal) cannotRun() error {
	return pgerr.New(pgerr.ObjectNotInPrerequisiteState, "portal \"%s\" cannot be run", p.name)
}

// resume gives a suspended portal the present context. A cancel since it began was for another statement.
func (p *Portal) resume() { p.env.Context = p.session.Context() }

// startTimeout starts a statement's time, and reports whether that is limited.
func (s *Session) startTimeout() bool {
	timeout := s.capped(s.settings.Current.Timeout)
	if timeout > 0 {
		s.interrupt.arm(&s.interrupt.timeout, timeout, errTimeout)
	}
	return timeout > 0
}

func (s *Session) stopTimeout() { s.interrupt.disarm(&s.interrupt.timeout) }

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
