CREATE TABLE a (id int PRIMARY KEY, k int, tag text);
--> CREATE TABLE
CREATE TABLE b (id bigint PRIMARY KEY, k smallint, note text);
--> CREATE TABLE
CREATE TABLE nobody (id int, k int);
--> CREATE TABLE
INSERT INTO a VALUES (1, 10, 'x'), (2, 20, 'y'), (3, 20, NULL), (4, NULL, 'x'), (5, 50, 'z');
--> INSERT 0 5
INSERT INTO b VALUES (1, 20, 'y'), (2, 20, 'x'), (3, NULL, NULL), (6, 10, 'x'), (7, 70, 'w');
--> INSERT 0 5

SELECT * FROM a JOIN b ON a.k = b.k;
--> id int4 | k int4 | tag text | id int8 | k int2 | note text
--> 1 | 10 | x | 6 | 10 | x
--> 2 | 20 | y | 1 | 20 | y
--> 2 | 20 | y | 2 | 20 | x
--> 3 | 20 | NULL | 1 | 20 | y
--> 3 | 20 | NULL | 2 | 20 | x
SELECT * FROM a LEFT JOIN b ON a.k = b.k;
--> id int4 | k int4 | tag text | id int8 | k int2 | note text
--> 1 | 10 | x | 6 | 10 | x
--> 2 | 20 | y | 1 | 20 | y
--> 2 | 20 | y | 2 | 20 | x
--> 3 | 20 | NULL | 1 | 20 | y
--> 3 | 20 | NULL | 2 | 20 | x
--> 4 | NULL | x | NULL | NULL | NULL
--> 5 | 50 | z | NULL | NULL | NULL
SELECT * FROM a RIGHT OUTER JOIN b ON a.k = b.k;
--> id int4 | k int4 | tag text | id int8 | k int2 | note text
--> 1 | 10 | x | 6 | 10 | x
--> 2 | 20 | y | 1 | 20 | y
--> 2 | 20 | y | 2 | 20 | x
--> 3 | 20 | NULL | 1 | 20 | y
--> 3 | 20 | NULL | 2 | 20 | x
--> NULL | NULL | NULL | 3 | NULL | NULL
--> NULL | NULL | NULL | 7 | 70 | w
SELECT * FROM a FULL JOIN b ON a.k = b.k;
--> id int4 | k int4 | tag text | id int8 | k int2 | note text
--> 1 | 10 | x | 6 | 10 | x
--> 2 | 20 | y | 1 | 20 | y
--> 2 | 20 | y | 2 | 20 | x
--> 3 | 20 | NULL | 1 | 20 | y
--> 3 | 20 | NULL | 2 | 20 | x
--> 4 | NULL | x | NULL | NULL | NULL
--> 5 | 50 | z | NULL | NULL | NULL
--> NULL | NULL | NULL | 3 | NULL | NULL
--> NULL | NULL | NULL | 7 | 70 | w
SELECT a.id, b.id FROM a CROSS JOIN b;
--> id int4 | id int8
--> 1 | 1
--> 1 | 2
--> 1 | 3
--> 1 | 6
--> 1 | 7
--> 2 | 1
--> 2 | 2
--> 2 | 3
--> 2 | 6
--> 2 | 7
--> 3 | 1
--> 3 | 2
--> 3 | 3
--> 3 | 6
--> 3 | 7
--> 4 | 1
--> 4 | 2
--> 4 | 3
--> 4 | 6
--> 4 | 7
--> 5 | 1
--> 5 | 2
--> 5 | 3
--> 5 | 6
--> 5 | 7
SELECT a.id, b.id FROM a, b WHERE a.k = b.k AND a.tag = b.note;
--> id int4 | id int8
--> 1 | 6
--> 2 | 1
SELECT a.id, b.id FROM a JOIN b ON a.tag = b.note;
--> id int4 | id int8
--> 1 | 2
--> 1 | 6
--> 2 | 1
--> 4 | 2
--> 4 | 6
SELECT a.id, b.id FROM a JOIN b ON a.k + 10 = b.k * 1.0;
--> id int4 | id int8
--> 1 | 1
--> 1 | 2
SELECT a.id, b.id FROM a JOIN b ON a.k IS NOT DISTINCT FROM b.k;
--> id int4 | id int8
--> 1 | 6
--> 2 | 1
--> 2 | 2
--> 3 | 1
--> 3 | 2
--> 4 | 3

