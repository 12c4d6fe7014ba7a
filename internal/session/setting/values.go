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
	PlanCache, TrimChunks, RowSecurity                   bool
	// OptimizerSeed, unless zero, makes the optimizer's choices at random.
	OptimizerSeed uint64
	// User and Role are the names that SET SESSION AUTHORIZATION and SET ROLE have
	// given, if any. Whether they may be used is the session's to check.
	User, Role string
	// Notices and Warnings say whether the client wants them.
	Notices, Warnings bool
	// Binding differs between states under which a statement binds differently.
	Binding string

	tenant string
	// modes are the transaction's, empty where it has set none.
	modes, defaultModes modes
	// base holds the values that SHOW prints, and chosen those that stand in for
	// them, by names in lower case.
	base   map[string]string
	chosen []Setting
}

type modes struct{ isolation, readOnly string }

// Setting is a setting's name and value.
type Setting struct{ Name, Value string }

// Base returns the values of a session that has chosen none, given those of the
// server. These may include settings that a session cannot change.
func Base(server map[string]string) (*Values, error) {
	text := map[string]string{}
	for name, d := range definitions {
		text[name] = d.initial
	}
	maps.Copy(text, server)
	v := &Values{base: text}
	for name, value := range text {
		d, err := lookup(name)
		if err == nil && d.apply != nil {
			text[name], err = d.apply(v, d.name, value)
		}
		if err != nil {
			return nil, err
		}
	}
	v.bind()
	return v, nil
}

func (v *Values) bind() {
	zone, _ := v.text("timezone")
	path, _ := v.text("search_path")
	seed, _ := v.text(optimizerSeed)
	v.Binding = zone + "\x00" + path + "\x00" + seed + "\x00" + onOff(v.RowSecurity)
}

func (v *Values) index(name string) int {
	return slices.IndexFunc(v.chosen, func(s Setting) bool { return s.Name == name })
}

func (v *Values) text(name string) (text string, known bool) {
	if i := v.index(name); i >= 0 {
		return v.chosen[i].Value, true
	}
	text, known = v.base[name]
	return text, known
}

// with returns v with another value for a setting. Unless it is chosen, that must
// be the base's, which the setting then follows.
func (v *Values) with(d *definition, text string, chosen bool) (*Values, error) {
	if d.apply == nil {
		return nil, pgerr.New(pgerr.CantChangeRuntimeParam, "parameter \"%s\" cannot be changed", d.name)
	}
	c := *v
	shown, err := d.apply(&c, d.name, strings.Clone(text))
	if err != nil {
		return nil, err
	}
	c.chosen = make([]Setting, 0, len(v.chosen)+1)
	for _, s := range v.chosen {
		if s.Name != d.key && (s.Name != role || d.key != user) {
			c.chosen = append(c.chosen, s)
		}
	}
	if chosen {
		c.chosen = append(c.chosen, Setting{d.key, shown})
	}
	if d.binds {
		c.bind()
	}
	return &c, nil
}

// over returns what v has chosen, over another base.
func (v *Values) over(base *Values) (_ *Values, err error) {
	for i := 0; i < len(v.chosen) && err == nil; i++ {
		var d *definition
		if d, err = lookup(v.chosen[i].Name); err == nil {
			base, err = base.with(d, v.chosen[i].Value, true)
		}
	}
	return base, err
}

// Stored checks what ALTER ... SET is given, and returns it as one text, or fails
// if the setting is not one to store. Without values it checks only the name.
func (v *Values) Stored(name string, values []string) (string, error) {
	d, err := lookup(name)
	switch {
	case err != nil:
		return "", err
	case d.transactional || name == role || name == user:
		return "", pgerr.Unsupported("storing a value of " + name)
	case len(values) == 0:
		return "", nil
	}
	text, err := d.textOf(values)
	if err == nil {
		_, err = v.with(d, text, true)
	}
	return text, err
}
