CREATE TABLE t (a int);
--> CREATE TABLE
CREATE TABLE t (b int);
--> ERROR 42P07
CREATE TABLE IF NOT EXISTS t (b int);
--> CREATE TABLE
SELECT * FROM t;
--> a int4
INSERT INTO t VALUES (1), (1), (NULL);
--> INSERT 0 3
SELECT * FROM t;
--> a int4
--> 1
--> 1
--> NULL

-- A new table under an old name has nothing of the old one, plans included.
DROP TABLE t;
--> DROP TABLE
SELECT * FROM t;
--> ERROR 42P01
DROP TABLE t;
--> ERROR 42P01
DROP TABLE IF EXISTS t;
--> DROP TABLE
CREATE TABLE t (b text, a date);
--> CREATE TABLE
SELECT * FROM t;
--> b text | a date

CREATE TABLE every (a bool, b int2, c int4, d int8, e float4, f float8, g decimal(5), h character varying(3), i character(2),
  j date, k timestamp without time zone, l timestamp(3) with time zone, m interval, n varchar, o text NULL);
--> CREATE TABLE
SELECT * FROM every;
--> a bool | b int2 | c int4 | d int8 | e float4 | f float8 | g numeric | h varchar | i bpchar | j date | k timestamp | l timestamptz | m interval | n varchar | o text
INSERT INTO every DEFAULT VALUES;
--> INSERT 0 1
SELECT * FROM every;
--> a bool | b int2 | c int4 | d int8 | e float4 | f float8 | g numeric | h varchar | i bpchar | j date | k timestamp | l timestamptz | m interval | n varchar | o text
--> NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL
DROP TABLE t, missing;
--> ERROR 42P01
DROP TABLE t, every;
--> DROP TABLE

CREATE TABLE bad (a int, a text);
--> ERROR 42701
CREATE TABLE bad (a nothing);
--> ERROR 42704
CREATE TABLE bad (a int PRIMARY KEY, b int PRIMARY KEY);
--> ERROR 42P16
CREATE TABLE bad (a int, PRIMARY KEY (b));
--> ERROR 42703
CREATE TABLE bad (a int, PRIMARY KEY (a, a));
--> ERROR 42701
CREATE TABLE bad (a int NULL NOT NULL);
--> ERROR 42601
CREATE TABLE bad (a int DEFAULT 'x');
--> ERROR 22P02
CREATE TABLE bad (a int DEFAULT true);
--> ERROR 42804
CREATE TABLE bad (a int, b int DEFAULT a);
--> ERROR 0A000
CREATE TABLE bad (a int DEFAULT (SELECT 1));
--> ERROR 0A000
CREATE TABLE bad (a int DEFAULT count(*));
--> ERROR 42803
CREATE TABLE bad (a int) WITH (no_such_option = 1);
--> ERROR 22023
SELECT * FROM bad;
--> ERROR 42P01

-- Names.
CREATE TABLE "Mixed Case" ("Id" int, id int, "select" text, "a""b" int, value int, year int, CONSTRAINT named PRIMARY KEY ("Id"));
--> CREATE TABLE
INSERT INTO "Mixed Case" VALUES (1, 2, 'x', 3, 4, 5);
--> INSERT 0 1
SELECT "Id", ID, "select", "a""b", value, year, m.select FROM "Mixed Case" m;
--> Id int4 | id int4 | select text | a"b int4 | value int4 | year int4 | select text
--> 1 | 2 | x | 3 | 4 | 5 | x
SELECT * FROM "mixed case";
--> ERROR 42P01

-- Schemas.
CREATE SCHEMA shop;
--> CREATE SCHEMA
CREATE SCHEMA shop;
--> ERROR 42P06
CREATE SCHEMA IF NOT EXISTS shop;
--> CREATE SCHEMA
CREATE TABLE shop.item (id int PRIMARY KEY);
--> CREATE TABLE
CREATE TABLE item (id text);
--> CREATE TABLE
CREATE TABLE nowhere.item (id int);
--> ERROR 3F000
INSERT INTO shop.item VALUES (1);
--> INSERT 0 1
INSERT INTO public.item VALUES ('public');
--> INSERT 0 1
SELECT * FROM item;
--> id text
--> public
SELECT shop.item.id, public.item.id FROM shop.item, public.item;
--> id int4 | id text
--> 1 | public
SELECT * FROM nowhere.item;
--> ERROR 42P01
SET search_path = shop, public;
--> SET
SELECT * FROM item;
--> id int4
--> 1
CREATE TABLE shelf (id int);
--> CREATE TABLE
RESET search_path;
--> RESET
SELECT * FROM item;
--> id text
--> public
SELECT * FROM shelf;
--> ERROR 42P01
SELECT * FROM shop.shelf;
--> id int4
DROP SCHEMA shop;
--> ERROR 2BP01
DROP SCHEMA shop CASCADE;
--> DROP SCHEMA
SELECT * FROM shop.item;
--> ERROR 42P01
DROP SCHEMA shop;
--> ERROR 3F000
DROP SCHEMA IF EXISTS shop;
--> DROP SCHEMA

-- Databases.
DROP DATABASE no_such_database;
--> ERROR 3D000
DROP DATABASE IF EXISTS no_such_database;
--> DROP DATABASE
/*terrace*/ CREATE DATABASE other;
--> CREATE DATABASE
/*terrace*/ CREATE DATABASE other;
--> ERROR 42P04
/*terrace*/ DROP DATABASE other;
--> DROP DATABASE

CHECKPOINT;
--> CHECKPOINT
VACUUM;
--> VACUUM
VACUUM item;
--> VACUUM
VACUUM missing;
--> ERROR 42P01
ANALYZE;
--> ANALYZE
ANALYZE item;
--> ANALYZE
ANALYZE missing;
--> ERROR 42P01
