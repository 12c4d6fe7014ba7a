CREATE TABLE staff (id int PRIMARY KEY, boss int, name text, pay numeric);
--> CREATE TABLE
INSERT INTO staff VALUES (1, NULL, 'Ada, who founded it', 100), (2, 1, 'Bo', 50.5), (3, 1, 'Cy', 60), (4, 2, 'Di', 20), (5, 4, 'Ed', NULL), (6, NULL, 'Flo', 7);
--> INSERT 0 6
CREATE TABLE edges (a int, b int);
--> CREATE TABLE
INSERT INTO edges VALUES (1, 2), (2, 3), (3, 1), (3, 4), (4, NULL), (5, 6), (1, 2);
--> INSERT 0 7
WITH RECURSIVE t (n) AS (VALUES (1) UNION ALL SELECT n + 1 FROM t WHERE n < 100) SELECT sum(n), count(*) FROM t;
--> sum int8 | count int8
--> 5050 | 100
WITH RECURSIVE t (n) AS (VALUES (2) UNION ALL SELECT n + 3 FROM t WHERE n < 9) SELECT sum(n), count(*) FROM t;
--> sum int8 | count int8
--> 26 | 4
WITH RECURSIVE t AS (SELECT id, name AS path, 0 AS depth FROM staff WHERE boss IS NULL
  UNION ALL SELECT s.id, path || '/' || s.name, depth + 1 FROM staff s JOIN t ON s.boss = t.id) SELECT * FROM t;
--> id int4 | path text | depth int4
--> 1 | Ada, who founded it | 0
--> 2 | Ada, who founded it/Bo | 1
--> 3 | Ada, who founded it/Cy | 1
--> 4 | Ada, who founded it/Bo/Di | 2
--> 5 | Ada, who founded it/Bo/Di/Ed | 3
--> 6 | Flo | 0
WITH RECURSIVE up AS (SELECT * FROM staff WHERE id = 5 UNION SELECT s.* FROM up JOIN staff s ON s.id = up.boss) SELECT * FROM up;
--> id int4 | boss int4 | name text | pay numeric
--> 1 | NULL | Ada, who founded it | 100
--> 2 | 1 | Bo | 50.5
--> 4 | 2 | Di | 20
--> 5 | 4 | Ed | NULL
WITH RECURSIVE r (n) AS (SELECT 1 UNION SELECT b FROM edges, r WHERE a = n) SELECT * FROM r;
--> n int4
--> 1
--> 2
--> 3
--> 4
--> NULL
WITH RECURSIVE r AS (SELECT a, b FROM edges UNION SELECT r.a, e.b FROM r JOIN edges e ON e.a = r.b) SELECT a, count(*) FROM r GROUP BY a;
--> a int4 | count int8
--> 1 | 5
--> 2 | 5
--> 3 | 5
--> 4 | 1
--> 5 | 1
WITH RECURSIVE r (n) AS (SELECT 1 WHERE false UNION ALL SELECT n FROM r) SELECT * FROM r;
--> n int4
WITH RECURSIVE r (x) AS (SELECT 1.0 UNION SELECT x * 1.0 FROM r) SELECT * FROM r;
--> x numeric
--> 1.0
WITH RECURSIVE r (s) AS (SELECT 'a' UNION ALL SELECT s || 'b' FROM r WHERE length(s) < 3) SELECT * FROM r;
--> s text
--> a
--> ab
--> abb
WITH RECURSIVE r (n) AS (SELECT g FROM generate_series(1, 5000) g UNION SELECT (n * 7) % 20011 FROM r) SELECT count(*), sum(n) FROM r;
--> count int8 | sum int8
--> 20010 | 200210055

-- Rows are made only as they are read.
WITH RECURSIVE t (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM t) SELECT n FROM t LIMIT 3;
--> n int4
--> 1
--> 2
--> 3
WITH RECURSIVE t (n) AS MATERIALIZED (SELECT 1 UNION SELECT n + 1 FROM t), u AS (SELECT n * 2 AS m FROM t WHERE n % 1000 = 0) SELECT m FROM u LIMIT 2 OFFSET 1;
--> m int4
--> 4000
--> 6000
WITH RECURSIVE t (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM t) SELECT EXISTS (SELECT FROM t WHERE n = 50);
--> exists bool
--> t
WITH RECURSIVE t (n) AS (SELECT 3 UNION ALL SELECT n - 1 + 0 / n FROM t) SELECT n FROM t LIMIT 4;
--> n int4
--> 0
--> 1
--> 2
--> 3
WITH RECURSIVE t (n) AS (SELECT 3 UNION ALL SELECT n - 1 + 0 / n FROM t) SELECT n FROM t;
--> ERROR 22012

