package survey

import (
	"strings"
	"testing"
)

// TestTypes gives a column's values, then its type and what it holds.
func TestTypes(t *testing.T) {
	for values, want := range map[string]string{
		"1|-2|0":                               "bigint 1|-2|0",
		"1| 2 |":                               "bigint 1|2|~",
		"1|007":                                "text 1|007",
		"+12,50|-3":                            "numeric 12.50|-3",
		"1|+49":                                "text 1|+49",
		"1|9223372036854775807":                "bigint 1|9223372036854775807",
		"1|9223372036854775808":                "numeric 1|9223372036854775808",
		"1.10|1.1|0.1000000000000000000000001": "numeric 1.10|1.1|0.1000000000000000000000001",
		"1.5|NaN|-inf":                         "numeric 1.5|NaN|-Infinity",
		"nan|inf":                              "text nan|inf",
		"1|12E3":                               "text 1|12E3",
		"1|1e-05":                              "numeric 1|0.00001",
		"1|0x1F":                               "text 1|0x1F",
		"1|1_000":                              "text 1|1_000",
		"1.|2.":                                "text 1.|2.",
		"1|n/a":                                "text 1|n/a",
		"1,5|1.5":                              "text 1,5|1.5",
		"1.234|1.234.567":                      "bigint 1234|1234567",
		"1,23,456.5":                           "numeric 123456.5",
		"555 123 456":                          "text 555 123 456",
		"555 123|1 234":                        "bigint 555123|1234",
		"192.168.100.200":                      "text 192.168.100.200",
		"1.2.10|1.2.11":                        "text 1.2.10|1.2.11",
		"TRUE|false":                           "boolean t|f",
		"yes|no":                               "text yes|no",
		"|":                                    "text ~|~",
		`1|""`:                                 "text 1|",
		`"1"|""`:                               "bigint 1|~",
		"2024-02-29|2023-02-29":                "text 2024-02-29|2023-02-29",
		"01.02.2024":                           "date 2024-02-01",
		"01/01/2024":                           "date 2024-01-01",
		"1/31/24|2/1/99":                       "date 2024-01-31|1999-02-01",
		"13/01/2024|01/13/2024":                "text 13/01/2024|01/13/2024",
		"2024-01-31|2024-01-31T10:00":          "timestamp 2024-01-31 00:00:00|2024-01-31 10:00:00",
		"1/31/2024 1:05 PM":                    "timestamp 2024-01-31 13:05:00",
		"Wed, 31 Jan 2024 10:00:00 GMT":        "timestamptz 2024-01-31 10:00:00+00",
		"2024-01-31T10:00:00Z|2024-07-01 12:00:00-0400": "timestamptz 2024-01-31 10:00:00+00|2024-07-01 16:00:00+00",
		"2024-01-31T10:00:00Z|2024-01-31T10:00:00":      "text 2024-01-31T10:00:00Z|2024-01-31T10:00:00",
		"2024-01-31 10:00:00.123456789":                 "text 2024-01-31 10:00:00.123456789",
		"2024-01-31 10:00:00.123456000":                 "timestamp 2024-01-31 10:00:00.123456",
		"2024-01-31 10:00:00 IST":                       "text 2024-01-31 10:00:00 IST",
		"2016-12-31 23:59:60":                           "text 2016-12-31 23:59:60",
		"9:05:00|23:00:00.5":                            "time 09:05:00|23:00:00.5",
		"2:10|3:00":                                     "text 2:10|3:00",
		"a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11":          "uuid a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11",
		"A0EEBC99-9C0B-4EF8-BB6D-6BB9BD380A11":          "text A0EEBC99-9C0B-4EF8-BB6D-6BB9BD380A11",
		`{"a": 1}`:                                      `text {"a": 1}`,
	} {
		t.Run(values, func(t *testing.T) {
			kind, held, _ := strings.Cut(want, " ")
			file := "k;v\nx;" + strings.ReplaceAll(values, "|", "\nx;")
			expect(t, loading{files: []string{file}}, "k text, v "+kind+" / x|"+strings.ReplaceAll(held, "|", " / x|"))
		})
	}
}

