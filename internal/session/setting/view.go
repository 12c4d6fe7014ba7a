package setting

import (
	"cmp"
	"slices"
	"strings"

	"github.com/terrace/terrace/internal/pgerr"
)

// maxCustom is the most custom settings that a session may have.
const maxCustom = 1000

// View is the settings at one moment. A copy never changes.
type View struct {
	Current *Values
	Facts   Facts

	// before is from when the transaction began, and initial what RESET gives.
	before, initial *Values
	// custom lists the custom settings that were ever set. As in PostgreSQL, neither
	// a rollback nor RESET makes one unknown again.
	custom []string
}

// Facts are the settings that follow from the session's roles.
type Facts struct {
	User      string
	Superuser bool
	// Pin is the tenant if Pinned, whatever has been set.
	Pin    string
	Pinned bool
}

// ReadOnly reports whether the transaction is read-only.
func (v *View) ReadOnly() bool {
	return cmp.Or(v.Current.modes.readOnly, v.before.defaultModes.readOnly) == "on"
}

// Isolation returns the isolation level of the transaction.
func (v *View) Isolation() string {
	return cmp.Or(v.Current.modes.isolation, v.before.defaultModes.isolation)
}

// Tenant returns the name of the statement's tenant, which may be empty.
func (v *View) Tenant() string {
	if v.Facts.Pinned {
		return v.Facts.Pin
	}
	return v.Current.tenant
}

// Get returns a setting, under the spelling of its name that SHOW gives.
func (v *View) Get(name string) (Setting, error) {
	name = strings.ToLower(name)
	if d := definitions[name]; d != nil {
		return Setting{d.name, v.show(d)}, nil
	}
	if text, known := v.Current.text(name); known || slices.Contains(v.custom, name) {
		return Setting{name, text}, nil
	}
	return Setting{}, unrecognized(name)
}

func (v *View) show(d *definition) string {
	if d.show != nil {
		return d.show(v)
	}
	text, _ := v.Current.text(d.key)
	return text
}

// A Change gives a setting a value, or with Reset the one that it had at first.
type Change struct {
	Setting
	Reset bool
	// Local makes it last until the transaction ends.
	Local bool
}

// ChangeOf returns what SET does with a list of values; with none, it resets.
func ChangeOf(name string, values []string, local bool) (Change, error) {
	c := Change{Setting: Setting{Name: name}, Reset: len(values) == 0, Local: local}
	d, err := lookup(strings.ToLower(name))
	if err == nil && !c.Reset {
		c.Value, err = d.textOf(values)
	}
	return c, err
}

// Apply makes a change in this view alone.
func (v *View) Apply(c Change) error {
	d, err := lookup(strings.ToLower(c.Name))
	if err != nil {
		return err
	}
	if d.key == tenant && !c.Reset && v.Facts.Pinned && c.Value != v.Facts.Pin {
		return pgerr.New(pgerr.InsufficientPrivilege, "permission denied to set parameter \"%s\"", tenant).
			WithDetail("The role is pinned to its tenant.")
	}
	if definitions[d.key] == nil && !slices.Contains(v.custom, d.key) {
		if len(v.custom) >= maxCustom {
			return pgerr.New(pgerr.ProgramLimitExceeded, "a session can have at most %d custom settings", maxCustom)
		}
		v.custom = append(slices.Clip(v.custom), d.key)
	}
	current, err := v.changed(v.Current, d, c)
	if err == nil {
		v.Current = current
	}
	return err
}

func (v *View) changed(values *Values, d *definition, c Change) (*Values, error) {
	if !c.Reset {
		return values.with(d, c.Value, true)
	}
	text, _ := v.initial.text(d.key)
	return values.with(d, text, v.initial.index(d.key) >= 0)
}
