package kafka

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/terrace/terrace/internal/catalog"
	"github.com/terrace/terrace/internal/feed"
	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/types"
)

// transcript is a sink that writes a line for each thing it is given. In a row, a dash
// is NULL, = Unchanged and ? Default.
type transcript struct {
	columns []catalog.Column
	lines   []string
}

func (s *transcript) Add(c feed.Changes) error {
	for row := range c.Batch.Rows {
		words := make([]string, len(s.columns))
		for i, v := range c.Batch.Columns {
			if words[i] = "-"; !v.IsNull(row) {
				words[i] = string(types.AppendText(nil, v.Value(row), s.columns[i].Type, time.UTC))
			}
		}
		for _, gap := range c.Gaps {
			if int(gap.Row) == row {
				words[gap.Column] = map[feed.Kind]string{feed.Unchanged: "=", feed.Default: "?"}[gap.Kind]
			}
		}
		s.lines = append(s.lines, []string{feed.Put: "put ", feed.Delete: "delete ", feed.Move: "put "}[c.Ops[row]]+strings.Join(words, "|"))
	}
	return nil
}

func (s *transcript) Truncate() error {
	s.lines = append(s.lines, "truncate")
	return nil
}

func (s *transcript) Reject(_ feed.Record, reason error) error {
	s.lines = append(s.lines, fmt.Sprintf("reject %s %v", pgerr.From(reason).Code, reason))
	return nil
}

// columnsOf returns the columns a, b and so on, of which the first are the key.
func columnsOf(keys int, kinds ...types.Type) (columns []catalog.Column, key []catalog.ColumnID) {
	for i, t := range kinds {
		columns = append(columns, catalog.Column{ID: catalog.ColumnID(i + 1), Name: string(rune('a' + i)), Type: t, NotNull: i < keys})
		if i < keys {
			key = append(key, catalog.ColumnID(i+1))
		}
	}
	return columns, key
}

// recordOf reads a value, or a key, " => " and a value. A dash is none.
func recordOf(text string) (r feed.Record) {
	if key, value, keyed := strings.Cut(text, " => "); keyed {
		r.Key, text = []byte(key), value
	}
	if text != "-" {
		r.Value = []byte(text)
	}
	return r
}

func transcribe(t testing.TB, f format, keys int, kinds []types.Type, texts ...string) []string {
	columns, key := columnsOf(keys, kinds...)
	sink := &transcript{columns: columns}
	d, err := newDecoder(sink, f, columns, key)
	must(t, err)
	var records []feed.Record
	for _, text := range texts {
		records = append(records, recordOf(text))
	}
	must(t, d.decode(records))
	return sink.lines
}

// matches compares lines, but only the start of a rejection.
func matches(got, want string) bool {
	return got == want || strings.HasPrefix(want, "reject") && strings.HasPrefix(got, want)
}

var (
	integer, text = types.Of(types.Int4), types.Of(types.Text)
	events        = format{debezium: true}
)

