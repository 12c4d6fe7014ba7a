package function

import (
	"fmt"
	"strings"
	"testing"

	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/types"
)

func typesNamed(t *testing.T, names []string) []types.Type {
	t.Helper()
	list := make([]types.Type, len(names))
	for i, name := range names {
		list[i] = typeNamed(t, name)
	}
	return list
}

func outcome(result types.Type, err error) string {
	if err != nil {
		return fmt.Sprintf("%s %s", pgerr.From(err).Code, err)
	}
	return result.String()
}

func TestResolve(t *testing.T) {
	for call, want := range map[string]string{
		"+ int4 unknown":                "integer",
		"+ unknown unknown":             "42725 operator is not unique: unknown + unknown",
		"+ date unknown":                "42725 operator is not unique: date + unknown",
		"- date unknown":                "integer",
		"+ timestamptz unknown":         "timestamp with time zone",
		"* unknown interval":            "interval",
		"+ text int4":                   "42883 operator does not exist: text + integer",
		"- text":                        "42883 operator does not exist: - text",
		"|| int4 int4":                  "42883 operator does not exist: integer || integer",
		"|| unknown int4":               "text",
		"~~ varchar unknown":            "boolean",
		"to_ascii text":                 "0A000 function to_ascii(text) is not supported",
		"round unknown":                 "double precision",
		"round int4 int4":               "numeric",
		"round float8 int4":             "42883 function round(double precision, integer) does not exist",
		"date_trunc unknown date":       "timestamp with time zone",
		"date_trunc unknown unknown":    "42725 function date_trunc(unknown, unknown) is not unique",
		"length unknown":                "integer",
		"date timestamptz":              "date",
		"concat_ws varchar varchar":     "text",
		"greatest int4 numeric unknown": "numeric",
		"greatest bpchar(3) bpchar(3)":  "character(3)",
		"least int4 text":               "42804 LEAST types integer and text cannot be matched",
		"nothing":                       "42883 function nothing() does not exist",
	} {
		words := strings.Fields(call)
		args := typesNamed(t, words[1:])
		var result types.Type
		f, err := Resolve(words[0], args)
		if err == nil {
			result = f.ResultType(args)
		}
		if got := outcome(result, err); got != want {
			t.Errorf("%s: got %s, want %s", call, got, want)
		}
	}
}

func TestResolveAggregate(t *testing.T) {
	for call, want := range map[string]string{
		"count unknown": "bigint", "sum int4": "bigint", "sum int8": "numeric", "avg float4": "double precision",
		"min varchar(5)": "text", "max bpchar(5)": "character(5)", "max numeric(5,2)": "numeric", "min unknown": "text",
		"max bool":    "42883 function max(boolean) does not exist",
		"sum unknown": "42725 function sum(unknown) is not unique",
	} {
		words := strings.Fields(call)
		args := typesNamed(t, words[1:])
		var result types.Type
		f, err := ResolveAggregate(words[0], args)
		if err == nil {
			result = f.AggregateType(args)
		}
		if got := outcome(result, err); got != want {
			t.Errorf("%s: got %s, want %s", call, got, want)
		}
	}
}

func TestComparisonTypes(t *testing.T) {
	for operands, want := range map[string]string{
		"int4 int8": "int4 int8", "int4 numeric": "numeric numeric", "float4 numeric": "float4 float8",
		"float4 unknown": "float4 float4", "unknown unknown": "text text", "bpchar varchar": "bpchar bpchar",
		"timestamptz date": "timestamptz timestamptz", "int4 text": "", "varchar unknown": "varchar text",
	} {
		args := typesNamed(t, strings.Fields(operands))
		got := ""
		if left, right, err := ComparisonTypes("=", args[0], args[1]); err == nil {
			got = left.Kind.Name() + " " + right.Kind.Name()
		}
		if got != want {
			t.Errorf("%s: got %q, want %q", operands, got, want)
		}
	}
}

func TestCastContexts(t *testing.T) {
	for pair, least := range map[string]Context{
		"int4 numeric": Implicit, "numeric float4": Implicit, "text bpchar(2)": Implicit, "date timestamptz": Implicit,
		"int8 int4": Assignment, "float8 numeric": Assignment, "date text": Assignment, "timestamptz date": Assignment,
		"text int4": Explicit, "int4 bool": Explicit, "int8 bool": never, "date interval": never,
	} {
		args := typesNamed(t, strings.Fields(pair))
		for context := Implicit; context <= Explicit; context++ {
			if _, ok := Cast(args[0], args[1], context); ok != (context >= least) {
				t.Errorf("%s in context %d: allowed is %t", pair, context, ok)
			}
		}
	}
}
