package ingest

import (
	"fmt"
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"

	"github.com/terrace/terrace/internal/ingest/spelling"
	"github.com/terrace/terrace/internal/types"
)

const loose = csv + ", loose"

var looseCases = []readCase{
	{loose, "", ""},
	{loose, "\ufeff1,a\r\n2,b\n3,c\r4,\"d\r\ne\"\r", "1:1|a 2:2|b 3:3|c 5:4|d\r\ne"},
	{loose, "\xff\xfe1\x00,\x00\xe9\x00\n\x00", "1:1|é"},
	{loose, "\xff\xfe1\x00,\x00\n\x002\x00,\x00\x00\xd8\n\x00", `22P05 invalid byte sequence for encoding "UTF-16"; COPY t, line 2`},
	{loose + ", encoding 'utf-16le'", "1\x00,\x00a", `22P05 invalid byte sequence for encoding "utf-16le"; COPY t, line 1`},
	{loose, "1,\ufffd\n", "1:1|\ufffd"},
	{loose, "1,5\" nail\n2,a \"b\"\n3,\"\"\"c\"\"\" \n4,\"\"\n5,\n", `1:1|5" nail 2:2|a "b" 3:3|"c" 4:4| 5:5|NULL`},
	{loose, "1,a,\n2,b,, ,\"\"\n", "1:1|a 2:2|b"},
	{loose, "1,a,,x\n", `22P04 extra data after last expected column; COPY t, line 1: "1,a,,x"`},
	{loose, "1,a\n\n", `22P04 missing data for column "b"; COPY t, line 2: ""`},
	{loose, "1,a\n2,\"b\"c\n", `22P04 unexpected text after a closing quote; COPY t, line 2: "2,"b"c"`},
	{loose, "1,a\n2,\"b\n", "22P04 unterminated CSV quoted field; COPY t, line 2: \"2,\"b\n\""},
	{loose, "1,a\r2,\xe9\r", `22021 invalid byte sequence for encoding "UTF8": 0xe9 0x0d; COPY t, line 2`},
	{loose, "\ufeff1,\xff", `22021 invalid byte sequence for encoding "UTF8": 0xff; COPY t, line 1`},
	{loose + `, escape '\'`, "1,\"a\\\"\n\\\\\"\n2,\\\n", "2:1|a\"\n\\ 3:2|\\"},
	{loose + ", quote '', delimiter '\t'", "1\t\"a\n2\tb\"\n", `1:1|"a 2:2|b"`},
	{loose + ", skip 2, header", "a \"title\r\n\rx,\"y\nz\"\n1,a\n", "5:1|a"},
	{loose + ", skip 5", "1,a\n", ""},
	{csv + ", skip_empty", "\n1,a\n \t\n,\n\"\",\"\"\r\r\n,b\n,,,\n", "2:1|a 7:NULL|b"},
	{csv + ", ragged", "1\n2,b\n\n", "1:1|NULL 2:2|b 3:NULL|NULL"},
	{csv + ", trim", " 1 , \" a,\n\" \n2,  b c\t\n3, \n", "2:1| a,\n 3:2|b c 4:3|NULL"},
	{csv + ", ignore_fields '[1, 3]', force_null (b)", "x,1,y,a\nx,2,y,\"\"\nx,z,y,c\n", `22P02 invalid input syntax for type integer: "z"; COPY t, line 3, column a: "z"`},
	{csv + ", ignore_fields '[1, 4]', force_null (b)", "x,1,a,y\nx,2,\"\"\n", "1:1|a 2:2|NULL"},
	{csv + `, delimiter ';', spellings '{"a": "whole comma"}'`, "1.234;a\n7;b\n ;c\n", "1:1234|a 2:7|b 3:NULL|c"},
	{csv + ", encoding 'WIN1252'", "1,\x80\n", "1:1|€"},
	{csv + ", encoding 'latin1'", "1,\xe9\x80\n", "1:1|é\u0080"},
	{csv + ", encoding 'shift_jis'", "1,\x95\x5c\n2,\xff\n", `22P05 invalid byte sequence for encoding "shift_jis"; COPY t, line 2`},
}

func TestSpellingErrorQuotesTheFile(t *testing.T) {
	f := mustFormat(t, "FROM STDIN", csv+`, spellings '{"d": "date"}'`, []Column{{Name: "d", Type: types.Of(types.Date)}})
	if got, want := readAll(strings.NewReader("2024-01-02\n31.1.2024\n"), f, blockSize), "1:2024-01-02 2:2024-01-31"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
	got := readAll(strings.NewReader("2024-01-02\n1/2/2024\n"), f, blockSize)
	if !strings.HasSuffix(got, `; COPY t, line 2, column d: "1/2/2024"`) {
		t.Errorf("got %q", got)
	}
}

func TestOptionsSurviveTheirSQL(t *testing.T) {
	spellings := map[string]spelling.Spelling{"a": {Kind: spelling.Number, Mark: spelling.Comma}}
	for _, want := range []Options{
		{Delimiter: '\t', Null: `\N`},
		{Syntax: CSVSyntax, Delimiter: '\t', Loose: true},
		{
			Syntax: CSVSyntax, Compression: Gzip, Encoding: "latin1", Skip: 3, Delimiter: ';', Quote: '\'', Escape: '\\', Null: "NA",
			Header: true, Loose: true, SkipEmpty: true, Ragged: true, Trim: true, IgnoreFields: []int{2}, Spellings: spellings,
		},
		{Syntax: JSONSyntax, Compression: Zstd, Delimiter: '\t', Null: `\N`, Keys: []string{"", `it's "b"\`}, IgnoreUnknown: true},
	} {
		if got := mustFormat(t, "FROM STDIN", want.SQL(), pair).Options; !reflect.DeepEqual(got, want) {
			t.Errorf("%s:\n got %+v\nwant %+v", want.SQL(), got, want)
		}
	}
}

func TestRowsSurviveAnyWayOfSaving(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 4))
	pick := func(choices ...string) string { return choices[r.IntN(len(choices))] }
	for range 40 {
		var file strings.Builder
		var want []string
		line := 0
		for row := range 1 + r.IntN(1500) {
			if r.IntN(20) == 0 {
				file.WriteString(pick(" ", ",", ",,") + "\r\n")
				line++
			}
			value := "v"
			for range r.IntN(4) {
				value += pick("abc", "é", " ", "0123456789", "x", "y", ",", `"`, "\n")
			}
			written := value
			if strings.ContainsAny(value, ",\n") || r.IntN(3) == 0 {
				written = `"` + strings.ReplaceAll(value, `"`, `""`) + `"`
			}
			fmt.Fprintf(&file, "%d,%s%s%s", row, written, pick("", "", ","), pick("\n", "\r\n", "\r"))
			line += 1 + strings.Count(value, "\n")
			want = append(want, fmt.Sprintf("%d:%d|%s", line, row, value))
		}
		f := mustFormat(t, "FROM STDIN", csv+", skip_empty", pair)
		if got := readAll(strings.NewReader(file.String()), f, 1+r.IntN(40_000)); got != strings.Join(want, " ") {
			t.Fatalf("%q\n got %q", file.String(), got)
		}
	}
}
