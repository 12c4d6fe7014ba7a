-- No change of a table changes what a view means.
CREATE TABLE a (id int PRIMARY KEY, x int, unused int);
--> CREATE TABLE
CREATE TABLE b (id int PRIMARY KEY, y int);
--> CREATE TABLE
INSERT INTO a VALUES (1, 10, 0), (2, 20, 0);
--> INSERT 0 2
INSERT INTO b VALUES (1, 100), (3, 300);
--> INSERT 0 2
CREATE VIEW every AS SELECT * FROM b;
--> CREATE VIEW
CREATE VIEW joined AS SELECT id, x, y FROM a NATURAL JOIN b;
--> CREATE VIEW
CREATE VIEW outer_x AS SELECT id FROM a WHERE EXISTS (SELECT FROM b WHERE y = x * 10);
--> CREATE VIEW
CREATE VIEW grouped AS SELECT a.x, id % 2 AS odd FROM a GROUP BY id, odd;
--> CREATE VIEW
CREATE VIEW listed AS SELECT p, s FROM (a JOIN b ON a.id = b.id) j (p, q, r, t, s);
--> CREATE VIEW
ALTER TABLE b ADD COLUMN x int DEFAULT 0;
--> ALTER TABLE
ALTER TABLE a ADD COLUMN odd int;
--> ALTER TABLE
ALTER TABLE a ALTER unused TYPE text;
--> ALTER TABLE
ALTER TABLE a DROP COLUMN unused;
--> ALTER TABLE
ALTER TABLE b RENAME y TO z;
--> ALTER TABLE
ALTER TABLE b RENAME id TO y;
--> ALTER TABLE
ALTER TABLE a RENAME TO c;
--> ALTER TABLE
ALTER TABLE b RENAME TO a;
--> ALTER TABLE
CREATE TABLE b (id text);
--> CREATE TABLE
TABLE every;
--> id int4 | y int4
--> 1 | 100
--> 3 | 300
TABLE joined;
--> id int4 | x int4 | y int4
--> 1 | 10 | 100
TABLE outer_x;
--> id int4
--> 1
TABLE grouped;
--> x int4 | odd int4
--> 10 | 1
--> 20 | 0
TABLE listed;
--> p int4 | s int4
--> 1 | 100
-- What a view needs can be neither dropped nor retyped.
CREATE VIEW top AS SELECT y FROM joined;
--> CREATE VIEW
DROP TABLE c;
--> ERROR 2BP01
DROP TABLE c, a;
--> ERROR 2BP01
DROP VIEW joined;
--> ERROR 2BP01
ALTER TABLE a DROP COLUMN z;
--> ERROR 2BP01
ALTER TABLE a DROP COLUMN y;
--> ERROR 2BP01
ALTER TABLE a ALTER z TYPE bigint;
--> ERROR 0A000
ALTER TABLE c DROP CONSTRAINT a_pkey;
--> ERROR 2BP01
ALTER TABLE a DROP CONSTRAINT b_pkey;
--> ALTER TABLE
ALTER TABLE a DROP COLUMN x;
--> ALTER TABLE
DROP TABLE top;
--> ERROR 42809
DROP VIEW c;
--> ERROR 42809
DROP INDEX top;
--> ERROR 42809
DROP VIEW absent;
--> ERROR 42P01
DROP VIEW absent.v;
--> ERROR 3F000
DROP VIEW IF EXISTS absent, absent.v;
--> DROP VIEW
BEGIN;
--> BEGIN
DROP VIEW joined, top, top;
--> DROP VIEW
TABLE top;
--> ERROR 42P01
ROLLBACK;
--> ROLLBACK
ALTER TABLE c DROP CONSTRAINT a_pkey CASCADE;
--> ALTER TABLE
TABLE grouped;
--> ERROR 42P01
ALTER TABLE c DROP COLUMN x CASCADE;
--> ALTER TABLE
TABLE top;
--> ERROR 42P01
TABLE listed;
--> p int4 | s int4
--> 1 | 100
CREATE OR REPLACE VIEW listed AS SELECT 1 AS p, 2 AS s;
--> CREATE VIEW
DROP TABLE c;
--> DROP TABLE
CREATE SCHEMA s;
--> CREATE SCHEMA
ALTER TABLE a SET SCHEMA s;
--> ALTER TABLE
TABLE every;
--> id int4 | y int4
--> 1 | 100
--> 3 | 300
DROP SCHEMA s;
--> ERROR 2BP01
DROP SCHEMA s CASCADE;
--> DROP SCHEMA
TABLE every;
--> ERROR 42P01
-- The text is as typed, but for what recreating it needs.
CREATE TABLE t (k int, v text);
--> CREATE TABLE
CREATE VIEW typed AS Select  /* all */ * from t   where K > 0;
--> CREATE VIEW
/*terrace*/ SELECT pg_get_viewdef('typed');
--> pg_get_viewdef text
--> Select  /* all */ * from t   where K > 0
ALTER TABLE t RENAME k TO key;
--> ALTER TABLE
ALTER TABLE t RENAME TO u;
--> ALTER TABLE
/*terrace*/ SELECT definition FROM pg_views WHERE viewname = 'typed';
--> definition text
--> Select  /* all */ key AS k, v from u   where key > 0
/*terrace*/ CREATE VIEW own AS SELECT definition FROM pg_views WHERE viewname = 'own';
--> CREATE VIEW
/*terrace*/ TABLE own;
--> definition text
--> SELECT definition FROM pg_views WHERE viewname = 'own'
