package ingest

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/terrace/terrace/internal/types"
)

const (
	ndjson  = "format ndjson"
	jsonOpt = "format json"
)

var objectCases = []readCase{
	{ndjson, "", ""},
	{ndjson, "\ufeff{\"a\":1,\"b\":\"x\"}\r\n\n { \"B\" : \"\\u00e9\\n\\\"\" , \"\\u0061\":-2 } \n{}\n{\"b\":null}", "1:1|x 3:-2|é\n\" 4:NULL|NULL 5:NULL|NULL"},
	{ndjson, `{"a":"7","b":1.50}` + "\n" + `{"b":{"k": [1,"}"]}}` + "\n" + `{"b":true}`, `1:7|1.50 2:NULL|{"k": [1,"}"]} 3:NULL|true`},
	{ndjson, "{}\n{\"a\":1.5}", `22P02 invalid input syntax for type integer: "1.5"; COPY t, line 2, column a: "1.5"`},
	{ndjson, "{}\n{\"c\":1}", `42703 key "c" matches no column; COPY t, line 2: "{"c":1}"`},
	{ndjson, `{"a":1,"A":2}`, `22P04 column "a" has more than one key in an object; COPY t, line 1: "{"a":1,"A":2}"`},
	{ndjson, `{"a":01}`, `22P04 invalid JSON: expected "," or "}"; COPY t, line 1: "{"a":01}"`},
	{ndjson, `{"a":1,}`, `22P04 invalid JSON: expected a key in double quotes; COPY t, line 1: "{"a":1,}"`},
	{ndjson, "{\"a\":\n1}", `22P04 invalid JSON: expected a value; COPY t, line 1: "{"a":"`},
	{ndjson, `{"b":"\x"}`, `22P04 invalid JSON: expected a valid escape; COPY t, line 1: "{"b":"\x"}"`},
	{ndjson, `{"b":"\u0000"}`, `22P05 unsupported Unicode escape sequence; COPY t, line 1, column b: ""\u0000""`},
	{ndjson, `{"b":[1,]}`, `22P02 invalid input syntax for type json; COPY t, line 1, column b: "[1,]"`},
	{ndjson, "{} {}", `22P04 invalid JSON: expected the end of the line; COPY t, line 1: "{} {}"`},
	{ndjson, "[{}]", `22P04 invalid JSON: expected an object; COPY t, line 1: "[{}]"`},
	{ndjson, "{}\n{\"b\":\"\xff\"}", `22021 invalid byte sequence for encoding "UTF8": 0xff; COPY t, line 2`},
	{ndjson + `, keys '["N", "n"]', ignore_unknown`, `{"n":"x","N":1,"a":[2]}`, "1:1|x"},
	{ndjson + `, keys '["Ab", "aB"]'`, `{"ab":1}`, `42702 key "ab" matches more than one column; COPY t, line 1: "{"ab":1}"`},
	{ndjson + `, spellings '{"a": "whole comma"}'`, "{\"a\":\"1.000\"}\n{\"a\":\"\"}\n{\"a\":2.000}", "1:1000|NULL 2:NULL|NULL 3:2|NULL"},
	{jsonOpt, " [ ] ", ""},
	{jsonOpt, `[{"a":1,"b":"}\\"},{"a":2,"b":"\"{"}]`, `1:1|}\ 1:2|"{`},
	{jsonOpt, "[\r\n {\r\n  \"a\": 1\r\n },\r\n {\"b\": [\n]}\n]\n", "4:1|NULL 6:NULL|[\n]"},
	{jsonOpt, "{\n\"a\":1}\n{\"a\":2}{\"a\":3}", "2:1|NULL 3:2|NULL 3:3|NULL"},
	{jsonOpt, "[{},\n{\"a\":\"x\",\n\"b\":1}]", `22P02 invalid input syntax for type integer: "x"; COPY t, line 2, column a: "x"`},
	{jsonOpt, "[{}\n", `22P04 invalid JSON: expected "," or "]"; COPY t, line 2: ""`},
	{jsonOpt, "[{},\n]", `22P04 invalid JSON: expected an object; COPY t, line 2: "]"`},
	{jsonOpt, "[{}]\n[{}]", `22P04 invalid JSON: expected the end of the data; COPY t, line 2: "[{}]"`},
	{jsonOpt, "[1]", `22P04 invalid JSON: expected an object; COPY t, line 1: "[1]"`},
}

