package setting

import "cmp"

// Choices is what a session has set, from which another node makes the same view.
type Choices struct {
	Initial, Before, Current []Setting
	Custom                   []string
}

// Choices returns those of v. They share its memory.
func (v *View) Choices() Choices {
	return Choices{v.initial.chosen, v.before.chosen, v.Current.chosen, v.custom}
}

// Same reports whether two views of one session are known to have the same choices.
func (v *View) Same(other *View) bool {
	return v.Current == other.Current && v.before == other.before && v.initial == other.initial && len(v.custom) == len(other.custom)
}

// Over returns the settings of a session that has made the choices over a base.
func (c Choices) Over(base *Values) (Store, error) {
	initial, initialErr := (&Values{chosen: c.Initial}).over(base)
	before, beforeErr := (&Values{chosen: c.Before}).over(base)
	current, err := (&Values{chosen: c.Current}).over(base)
	view := View{Current: current, before: before, initial: initial, custom: c.Custom}
	return Store{View: view, kept: current}, cmp.Or(initialErr, beforeErr, err)
}
