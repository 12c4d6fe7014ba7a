CREATE TABLE o (id int PRIMARY KEY, k int, v int);
--> CREATE TABLE
CREATE TABLE i (id int PRIMARY KEY, k int, v int);
--> CREATE TABLE
INSERT INTO o VALUES (1, 1, 10), (2, 1, 20), (3, 2, NULL), (4, 3, 30), (5, NULL, 10), (6, 4, 40), (7, 3, NULL);
--> INSERT 0 7
INSERT INTO i VALUES (1, 1, 10), (2, 1, 15), (3, 2, 20), (4, 4, NULL), (5, NULL, 30), (6, 4, 41);
--> INSERT 0 6

-- Scalar subqueries.
SELECT (SELECT max(v) FROM i), (SELECT v FROM i WHERE id = 99), (SELECT (SELECT 1) + 1);
--> max int4 | v int4 | ?column? int4
--> 41 | NULL | 2
SELECT id FROM o WHERE v > (SELECT avg(v) FROM i);
--> id int4
--> 4
--> 6
SELECT id, (SELECT v FROM i WHERE i.id = o.id), (SELECT 1 FROM i WHERE i.id = o.id + 3), (SELECT o.v + 1), (SELECT o.v WHERE o.k = 1) FROM o;
--> id int4 | v int4 | ?column? int4 | ?column? int4 | v int4
--> 1 | 10 | 1 | 11 | 10
--> 2 | 15 | 1 | 21 | 20
--> 3 | 20 | 1 | NULL | NULL
--> 4 | NULL | NULL | 31 | NULL
--> 5 | 30 | NULL | 11 | NULL
--> 6 | 41 | NULL | 41 | NULL
--> 7 | NULL | NULL | NULL | NULL
SELECT id, (SELECT coalesce(sum(v), -1) FROM i WHERE i.k = o.k), (SELECT sum(i.v + o.v) FROM i WHERE i.k < o.k) FROM o;
--> id int4 | coalesce int8 | sum int8
--> 1 | 25 | NULL
--> 2 | 25 | NULL
--> 3 | 20 | NULL
--> 4 | -1 | 135
--> 5 | -1 | NULL
--> 6 | 41 | 165
--> 7 | -1 | NULL
SELECT id, (SELECT count(*) FROM i WHERE i.k IS NOT DISTINCT FROM o.k), (SELECT count(*) FROM i WHERE i.k = o.k OR o.k IS NULL) FROM o;
--> id int4 | count int8 | count int8
--> 1 | 2 | 2
--> 2 | 2 | 2
--> 3 | 1 | 1
--> 4 | 0 | 0
--> 5 | 1 | 6
--> 6 | 2 | 2
--> 7 | 0 | 0
SELECT id, (SELECT count(DISTINCT i.k) FROM i WHERE i.v > o.v) FROM o;
--> id int4 | count int8
--> 1 | 3
--> 2 | 1
--> 3 | 0
--> 4 | 1
--> 5 | 3
--> 6 | 1
--> 7 | 0
SELECT id, (SELECT i.id FROM i WHERE i.k = o.k ORDER BY i.v DESC LIMIT 1), (SELECT i.id FROM i WHERE i.k <= o.k ORDER BY i.id LIMIT 1 OFFSET 2) FROM o;
--> id int4 | id int4 | id int4
--> 1 | 2 | NULL
--> 2 | 2 | NULL
--> 3 | 3 | 3
--> 4 | NULL | 3
--> 5 | NULL | NULL
--> 6 | 4 | 3
--> 7 | NULL | 3
SELECT id, (SELECT DISTINCT i.k FROM i WHERE i.k = o.k) FROM o;
--> id int4 | k int4
--> 1 | 1
--> 2 | 1
--> 3 | 2
--> 4 | NULL
--> 5 | NULL
--> 6 | 4
--> 7 | NULL
SELECT id FROM o WHERE v < (SELECT 2 * min(v) FROM i WHERE i.k = o.k);
--> id int4
--> 1
--> 6
SELECT k, (SELECT count(*) FROM i WHERE i.k = o.k), sum((SELECT max(i.v) FROM i WHERE i.id = o.id)) FROM o GROUP BY k;
--> k int4 | count int8 | sum int8
--> 1 | 2 | 25
--> 2 | 1 | 20
--> 3 | 0 | NULL
--> 4 | 2 | 41
--> NULL | 0 | 30
SELECT k, (SELECT count(*) FROM i WHERE i.v > min(o.v)) FROM o GROUP BY k;
--> k int4 | count int8
--> 1 | 4
--> 2 | 0
--> 3 | 1
--> 4 | 1
--> NULL | 4
SELECT (SELECT sum(o.v)) FROM o;
--> sum int8
--> 110
SELECT (SELECT v FROM i);
--> ERROR 21000
SELECT id, (SELECT v FROM i WHERE i.k = o.k) FROM o;
--> ERROR 21000
SELECT id, (SELECT v FROM i WHERE i.k = o.k) FROM o WHERE k IN (2, 3);
--> id int4 | v int4
--> 3 | 20
--> 4 | NULL
--> 7 | NULL
SELECT (SELECT v FROM i) FROM o WHERE id > 99;
--> v int4
SELECT (SELECT k, v FROM i);
--> ERROR 42601