func TestAmbiguity(t *testing.T) {
	check(t, []example{
		{name: "day and month", file: "n,day\n1,01/01/2024\n2,01/02/2024\n", want: `ERROR file1, line 3, column day: the date "01/02/2024" is ambiguous...date-order`},
		{name: "in a table", table: "day date", file: "day\n01/02/2024\n", want: "ERROR line 2, column day...date-order"},
		{name: "in a column of text", table: "day text", file: "day\n01/02/2024\n", want: "01/02/2024"},
		{name: "among words", file: "day\n01/02/2024\nsoon\n", want: "day text / 01/02/2024 / soon"},
		{name: "in JSON", file: `{"day":"01/02/2024"}`, want: "ERROR line 1, column day...date-order"},
		{name: "order stated", options: "date-order=mdy", file: "day\n01/02/2024\n", want: "day date / 2024-01-02"},
		{name: "order contradicted", options: "date-order=mdy", file: "day\n01/02/2024\n13/02/2024\n", want: "ERROR line 3...in the order mdy"},
		{name: "order of another column", file: "a,b\n01/02/2024,13/02/2024\n", want: "a date, b date / 2024-02-01|2024-02-13"},
		{name: "year first or last", file: "day\n24/01/15\n", want: "ERROR date-order"},
		{name: "century", file: "born\n15-Mar-85\n15-Mar-65\n", want: "ERROR 1965 or 2065...first-year...line 3"},
		{name: "century stated", options: "first-year=1926", file: "born\n15-Mar-25\n15-Mar-65\n", want: "born date / 2025-03-15 / 1965-03-15"},
		{name: "a bank's dates", options: "date-order=dmy", file: "day\n02.01.24\n", want: "day date / 2024-01-02"},
		{name: "two orders", table: "day date", file: "day\n13/01/2024\n01/13/2024\n", want: "ERROR line 3...line 2...different orders"},
		{name: "serial number", table: "day date", file: "day\n45322\n", want: `ERROR "45322" is not a date`},
		{name: "a point", file: "k;n\nx;1.234\n", want: `ERROR line 2, column n: the number "1.234" is ambiguous...option decimal`},
		{name: "a comma", file: "k,n\nx,\"1,234\"\n", want: "ERROR option decimal"},
		{name: "a point between commas", file: "k,n\nx,1.234\n", want: "k text, n numeric / x|1.234"},
		{name: "mark stated", options: "decimal=comma", file: "k;n;m\nx;1.234;1,234\n", want: "k text, n bigint, m numeric / x|1234|1.234"},
		{name: "mark of another column", file: "n;m\n1.234;2,5\n", want: "n bigint, m numeric / 1234|2.5"},
		{name: "lists between commas", file: "k,n\nx,\"1,2\"\n", want: "k text, n text / x|1,2"},
		{name: "numbers between commas", table: "k text, n numeric", file: "k,n\nx,\"1,2\"\n", want: "x|1.2"},
		{name: "two marks", table: "n numeric, m int4", file: "n;m\n1,5;1\n1.5;2\n", want: "ERROR line 3...different decimal marks"},
		{name: "whole numbers", table: "n int4, m int4", file: "n,m\n12.0,1.2E+3\n", want: "12|1200"},
		{name: "not whole", table: "n int4", file: "n\n12.5\n", want: "ERROR invalid input syntax"},
		{name: "missing", table: "k text, n int4", file: "k,n\nx,1\ny,NA\n", want: "ERROR line 3, column n...option null to NA"},
		{name: "missing, stated", options: "null=NA", file: "k,n\nx,1\ny,NA\nz,\n", want: "k text, n bigint / x|1 / y|~ / z|~"},
		{name: "all in quotes", file: "\"k\",\"n\"\n\"\",\"1\"\n\"y\",\"\"\n", want: "k text, n bigint / ~|1 / y|~"},
	})
}

