// Package setting owns a session's settings: their names, the values that each
// takes, and how they follow transactions. A value that Terrace would not
// honour is refused.
package setting

import (
	"cmp"
	"maps"
	"slices"
	"strings"
)

// Store holds the settings of one session. It is not safe for concurrent use.
type Store struct {
	View

	// kept is what a commit leaves.
	kept     *Values
	reported View
}

// NewStore returns the settings of a session that has set nothing.
func NewStore(base *Values) Store {
	return Store{View: View{Current: base, before: base, initial: base}, kept: base}
}

// Start makes what has been set so far the values that RESET gives.
func (s *Store) Start() {
	s.Commit()
	s.initial = s.Current
}

// Rebase puts other values under those that the session has chosen. It is for
// the time between transactions.
func (s *Store) Rebase(base *Values) error {
	initial, err := s.initial.over(base)
	kept, keptErr := s.kept.over(base)
	if err := cmp.Or(err, keptErr); err != nil {
		return err
	}
	s.initial, s.kept = initial, kept
	s.Commit()
	return nil
}

// Set makes a change.
func (s *Store) Set(c Change) error {
	old := s.Current
	if err := s.Apply(c); err != nil || c.Local {
		return err
	}
	d, err := lookup(strings.ToLower(c.Name))
	switch {
	case err != nil || d.transactional:
	case s.kept == old:
		s.kept = s.Current
	default:
		s.kept, err = s.changed(s.kept, d, c)
	}
	return err
}

// ResetAll gives every setting its value at the start of the session, the roles
// and those of the transaction aside.
func (s *Store) ResetAll() error {
	spared := func(v *Values) (*Values, error) {
		chosen := slices.DeleteFunc(slices.Clone(v.chosen), func(c Setting) bool {
			d := definitions[c.Name]
			return d == nil || !d.transactional && c.Name != role && c.Name != user
		})
		return (&Values{chosen: chosen}).over(s.initial)
	}
	current, err := spared(s.Current)
	kept, keptErr := spared(s.kept)
	if err := cmp.Or(err, keptErr); err != nil {
		return err
	}
	s.Current, s.kept = current, kept
	return nil
}

// Discard gives every setting its value at the start of the session.
func (s *Store) Discard() { s.Current, s.kept = s.initial, s.initial }

// Commit ends a transaction, and keeps what it set, other than locally.
func (s *Store) Commit() {
	s.before = s.kept
	s.Rollback()
}

// Rollback ends a transaction, and undoes what it set.
func (s *Store) Rollback() { s.Current, s.kept = s.before, s.before }

// Mark is the state of the settings at a savepoint.
type Mark struct{ current, kept *Values }

// Mark returns the state to which Restore goes back.
func (s *Store) Mark() Mark { return Mark{s.Current, s.kept} }

// Restore undoes what was set since a mark of this transaction.
func (s *Store) Restore(m Mark) { s.Current, s.kept = m.current, m.kept }

// Names returns the names of all settings but custom ones, in order.
func Names() []string { return slices.Sorted(maps.Keys(definitions)) }

// Changed returns those of the settings that the protocol reports which have
// changed since the last call; at first that is all of them.
func (s *Store) Changed() (changed []Setting) {
	if s.reported.Current == s.Current && s.reported.Facts == s.Facts {
		return nil
	}
	for _, d := range reported {
		if text := s.show(d); s.reported.Current == nil || s.reported.show(d) != text {
			changed = append(changed, Setting{d.name, text})
		}
	}
	s.reported = s.View
	return changed
}
