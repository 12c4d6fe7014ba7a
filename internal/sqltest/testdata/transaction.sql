CREATE TABLE t (id int PRIMARY KEY, n int);
--> CREATE TABLE
BEGIN;
--> BEGIN
INSERT INTO t VALUES (1, 1), (2, 2);
--> INSERT 0 2
UPDATE t SET n = n + 10 WHERE id = 1;
--> UPDATE 1
DELETE FROM t WHERE id = 2;
--> DELETE 1
INSERT INTO t VALUES (2, 20);
--> INSERT 0 1
SELECT * FROM t;
--> id int4 | n int4
--> 1 | 11
--> 2 | 20
COMMIT;
--> COMMIT
START TRANSACTION ISOLATION LEVEL SERIALIZABLE;
--> START TRANSACTION
DELETE FROM t;
--> DELETE 2
SELECT count(*) FROM t;
--> count int8
--> 0
ROLLBACK;
--> ROLLBACK
SELECT * FROM t;
--> id int4 | n int4
--> 1 | 11
--> 2 | 20

-- After an error only a rollback is accepted, and COMMIT is one.
BEGIN;
--> BEGIN
INSERT INTO t VALUES (3, 3);
--> INSERT 0 1
INSERT INTO t VALUES (1, 0);
--> ERROR 23505
SELECT 1;
--> ERROR 25P02
COMMIT;
--> ROLLBACK
SELECT * FROM t;
--> id int4 | n int4
--> 1 | 11
--> 2 | 20

-- Savepoints.
SAVEPOINT a;
--> ERROR 25P01
BEGIN;
--> BEGIN
INSERT INTO t VALUES (3, 3);
--> INSERT 0 1
SAVEPOINT a;
--> SAVEPOINT
UPDATE t SET n = 0;
--> UPDATE 3
SAVEPOINT b;
--> SAVEPOINT
DELETE FROM t WHERE id = 1;
--> DELETE 1
SAVEPOINT a;
--> SAVEPOINT
SELECT 1 / n FROM t;
--> ERROR 22012
ROLLBACK TO a;
--> ROLLBACK
SELECT * FROM t;
--> id int4 | n int4
--> 2 | 0
--> 3 | 0
RELEASE a;
--> RELEASE
ROLLBACK TO SAVEPOINT a;
--> ROLLBACK
SELECT * FROM t;
--> id int4 | n int4
--> 1 | 11
--> 2 | 20
--> 3 | 3
INSERT INTO t SELECT g, g FROM generate_series(10, 90000) g;
--> INSERT 0 89991
ROLLBACK TO a;
--> ROLLBACK
ROLLBACK TO b;
--> ERROR 3B001
ROLLBACK TO a;
--> ROLLBACK
INSERT INTO t VALUES (10, -10);
--> INSERT 0 1
END;
--> COMMIT
SELECT * FROM t;
--> id int4 | n int4
--> 1 | 11
--> 10 | -10
--> 2 | 20
--> 3 | 3

-- DDL and settings are undone too.
BEGIN;
--> BEGIN
CREATE TABLE u AS SELECT * FROM t;
--> SELECT 4
ALTER TABLE t ADD extra int DEFAULT 5;
--> ALTER TABLE
CREATE INDEX ON t (n);
--> CREATE INDEX
SET TimeZone = 'Asia/Tokyo';
--> SET
SELECT * FROM t;
--> id int4 | n int4 | extra int4
--> 1 | 11 | 5
--> 10 | -10 | 5
--> 2 | 20 | 5
--> 3 | 3 | 5
SAVEPOINT a;
--> SAVEPOINT
DROP TABLE t;
--> DROP TABLE
TRUNCATE u;
--> TRUNCATE TABLE
CREATE TABLE t (other text);
--> CREATE TABLE
SELECT * FROM t;
--> other text
ROLLBACK TO a;
--> ROLLBACK
SELECT * FROM t JOIN u USING (id);
--> id int4 | n int4 | extra int4 | n int4
--> 1 | 11 | 5 | 11
--> 10 | -10 | 5 | -10
--> 2 | 20 | 5 | 20
--> 3 | 3 | 5 | 3
ROLLBACK;
--> ROLLBACK
SELECT * FROM t;
--> id int4 | n int4
--> 1 | 11
--> 10 | -10
--> 2 | 20
--> 3 | 3
SELECT * FROM u;
--> ERROR 42P01
SHOW TimeZone;
--> TimeZone text
--> UTC
BEGIN;
--> BEGIN
SET LOCAL TimeZone = 'Asia/Tokyo';
--> SET
TRUNCATE t;
--> TRUNCATE TABLE
INSERT INTO t VALUES (1, 100);
--> INSERT 0 1
ALTER TABLE t ALTER n TYPE text;
--> ALTER TABLE
UPDATE t SET n = n || '!';
--> UPDATE 1
SELECT now() = (SELECT now());
--> ?column? bool
--> t
COMMIT;
--> COMMIT
SHOW TimeZone;
--> TimeZone text
--> UTC
SELECT * FROM t;
--> id int4 | n text
--> 1 | 100!

BEGIN READ ONLY;
--> BEGIN
DELETE FROM t;
--> ERROR 25006
ROLLBACK;
--> ROLLBACK
BEGIN;
--> BEGIN
SELECT 1;
--> ?column? int4
--> 1
SET TRANSACTION ISOLATION LEVEL REPEATABLE READ;
--> ERROR 25001
ROLLBACK;
--> ROLLBACK
BEGIN ISOLATION LEVEL REPEATABLE READ;
--> BEGIN
SHOW transaction_isolation;
--> transaction_isolation text
--> repeatable read
VACUUM;
--> ERROR 25001
ROLLBACK;
--> ROLLBACK
BEGIN;
--> BEGIN
CREATE DATABASE inside;
--> ERROR 25001
ROLLBACK;
--> ROLLBACK