-- EXISTS.
SELECT id FROM o WHERE EXISTS (SELECT 1 FROM i WHERE i.k = o.k);
--> id int4
--> 1
--> 2
--> 3
--> 6
SELECT id FROM o WHERE NOT EXISTS (SELECT * FROM i WHERE i.k = o.k);
--> id int4
--> 4
--> 5
--> 7
SELECT id FROM o WHERE EXISTS (SELECT 1 FROM i WHERE i.k = o.k AND i.v <> o.v);
--> id int4
--> 1
--> 2
--> 6
SELECT id FROM o WHERE NOT EXISTS (SELECT 1 FROM i WHERE i.k = o.k AND o.v > 10);
--> id int4
--> 1
--> 3
--> 4
--> 5
--> 7
SELECT id FROM o WHERE NOT EXISTS (SELECT 1 FROM i WHERE i.v > o.v + 10);
--> id int4
--> 3
--> 6
--> 7
SELECT id FROM o WHERE id = 5 OR EXISTS (SELECT 1 FROM i WHERE i.k = o.k AND i.v > 15);
--> id int4
--> 3
--> 5
--> 6
SELECT id, EXISTS (SELECT 1 FROM i WHERE i.v = o.v), EXISTS (SELECT max(v) FROM i WHERE i.k = o.k), EXISTS (SELECT 1 FROM i WHERE i.k = o.k LIMIT 0),
  EXISTS (SELECT 1 FROM i WHERE i.k = o.k OFFSET 1), EXISTS (SELECT 1 FROM i WHERE i.k = o.k GROUP BY i.k HAVING count(v) > 1) FROM o;
--> id int4 | exists bool | exists bool | exists bool | exists bool | exists bool
--> 1 | t | t | f | t | t
--> 2 | t | t | f | t | t
--> 3 | f | t | f | f | f
--> 4 | t | t | f | f | f
--> 5 | t | t | f | f | f
--> 6 | f | t | f | t | f
--> 7 | f | t | f | f | f
SELECT count(*) FROM o WHERE EXISTS (SELECT 1 FROM i) AND NOT EXISTS (SELECT 1 FROM i WHERE id > 99);
--> count int8
--> 7
SELECT count(*) FROM o WHERE EXISTS (SELECT 1 / (id - id) FROM i);
--> count int8
--> 7

-- IN and NOT IN, where a NULL on either side makes the answer unknown.
SELECT id FROM o WHERE v IN (SELECT v FROM i);
--> id int4
--> 1
--> 2
--> 4
--> 5
SELECT id FROM o WHERE v NOT IN (SELECT v FROM i);
--> id int4
SELECT id FROM o WHERE v NOT IN (SELECT v FROM i WHERE v IS NOT NULL);
--> id int4
--> 6
SELECT id FROM o WHERE v NOT IN (SELECT v FROM i WHERE id > 99);
--> id int4
--> 1
--> 2
--> 3
--> 4
--> 5
--> 6
--> 7
SELECT id FROM o WHERE v NOT IN (SELECT v FROM i WHERE i.k = o.k);
--> id int4
--> 2
--> 4
--> 5
--> 7
SELECT id FROM o WHERE v NOT IN (SELECT v FROM i WHERE i.id < o.id);
--> id int4
--> 1
--> 2
--> 4
SELECT id, v IN (SELECT v FROM i), v IN (SELECT v FROM i WHERE id < 4), v IN (SELECT v FROM i WHERE false), v IN (SELECT v FROM i WHERE i.k = o.k) FROM o;
--> id int4 | ?column? bool | ?column? bool | ?column? bool | ?column? bool
--> 1 | t | t | f | t
--> 2 | t | t | f | f
--> 3 | NULL | NULL | f | NULL
--> 4 | t | f | f | f
--> 5 | t | t | f | f
--> 6 | NULL | f | f | NULL
--> 7 | NULL | NULL | f | f
SELECT id, k IN (SELECT count(*) FROM i WHERE i.k = o.id), 10 IN (SELECT v FROM i WHERE i.k = o.k), v IN (SELECT v * 1.0 FROM i) FROM o;
--> id int4 | ?column? bool | ?column? bool | ?column? bool
--> 1 | f | t | t
--> 2 | t | t | t
--> 3 | f | f | NULL
--> 4 | f | f | t
--> 5 | NULL | f | t
--> 6 | f | NULL | NULL
--> 7 | f | f | NULL
SELECT id FROM o WHERE (v IN (SELECT v FROM i)) IS NULL;
--> id int4
--> 3
--> 6
--> 7
SELECT id FROM o WHERE (k, v) IN (SELECT k, v FROM i);
--> id int4
--> 1
SELECT id, (k, v) NOT IN (SELECT k, v FROM i) FROM o;
--> id int4 | ?column? bool
--> 1 | f
--> 2 | t
--> 3 | NULL
--> 4 | NULL
--> 5 | NULL
--> 6 | NULL
--> 7 | NULL
SELECT id FROM o WHERE k IN (SELECT k FROM i GROUP BY k HAVING sum(v) > 20);
--> id int4
--> 1
--> 2
--> 6
SELECT id FROM o WHERE id IN (SELECT k FROM i ORDER BY id LIMIT 3);
--> id int4
--> 1
--> 2
SELECT id FROM o WHERE k IN (SELECT k, v FROM i);
--> ERROR 42601
SELECT id FROM o WHERE k IN (SELECT 'x'::text);
--> ERROR 42883

