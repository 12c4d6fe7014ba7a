package session

import (
	"github.com/terrace/terrace/internal/catalog"
	"github.com/terrace/terrace/internal/sql/parse"
)

// discard has nothing to do for plans and sequences, of which a session keeps none.
func (s *Session) discard(discard *parse.Discard) error {
	if discard.What == "ALL" {
		if err := s.checkAlone("DISCARD ALL"); err != nil {
			return err
		}
		s.settings.Discard()
		clear(s.statements)
	} else if discard.What != "TEMP" {
		return nil
	}
	name := s.temporary.schema
	if name == "" {
		return nil
	}
	s.temporary = temporary{}
	return s.storageTxn().Alter(s.Context(), func(d *catalog.Database) (*catalog.Database, error) { return d.DropSchema(name) })
}

func (s *Session) deallocate(deallocate *parse.Deallocate) (Tag, error) {
	if deallocate.Name == "" {
		clear(s.statements)
		return Tag{Command: "DEALLOCATE ALL"}, nil
	}
	if s.statements[deallocate.Name] == nil {
		return Tag{}, undefinedStatement(deallocate.Name)
	}
	s.CloseStatement(deallocate.Name)
	return Tag{Command: "DEALLOCATE"}, nil
}
