package session

import (
	"context"
	"slices"
	"time"

	"github.com/terrace/terrace/internal/catalog"
	"github.com/terrace/terrace/internal/pgerr"
)

// cleanupPatience is how long a closing session waits for the catalog's lock.
// What it leaves behind is hidden, and goes at the next start.
const cleanupPatience = 10 * time.Second

// temporary describes a session's temporary tables. A copy never changes, so it
// follows rollbacks.
type temporary struct {
	// schema is empty until there has been such a table.
	schema string
	// dropped lists the tables to drop at commit, and emptied those to truncate.
	// Some may be gone already.
	dropped, emptied []catalog.TableID
}

// checkTemporaryKept fails once after the temporary tables have been lost, since
// their names could now mean other tables.
func (s *Session) checkTemporaryKept(database *catalog.Database) error {
	if name := s.temporary.schema; name == "" || name != s.committedTemporary.schema || database.Schemas[name] != nil {
		return nil
	}
	s.temporary, s.committedTemporary = temporary{}, temporary{}
	return pgerr.New(pgerr.ObjectNotInPrerequisiteState, "the session's temporary tables were lost with the database's writer").
		WithHint("Create them again.")
}

// remember notes what ON COMMIT asks for a new table.
func (t *temporary) remember(table catalog.TableID, onCommit string) {
	switch onCommit {
	case "drop":
		t.dropped = append(slices.Clip(t.dropped), table)
	case "delete":
		t.emptied = append(slices.Clip(t.emptied), table)
	}
}

// clearTemporary does what ON COMMIT has asked for.
func (s *Session) clearTemporary() error {
	if len(s.temporary.dropped) > 0 {
		if err := s.txn.data.Alter(s.Context(), s.dropAtCommit); err != nil {
			return err
		}
	}
	if len(s.temporary.emptied) == 0 {
		return nil
	}
	snapshot, err := s.snapshot()
	if err != nil {
		return err
	}
	defer snapshot.Release()
	for _, id := range s.temporary.emptied {
		if table := snapshot.Table(id); table != nil && table.Rows() > 0 {
			if slices.ContainsFunc(snapshot.Catalog().Referrers(id), func(r catalog.Referrer) bool { return !slices.Contains(s.temporary.emptied, r.Child.ID) }) {
				return pgerr.New(pgerr.FeatureNotSupported, "unsupported ON COMMIT and foreign key combination")
			}
			if err := s.txn.data.Truncate(s.Context(), snapshot.Catalog().Table(id), false); err != nil {
				return err
			}
		}
	}
	return nil
}

func (s *Session) dropAtCommit(database *catalog.Database) (_ *catalog.Database, err error) {
	for _, id := range s.temporary.dropped {
		if err == nil && database.Table(id) != nil {
			database, err = database.DropTable(id)
		}
	}
	s.temporary.dropped = nil
	return database, err
}

// withoutSchema is the change that drops a schema, unless it is gone.
func withoutSchema(name string) change {
	return func(database *catalog.Database) (*catalog.Database, error) {
		if database.Schemas[name] == nil {
			return database, nil
		}
		return database.DropSchema(name)
	}
}

// discardTemporary drops the schema within the transaction.
func (s *Session) discardTemporary() error {
	name := s.temporary.schema
	s.temporary = temporary{}
	return s.storageTxn().Alter(s.Context(), withoutSchema(name))
}

// dropTemporary drops the schema of a session that is closing.
func (s *Session) dropTemporary() error {
	name := s.temporary.schema
	if name == "" {
		return nil
	}
	s.temporary, s.committedTemporary = temporary{}, temporary{}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(s.Context()), cleanupPatience)
	defer cancel()
	txn := s.party.Begin()
	defer txn.Rollback()
	if err := txn.Alter(ctx, withoutSchema(name)); err != nil {
		return err
	}
	return txn.Commit()
}
