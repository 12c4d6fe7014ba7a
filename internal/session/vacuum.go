package session

import (
	"github.com/terrace/terrace/internal/catalog"
	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/sql/bind"
	"github.com/terrace/terrace/internal/sql/parse"
)

func (p *Portal) vacuum(vacuum *parse.Vacuum) error {
	s := p.session
	if err := s.checkAlone("VACUUM"); err != nil {
		return err
	}
	var ids []catalog.TableID
	if len(vacuum.Tables) > 0 || !s.role().Owns(s.standing.database.Access) {
		var err error
		if ids, err = p.maintained("vacuum", vacuum.Tables); len(ids) == 0 {
			return err
		}
	}
	// VACUUM FULL waits for every older snapshot, the transaction's own included.
	if p.stop(); s.txn.data != nil {
		s.txn.data.Rollback()
		s.txn.data = nil
	}
	if vacuum.Full {
		s.databaseUsage.erasures.Add(1)
		defer s.databaseUsage.erasures.Add(-1)
	}
	return s.data.Vacuum(s.Context(), ids, vacuum.Full)
}

// maintained returns those of some tables, or with no names of all, that the role
// may maintain. It warns of the others that were named.
func (p *Portal) maintained(verb string, names []parse.TableName) (ids []catalog.TableID, err error) {
	s, tables := p.session, p.snapshot.Catalog().Tables()
	if len(names) > 0 {
		if tables, err = p.tables((*bind.Env).Relation, names); err != nil {
			return nil, err
		}
	}
	for _, table := range tables {
		switch {
		case !table.IsTable():
			s.warn(pgerr.New(pgerr.Warning, "skipping \"%s\" --- cannot %s a %s", table.Name, verb, table.Kind()))
		case s.role().Owns(s.standing.database.Access) || s.role().Can(table.Access, catalog.Maintain):
			ids = append(ids, table.ID)
		case len(names) > 0:
			s.warn(pgerr.New(pgerr.Warning, "permission denied to %s \"%s\", skipping it", verb, table.Name))
		}
	}
	return ids, nil
}

func (p *Portal) checkpoint() error {
	s := p.session
	if err := s.role().CheckSuperuser("execute CHECKPOINT command"); err != nil {
		return err
	}
	p.stop()
	return s.data.Checkpoint(s.Context())
}
