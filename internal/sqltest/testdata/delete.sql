CREATE TABLE t (id int PRIMARY KEY, n int);
--> CREATE TABLE
CREATE TABLE heap (n int, s text);
--> CREATE TABLE
INSERT INTO t SELECT g, nullif(g % 4, 0) FROM generate_series(1, 12) g;
--> INSERT 0 12
INSERT INTO heap VALUES (1, 'a'), (1, 'a'), (2, 'b'), (NULL, NULL), (3, 'c');
--> INSERT 0 5
DELETE FROM t WHERE id = 99;
--> DELETE 0
DELETE FROM t WHERE id = 1;
--> DELETE 1
DELETE FROM t WHERE id = 1;
--> DELETE 0
DELETE FROM t AS x WHERE x.n > 2 AND id < 8;
--> DELETE 2
DELETE FROM t USING heap h WHERE h.n = t.n AND h.s = 'a';
--> DELETE 2
DELETE FROM t WHERE n NOT IN (SELECT n FROM heap WHERE s <> 'b' OR s IS NULL);
--> DELETE 0
DELETE FROM t WHERE EXISTS (SELECT 1 FROM t x WHERE x.id = t.id - 2 AND x.n IS NULL);
--> DELETE 2
DELETE FROM t WHERE 1 / (id - 12) = 0;
--> ERROR 22012
DELETE FROM t WHERE nope;
--> ERROR 42703
SELECT * FROM t;
--> id int4 | n int4
--> 11 | 3
--> 12 | NULL
--> 2 | 2
--> 4 | NULL
--> 8 | NULL
INSERT INTO t VALUES (1, 100);
--> INSERT 0 1
INSERT INTO t VALUES (3, 300) ON CONFLICT (id) DO UPDATE SET n = -1;
--> INSERT 0 1
SELECT * FROM t ORDER BY id;
--> id int4 | n int4
--> 1 | 100
--> 2 | 2
--> 3 | 300
--> 4 | NULL
--> 8 | NULL
--> 11 | 3
--> 12 | NULL
DELETE FROM heap WHERE n = 1;
--> DELETE 2
DELETE FROM heap WHERE n IS NULL;
--> DELETE 1
INSERT INTO heap VALUES (1, 'a');
--> INSERT 0 1
SELECT * FROM heap;
--> n int4 | s text
--> 1 | a
--> 2 | b
--> 3 | c
DELETE FROM heap;
--> DELETE 3
SELECT count(*) FROM heap;
--> count int8
--> 0

INSERT INTO t SELECT g, g % 1000 FROM generate_series(100, 70000) g;
--> INSERT 0 69901
INSERT INTO heap SELECT g % 10, 'x' FROM generate_series(1, 9000) g;
--> INSERT 0 9000
DELETE FROM t WHERE id BETWEEN 2000 AND 66000 AND id <> 33333;
--> DELETE 64000
DELETE FROM t USING heap WHERE heap.n = t.n;
--> DELETE 52
DELETE FROM heap WHERE n % 2 = 0;
--> DELETE 4500
SELECT count(*), sum(id), min(n), max(id) FROM t;
--> count int8 | sum int8 | min int4 | max int4
--> 5856 | 271315186 | 10 | 69999
SELECT n, count(*) FROM heap GROUP BY n;
--> n int4 | count int8
--> 1 | 900
--> 3 | 900
--> 5 | 900
--> 7 | 900
--> 9 | 900

TRUNCATE t, missing;
--> ERROR 42P01
SELECT count(*) FROM t;
--> count int8
--> 5856
TRUNCATE TABLE t, heap;
--> TRUNCATE TABLE
SELECT count(*), max(id) FROM t;
--> count int8 | max int4
--> 0 | NULL
INSERT INTO t VALUES (33333, 1);
--> INSERT 0 1
VACUUM FULL t;
--> VACUUM
SELECT * FROM t;
--> id int4 | n int4
--> 33333 | 1
SELECT * FROM heap;
--> n int4 | s text