-- ANY and ALL.
SELECT id, v > ANY (SELECT v FROM i), v < ALL (SELECT v FROM i), v >= ALL (SELECT v FROM i WHERE i.k = o.k), v <> SOME (SELECT v FROM i WHERE i.k = o.k) FROM o;
--> id int4 | ?column? bool | ?column? bool | ?column? bool | ?column? bool
--> 1 | NULL | f | f | t
--> 2 | t | f | t | t
--> 3 | NULL | NULL | NULL | NULL
--> 4 | t | f | t | f
--> 5 | NULL | f | t | f
--> 6 | t | f | f | t
--> 7 | NULL | NULL | t | f
SELECT id FROM o WHERE v > ALL (SELECT v FROM i WHERE id < 4);
--> id int4
--> 4
--> 6
SELECT id FROM o WHERE v = ALL (SELECT v FROM i WHERE false);
--> id int4
--> 1
--> 2
--> 3
--> 4
--> 5
--> 6
--> 7

-- Deeper correlation.
SELECT id FROM o WHERE EXISTS (SELECT 1 FROM i WHERE i.k = o.k AND EXISTS (SELECT 1 FROM o x WHERE x.v > i.v AND x.id = o.id));
--> id int4
--> 2
SELECT id, (SELECT max((SELECT count(*) FROM i y WHERE y.k = x.k AND y.id <> o.id)) FROM i x WHERE x.id <= o.id) FROM o;
--> id int4 | max int8
--> 1 | 1
--> 2 | 1
--> 3 | 2
--> 4 | 2
--> 5 | 2
--> 6 | 2
--> 7 | 2
SELECT id, (SELECT sum(v) FROM (SELECT v FROM i WHERE i.k = o.k UNION ALL SELECT o.v) u) FROM o;
--> id int4 | sum int8
--> 1 | 35
--> 2 | 45
--> 3 | 20
--> 4 | 30
--> 5 | 10
--> 6 | 81
--> 7 | NULL
SELECT id, (SELECT count(*) FROM (SELECT v FROM i WHERE i.k <= o.k EXCEPT SELECT o.v) u) FROM o;
--> id int4 | count int8
--> 1 | 1
--> 2 | 2
--> 3 | 3
--> 4 | 3
--> 5 | 0
--> 6 | 5
--> 7 | 3
SELECT id, (SELECT count(y.id) FROM i x LEFT JOIN i y ON y.k = x.k AND y.v > o.v) FROM o;
--> id int4 | count int8
--> 1 | 5
--> 2 | 2
--> 3 | 0
--> 4 | 2
--> 5 | 5
--> 6 | 2
--> 7 | 0
SELECT id, (SELECT max(n) FROM (SELECT count(*) AS n FROM i WHERE i.id <= o.id GROUP BY k) g) FROM o;
--> id int4 | max int8
--> 1 | 1
--> 2 | 2
--> 3 | 2
--> 4 | 2
--> 5 | 2
--> 6 | 2
--> 7 | 2
SELECT id, (SELECT sum(x) FROM (VALUES (o.k), (o.v)) v (x)) FROM o;
--> id int4 | sum int8
--> 1 | 11
--> 2 | 21
--> 3 | 2
--> 4 | 33
--> 5 | 10
--> 6 | 44
--> 7 | 3
SELECT o.id, i.id FROM o LEFT JOIN i ON i.k = o.k AND i.v = (SELECT max(v) FROM i x WHERE x.k = o.k);
--> id int4 | id int4
--> 1 | 2
--> 2 | 2
--> 3 | 3
--> 4 | NULL
--> 5 | NULL
--> 6 | 6
--> 7 | NULL
SELECT o.id, i.id FROM o LEFT JOIN i ON i.k = o.k AND EXISTS (SELECT 1 FROM i x WHERE x.v > i.v AND x.id > o.id + 3);
--> id int4 | id int4
--> 1 | 1
--> 1 | 2
--> 2 | 1
--> 2 | 2
--> 3 | NULL
--> 4 | NULL
--> 5 | NULL
--> 6 | NULL
--> 7 | NULL
SELECT k, (SELECT count(*) FROM i WHERE i.k < d.k) FROM (SELECT k FROM o UNION ALL SELECT k FROM o) d;
--> k int4 | count int8
--> 1 | 0
--> 1 | 0
--> 1 | 0
--> 1 | 0
--> 2 | 2
--> 2 | 2
--> 3 | 3
--> 3 | 3
--> 3 | 3
--> 3 | 3
--> 4 | 3
--> 4 | 3
--> NULL | 0
--> NULL | 0
