// Package setting owns a session's settings: their names, the values that each
// takes, and how they follow transactions. A value that Terrace would not
// honour is refused.
package setting

import (
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/terrace/terrace/internal/pgerr"
)

// Values is an immutable state of all settings. The fields are those that
// statements need, ready for use.
type Values struct {
	Zone *time.Location
	// SearchPath may name schemas that do not exist, and "$user".
	SearchPath []string
	// Timeout is that of a statement. Each timeout is zero for none.
	Timeout, LockTimeout, IdleTimeout, LockHolderTimeout time.Duration
	PlanCache                                            bool
	// OptimizerSeed, unless zero, makes the optimizer's choices at random.
	OptimizerSeed uint64
	Tenant        string
	// Notices and Warnings say whether the client wants them.
	Notices, Warnings bool
	// Binding differs between states under which a statement binds differently.
	Binding string

	// text holds the values that SHOW prints, by names in lower case.
	text map[string]string
}

// Setting is a setting's name and value.
type Setting struct{ Name, Value string }

// View is the settings at one moment. A copy never changes.
type View struct {
	Current *Values
	// before is from when the transaction began.
	before *Values
}

// Store holds the settings of one session. It is not safe for concurrent use.
type Store struct {
	View

	// kept is what a commit leaves, and initial what RESET gives.
	kept, initial *Values
	reported      *Values
}

// maxCustom is the most custom settings that a session may have.
const maxCustom = 1000

// NewStore returns the settings of a role's new session.
func NewStore(role string, startup []Setting) (*Store, error) {
	values := defaults().clone()
	values.text["session_authorization"] = role
	s := &Store{View: View{values, values}, kept: values, initial: values}
	for _, setting := range startup {
		if err := s.set(strings.ToLower(setting.Name), setting.Value, false); err != nil {
			return nil, err
		}
	}
	s.Commit()
	s.initial = s.Current
	return s, nil
}

// Set does what SET does with a list of values; with none, it resets. A local
// value lasts until the transaction ends.
func (s *Store) Set(name string, values []string, local bool) error {
	name = strings.ToLower(name)
	d, err := lookup(name)
	switch {
	case err != nil:
		return err
	case len(values) == 0:
		return s.set(name, s.initial.text[name], local)
	case d.join != nil:
		return s.set(name, d.join(values), local)
	case len(values) > 1:
		return pgerr.New(pgerr.InvalidParameterValue, "SET %s takes only one argument", name)
	}
	return s.set(name, values[0], local)
}

func (s *Store) set(name, text string, local bool) error {
	d, err := lookup(name)
	if err != nil {
		return err
	}
	if _, known := s.Current.text[name]; !known {
		if err := s.define(d.name); err != nil {
			return err
		}
	}
	current, err := s.Current.with(d, text)
	if err != nil {
		return err
	}
	if !local && !d.transactional {
		if s.kept, err = s.kept.with(d, text); err != nil {
			return err
		}
	}
	s.Current = current
	return nil
}

// define makes a custom setting known, and empty. As in PostgreSQL, neither a
// rollback nor RESET makes it unknown again.
func (s *Store) define(name string) error {
	if len(s.Current.text) >= len(definitions)+maxCustom {
		return pgerr.New(pgerr.ProgramLimitExceeded, "a session can have at most %d custom settings", maxCustom)
	}
	for _, values := range []**Values{&s.before, &s.kept, &s.initial} {
		*values = (*values).clone()
		(*values).text[name] = ""
	}
	return nil
}

// ResetAll gives every setting its value at the start of the session, those of
// the transaction aside.
func (s *Store) ResetAll() {
	current := s.initial.clone()
	for name, d := range definitions {
		if d.transactional {
			current.text[name] = s.Current.text[name]
		}
	}
	s.Current, s.kept = current, s.initial
}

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
func (s *Store) Restore(m Mark) {
	s.Current, s.kept = m.current.knowing(s.before), m.kept.knowing(s.before)
}

// knowing returns v with the custom names that other has too.
func (v *Values) knowing(other *Values) *Values {
	if len(v.text) == len(other.text) {
		return v
	}
	c := *v
	c.text = maps.Clone(other.text)
	maps.Copy(c.text, v.text)
	return &c
}

// ReadOnly reports whether the transaction is read-only.
func (v View) ReadOnly() bool { return v.text(ReadOnly, true) == "on" }

// Isolation returns the isolation level of the transaction.
func (v View) Isolation() string { return v.text(Isolation, true) }

// text returns a setting's value. One of the transaction that it has not set
// has the default from when the transaction began.
func (v View) text(name string, transactional bool) string {
	text := v.Current.text[name]
	if text == "" && transactional {
		return v.before.text[Default+name]
	}
	return text
}

// Get returns a setting, under the spelling of its name that SHOW gives.
func (v View) Get(name string) (Setting, error) {
	name = strings.ToLower(name)
	if d, ok := definitions[name]; ok {
		return Setting{d.name, v.text(name, d.transactional)}, nil
	}
	if text, ok := v.Current.text[name]; ok {
		return Setting{name, text}, nil
	}
	return Setting{}, unrecognized(name)
}

// Names returns the names of all settings but custom ones, in order.
func Names() []string { return slices.Sorted(maps.Keys(definitions)) }

// Changed returns those of the settings that the protocol reports which have
// changed since the last call; at first that is all of them.
func (s *Store) Changed() []Setting {
	if s.reported == s.Current {
		return nil
	}
	var changed []Setting
	for _, name := range Names() {
		d, text := definitions[name], s.Current.text[name]
		if d.reported && (s.reported == nil || s.reported.text[name] != text) {
			changed = append(changed, Setting{d.name, text})
		}
	}
	s.reported = s.Current
	return changed
}

func (v *Values) clone() *Values {
	c := *v
	c.text = maps.Clone(v.text)
	return &c
}

func (v *Values) with(d definition, text string) (*Values, error) {
	if d.apply == nil {
		return nil, pgerr.New(pgerr.CantChangeRuntimeParam, "parameter \"%s\" cannot be changed", d.name)
	}
	c := v.clone()
	shown, err := d.apply(c, d.name, strings.Clone(text))
	if err != nil {
		return nil, err
	}
	c.text[strings.ToLower(d.name)] = shown
	c.Binding = c.text["timezone"] + "\x00" + c.text["search_path"] + "\x00" + c.text[optimizerSeed] + "\x00"
	return c, nil
}