func TestRecords(t *testing.T) {
	for name, test := range map[string]struct {
		format format
		keys   int
		kinds  []types.Type
		// cases has a record, and then its lines parted by semicolons.
		cases []string
	}{
		"plain": {format{}, 1, []types.Type{integer, text, types.NumericType(4, 1)}, []string{
			`{"a":1,"b":"a long text with \"escapes\" é","c":1.25}`, `put 1|a long text with "escapes" é|1.3`,
			`{"a":"x"}`, `reject 22P02 column "a": invalid input syntax for type integer: "x"`,
			" {\n\"B\": null,\r\n \"a\": 2 }\n", "put 2|-|?",
			`{"a":3,"c":1000}`, `reject 22003 column "c"`,
			`{"a":4,"z":1}`, `reject 42703 key "z" matches no column`,
			`{"a":5,"b":"__debezium_unavailable_value","c":"2"}`, "put 5|__debezium_unavailable_value|2.0",
			`{"a":1}{"a":2}`, "reject 22P04 invalid JSON: expected the end of the data",
			`{"a":1`, "reject 22P04", `{"a":[1`, "reject 22P04", `{"b":"\`, "reject 22P04", ``, "reject 22P04", `null`, "reject 22P04", `[{"a":1}]`, "reject 22P04",
			"{\"b\":\"\xff\"}", "reject 22021", `{"b":"\u0000"}`, "reject 22P05",
			`7 => -`, "delete 7|-|-", `"8" => -`, "delete 8|-|-", `{"a":9,"c":"junk"} => -`, "delete 9|-|-",
			`-`, "reject 22000 the record deletes a row, and has no key",
			`{"b":"x"} => -`, `reject 22000 the record deletes a row, and has no value for column "a"`,
			`"1","b":"x" => -`, "reject 22P02", "\x00\x00\x00\x01 => -", "reject 22021", ` => -`, "reject 22P02",
		}},
		"text keys": {format{textKeys: true, ignoreUnknown: true}, 1, []types.Type{text}, []string{
			`"x" => -`, `delete "x"`, `{"a":1} => -`, `delete {"a":1}`, `{"a":"x","z":[1]}`, "put x", `{"z":1}`, "reject 22000 no key of the object",
		}},
		"two keys": {format{}, 2, []types.Type{integer, text}, []string{`{"b":"x","a":1} => -`, "delete 1|x", `1 => -`, "reject 22000 the record's key is no JSON object"}},
		"keyless":  {format{}, 0, []types.Type{integer}, []string{`1 => {"a":1}`, "put 1", `1 => -`, "reject 22000 the record changes a row by its key"}},
		"events": {events, 1, []types.Type{integer, types.Of(types.UUID), text}, []string{
			`{"a":1} => {"before":null,"after":{"a":1,"b":null,"c":"x"},"source":{"op":"d"},"op":"c"}`, "put 1|-|x",
			`{"op":"r","after":{"a":2}}`, "put 2|?|?",
			`{"a":1} => {"op":"u","before":null,"after":{"a":1,"b":null,"c":"__debezium_unavailable_value"}}`, "put 1|-|=",
			`{"a":1} => {"op":"d","before":{"a":1,"b":"","c":""},"after":null}`, "delete 1|-|-",
			`{"op":"d","before":{"a":2,"b":"","c":""}}`, "delete 2|-|-",
			`{"op":"t"}`, "truncate",
			`{"schema":{"type":"struct","fields":[{"type":"int32","field":"a"}]},"payload":{"a":3}} => -`, "delete 3|-|-",
			`{"schema":{"type":"int32"},"payload":4} => {"schema":null,"payload":null}`, "delete 4|-|-",
			`{"op":"u","before":{"a":5},"after":{"a":6,"b":null,"c":""}}`, "delete 5|-|-;put 6|-|",
			`{"op":"u","before":{"a":6},"after":{"a":6,"b":null,"c":"y"}}`, "put 6|-|y",
			`{"op":"u","before":{"a":6},"after":{"a":7,"b":"bad"}}`, `reject 22P02 column "b"`,
			`{"op":"d"}`, "reject 22000 the event has neither", `{"op":"c"}`, `reject 22P02 the event has no "after"`,
			`{"op":"m"}`, `reject 22P02 operation "m"`, `{"a":1}`, `reject 22P02 the value has no "op"`, `{"op":"c","after":"{}"}`, "reject 22P04",
			`{"schema":{"fields":7},"payload":{"op":"t"}}`, "reject 22P02 invalid schema", ` => -`, "reject 22P02",
		}},
		"keyless events": {events, 0, []types.Type{integer, text}, []string{
			`{"op":"u","before":{"a":1,"b":"x"},"after":{"a":1,"b":"y"}}`, "delete 1|x;put 1|y",
			`{"op":"d","before":{"a":1,"b":null}}`, "delete 1|-",
			`{"op":"u","after":{"a":1,"b":"y"}}`, "reject 22000 the event has neither",
			`{"op":"d","before":{"a":1,"b":"__debezium_unavailable_value"}}`, "reject 22000 the event has neither",
			`{"a":1} => {"op":"d","before":{"a":1,"b":""}}`, "reject 22000 the record changes a row by its key",
			`{"a":1} => {"op":"u","before":{"a":1,"b":""},"after":{"a":1,"b":"y"}}`, "reject 22000 the record changes a row by its key",
		}},
	} {
		t.Run(name, func(t *testing.T) {
			// So many rounds make several batches.
			var records, want []string
			for pair := range slices.Chunk(slices.Repeat(test.cases, 300), 2) {
				records, want = append(records, pair[0]), append(want, strings.Split(pair[1], ";")...)
			}
			got := transcribe(t, test.format, test.keys, test.kinds, records...)
			for i := range min(len(got), len(want)) {
				if !matches(got[i], want[i]) {
					t.Fatalf("line %d is %q, want %q", i, got[i], want[i])
				}
			}
			if len(got) != len(want) {
				t.Errorf("got %d lines, want %d", len(got), len(want))
			}
		})
	}
}

var wide = []types.Type{
	integer, text, types.NumericType(9, 2), types.Of(types.Timestamp), types.Of(types.Date), types.Of(types.Float8),
	types.Of(types.JSONB), types.Of(types.Bytea), types.Of(types.Interval), types.Of(types.Numeric).Array(),
}

const (
	plainOrder = `{"a":12345,"b":"a customer's name","c":123.45,"d":"2026-01-31 12:00:00","e":"2026-01-31","f":0.25}`
	orderEvent = `{"schema":{"type":"struct","fields":[{"type":"struct","fields":[{"field":"c","type":"bytes","name":"org.apache.kafka.connect.data.Decimal",` +
		`"parameters":{"scale":"2"}},{"field":"d","type":"int64","name":"io.debezium.time.MicroTimestamp"}],"field":"after"}]},"payload":{"before":null,` +
		`"after":{"a":12345,"b":"a customer's name","c":"MDk=","d":1529507596945104,"e":17702,"f":0.25},"source":{"version":"3.0.0.Final","connector":"postgresql",` +
		`"name":"shop","ts_ms":1559033904863,"snapshot":"false","db":"shop","schema":"public","table":"orders","txId":556,"lsn":46523128},"op":"c","ts_ms":1559033904961}}`
)

// FuzzDecode checks that a record comes to the same alone and among others, which it leaves as they are.
func FuzzDecode(f *testing.F) {
	for _, seed := range []string{
		plainOrder, orderEvent, `{"a":1} => -`, `"x" => -`, `{"op":"u","before":{"a":1},"after":{"a":2,"g":"[1]","h":"AP8=","i":5,"j":[{"scale":1,"value":"MDk="}]}}`,
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, record string) {
		if strings.Contains(strings.ToLower(record), "now") {
			t.Skip("its value may be the time")
		}
		for good, format := range map[string]format{plainOrder: {}, orderEvent: {debezium: true, sameTypes: true}} {
			for keys := range 2 {
				around, alone := transcribe(t, format, keys, wide, good), transcribe(t, format, keys, wide, record)
				got := transcribe(t, format, keys, wide, good, record, good)
				if len(alone) == 0 || strings.HasPrefix(alone[0], "reject XX") || !slices.Equal(got, slices.Concat(around, alone, around)) {
					t.Fatalf("alone: %q\namong others: %q", alone, got)
				}
			}
		}
	})
}

type discard struct{ sink }

func (discard) Add(feed.Changes) error { return nil }

// decoding returns a function that decodes some copies of a record.
func decoding(t testing.TB, record string, copies int) func() {
	columns, key := columnsOf(1, wide[:6]...)
	d, err := newDecoder(discard{}, format{debezium: record == orderEvent}, columns, key)
	must(t, err)
	records := slices.Repeat([]feed.Record{recordOf(record)}, copies)
	return func() { must(t, d.decode(records)) }
}

func TestValuesAllocateNothing(t *testing.T) {
	if testing.Short() {
		t.Skip("short runs have the race detector, under which more is allocated")
	}
	for _, record := range []string{plainOrder, orderEvent, "1 => -"} {
		if allocations := testing.AllocsPerRun(3, decoding(t, record, 2000)); allocations > 40 {
			t.Errorf("2000 of %.20s take %v allocations", record, allocations)
		}
	}
}

func BenchmarkDecode(b *testing.B) {
	for name, record := range map[string]string{"json": plainOrder, "debezium": orderEvent} {
		b.Run(name, func(b *testing.B) {
			const copies = 10000
			for decode := decoding(b, record, copies); b.Loop(); {
				decode()
			}
			b.ReportMetric(float64(b.N*copies)/b.Elapsed().Seconds(), "records/s")
		})
	}
}

func must(t testing.TB, err error) {
	if t.Helper(); err != nil {
		t.Fatal(err)
	}
}
