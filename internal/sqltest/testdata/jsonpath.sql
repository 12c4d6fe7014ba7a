SELECT p::jsonpath::text FROM (VALUES ('$'), ('STRICT $.a."b c"[*].*'), ('lax $[1, 2 to last - 1].**.**{2}.**{1 to last}.**{last}'), ('1 + 2 * -3 - (4 - .5) % 1.e1'), ('-$.a + -(-1)'),
  ('$ ? (@.a == 1 && !(@.b <> $x || exists (@.c)) && (@ > 1) is unknown).size()'), ('$.a starts with "x" || $ like_regex "^a" flag "si"'), ('(1).abs()'), ('($.a + 1).floor()'),
  ('"\x41\u00e9\v\q\"".type()'), ('$."$x".last.true'), ('$"a b" == null'), ('(($.a) > 1).type()')) s(p);
--> p text
--> "$.\"$x\".\"last\".\"true\""
--> "$?((@.\"a\" == 1 && !(@.\"b\" != $\"x\" || exists (@.\"c\"))) && (@ > 1) is unknown).size()"
--> "($.\"a\" + 1).floor()"
--> "($.\"a\" > 1).type()"
--> "($.\"a\" starts with \"x\" || $ like_regex \"^a\" flag \"is\")"
--> "($\"a b\" == null)"
--> "(-$.\"a\" + 1)"
--> "\"Aé\\u000bq\\\"\".type()"
--> "strict $.\"a\".\"b c\"[*].*"
--> $
--> $[1,2 to last - 1].**.**{2}.**{1 to last}.**{last}
--> ((1 + 2 * -3) - (4 - 0.5) % 10)
--> (1).abs()
SELECT ''::jsonpath;
--> ERROR 22P02
SELECT '$.'::jsonpath;
--> ERROR 42601
SELECT '@'::jsonpath;
--> ERROR 42601
SELECT 'last'::jsonpath;
--> ERROR 42601
SELECT '$ ? (1)'::jsonpath;
--> ERROR 42601
SELECT '(1 > 2) + 1'::jsonpath;
--> ERROR 42601
SELECT '$.nothing()'::jsonpath;
--> ERROR 42601
SELECT '$ like_regex "a" flag "z"'::jsonpath;
--> ERROR 42601

CREATE TABLE d (doc jsonb);
--> CREATE TABLE
INSERT INTO d VALUES ('{"a": [1, 2.5, "3", null, {"b": -4}, [5]], "s": "Ab\nc", "o": {"x": true, "y": {"z": 1}}, "n": 7}');
--> INSERT 0 1
CREATE TABLE p (path jsonpath);
--> CREATE TABLE
INSERT INTO p VALUES ('$.a'), ('$.a[*]'), ('$.a.b'), ('strict $.a.b'), ('strict $.a[*].b'), ('$.none'), ('strict $.none'), ('$.n[0]'), ('$.n[*]'), ('strict $.n[0]'), ('$.o.*'), ('$.a.*'),
  ('$.a[0, 2 to 3, last]'), ('$.a[-1 to 1.9]'), ('strict $.a[9]'), ('$.a["x"]'), ('$.a[$.a[last][last]]'), ('$.o.**'), ('$.o.**{1}'), ('$.o.**{last}'), ('strict $.**.z'), ('$.**.b'),
  ('$.a ? (@ > 1)'), ('strict $.a[*] ? (@ > 1)'), ('$.a[*] ? (@ != null)'), ('$.a[*] ? ((@ > 1) is unknown)'), ('$ ? (exists (@.o.x) && !(@.n <= 6)).n'), ('$.a[*] > 2'), ('strict $.a[*] > 2'),
  ('$.n == 7.0 || $.s > 1'), ('$.s > 1 && $.n == 7'), ('$.o == $.o'), ('$.o.x > false'), ('$.s starts with "Ab"'), ('$.n starts with "7"'), ('$.s like_regex "^ab.c" flag "is"'),
  ('$.s like_regex "b.c"'), ('$.s like_regex "^c" flag "m"'), ('$.s like_regex "a." flag "iq"'), ('$.n * 2 + 1'), ('$.n / 2'), ('$.n % 4'), ('$.n / 0'), ('$.a + 1'), ('-$.a[0 to 1]'),
  ('$.a[*].type()'), ('$.a.size()'), ('$.n.size()'), ('$.a[1].floor()'), ('$.a[1].ceiling()'), ('$.a[4].b.abs()'), ('$.a[0 to 2].double()'), ('$.a[2].abs()'), ('$.a[0 to 2].integer()'),
  ('$.a[0 to 2].string()'), ('$.a[2].number()'), ('$.a[0].boolean()'), ('$.s.bigint()'), ('$.o.x');
