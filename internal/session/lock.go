package session

import (
	"cmp"
	"time"

	"github.com/terrace/terrace/internal/catalog"
	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/sql/bind"
	"github.com/terrace/terrace/internal/sql/parse"
	"github.com/terrace/terrace/internal/tenant"
)

// lock takes the one lock that a table has, unless the mode is a reader's.
func (p *Portal) lock(lock *parse.Lock) error {
	s := p.session
	if !s.txn.isBlock() {
		return needsBlock("LOCK TABLE")
	}
	tables, err := p.tables((*bind.Env).Table, lock.Tables)
	for i := 0; i < len(tables) && err == nil; i++ {
		err = s.checkMayLock(tables[i], lock.Mode)
	}
	if err != nil || !lock.ExcludesWriters() {
		return err
	}
	p.allowRetry()
	txn := s.storageTxn()
	if lock.NoWait {
		txn.LockTimeout = time.Nanosecond
	}
	for _, table := range tables {
		if err := txn.Lock(p.env.Context, table); lock.NoWait && pgerr.Is(err, pgerr.LockNotAvailable) {
			return pgerr.New(pgerr.LockNotAvailable, `could not obtain lock on relation "%s"`, table.Name)
		} else if err != nil {
			return err
		}
	}
	return s.settle()
}

func (s *Session) checkMayLock(table *catalog.Table, mode string) error {
	enough := catalog.Update | catalog.Delete | catalog.Truncate | catalog.Maintain
	switch mode {
	case "access share":
		enough |= catalog.Select | catalog.Insert
	case "row share", "row exclusive":
		enough |= catalog.Insert
	}
	return checkCanAny(s.role(), table, enough)
}

// checkCanAny fails unless a role has one of some privileges on a relation.
func checkCanAny(role *tenant.Role, table *catalog.Table, enough catalog.Privilege) error {
	if held, _ := role.Privileges(table.Access); held&enough == 0 {
		return tenant.Denied("for %s %s", table.Kind(), table.Name)
	}
	return nil
}

func (p *Portal) setConstraints(set *parse.SetConstraints) error {
	s := p.session
	if !s.txn.isBlock() {
		s.warn(needsBlock("SET CONSTRAINTS"))
	}
	keys, err := p.binder(p.Statement, p.snapshot.Catalog()).DeferrableKeys(set)
	if err != nil {
		return err
	}
	return cmp.Or(s.storageTxn().SetDeferred(p.env.Context, keys, set.Deferred), s.settle())
}
