-- @positions
CREATE TABLE t (id int PRIMARY KEY, name text);
--> CREATE TABLE
SELEC 1;
--> ERROR 42601 at 1
SELECT 1 +;
--> ERROR 42601 at 11
SELECT * FROM t WHERE;
--> ERROR 42601 at 22
SELECT id FROM t ORDER id;
--> ERROR 42601 at 24
SELECT (1 + 2;
--> ERROR 42601 at 14
SELECT 1 < 2 < 3;
--> ERROR 42601 at 14
SELECT 'unclosed;
--> ERROR 42601 at 8
SELECT "" FROM t;
--> ERROR 42601 at 8
SELECT 1abc;
--> ERROR 42601 at 8
SELECT 'żółw', nope FROM t;
--> ERROR 42703 at 16
SELECT id,
  t.nope FROM t;
--> ERROR 42703 at 14
SELECT x.id FROM t;
--> ERROR 42P01 at 8
SELECT *;
--> ERROR 42601 at 8
SELECT * FROM missing;
--> ERROR 42P01 at 15
SELECT id FROM t a, t b;
--> ERROR 42702 at 8
SELECT no_such_function(id) FROM t;
--> ERROR 42883 at 8
SELECT md5(id) FROM t;
--> ERROR 42883 at 8
SELECT id + name FROM t;
--> ERROR 42883 at 11
SELECT id::nothing FROM t;
--> ERROR 42704 at 12
SELECT id::date FROM t;
--> ERROR 42846 at 10
SELECT * FROM t WHERE id = 'one';
--> ERROR 22P02 at 28
SELECT * FROM t WHERE id    =    'two';
--> ERROR 22P02 at 34
SELECT * FROM t WHERE name;
--> ERROR 42804 at 23
SELECT name, count(*) FROM t;
--> ERROR 42803 at 8
SELECT * FROM t WHERE sum(id) > 0;
--> ERROR 42803 at 23
SELECT id FROM t ORDER BY 3;
--> ERROR 42P10 at 27
SELECT id FROM t UNION SELECT name FROM t;
--> ERROR 42804 at 31
INSERT INTO t (id, nope) VALUES (1, 2);
--> ERROR 42703 at 20
INSERT INTO t VALUES (1, 'a', 2);
--> ERROR 42601 at 31
INSERT INTO t VALUES (true, 'a');
--> ERROR 42804 at 23
CREATE TABLE u (a int,);
--> ERROR 42601 at 23
CREATE TABLE u (a nothing);
--> ERROR 42704 at 19
