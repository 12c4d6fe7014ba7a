CREATE SCHEMA app;
--> CREATE SCHEMA
CREATE TYPE app.mood AS ENUM ('sad', 'ok', 'happy');
--> CREATE TYPE
CREATE TYPE app.mood AS ENUM ();
--> ERROR 42710
CREATE TYPE twice AS ENUM ('a', 'a');
--> ERROR 23505
CREATE TABLE app.mood (a int);
--> ERROR 42710
CREATE TABLE t (id int, m app.mood DEFAULT 'ok'::app.mood, past app.mood[] CHECK (past <> '{}'::app.mood[]));
--> CREATE TABLE
CREATE TABLE bad (m mood);
--> ERROR 42704
CREATE TABLE bad (m app.mood(3));
--> ERROR 42601
INSERT INTO t VALUES (1, DEFAULT, '{ok,sad}'), (2, 'happy', NULL), (3, 'sad', '{happy}');
--> INSERT 0 3
INSERT INTO t VALUES (4, 'fine');
--> ERROR 22P02
CREATE VIEW glad AS SELECT id FROM t WHERE m > 'sad'::app.mood;
--> CREATE VIEW
ALTER TYPE app.mood ADD VALUE 'fine' BEFORE 'happy';
--> ALTER TYPE
ALTER TYPE app.mood ADD VALUE 'low' AFTER 'sad';
--> ALTER TYPE
ALTER TYPE app.mood ADD VALUE 'low';
--> ERROR 42710
ALTER TYPE app.mood ADD VALUE IF NOT EXISTS 'low';
--> ALTER TYPE
ALTER TYPE app.mood ADD VALUE 'x' AFTER 'y';
--> ERROR 22023
INSERT INTO t VALUES (4, 'fine'), (5, 'low');
--> INSERT 0 2
SELECT id, m::text AS label FROM t ORDER BY m;
--> id int4 | label text
--> 3 | sad
--> 5 | low
--> 1 | ok
--> 4 | fine
--> 2 | happy
ALTER TYPE app.mood RENAME TO feeling;
--> ALTER TYPE
ALTER TYPE app.feeling SET SCHEMA public;
--> ALTER TYPE
ALTER TYPE feeling RENAME VALUE 'ok' TO 'fair';
--> ALTER TYPE
ALTER TYPE feeling RENAME VALUE 'ok' TO 'good';
--> ERROR 22023
ALTER TYPE feeling RENAME VALUE 'low' TO 'fair';
--> ERROR 42710
INSERT INTO t (id) VALUES (6);
--> INSERT 0 1
SELECT id, m::text AS label, past::text FROM t ORDER BY m, id;
--> id int4 | label text | past text
--> 3 | sad | {happy}
--> 5 | low | NULL
--> 1 | fair | {fair,sad}
--> 6 | fair | NULL
--> 4 | fine | NULL
--> 2 | happy | NULL
TABLE glad;
--> id int4
--> 1
--> 2
--> 4
--> 5
--> 6
/*terrace*/ ALTER TYPE feeling RENAME VALUE 'sad' TO 'blue';
--> ERROR 0A000
/*terrace*/ SELECT pg_get_viewdef('glad');
--> pg_get_viewdef text
--> SELECT id FROM t WHERE m > 'sad'::feeling
BEGIN;
--> BEGIN
ALTER TYPE feeling ADD VALUE 'gone';
--> ALTER TYPE
ROLLBACK;
--> ROLLBACK
SELECT enum_range(NULL::feeling)::text;
--> enum_range text
--> {sad,low,fair,fine,happy}
CREATE TYPE size AS ENUM ('fair', 'happy', 'sad', 'fine', 'low');
--> CREATE TYPE
DROP VIEW glad;
--> DROP VIEW
ALTER TABLE t ALTER m TYPE size USING m::text::size;
--> ERROR 42804
ALTER TABLE t ALTER m DROP DEFAULT, ALTER m TYPE size USING m::text::size;
--> ALTER TABLE
DROP TYPE feeling;
--> ERROR 2BP01
DROP TYPE feeling CASCADE;
--> DROP TYPE
DROP TYPE IF EXISTS feeling;
--> DROP TYPE
SELECT id, m::text AS label FROM t ORDER BY m, id;
--> id int4 | label text
--> 1 | fair
--> 6 | fair
--> 2 | happy
--> 3 | sad
--> 4 | fine
--> 5 | low
SELECT past FROM t;
--> ERROR 42703
CREATE ROLE enum_owner;
--> CREATE ROLE
SET ROLE enum_owner;
--> SET
ALTER TYPE size ADD VALUE 'mine';
--> ERROR 42501
DROP TYPE size;
--> ERROR 42501
RESET ROLE;
--> RESET
ALTER TYPE size OWNER TO enum_owner;
--> ALTER TYPE
DROP ROLE enum_owner;
--> ERROR 2BP01
DROP OWNED BY enum_owner CASCADE;
--> DROP OWNED
DROP ROLE enum_owner;
--> DROP ROLE
SELECT count(*) FROM t;
--> count int8
--> 6

