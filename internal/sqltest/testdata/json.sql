-- Input and output.
SELECT ' { "b" : 1,"a":[1.0 , 2e2], "b":2 } '::json, ' { "b" : 1,"aa":[1.0 , 2e2], "b":2, "":{} } '::jsonb;
--> json json | jsonb jsonb
--> " { \"b\" : 1,\"a\":[1.0 , 2e2], \"b\":2 } " | "{\"\": {}, \"b\": 2, \"aa\": [1.0, 200]}"
SELECT '[0, -0, -0.0, 0e5, 0.00e1, 1E+2, 1.50e1, 1.5e-3, 100e-2, -12.345e2, 0.001e2, 0.001e5, 123456789012345678901234567890123456789012.5]'::jsonb;
--> jsonb jsonb
--> [0, 0, 0.0, 0, 0.0, 100, 15.0, 0.0015, 1.00, -1234.5, 0.1, 100, 123456789012345678901234567890123456789012.5]
SELECT length('1e131071'::jsonb::text), length('1e-16383'::jsonb::text);
--> length int4 | length int4
--> 131072 | 16385
SELECT '1e131072'::jsonb;
--> ERROR 22003
SELECT '1e-16384'::jsonb;
--> ERROR 22003
SELECT '1e99999999999999999999'::jsonb;
--> ERROR 22003
SELECT '"\u0041\u00e9\ud83d\ude00\/\b\f\n\r\t\u001f\"\\"'::jsonb, '{"\u0062": 1, "b": 2, "é": 3, "zz": 4, "\n": 5}'::jsonb;
--> jsonb jsonb | jsonb jsonb
--> "\"Aé😀/\\b\\f\\n\\r\\t\\u001f\\\"\\\\\"" | "{\"\\n\": 5, \"b\": 2, \"zz\": 4, \"é\": 3}"
SELECT '"\u0000"'::json, '"\ud800"'::json;
--> json json | json json
--> "\"\\u0000\"" | "\"\\ud800\""
SELECT '"\u0000"'::jsonb;
--> ERROR 22P05
SELECT '{"a": "\u0000", "a": 1}'::jsonb;
--> ERROR 22P05
SELECT '"\ud800"'::jsonb;
--> ERROR 22P02
SELECT '"\udc00\ud800"'::jsonb;
--> ERROR 22P02
SELECT '{"a": "\u0000"}'::json ->> 'a';
--> ERROR 22P05
SELECT ''::json;
--> ERROR 22P02
SELECT '{"a":1,}'::json;
--> ERROR 22P02
SELECT '[1 2]'::jsonb;
--> ERROR 22P02
SELECT '01'::jsonb;
--> ERROR 22P02
SELECT '1 1'::json;
--> ERROR 22P02
SELECT '1.'::json;
--> ERROR 22P02
SELECT 'NaN'::jsonb;
--> ERROR 22P02
SELECT 'True'::jsonb;
--> ERROR 22P02
SELECT '"\x"'::json;
--> ERROR 22P02
SELECT E'"\n"'::json;
--> ERROR 22P02
SELECT length((repeat('[', 1000) || repeat(']', 1000))::jsonb::text);
--> length int4
--> 2000
SELECT (repeat('[', 100000) || repeat(']', 100000))::jsonb;
--> ERROR 54001

