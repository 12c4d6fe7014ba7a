-- A view is any query, and stands wherever a table is read.
CREATE TABLE shop (id int PRIMARY KEY, name varchar(20));
--> CREATE TABLE
CREATE TABLE sale (id int PRIMARY KEY, shop int, total numeric(8,2), at timestamptz);
--> CREATE TABLE
INSERT INTO shop VALUES (1, 'north'), (2, 'south'), (3, 'east');
--> INSERT 0 3
INSERT INTO sale VALUES (1, 1, 10, '2026-01-01 00:00+00'), (2, 1, 20, '2026-01-01 12:00+00'), (3, 2, 5, '2026-01-02 00:00+00');
--> INSERT 0 3
CREATE VIEW one AS SELECT 1;
--> CREATE VIEW
TABLE one;
--> ?column? int4
--> 1
CREATE VIEW literals (a, b) AS SELECT 'x', NULL, 1.5 AS c;
--> CREATE VIEW
TABLE literals;
--> a text | b text | c numeric
--> x | NULL | 1.5
CREATE VIEW pairs AS VALUES (1, 'a'), (2, 'b');
--> CREATE VIEW
SELECT column2 FROM pairs WHERE column1 = 2;
--> column2 text
--> b
CREATE VIEW nothing AS SELECT FROM shop;
--> CREATE VIEW
SELECT count(*) FROM nothing;
--> count int8
--> 3
CREATE VIEW totals AS SELECT s.id, s.name, sum(total) AS total FROM shop s LEFT JOIN sale ON sale.shop = s.id GROUP BY s.id;
--> CREATE VIEW
TABLE totals;
--> id int4 | name varchar | total numeric
--> 1 | north | 30.00
--> 2 | south | 5.00
--> 3 | east | NULL
CREATE VIEW best AS SELECT * FROM totals WHERE total > 0 ORDER BY 3 DESC LIMIT 1;
--> CREATE VIEW
TABLE best;
--> id int4 | name varchar | total numeric
--> 1 | north | 30.00
CREATE VIEW ids AS WITH w AS (SELECT id FROM shop) SELECT id FROM w UNION SELECT id + 10 FROM w;
--> CREATE VIEW
SELECT a.id, b.id FROM ids a JOIN ids b ON a.id + 10 = b.id;
--> id int4 | id int4
--> 1 | 11
--> 2 | 12
--> 3 | 13
SELECT x, public.best.name FROM totals t (x) JOIN best ON best.id = x;
--> x int4 | name varchar
--> 1 | north
SELECT name, (SELECT max(total) FROM totals t WHERE t.id <= shop.id) FROM shop;
--> name varchar | max numeric
--> east | 30.00
--> north | 30.00
--> south | 30.00
SELECT name FROM shop WHERE id IN (SELECT id FROM best) OR NOT EXISTS (SELECT FROM totals WHERE totals.id = shop.id AND total > 0);
--> name varchar
--> east
--> north
SELECT (SELECT total FROM best), count(*) FROM shop;
--> total numeric | count int8
--> 30.00 | 3
SELECT total, count(*) FROM totals GROUP BY total;
--> total numeric | count int8
--> 30.00 | 1
--> 5.00 | 1
--> NULL | 1
SELECT name FROM totals GROUP BY id;
--> ERROR 42803
-- It names nothing of its reader's.
CREATE VIEW stray AS SELECT id FROM pairs;
--> ERROR 42703
SELECT (SELECT column1 + id FROM pairs LIMIT 1) > 0 FROM shop;
--> ?column? bool
--> t
--> t
--> t
CREATE TABLE report (id int PRIMARY KEY, total numeric);
--> CREATE TABLE
INSERT INTO report SELECT id, total FROM totals;
--> INSERT 0 3
UPDATE report SET total = -best.total FROM best WHERE best.id = report.id RETURNING best.name, report.*;
--> name varchar | id int4 | total numeric
--> north | 1 | -30.00
DELETE FROM report USING totals t WHERE t.id = report.id AND t.total IS NULL;
--> DELETE 1
MERGE INTO report USING totals t ON t.id = report.id WHEN NOT MATCHED THEN INSERT VALUES (t.id, 0);
--> MERGE 1
TABLE report;
--> id int4 | total numeric
--> 1 | -30.00
--> 2 | 5.00
--> 3 | 0
COPY (TABLE best) TO STDOUT;
--> "1\tnorth\t30.00"
--> COPY 1
/*terrace*/ COPY best (name) TO STDOUT;
--> COPY 1
COPY best FROM STDIN;
\.
--> ERROR 42809
/*terrace*/ INSERT INTO one VALUES (1);
--> ERROR 0A000
/*terrace*/ DELETE FROM nothing;
--> ERROR 0A000
TRUNCATE best;
--> ERROR 42809
CREATE INDEX ON best (id);
--> ERROR 42809
-- Nothing is frozen.
BEGIN;
--> BEGIN
INSERT INTO sale VALUES (4, 3, 99, NULL);
--> INSERT 0 1
TABLE best;
--> id int4 | name varchar | total numeric
--> 3 | east | 99.00
CREATE VIEW brief AS SELECT now() = transaction_timestamp() AS same;
--> CREATE VIEW
TABLE brief;
--> same bool
--> t
ROLLBACK;
--> ROLLBACK
TABLE best;
--> id int4 | name varchar | total numeric
--> 1 | north | 30.00
TABLE brief;
--> ERROR 42P01
CREATE VIEW mood AS SELECT current_setting('app.mood') AS mood;
--> CREATE VIEW
SET app.mood = 'calm';
--> SET
TABLE mood;
--> mood text
--> calm
SET app.mood = 'keen';
--> SET
TABLE mood;
--> mood text
--> keen
-- Literals are read in the zone of the view's making, and casts in the reader's.
SET TIME ZONE 'Asia/Tokyo';
--> SET
CREATE VIEW late AS SELECT id, at::date AS day FROM sale WHERE at >= '2026-01-01 10:00';
--> CREATE VIEW
SET TIME ZONE 'America/New_York';
--> SET
TABLE late;
--> id int4 | day date
--> 2 | 2026-01-01
--> 3 | 2026-01-01
RESET TIME ZONE;
--> RESET
CREATE VIEW made AS SELECT 'now'::timestamptz AS at;
--> CREATE VIEW
SELECT at < now() FROM made;
--> ?column? bool
--> t
-- Names are resolved by the search path of the view's making.
CREATE SCHEMA other;
--> CREATE SCHEMA
CREATE TABLE other.shop (id int, name text);
--> CREATE TABLE
INSERT INTO other.shop VALUES (9, 'far');
--> INSERT 0 1
SET search_path = other, public;
--> SET
CREATE VIEW names AS SELECT name FROM shop;
--> CREATE VIEW
SELECT name FROM totals;
--> name varchar
--> east
--> north
--> south
RESET search_path;
--> RESET
TABLE names;
--> ERROR 42P01
TABLE other.names;
--> name text
--> far
CREATE TEMP TABLE sale (id int);
--> CREATE TABLE
TABLE best;
--> id int4 | name varchar | total numeric
--> 1 | north | 30.00
CREATE VIEW fleeting AS TABLE sale;
--> CREATE VIEW
TABLE pg_temp.fleeting;
--> id int4
CREATE VIEW public.fleeting AS TABLE sale;
--> ERROR 42P16
DROP TABLE sale CASCADE;
--> DROP TABLE
CREATE TEMP VIEW shop AS SELECT 7 AS id;
--> CREATE VIEW
TABLE shop;
--> id int4
--> 7
DROP VIEW shop;
--> DROP VIEW
-- Definitions that are refused.
CREATE VIEW one AS SELECT 2;
--> ERROR 42P07
CREATE VIEW shop AS SELECT 2;
--> ERROR 42P07
CREATE TABLE one ();
--> ERROR 42P07
CREATE VIEW bad AS SELECT 1, 2;
--> ERROR 42701
CREATE VIEW bad (a, b) AS SELECT 1;
--> ERROR 42601
CREATE VIEW bad AS SELECT $1;
--> ERROR 42P02
CREATE VIEW bad AS SELECT 'x'::int;
--> ERROR 22P02
CREATE VIEW bad AS TABLE bad;
--> ERROR 42P01
CREATE VIEW absent.bad AS SELECT 1;
--> ERROR 3F000
CREATE VIEW bad WITH (upsert) AS SELECT 1;
--> ERROR 22023
CREATE VIEW bad WITH (security_barrier = maybe) AS SELECT 1;
--> ERROR 22023
-- OR REPLACE may only add columns.
CREATE VIEW v AS SELECT id, name FROM shop;
--> CREATE VIEW
CREATE VIEW over_v AS TABLE v;
--> CREATE VIEW
CREATE OR REPLACE VIEW v AS SELECT id FROM shop;
--> ERROR 42P16
CREATE OR REPLACE VIEW v AS SELECT id, name AS title FROM shop;
--> ERROR 42P16
CREATE OR REPLACE VIEW v AS SELECT id, name::varchar(30) FROM shop;
--> ERROR 42P16
CREATE OR REPLACE VIEW shop AS SELECT 1;
--> ERROR 42809
CREATE OR REPLACE VIEW v AS SELECT -id AS id, name, true AS extra FROM shop WHERE id < 3;
--> CREATE VIEW
TABLE v;
--> id int4 | name varchar | extra bool
--> -1 | north | t
--> -2 | south | t
TABLE over_v;
--> id int4 | name varchar
--> -1 | north
--> -2 | south
/*terrace*/ CREATE OR REPLACE VIEW v AS SELECT *, true AS extra FROM over_v;
--> ERROR 42P17
ALTER VIEW v SET (security_barrier, security_invoker = true);
--> ALTER VIEW
ALTER VIEW v RESET (security_barrier);
--> ALTER VIEW
ALTER VIEW v RENAME COLUMN name TO title;
--> ALTER VIEW
ALTER VIEW v RENAME TO w;
--> ALTER VIEW
ALTER TABLE w SET SCHEMA other;
--> ALTER TABLE
SELECT title FROM other.w;
--> title varchar
--> north
--> south
TABLE over_v;
--> id int4 | name varchar
--> -1 | north
--> -2 | south
ALTER VIEW other.w RENAME title TO id;
--> ERROR 42701
ALTER VIEW shop RENAME TO x;
--> ERROR 42809
ALTER VIEW absent RENAME TO x;
--> ERROR 42P01
ALTER VIEW IF EXISTS absent RENAME TO x;
--> ALTER VIEW
ALTER TABLE over_v ADD COLUMN x int;
--> ERROR 42809
ALTER TABLE over_v ENABLE ROW LEVEL SECURITY;
--> ERROR 42809
/*terrace*/ ALTER SYSTEM SET enable_views = off;
--> ALTER SYSTEM
/*terrace*/ TABLE one;
--> ERROR 55000
/*terrace*/ CREATE VIEW two AS SELECT 2;
--> ERROR 55000
/*terrace*/ ALTER VIEW one RENAME TO two;
--> ERROR 55000
/*terrace*/ ALTER TABLE one RENAME TO two;
--> ERROR 55000
/*terrace*/ DROP VIEW one;
--> ERROR 55000
/*terrace*/ DROP TABLE shop CASCADE;
--> ERROR 55000
/*terrace*/ ALTER SYSTEM RESET enable_views;
--> ALTER SYSTEM
TABLE one;
--> ?column? int4
--> 1
