-- A join's filter drops rows early. That must not show an expression rows that the query never has.
CREATE TABLE rate (k integer NOT NULL, x integer NOT NULL);
--> CREATE TABLE
INSERT INTO rate SELECT g, 1 FROM generate_series(1, 100) g;
--> INSERT 0 100
CREATE TABLE few (k integer NOT NULL);
--> CREATE TABLE
INSERT INTO few VALUES (3), (5);
--> INSERT 0 2
SELECT count(*) FROM generate_series(1, 100) g LEFT JOIN rate ON rate.k = g JOIN few ON few.k = g
  WHERE 1 / coalesce(rate.x, 0) = 1;
--> count int8
--> 2
SELECT sum(s.y) FROM (SELECT g, 1 / coalesce(rate.x, 0) AS y FROM generate_series(1, 100) g LEFT JOIN rate ON rate.k = g) s
  JOIN few ON few.k = s.g;
--> sum int8
--> 2
-- Each key has two rows. The filter gives up between them, since it drops so few.
CREATE TABLE pair (k integer NOT NULL, x integer NOT NULL);
--> CREATE TABLE
INSERT INTO pair SELECT g % 10000, 1 FROM generate_series(0, 19999) g;
--> INSERT 0 20000
CREATE TABLE most (k integer NOT NULL);
--> CREATE TABLE
INSERT INTO most SELECT g FROM generate_series(0, 9999) g WHERE g % 100 <> 50;
--> INSERT 0 9900
SELECT sum(s.y) FROM (SELECT k, 1 / (sum(x) - 1) AS y FROM pair GROUP BY k) s JOIN most ON most.k = s.k;
--> sum numeric
--> 9900
-- A subquery's error is raised only for a row that needs its value.
SELECT k > 9 AND k = (SELECT k FROM few) AS both FROM few;
--> both bool
--> f
--> f
-- A WITH that has failed fails for its next reader too.
WITH w AS MATERIALIZED (SELECT 1 / (5000 - g) AS y FROM generate_series(1, 9000) g LIMIT 6000)
SELECT CASE WHEN k > 9 THEN (SELECT sum(y) FROM w) ELSE (SELECT count(y) FROM w) END FROM few;
--> ERROR 22012
WITH w AS MATERIALIZED (SELECT 1 / (5000 - g) AS y FROM generate_series(1, 9000) g LIMIT 6000)
SELECT CASE WHEN k < 9 THEN (SELECT sum(y) FROM w) ELSE (SELECT count(y) FROM w) END FROM few;
--> ERROR 22012
-- A lookup raises the error of a value that it seeks by.
CREATE TABLE line (tenant integer, k integer, x integer, PRIMARY KEY (tenant, k));
--> CREATE TABLE
INSERT INTO line SELECT 1, g, g FROM generate_series(1, 50000) g;
--> INSERT 0 50000
SELECT sum(x) FROM (VALUES (3), (5)) v (k) JOIN line ON line.k = v.k WHERE tenant = (SELECT k FROM few);
--> ERROR 21000
-- A guard holds where conditions move into a WITH, where groups come before a join, and under NULLs.
CREATE TABLE kinds (id int PRIMARY KEY, name text, kind text);
--> CREATE TABLE
CREATE TABLE facts (of_kind int, n bigint);
--> CREATE TABLE
INSERT INTO kinds VALUES (0, 'even', 'there'), (1, 'odd', 'there');
--> INSERT 0 2
INSERT INTO facts SELECT i % 2, CASE WHEN i % 3 = 0 THEN 30000 ELSE 5 END FROM generate_series(1, 6000) i;
--> INSERT 0 6000
WITH w AS MATERIALIZED (SELECT n FROM facts) SELECT CASE WHEN 0 <> 0 THEN (SELECT count(*) FROM w WHERE n > 10 / 0) END, (SELECT count(*) FROM w WHERE n < 3 + 3);
--> case int8 | count int8
--> NULL | 4000
SELECT name, sum(CASE WHEN kind = 'absent' THEN current_setting('app.unset')::int END), sum(n) FROM facts JOIN kinds ON id = of_kind GROUP BY name;
--> name text | sum int8 | sum numeric
--> even | NULL | 30010000
--> odd | NULL | 30010000
SELECT sum(factorial(CASE WHEN n <= 20 THEN n END)) FROM facts;
--> sum numeric
--> 480000
