package session

import (
	"github.com/terrace/terrace/internal/catalog"
	"github.com/terrace/terrace/internal/sql/parse"
)

func (p *Portal) truncate(truncate *parse.Truncate) error {
	env := p.binder(p.Statement, p.snapshot.Catalog())
	tables, err := env.Truncated(truncate)
	for i := 0; i < len(tables) && err == nil; i++ {
		err = p.session.role().CheckCan(tables[i].Access, catalog.Truncate, parse.TableObject, tables[i].Name)
	}
	if err != nil {
		return err
	}
	p.allowRetry()
	for _, table := range tables {
		txn, err := p.writer("TRUNCATE TABLE", table)
		if err == nil && truncate.RestartIdentity && len(env.Catalog.SequencesOf(table.ID)) > 0 {
			err = p.alter(p.session.restartSequences(table.ID))
		}
		if err == nil {
			err = txn.Truncate(p.env.Context, table, false)
		}
		if err != nil {
			return err
		}
	}
	p.session.notices(env.Notices)
	return p.session.settle()
}

// restartSequences is the change that takes a table's sequences back to their starts.
func (s *Session) restartSequences(table catalog.TableID) change {
	return func(database *catalog.Database) (_ *catalog.Database, err error) {
		for _, old := range database.SequencesOf(table) {
			if err := s.role().CheckOwns(old.Access, parse.SequenceObject, old.Name); err != nil {
				return nil, err
			}
			sequence := old.Clone()
			sequence.Sequence = new(*old.Sequence)
			sequence.Sequence.Restart(old.Sequence.Start)
			if database, err = database.AlterTable(sequence); err != nil {
				return nil, err
			}
		}
		return database, nil
	}
}
