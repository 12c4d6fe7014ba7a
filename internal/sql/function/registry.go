package function

import (
	"cmp"
	"slices"
	"strings"

	"github.com/terrace/terrace/internal/types"
	"github.com/terrace/terrace/internal/vector"
)

// registry holds the overloads of every function and operator by name.
var registry = index(
	family("Numbers", arithmeticFunctions(), floatFunctions(), numericFunctions(), trigonometricFunctions(),
		bitwiseFunctions(), divisorFunctions(), bucketFunctions(), randomFunctions()),
	family("Text", quoteFunctions(), textFunctions(), sliceFunctions(), likeFunctions(), letterFunctions(), identifierFunctions()),
	family("Regular expressions", regexpFunctions(), searchFunctions()),
	family("Dates and times", datetimeFunctions(), truncFunctions(), extractFunctions(), clockFunctions(), timeFunctions(),
		calendarFunctions(), overlapsFunctions()),
	family("Formatting", pictureFunctions()),
	family("Any type", extremeFunctions(), recordFunctions()),
	family("Session", sessionFunctions()),
	family("Advisory locks", advisoryFunctions()),
	family("Sequences", sequenceFunctions()),
	family("Series", seriesFunctions()),
	family("Arrays", arrayFunctions()),
	family("Bytes", byteaFunctions()),
	family("UUIDs", uuidFunctions()),
	family("Enums", enumFunctions()),
	family("JSON", jsonFunctions()),
	family("The catalog", catalogSets()),
	family(Unlisted, []*Function{Sampled, LastRank, padChar, padChars}),
)

// Unlisted is the family of what only the binder calls.
const Unlisted = "Unlisted"

// family gives some functions the title under which the reference lists them.
func family(title string, lists ...[]*Function) []*Function {
	all := slices.Concat(lists...)
	for _, f := range all {
		f.Family = cmp.Or(f.Family, title)
	}
	return all
}

func index(families ...[]*Function) map[string][]*Function {
	byName := map[string][]*Function{}
	for _, f := range slices.Concat(families...) {
		if isOperator(f.Name) {
			f.Syntax = OperatorSyntax
		}
		byName[f.Name] = append(byName[f.Name], f)
	}
	return byName
}

func isOperator(name string) bool { return name != "" && strings.Trim(name, "+-*/<>=~!@#%^&|`?") == "" }

// aliases gives the registered name of a function that has several.
var aliases = map[string]string{
	"ceiling": "ceil", "char_length": "length", "character_length": "length", "current_catalog": "current_database",
	"current_role": "current_user", "current_timestamp": "now", "log10": "log", "pow": "power",
	"strpos": "position", "substr": "substring",
	"transaction_timestamp": "now", "user": "current_user",
}

// unbuilt names well-known functions and operators of PostgreSQL that are not
// in the registry, so that a call is refused as unsupported and not as a typo.
var unbuilt = strings.Fields(`convert hashtextextended icu_unicode_version similar_escape to_ascii unicode_assigned unicode_version
	cume_dist current_time dense_rank
	first_value
	lag last_value lead
	nth_value ntile percent_rank
	
	rank
	row_number
	json_populate_record json_populate_recordset jsonb_populate_record jsonb_populate_recordset jsonb_path_exists_tz
	jsonb_path_match_tz jsonb_path_query_array_tz jsonb_path_query_first_tz jsonb_path_query_tz
	inet_client_addr inet_server_addr inet_server_port pg_column_size pg_current_xact_id txid_current`)

// define returns a function that can fail, until it is marked otherwise.
func define(name string, result types.Kind, args []types.Kind, newKernel func([]types.Type, types.Type) Kernel) *Function {
	return &Function{Name: name, Args: args, Result: result, CanFail: true, New: newKernel}
}

func kinds(list ...types.Kind) []types.Kind { return list }

// stateless is the New of a kernel that needs neither types nor scratch space.
func stateless(k Kernel) func([]types.Type, types.Type) Kernel {
	return func([]types.Type, types.Type) Kernel { return k }
}

func (f *Function) infallible() *Function { f.CanFail = false; return f }

func (f *Function) variadic() *Function { f.Variadic = true; return f }

func (f *Function) seeingNulls() *Function { f.SeesNulls = true; return f }

func (f *Function) failsBy(args ...int) *Function { f.culprits = args; return f }

func (f *Function) stable() *Function { f.Volatility = Stable; return f }

func (f *Function) volatile() *Function { f.Volatility = Volatile; return f }

func (f *Function) monotonic(arg int) *Function { f.Monotonic, f.MonotonicArg = true, arg; return f }

// stableIfZoned marks a function of timestamps with time zone, which depends
// on the session's zone.
func (f *Function) stableIfZoned() *Function {
	if f.Result == types.TimestampTZ || slices.Contains(f.Args, types.TimestampTZ) || slices.Contains(f.Args, types.TimestampTZ.Array()) {
		return f.stable()
	}
	return f
}

// named returns a copy of f under another name.
func (f *Function) named(name string) *Function {
	c := *f
	c.Name = name
	return &c
}

// commuted returns a copy of f with its two arguments exchanged.
func (f *Function) commuted() *Function {
	c := *f
	c.Args, c.MonotonicArg = kinds(f.Args[1], f.Args[0]), 1-f.MonotonicArg
	c.New = func(args []types.Type, result types.Type) Kernel {
		inner, swapped := f.New([]types.Type{args[1], args[0]}, result), make([]*vector.Vector, 2)
		return func(env *Env, rows int, args []*vector.Vector, out *vector.Vector) error {
			swapped[0], swapped[1] = args[1], args[0]
			return inner(env, rows, swapped, out)
		}
	}
	return &c
}

// A shortcut computes a whole vector if its arguments allow, and says whether it did.
type shortcut func(env *Env, args []*vector.Vector, out *vector.Vector) bool

// tryFirst gives each call site a shortcut to try before f's own kernel.
func (f *Function) tryFirst(newShortcut func(result types.Type) shortcut) *Function {
	newGeneral := f.New
	f.New = func(argTypes []types.Type, result types.Type) Kernel {
		fast, general := newShortcut(result), newGeneral(argTypes, result)
		return func(env *Env, rows int, args []*vector.Vector, out *vector.Vector) error {
			if rows > 0 && fast(env, args, out) {
				return nil
			}
			return general(env, rows, args, out)
		}
	}
	return f
}

// uniform reports whether all rows of v, which has some, hold the same value.
func uniform(v *vector.Vector) bool { return v.IsConstant() || v.Len() == 1 }

// withDefault returns the overload of f whose last argument is left out and has a value.
func withDefault(f *Function, value types.Value) *Function {
	short, last := *f, len(f.Args)-1
	short.Args = f.Args[:last]
	short.New = func(args []types.Type, result types.Type) Kernel {
		inner := f.New(append(slices.Clip(args), types.Of(f.Args[last])), result)
		values := vector.New(value.Class(), nil)
		var all []*vector.Vector
		return func(env *Env, rows int, args []*vector.Vector, out *vector.Vector) error {
			if values.Len() != rows {
				values.Fill(value, rows)
			}
			all = append(append(all[:0], args...), values)
			return inner(env, rows, all, out)
		}
	}
	return &short
}
