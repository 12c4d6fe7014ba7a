CREATE TABLE t (id int PRIMARY KEY, name varchar(5), at date);
--> CREATE TABLE
PREPARE put (int, text) AS INSERT INTO t VALUES ($1, $2, $3) RETURNING id * 2 AS twice;
--> PREPARE
EXECUTE put (1, 'ada', '2026-01-31');
--> twice int4
--> 2
EXECUTE put (1 + 1.4, 'b' || 'ob', date '2026-01-31' + 1);
--> twice int4
--> 4
EXECUTE put (3, NULL, NULL);
--> twice int4
--> 6
EXECUTE put (3, 'dup', NULL);
--> ERROR 23505
EXECUTE put (4, 'too long', NULL);
--> ERROR 22001
EXECUTE put (4);
--> ERROR 42601
EXECUTE put ('x', 'y', NULL);
--> ERROR 22P02
EXECUTE put (true, 'y', NULL);
--> ERROR 42804
EXECUTE put ((SELECT 4), 'y', NULL);
--> ERROR 0A000
EXECUTE put (max(4), 'y', NULL);
--> ERROR 42803
EXECUTE put (id, 'y', NULL);
--> ERROR 42703
PREPARE put AS SELECT 1;
--> ERROR 42P05
PREPARE since AS SELECT name FROM t WHERE at >= $1 AND name <> 'nobody' ORDER BY id LIMIT $2;
--> PREPARE
EXECUTE since ('2026-02-01', 5);
--> name varchar
--> bob
EXECUTE since ('2026-01-01', 1);
--> name varchar
--> ada
PREPARE missing AS SELECT nothing FROM t;
--> ERROR 42703
PREPARE untyped AS SELECT $2::int;
--> ERROR 42P18
PREPARE definition AS CREATE TABLE u (a int);
--> ERROR 42601
EXECUTE missing;
--> ERROR 26000

-- A prepared statement outlasts a rollback, and follows the transaction's changes.
BEGIN;
--> BEGIN
PREPARE total AS SELECT count(*) FROM t;
--> PREPARE
DELETE FROM t WHERE id = 1;
--> DELETE 1
EXECUTE total;
--> count int8
--> 2
ROLLBACK;
--> ROLLBACK
EXECUTE total;
--> count int8
--> 3
DEALLOCATE total;
--> DEALLOCATE
EXECUTE total;
--> ERROR 26000
UNLISTEN *;
--> UNLISTEN
