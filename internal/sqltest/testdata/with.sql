CREATE TABLE t (id int PRIMARY KEY, n int);
--> CREATE TABLE
INSERT INTO t VALUES (1, 10), (2, 20), (3, NULL), (4, 20);
--> INSERT 0 4
WITH c AS (SELECT * FROM t WHERE id > 1) SELECT * FROM c;
--> id int4 | n int4
--> 2 | 20
--> 3 | NULL
--> 4 | 20
WITH c (a) AS (SELECT id, n FROM t), d AS (SELECT a + n AS s FROM c) SELECT * FROM d;
--> s int4
--> 11
--> 22
--> 24
--> NULL
WITH c AS (SELECT n, count(*) AS k FROM t GROUP BY n) SELECT * FROM c WHERE k = (SELECT max(k) FROM c);
--> n int4 | k int8
--> 20 | 2
WITH c AS (SELECT * FROM t) SELECT x.id, y.n FROM c x LEFT JOIN c y ON y.id = x.id + 1 AND y.n > 10 WHERE x.id < 4;
--> id int4 | n int4
--> 1 | 20
--> 2 | NULL
--> 3 | 20
WITH c AS MATERIALIZED (SELECT * FROM t), d AS NOT MATERIALIZED (SELECT * FROM c) SELECT id FROM c WHERE id = 1 UNION ALL SELECT n FROM d WHERE id = 2;
--> id int4
--> 1
--> 20
WITH c AS (SELECT id FROM t ORDER BY id DESC LIMIT 2) SELECT * FROM c x, c y;
--> id int4 | id int4
--> 3 | 3
--> 3 | 4
--> 4 | 3
--> 4 | 4
WITH c AS (VALUES (1), (2)) SELECT (SELECT sum(column1) FROM c), column1 FROM c;
--> sum int8 | column1 int4
--> 3 | 1
--> 3 | 2
WITH unused AS (SELECT 1 / (id - id) FROM t) SELECT 1;
--> ?column? int4
--> 1
WITH c AS (SELECT random() AS r FROM t) SELECT count(*) FROM c x JOIN c y USING (r);
--> count int8
--> 4
SELECT id, (WITH c AS (SELECT n FROM t x WHERE x.id <= t.id) SELECT count(*) FROM c a, c b) FROM t;
--> id int4 | count int8
--> 1 | 1
--> 2 | 4
--> 3 | 9
--> 4 | 16

-- A name hides a table or an outer name, but not within its own definition.
WITH t AS (SELECT id + 100 AS id FROM t) SELECT * FROM t;
--> id int4
--> 101
--> 102
--> 103
--> 104
WITH t AS (SELECT 9 AS id) SELECT t.id, p.id FROM t, public.t p;
--> id int4 | id int4
--> 9 | 1
--> 9 | 2
--> 9 | 3
--> 9 | 4
WITH c AS (SELECT 1 AS v) SELECT * FROM (WITH c AS (SELECT v + 1 AS v FROM c) SELECT * FROM c) x, c;
--> v int4 | v int4
--> 2 | 1
WITH a AS (SELECT * FROM t), t AS (SELECT 9 AS id) SELECT count(*) FROM a;
--> count int8
--> 4
SELECT * FROM (WITH c AS (SELECT 1) SELECT * FROM c) x, c;
--> ERROR 42P01
WITH a AS (SELECT * FROM b), b AS (SELECT 1) SELECT * FROM a;
--> ERROR 42P01
WITH c AS (SELECT 1), c AS (SELECT 2) SELECT * FROM c;
--> ERROR 42712
WITH c (a, b) AS (SELECT 1) SELECT * FROM c;
--> ERROR 42P10
WITH unused AS (SELECT nope FROM t) SELECT 1;
--> ERROR 42703
