package querygen

import "regexp"

// forms lists the operations of each class. A capital letter in braces is an
// operand, by holes, {X} is one of the class itself, and {?} one of any class.
var forms = [...][]string{
	boolean: {
		"({B} AND {B})", "({B} AND {B})", "({B} OR {B})", "({B} OR {B})", "({B} OR {B})", "({B} OR {B})", "(NOT {B})", "(NOT {B})",
		"({B} IS NOT TRUE)", "({B} IS FALSE)", "({S} LIKE 'a%')", "({S} NOT LIKE '%b_')", "({S} ~* '^a.?$|b')",
		"({I} < {N})", "({F} >= {I})", "({D} <= {T})", "({I} = {N})", "({H} < {O})", "({H} = {G})", "({P} > {T})",
		"({J} @> {J})", "({J} ? {S})", "({J} ?| {W})", "({J} @? '$.a ? (@ > 1)')", "({J} ->> 'a' = '1')",
		"({I} = ANY ({A}::bigint[]))", "({S} <> ALL ({W}::text[]))", "({N} < ANY ({Z}::numeric[]))", "({A} && {A})", "({W} <@ {W})", "({Z} @> {Z})",
	},
	integer: {
		"({I} + {I})", "({I} + {I})", "({I} - {I})", "({I} * 3)", "({I} / 2)", "({I} % 3)", "({I} / nullif({I}, 0))", "(- {I})", "abs({I})",
		"length({S})", "({D} - {D})", "({N})::int", "({B})::int", "extract(day FROM {T})::int", "({H} % 7)", "extract(hour FROM {C})::int",
		"length({Y})", "position({Y} IN {Y})", "uuid_extract_version({U})", "jsonb_array_length('[]' || {J})", "num_nulls({?}, {?})",
		"({A})[{I}]", "cardinality({Z})", "array_position({W}, {S})", "array_upper({A}, 1)",
	},
	float:   {"({F} + {F})", "({F} - {F})", "abs({F})", "({I})::float8", "({F})::real::float8"},
	numeric: {"({N} + {N})", "({N} - {I})", "({N} * {I})", "({N} * {N})::numeric(30, 2)", "round({N} / 7, 2)", "(- {N})", "({Z})[1]"},
	text: {
		"({S} || {S})", "substring({S} FROM 2 FOR 3)", "upper({S})", "md5({S})", "({?})::text", "({?})::text", "({?})::text",
		"concat({?}, {?})", "format('%L', {?})", "to_jsonb({?})::text", "split_part({S}, ' ', 2)", "regexp_replace({S}, '[ab]+', '<\\&>', 'g')",
		"to_char({T}, 'Dy DD Mon HH12')", "encode({Y}, 'escape')", "encode({Y}, 'base64')", "({W})[2]", "array_to_string({A}, ',', '-')",
		"({J} ->> 'a')", "({J} ->> {S})", "({J} #>> {W})", "jsonb_typeof({J})", "({K} ->> 'a')", "({K})::text", "json_typeof({K})",
	},
	date:        {"({D} + 1)", "({T})::date"},
	timestamp:   {"({T} + {V})", "({D} - {V})", "date_trunc('day', {T})", "date_trunc('month', {T})", "({D} + {C})", "date_bin('5 hours', {T}, {T})"},
	interval:    {"({V} + {V})", "(- {V})"},
	edgeInteger: {"({X} / 2)", "({X} & {X})", "(~ {X})", "({X} >> 31)", "({I})::bigint", "({X})::numeric::bigint"},
	edgeFloat:   {"abs({X})", "sign({X})", "({H})::float8", "({O})::float8", "({X})::text::float8", "({X} + 1)"},
	edgeNumeric: {"(- {X})", "abs({X})", "trunc({X} / 3, 2)::numeric(36, 6)", "({H})::numeric(36, 6)", "({X} % 7)::numeric(36, 6)"},
	instant: {
		"({X} + {V})", "date_trunc('week', {X})", "date_trunc('day', {X}, 'America/New_York')", "({T})::timestamptz", "({X})::date::timestamptz",
		"({X} AT TIME ZONE 'America/New_York' AT TIME ZONE 'Europe/Berlin')",
	},
	clock: {"({X} + interval '90 minutes')", "({X} - ({X} - {X}))", "({T})::time", "({X})::time(0)", "({X})::text::time"},
	uuid:  {"md5({S})::uuid", "({X})::text::uuid"},
	bytea: {"({X} || {X})", "substring({X} FROM 2 FOR 14)", "sha256({X})", "convert_to({S}, 'UTF8')", "btrim({X}, {X})", "({X})::text::bytea"},
	enum:  {"({X})::text::mood", "enum_first({X})", "(enum_range({X}, NULL))[2]", "(ARRAY[{X}, {X}])[2]"},
	jsonb: {
		"({X} -> 'a')", "({X} -> 'b' -> 'a')", "({X} -> 0)", "({X} -> -1)", "({X} #> {W})", "({X})['a']", "({X} || {X})", "(('[]' || {X}) - {S})",
		"({K})::jsonb", "to_jsonb({A})", "to_jsonb({E})", "jsonb_build_object('a', {I}, 'b', {X})", "jsonb_build_array({S}, {U})",
		"jsonb_strip_nulls({X})", "jsonb_set('[]' || {X}, '{1}', {X})", "jsonb_path_query_array({X}, '$.*')",
	},
	json: {"({X} -> 'a')", "({X} -> 1)", "({J})::json", "to_json({Y})", "to_json({W})", "json_build_object('a', {P}, 'b', {G})", "coalesce({X}, {X})"},
	integers: {
		"ARRAY[{I}, {I}]::bigint[]", "array_append({X}, ({I})::bigint)", "({X} || {X})", "({X})[2:3]", "array_remove({X}, ({I})::bigint)",
		"array_sort({X})", "array_reverse({X})", "({X})::text[]::bigint[]",
	},
	texts: {
		"ARRAY[{S}, {S}]::text[]", "array_prepend(({S})::text, {X})", "({X})[:1]", "string_to_array({S}, ' ')", "array_replace({X}, 'a', NULL)",
		"({X})::text::text[]", "array_sort(ARRAY[{E}, {E}])::text[]", "ARRAY[{?}]::text[]",
	},
	numerics: {"ARRAY[{N}, {N}]", "({X})[1:1]", "({A})::numeric(30, 2)[]", "({X})::text::numeric[]"},
}