-- USING and NATURAL merge their columns.
SELECT * FROM a JOIN b USING (k);
--> k int4 | id int4 | tag text | id int8 | note text
--> 10 | 1 | x | 6 | x
--> 20 | 2 | y | 1 | y
--> 20 | 2 | y | 2 | x
--> 20 | 3 | NULL | 1 | y
--> 20 | 3 | NULL | 2 | x
SELECT * FROM a LEFT JOIN b USING (id, k);
--> id int8 | k int4 | tag text | note text
--> 1 | 10 | x | NULL
--> 2 | 20 | y | x
--> 3 | 20 | NULL | NULL
--> 4 | NULL | x | NULL
--> 5 | 50 | z | NULL
SELECT * FROM a RIGHT JOIN b USING (id);
--> id int8 | k int4 | tag text | k int2 | note text
--> 1 | 10 | x | 20 | y
--> 2 | 20 | y | 20 | x
--> 3 | 20 | NULL | NULL | NULL
--> 6 | NULL | NULL | 10 | x
--> 7 | NULL | NULL | 70 | w
SELECT id, a.id AS a, b.id AS b FROM a FULL JOIN b USING (id) ORDER BY id;
--> id int8 | a int4 | b int8
--> 1 | 1 | 1
--> 2 | 2 | 2
--> 3 | 3 | 3
--> 4 | 4 | NULL
--> 5 | 5 | NULL
--> 6 | NULL | 6
--> 7 | NULL | 7
SELECT * FROM a NATURAL JOIN b;
--> id int8 | k int4 | tag text | note text
--> 2 | 20 | y | x
SELECT * FROM a NATURAL FULL JOIN b;
--> id int8 | k int4 | tag text | note text
--> 1 | 10 | x | NULL
--> 1 | 20 | NULL | y
--> 2 | 20 | y | x
--> 3 | 20 | NULL | NULL
--> 3 | NULL | NULL | NULL
--> 4 | NULL | x | NULL
--> 5 | 50 | z | NULL
--> 6 | 10 | NULL | x
--> 7 | 70 | NULL | w
SELECT * FROM a FULL JOIN b USING (id) FULL JOIN (VALUES (7), (8)) c (id) USING (id) WHERE id > 4;
--> id int8 | k int4 | tag text | k int2 | note text
--> 5 | 50 | z | NULL | NULL
--> 6 | NULL | NULL | 10 | x
--> 7 | NULL | NULL | 70 | w
--> 8 | NULL | NULL | NULL | NULL
SELECT j.k, j.tag FROM (a JOIN b USING (k)) j;
--> k int4 | tag text
--> 10 | x
--> 20 | NULL
--> 20 | NULL
--> 20 | y
--> 20 | y

-- Conditions other than equality.
SELECT a.id, b.id FROM a JOIN b ON a.k < b.k;
--> id int4 | id int8
--> 1 | 1
--> 1 | 2
--> 1 | 7
--> 2 | 7
--> 3 | 7
--> 5 | 7
SELECT a.id, b.id FROM a LEFT JOIN b ON a.k > b.k;
--> id int4 | id int8
--> 1 | NULL
--> 2 | 6
--> 3 | 6
--> 4 | NULL
--> 5 | 1
--> 5 | 2
--> 5 | 6
SELECT a.id, b.id FROM a RIGHT JOIN b ON a.k BETWEEN b.k + 1 AND b.k + 30;
--> id int4 | id int8
--> 2 | 6
--> 3 | 6
--> 5 | 1
--> 5 | 2
--> NULL | 3
--> NULL | 7
SELECT a.id, b.id FROM a JOIN b ON a.k = b.k OR a.id = b.id;
--> id int4 | id int8
--> 1 | 1
--> 1 | 6
--> 2 | 1
--> 2 | 2
--> 3 | 1
--> 3 | 2
--> 3 | 3
SELECT a.id, b.id FROM a, b WHERE (a.k = b.k AND a.tag = 'x') OR (a.k = b.k AND b.note = 'y');
--> id int4 | id int8
--> 1 | 6
--> 2 | 1
--> 3 | 1
SELECT a.id, b.id FROM a LEFT JOIN b ON a.k = b.k AND a.id <> b.id;
--> id int4 | id int8
--> 1 | 6
--> 2 | 1
--> 3 | 1
--> 3 | 2
--> 4 | NULL
--> 5 | NULL
SELECT a.id, b.id FROM a FULL JOIN b ON a.k = b.k AND a.id > b.id + 1;
--> id int4 | id int8
--> 1 | NULL
--> 2 | NULL
--> 3 | 1
--> 4 | NULL
--> 5 | NULL
--> NULL | 2
--> NULL | 3
--> NULL | 6
--> NULL | 7

