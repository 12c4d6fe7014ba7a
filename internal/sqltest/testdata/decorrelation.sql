-- Subqueries that are awkward to turn into joins, and guards that must survive it.
CREATE TABLE a (id int PRIMARY KEY, x int, y numeric, s text);
--> CREATE TABLE
CREATE TABLE b (id int PRIMARY KEY, x int, y numeric, s text, u int);
--> CREATE TABLE
CREATE UNIQUE INDEX b_u ON b (u);
--> CREATE INDEX
CREATE INDEX b_x ON b (x, id);
--> CREATE INDEX
CREATE TABLE e (x int);
--> CREATE TABLE
INSERT INTO a VALUES (1, 0, 1.0, '1'), (2, 1, 1.00, 'x'), (3, 2, 2.5, '3'), (4, NULL, NULL, NULL), (5, 2, 1, '5'), (6, 7, 0, 'y');
--> INSERT 0 6
INSERT INTO b VALUES (1, 0, 1.0, 'x', NULL), (2, 1, 2, '2', NULL), (3, 2, 2.50, '3', 1), (4, 2, NULL, NULL, 2), (5, NULL, 1, 'z', 3), (6, 3, 4, '6', 7);
--> INSERT 0 6
SELECT id, (SELECT a.y + b.y FROM b WHERE b.id <= a.id ORDER BY b.id LIMIT 1) FROM a ORDER BY 1;
--> id int4 | ?column? numeric
--> 1 | 2.0
--> 2 | 2.00
--> 3 | 3.5
--> 4 | NULL
--> 5 | 2.0
--> 6 | 1.0
SELECT id, CASE WHEN x <> 0 THEN (SELECT sum(b.x / a.x) FROM b) END FROM a ORDER BY 1;
--> id int4 | case int8
--> 1 | NULL
--> 2 | 8
--> 3 | 3
--> 4 | NULL
--> 5 | 3
--> 6 | 0
SELECT id, CASE WHEN x = 1 THEN (SELECT s FROM b WHERE b.x = a.x) END FROM a ORDER BY 1;
--> id int4 | case text
--> 1 | NULL
--> 2 | 2
--> 3 | NULL
--> 4 | NULL
--> 5 | NULL
--> 6 | NULL
SELECT id, CASE WHEN x = 99 THEN (SELECT s FROM b) END FROM a ORDER BY 1;
--> id int4 | case text
--> 1 | NULL
--> 2 | NULL
--> 3 | NULL
--> 4 | NULL
--> 5 | NULL
--> 6 | NULL
SELECT id, CASE WHEN x = 99 THEN (SELECT max(1/x) FROM b) ELSE 0 END FROM a ORDER BY 1;
--> id int4 | case int4
--> 1 | 0
--> 2 | 0
--> 3 | 0
--> 4 | 0
--> 5 | 0
--> 6 | 0
SELECT id, CASE WHEN x = 99 THEN x IN (SELECT 1/x FROM b) END FROM a ORDER BY 1;
--> id int4 | case bool
--> 1 | NULL
--> 2 | NULL
--> 3 | NULL
--> 4 | NULL
--> 5 | NULL
--> 6 | NULL
SELECT id, coalesce(id, (SELECT x FROM b)) FROM a ORDER BY 1;
--> id int4 | coalesce int4
--> 1 | 1
--> 2 | 2
--> 3 | 3
--> 4 | 4
--> 5 | 5
--> 6 | 6
SELECT id FROM a WHERE id > 99 AND x = (SELECT x FROM b);
--> id int4
SELECT (SELECT x FROM b) FROM e;
--> x int4
SELECT id, (SELECT count(*) FROM b WHERE b.x = a.x HAVING count(*) < 2) FROM a ORDER BY 1;
--> id int4 | count int8
--> 1 | 1
--> 2 | 1
--> 3 | NULL
--> 4 | 0
--> 5 | NULL
--> 6 | 0
SELECT id, (SELECT count(*) + a.id FROM b WHERE b.x > a.x) FROM a ORDER BY 1;
--> id int4 | ?column? int8
--> 1 | 5
--> 2 | 5
--> 3 | 4
--> 4 | 4
--> 5 | 6
--> 6 | 6
SELECT id, (SELECT count(*) FROM b WHERE b.x = a.x GROUP BY a.id) FROM a ORDER BY 1;
--> id int4 | count int8
--> 1 | 1
--> 2 | 1
--> 3 | 2
--> 4 | NULL
--> 5 | 2
--> 6 | NULL
SELECT id, (SELECT (SELECT (SELECT count(*) FROM b b3 WHERE b3.x = a.x AND b3.id >= b2.id) FROM b b2 WHERE b2.id = b1.id + 1) FROM b b1 WHERE b1.id = a.id) FROM a ORDER BY 1;
--> id int4 | count int8
--> 1 | 0
--> 2 | 0
--> 3 | 1
--> 4 | 0
--> 5 | 0
--> 6 | NULL
SELECT id, (SELECT max(n) FROM (SELECT b.x FROM b WHERE b.id < a.id UNION SELECT a.x EXCEPT SELECT 2) q(n)) FROM a ORDER BY 1;
--> id int4 | max int4
--> 1 | 0
--> 2 | 1
--> 3 | 1
--> 4 | 1
--> 5 | 1
--> 6 | 7
SELECT a.id, q.* FROM a LEFT JOIN LATERAL (SELECT b.id, a.x + 1, 5 FROM b WHERE b.x = a.x ORDER BY b.id DESC LIMIT 1 OFFSET 1) q ON TRUE ORDER BY 1;
--> id int4 | id int4 | ?column? int4 | ?column? int4
--> 1 | NULL | NULL | NULL
--> 2 | NULL | NULL | NULL
--> 3 | 3 | 3 | 5
--> 4 | NULL | NULL | NULL
--> 5 | 3 | 3 | 5
--> 6 | NULL | NULL | NULL
SELECT a.id, q.* FROM a, LATERAL (SELECT DISTINCT ON (b.x) b.x, b.id FROM b WHERE b.id >= a.id ORDER BY b.x, b.id DESC) q ORDER BY 1, 2;
--> id int4 | x int4 | id int4
--> 1 | 0 | 1
--> 1 | 1 | 2
--> 1 | 2 | 4
--> 1 | 3 | 6
--> 1 | NULL | 5
--> 2 | 1 | 2
--> 2 | 2 | 4
--> 2 | 3 | 6
--> 2 | NULL | 5
--> 3 | 2 | 4
--> 3 | 3 | 6
--> 3 | NULL | 5
--> 4 | 2 | 4
--> 4 | 3 | 6
--> 4 | NULL | 5
--> 5 | 3 | 6
--> 5 | NULL | 5
--> 6 | 3 | 6
SELECT a.id, q.* FROM a, LATERAL (SELECT l.id, r.id FROM (SELECT * FROM b WHERE b.x = a.x) l FULL JOIN (SELECT * FROM b WHERE b.id > a.id + 2) r ON l.id = r.id) q ORDER BY 1, 2, 3;
--> id int4 | id int4 | id int4
--> 1 | 1 | NULL
--> 1 | NULL | 4
--> 1 | NULL | 5
--> 1 | NULL | 6
--> 2 | 2 | NULL
--> 2 | NULL | 5
--> 2 | NULL | 6
--> 3 | 3 | NULL
--> 3 | 4 | NULL
--> 3 | NULL | 6
--> 5 | 3 | NULL
--> 5 | 4 | NULL
SELECT id, (x, y) IN (SELECT x, y FROM b), (x, y) NOT IN (SELECT x, y FROM b WHERE x IS NOT NULL) FROM a ORDER BY 1;
--> id int4 | ?column? bool | ?column? bool
--> 1 | t | f
--> 2 | NULL | t
--> 3 | t | f
--> 4 | NULL | NULL
--> 5 | NULL | NULL
--> 6 | f | t
SELECT id, x > ALL (SELECT x FROM b WHERE id < 3), x <> ANY (SELECT x FROM b WHERE id IN (3, 4)), x = ALL (SELECT x FROM b WHERE id IN (3, 4, 5)), x < ANY (SELECT x FROM e), x >= ALL (SELECT x FROM e) FROM a ORDER BY 1;
--> id int4 | ?column? bool | ?column? bool | ?column? bool | ?column? bool | ?column? bool
--> 1 | f | t | f | f | t
--> 2 | f | t | f | f | t
--> 3 | t | f | NULL | f | t
--> 4 | NULL | NULL | NULL | f | t
--> 5 | t | f | NULL | f | t
--> 6 | t | t | f | f | t
SELECT id, (x > 0) > ANY (SELECT x > 1 FROM b), s < ALL (SELECT s FROM b WHERE s > '2') FROM a ORDER BY 1;
--> id int4 | ?column? bool | ?column? bool
--> 1 | NULL | t
--> 2 | t | f
--> 3 | t | f
--> 4 | NULL | NULL
--> 5 | t | f
--> 6 | t | f
SELECT 1 IN (SELECT x FROM b), 9 IN (SELECT x FROM b), NULL::int IN (SELECT x FROM e), 9 NOT IN (SELECT x FROM b WHERE x IS NOT NULL);
--> ?column? bool | ?column? bool | ?column? bool | ?column? bool
--> t | NULL | f | t
SELECT id, (SELECT count(*) FROM b WHERE b.x NOT IN (SELECT x FROM a a2 WHERE a2.id <> a.id AND a2.x IS NOT NULL)) FROM a ORDER BY 1;
--> id int4 | count int8
--> 1 | 2
--> 2 | 2
--> 3 | 1
--> 4 | 1
--> 5 | 1
--> 6 | 1
SELECT id, (SELECT count(*) FROM b WHERE a.x + b.id NOT IN (SELECT u FROM b WHERE u > 0)) FROM a ORDER BY 1;
--> id int4 | count int8
--> 1 | 3
--> 2 | 3
--> 3 | 4
--> 4 | 0
--> 5 | 4
--> 6 | 6
SELECT a.id, b.id FROM a LEFT JOIN b ON a.x = b.x AND EXISTS (SELECT FROM b b2 WHERE b2.id = a.id + b.id) ORDER BY 1, 2;
--> id int4 | id int4
--> 1 | 1
--> 2 | 2
--> 3 | 3
--> 4 | NULL
--> 5 | NULL
--> 6 | NULL
SELECT a.id, b.id FROM a FULL JOIN b ON a.x = b.x AND a.id IN (SELECT u FROM b) ORDER BY 1, 2;
--> id int4 | id int4
--> 1 | 1
--> 2 | 2
--> 3 | 3
--> 3 | 4
--> 4 | NULL
--> 5 | NULL
--> 6 | NULL
--> NULL | 5
--> NULL | 6
SELECT id, (WITH w AS (SELECT x FROM b WHERE b.id > a.id) SELECT count(*) FROM w w1, w w2 WHERE w1.x = w2.x) FROM a ORDER BY 1;
--> id int4 | count int8
--> 1 | 6
--> 2 | 5
--> 3 | 2
--> 4 | 1
--> 5 | 1
--> 6 | 0
SELECT id, (SELECT sum(n) FROM generate_series(1, a.x) n) FROM a ORDER BY 1;
--> id int4 | sum int8
--> 1 | NULL
--> 2 | 1
--> 3 | 3
--> 4 | NULL
--> 5 | 3
--> 6 | 28
SELECT id, (SELECT max(v) FROM (VALUES (a.x), (a.id), (3)) t(v)) FROM a ORDER BY 1;
--> id int4 | max int4
--> 1 | 3
--> 2 | 3
--> 3 | 3
--> 4 | 4
--> 5 | 5
--> 6 | 7
SELECT id, (SELECT count(*) FROM b WHERE b.x = s.x) FROM (SELECT * FROM a ORDER BY id DESC LIMIT 4) s;
--> id int4 | count int8
--> 3 | 2
--> 4 | 0
--> 5 | 2
--> 6 | 0
SELECT count(*) FILTER (WHERE EXISTS (SELECT FROM b WHERE b.x = a.x)), sum((SELECT 6 / a.x)) FILTER (WHERE x <> 0) FROM a;
--> count int8 | sum int8
--> 4 | 12
SELECT x FROM a INTERSECT ALL SELECT x FROM b ORDER BY 1;
--> x int4
--> 0
--> 1
--> 2
--> 2
--> NULL
SELECT x FROM a EXCEPT ALL SELECT x FROM b WHERE id <> 3 ORDER BY 1;
--> x int4
--> 2
--> 7
SELECT DISTINCT u FROM b ORDER BY 1;
--> u int4
--> 1
--> 2
--> 3
--> 7
--> NULL
SELECT count(DISTINCT u), count(*), max(u), min(x) FROM b;
--> count int8 | count int8 | max int4 | min int4
--> 4 | 6 | 7 | 0
SELECT max(x) FROM b;
--> max int4
--> 3
SELECT min(u) FROM b WHERE id > 99;
--> min int4
--> NULL
SELECT max(u) FROM b WHERE id < 3;
--> max int4
--> NULL
SELECT a.id, b.id FROM a LEFT JOIN b ON b.u IS NOT DISTINCT FROM a.x ORDER BY 1, 2;
--> id int4 | id int4
--> 1 | NULL
--> 2 | 3
--> 3 | 4
--> 4 | 1
--> 4 | 2
--> 5 | 4
--> 6 | 6
SELECT count(*) FROM a LEFT JOIN b ON b.u IS NOT DISTINCT FROM a.x;
--> count int8
--> 7
SELECT a.x, count(*), avg(b.y), sum(b.id), min(b.s), count(b.u) FILTER (WHERE b.id > 3) FROM a JOIN b ON a.x = b.x GROUP BY 1 ORDER BY 1;
--> x int4 | count int8 | avg numeric | sum int8 | min text | count int8
--> 0 | 1 | 1.00000000000000000000 | 1 | x | 0
--> 1 | 1 | 2.0000000000000000 | 2 | 2 | 0
--> 2 | 4 | 2.5000000000000000 | 14 | 3 | 2
SELECT count(*), avg(b.id), sum(b.id) FROM e JOIN b ON e.x = b.x;
--> count int8 | avg numeric | sum int8
--> 0 | NULL | NULL
SELECT a.id, count(b.id), sum(b.y) FROM a LEFT JOIN b ON a.x = b.x GROUP BY 1 ORDER BY 1;
--> id int4 | count int8 | sum numeric
--> 1 | 1 | 1.0
--> 2 | 1 | 2
--> 3 | 2 | 2.50
--> 4 | 0 | NULL
--> 5 | 2 | 2.50
--> 6 | 0 | NULL
SELECT x + 1 AS z, id FROM b ORDER BY 1 DESC, 2 LIMIT 4;
--> z int4 | id int4
--> NULL | 5
--> 4 | 6
--> 3 | 3
--> 3 | 4
SELECT * FROM (SELECT x, id FROM a UNION ALL SELECT x, id FROM b) q ORDER BY x NULLS FIRST, id DESC LIMIT 9;
--> x int4 | id int4
--> NULL | 5
--> NULL | 4
--> 0 | 1
--> 0 | 1
--> 1 | 2
--> 1 | 2
--> 2 | 5
--> 2 | 4
--> 2 | 3
SELECT id FROM a WHERE NOT EXISTS (SELECT FROM b WHERE b.x = a.x LIMIT 0) ORDER BY 1;
--> id int4
--> 1
--> 2
--> 3
--> 4
--> 5
--> 6
SELECT id FROM a WHERE EXISTS (SELECT count(*) FROM b WHERE b.x = a.x) AND x IN (SELECT max(x) FROM b WHERE b.id <= a.id) ORDER BY 1;
--> id int4
--> 1
--> 2
--> 3
--> 5
/*+ MergeJoin(a b) Rows(a b #1e18) */ SELECT a.id, b.id FROM a LEFT JOIN b ON a.x = b.x AND a.y = b.y ORDER BY a.y DESC, a.x DESC, 1, 2;
--> id int4 | id int4
--> 4 | NULL
--> 3 | 3
--> 5 | NULL
--> 2 | NULL
--> 1 | 1
--> 6 | NULL
