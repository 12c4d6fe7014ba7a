CREATE TABLE t (id int PRIMARY KEY, a int, b text);
--> CREATE TABLE
INSERT INTO t SELECT g, g * 2, 'b' || g % 3 FROM generate_series(1, 5000) g;
--> INSERT 0 5000
SELECT * FROM t WHERE id = 1;
--> id int4 | a int4 | b text
--> 1 | 2 | b1

-- Older rows keep the default that a column was added with.
ALTER TABLE t ADD COLUMN c numeric(5, 1) DEFAULT 1.25, ADD d text;
--> ALTER TABLE
INSERT INTO t (id) VALUES (5001);
--> INSERT 0 1
ALTER TABLE t ALTER c SET DEFAULT 2;
--> ALTER TABLE
INSERT INTO t (id) VALUES (5002);
--> INSERT 0 1
ALTER TABLE t ALTER COLUMN c DROP DEFAULT;
--> ALTER TABLE
INSERT INTO t (id) VALUES (5003);
--> INSERT 0 1
SELECT * FROM t WHERE id = 1;
--> id int4 | a int4 | b text | c numeric | d text
--> 1 | 2 | b1 | 1.3 | NULL
SELECT c, d, count(*) FROM t GROUP BY c, d;
--> c numeric | d text | count int8
--> 1.3 | NULL | 5001
--> 2.0 | NULL | 1
--> NULL | NULL | 1
SELECT count(*) FROM t WHERE c = 1.3 AND d IS NULL;
--> count int8
--> 5001
ALTER TABLE t ADD e int NOT NULL;
--> ERROR 23502
ALTER TABLE t ADD a int;
--> ERROR 42701
ALTER TABLE t ADD IF NOT EXISTS a int;
--> ALTER TABLE

-- A name is not an identity.
ALTER TABLE t DROP COLUMN a;
--> ALTER TABLE
SELECT a FROM t;
--> ERROR 42703
ALTER TABLE t ADD a text;
--> ALTER TABLE
SELECT count(a) FROM t;
--> count int8
--> 0
ALTER TABLE t RENAME COLUMN b TO swap;
--> ALTER TABLE
ALTER TABLE t RENAME a TO b;
--> ALTER TABLE
ALTER TABLE t RENAME swap TO a;
--> ALTER TABLE
UPDATE t SET b = a || '!' WHERE id = 1;
--> UPDATE 1
SELECT * FROM t WHERE id = 1;
--> id int4 | a text | c numeric | d text | b text
--> 1 | b1 | 1.3 | NULL | b1!
ALTER TABLE t RENAME a TO b;
--> ERROR 42701
ALTER TABLE t DROP nope;
--> ERROR 42703
ALTER TABLE t DROP IF EXISTS nope;
--> ALTER TABLE
ALTER TABLE t RENAME TO u;
--> ALTER TABLE
SELECT * FROM t WHERE id = 1;
--> ERROR 42P01
CREATE TABLE t (other int);
--> CREATE TABLE
ALTER TABLE u RENAME TO t;
--> ERROR 42P07
ALTER TABLE missing ADD a int;
--> ERROR 42P01
ALTER TABLE IF EXISTS missing ADD a int;
--> ALTER TABLE

-- Types.
ALTER TABLE u ALTER id TYPE bigint;
--> ALTER TABLE
INSERT INTO u (id) VALUES (5000000000);
--> INSERT 0 1
ALTER TABLE u ALTER id TYPE int;
--> ERROR 22003
ALTER TABLE u ALTER c TYPE int;
--> ALTER TABLE
ALTER TABLE u ALTER a TYPE int;
--> ERROR 42804
ALTER TABLE u ALTER a TYPE varchar(1);
--> ERROR 22001
ALTER TABLE u ALTER a TYPE int USING substring(a FROM 2)::int * 10;
--> ALTER TABLE
ALTER TABLE u ALTER id TYPE bigint USING id / 2;
--> ERROR 23505
ALTER TABLE u ALTER id TYPE text;
--> ALTER TABLE
SELECT * FROM u ORDER BY id LIMIT 6;
--> id text | a int4 | c int4 | d text | b text
--> 1 | 10 | 1 | NULL | b1!
--> 10 | 10 | 1 | NULL | NULL
--> 100 | 10 | 1 | NULL | NULL
--> 1000 | 10 | 1 | NULL | NULL
--> 1001 | 20 | 1 | NULL | NULL
--> 1002 | 0 | 1 | NULL | NULL
SELECT a, c, count(*) FROM u GROUP BY a, c;
--> a int4 | c int4 | count int8
--> 0 | 1 | 1666
--> 10 | 1 | 1667
--> 20 | 1 | 1667
--> NULL | 1 | 1
--> NULL | 2 | 1
--> NULL | NULL | 2

