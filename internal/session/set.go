package session

import (
	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/session/setting"
	"github.com/terrace/terrace/internal/sql/parse"
)

func (s *Session) set(set *parse.Set) error {
	if set.Local && !s.txn.isBlock() {
		s.warn(needsBlock("SET LOCAL"))
	}
	return s.assign(set.Name, set.Values, set.Local)
}

func (s *Session) reset(reset *parse.Reset) error {
	if reset.Name != "" {
		return s.assign(reset.Name, nil, false)
	}
	return s.settings.ResetAll()
}

func (s *Session) assign(name string, values []string, local bool) error {
	change, err := setting.ChangeOf(name, values, local)
	if err != nil {
		return err
	}
	return s.apply(change)
}

// apply changes a setting. What a transaction has promised holds once it has
// run a query or made a savepoint.
func (s *Session) apply(change setting.Change) error {
	before := s.settings.View
	if err := s.settings.Set(change); err != nil {
		return err
	}
	if now := s.settings.Current; now.Role != before.Current.Role || now.User != before.Current.User {
		return s.refresh()
	}
	if !s.txn.queried && s.txn.data == nil && s.txn.home == undecided {
		return nil
	}
	if before.ReadOnly() && !s.settings.ReadOnly() {
		return pgerr.New(pgerr.ActiveSQLTransaction, "transaction read-write mode must be set before any query")
	}
	if before.Isolation() != s.settings.Isolation() {
		return pgerr.New(pgerr.ActiveSQLTransaction, "SET TRANSACTION ISOLATION LEVEL must be called before any query")
	}
	return nil
}

// show returns the columns of SHOW, and the values of each.
func (s *Session) show(show *parse.Show) ([]Column, [][]string, error) {
	if show.Name != "" {
		found, err := s.settings.Get(show.Name)
		return textColumns(found.Name), [][]string{{found.Value}}, err
	}
	values := make([][]string, 3)
	for _, name := range setting.Names() {
		found, err := s.settings.Get(name)
		if err != nil {
			return nil, nil, err
		}
		values[0], values[1], values[2] = append(values[0], found.Name), append(values[1], found.Value), append(values[2], "")
	}
	return textColumns("name", "setting", "description"), values, nil
}