-- Casts.
SELECT '{"b":1, "a":2}'::json::jsonb, '{"b":1,"a":2}'::jsonb::json, '{"b":1,"a":2}'::json::text, '[1,2]'::text::jsonb, '[1,2]'::jsonb::varchar(3);
--> jsonb jsonb | json json | text text | jsonb jsonb | varchar varchar
--> "{\"a\": 2, \"b\": 1}" | "{\"a\": 2, \"b\": 1}" | "{\"b\":1,\"a\":2}" | [1, 2] | [1,
SELECT '1.5'::jsonb::int, '2.5'::jsonb::int2, '1e10'::jsonb::int8, '1.50'::jsonb::numeric, '1.55'::jsonb::numeric(3,1), '0.1'::jsonb::float4, '0.1'::jsonb::float8, 'true'::jsonb::bool, 'null'::jsonb::int;
--> int4 int4 | int2 int2 | int8 int8 | numeric numeric | numeric numeric | float4 float4 | float8 float8 | bool bool | int4 int4
--> 2 | 3 | 10000000000 | 1.50 | 1.6 | 0.1 | 0.1 | t | NULL
SELECT '1e10'::jsonb::int;
--> ERROR 22003
SELECT '1e400'::jsonb::float8;
--> ERROR 22003
SELECT '"1"'::jsonb::int;
--> ERROR 22023
SELECT '1'::jsonb::bool;
--> ERROR 22023
SELECT '1'::json::int;
--> ERROR 42846
SELECT 1::jsonb;
--> ERROR 42846

-- Equality and order.
CREATE TABLE v (id int, j jsonb);
--> CREATE TABLE
INSERT INTO v VALUES (1, 'null'), (2, '[]'), (3, '{}'), (4, '""'), (5, '"a"'), (6, '-10'), (7, '-9.5'), (8, '0'), (9, '0.05'), (10, '1'), (11, '1.0'),
  (12, '10'), (13, 'false'), (14, 'true'), (15, '[null]'), (16, '[[]]'), (17, '[2]'), (18, '[1, 1]'), (19, '[1.00, 1]'), (20, '{"b": 1}'), (21, '{"aa": 1}'),
  (22, '{"aa": 1, "c": 1}'), (23, '{"b": 1, "d": 1}'), (24, NULL), (25, '"a\n"'), (26, '"a!"'), (27, '-9.55'), (28, '-0.001');
--> INSERT 0 28
SELECT id, j FROM v ORDER BY j, id;
--> id int4 | j jsonb
--> 2 | []
--> 1 | null
--> 4 | "\"\""
--> 5 | "\"a\""
--> 25 | "\"a\\n\""
--> 26 | "\"a!\""
--> 6 | -10
--> 27 | -9.55
--> 7 | -9.5
--> 28 | -0.001
--> 8 | 0
--> 9 | 0.05
--> 10 | 1
--> 11 | 1.0
--> 12 | 10
--> 13 | false
--> 14 | true
--> 15 | [null]
--> 17 | [2]
--> 16 | [[]]
--> 18 | [1, 1]
--> 19 | [1.00, 1]
--> 3 | {}
--> 21 | "{\"aa\": 1}"
--> 20 | "{\"b\": 1}"
--> 23 | "{\"b\": 1, \"d\": 1}"
--> 22 | "{\"c\": 1, \"aa\": 1}"
--> 24 | NULL
SELECT count(DISTINCT j), count(j) FROM v;
--> count int8 | count int8
--> 25 | 27
SELECT min(id), count(*) FROM v GROUP BY j HAVING count(*) > 1;
--> min int4 | count int8
--> 10 | 2
--> 18 | 2
SELECT a.id, b.id FROM v a JOIN v b USING (j) WHERE a.id < b.id;
--> id int4 | id int4
--> 10 | 11
--> 18 | 19
SELECT id FROM v WHERE j = '1.000' OR j IN ('{"aa":1.0}', '[2]') OR j < 'null';
--> id int4
--> 10
--> 11
--> 17
--> 2
--> 21
SELECT '1'::json = '1'::json;
--> ERROR 42883
SELECT j::json FROM v ORDER BY 1;
--> ERROR 42883

-- Extraction.
SELECT id, j -> 0, j -> -1, j ->> 0, j -> 1, j -> 'b', j ->> 'aa', j #> '{}', j #>> '{}', j #> '{0}', jsonb_typeof(j) FROM v;
--> id int4 | ?column? jsonb | ?column? jsonb | ?column? text | ?column? jsonb | ?column? jsonb | ?column? text | ?column? jsonb | ?column? text | ?column? jsonb | jsonb_typeof text
--> 1 | null | null | NULL | NULL | NULL | NULL | null | NULL | NULL | null
--> 10 | 1 | 1 | 1 | NULL | NULL | NULL | 1 | 1 | NULL | number
--> 11 | 1.0 | 1.0 | 1.0 | NULL | NULL | NULL | 1.0 | 1.0 | NULL | number
--> 12 | 10 | 10 | 10 | NULL | NULL | NULL | 10 | 10 | NULL | number
--> 13 | false | false | false | NULL | NULL | NULL | false | false | NULL | boolean
--> 14 | true | true | true | NULL | NULL | NULL | true | true | NULL | boolean
--> 15 | null | null | NULL | NULL | NULL | NULL | [null] | [null] | null | array
--> 16 | [] | [] | [] | NULL | NULL | NULL | [[]] | [[]] | [] | array
--> 17 | 2 | 2 | 2 | NULL | NULL | NULL | [2] | [2] | 2 | array
--> 18 | 1 | 1 | 1 | 1 | NULL | NULL | [1, 1] | [1, 1] | 1 | array
--> 19 | 1.00 | 1 | 1.00 | 1 | NULL | NULL | [1.00, 1] | [1.00, 1] | 1.00 | array
--> 2 | NULL | NULL | NULL | NULL | NULL | NULL | [] | [] | NULL | array
--> 20 | NULL | NULL | NULL | NULL | 1 | NULL | "{\"b\": 1}" | "{\"b\": 1}" | NULL | object
--> 21 | NULL | NULL | NULL | NULL | NULL | 1 | "{\"aa\": 1}" | "{\"aa\": 1}" | NULL | object
--> 22 | NULL | NULL | NULL | NULL | NULL | 1 | "{\"c\": 1, \"aa\": 1}" | "{\"c\": 1, \"aa\": 1}" | NULL | object
--> 23 | NULL | NULL | NULL | NULL | 1 | NULL | "{\"b\": 1, \"d\": 1}" | "{\"b\": 1, \"d\": 1}" | NULL | object
--> 24 | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL
--> 25 | "\"a\\n\"" | "\"a\\n\"" | "a\n" | NULL | NULL | NULL | "\"a\\n\"" | "a\n" | NULL | string
--> 26 | "\"a!\"" | "\"a!\"" | a! | NULL | NULL | NULL | "\"a!\"" | a! | NULL | string
--> 27 | -9.55 | -9.55 | -9.55 | NULL | NULL | NULL | -9.55 | -9.55 | NULL | number
--> 28 | -0.001 | -0.001 | -0.001 | NULL | NULL | NULL | -0.001 | -0.001 | NULL | number
--> 3 | NULL | NULL | NULL | NULL | NULL | NULL | {} | {} | NULL | object
--> 4 | "\"\"" | "\"\"" | "" | NULL | NULL | NULL | "\"\"" | "" | NULL | string
--> 5 | "\"a\"" | "\"a\"" | a | NULL | NULL | NULL | "\"a\"" | a | NULL | string
--> 6 | -10 | -10 | -10 | NULL | NULL | NULL | -10 | -10 | NULL | number
--> 7 | -9.5 | -9.5 | -9.5 | NULL | NULL | NULL | -9.5 | -9.5 | NULL | number
--> 8 | 0 | 0 | 0 | NULL | NULL | NULL | 0 | 0 | NULL | number
--> 9 | 0.05 | 0.05 | 0.05 | NULL | NULL | NULL | 0.05 | 0.05 | NULL | number
SELECT id, j::json -> 0, j::json ->> -1, j::json -> 'b', j::json #>> '{}', j::json #> '{-1}', json_typeof(j::json) FROM v;
--> id int4 | ?column? json | ?column? text | ?column? json | ?column? text | ?column? json | json_typeof text
--> 1 | NULL | NULL | NULL | NULL | NULL | null
--> 10 | NULL | NULL | NULL | 1 | NULL | number
--> 11 | NULL | NULL | NULL | 1.0 | NULL | number
--> 12 | NULL | NULL | NULL | 10 | NULL | number
--> 13 | NULL | NULL | NULL | false | NULL | boolean
--> 14 | NULL | NULL | NULL | true | NULL | boolean
--> 15 | null | NULL | NULL | [null] | null | array
--> 16 | [] | [] | NULL | [[]] | [] | array
--> 17 | 2 | 2 | NULL | [2] | 2 | array
--> 18 | 1 | 1 | NULL | [1, 1] | 1 | array
--> 19 | 1.00 | 1 | NULL | [1.00, 1] | 1 | array
--> 2 | NULL | NULL | NULL | [] | NULL | array
--> 20 | NULL | NULL | 1 | "{\"b\": 1}" | NULL | object
--> 21 | NULL | NULL | NULL | "{\"aa\": 1}" | NULL | object
--> 22 | NULL | NULL | NULL | "{\"c\": 1, \"aa\": 1}" | NULL | object
--> 23 | NULL | NULL | 1 | "{\"b\": 1, \"d\": 1}" | NULL | object
--> 24 | NULL | NULL | NULL | NULL | NULL | NULL
--> 25 | NULL | NULL | NULL | "a\n" | NULL | string
--> 26 | NULL | NULL | NULL | a! | NULL | string
--> 27 | NULL | NULL | NULL | -9.55 | NULL | number
--> 28 | NULL | NULL | NULL | -0.001 | NULL | number
--> 3 | NULL | NULL | NULL | {} | NULL | object
--> 4 | NULL | NULL | NULL | "" | NULL | string
--> 5 | NULL | NULL | NULL | a | NULL | string
--> 6 | NULL | NULL | NULL | -10 | NULL | number
--> 7 | NULL | NULL | NULL | -9.5 | NULL | number
--> 8 | NULL | NULL | NULL | 0 | NULL | number
--> 9 | NULL | NULL | NULL | 0.05 | NULL | number
SELECT d -> 'a', d ->> 'a', d -> 'b', d ->> 'c', d ->> 'n', d -> 'n', d ->> 'é', d #> '{}', d #> '{b,1,x}', d #>> '{b, " +1", x}', d #> '{b,x}', d #> '{b,NULL}',
  json_extract_path(d, 'b', '0'), json_extract_path_text(d, 'c'), json_array_length(d -> 'b')
  FROM (SELECT ' {"a": 1, "a" : 2e1 , "b": [ 1 , {"x" : "y"} ], "c": "q\"\u00e9", "n": null, "\u00e9": true} '::json) s(d);
--> ?column? json | ?column? text | ?column? json | ?column? text | ?column? text | ?column? json | ?column? text | ?column? json | ?column? json | ?column? text | ?column? json | ?column? json | json_extract_path json | json_extract_path_text text | json_array_length int4
--> 2e1 | 2e1 | "[ 1 , {\"x\" : \"y\"} ]" | "q\"é" | NULL | null | true | "{\"a\": 1, \"a\" : 2e1 , \"b\": [ 1 , {\"x\" : \"y\"} ], \"c\": \"q\\\"\\u00e9\", \"n\": null, \"\\u00e9\": true}" | "\"y\"" | y | NULL | NULL | 1 | "q\"é" | 2
SELECT d['a'], d['b'][1]['x'], d['b'][-2], d['z'], jsonb_extract_path(d, 'b', '1'), jsonb_extract_path_text(d, 'b', '1', 'x'), jsonb_array_length(d -> 'b')
  FROM (SELECT '{"a": 1, "b": [1, {"x": "y"}]}'::jsonb) s(d);
--> d jsonb | d jsonb | d jsonb | d jsonb | jsonb_extract_path jsonb | jsonb_extract_path_text text | jsonb_array_length int4
--> 1 | "\"y\"" | 1 | NULL | "{\"x\": \"y\"}" | y | 2
SELECT jsonb_array_length('{}');
--> ERROR 22023
SELECT json_array_length('1');
--> ERROR 22023

-- Containment and existence.
SELECT a, b, a @> b, a <@ b FROM (VALUES ('[1, 2, [3, 4]]'::jsonb, '[[4], 1.0, 1]'::jsonb), ('[1, [3]]', '[3]'), ('["a"]', '"a"'), ('{"k": ["a"]}', '{"k": "a"}'),
  ('{"a": {"b": 1, "c": 2}, "d": 3}', '{"a": {"c": 2.0}}'), ('{"a": 1}', '{}'), ('[]', '{}'), ('[{"a": 1, "b": 2}]', '[{"b": 2}]'), ('1', '1.0'), ('10', '1'),
  ('[1]', '[]'), ('{"a": null}', '{"a": null, "b": null}'), ('[[]]', '[{}]')) s(a, b);
--> a jsonb | b jsonb | ?column? bool | ?column? bool
--> "[\"a\"]" | "\"a\"" | t | f
--> "[{\"a\": 1, \"b\": 2}]" | "[{\"b\": 2}]" | t | f
--> "{\"a\": 1}" | {} | t | f
--> "{\"a\": null}" | "{\"a\": null, \"b\": null}" | f | t
--> "{\"a\": {\"b\": 1, \"c\": 2}, \"d\": 3}" | "{\"a\": {\"c\": 2.0}}" | t | f
--> "{\"k\": [\"a\"]}" | "{\"k\": \"a\"}" | f | f
--> 1 | 1.0 | t | t
--> 10 | 1 | f | f
--> [1, 2, [3, 4]] | [[4], 1.0, 1] | t | f
--> [1, [3]] | [3] | f | f
--> [1] | [] | t | f
--> [[]] | [{}] | f | f
--> [] | {} | f | f
SELECT id, j ? 'a', j ?| '{b,aa,NULL}', j ?& '{aa,c,NULL}', j ?& '{}', j ?| '{}' FROM v WHERE id IN (1, 5, 20, 21, 22, 24);
--> id int4 | ?column? bool | ?column? bool | ?column? bool | ?column? bool | ?column? bool
--> 1 | f | f | f | t | f
--> 20 | f | t | f | t | f
--> 21 | f | t | f | t | f
--> 22 | f | t | t | t | f
--> 24 | NULL | NULL | NULL | NULL | NULL
--> 5 | t | f | f | t | f
SELECT '["a", 1, {"b": 1}]'::jsonb ? 'a', '["a", 1]'::jsonb ? '1', '[{"b": 1}]'::jsonb ? 'b', jsonb_exists('{"a\"": 1}', 'a"');
--> ?column? bool | ?column? bool | ?column? bool | jsonb_exists bool
--> t | f | f | t
SELECT t, t IS JSON, t IS JSON SCALAR, t IS NOT JSON ARRAY, t IS JSON OBJECT WITH UNIQUE KEYS, t IS JSON VALUE WITHOUT UNIQUE
  FROM (VALUES ('1'), (' []'), ('{"a": {"b": 1, "b": 2}}'), ('{"a": 1}'), ('{'), (''), (NULL)) s(t);
--> t text | ?column? bool | ?column? bool | ?column? bool | ?column? bool | ?column? bool
--> " []" | t | f | f | f | t
--> "" | f | f | t | f | f
--> "{\"a\": 1}" | t | f | t | t | t
--> "{\"a\": {\"b\": 1, \"b\": 2}}" | t | f | t | f | t
--> 1 | t | t | t | f | t
--> NULL | NULL | NULL | NULL | NULL | NULL
--> { | f | f | t | f | f

-- Edits.
SELECT a || b FROM (VALUES ('{"b": 1, "a": 2}'::jsonb, '{"b": 3, "aa": 4}'::jsonb), ('[1]', '[2]'), ('[]', '{}'), ('{"a": 1}', '[1]'), ('1', '"a"'), ('{}', '{}'), ('[]', '[]'), ('null', '[[]]')) s(a, b);
--> ?column? jsonb
--> "[1, \"a\"]"
--> "[{\"a\": 1}, 1]"
--> "{\"a\": 2, \"b\": 3, \"aa\": 4}"
--> [1, 2]
--> []
--> [null, []]
--> [{}]
--> {}
SELECT '{"a": 1, "b": 2}'::jsonb - 'a', '["a", 1, "a", "b"]'::jsonb - 'a', '{"a": 1, "b": 2, "c": 3}'::jsonb - '{a,c,NULL}'::text[], '{"a": 1}'::jsonb || '{"b": 2}';
--> ?column? jsonb | ?column? jsonb | ?column? jsonb | ?column? jsonb
--> "{\"b\": 2}" | "[1, \"b\"]" | "{\"b\": 2}" | "{\"a\": 1, \"b\": 2}"
SELECT i, '[1, [2], 3]'::jsonb - i, '[1]'::jsonb - i FROM generate_series(-4, 3) i;
--> i int4 | ?column? jsonb | ?column? jsonb
--> -1 | [1, [2]] | []
--> -2 | [1, 3] | [1]
--> -3 | [[2], 3] | [1]
--> -4 | [1, [2], 3] | [1]
--> 0 | [[2], 3] | []
--> 1 | [1, 3] | [1]
--> 2 | [1, [2]] | [1]
--> 3 | [1, [2], 3] | [1]
SELECT '1'::jsonb - 'a';
--> ERROR 22023
SELECT '{}'::jsonb - 1;
--> ERROR 22023
SELECT p, d #- p, jsonb_set(d, p, '"x"'), jsonb_set(d, p, '"x"', false) FROM (SELECT '{"a": [1, {"b": 2}], "c": 3, "e": [], "o": {}}'::jsonb) s(d),
  (VALUES ('{}'::text[]), ('{a}'), ('{b}'), ('{o}'), ('{a,0}'), ('{a,-1}'), ('{a,-5}'), ('{a,5}'), ('{a,1,b}'), ('{a,1,z}'), ('{c,d}'), ('{z,y}'), ('{e,0}'), ('{e,-1}'), ('{o,k}'), ('{z,NULL}')) t(p);
--> p _text | ?column? jsonb | jsonb_set jsonb | jsonb_set jsonb
--> {a,-1} | "{\"a\": [1], \"c\": 3, \"e\": [], \"o\": {}}" | "{\"a\": [1, \"x\"], \"c\": 3, \"e\": [], \"o\": {}}" | "{\"a\": [1, \"x\"], \"c\": 3, \"e\": [], \"o\": {}}"
--> {a,-5} | "{\"a\": [1, {\"b\": 2}], \"c\": 3, \"e\": [], \"o\": {}}" | "{\"a\": [\"x\", 1, {\"b\": 2}], \"c\": 3, \"e\": [], \"o\": {}}" | "{\"a\": [1, {\"b\": 2}], \"c\": 3, \"e\": [], \"o\": {}}"
--> {a,0} | "{\"a\": [{\"b\": 2}], \"c\": 3, \"e\": [], \"o\": {}}" | "{\"a\": [\"x\", {\"b\": 2}], \"c\": 3, \"e\": [], \"o\": {}}" | "{\"a\": [\"x\", {\"b\": 2}], \"c\": 3, \"e\": [], \"o\": {}}"
--> {a,1,b} | "{\"a\": [1, {}], \"c\": 3, \"e\": [], \"o\": {}}" | "{\"a\": [1, {\"b\": \"x\"}], \"c\": 3, \"e\": [], \"o\": {}}" | "{\"a\": [1, {\"b\": \"x\"}], \"c\": 3, \"e\": [], \"o\": {}}"
--> {a,1,z} | "{\"a\": [1, {\"b\": 2}], \"c\": 3, \"e\": [], \"o\": {}}" | "{\"a\": [1, {\"b\": 2, \"z\": \"x\"}], \"c\": 3, \"e\": [], \"o\": {}}" | "{\"a\": [1, {\"b\": 2}], \"c\": 3, \"e\": [], \"o\": {}}"
--> {a,5} | "{\"a\": [1, {\"b\": 2}], \"c\": 3, \"e\": [], \"o\": {}}" | "{\"a\": [1, {\"b\": 2}, \"x\"], \"c\": 3, \"e\": [], \"o\": {}}" | "{\"a\": [1, {\"b\": 2}], \"c\": 3, \"e\": [], \"o\": {}}"
--> {a} | "{\"c\": 3, \"e\": [], \"o\": {}}" | "{\"a\": \"x\", \"c\": 3, \"e\": [], \"o\": {}}" | "{\"a\": \"x\", \"c\": 3, \"e\": [], \"o\": {}}"
--> {b} | "{\"a\": [1, {\"b\": 2}], \"c\": 3, \"e\": [], \"o\": {}}" | "{\"a\": [1, {\"b\": 2}], \"b\": \"x\", \"c\": 3, \"e\": [], \"o\": {}}" | "{\"a\": [1, {\"b\": 2}], \"c\": 3, \"e\": [], \"o\": {}}"
--> {c,d} | "{\"a\": [1, {\"b\": 2}], \"c\": 3, \"e\": [], \"o\": {}}" | "{\"a\": [1, {\"b\": 2}], \"c\": 3, \"e\": [], \"o\": {}}" | "{\"a\": [1, {\"b\": 2}], \"c\": 3, \"e\": [], \"o\": {}}"
--> {e,-1} | "{\"a\": [1, {\"b\": 2}], \"c\": 3, \"e\": [], \"o\": {}}" | "{\"a\": [1, {\"b\": 2}], \"c\": 3, \"e\": [\"x\"], \"o\": {}}" | "{\"a\": [1, {\"b\": 2}], \"c\": 3, \"e\": [], \"o\": {}}"
--> {e,0} | "{\"a\": [1, {\"b\": 2}], \"c\": 3, \"e\": [], \"o\": {}}" | "{\"a\": [1, {\"b\": 2}], \"c\": 3, \"e\": [\"x\"], \"o\": {}}" | "{\"a\": [1, {\"b\": 2}], \"c\": 3, \"e\": [], \"o\": {}}"
--> {o,k} | "{\"a\": [1, {\"b\": 2}], \"c\": 3, \"e\": [], \"o\": {}}" | "{\"a\": [1, {\"b\": 2}], \"c\": 3, \"e\": [], \"o\": {\"k\": \"x\"}}" | "{\"a\": [1, {\"b\": 2}], \"c\": 3, \"e\": [], \"o\": {}}"
--> {o} | "{\"a\": [1, {\"b\": 2}], \"c\": 3, \"e\": []}" | "{\"a\": [1, {\"b\": 2}], \"c\": 3, \"e\": [], \"o\": \"x\"}" | "{\"a\": [1, {\"b\": 2}], \"c\": 3, \"e\": [], \"o\": \"x\"}"
--> {z,NULL} | "{\"a\": [1, {\"b\": 2}], \"c\": 3, \"e\": [], \"o\": {}}" | "{\"a\": [1, {\"b\": 2}], \"c\": 3, \"e\": [], \"o\": {}}" | "{\"a\": [1, {\"b\": 2}], \"c\": 3, \"e\": [], \"o\": {}}"
--> {z,y} | "{\"a\": [1, {\"b\": 2}], \"c\": 3, \"e\": [], \"o\": {}}" | "{\"a\": [1, {\"b\": 2}], \"c\": 3, \"e\": [], \"o\": {}}" | "{\"a\": [1, {\"b\": 2}], \"c\": 3, \"e\": [], \"o\": {}}"
--> {} | "{\"a\": [1, {\"b\": 2}], \"c\": 3, \"e\": [], \"o\": {}}" | "{\"a\": [1, {\"b\": 2}], \"c\": 3, \"e\": [], \"o\": {}}" | "{\"a\": [1, {\"b\": 2}], \"c\": 3, \"e\": [], \"o\": {}}"
SELECT p, jsonb_insert('{"a": [1, 2]}', p, '0'), jsonb_insert('{"a": [1, 2]}', p, '0', true) FROM (VALUES ('{a,0}'::text[]), ('{a,1}'), ('{a,-1}'), ('{a,9}'), ('{a,-9}'), ('{b}')) t(p);
--> p _text | jsonb_insert jsonb | jsonb_insert jsonb
--> {a,-1} | "{\"a\": [1, 0, 2]}" | "{\"a\": [1, 2, 0]}"
--> {a,-9} | "{\"a\": [0, 1, 2]}" | "{\"a\": [0, 1, 2]}"
--> {a,0} | "{\"a\": [0, 1, 2]}" | "{\"a\": [1, 0, 2]}"
--> {a,1} | "{\"a\": [1, 0, 2]}" | "{\"a\": [1, 2, 0]}"
--> {a,9} | "{\"a\": [1, 2, 0]}" | "{\"a\": [1, 2, 0]}"
--> {b} | "{\"a\": [1, 2], \"b\": 0}" | "{\"a\": [1, 2], \"b\": 0}"
SELECT jsonb_insert('{"a": 1}', '{a}', '0');
--> ERROR 22023
SELECT jsonb_set('1', '{a}', '0');
--> ERROR 22023
SELECT jsonb_set('[1]', '{a}', '0');
--> ERROR 22P02
SELECT jsonb_set('{"a": 1}', '{a,NULL}', '0');
--> ERROR 22004
SELECT jsonb_set('{"a": 1}', '{{a}}', '0');
--> ERROR 2202E
SELECT '1'::jsonb #- '{a}';
--> ERROR 22023
SELECT jsonb_set('{"a": 1}', '{a}', NULL), jsonb_set_lax('{"a": 1}', '{a}', NULL), jsonb_set_lax('{"a": 1}', '{a}', NULL, true, 'delete_key'),
  jsonb_set_lax('{"a": 1}', '{a}', NULL, true, 'return_target'), jsonb_set_lax('{"a": 1}', '{b}', '2', false), jsonb_set_lax(NULL, '{a}', '1');
--> jsonb_set jsonb | jsonb_set_lax jsonb | jsonb_set_lax jsonb | jsonb_set_lax jsonb | jsonb_set_lax jsonb | jsonb_set_lax jsonb
--> NULL | "{\"a\": null}" | {} | "{\"a\": 1}" | "{\"a\": 1}" | NULL
SELECT jsonb_set_lax('{"a": 1}', '{a}', NULL, true, 'raise_exception');
--> ERROR 22004
SELECT jsonb_set_lax('{"a": 1}', '{a}', NULL, true, 'other');
--> ERROR 22023
SELECT json_strip_nulls(d::json), jsonb_strip_nulls(d::jsonb), json_strip_nulls(d::json, true), jsonb_strip_nulls(d::jsonb, true)
  FROM (VALUES (' {"z": null, "b": [null, {"c": null}, 1e1], "\u0061": "\u0062", "n": null}'), ('null'), ('[null]')) s(d);
--> json_strip_nulls json | jsonb_strip_nulls jsonb | json_strip_nulls json | jsonb_strip_nulls jsonb
--> "{\"b\":[null,{},1e1],\"a\":\"b\"}" | "{\"a\": \"b\", \"b\": [null, {}, 10]}" | "{\"b\":[{},1e1],\"a\":\"b\"}" | "{\"a\": \"b\", \"b\": [{}, 10]}"
--> [null] | [null] | [] | []
--> null | null | null | null
SELECT replace(jsonb_pretty(d), E'\n', '$') FROM (VALUES ('{"a": [1, {"b": "x, y: z"}, [], {}], "c": {}}'::jsonb), ('[]'), ('1')) s(d);
--> replace text
--> "{$    \"a\": [$        1,$        {$            \"b\": \"x, y: z\"$        },$        [$        ],$        {$        }$    ],$    \"c\": {$    }$}"
--> 1
--> [$]

CREATE TABLE w (id int, j jsonb);
--> CREATE TABLE
INSERT INTO w VALUES (1, NULL), (2, '{"a": [0], "s": 1}'), (3, NULL);
--> INSERT 0 3
UPDATE w SET j['a'][2]['b'] = '1', j['c']['1'] = NULL, j['s'] = '"x"' WHERE id < 3 RETURNING j;
--> j jsonb
--> "{\"a\": [0, null, {\"b\": 1}], \"c\": [null, null], \"s\": \"x\"}"
--> "{\"a\": [null, null, {\"b\": 1}], \"c\": [null, null], \"s\": \"x\"}"
UPDATE w SET j[1] = '{}' WHERE id = 3 RETURNING j;
--> j jsonb
--> [null, {}]
UPDATE w SET j[-3] = '1' WHERE id = 3;
--> ERROR 22023
UPDATE w SET j['s']['t'] = '1' WHERE id = 2;
--> ERROR 22023
UPDATE w SET j[NULL] = '1';
--> ERROR 22004
UPDATE w SET j['a'] = 1;
--> ERROR 42804

-- Construction.
SET TIME ZONE 'Asia/Kolkata';
--> SET
SELECT to_json(1::int2), to_json(1.50), to_json(1e30::float8), to_jsonb(1e30::float8), to_json('NaN'::float8), to_json('Infinity'::numeric), to_json(true), to_json(E'a"\n\x01é'::text),
  to_json('a'::char(3)), to_json('2020-01-02'::date), to_json('2020-01-02 03:04:05.6'::timestamp), to_json('2020-01-02 03:04:05+00'::timestamptz), to_json('1 day'::interval),
  to_json('\x01'::bytea), to_json('03:04'::time), to_json(NULL::int), to_json('{"b":1,  "a":2}'::json), to_jsonb('{"b":1,  "a":2}'::json);
--> to_json json | to_json json | to_json json | to_jsonb jsonb | to_json json | to_json json | to_json json | to_json json | to_json json | to_json json | to_json json | to_json json | to_json json | to_json json | to_json json | to_json json | to_json json | to_jsonb jsonb
--> 1 | 1.50 | 1e+30 | 1000000000000000000000000000000 | "\"NaN\"" | "\"Infinity\"" | true | "\"a\\\"\\n\\u0001é\"" | "\"a  \"" | "\"2020-01-02\"" | "\"2020-01-02T03:04:05.6\"" | "\"2020-01-02T08:34:05+05:30\"" | "\"1 day\"" | "\"\\\\x01\"" | "\"03:04:00\"" | NULL | "{\"b\":1,  \"a\":2}" | "{\"a\": 2, \"b\": 1}"
SET TIME ZONE 'UTC';
--> SET
SELECT to_json('2020-01-02 03:04:05+00'::timestamptz), to_json('0044-03-15 12:00 BC'::timestamptz), to_json('0044-03-15 BC'::date), to_json('infinity'::timestamptz);
--> to_json json | to_json json | to_json json | to_json json
--> "\"2020-01-02T03:04:05+00:00\"" | "\"0044-03-15T12:00:00+00:00 BC\"" | "\"0044-03-15 BC\"" | "\"infinity\""
SELECT to_json('a');
--> ERROR 42804
SELECT to_json('{{1,2},{3,NULL}}'::int[]), to_jsonb('{a,"b c"}'::text[]), array_to_json('{}'::int[]), replace(array_to_json('{{1,2},{3,4}}'::int[], true)::text, E'\n', '$');
--> to_json json | to_jsonb jsonb | array_to_json json | replace text
--> [[1,2],[3,null]] | "[\"a\", \"b c\"]" | [] | [[1,2],$ [3,4]]
SELECT row_to_json(s), to_jsonb(s), row_to_json(ROW(1, 'a', ARRAY[1])), replace(row_to_json(s, true)::text, E'\n', '$') FROM (SELECT 1 AS bb, NULL::text AS a, '[1]'::jsonb AS "c""") s;
--> row_to_json json | to_jsonb jsonb | row_to_json json | replace text
--> "{\"bb\":1,\"a\":null,\"c\\\"\":[1]}" | "{\"a\": null, \"bb\": 1, \"c\\\"\": [1]}" | "{\"f1\":1,\"f2\":\"a\",\"f3\":[1]}" | "{\"bb\":1,$ \"a\":null,$ \"c\\\"\":[1]}"
SELECT json_build_array(), json_build_object(), jsonb_build_array(1, 'a', NULL, ARRAY[1, 2]), json_build_array(1, 'a', NULL, ARRAY[1, 2], '{"a":1}'::jsonb),
  json_build_object('b', 1, 2, NULL, true, 'x', 'b', ROW(1)), jsonb_build_object('b', 1, 2.0, NULL, true, 'x', 'b', json_build_object('a', 1));
--> json_build_array json | json_build_object json | jsonb_build_array jsonb | json_build_array json | json_build_object json | jsonb_build_object jsonb
--> [] | {} | "[1, \"a\", null, [1, 2]]" | "[1, \"a\", null, [1,2], {\"a\": 1}]" | "{\"b\" : 1, \"2\" : null, \"true\" : \"x\", \"b\" : {\"f1\":1}}" | "{\"b\": {\"a\": 1}, \"2.0\": null, \"true\": \"x\"}"
SELECT json_build_object('a');
--> ERROR 22023
SELECT json_build_object(NULL, 1);
--> ERROR 22004
SELECT jsonb_build_object(NULL, 1);
--> ERROR 22023
SELECT json_build_object(ARRAY[1], 1);
--> ERROR 22023
SELECT json_object('{b,1,a,NULL}'), jsonb_object('{{b,1},{a,2}}'), json_object('{a,b}', '{1,2}'), json_object('{}');
--> json_object json | jsonb_object jsonb | json_object json | json_object json
--> "{\"b\" : \"1\", \"a\" : null}" | "{\"a\": \"2\", \"b\": \"1\"}" | "{\"a\" : \"1\", \"b\" : \"2\"}" | {}
SELECT jsonb_object('{a}');
--> ERROR 2202E
SELECT jsonb_object('{a}', '{1,2}');
--> ERROR 2202E
SELECT jsonb_object('{NULL,1}');
--> ERROR 22004

-- Sets.
SELECT * FROM json_each('{"b": [1,  2], "a": "x\ty", "b": null}');
--> key text | value json
--> a | "\"x\\ty\""
--> b | [1,  2]
--> b | null
SELECT * FROM json_each_text('{"b": [1,  2], "\u0061": "x\"y", "b": null}');
--> key text | value text
--> a | "x\"y"
--> b | NULL
--> b | [1,  2]
SELECT * FROM jsonb_each('{"b": [1,  2], "a": "x"}') WITH ORDINALITY;
--> key text | value jsonb | ordinality int8
--> a | "\"x\"" | 1
--> b | [1, 2] | 2
SELECT id, e.* FROM v, jsonb_each_text(j) e WHERE id BETWEEN 20 AND 24;
--> id int4 | key text | value text
--> 20 | b | 1
--> 21 | aa | 1
--> 22 | aa | 1
--> 22 | c | 1
--> 23 | b | 1
--> 23 | d | 1
SELECT value FROM jsonb_array_elements('[1, "a", null, [2]]');
--> value jsonb
--> "\"a\""
--> 1
--> [2]
--> null
SELECT json_array_elements_text('[1, "a", null, [ 2]]'), jsonb_object_keys('{"b": 1, "a": 2}');
--> json_array_elements_text text | jsonb_object_keys text
--> 1 | a
--> NULL | NULL
--> [ 2] | NULL
--> a | b
SELECT jsonb_each('{"a": 1}')::text, (jsonb_each('{"a": 1}')).value;
--> jsonb_each text | value jsonb
--> (a,1) | 1
SELECT * FROM jsonb_array_elements('{}');
--> ERROR 22023
SELECT * FROM json_each('1');
--> ERROR 22023
SELECT jsonb_object_keys('[]');
--> ERROR 22023
SELECT * FROM jsonb_to_record('{"a": 1, "b": "x", "c": [[1, 2], [3, null]], "d": {"e": 1}, "f": "2020-01-02", "g": "s", "t": ["a\"", "b\\"], "u": "{1}", "x": 0}')
  AS r(a int, b text, c int[], d jsonb, f date, g json, t text[], u int[], z numeric);
--> a int4 | b text | c _int4 | d jsonb | f date | g json | t _text | u _int4 | z numeric
--> 1 | x | {{1,2},{3,NULL}} | "{\"e\": 1}" | 2020-01-02 | "\"s\"" | "{\"a\\\"\",\"b\\\\\"}" | {1} | NULL
SELECT * FROM json_to_recordset('[{"a": 1.55, "b": [1]}, {"b": true}, {}]') AS r(a numeric(3,1), b text);
--> a numeric | b text
--> 1.6 | [1]
--> NULL | NULL
--> NULL | true
SELECT * FROM json_to_record('{"a": "x"}') AS r(a int);
--> ERROR 22P02
SELECT * FROM json_to_record('{"a": 1}') AS r(a int[]);
--> ERROR 22P02
SELECT * FROM jsonb_to_recordset('[1]') AS r(a int);
--> ERROR 22023

-- Aggregates.
SELECT json_agg(j ORDER BY id), jsonb_agg(id ORDER BY id DESC), json_agg_strict(j ORDER BY id), json_object_agg(id, j ORDER BY id), jsonb_object_agg(id % 2, j ORDER BY id),
  jsonb_object_agg_strict(id, j) FROM v WHERE id BETWEEN 23 AND 25;
--> json_agg json | jsonb_agg jsonb | json_agg_strict json | json_object_agg json | jsonb_object_agg jsonb | jsonb_object_agg_strict jsonb
--> "[{\"b\": 1, \"d\": 1}, null, \"a\\n\"]" | [25, 24, 23] | "[{\"b\": 1, \"d\": 1}, \"a\\n\"]" | "{ \"23\" : {\"b\": 1, \"d\": 1}, \"24\" : null, \"25\" : \"a\\n\" }" | "{\"0\": null, \"1\": \"a\\n\"}" | "{\"23\": {\"b\": 1, \"d\": 1}, \"25\": \"a\\n\"}"
SELECT replace(json_agg(v ORDER BY id)::text, E'\n', '$'), jsonb_agg(v ORDER BY id) FROM v WHERE id < 3;
--> replace text | jsonb_agg jsonb
--> "[{\"id\":1,\"j\":null}, $ {\"id\":2,\"j\":[]}]" | "[{\"j\": null, \"id\": 1}, {\"j\": [], \"id\": 2}]"
SELECT json_agg(id), jsonb_object_agg(id, id) FROM v WHERE id < 0;
--> json_agg json | jsonb_object_agg jsonb
--> NULL | NULL
SELECT json_agg_strict(j), json_object_agg_strict(id, j), json_agg(j) FROM v WHERE id = 24;
--> json_agg_strict json | json_object_agg_strict json | json_agg json
--> [] | {  } | [null]
SELECT id % 3, jsonb_agg(id ORDER BY id) FILTER (WHERE id < 8) FROM v GROUP BY 1;
--> ?column? int4 | jsonb_agg jsonb
--> 0 | [3, 6]
--> 1 | [1, 4, 7]
--> 2 | [2, 5]
SELECT json_object_agg_unique(id % 2, id) FROM v;
--> ERROR 22030
SELECT json_object_agg(NULL::text, id) FROM v;
--> ERROR 22004
SELECT jsonb_object_agg(NULL::text, id) FROM v;
--> ERROR 22023
