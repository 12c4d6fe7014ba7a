package ingest

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/sql/parse"
	"github.com/terrace/terrace/internal/types"
)

var pair = []Column{{Name: "a", Type: types.Of(types.Int4)}, {Name: "b", Type: types.Of(types.Text)}}

func formatOf(direction, options string, columns []Column) (*Format, error) {
	statement, err := parse.Parse("COPY t "+direction+" ("+options+")", 0)
	if err != nil {
		return nil, err
	}
	return CopyFormat(statement.(*parse.Copy), columns)
}

func mustFormat(t testing.TB, direction, options string, columns []Column) *Format {
	t.Helper()
	f, err := formatOf(direction, options, columns)
	if err != nil {
		t.Fatal(err)
	}
	return f
}

// readAll returns each row as line:value|value, or else the error.
func readAll(src io.Reader, f *Format, size int) string {
	r := NewReader(src, f, nil, 0)
	defer r.Close()
	r.blocks.cutter.blockSize = size
	var rows []string
	for {
		batch, err := r.Next()
		if err != nil {
			e := pgerr.From(err)
			return fmt.Sprintf("%s %s; %s", e.Code, e.Message, e.Where)
		}
		if batch == nil {
			return strings.Join(rows, " ")
		}
		for row := range batch.Rows {
			var values []string
			for i, v := range batch.Columns {
				text := "NULL"
				if !v.IsNull(row) {
					text = string(types.AppendText(nil, v.Value(row), f.columns[i].Type, nil))
				}
				values = append(values, text)
			}
			rows = append(rows, fmt.Sprintf("%d:%s", r.Line(row), strings.Join(values, "|")))
		}
	}
}

const (
	text      = "format text"
	csv       = "format csv"
	binaryOpt = "format binary"
	header    = binarySignature + "\x00\x00\x00\x00\x00\x00\x00\x00"
	tuple     = "\x00\x02\x00\x00\x00\x04\x00\x00\x00\x07\x00\x00\x00\x01x"
)

type readCase struct{ options, input, want string }

var readCases = slices.Concat(postgresCases, looseCases, objectCases)

