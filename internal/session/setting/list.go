package setting

import (
	"strconv"
	"strings"
)

// Listed describes a setting as pg_settings does.
type Listed struct {
	// Initial is the value on a new server, and Reset the one that RESET gives.
	Name, Value, Initial, Reset string
	// Unit is that of the values, which then are plain numbers.
	Unit string
	// Fixed says that no session can change it.
	Fixed bool
}

// List returns all settings but custom ones, in the order of their names.
func (v *View) List() (list []Listed) {
	initial := *v
	initial.Current = v.initial
	for _, key := range Names() {
		d := definitions[key]
		x := Listed{Name: d.name, Value: v.show(d), Initial: d.initial, Reset: initial.show(d), Fixed: d.apply == nil}
		if strings.HasSuffix(key, "_timeout") {
			x.Unit = "ms"
			for _, value := range []*string{&x.Value, &x.Initial, &x.Reset} {
				length, _ := ParseTimeout(key, *value)
				*value = strconv.FormatInt(length.Milliseconds(), 10)
			}
		}
		list = append(list, x)
	}
	return list
}
