package session

import (
	"github.com/terrace/terrace/internal/sql/parse"
	"github.com/terrace/terrace/internal/storage"
)

// checkLatestRights keeps a transaction that holds on to its snapshot from holding
// on to rights: it binds the statement again, with those of the latest catalog.
func (p *Portal) checkLatestRights() error {
	s := p.session
	if s.txn.isolation == storage.ReadCommitted || s.txn.data == nil || s.txn.data.Altered() {
		return nil
	}
	snapshot, err := s.data.Latest(s.Context())
	if err != nil {
		return err
	}
	defer snapshot.Release()
	latest := snapshot.Catalog()
	if latest.Version == p.snapshot.Catalog().Version {
		return nil
	}
	syntax, err := p.Statement.parse(s.Context())
	if err != nil {
		return err
	}
	if explain, ok := syntax.(*parse.Explain); ok {
		syntax = explain.Statement
	}
	_, err = p.bind(p.Statement, latest, syntax, p.arguments)
	return err
}