func TestJSONTypes(t *testing.T) {
	check(t, []example{
		{name: "scalars", file: `{"a":1,"b":12e3,"c":true,"d":"12","e":null,"f":1.234}`, want: "a bigint, b numeric, c boolean, d text, e text, f numeric / 1|12000|t|12|~|1.234"},
		{name: "nested", file: `[{"a":{"x":[1]},"b":[]},{"a":"s","b":2}]`, want: `a jsonb, b jsonb / {"x": [1]}|[] / "s"|2`},
		{name: "mixed", file: `{"a":1,"b":"2024-01-31"}{"a":"x","b":""}`, want: "a text, b text / 1|2024-01-31 / x|"},
		{name: "numbers have no other mark", options: "decimal=comma", file: `{"a":1.5,"b":1.000}`, want: "a numeric, b numeric / 1.5|1.000"},
		{name: "nor in a table", table: "a numeric, b int4, c numeric", file: `{"a":1.234,"b":1.000,"c":"1,5"}`, want: "1.234|1|1.5"},
		{name: "late key", file: "{\"a\":1}\n{\"b\":2}\n", want: "a bigint, b bigint / 1|~ / ~|2"},
		{name: "keys that differ in case", file: `{"a":1,"A":2}`, want: "a bigint, a_2 bigint / 1|2"},
		{name: "empty key", file: `{"":1}`, want: "column1 bigint / 1"},
		{name: "no keys", file: "[]", want: "ERROR no columns"},
		{name: "no objects", file: "[1,2]", want: "ERROR file1, line 1"},
		{name: "cut short", file: "{\"a\":1}\n{\"a\":", want: "ERROR file1, line 2"},
	})
}

func TestSeveralFiles(t *testing.T) {
	expect(t, loading{files: []string{"a,b\n1,x\n", strings.Repeat(",\n", headBytes) + "a,b\n2,y\n"}}, "ERROR file2: no table starts")
	expect(t, loading{files: []string{"", "a,b\n1,x\n", "\n"}}, "a bigint, b text / 1|x")
	expect(t, loading{files: []string{"a,b\n1,x\n", "2,y\n"}}, "ERROR file2: the file has no column in common")
	expect(t, loading{files: []string{"id,zip,n\n1,12345,1\n", "N;ZIP;note\n1,5;01234;x\n", `{"id":3,"n":null}`}},
		"id bigint, zip text, n numeric, note text / 1|12345|1| / |01234|1.5|x / 3||~|")
	expect(t, loading{files: []string{"day\n01/02/2024\n", "day\n13/02/2024\n"}}, "day date / 2024-02-01 / 2024-02-13")
	expect(t, loading{files: []string{"day\n13/02/2024\n", "day\n02/13/2024\n"}}, "day date / 2024-02-13 / 2024-02-13")
	expect(t, loading{files: []string{"day\n2024-01-31\n", "day\n01/02/2024\n"}}, "ERROR file2, line 2")
}

// TestLastLine puts the one value that matters far beyond a file's head.
func TestLastLine(t *testing.T) {
	const rows = 60_000
	filler := strings.Repeat("x", 30)
	for _, e := range []struct{ table, usual, last, want string }{
		{"", "1", "007", "k text, v text: 1, 007"},
		{"", "1", "12345678901234567890123", "k text, v numeric: 1, 12345678901234567890123"},
		{"", "1.234", "0,5", "k text, v numeric: 1234, 0.5"},
		{"", "01/02/2024", "01/13/2024", "k text, v date: 2024-01-02, 2024-01-13"},
		{"k text, v date", "01/02/2024", "13/01/2024", "k text, v date: 2024-02-01, 2024-01-13"},
		{"k text, v date", "2024-01-31", "01/02/2024", "line 60002"},
		{"k text, v date", "13/01/2024", "01/13/2024", "line 60002"},
		{"k text, v numeric", "1,5", "1.5", "line 60002"},
		{"k text, v numeric", "1", "1.234", "line 60002"},
		{"", "1", "1;2", "line 60002"},
	} {
		l := loading{table: e.table, files: []string{"k;v\n" + strings.Repeat(filler+";"+e.usual+"\n", rows) + "y;" + e.last}}
		if strings.HasPrefix(e.want, "line") {
			expect(t, l, "ERROR "+e.want)
			continue
		}
		result, err := l.survey(t)
		if err != nil {
			t.Fatal(err)
		}
		read, err := result.read()
		if err != nil {
			t.Fatal(err)
		}
		if got := result.definition() + ": " + read[0][1] + ", " + read[rows][1]; got != e.want {
			t.Errorf("%s and then %s: got %s, want %s", e.usual, e.last, got, e.want)
		}
	}
}