-- Each round runs whatever its term holds.
WITH RECURSIVE t (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM t WHERE n < (SELECT max(id) FROM staff)) SELECT count(*) FROM t x, t y WHERE x.n < y.n;
--> count int8
--> 15
WITH RECURSIVE t (n) AS (SELECT 0 UNION ALL SELECT (SELECT min(id) FROM staff WHERE id > n + 1) FROM t WHERE n IS NOT NULL) SELECT * FROM t;
--> n int4
--> 0
--> 2
--> 4
--> 6
--> NULL
WITH RECURSIVE t (n) AS ((SELECT a FROM edges ORDER BY a LIMIT 1)
  UNION ALL SELECT x.a FROM t, LATERAL (SELECT a FROM edges WHERE a > t.n ORDER BY a LIMIT 1) x) SELECT * FROM t;
--> n int4
--> 1
--> 2
--> 3
--> 4
--> 5
WITH RECURSIVE t (n) AS (SELECT 1 UNION ALL (SELECT n + id FROM t, staff WHERE n < 15 ORDER BY 1 DESC LIMIT 2)) SELECT * FROM t;
--> n int4
--> 1
--> 12
--> 13
--> 18
--> 19
--> 6
--> 7
WITH RECURSIVE t (n) AS (SELECT 1 UNION ALL SELECT DISTINCT n + 1 FROM t LEFT JOIN edges ON a = n WHERE n < 4) SELECT * FROM t;
--> n int4
--> 1
--> 2
--> 3
--> 4
WITH RECURSIVE t (n) AS (SELECT 1 UNION (WITH x AS (SELECT * FROM t) SELECT p.n + q.n FROM x p, x q WHERE p.n < (SELECT 40 - max(n) FROM x))) SELECT * FROM t;
--> n int4
--> 1
--> 16
--> 2
--> 32
--> 4
--> 8
WITH RECURSIVE t (n) AS (SELECT 1 UNION (SELECT n + 1 FROM t EXCEPT SELECT 4)) SELECT * FROM t;
--> n int4
--> 1
--> 2
--> 3
WITH RECURSIVE t (n) AS (SELECT 1 UNION ALL SELECT g FROM t, generate_series(n + 1, 4) g) SELECT n, count(*) FROM t GROUP BY n;
--> n int4 | count int8
--> 1 | 1
--> 2 | 1
--> 3 | 2
--> 4 | 4
WITH RECURSIVE t (n) AS (SELECT 1 UNION ALL SELECT x.m + 1 FROM t, LATERAL (
  WITH RECURSIVE u (m) AS (SELECT t.n UNION ALL SELECT m + 1 FROM u WHERE m < 2 * t.n) SELECT max(m) AS m FROM u) x WHERE n < 20) SELECT * FROM t;
--> n int4
--> 1
--> 15
--> 3
--> 31
--> 7
WITH RECURSIVE t (n) AS (SELECT 1 UNION (WITH RECURSIVE u (m) AS (SELECT n * 3 FROM t UNION SELECT m + 1 FROM u WHERE m % 3 < 1) SELECT m FROM u WHERE m < 15)) SELECT * FROM t;
--> n int4
--> 1
--> 10
--> 12
--> 13
--> 3
--> 4
--> 9

-- SEARCH and CYCLE.
WITH RECURSIVE t AS (SELECT id, name FROM staff WHERE boss IS NULL UNION ALL SELECT s.id, s.name FROM staff s JOIN t ON s.boss = t.id)
  SEARCH DEPTH FIRST BY id SET place SELECT id, place::text FROM t ORDER BY t.place;
--> id int4 | place text
--> 1 | {(1)}
--> 2 | {(1),(2)}
--> 4 | {(1),(2),(4)}
--> 5 | {(1),(2),(4),(5)}
--> 3 | {(1),(3)}
--> 6 | {(6)}
WITH RECURSIVE t (k, v) AS (SELECT id, name FROM staff WHERE boss IS NULL UNION SELECT s.id, s.name FROM staff s JOIN t ON s.boss = t.k)
  SEARCH BREADTH FIRST BY v, k SET place SELECT k, place::text FROM t ORDER BY t.place;