var (
	commonForms = []string{"CASE WHEN {B} THEN {X} ELSE {X} END", "CASE WHEN {B} THEN {X} END", "coalesce({X}, {X})", "nullif({X}, {X})", "greatest({X}, {X})"}
	// testForms are predicates on any class. {L} is a literal.
	testForms = []string{
		"({X} IS NULL)", "({X} IS NOT NULL)", "({X} IS DISTINCT FROM {X})", "({X} BETWEEN {L} AND {L})",
		"({X} IN ({L}, {L}, {L}))", "({X} NOT IN ({L}, {X}))",
		"(({X}, {I}) > ({L}, {I}))", "(({I}, {X}) <= ({I}, {X}))", "(({X}, {S}) IN (({L}, 'a'), ({X}, {S})))",
	}
	operators = []string{"=", "<>", "<", "<=", ">", ">="}

	hole  = regexp.MustCompile(`\{[A-Z?]\}`)
	holes = map[byte]class{
		'B': boolean, 'I': integer, 'F': float, 'N': numeric, 'S': text, 'D': date, 'T': timestamp, 'V': interval,
		'H': edgeInteger, 'G': edgeFloat, 'O': edgeNumeric, 'P': instant, 'C': clock, 'U': uuid, 'Y': bytea, 'E': enum,
		'J': jsonb, 'K': json, 'A': integers, 'W': texts, 'Z': numerics,
	}
)