func TestNestedValues(t *testing.T) {
	for _, c := range []struct {
		t           types.Type
		value, want string
	}{
		{types.Of(types.JSONB), `{"b": 1.0,"a":[]}`, `{"a": [], "b": 1.0}`},
		{types.Of(types.JSONB), `"a\tb"`, `"a\tb"`},
		{types.Of(types.JSON), `[1,  2]`, `[1,  2]`},
		{types.Of(types.Int4).Array(), `[[1,null],[3,4]]`, `{{1,NULL},{3,4}}`},
		{types.Of(types.Text).Array(), `["a\"\\","NULL",{"k":1}]`, `{"a\"\\","NULL","{\"k\":1}"}`},
		{types.Of(types.Numeric), `123456789012345678901234567890.10`, `123456789012345678901234567890.10`},
		{types.Of(types.Int8), `9007199254740993`, `9007199254740993`},
		{types.Of(types.Float8), `-Infinity`, `-Infinity`},
	} {
		f := mustFormat(t, "FROM STDIN", ndjson, []Column{{Name: "v", Type: c.t}})
		if got := readAll(strings.NewReader(`{"v":`+c.value+`}`), f, blockSize); got != "1:"+c.want {
			t.Errorf("%s as %s: got %s, want %s", c.value, c.t, got, c.want)
		}
	}
}

func TestSparseRowsTakeBoundedMemory(t *testing.T) {
	const rows = 30_000
	columns := make([]Column, 200)
	for i := range columns {
		columns[i] = Column{Name: fmt.Sprint("c", i), Type: types.Of(types.Int4)}
	}
	r := NewReader(strings.NewReader(strings.Repeat("{}\n", rows)), mustFormat(t, "FROM STDIN", ndjson, columns), nil, 0)
	defer r.Close()
	for read := 0; read < rows; {
		batch, err := r.Next()
		if batch == nil {
			t.Fatalf("after %d rows: %v", read, err)
		}
		if read += batch.Rows; r.Line(batch.Rows-1) != int64(read) || len(r.blocks.current.batches) > 3 {
			t.Fatalf("row %d is on line %d, in %d batches", read, r.Line(batch.Rows-1), len(r.blocks.current.batches))
		}
	}
}

func FuzzObjectsAreValidJSON(f *testing.F) {
	for _, c := range objectCases {
		f.Add(c.input)
	}
	f.Fuzz(func(t *testing.T, input string) {
		// Python's words are accepted, and some valid escapes are no text.
		if strings.ContainsAny(input, "NI") || strings.Contains(input, `\u`) || !utf8.ValidString(input) {
			return
		}
		input = "[" + input + "]"
		var elements []json.RawMessage
		valid := json.Unmarshal([]byte(input), &elements) == nil
		for _, element := range elements {
			valid = valid && element[0] == '{'
		}
		if err := scanThrough([]byte(input), &Format{Options: Options{Syntax: JSONSyntax}}); (err == nil) != valid {
			t.Errorf("valid is %v, and the error %v", valid, err)
		}
	})
}

func TestWriteObjects(t *testing.T) {
	columns := []Column{{Name: `"n"`, Type: types.Of(types.Numeric)}, {Name: "j", Type: types.Of(types.JSON)}}
	const rows = "1.50\t[1,\\n2]\nNaN\t\\N\n"
	const first, second = `{"\"n\"":1.50,"j":[1, 2]}` + "\n", `{"\"n\"":"NaN","j":null}` + "\n"
	for _, c := range []readCase{
		{ndjson, rows, first + second}, {ndjson, "", ""}, {jsonOpt, rows, "[" + first + "," + second + "]\n"}, {jsonOpt, "", "[]\n"},
	} {
		var got strings.Builder
		convert(t, &got, mustFormat(t, "TO STDOUT", c.options, columns), strings.NewReader(c.input), mustFormat(t, "FROM STDIN", text, columns), blockSize)
		if got.String() != c.want {
			t.Errorf("%s:\n got %q\nwant %q", c.options, got.String(), c.want)
		}
	}
}