-- Constraints are checked against the rows that are there.
ALTER TABLE u ALTER a SET NOT NULL;
--> ERROR 23502
ALTER TABLE u ADD CONSTRAINT small CHECK (a < 20);
--> ERROR 23514
ALTER TABLE u ADD CONSTRAINT single UNIQUE (a);
--> ERROR 23505
DELETE FROM u WHERE a IS NULL OR a = 20;
--> DELETE 1671
ALTER TABLE u ALTER a SET NOT NULL, ADD CONSTRAINT small CHECK (a < 20), ADD CONSTRAINT single UNIQUE (b);
--> ALTER TABLE
INSERT INTO u (id) VALUES ('x');
--> ERROR 23502
ALTER TABLE u RENAME a TO level;
--> ALTER TABLE
INSERT INTO u (id, level) VALUES ('x', 20);
--> ERROR 23514
ALTER TABLE u DROP CONSTRAINT small, ALTER level DROP NOT NULL;
--> ALTER TABLE
INSERT INTO u (id, level) VALUES ('x', 20), ('y', NULL);
--> INSERT 0 2
SELECT count(*), count(level) FROM u WHERE level IS NULL OR level > 10;
--> count int8 | count int8
--> 2 | 1
ALTER TABLE u DROP CONSTRAINT small;
--> ERROR 42704

-- One failing action undoes the others.
ALTER TABLE u ADD z int, ALTER level SET NOT NULL;
--> ERROR 23502
SELECT z FROM u;
--> ERROR 42703

/*terrace*/ ALTER TABLE u SET (sort_key = 'level, c');
--> ALTER TABLE
SELECT id FROM u WHERE level = 10 ORDER BY level, c, id;
--> id text
--> 1
--> 10
--> 100
--> ... 1667 rows, digest 9760a455a34886b9
SELECT level FROM u ORDER BY level;
--> level int4
--> 0
--> 0
--> 0
--> ... 3335 rows, digest 54bb98d66085ca1d
/*terrace*/ ALTER TABLE u RESET (sort_key);
--> ALTER TABLE
SELECT id FROM u ORDER BY id;
--> id text
--> 1
--> 10
--> 100
--> ... 3335 rows, digest 3ed8673a874eb478

-- CREATE TABLE AS, and temporary tables.
CREATE TABLE summary (l) AS SELECT level, count(*) AS n, avg(c), 'x' AS word FROM u GROUP BY level;
--> SELECT 4
SELECT * FROM summary;
--> l int4 | n int8 | avg numeric | word text
--> 0 | 1666 | 1.00000000000000000000 | x
--> 10 | 1667 | 1.00000000000000000000 | x
--> 20 | 1 | NULL | x
--> NULL | 1 | NULL | x
CREATE TABLE summary AS SELECT 1;
--> ERROR 42P07
CREATE TABLE shell AS SELECT * FROM summary WITH NO DATA;
--> CREATE TABLE AS
SELECT * FROM shell;
--> l int4 | n int8 | avg numeric | word text
CREATE TABLE bad AS SELECT 1 AS a, 2 AS a;
--> ERROR 42701
CREATE TABLE bad AS SELECT 1 / level FROM u;
--> ERROR 22012
SELECT * FROM bad;
--> ERROR 42P01
CREATE TEMP TABLE summary (k int PRIMARY KEY);
--> CREATE TABLE
INSERT INTO summary VALUES (1), (2);
--> INSERT 0 2
DELETE FROM summary WHERE k = 1;
--> DELETE 1
SELECT * FROM summary;
--> k int4
--> 2
SELECT count(*) FROM public.summary;
--> count int8
--> 4
DROP TABLE summary;
--> DROP TABLE
SELECT * FROM summary;
--> l int4 | n int8 | avg numeric | word text
--> 0 | 1666 | 1.00000000000000000000 | x
--> 10 | 1667 | 1.00000000000000000000 | x
--> 20 | 1 | NULL | x
--> NULL | 1 | NULL | x
