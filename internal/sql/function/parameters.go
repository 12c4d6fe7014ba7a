package function

import "strings"

// parameters names the arguments of the functions that can be given them by name.
var parameters = map[string]string{
	"make_interval":     "years months weeks days hours mins secs",
	"make_date":         "year month day",
	"make_time":         "hour min sec",
	"make_timestamp":    "year month mday hour min sec",
	"make_timestamptz":  "year month mday hour min sec timezone",
	"json_strip_nulls":  "target strip_in_arrays",
	"jsonb_strip_nulls": "target strip_in_arrays",
	"jsonb_set":         "jsonb_in path replacement create_if_missing",
	"jsonb_insert":      "jsonb_in path replacement insert_after",
	"random":            "min max",
}

// Parameters returns the names of a function's arguments, if it has any, and whether
// zero stands for one that is left out.
func Parameters(name string) (names []string, zeros bool) {
	return strings.Fields(parameters[name]), name == "make_interval"
}
