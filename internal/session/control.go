package session

import (
	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/session/setting"
	"github.com/terrace/terrace/internal/sql/parse"
	"github.com/terrace/terrace/internal/storage"
)

// savepoint is a state to which a transaction can go back.
type savepoint struct {
	name      string
	data      storage.Savepoint
	settings  setting.Mark
	temporary temporary
	// marks is that of the transaction once it had this savepoint.
	marks int
	// locks says that it held some then.
	locks bool
	// advisory counts the transaction's advisory locks then.
	advisory int
}

// control runs a statement on the transaction or the settings.
func (p *Portal) control(syntax parse.Statement) (Tag, error) {
	s := p.session
	switch syntax := syntax.(type) {
	case *parse.Begin:
		return s.begin(syntax)
	case *parse.Commit:
		return s.finish("COMMIT", syntax.Chain)
	case *parse.Rollback:
		return s.finish("ROLLBACK", syntax.Chain)
	case *parse.Savepoint:
		return Tag{Command: "SAVEPOINT"}, s.savepoint(syntax.Name)
	case *parse.Release:
		return Tag{Command: "RELEASE"}, s.release(syntax.Name)
	case *parse.RollbackTo:
		return Tag{Command: "ROLLBACK"}, s.rollbackTo(syntax.Name)
	case *parse.SetTransaction:
		return Tag{Command: "SET"}, s.setTransaction(syntax)
	case *parse.Set:
		return Tag{Command: "SET"}, s.set(syntax)
	case *parse.Reset:
		return Tag{Command: "RESET"}, s.reset(syntax)
	case *parse.Discard:
		return Tag{Command: "DISCARD " + syntax.What}, p.discard(syntax)
	case *parse.Deallocate:
		return s.deallocate(syntax)
	case *parse.Close:
		return s.closeCursor(syntax.Name)
	case *parse.Unlisten:
		// There is no LISTEN, so there is nothing to undo.
		return Tag{Command: "UNLISTEN"}, nil
	case *parse.Show:
		columns, values, err := s.show(syntax)
		p.columns, p.source = columns, &textRows{values}
		return Tag{Command: "SHOW"}, err
	}
	return Tag{}, pgerr.Internal("no way to run a %T", syntax)
}

func (s *Session) begin(begin *parse.Begin) (Tag, error) {
	if s.txn.status != Idle {
		s.warn(pgerr.New(pgerr.ActiveSQLTransaction, "there is already a transaction in progress"))
	}
	if err := s.setModes("", begin.TransactionModes); err != nil {
		return Tag{}, err
	}
	s.txn.status = InTransaction
	if begin.Start {
		return Tag{Command: "START TRANSACTION"}, nil
	}
	return Tag{Command: "BEGIN"}, nil
}

// finish does COMMIT or ROLLBACK.
func (s *Session) finish(command string, chain bool) (_ Tag, err error) {
	if s.txn.status == Idle {
		if chain {
			return Tag{}, needsBlock(command + " AND CHAIN")
		}
		s.warn(pgerr.New(pgerr.NoActiveSQLTransaction, "there is no transaction in progress"))
	}
	modes := s.modes()
	if command == "COMMIT" && s.txn.status != Failed {
		err = s.commit()
	} else {
		if command == "COMMIT" {
			command, err = "ROLLBACK", s.txn.expired
		}
		s.rollback()
	}
	if chain && err == nil {
		_, err = s.begin(&parse.Begin{TransactionModes: modes})
	}
	return Tag{Command: command}, err
}

func (s *Session) modes() parse.TransactionModes {
	if s.txn.modes.Isolation != "" {
		return s.txn.modes
	}
	readOnly := s.settings.ReadOnly()
	return parse.TransactionModes{Isolation: s.settings.Isolation(), ReadOnly: readOnly, ReadWrite: !readOnly}
}

func (s *Session) setTransaction(set *parse.SetTransaction) error {
	if set.Session {
		return s.setModes(setting.Default, set.TransactionModes)
	}
	if !s.txn.isBlock() {
		s.warn(needsBlock("SET TRANSACTION"))
	}
	return s.setModes("", set.TransactionModes)
}

func (s *Session) setModes(prefix string, modes parse.TransactionModes) error {
	if modes.Isolation != "" {
		if err := s.assign(prefix+setting.Isolation, []string{modes.Isolation}, false); err != nil {
			return err
		}
	}
	switch {
	case modes.ReadOnly:
		return s.assign(prefix+setting.ReadOnly, []string{"on"}, false)
	case modes.ReadWrite:
		return s.assign(prefix+setting.ReadOnly, []string{"off"}, false)
	}
	return nil
}

func needsBlock(command string) *pgerr.Error {
	return pgerr.New(pgerr.NoActiveSQLTransaction, "%s can only be used in transaction blocks", command)
}

func (s *Session) savepoint(name string) error {
	if s.txn.status == Idle {
		return needsBlock("SAVEPOINT")
	}
	if len(s.txn.savepoints) >= maxSavepoints {
		return pgerr.New(pgerr.ProgramLimitExceeded, "a transaction can have at most %d savepoints at a time", maxSavepoints).
			WithHint("RELEASE those that are no longer needed.")
	}
	s.addSavepoint(name)
	return nil
}

func (s *Session) addSavepoint(name string) {
	s.txn.marks++
	_, advisory := s.party.Held()
	s.txn.savepoints = append(s.txn.savepoints, savepoint{name, s.storageTxn().Savepoint(), s.settings.Mark(), s.temporary, s.txn.marks, s.holdsLocks(), advisory})
}

func (s *Session) release(name string) error {
	i, err := s.findSavepoint("RELEASE SAVEPOINT", name)
	if err != nil {
		return err
	}
	if s.txn.savepoints = s.txn.savepoints[:i]; s.txn.home == atTwin {
		s.link.savepoints = min(s.link.savepoints, i)
	}
	return nil
}

func (s *Session) rollbackTo(name string) error {
	if s.txn.expired != nil {
		return s.txn.refusal()
	}
	i, err := s.findSavepoint("ROLLBACK TO SAVEPOINT", name)
	if err == nil {
		s.restore(i)
		s.txn.status = InTransaction
	}
	return err
}

func (s *Session) findSavepoint(command, name string) (int, error) {
	if s.txn.status == Idle {
		return 0, needsBlock(command)
	}
	for i := len(s.txn.savepoints) - 1; i >= 0; i-- {
		if s.txn.savepoints[i].name == name {
			return i, nil
		}
	}
	return 0, pgerr.New(pgerr.InvalidSavepointSpecification, "savepoint \"%s\" does not exist", name)
}

// restore goes back to a savepoint, and keeps it.
func (s *Session) restore(i int) {
	sp := s.txn.savepoints[i]
	s.closePortalsSince(sp.marks)
	// A failure of what was read is reported by the next statement.
	_ = s.txn.data.Settle()
	s.txn.data.RollbackTo(sp.data)
	s.party.Restore(sp.advisory)
	if s.txn.home == atTwin {
		s.link.restore(i, sp.locks)
	}
	s.settings.Restore(sp.settings)
	s.temporary, s.txn.savepoints = sp.temporary, s.txn.savepoints[:i+1]
}