--> INSERT 0 59
SELECT path::text, jsonb_path_query_array(doc, path, '{}', true), doc @? path, doc @@ path FROM d, p;
--> path text | jsonb_path_query_array jsonb | ?column? bool | ?column? bool
--> "$.**.\"b\"" | [-4, -4] | t | NULL
--> "$.\"a\"" | "[[1, 2.5, \"3\", null, {\"b\": -4}, [5]]]" | t | NULL
--> "$.\"a\".*" | [-4] | t | NULL
--> ... 59 rows, digest 1e94237fca31ea7f
SELECT jsonb_path_query(doc, '$.a[*] ? (@ >= $low && @ < $high)', '{"low": 1, "high": 5}') FROM d;
--> jsonb_path_query jsonb
--> 1
--> 2.5
SELECT jsonb_path_query_first(doc, '$.a[*]'), jsonb_path_query_first(doc, '$.none'), jsonb_path_exists(doc, '$.none'), jsonb_path_match(doc, '$.s > 1') FROM d;
--> jsonb_path_query_first jsonb | jsonb_path_query_first jsonb | jsonb_path_exists bool | jsonb_path_match bool
--> 1 | NULL | f | NULL
SELECT jsonb_path_query(doc, 'strict $.none') FROM d;
--> ERROR 2203A
SELECT jsonb_path_query(doc, 'strict $.n.*') FROM d;
--> ERROR 2203C
SELECT jsonb_path_query(doc, 'strict $.n[*]') FROM d;
--> ERROR 22039
SELECT jsonb_path_query(doc, 'strict $.a[9]') FROM d;
--> ERROR 22033
SELECT jsonb_path_query(doc, '$.a + 1') FROM d;
--> ERROR 22038
SELECT jsonb_path_query(doc, '-$.s') FROM d;
--> ERROR 2203B
SELECT jsonb_path_query(doc, '$.s.abs()') FROM d;
--> ERROR 22036
SELECT jsonb_path_query(doc, '$.n / 0') FROM d;
--> ERROR 22012
SELECT jsonb_path_query(doc, '$x', '{}', true) FROM d;
--> ERROR 42704
SELECT jsonb_path_query(doc, '$', '1', true) FROM d;
--> ERROR 22023
SELECT doc @? '$.s ? (@ like_regex "(")' FROM d;
--> ERROR 2201B
SELECT jsonb_path_match(doc, '$.n') FROM d;
--> ERROR 22038

SELECT path::text, JSON_EXISTS(doc, path), JSON_VALUE(doc, path), JSON_QUERY(doc, path), JSON_QUERY(doc, path WITH CONDITIONAL WRAPPER) FROM d, p;
--> path text | json_exists bool | json_value text | json_query jsonb | json_query jsonb
--> "$.**.\"b\"" | t | NULL | NULL | [-4, -4]
--> "$.\"a\"" | t | NULL | "[1, 2.5, \"3\", null, {\"b\": -4}, [5]]" | "[1, 2.5, \"3\", null, {\"b\": -4}, [5]]"
--> "$.\"a\".*" | t | -4 | -4 | -4
--> ... 59 rows, digest e693132076f66f71
SELECT JSON_VALUE(doc, '$.a[$i]' PASSING 1 AS i RETURNING numeric(3,2)), JSON_VALUE(doc, '$.s' RETURNING int DEFAULT -1 ON ERROR),
  JSON_VALUE(doc, '$.none' RETURNING int DEFAULT 5 ON EMPTY ERROR ON ERROR), JSON_VALUE(doc, '$.o.x' RETURNING bool), JSON_VALUE(NULL::jsonb, '$' DEFAULT 'a' ON EMPTY) FROM d;
--> json_value numeric | json_value int4 | json_value int4 | json_value bool | json_value text
--> 2.50 | -1 | 5 | t | NULL
SELECT JSON_QUERY(doc, '$.n' WITH WRAPPER), JSON_QUERY(doc, '$.a[2]' OMIT QUOTES), JSON_QUERY(doc, '$.a[2]' RETURNING text), JSON_QUERY(doc, '$.none' EMPTY OBJECT ON EMPTY),
  JSON_QUERY(doc, '$.a[5]' RETURNING int[]), JSON_QUERY(doc, '$.a[*]' EMPTY ON ERROR), JSON_EXISTS(doc, 'strict $.none' UNKNOWN ON ERROR) FROM d;
--> json_query jsonb | json_query jsonb | json_query text | json_query jsonb | json_query _int4 | json_query jsonb | json_exists bool
--> [7] | 3 | "\"3\"" | {} | {5} | [] | NULL
SELECT JSON_VALUE(doc, '$.none' ERROR ON EMPTY) FROM d;
--> ERROR 22035
SELECT JSON_VALUE(doc, '$.o' ERROR ON ERROR) FROM d;
--> ERROR 2203F
SELECT JSON_QUERY(doc, '$.a[*]' ERROR ON ERROR) FROM d;
--> ERROR 22034
SELECT JSON_EXISTS(doc, 'strict $.none' ERROR ON ERROR) FROM d;
--> ERROR 2203A
