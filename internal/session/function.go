package session

import (
	"cmp"
	"slices"
	"strings"
	"sync"

	"github.com/terrace/terrace/internal/catalog"
	"github.com/terrace/terrace/internal/session/setting"
)

// draft holds what set_config has done in a statement, on any goroutine. The
// session takes it over when the statement returns to it.
type draft struct {
	mu sync.Mutex
	// view is the statement's settings with the changes made, or nil if it has none.
	view    *setting.View
	changes []setting.Change
}

// take returns the changes that have been made since it was last called.
func (d *draft) take() []setting.Change {
	d.mu.Lock()
	defer d.mu.Unlock()
	changes := d.changes
	d.changes = nil
	return changes
}

// Database implements function.Session.
func (e *execution) Database() string { return e.session.database.Name }

// Role implements function.Session.
func (e *execution) Role() string { return e.standing.roles.Current.Name }

// User implements function.Session.
func (e *execution) User() string { return e.standing.roles.Session.Name }

// PID implements function.Session.
func (e *execution) PID() int32 { return e.session.pid }

// Schema implements function.Session.
func (e *execution) Schema() string {
	for _, name := range e.searchPath() {
		if schema := e.snapshot.Catalog().Schemas[name]; schema != nil && e.standing.roles.Current.Can(schema.Access, catalog.Usage) {
			return name
		}
	}
	return ""
}

func (e *execution) searchPath() []string {
	path := slices.Clone(e.settings.Current.SearchPath)
	for i, name := range path {
		if name == "$user" {
			path[i] = e.Role()
		}
	}
	return path
}

// Setting implements function.Session.
func (e *execution) Setting(name string) (string, bool) {
	e.draft.mu.Lock()
	defer e.draft.mu.Unlock()
	found, err := cmp.Or(e.draft.view, &e.settings).Get(name)
	return found.Value, err == nil
}

// SetSetting implements function.Session.
func (e *execution) SetSetting(name string, value *string, local bool) (string, error) {
	change := setting.Change{Setting: Setting{Name: strings.Clone(strings.ToLower(name))}, Reset: value == nil, Local: local}
	if value != nil {
		change.Value = strings.Clone(*value)
	}
	d := &e.draft
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.view == nil {
		d.view = new(e.settings)
	}
	if err := d.view.Apply(change); err != nil {
		return "", err
	}
	overridden := func(old setting.Change) bool { return old.Name == change.Name && (old.Local || !local) }
	d.changes = append(slices.DeleteFunc(d.changes, overridden), change)
	found, err := d.view.Get(name)
	return found.Value, err
}

// adoptDraft makes the session's settings follow set_config.
func (e *execution) adoptDraft() (err error) {
	changes := e.draft.take()
	for i := 0; i < len(changes) && err == nil; i++ {
		err = e.session.apply(changes[i])
	}
	return err
}