-- ON and WHERE differ in an outer join.
SELECT a.id, b.id FROM a LEFT JOIN b ON a.k = b.k AND b.note = 'x';
--> id int4 | id int8
--> 1 | 6
--> 2 | 2
--> 3 | 2
--> 4 | NULL
--> 5 | NULL
SELECT a.id, b.id FROM a LEFT JOIN b ON a.k = b.k WHERE b.note = 'x';
--> id int4 | id int8
--> 1 | 6
--> 2 | 2
--> 3 | 2
SELECT a.id, b.id FROM a LEFT JOIN b ON a.k = b.k AND a.tag = 'x';
--> id int4 | id int8
--> 1 | 6
--> 2 | NULL
--> 3 | NULL
--> 4 | NULL
--> 5 | NULL
SELECT a.id, b.id FROM a LEFT JOIN b ON a.k = b.k WHERE b.id IS NULL;
--> id int4 | id int8
--> 4 | NULL
--> 5 | NULL
SELECT a.id, b.id FROM a LEFT JOIN b ON a.id = b.id WHERE b.note IS NULL;
--> id int4 | id int8
--> 3 | 3
--> 4 | NULL
--> 5 | NULL
SELECT a.id, b.id FROM a LEFT JOIN b ON a.k = b.k WHERE coalesce(b.note, 'x') = 'x';
--> id int4 | id int8
--> 1 | 6
--> 2 | 2
--> 3 | 2
--> 4 | NULL
--> 5 | NULL
SELECT a.id, b.id FROM a LEFT JOIN b ON a.k = b.k WHERE b.note = 'y' OR a.id = 5;
--> id int4 | id int8
--> 2 | 1
--> 3 | 1
--> 5 | NULL
SELECT a.id, b.id FROM a LEFT JOIN b ON a.k = b.k WHERE (b.note = 'y') IS NOT TRUE;
--> id int4 | id int8
--> 1 | 6
--> 2 | 2
--> 3 | 2
--> 4 | NULL
--> 5 | NULL
SELECT a.id, b.id FROM a FULL JOIN b ON a.k = b.k AND a.id = 1 AND b.id = 6;
--> id int4 | id int8
--> 1 | 6
--> 2 | NULL
--> 3 | NULL
--> 4 | NULL
--> 5 | NULL
--> NULL | 1
--> NULL | 2
--> NULL | 3
--> NULL | 7
SELECT a.id, b.id FROM a FULL JOIN b ON a.k = b.k WHERE a.id > 3;
--> id int4 | id int8
--> 4 | NULL
--> 5 | NULL
SELECT a.id, b.id FROM a LEFT JOIN b ON false;
--> id int4 | id int8
--> 1 | NULL
--> 2 | NULL
--> 3 | NULL
--> 4 | NULL
--> 5 | NULL
SELECT a.id, b.id FROM a FULL JOIN b ON false;
--> id int4 | id int8
--> 1 | NULL
--> 2 | NULL
--> 3 | NULL
--> 4 | NULL
--> 5 | NULL
--> NULL | 1
--> NULL | 2
--> NULL | 3
--> NULL | 6
--> NULL | 7
SELECT count(*) FROM a FULL JOIN b ON true;
--> count int8
--> 25
SELECT a.id FROM a LEFT JOIN b ON a.k = b.k;
--> id int4
--> 1
--> 2
--> 2
--> 3
--> 3
--> 4
--> 5
SELECT a.id, count(*), count(b.id), sum(b.k) FROM a LEFT JOIN b ON a.k = b.k GROUP BY a.id;
--> id int4 | count int8 | count int8 | sum int8
--> 1 | 1 | 1 | 10
--> 2 | 2 | 2 | 40
--> 3 | 2 | 2 | 40
--> 4 | 1 | 0 | NULL
--> 5 | 1 | 0 | NULL
SELECT b.id, count(*) FROM a LEFT JOIN b ON a.id = b.id GROUP BY b.id;
--> id int8 | count int8
--> 1 | 1
--> 2 | 1
--> 3 | 1
--> NULL | 2
SELECT DISTINCT a.id, b.id FROM a FULL JOIN b ON a.id = b.id WHERE a.id IS NULL OR b.id IS NULL;
--> id int4 | id int8
--> 4 | NULL
--> 5 | NULL
--> NULL | 6
--> NULL | 7

-- An empty side.
SELECT * FROM a JOIN nobody n ON a.k = n.k;
--> id int4 | k int4 | tag text | id int4 | k int4
SELECT a.id, n.id FROM a LEFT JOIN nobody n ON a.k = n.k;
--> id int4 | id int4
--> 1 | NULL
--> 2 | NULL
--> 3 | NULL
--> 4 | NULL
--> 5 | NULL
SELECT a.id, n.id FROM nobody n FULL JOIN a ON a.k = n.k;
--> id int4 | id int4
--> 1 | NULL
--> 2 | NULL
--> 3 | NULL
--> 4 | NULL
--> 5 | NULL
SELECT a.id, n.id FROM nobody n RIGHT JOIN a ON a.k < n.k;
--> id int4 | id int4
--> 1 | NULL
--> 2 | NULL
--> 3 | NULL
--> 4 | NULL
--> 5 | NULL
SELECT count(*) FROM a, nobody;
--> count int8
--> 0

