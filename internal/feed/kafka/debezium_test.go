package kafka

import (
	"slices"
	"strings"
	"testing"

	"github.com/terrace/terrace/internal/feed/kafka/debezium"
	"github.com/terrace/terrace/internal/types"
)

// event returns the creation of a row, with the schema of its one column unless that is empty.
func event(schema, value string) string {
	payload := `{"before":null,"after":{"a":` + value + `},"op":"c"}`
	if schema == "" {
		return payload
	}
	return `{"schema":{"type":"struct","fields":[{"type":"struct","fields":[{"field":"a",` + schema + `}],"field":"after"}]},"payload":` + payload + `}`
}

func TestEncodings(t *testing.T) {
	named := func(name string) string { return `"type":"int64","name":"io.debezium.time.` + name + `"` }
	decimal := func(scale string) string {
		return `"type":"bytes","name":"org.apache.kafka.connect.data.Decimal","parameters":{"scale":"` + scale + `"}`
	}
	stated := func(name string) format {
		e, err := debezium.ParseEncoding(name)
		must(t, err)
		return format{debezium: true, encodings: map[string]debezium.Encoding{"a": e}}
	}
	digits := func(kind types.Kind, n int) types.Type {
		precise, err := types.WithModifiers(kind, n)
		must(t, err)
		return precise
	}
	of, same := types.Of, format{debezium: true, sameTypes: true}
	numeric, stamp := of(types.Numeric), of(types.Timestamp)
	const unitless, unscaled = `reject 22P02 column "a": the number has no known unit`, `reject 22P02 column "a": the string may be a decimal`
	for _, test := range []struct {
		format              format
		column              types.Type
		schema, value, want string
	}{
		{events, numeric, decimal("2"), `"MDk="`, "123.45"},
		{events, numeric, decimal("2"), `"z8c="`, "-123.45"},
		{events, numeric, decimal("0"), `"AIA="`, "128"},
		{events, numeric, decimal("3"), `"\/w=="`, "-0.001"},
		{events, numeric, decimal("-2"), `"Bw=="`, "700"},
		{events, numeric, decimal("1"), `"gAAAAAAAAAAAAAAAAAAAAA=="`, "-17014118346046923173168730371588410572.8"},
		{events, numeric, decimal("2"), `"AQAAAAAAAAAAAAAAAAAAAAA="`, "3402823669209384634633746074317682114.56"},
		{events, numeric, decimal("2"), `1.50`, "1.50"},
		{events, numeric, decimal("2"), `""`, "reject 22003"},
		{events, numeric, decimal("2"), `"1.5"`, `reject 22P02 column "a": invalid base64`},
		{events, numeric, `"type":"string"`, `"1234"`, "1234"},
		{events, numeric, `"type":"struct","name":"io.debezium.data.VariableScaleDecimal"`, `{"scale":4,"value":"MDk="}`, "1.2345"},
		{events, numeric, "", `{"scale": 1, "value": "MDk="}`, "1234.5"},
		{events, numeric, "", `{"value":"MDk="}`, "reject 22P02"},
		{events, types.NumericType(9, 2), "", `"MDk="`, unscaled},
		{events, integer, "", `"1234"`, unscaled},
		{events, numeric, "", `"12.5"`, "12.5"},
		{events, of(types.Float8), "", `"Infinity"`, "Infinity"},
		{same, types.NumericType(9, 2), "", `"MDk="`, "123.45"},
		{same, numeric, "", `"MDk="`, unscaled},
		{stated("decimal 1"), numeric, "", `"MDk="`, "1234.5"},
		{stated("decimal 1"), numeric, decimal("2"), `"MDk="`, "123.45"},
		{stated("plain"), numeric, "", `"1234"`, "1234"},
		{events, numeric.Array(), `"type":"array","items":{` + decimal("2") + `}`, `["MDk=", null]`, "{123.45,NULL}"},

		{events, of(types.Date), named("Date"), "17702", "2018-06-20"},
		{events, of(types.Date), "", "-719163", "0001-12-31 BC"},
		{events, of(types.Date), "", "1529507596945", "reject 22008"},
		{events, of(types.Date), `"type":"int32"`, "20180620", unitless},
		{events, of(types.Date).Array(), "", "[0,1]", "{1970-01-01,1970-01-02}"},
		{events, stamp, named("Timestamp"), "1529507596945", "2018-06-20 15:13:16.945"},
		{events, stamp, named("MicroTimestamp"), "1529507596945104", "2018-06-20 15:13:16.945104"},
		{events, stamp, named("NanoTimestamp"), "1529507596945104600", "2018-06-20 15:13:16.945105"},
		{events, stamp, named("MicroTimestamp"), "-1", "1969-12-31 23:59:59.999999"},
		{events, stamp, named("Timestamp"), "9223372036825200000", "infinity"},
		{events, stamp, named("MicroTimestamp"), "-9223372036832400000", "-infinity"},
		{events, stamp, named("Timestamp"), "922337203682520000", "reject 22008"},
		{events, stamp, named("Timestamp"), "1.5", "reject 22P02"},
		{events, of(types.Int8), named("Timestamp"), "0", "reject 22P02"},
		{events, stamp, `"type":"int64","name":"org.apache.kafka.connect.data.Timestamp"`, "1000", "1970-01-01 00:00:01"},
		{events, stamp, "", "1529507596945104", unitless},
		{same, stamp, "", "1529507596945104", "2018-06-20 15:13:16.945104"},
		{same, digits(types.Timestamp, 3), "", "1529507596945", "2018-06-20 15:13:16.945"},
		{same, of(types.TimestampTZ), "", "1529507596945", unitless},
		{stated("nanoseconds"), of(types.TimestampTZ), "", "1000", "1970-01-01 00:00:00.000001+00"},
		{events, of(types.TimestampTZ), "", `"2018-06-20T15:13:16.945104Z"`, "2018-06-20 15:13:16.945104+00"},
		{events, of(types.TimestampTZ), "", `"-0043-03-15T00:00:00Z"`, "reject 22"},
		{events, of(types.Time), named("Time"), "3723004", "01:02:03.004"},
		{events, of(types.Time), named("MicroTime"), "86400000000", "24:00:00"},
		{events, of(types.Time), named("NanoTime"), "1000000000", "00:00:01"},
		{events, of(types.Time), named("MicroTime"), "-3600000000", "reject 22"},
		{same, of(types.Time), "", "1", "00:00:00.000001"},
		{same, digits(types.Time, 3), "", "1", unitless},
		{stated("milliseconds"), of(types.Time), "", "1", "00:00:00.001"},
		{events, of(types.Interval), named("MicroDuration"), "-90000000001", "-25:00:00.000001"},
		{events, of(types.Interval), "", "1500000", "00:00:01.5"},
		{events, of(types.Interval), `"type":"string","name":"io.debezium.time.Interval"`, `"P1Y2M3DT4H5M6.78S"`, "1 year 2 mons 3 days 04:05:06.78"},

		{events, of(types.Bytea), `"type":"bytes"`, `"AP8="`, `\x00ff`},
		{events, of(types.Bytea), "", `""`, `\x`},
		{events, of(types.Bytea), `"type":"string"`, `"00ff"`, "reject 22P02"},
		{stated("hex"), of(types.Bytea), `"type":"string"`, `"00ff"`, `\x00ff`},
		{events, of(types.Bytea).Array(), "", `["AP8="]`, `{"\\x00ff"}`},
		{events, of(types.JSONB), `"type":"string","name":"io.debezium.data.Json"`, `"{\"k\":[1]}"`, `{"k": [1]}`},
		{events, of(types.JSONB).Array(), "", `["{\"k\":1}"]`, `{"{\"k\": 1}"}`},
		{events, of(types.Bool), "", "true", "t"},

		{events, of(types.JSONB), "", `"__debezium_unavailable_value"`, "="},
		{events, of(types.JSONB), "", `"{\"__debezium_unavailable_value\":\"__debezium_unavailable_value\"}"`, "="},
		{events, of(types.Bytea), `"type":"bytes"`, `"X19kZWJleml1bV91bmF2YWlsYWJsZV92YWx1ZQ=="`, "="},
		{events, text.Array(), "", `[ "__debezium_unavailable_value" ]`, "="},
		{events, text.Array(), "", `["__debezium_unavailable_value","x"]`, "{__debezium_unavailable_value,x}"},
		{events, of(types.UUID).Array(), "", `["b68a35a7-17ad-35b3-af2a-ae46edb4545a"]`, "="},
		{events, integer.Array(), "", "[95,95,100,101,98,101,122,105,117,109,95,117,110,97,118,97,105,108,97,98,108,101,95,118,97,108,117,101]", "="},
	} {
		if !strings.HasPrefix(test.want, "reject") {
			test.want = "put " + test.want
		}
		// The second has the schema that the first has left.
		record := event(test.schema, test.value)
		if got := transcribe(t, test.format, 0, []types.Type{test.column}, record, record); !slices.EqualFunc(got, []string{test.want, test.want}, matches) {
			t.Errorf("%s into %s gives %q, want %q", record, test.column, got, test.want)
		}
	}
}

func TestSchemaChanges(t *testing.T) {
	milli, micro := event(`"type":"int64","name":"io.debezium.time.Timestamp"`, "1000"), event(`"type":"int64","name":"io.debezium.time.MicroTimestamp"`, "1000")
	got := transcribe(t, events, 0, []types.Type{types.Of(types.Timestamp)}, milli, micro, event("", "1000"), micro[:len(micro)-1]+`,"more":1}`, milli)
	if want := []string{"put 1970-01-01 00:00:01", "put 1970-01-01 00:00:00.001", "reject", "reject", "put 1970-01-01 00:00:01"}; !slices.EqualFunc(got, want, matches) {
		t.Errorf("got %q", got)
	}
}
