CREATE TABLE t (id int PRIMARY KEY, n int);
--> CREATE TABLE
INSERT INTO t VALUES (1, 10), (2, 20), (3, 20), (4, 20), (5, NULL), (6, NULL), (7, 5);
--> INSERT 0 7
SELECT n FROM t ORDER BY n FETCH FIRST 3 ROWS WITH TIES;
--> n int4
--> 5
--> 10
--> 20
--> 20
--> 20
SELECT n FROM t ORDER BY n FETCH FIRST 2 ROWS WITH TIES;
--> n int4
--> 5
--> 10
SELECT n FROM t ORDER BY n DESC FETCH FIRST ROW WITH TIES;
--> n int4
--> NULL
--> NULL
SELECT n FROM t ORDER BY n OFFSET 3 FETCH NEXT 1 ROW WITH TIES;
--> n int4
--> 20
--> 20
SELECT n FROM t ORDER BY n OFFSET 3 FETCH NEXT 0 ROWS WITH TIES;
--> n int4
SELECT count(*) FROM (SELECT id FROM t ORDER BY n / 100 FETCH FIRST (SELECT 1) ROW WITH TIES) q;
--> count int8
--> 5
SELECT n FROM t UNION ALL SELECT 5 ORDER BY 1 FETCH FIRST ROW WITH TIES;
--> n int4
--> 5
--> 5
SELECT count(*) FROM (SELECT DISTINCT ON (n, id) n FROM t ORDER BY n DESC FETCH FIRST ROW WITH TIES) q;
--> count int8
--> 2
SELECT id, (SELECT count(*) FROM (SELECT FROM t WHERE id > o.id ORDER BY n FETCH FIRST ROW WITH TIES) q) FROM t o;
--> id int4 | count int8
--> 1 | 1
--> 2 | 1
--> 3 | 1
--> 4 | 1
--> 5 | 1
--> 6 | 1
--> 7 | 0
SELECT n FROM t FETCH FIRST ROW WITH TIES;
--> ERROR 42601
SELECT n FROM t ORDER BY n FETCH FIRST -1 ROW WITH TIES;
--> ERROR 2201W
SELECT n FROM t ORDER BY n FETCH FIRST NULL ROW WITH TIES;
--> ERROR 2201W

SELECT * FROM t ORDER BY n USING > NULLS LAST, id USING <;
--> id int4 | n int4
--> 2 | 20
--> 3 | 20
--> 4 | 20
--> 1 | 10
--> 7 | 5
--> 5 | NULL
--> 6 | NULL
SELECT * FROM t ORDER BY n USING <=;
--> ERROR 42809
SELECT id FROM t WHERE n BETWEEN SYMMETRIC 12 AND 4 AND id NOT BETWEEN SYMMETRIC 2 AND 0;
--> id int4
--> 7
SELECT j.id, a.n, b.n FROM t a JOIN t b USING (id) AS j WHERE id = 1;
--> id int4 | n int4 | n int4
--> 1 | 10 | 10
SELECT * FROM (t a NATURAL FULL JOIN (VALUES (1, 10), (9, 9)) b (id, n)) j (x) WHERE x IN (1, 9);
--> x int4 | n int4
--> 1 | 10
--> 9 | 9

SELECT count(*) FROM t TABLESAMPLE BERNOULLI (100);
--> count int8
--> 7
SELECT count(*) FROM t x TABLESAMPLE SYSTEM (0);
--> count int8
--> 0
CREATE TABLE many AS SELECT generate_series(1, 20000) AS g;
--> SELECT 20000
SELECT count(*) BETWEEN 1500 AND 2500 FROM many TABLESAMPLE bernoulli (10.0);
--> ?column? bool
--> t
SELECT * FROM t TABLESAMPLE SYSTEM (101);
--> ERROR 2202H
SELECT * FROM t TABLESAMPLE SYSTEM (NULL);
--> ERROR 2202H
SELECT * FROM t TABLESAMPLE other (1);
--> ERROR 42704
WITH c AS (SELECT 1) SELECT * FROM c TABLESAMPLE SYSTEM (1);
--> ERROR 0A000

SELECT id, n * 2 AS twice INTO copied FROM t WHERE id < 3;
--> SELECT 2
WITH c AS (TABLE copied) SELECT id INTO TEMP TABLE more FROM c UNION SELECT 9;
--> SELECT 3
TABLE more;
--> id int4
--> 1
--> 2
--> 9
SELECT 1 INTO copied;
--> ERROR 42P07
SELECT (SELECT 1 INTO x);
--> ERROR 42601
SELECT 1 UNION SELECT 2 INTO x;
--> ERROR 42601

SELECT make_interval(days => 3, mins := 4), make_interval(1, secs => 1.5), make_date(day => 2, year => 2020, month => 3);
--> make_interval interval | make_interval interval | make_date date
--> 3 days 00:04:00 | 1 year 00:00:01.5 | 2020-03-02
SELECT make_interval(days => 3, 4);
--> ERROR 42601
SELECT make_interval(days => 3, days => 4);
--> ERROR 42601
SELECT lower(x => 'a');
--> ERROR 42883

WITH c AS NOT MATERIALIZED (SELECT * FROM t) SELECT a.n, b.n FROM c a, c b WHERE a.id = 1 AND b.id = 2;
--> n int4 | n int4
--> 10 | 20
WITH c AS NOT MATERIALIZED (SELECT random() AS r) SELECT a.r = b.r FROM c a, c b;
--> ?column? bool
--> t

BEGIN;
--> BEGIN
SELECT * FROM t WHERE id = 1 FOR UPDATE;
--> id int4 | n int4
--> 1 | 10
UPDATE t SET n = 11 WHERE id = 1;
--> UPDATE 1
SELECT t.* FROM t JOIN copied c USING (id) ORDER BY id FOR NO KEY UPDATE OF t NOWAIT FOR KEY SHARE OF c LIMIT 1;
--> id int4 | n int4
--> 1 | 11
UPDATE t SET n = 0 WHERE id IN (SELECT id FROM t WHERE n = 20 ORDER BY id LIMIT 1 FOR UPDATE SKIP LOCKED) RETURNING id;
--> id int4
--> 2
COMMIT;
--> COMMIT
SELECT * FROM (SELECT id FROM t WHERE id = 7) q FOR SHARE NOWAIT;
--> id int4
--> 7
SELECT count(*) FROM t FOR UPDATE;
--> ERROR 0A000
SELECT * FROM (SELECT DISTINCT n FROM t) q FOR UPDATE;
--> ERROR 0A000
SELECT id FROM t UNION SELECT 1 FOR UPDATE;
--> ERROR 0A000
SELECT * FROM t FOR UPDATE OF u;
--> ERROR 42P01
BEGIN READ ONLY;
--> BEGIN
SELECT * FROM t FOR UPDATE;
--> ERROR 25006
ROLLBACK;
--> ROLLBACK