var postgresCases = []readCase{
	{text, "", ""},
	{text, "1\ta\n2\t\n\\N\t\\N", "1:1|a 2:2| 3:NULL|NULL"},
	{text, "1\ta\r\n2\tb\r\n", "1:1|a 2:2|b"},
	{text, "1\ta\r2\tb\r", "1:1|a 2:2|b"},
	{text, "1\t\\t\\\\\\101\\x42\\xg\\q\\\t\\\nz\n2\t\\\\N\\\\\n3\tx\\", "1:1|\t\\ABxgq\t\nz 2:2|\\N\\ 3:3|x"},
	{text, "1\ta\n\\.\nnot read\xff", "1:1|a"},
	{text, "1\ta\n\\.", "22P04 end-of-copy marker is not alone on its line; COPY t, line 2"},
	{text, "1\ta\\.\n", "22P04 end-of-copy marker is not alone on its line; COPY t, line 1"},
	{text, "1\ta\r\n\\.\n", "22P04 end-of-copy marker does not match previous newline style; COPY t, line 2"},
	{text, "1\ta\n2\tb\r\n", "22P04 literal carriage return found in data; COPY t, line 2"},
	{text, "1\ta\r\n2\tb\n", "22P04 literal newline found in data; COPY t, line 2"},
	{text, "1\ta\n2\n", `22P04 missing data for column "b"; COPY t, line 2: "2"`},
	{text, "1\ta\tb\n", "22P04 extra data after last expected column; COPY t, line 1: \"1\ta\tb\""},
	{text, "1,a\n", `22P02 invalid input syntax for type integer: "1,a"; COPY t, line 1, column a: "1,a"`},
	{text, "1\ta\n2\t\xe2\x28\xa1\n", `22021 invalid byte sequence for encoding "UTF8": 0xe2 0x28 0xa1; COPY t, line 2`},
	{text, "1\t\x00\n", `22021 invalid byte sequence for encoding "UTF8": 0x00; COPY t, line 1`},
	{text, "1\t\\xff\n", "22021 invalid byte sequence for encoding \"UTF8\": 0xff; COPY t, line 1: \"1\t\\xff\""},
	{"delimiter '|', null 'nil', header", "any\nnil|a\\|b\n", "2:NULL|a|b"},
	{csv, "1,\n,\"\"\n\"3\",\"a,\"\"b\"\"\"\n4,x\"y,\"z\n5,\\.", `1:1|NULL 2:NULL| 3:3|a,"b" 4:4|xy,z 5:5|\.`},
	{csv, "1,a\n2,\"b\nc\"\n3,d\n", "1:1|a 3:2|b\nc 4:3|d"},
	{csv, "1,\"a\n", "22P04 unterminated CSV quoted field; COPY t, line 1: \"1,\"a\n\""},
	{csv, "1,a\n2,b\r\n", "22P04 unquoted carriage return found in data; COPY t, line 2"},
	{csv + `, quote '''', escape '\'`, `1,'a\'b\\c\d'` + "\n2,\\\n", `1:1|a'b\c\d 2:2|\`},
	{csv + ", force_not_null (b)", "1,\n", "1:1|"},
	{csv + ", force_null *", `"",""`, "1:NULL|NULL"},
	{csv + ", force_null (b), force_not_null (b)", "1,\n2,\"\"\n", "1:1| 2:2|NULL"},
	{csv + ", header match", "a,\"b\"\n1,x\n", "2:1|x"},
	{csv + ", header", "a,\"b\n1,x\n", "22P04 unterminated CSV quoted field; COPY t, line 1: \"a,\"b\n1,x\n\""},
	{csv + ", header match", "a\n", `22P04 wrong number of fields in header line: got 1, expected 2; COPY t, line 1: "a"`},
	{csv + ", header match", "a,c\n", `22P04 column name mismatch in header line field 2: got "c", expected "b"; COPY t, line 1: "a,c"`},
	{binaryOpt, header + tuple + "\x00\x02\xff\xff\xff\xff\x00\x00\x00\x00" + binaryTrailer, "1:7|x 2:NULL|"},
	{binaryOpt, header + tuple, "1:7|x"},
	{binaryOpt, "1,a\n", "22P04 COPY file signature not recognized; "},
	{binaryOpt, header + "\x00\x03", "22P04 row field count is 3, expected 2; COPY t, line 1"},
	{binaryOpt, header + tuple + tuple[:9], "22P04 unexpected EOF in COPY data; COPY t, line 2"},
	{binaryOpt, header + binaryTrailer + "x", "22P04 received copy data after EOF marker; COPY t, line 1"},
	{binaryOpt, header + tuple[:14] + "\xff", `22021 invalid byte sequence for encoding "UTF8": 0xff; COPY t, line 1, column b`},
}

// sameResult allows for errors that quote only as far as their block goes: those
// of JSON, and the bytes after one that is not UTF-8.
func sameResult(f *Format, one, other string) bool {
	unquoted := func(result string) string {
		message, where, _ := strings.Cut(result, "; COPY t")
		if strings.HasPrefix(message, "22021") {
			message = "22021"
		}
		if f.Syntax == JSONSyntax {
			where, _, _ = strings.Cut(where, ":")
		}
		return message + where
	}
	return unquoted(one) == unquoted(other)
}

func TestRead(t *testing.T) {
	for _, c := range readCases {
		f := mustFormat(t, "FROM STDIN", c.options, pair)
		for _, size := range []int{blockSize, 7, 1} {
			src := strings.NewReader(c.input)
			got := readAll(iotest.OneByteReader(src), f, size)
			if got != c.want && (size == blockSize || !sameResult(f, got, c.want)) {
				t.Errorf("%s in blocks of %d: %q\n got %q\nwant %q", c.options, size, c.input, got, c.want)
			}
			if !strings.Contains(c.want, ";") && src.Len() > 0 {
				t.Errorf("%s: %q was not read to its end", c.options, c.input)
			}
		}
	}
}

func FuzzBlockSizeChangesNothing(f *testing.F) {
	for i, c := range readCases {
		f.Add(uint8(i), uint8(3), c.input)
	}
	f.Fuzz(func(t *testing.T, options, size uint8, input string) {
		format := mustFormat(t, "FROM STDIN", readCases[int(options)%len(readCases)].options, pair)
		whole := readAll(strings.NewReader(input), format, blockSize)
		cut := readAll(strings.NewReader(input), format, int(size)+1)
		if !sameResult(format, whole, cut) || strings.HasPrefix(whole, "XX000") {
			t.Errorf("whole: %q\ncut:   %q", whole, cut)
		}
	})
}

func TestFirstErrorWins(t *testing.T) {
	columns := []Column{pair[0], {Name: "n", Type: types.NumericType(3, 1)}}
	input := strings.Repeat("1,2.5\n", 200_000) + "1,100\nx,1\n" + strings.Repeat("y\n", 300_000)
	got := readAll(strings.NewReader(input), mustFormat(t, "FROM STDIN", csv, columns), blockSize)
	if want := `22003 numeric field overflow; COPY t, line 200001, column n: "100"`; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestLineLimit(t *testing.T) {
	src := io.MultiReader(strings.NewReader("1,a\n2,\""), bytes.NewReader(make([]byte, MaxLine)))
	got := readAll(src, mustFormat(t, "FROM STDIN", csv, pair), blockSize)
	if want := "54000 COPY line exceeds the limit of 67108864 bytes; COPY t, line 2"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestSourceErrorAfterEndMarker(t *testing.T) {
	failure := errors.New("gave up")
	src := io.MultiReader(strings.NewReader("\\.\n"+strings.Repeat("x\n", 100)), iotest.ErrReader(failure))
	if got := readAll(src, mustFormat(t, "FROM STDIN", text, pair), 4); !strings.Contains(got, failure.Error()) {
		t.Errorf("got %q", got)
	}
}

func TestBadOptions(t *testing.T) {
	for options, want := range map[string]string{
		"format xml":                        `22023 COPY format "xml" not recognized`,
		"header, header":                    "42601 conflicting or redundant options",
		"foo 1":                             `42601 option "foo" not recognized`,
		"delimiter":                         "42601 delimiter requires a parameter",
		"delimiter 'ab'":                    "0A000 COPY delimiter must be a single one-byte character",
		"delimiter 'a'":                     `22023 COPY delimiter cannot be "a"`,
		"quote 'x'":                         "0A000 COPY QUOTE requires CSV mode",
		"header 2":                          `42601 header requires a Boolean value or "match"`,
		"on_error ignore":                   "0A000 COPY option ON_ERROR ignore is not supported",
		"encoding 'runes'":                  `22023 argument to option "encoding" must be a valid encoding name`,
		csv + ", quote ','":                 "22023 COPY delimiter and quote must be different",
		csv + ", null 'a,b'":                "22023 COPY delimiter character must not appear in the NULL specification",
		csv + ", force_quote *":             "0A000 COPY FORCE_QUOTE cannot be used with COPY FROM",
		csv + ", force_null (a, a)":         `42701 column "a" specified more than once`,
		csv + ", force_not_null (other)":    `42P10 FORCE_NOT_NULL column "other" not referenced by COPY`,
		csv + ", quote ''":                  "0A000 COPY quote must be a single one-byte character",
		"loose":                             "0A000 cannot specify LOOSE in TEXT mode",
		"compression xz":                    `22023 COPY compression "xz" not recognized`,
		"skip -1":                           `22023 argument to option "skip" must be a number of lines`,
		csv + ", ignore_fields '[4]'":       "22023 COPY IGNORE_FIELDS must list different fields from 1 to 3",
		csv + `, spellings '{"c": "date"}'`: `42P10 SPELLINGS column "c" not referenced by COPY`,
		ndjson + ", header":                 "0A000 cannot specify HEADER in NDJSON mode",
		ndjson + `, keys '["a"]'`:           "22023 COPY KEYS must list 2 keys, one for each column",
		binaryOpt + ", null ''":             "42601 cannot specify NULL in BINARY mode",
	} {
		_, err := formatOf("FROM STDIN", options, pair)
		if err == nil || string(pgerr.From(err).Code)+" "+err.Error() != want {
			t.Errorf("%s: got %v, want %s", options, err, want)
		}
	}
}