-- A prepared statement follows the labels.
CREATE TYPE step AS ENUM ('one', 'three');
--> CREATE TYPE
CREATE TABLE steps (s step);
--> CREATE TABLE
PREPARE add_step (step) AS INSERT INTO steps VALUES ($1) RETURNING s < 'three' AS early;
--> PREPARE
ALTER TYPE step ADD VALUE 'two' BEFORE 'three';
--> ALTER TYPE
EXECUTE add_step ('two');
--> early bool
--> t
ALTER TYPE step RENAME VALUE 'one' TO 'first';
--> ALTER TYPE
EXECUTE add_step ('one');
--> ERROR 22P02

-- A deleted key keeps its label for as long as it is remembered.
/*terrace*/ CREATE TABLE reached (s step PRIMARY KEY, v int NOT NULL) WITH (upsert, version_column = v);
--> CREATE TABLE
/*terrace*/ INSERT INTO reached VALUES ('two', 5);
--> INSERT 0 1
/*terrace*/ ALTER TYPE step RENAME VALUE 'two' TO 'second';
--> ALTER TYPE
/*terrace*/ DELETE FROM reached;
--> DELETE 1
/*terrace*/ ALTER TYPE step RENAME VALUE 'second' TO 'two';
--> ERROR 55000
/*terrace*/ ALTER TYPE step ADD VALUE 'zero' BEFORE 'first';
--> ALTER TYPE
/*terrace*/ INSERT INTO reached VALUES ('second', 4);
--> INSERT 0 0

-- The end of a session takes no column from a permanent table.
CREATE TYPE pg_temp.brief AS ENUM ('a');
--> CREATE TYPE
CREATE TEMP TABLE passing (b brief PRIMARY KEY);
--> CREATE TABLE
/*terrace*/ CREATE TABLE lasting (b brief PRIMARY KEY);
--> ERROR 0A000
/*terrace*/ CREATE TABLE lasting (b bool GENERATED ALWAYS AS (NULL::brief IS NULL) STORED PRIMARY KEY);
--> ERROR 0A000
/*terrace*/ ALTER TABLE steps ADD b brief[];
--> ERROR 0A000

-- Renaming a label runs no check of another's table.
CREATE ROLE enum_user;
--> CREATE ROLE
CREATE TYPE lent AS ENUM ('a');
--> CREATE TYPE
CREATE SEQUENCE runs;
--> CREATE SEQUENCE
CREATE TABLE borrowing (l lent CHECK (nextval('runs') > length(l::text) - 9));
--> CREATE TABLE
INSERT INTO borrowing VALUES ('a');
--> INSERT 0 1
ALTER TABLE borrowing OWNER TO enum_user;
--> ALTER TABLE
SELECT setval('runs', 100);
--> setval int8
--> 100
ALTER TYPE lent RENAME VALUE 'a' TO 'b';
--> ALTER TYPE
SELECT l::text, last_value FROM borrowing, runs;
--> l text | last_value int8
--> b | 100
DROP OWNED BY enum_user;
--> DROP OWNED
DROP ROLE enum_user;
--> DROP ROLE

-- What is stored cannot depend on a label's text, which may change.
RESET ROLE;
--> RESET
CREATE TYPE shade AS ENUM ('light', 'dark');
--> CREATE TYPE
CREATE TABLE painted (s shade, label text GENERATED ALWAYS AS (s::text) STORED);
--> ERROR 42P17
CREATE TABLE painted (s shade, label text GENERATED ALWAYS AS ('is ' || s) STORED);
--> ERROR 42P17
