package session

import (
	"reflect"

	"github.com/terrace/terrace/internal/catalog"
	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/sql/parse"
	"github.com/terrace/terrace/internal/storage"
)

// checkLatestRights keeps a transaction that holds on to its snapshot from holding
// on to rights: it tries a plan's statement against the latest catalog.
func (p *Portal) checkLatestRights(c *compiled) error {
	s := p.session
	if s.txn.isolation == storage.ReadCommitted || s.txn.data == nil || s.txn.data.Altered() {
		return nil
	}
	snapshot := s.data.Snapshot()
	defer snapshot.Release()
	latest := snapshot.Catalog()
	if latest.Version == p.snapshot.Catalog().Version {
		return nil
	}
	syntax, err := p.Statement.parse()
	if err != nil {
		return err
	}
	if explain, ok := syntax.(*parse.Explain); ok {
		syntax = explain.Statement
	}
	if _, err := p.bind(p.Statement, latest, syntax, p.arguments); pgerr.Is(err, pgerr.InsufficientPrivilege) {
		return err
	}
	for _, then := range c.reads {
		if now := latest.Table(then.ID); now != nil && !samePolicies(then, now) {
			return errConcurrentDDL
		}
	}
	return nil
}

func samePolicies(a, b *catalog.Table) bool {
	return !b.RowSecurity ||
		a.RowSecurity && a.ForceRowSecurity == b.ForceRowSecurity && a.Owner == b.Owner && reflect.DeepEqual(a.Policies, b.Policies)
}