--> k int4 | place text
--> 1 | "(0,\"Ada, who founded it\",1)"
--> 6 | (0,Flo,6)
--> 2 | (1,Bo,2)
--> 3 | (1,Cy,3)
--> 4 | (2,Di,4)
--> 5 | (3,Ed,5)
WITH RECURSIVE r (n) AS (SELECT 1 UNION ALL SELECT b FROM edges, r WHERE a = n) CYCLE n SET again USING path SELECT n, again, path::text FROM r;
--> n int4 | again bool | path text
--> 1 | f | {(1)}
--> 1 | t | {(1),(2),(3),(1)}
--> 1 | t | {(1),(2),(3),(1)}
--> 2 | f | {(1),(2)}
--> 2 | f | {(1),(2)}
--> 3 | f | {(1),(2),(3)}
--> 3 | f | {(1),(2),(3)}
--> 4 | f | {(1),(2),(3),(4)}
--> 4 | f | {(1),(2),(3),(4)}
--> NULL | f | {(1),(2),(3),(4),()}
--> NULL | f | {(1),(2),(3),(4),()}
WITH RECURSIVE r (n) AS (SELECT 2 UNION SELECT b FROM r JOIN edges ON a = n)
  SEARCH BREADTH FIRST BY n SET place CYCLE n SET again TO 'Y' DEFAULT 'N' USING path SELECT n, place::text, again, path::text FROM r;
--> n int4 | place text | again text | path text
--> 1 | (2,1) | N | {(2),(3),(1)}
--> 2 | (0,2) | N | {(2)}
--> 2 | (3,2) | Y | {(2),(3),(1),(2)}
--> 3 | (1,3) | N | {(2),(3)}
--> 4 | (2,4) | N | {(2),(3),(4)}
--> NULL | (3,) | N | {(2),(3),(4),()}
WITH RECURSIVE r (n) AS (SELECT 1 UNION ALL SELECT n FROM r) CYCLE m SET again USING path SELECT * FROM r;
--> ERROR 42601
WITH RECURSIVE r (n) AS (SELECT 1 UNION ALL SELECT n FROM r) CYCLE n SET path USING path SELECT * FROM r;
--> ERROR 42601
WITH RECURSIVE r (n) AS (SELECT 1 UNION ALL SELECT n FROM (TABLE r) q) CYCLE n SET again USING path SELECT * FROM r;
--> ERROR 0A000
WITH r (n) AS (SELECT 1) SEARCH DEPTH FIRST BY n SET place SELECT * FROM r;
--> ERROR 42601

-- Entries see each other in any order.
WITH RECURSIVE b AS (SELECT n * 2 AS n FROM a), a (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM a WHERE n < 3), c (n) AS (SELECT 1 UNION ALL SELECT c.n + b.n FROM c, b WHERE c.n < 3) SELECT * FROM c;
--> n int4
--> 1
--> 3
--> 5
--> 7
WITH RECURSIVE a AS (SELECT 1 AS n UNION SELECT 2.5 UNION SELECT NULL ORDER BY 1 LIMIT 2) SELECT * FROM a;
--> n numeric
--> 1
--> 2.5
WITH recursive AS (SELECT 1) SELECT * FROM recursive;
--> ?column? int4
--> 1

-- A recursion may read the query around it.
SELECT id, (WITH RECURSIVE t AS (SELECT s.id, s.pay UNION ALL SELECT x.id, x.pay FROM staff x JOIN t ON x.boss = t.id) SELECT sum(pay) FROM t) FROM staff s;
--> id int4 | sum numeric
--> 1 | 230.5
--> 2 | 70.5
--> 3 | 60
--> 4 | 20
--> 5 | NULL
--> 6 | 7
SELECT id, n FROM staff s, LATERAL (WITH RECURSIVE t (n) AS (SELECT 1 UNION SELECT n + s.boss FROM t WHERE n < s.id) SELECT * FROM t) x;
--> id int4 | n int4
--> 1 | 1
--> 2 | 1
--> 2 | 2
--> 3 | 1
--> 3 | 2
--> 3 | 3
--> 4 | 1
--> 4 | 3
--> 4 | 5
--> 5 | 1
--> 5 | 5
--> 6 | 1
--> 6 | NULL
SELECT id FROM staff s WHERE 4 IN (WITH RECURSIVE r (n) AS (SELECT s.id UNION SELECT b FROM edges JOIN r ON a = n) SELECT n FROM r);
--> id int4
--> 1
--> 2
--> 3
--> 4

