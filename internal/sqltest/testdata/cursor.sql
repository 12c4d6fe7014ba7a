CREATE TABLE t (id int PRIMARY KEY, name text);
--> CREATE TABLE
INSERT INTO t SELECT n, 'row ' || n FROM generate_series(1, 5000) n;
--> INSERT 0 5000
DECLARE c CURSOR FOR SELECT * FROM t;
--> ERROR 25P01
FETCH c;
--> ERROR 34000

-- A cursor reads the rows as they were when it was declared.
BEGIN;
--> BEGIN
DECLARE c NO SCROLL CURSOR FOR SELECT * FROM t ORDER BY id;
--> DECLARE CURSOR
UPDATE t SET name = 'changed';
--> UPDATE 5000
DECLARE d CURSOR WITHOUT HOLD FOR SELECT DISTINCT name FROM t;
--> DECLARE CURSOR
FETCH c;
--> id int4 | name text
--> 1 | row 1
FETCH 2 FROM c;
--> id int4 | name text
--> 2 | row 2
--> 3 | row 3
FETCH ALL IN d;
--> name text
--> changed
FETCH NEXT FROM d;
--> name text
MOVE FORWARD 2043 IN c;
--> MOVE 2043
FETCH FORWARD 4 FROM c;
--> id int4 | name text
--> 2047 | row 2047
--> 2048 | row 2048
--> 2049 | row 2049
--> 2050 | row 2050
FETCH RELATIVE 10 FROM c;
--> id int4 | name text
--> 2060 | row 2060
FETCH ABSOLUTE 4998 FROM c;
--> id int4 | name text
--> 4998 | row 4998
FETCH ALL FROM c;
--> id int4 | name text
--> 4999 | row 4999
--> 5000 | row 5000
MOVE c;
--> MOVE 0
SAVEPOINT s;
--> SAVEPOINT
FETCH PRIOR FROM c;
--> ERROR 55000
ROLLBACK TO s;
--> ROLLBACK
DECLARE d CURSOR FOR SELECT 1;
--> ERROR 42P03
ROLLBACK TO s;
--> ROLLBACK
DECLARE e CURSOR FOR SELECT 1;
--> DECLARE CURSOR
ROLLBACK TO s;
--> ROLLBACK
FETCH e;
--> ERROR 34000
ROLLBACK TO s;
--> ROLLBACK
CLOSE d;
--> CLOSE CURSOR
CLOSE d;
--> ERROR 34000
ROLLBACK;
--> ROLLBACK

BEGIN;
--> BEGIN
DECLARE c SCROLL CURSOR FOR SELECT * FROM t ORDER BY id;
--> DECLARE CURSOR
FETCH PRIOR FROM c;
--> id int4 | name text
FETCH 0 FROM c;
--> id int4 | name text
FETCH LAST FROM c;
--> id int4 | name text
--> 5000 | row 5000
FETCH c;
--> id int4 | name text
FETCH BACKWARD 1 FROM c;
--> id int4 | name text
--> 5000 | row 5000
FETCH -1 FROM c;
--> id int4 | name text
--> 4999 | row 4999
FETCH RELATIVE 0 FROM c;
--> id int4 | name text
--> 4999 | row 4999
FETCH ABSOLUTE 2050 FROM c;
--> id int4 | name text
--> 2050 | row 2050
FETCH BACKWARD 2 FROM c;
--> id int4 | name text
--> 2048 | row 2048
--> 2049 | row 2049
FETCH RELATIVE -1 FROM c;
--> id int4 | name text
--> 2047 | row 2047
FETCH 3 FROM c;
--> id int4 | name text
--> 2048 | row 2048
--> 2049 | row 2049
--> 2050 | row 2050
MOVE BACKWARD ALL IN c;
--> MOVE 2049
FETCH c;
--> id int4 | name text
--> 1 | row 1
FETCH ABSOLUTE -2 FROM c;
--> id int4 | name text
--> 4999 | row 4999
FETCH ABSOLUTE 9999 FROM c;
--> id int4 | name text
FETCH RELATIVE -3 FROM c;
--> id int4 | name text
--> 4998 | row 4998
FETCH ABSOLUTE -9999 FROM c;
--> id int4 | name text
FETCH FIRST FROM c;
--> id int4 | name text
--> 1 | row 1
MOVE ABSOLUTE 0 IN c;
--> MOVE 0
MOVE ALL IN c;
--> MOVE 5000
FETCH PRIOR FROM c;
--> id int4 | name text
--> 5000 | row 5000
DECLARE empty SCROLL CURSOR FOR SELECT 1 WHERE false;
--> DECLARE CURSOR
FETCH LAST FROM empty;
--> ?column? int4
FETCH empty;
--> ?column? int4
FETCH PRIOR FROM empty;
--> ?column? int4
CLOSE ALL;
--> CLOSE CURSOR ALL
FETCH c;
--> ERROR 34000
ROLLBACK;
--> ROLLBACK

-- One WITH HOLD outlasts a commit, but not the rollback of its own transaction.
BEGIN;
--> BEGIN
DELETE FROM t WHERE id < 3;
--> DELETE 2
DECLARE kept CURSOR WITH HOLD FOR SELECT id FROM t ORDER BY id;
--> DECLARE CURSOR
FETCH kept;
--> id int4
--> 3
COMMIT;
--> COMMIT
BEGIN;
--> BEGIN
DROP TABLE t;
--> DROP TABLE
DECLARE lost CURSOR WITH HOLD FOR SELECT 1;
--> DECLARE CURSOR
FETCH kept;
--> id int4
--> 4
ROLLBACK;
--> ROLLBACK
FETCH lost;
--> ERROR 34000
FETCH 2 kept;
--> id int4
--> 5
--> 6
DISCARD ALL;
--> DISCARD ALL
FETCH kept;
--> ERROR 34000

-- An error in a row that is skipped.
BEGIN;
--> BEGIN
DECLARE skipping NO SCROLL CURSOR FOR SELECT 1 / (2 - g) FROM generate_series(1, 5) g;
--> DECLARE CURSOR
FETCH ABSOLUTE 4 skipping;
--> ERROR 22012
ROLLBACK;
--> ROLLBACK
