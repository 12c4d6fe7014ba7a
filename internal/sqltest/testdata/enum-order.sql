CREATE TYPE mood AS ENUM ('sad', 'ok', 'happy');
--> CREATE TYPE
CREATE TYPE size AS ENUM ('s', 'ok');
--> CREATE TYPE
CREATE TABLE t (id int, m mood, ms mood[], PRIMARY KEY (m, id));
--> CREATE TABLE
INSERT INTO t VALUES (1, 'happy', '{sad,ok}'), (2, 'sad', '{happy}'), (3, 'ok', '{sad}'), (4, 'sad', NULL);
--> INSERT 0 4
INSERT INTO t VALUES (5, 'glad');
--> ERROR 22P02
INSERT INTO t VALUES (4, 'sad');
--> ERROR 23505
INSERT INTO t VALUES (5, 'ok'::text);
--> ERROR 42804
SELECT id, m::text FROM t ORDER BY t.m, id;
--> id int4 | m text
--> 2 | sad
--> 4 | sad
--> 3 | ok
--> 1 | happy
SELECT id FROM t ORDER BY m DESC, id LIMIT 2;
--> id int4
--> 1
--> 3
SELECT id FROM t ORDER BY ms;
--> id int4
--> 3
--> 1
--> 2
--> 4
SELECT id FROM t WHERE m > 'sad';
--> id int4
--> 1
--> 3
SELECT id FROM t WHERE m = 'ok';
--> id int4
--> 3
SELECT id FROM t WHERE m IN ('ok', 'happy') AND m BETWEEN 'sad' AND 'ok';
--> id int4
--> 3
SELECT id FROM t WHERE m = ANY ('{sad}');
--> id int4
--> 2
--> 4
SELECT id FROM t WHERE (m, id) > ('sad', 2);
--> id int4
--> 1
--> 3
--> 4
SELECT id FROM t WHERE m = 'glad';
--> ERROR 22P02
SELECT id FROM t WHERE m = 'ok'::size;
--> ERROR 42883
SELECT id FROM t WHERE m = 'ok'::text;
--> ERROR 42883
SELECT m::size FROM t;
--> ERROR 42846
SELECT id, m > ALL (ms), greatest(m, 'ok')::text, array_sort(ms || m, true)::text, m::text::mood = m, m || '!', ms::text[], ms[1]::text FROM t;
--> id int4 | ?column? bool | greatest text | array_sort text | ?column? bool | ?column? text | ms _text | ms text
--> 1 | t | happy | {happy,ok,sad} | t | happy! | {sad,ok} | sad
--> 2 | f | ok | {happy,sad} | t | sad! | {happy} | happy
--> 3 | t | ok | {ok,sad} | t | ok! | {sad} | sad
--> 4 | NULL | ok | {sad} | t | sad! | NULL | NULL
SELECT min(m)::text, max(m)::text, count(DISTINCT m), array_agg(m ORDER BY m)::text FROM t;
--> min text | max text | count int8 | array_agg text
--> sad | happy | 3 | {sad,sad,ok,happy}
SELECT m::text AS label, count(*) FROM t GROUP BY m ORDER BY m;
--> label text | count int8
--> sad | 2
--> ok | 1
--> happy | 1
SELECT DISTINCT ON (m) id FROM t ORDER BY m, id;
--> id int4
--> 2
--> 3
--> 1
SELECT a.id, b.id FROM t a JOIN t b ON a.m < b.m;
--> id int4 | id int4
--> 2 | 1
--> 2 | 3
--> 3 | 1
--> 4 | 1
--> 4 | 3
SELECT id, rank() OVER (ORDER BY m) FROM t;
--> id int4 | rank int8
--> 1 | 4
--> 2 | 1
--> 3 | 3
--> 4 | 1
SELECT x::text AS label FROM (SELECT m FROM t UNION SELECT 'ok') u (x) ORDER BY x;
--> label text
--> sad
--> ok
--> happy
SELECT enum_first(NULL::mood)::text, enum_last(NULL::mood)::text, enum_range(NULL::mood)::text, enum_range('ok'::mood, NULL)::text, enum_range('ok'::mood, 'sad')::text;
--> enum_first text | enum_last text | enum_range text | enum_range text | enum_range text
--> sad | happy | {sad,ok,happy} | {ok,happy} | {}
SELECT coalesce('ok'::mood, 'ok'::size);
--> ERROR 42846
