-- Each group of statements differs only in its literals, so they share a fingerprint.
CREATE TABLE t (id int PRIMARY KEY, n int, s text, price numeric(6, 2));
--> CREATE TABLE
INSERT INTO t VALUES (1, 30, 'ant', 1.5);
--> INSERT 0 1
INSERT INTO t VALUES (2, 20, 'bee', 2.255);
--> INSERT 0 1
INSERT INTO t VALUES (3, 20, 'a caterpillar of some length', 3.0);
--> INSERT 0 1
INSERT INTO t VALUES (3, 10, 'dup', 1.0);
--> ERROR 23505
INSERT INTO t VALUES (4, 3000000000, 'big', 1.0);
--> ERROR 22003
INSERT INTO t VALUES (4, 10, 'dear', 10000.0);
--> ERROR 22003
SELECT 1;
--> ?column? int4
--> 1
SELECT 3000000000;
--> ?column? int8
--> 3000000000
SELECT 30000000000000000000;
--> ?column? numeric
--> 30000000000000000000
SELECT 1.5;
--> ?column? numeric
--> 1.5
SELECT 1.500;
--> ?column? numeric
--> 1.500
SELECT 'x';
--> ?column? text
--> x
SELECT -2147483647;
--> ?column? int4
--> -2147483647
SELECT -2147483648;
--> ?column? int4
--> -2147483648
SELECT -2147483649;
--> ?column? int8
--> -2147483649
SELECT id FROM t WHERE id = 1;
--> id int4
--> 1
SELECT id FROM t WHERE id = 2;
--> id int4
--> 2
SELECT id FROM t WHERE id = 4294967297;
--> id int4
SELECT id FROM t WHERE id = '3';
--> id int4
--> 3
SELECT id FROM t WHERE id = 'x';
--> ERROR 22P02
SELECT id FROM t WHERE id = '1';
--> id int4
--> 1
SELECT id FROM t WHERE id > 2 AND id < 2;
--> id int4
SELECT id FROM t WHERE id > 0 AND id < 3;
--> id int4
--> 1
--> 2
SELECT id FROM t WHERE n = 20 AND n = 20;
--> id int4
--> 2
--> 3
SELECT id FROM t WHERE n = 20 AND n = 30;
--> id int4
SELECT id FROM t WHERE 1 = 1;
--> id int4
--> 1
--> 2
--> 3
SELECT id FROM t WHERE 1 = 0;
--> id int4
SELECT id FROM t WHERE (n = 20 AND id = 2) OR (n = 20 AND id = 3);
--> id int4
--> 2
--> 3
SELECT id FROM t WHERE (n = 20 AND id = 2) OR (n = 30 AND id = 1);
--> id int4
--> 1
--> 2
SELECT id FROM t WHERE id IN (1, 1);
--> id int4
--> 1
SELECT id FROM t WHERE id IN (3, 2);
--> id int4
--> 2
--> 3
SELECT id FROM t WHERE s LIKE 'a%';
--> id int4
--> 1
--> 3
SELECT id FROM t WHERE s LIKE '%e';
--> id int4
--> 2
SELECT id FROM t WHERE s LIKE '_n_';
--> id int4
--> 1
SELECT id, n FROM t ORDER BY 1, 2;
--> id int4 | n int4
--> 1 | 30
--> 2 | 20
--> 3 | 20
SELECT id, n FROM t ORDER BY 2, 1;
--> id int4 | n int4
--> 2 | 20
--> 3 | 20
--> 1 | 30
SELECT id, n FROM t ORDER BY 3, 1;
--> ERROR 42P10
SELECT id FROM t ORDER BY id LIMIT 1 OFFSET 0;
--> id int4
--> 1
SELECT id FROM t ORDER BY id LIMIT 2 OFFSET 1;
--> id int4
--> 2
--> 3
SELECT id FROM t ORDER BY id LIMIT 0 OFFSET 0;
--> id int4
SELECT n / 10, count(*) FROM t GROUP BY n / 10;
--> ?column? int4 | count int8
--> 2 | 2
--> 3 | 1
SELECT n / 7, count(*) FROM t GROUP BY n / 7;
--> ?column? int4 | count int8
--> 2 | 2
--> 4 | 1
SELECT n / 10, count(*) FROM t GROUP BY n / 7;
--> ERROR 42803
SELECT sum(n + 1), sum(n + 1) FROM t;
--> sum int8 | sum int8
--> 73 | 73
SELECT sum(n + 1), sum(n + 2) FROM t;
--> sum int8 | sum int8
--> 73 | 76
SELECT price * 1.0, price::numeric(5, 1), s::varchar(2) FROM t;
--> ?column? numeric | price numeric | s varchar
--> 1.500 | 1.5 | an
--> 2.260 | 2.3 | be
--> 3.000 | 3.0 | "a "
SELECT price * 1.000, price::numeric(5, 3), s::varchar(1) FROM t;
--> ?column? numeric | price numeric | s varchar
--> 1.50000 | 1.500 | a
--> 2.26000 | 2.260 | b
--> 3.00000 | 3.000 | a
SELECT n / 1 FROM t;
--> ?column? int4
--> 20
--> 20
--> 30
SELECT n / 0 FROM t;
--> ERROR 22012
SELECT n / 2 FROM t;
--> ?column? int4
--> 10
--> 10
--> 15
SELECT date_trunc('day', timestamp '2024-05-06 07:08') + interval '1' day;
--> ?column? timestamp
--> 2024-05-07 00:00:00
SELECT date_trunc('year', timestamp '2025-05-06 07:08') + interval '2' day;
--> ?column? timestamp
--> 2025-01-03 00:00:00
SELECT (SELECT id FROM t ORDER BY id LIMIT 1);
--> id int4
--> 1
SELECT (SELECT id FROM t ORDER BY id LIMIT 2);
--> ERROR 21000
SELECT DISTINCT n FROM (SELECT n FROM t ORDER BY n LIMIT 1) s;
--> n int4
--> 20
SELECT DISTINCT n FROM (SELECT n FROM t ORDER BY n LIMIT 3) s;
--> n int4
--> 20
--> 30

-- A plan holds for data that it has not seen.
SELECT n, count(*), sum(n * 1000::bigint), min(s) FROM t WHERE n > (SELECT min(n) FROM t) GROUP BY n;
--> n int4 | count int8 | sum numeric | min text
--> 30 | 1 | 30000 | ant
INSERT INTO t VALUES (5, 2000000000, NULL, NULL), (6, -2000000000, '', 0), (7, NULL, '', 0);
--> INSERT 0 3
SELECT n, count(*), sum(n * 1000::bigint), min(s) FROM t WHERE n > (SELECT min(n) FROM t) GROUP BY n;
--> n int4 | count int8 | sum numeric | min text
--> 20 | 2 | 40000 | a caterpillar of some length
--> 2000000000 | 1 | 2000000000000 | NULL
--> 30 | 1 | 30000 | ant
