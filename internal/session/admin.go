package session

import (
	"cmp"

	"github.com/terrace/terrace/internal/catalog"
	"github.com/terrace/terrace/internal/sql/parse"
)

// administer runs a command on what belongs to no one database, and so to no
// transaction.
func (s *Session) administer(command string, run func() error) (Tag, error) {
	if err := cmp.Or(s.checkWritable(command), s.checkAlone(command)); err != nil {
		return Tag{}, err
	}
	return Tag{Command: command}, run()
}

func (s *Session) alterPassword(alter *parse.AlterRole) error {
	return s.engine.registry.SetPassword(cmp.Or(alter.Role.Name, s.role.Name), *alter.Password)
}

func (p *Portal) vacuum(vacuum *parse.Vacuum) error {
	s := p.session
	if err := s.checkAlone("VACUUM"); err != nil {
		return err
	}
	tables, err := p.tables(vacuum.Tables)
	if err != nil {
		return err
	}
	var ids []catalog.TableID
	for _, table := range tables {
		ids = append(ids, table.ID)
	}
	// VACUUM FULL waits for every older snapshot, the transaction's own included.
	if p.stop(); s.txn.data != nil {
		s.txn.data.Rollback()
		s.txn.data = nil
	}
	return s.data.Vacuum(s.Context(), ids, vacuum.Full)
}