CREATE VIEW chain AS WITH RECURSIVE t AS (SELECT id, id AS top FROM staff WHERE boss IS NULL UNION ALL SELECT s.id, top FROM staff s, t WHERE s.boss = t.id) SELECT * FROM t;
--> CREATE VIEW
ALTER TABLE staff RENAME boss TO manager;
--> ALTER TABLE
SELECT x.id, y.top FROM chain x JOIN chain y USING (id) WHERE x.top = 1;
--> id int4 | top int4
--> 1 | 1
--> 2 | 1
--> 3 | 1
--> 4 | 1
--> 5 | 1
WITH RECURSIVE t (n) AS (SELECT 10 UNION ALL SELECT n + 1 FROM t WHERE n < 12) INSERT INTO edges SELECT n, n FROM t;
--> INSERT 0 3
WITH RECURSIVE t (n) AS (SELECT 2 UNION SELECT id FROM staff, t WHERE manager = n) DELETE FROM staff WHERE id IN (SELECT n FROM t) RETURNING id;
--> id int4
--> 2
--> 4
--> 5

WITH RECURSIVE t (n) AS (SELECT 1 UNION SELECT max(n) FROM t) SELECT * FROM t;
--> ERROR 42P19

-- @positions
WITH RECURSIVE t (n) AS (SELECT n FROM t) SELECT * FROM t;
--> ERROR 42P19 at 16
WITH RECURSIVE t (n) AS (SELECT 1 INTERSECT SELECT n FROM t) SELECT * FROM t;
--> ERROR 42P19 at 16
WITH RECURSIVE t (n) AS (SELECT n FROM t UNION SELECT 1) SELECT * FROM t;
--> ERROR 42P19 at 40
WITH RECURSIVE t (n) AS (SELECT 1 UNION SELECT t.n FROM t, t u) SELECT * FROM t;
--> ERROR 42P19 at 60
WITH RECURSIVE t (n) AS (SELECT 1 UNION SELECT (SELECT n FROM t)) SELECT * FROM t;
--> ERROR 42P19 at 63
WITH RECURSIVE t (n) AS (SELECT 1 UNION SELECT n FROM edges LEFT JOIN t ON a = n) SELECT * FROM t;
--> ERROR 42P19 at 71
WITH RECURSIVE t (n) AS (SELECT 1 UNION (SELECT 2 EXCEPT SELECT n FROM t)) SELECT * FROM t;
--> ERROR 42P19 at 72
WITH RECURSIVE t (n) AS (SELECT 1 UNION SELECT n FROM t ORDER BY 1) SELECT * FROM t;
--> ERROR 0A000 at 66
WITH RECURSIVE t (n) AS (SELECT 1 UNION SELECT n FROM t LIMIT 1) SELECT * FROM t;
--> ERROR 0A000 at 63
WITH RECURSIVE t (n) AS (SELECT 1 UNION SELECT n + 0.5 FROM t) SELECT * FROM t;
--> ERROR 42804 at 33
WITH RECURSIVE t (n) AS (SELECT 'a'::varchar(3) UNION SELECT n || 'x' FROM t) SELECT * FROM t;
--> ERROR 42804 at 33
WITH RECURSIVE t (n) AS (SELECT 1 UNION SELECT n, n FROM t) SELECT * FROM t;
--> ERROR 42601 at 48
WITH RECURSIVE t (n, m) AS (SELECT 1 UNION SELECT n FROM t) SELECT * FROM t;
--> ERROR 42P10 at 16
WITH RECURSIVE a (n) AS (SELECT 1 UNION SELECT n FROM b), b (n) AS (SELECT 1 UNION SELECT n FROM a) SELECT * FROM a;
--> ERROR 0A000 at 16
WITH RECURSIVE t (j) AS (SELECT '{"a": 1.0}'::jsonb UNION SELECT j || '{"a": 1}' FROM t) SELECT * FROM t;
--> j jsonb
--> "{\"a\": 1.0}"
