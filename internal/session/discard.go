package session

import (
	"github.com/terrace/terrace/internal/sql/parse"
)

// discard has nothing to do for plans, of which a session keeps none.
func (p *Portal) discard(discard *parse.Discard) error {
	s := p.session
	if discard.What == "SEQUENCES" {
		s.drawn.discard()
	}
	if discard.What == "ALL" {
		if err := s.checkAlone("DISCARD ALL"); err != nil {
			return err
		}
		s.settings.Discard()
		s.drawn.discard()
		s.closeStatements()
		_, _ = s.closeCursor("")
	} else if discard.What != "TEMP" {
		return nil
	}
	if s.temporary.schema == "" && !s.holdsAdvisory() {
		return nil
	}
	return p.place(p.discardAtWriter)
}

// discardAtWriter discards what a session has on its database's writer.
func (p *Portal) discardAtWriter() error {
	if p.Statement.syntax.(*parse.Discard).What == "ALL" {
		p.UnlockAll()
	}
	if p.session.temporary.schema == "" {
		return nil
	}
	return p.session.discardTemporary()
}

func (s *Session) deallocate(deallocate *parse.Deallocate) (Tag, error) {
	if deallocate.Name == "" {
		s.closeStatements()
		return Tag{Command: "DEALLOCATE ALL"}, nil
	}
	if s.statements[deallocate.Name] == nil {
		return Tag{}, undefinedStatement(deallocate.Name)
	}
	s.CloseStatement(deallocate.Name)
	return Tag{Command: "DEALLOCATE"}, nil
}
