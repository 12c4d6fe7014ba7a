CREATE TABLE t (id int PRIMARY KEY, s text, x numeric);
--> CREATE TABLE
INSERT INTO t VALUES (1, 'a b', 1.0), (2, '', 1.00), (3, NULL, NULL), (4, 'q"\', 2), (5, 'a b', 1);
--> INSERT 0 5
CREATE TABLE u (id int, n int);
--> CREATE TABLE
INSERT INTO u VALUES (1, 10), (NULL, NULL), (9, NULL);
--> INSERT 0 3
SELECT t::text, (t.*)::text, ROW(id, x)::text, ROW()::text, ROW(t.*, 1)::text FROM t;
--> t text | t text | row text | row text | row text
--> "(1,\"a b\",1.0)" | "(1,\"a b\",1.0)" | (1,1.0) | () | "(1,\"a b\",1.0,1)"
--> "(2,\"\",1.00)" | "(2,\"\",1.00)" | (2,1.00) | () | "(2,\"\",1.00,1)"
--> "(4,\"q\"\"\\\\\",2)" | "(4,\"q\"\"\\\\\",2)" | (4,2) | () | "(4,\"q\"\"\\\\\",2,1)"
--> "(5,\"a b\",1)" | "(5,\"a b\",1)" | (5,1) | () | "(5,\"a b\",1,1)"
--> (3,,) | (3,,) | (3,) | () | (3,,,1)
SELECT (1, ('a', 'b c'), ARRAY['x y', NULL], true, date '2020-01-01', 'a'::char(3))::text;
--> row text
--> "(1,\"(a,\"\"b c\"\")\",\"{\"\"x y\"\",NULL}\",t,2020-01-01,\"a  \")"
SELECT count(DISTINCT (s, x)), count((s, x)) FROM t;
--> count int8 | count int8
--> 4 | 5
SELECT (t).id, (t.*).s, (ROW(id, 7)).f2 FROM t WHERE id < 3;
--> id int4 | s text | f2 int4
--> 1 | a b | 7
--> 2 | "" | 7
SELECT (r).* FROM (SELECT t AS r FROM t WHERE id = 4) q;
--> id int4 | s text | x numeric
--> 4 | "q\"\\" | 2
WITH c AS (SELECT (id, (s, x)) AS r FROM t) SELECT r::text FROM c ORDER BY r DESC;
--> r text
--> "(5,\"(\"\"a b\"\",1)\")"
--> "(4,\"(\"\"q\"\"\"\"\\\\\\\\\"\",2)\")"
--> "(3,\"(,)\")"
--> "(2,\"(\"\"\"\",1.00)\")"
--> "(1,\"(\"\"a b\"\",1.0)\")"
SELECT (SELECT u FROM u WHERE u.id = t.id).n FROM t;
--> n int4
--> 10
--> NULL
--> NULL
--> NULL
--> NULL
SELECT t.id, u::text, u IS NULL, u IS NOT NULL FROM t FULL JOIN u ON u.id = t.id;
--> id int4 | u text | ?column? bool | ?column? bool
--> 1 | (1,10) | f | t
--> 2 | NULL | t | f
--> 3 | NULL | t | f
--> 4 | NULL | t | f
--> 5 | NULL | t | f
--> NULL | (,) | t | f
--> NULL | (9,) | f | f
SELECT count(u), count(t), count(*) FROM t FULL JOIN u ON u.id = t.id;
--> count int8 | count int8 | count int8
--> 3 | 5 | 7
SELECT t.id, q::text FROM t LEFT JOIN LATERAL (SELECT NULL::int AS a WHERE t.id = 2) q ON true;
--> id int4 | q text
--> 1 | NULL
--> 2 | ()
--> 3 | NULL
--> 4 | NULL
--> 5 | NULL
SELECT j::text FROM (t JOIN u USING (id)) j;
--> j text
--> "(1,\"a b\",1.0,10)"
SELECT g, g + 1 FROM generate_series(1, 2) g (n);
--> g int4 | ?column? int4
--> 1 | 2
--> 2 | 3
SELECT g::text FROM generate_series(5, 6) WITH ORDINALITY g;
--> g text
--> 5
--> 6
SELECT a.id, b.id FROM t a, t b WHERE a < b AND a.id > 3;
--> id int4 | id int4
--> 4 | 5
SELECT u::text FROM u WHERE u = ROW(9, NULL::int) OR u IN (ROW(1, 10), ROW(2, 2));
--> u text
--> (1,10)
--> (9,)
SELECT u::text FROM u WHERE u IS DISTINCT FROM ROW(1, 10) ORDER BY u;
--> u text
--> (,)
--> (9,)
SELECT r::text, count(*) FROM (SELECT (s, x = 1) AS r FROM t) q GROUP BY r;
--> r text | count int8
--> "(\"\",t)" | 1
--> "(\"a b\",t)" | 2
--> "(\"q\"\"\\\\\",f)" | 1
--> (,) | 1
SELECT array_agg((id, s) ORDER BY id)::text FROM t;
--> array_agg text
--> "{\"(1,\\\"a b\\\")\",\"(2,\\\"\\\")\",\"(3,)\",\"(4,\\\"q\\\"\\\"\\\\\\\\\\\")\",\"(5,\\\"a b\\\")\"}"
SELECT row_to_json(t), to_jsonb((id, s)) FROM t WHERE id < 3 ORDER BY id;
--> row_to_json json | to_jsonb jsonb
--> "{\"id\":1,\"s\":\"a b\",\"x\":1.0}" | "{\"f1\": 1, \"f2\": \"a b\"}"
--> "{\"id\":2,\"s\":\"\",\"x\":1.00}" | "{\"f1\": 2, \"f2\": \"\"}"
SELECT json_agg(q)::text FROM (SELECT id, x FROM t WHERE id = 1) q;
--> json_agg text
--> "[{\"id\":1,\"x\":1.0}]"
SELECT (jsonb_each_text('{"a": 1, "b": "x"}')).*;
--> key text | value text
--> a | 1
--> b | x
SELECT (e).key, e::text FROM (SELECT jsonb_each('{"a": 1, "b": null}') AS e) q;
--> key text | e text
--> a | (a,1)
--> b | (b,null)
SELECT e ->> 'a' FROM jsonb_array_elements('[{"a": 1}]') e;
--> ?column? text
--> 1
CREATE VIEW v AS SELECT t::text AS whole FROM t WHERE id = 1;
--> CREATE VIEW
ALTER TABLE t RENAME s TO label;
--> ALTER TABLE
SELECT * FROM v;
--> whole text
--> "(1,\"a b\",1.0)"

CREATE TABLE k (id int PRIMARY KEY, a int, b text);
--> CREATE TABLE
INSERT INTO k VALUES (1, 1, 'x'), (2, 2, NULL) RETURNING to_jsonb(k);
--> to_jsonb jsonb
--> "{\"a\": 1, \"b\": \"x\", \"id\": 1}"
--> "{\"a\": 2, \"b\": null, \"id\": 2}"
INSERT INTO k VALUES (1, 1, 'y'), (2, 2, NULL) ON CONFLICT (id) DO UPDATE SET b = excluded.b WHERE k IS DISTINCT FROM excluded RETURNING k::text;
--> k text
--> (1,1,y)
UPDATE k SET (a, b) = (SELECT id + 10, k::text) WHERE id = 2 RETURNING old::text, new::text;
--> old text | new text
--> (2,2,) | "(2,12,\"(2,2,)\")"
UPDATE k SET (a, b) = ROW(DEFAULT, 'z') WHERE id = 1 RETURNING (k).b;
--> b text
--> z
INSERT INTO k VALUES (3) RETURNING old::text, new::text;
--> old text | new text
--> NULL | (3,,)
INSERT INTO k VALUES (3, 1), (4, 1) ON CONFLICT (id) DO UPDATE SET a = 5 RETURNING old::text, new::text;
--> old text | new text
--> (3,,) | (3,5,)
--> NULL | (4,1,)
DELETE FROM k WHERE id = 3 RETURNING old::text, new::text;
--> old text | new text
--> (3,5,) | NULL

-- Rows that are written out compare field by field.
SELECT (1, NULL::int) < (2, 0), (1, NULL::int) < (1, 0), (1, NULL::int) = (2, 0), (1, NULL::int) <> (1, 0), (1, 2) <= (1, 2), (1, 2.5) > (1, 2);
--> ?column? bool | ?column? bool | ?column? bool | ?column? bool | ?column? bool | ?column? bool
--> t | NULL | f | NULL | t | t
SELECT (1, NULL::int) IS NULL, (1, NULL::int) IS NOT NULL, (NULL::int, NULL::int) IS NULL, ROW(ROW(NULL::int)) IS NULL;
--> ?column? bool | ?column? bool | ?column? bool | ?column? bool
--> f | f | t | f
SELECT (1, NULL::int) IS DISTINCT FROM (1, NULL::int), (1, 2) IN ((1, NULL::int), (3, 4)), (1, 2) NOT IN ((2, NULL::int)), ((1, 2), 3) = ((1, 2), 3);
--> ?column? bool | ?column? bool | ?column? bool | ?column? bool
--> f | NULL | t | t
SELECT id FROM t WHERE ROW(t.*) = (1, 'a b', 1);
--> id int4
--> 1
SELECT id, (id, 10) IN (SELECT id, n FROM u WHERE id > 0), (id, 5) < ALL (SELECT id, n FROM u WHERE id > 0), (id, 10) <> ANY (SELECT * FROM u) FROM t;
--> id int4 | ?column? bool | ?column? bool | ?column? bool
--> 1 | t | t | t
--> 2 | f | f | t
--> 3 | f | f | t
--> 4 | f | f | t
--> 5 | f | f | t
SELECT id, label LIKE ANY (SELECT 'a%' UNION SELECT 'z'), label NOT ILIKE ALL (VALUES ('A%'), ('')), id >= SOME (SELECT n / 4 FROM u) FROM t;
--> id int4 | ?column? bool | ?column? bool | ?column? bool
--> 1 | t | f | NULL
--> 2 | f | f | t
--> 3 | NULL | NULL | t
--> 4 | f | t | t
--> 5 | t | f | t
SELECT id FROM t WHERE (id, x) > (SELECT 4, 1) OR (id, id) BETWEEN SYMMETRIC (2, 1) AND (1, 1);
--> id int4
--> 1
--> 4
--> 5

-- Paging by key.
CREATE TABLE p (a int, b text, c int, d int, PRIMARY KEY (a, b, c));
--> CREATE TABLE
CREATE INDEX ON p (d, c);
--> CREATE INDEX
INSERT INTO p SELECT g % 3, chr(97 + g % 5), g, nullif(g % 7, 0) FROM generate_series(1, 9000) g;
--> INSERT 0 9000
SELECT * FROM p WHERE (a, b, c) > (1, 'c', 4000) ORDER BY a, b, c LIMIT 2;
--> a int4 | b text | c int4 | d int4
--> 1 | c | 4012 | 1
--> 1 | c | 4027 | 2
SELECT * FROM p WHERE (a, b, c) > (1, 'e', 9000) ORDER BY a, b, c LIMIT 2;
--> a int4 | b text | c int4 | d int4
--> 2 | a | 5 | 5
--> 2 | a | 20 | 6
SELECT * FROM p WHERE (a, b, c) <= (1, 'c', 4012) ORDER BY a DESC, b DESC, c DESC LIMIT 2;
--> a int4 | b text | c int4 | d int4
--> 1 | c | 4012 | 1
--> 1 | c | 3997 | NULL
SELECT * FROM p WHERE a = 2 AND (b, c) >= ('bb', 0) ORDER BY b, c LIMIT 2;
--> a int4 | b text | c int4 | d int4
--> 2 | c | 2 | 2
--> 2 | c | 17 | 3
SELECT count(*) FROM p WHERE (a, b) > (0, 'd') AND (a, b, c) < (2, 'a', 100);
--> count int8
--> 3607
SELECT count(*) FROM p WHERE (a, b) > (1, NULL);
--> count int8
--> 3000
SELECT count(*) FROM p WHERE (a, c) > (1, 4500);
--> count int8
--> 4500
SELECT count(*) FROM p WHERE a > 1 OR b > 'c';
--> count int8
--> 5400
SELECT count(*) FROM p WHERE a >= 0 AND (a > 1 OR b < 'c');
--> count int8
--> 5400
SELECT * FROM p WHERE (d, c) > (3, 5000) ORDER BY d, c LIMIT 2;
--> a int4 | b text | c int4 | d int4
--> 0 | b | 5001 | 3
--> 1 | d | 5008 | 3
SELECT * FROM p WHERE (d, c) < (3, 2) ORDER BY d DESC, c DESC LIMIT 2;
--> a int4 | b text | c int4 | d int4
--> 0 | c | 8997 | 2
--> 2 | a | 8990 | 2

SELECT (1, 2) = (1, 2, 3);
--> ERROR 42601
SELECT t = u FROM t, u;
--> ERROR 42804
SELECT (t).nothing FROM t;
--> ERROR 42703
SELECT (id).x FROM t;
--> ERROR 42809
SELECT t FROM t GROUP BY x;
--> ERROR 42803
SELECT '(1,2)'::record;
--> ERROR 0A000
CREATE TABLE bad AS SELECT (1, 2) AS r;
--> ERROR 42P16
