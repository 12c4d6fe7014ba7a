-- A window function computes its value only in the row that it picks, and its default only where there is none.
CREATE TABLE t (id int PRIMARY KEY, n int, step int);
--> CREATE TABLE
INSERT INTO t VALUES (1, 1, 1), (2, 2, NULL), (3, 5, 2), (4, 0, 9);
--> INSERT 0 4
SELECT id, lag(10 / n) OVER w, first_value(10 / n + id) OVER w, nth_value(10 / n, 2) OVER w, last_value(10 / n) OVER (w ROWS BETWEEN 2 PRECEDING AND 1 PRECEDING) FROM t WINDOW w AS (ORDER BY id);
--> id int4 | lag int4 | first_value int4 | nth_value int4 | last_value int4
--> 1 | NULL | 11 | NULL | NULL
--> 2 | 10 | 11 | 5 | 10
--> 3 | 5 | 11 | 5 | 5
--> 4 | 2 | 11 | 5 | 2
SELECT id, lag(id, 1, 10 / n) OVER w, lag(coalesce(10 / n, 7), step, 8 / id) OVER w, lead(10 / (n - 1), step + 0) OVER (ORDER BY id DESC ROWS CURRENT ROW) IS NULL AS none FROM t WHERE id > 1 WINDOW w AS (ORDER BY id);
--> id int4 | lag int4 | lag int4 | none bool
--> 2 | 5 | NULL | t
--> 3 | 2 | 2 | t
--> 4 | 3 | 2 | t
SELECT lead(10 / n) OVER (ORDER BY id) FROM t;
--> ERROR 22012
SELECT n + 1 AS m, lag(100 / (n + 1 - 6) + sum(id)) OVER (ORDER BY n + 1) FROM t GROUP BY n + 1;
--> m int4 | lag int8
--> 1 | NULL
--> 2 | -16
--> 3 | -24
--> 6 | -31
SELECT id, (SELECT max(x) FROM (SELECT lag(o.id * 10 / i.n + (SELECT 1)) OVER (ORDER BY i.id) FROM t i) s (x)) FROM t o;
--> id int4 | max int4
--> 1 | 11
--> 2 | 21
--> 3 | 31
--> 4 | 41
CREATE SEQUENCE s;
--> CREATE SEQUENCE
CREATE TABLE drawn (n bigint);
--> CREATE TABLE
INSERT INTO drawn SELECT lag(id, 1, nextval('s')) OVER (ORDER BY id) FROM t RETURNING n;
--> n int8
--> 1
--> 1
--> 2
--> 3
-- So does a DEFAULT of SQL/JSON.
SELECT JSON_QUERY(j, '$' DEFAULT current_setting('app.unset')::jsonb ON EMPTY)::text FROM (VALUES ('[7]'::jsonb), (NULL)) v (j);
--> json_query text
--> NULL
--> [7]
INSERT INTO drawn SELECT JSON_VALUE(j, 'strict $.a' RETURNING int DEFAULT nextval('s') ON ERROR) FROM (VALUES (NULL), ('{"a": 7}'::jsonb), ('{}')) v (j) RETURNING n;
--> n int8
--> 2
--> 7
--> NULL
INSERT INTO drawn SELECT JSON_VALUE('{}', '$.a' RETURNING int DEFAULT nextval('s') ON EMPTY DEFAULT nextval('s') ON ERROR) RETURNING n;
--> n int8
--> 3
SELECT currval('s');
--> currval int8
--> 3
