package querygen

import (
	"fmt"
	"math/rand/v2"
	"slices"
)

// class is a family of types whose values mix freely.
type class int

const (
	boolean class = iota
	integer
	float
	numeric
	text
	date
	timestamp
	interval
	// These four hold their types' most extreme values, and get only operations that cannot overflow.
	edgeInteger
	edgeFloat
	edgeNumeric
	instant

	clock
	uuid
	bytea
	enum
	jsonb
	integers
	texts
	numerics
	// json has no equality, so it is only ever an operand.
	json
)

// classes repeats each class that has an order in proportion to its use.
var classes = slices.Concat(
	slices.Repeat([]class{integer, integer, integer, integer, text, text, numeric, boolean}, 2),
	[]class{numeric, float, date, timestamp, interval, edgeInteger, edgeFloat, edgeNumeric, instant},
	[]class{clock, uuid, bytea, enum, enum, jsonb, jsonb, integers, texts, numerics},
)

// typeNames holds a type that can hold any value of each class.
var typeNames = [...]string{
	boolean: "boolean", integer: "bigint", float: "float8", numeric: "numeric(30, 2)",
	text: "text", date: "date", timestamp: "timestamp", interval: "interval",
	edgeInteger: "bigint", edgeFloat: "float8", edgeNumeric: "numeric(36, 6)", instant: "timestamptz",
	clock: "time", uuid: "uuid", bytea: "bytea", enum: "mood", jsonb: "jsonb", json: "json",
	integers: "bigint[]", texts: "text[]", numerics: "numeric[]",
}

// createEnum lists its labels in an order that is not that of their bytes.
const createEnum = "CREATE TYPE mood AS ENUM ('sad', 'ok', '', 'happy beyond all words', 'Élan')"

var (
	words     = []string{"", "a", "ab", "abc", "b", "B", "é", "a long word to share", "a long word too"}
	documents = []string{
		`null`, `true`, `1`, `-2.5`, `"a"`, `""`, `[]`, `{}`, `[1, "a", null]`, `[[1], {"a": 2}]`, `{"a": 1}`, `{"a":1}`, `{"a": null}`,
		`{"b": "ab", "a": 2}`, `{"a": 0, "a": "\u00e9\n"}`, `{"ab": [1, 2], "b": {"a": false}}`, `{"a": {"b": [3]}, "": 10000000000000000000000}`,
	}
)

// samples holds the text of every literal of the classes that are not computed.
var samples = map[class][]string{
	edgeInteger: {"-9223372036854775808", "-9223372036854775807", "-2147483649", "-1", "0", "2147483648", "9007199254740993", "9223372036854775807"},
	edgeFloat:   {"NaN", "Infinity", "-Infinity", "0", "5e-324", "-1.7976931348623157e308", "0.1", "1e15", "9007199254740992"},
	edgeNumeric: {"0", "0.000001", "-0.000001", "1", "9223372036854.775808", "-9223372036854775809", "999999999999999999999999999999.999999"},
	instant: {
		"infinity", "-infinity", "0044-03-15 12:00+00 BC", "1969-12-31 23:59:59.999999+00", "2000-01-01 00:00+00",
		"2024-03-10 01:59:59-05", "2024-11-03 01:30-04", "2024-11-03 01:30-05", "9999-12-31 23:59:59+00",
	},
	clock: {"00:00", "00:00:00.000001", "01:30", "12:00", "23:59:59.999999", "24:00"},
	uuid: {
		"00000000-0000-0000-0000-000000000000", "00000000-0000-0000-0000-000000000001", "017f22e2-79b0-7cc3-98c4-dc0c0c07398f",
		"7fffffff-ffff-4fff-bfff-ffffffffffff", "80000000-0000-4000-8000-000000000000", "FFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFF",
	},
	bytea: {``, `\x00`, `\x0000`, `a`, `\x6100`, `\x80`, `\xff`, `a long word to share`, `a long word t\000\377`},
	enum:  {"sad", "ok", "", "happy beyond all words", "Élan"},
	jsonb: documents,
	json:  documents,

	integers: {"{}", "{NULL}", "{1}", "{-1}", "{1,2}", "{1,NULL}", "{2,1,2}", "{1,2,3,4}", "[0:1]={1,2}"},
	texts:    {`{}`, `{NULL}`, `{"NULL"}`, `{""}`, `{a}`, `{a,b}`, `{ab}`, `{a,NULL,é}`, `{"a long word too","b,\"{"}`},
	numerics: {"{}", "{NULL}", "{0.75}", "{-1.50,0.00}", "{10.50}", "{0.75,1.50}", "{{0.75,1.50}}", "{{0.75},{NULL}}"},
}

// literal returns one of a few values, so that equal ones are common.
func literal(r *rand.Rand, c class) string {
	if some, ok := samples[c]; ok {
		return "'" + some[r.IntN(len(some))] + "'::" + typeNames[c]
	}
	n := r.IntN(8) - 2
	switch c {
	case boolean:
		return fmt.Sprint(n%2 == 0)
	case integer:
		return fmt.Sprint(n)
	case float:
		return fmt.Sprintf("'%v'::float8", float64(n)/4)
	case numeric:
		return fmt.Sprintf("%.2f", float64(n)*0.75)
	case text:
		return "'" + words[r.IntN(len(words))] + "'"
	case date:
		return fmt.Sprintf("date '2024-%02d-%02d'", 1+r.IntN(2), 28+r.IntN(2))
	case timestamp:
		return fmt.Sprintf("timestamp '2024-%02d-%02d %02d:00'", 1+r.IntN(2), 28+r.IntN(2), 12*r.IntN(2))
	default:
		return fmt.Sprintf("interval '%d days'", n)
	}
}