-- Outer joins do not associate freely.
SELECT a.id, b.id, c.id FROM a LEFT JOIN b ON a.k = b.k LEFT JOIN a c ON c.id = b.id;
--> id int4 | id int8 | id int4
--> 1 | 6 | NULL
--> 2 | 1 | 1
--> 2 | 2 | 2
--> 3 | 1 | 1
--> 3 | 2 | 2
--> 4 | NULL | NULL
--> 5 | NULL | NULL
SELECT a.id, b.id, c.id FROM a LEFT JOIN b ON a.k = b.k JOIN a c ON c.id = b.id;
--> id int4 | id int8 | id int4
--> 2 | 1 | 1
--> 2 | 2 | 2
--> 3 | 1 | 1
--> 3 | 2 | 2
SELECT a.id, b.id, c.id FROM a LEFT JOIN (b JOIN a c ON c.id = b.id) ON a.k = b.k;
--> id int4 | id int8 | id int4
--> 1 | NULL | NULL
--> 2 | 1 | 1
--> 2 | 2 | 2
--> 3 | 1 | 1
--> 3 | 2 | 2
--> 4 | NULL | NULL
--> 5 | NULL | NULL
SELECT a.id, b.id, c.id FROM a LEFT JOIN b ON a.k = b.k LEFT JOIN a c ON c.id = coalesce(b.id, 5);
--> id int4 | id int8 | id int4
--> 1 | 6 | NULL
--> 2 | 1 | 1
--> 2 | 2 | 2
--> 3 | 1 | 1
--> 3 | 2 | 2
--> 4 | NULL | 5
--> 5 | NULL | 5
SELECT a.id, b.id, c.id FROM a LEFT JOIN (b LEFT JOIN a c ON c.id = coalesce(b.id, 5)) ON a.k = b.k;
--> id int4 | id int8 | id int4
--> 1 | 6 | NULL
--> 2 | 1 | 1
--> 2 | 2 | 2
--> 3 | 1 | 1
--> 3 | 2 | 2
--> 4 | NULL | NULL
--> 5 | NULL | NULL
SELECT a.id, b.id, c.id FROM a FULL JOIN b ON a.k = b.k FULL JOIN a c ON c.id = b.id;
--> id int4 | id int8 | id int4
--> 1 | 6 | NULL
--> 2 | 1 | 1
--> 2 | 2 | 2
--> 3 | 1 | 1
--> 3 | 2 | 2
--> 4 | NULL | NULL
--> 5 | NULL | NULL
--> NULL | 3 | 3
--> NULL | 7 | NULL
--> NULL | NULL | 4
--> NULL | NULL | 5
SELECT count(*), sum(t1.id + t8.id) FROM a t1, b t2, a t3, b t4, a t5, b t6, a t7, b t8
  WHERE t1.k = t2.k AND t2.id = t3.id AND t3.k = t4.k AND t4.note = t5.tag AND t5.id = t6.id AND t6.k = t7.k AND t7.id <= t8.id;
--> count int8 | sum numeric
--> 42 | 309

-- LATERAL.
SELECT a.id, s.* FROM a, LATERAL (SELECT b.id, a.k + b.k AS total FROM b WHERE b.k = a.k) s;
--> id int4 | id int8 | total int4
--> 1 | 6 | 20
--> 2 | 1 | 40
--> 2 | 2 | 40
--> 3 | 1 | 40
--> 3 | 2 | 40
SELECT a.id, s.n FROM a LEFT JOIN LATERAL (SELECT count(*) AS n FROM b WHERE b.k < a.k) s ON s.n > 0;
--> id int4 | n int8
--> 1 | NULL
--> 2 | 1
--> 3 | 1
--> 4 | NULL
--> 5 | 3
SELECT a.id, s.id FROM a LEFT JOIN LATERAL (SELECT b.id FROM b WHERE b.k = a.k ORDER BY b.id DESC LIMIT 1) s ON true;
--> id int4 | id int8
--> 1 | 6
--> 2 | 2
--> 3 | 2
--> 4 | NULL
--> 5 | NULL

SELECT id FROM a, b;
--> ERROR 42702
SELECT * FROM a, a;
--> ERROR 42712
SELECT * FROM a JOIN b USING (tag);
--> ERROR 42703
SELECT * FROM a JOIN b ON a.k;
--> ERROR 42804
SELECT * FROM a JOIN b ON a.tag = b.k;
--> ERROR 42883
SELECT * FROM a, b JOIN nobody n ON a.id = n.id;
--> ERROR 42P01
SELECT * FROM a, (SELECT a.id) s;
--> ERROR 42P01
SELECT a.id FROM a x;
--> ERROR 42P01
SELECT * FROM a JOIN b ON count(*) > 0;
--> ERROR 42803
