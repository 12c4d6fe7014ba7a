CREATE TABLE t (id int PRIMARY KEY, a int NOT NULL DEFAULT 7, b int, s varchar(5), price numeric(5, 2)) /*terrace*/ WITH (sort_key = 'b, s');
--> CREATE TABLE
INSERT INTO t VALUES (1, 10, 1, 'one', 1), (2, 20, NULL, 'two', 2), (3, 30, 3, NULL, NULL), (4, 40, 0, 'four', 4);
--> INSERT 0 4
UPDATE t SET a = a + 1;
--> UPDATE 4
UPDATE t SET a = 0 WHERE false;
--> UPDATE 0
UPDATE t SET a = 0 WHERE b = NULL;
--> UPDATE 0
UPDATE t SET a = b, b = a WHERE b > 0;
--> UPDATE 2
UPDATE t AS x SET a = DEFAULT, s = NULL, price = x.price / 3 WHERE x.id = 2;
--> UPDATE 1
UPDATE t SET (b, s) = (-5, id) WHERE id = 4;
--> UPDATE 1
UPDATE t SET id = id + 100 WHERE id < 3;
--> UPDATE 2
SELECT * FROM t ORDER BY b, s;
--> id int4 | a int4 | b int4 | s varchar | price numeric
--> 4 | 41 | -5 | 4 | 4.00
--> 101 | 1 | 11 | one | 1.00
--> 3 | 3 | 31 | NULL | NULL
--> 102 | 7 | NULL | NULL | 0.67
SELECT id FROM t WHERE id IN (1, 101);
--> id int4
--> 101
INSERT INTO t (id) VALUES (1);
--> INSERT 0 1
INSERT INTO t (id) VALUES (101);
--> ERROR 23505

-- Subqueries see the table as it was before the statement.
UPDATE t SET a = (SELECT sum(x.a) FROM t x WHERE x.id <= t.id);
--> UPDATE 5
UPDATE t SET b = 99 WHERE a = (SELECT max(a) FROM t);
--> UPDATE 1
UPDATE t SET (b, s) = (SELECT x.a, x.s FROM t x WHERE x.id = t.id + 1) WHERE id < 100;
--> UPDATE 3
WITH low AS (SELECT id FROM t ORDER BY id LIMIT 2) UPDATE t SET price = 9.999 WHERE id IN (SELECT id FROM low);
--> UPDATE 2
SELECT * FROM t;
--> id int4 | a int4 | b int4 | s varchar | price numeric
--> 1 | 7 | NULL | NULL | 10.00
--> 101 | 52 | 11 | one | 1.00
--> 102 | 59 | 99 | NULL | 0.67
--> 3 | 10 | 51 | 4 | 10.00
--> 4 | 51 | NULL | NULL | 4.00

-- FROM changes a row once, however many rows it joins.
CREATE TABLE delta (id int, n int);
--> CREATE TABLE
INSERT INTO delta VALUES (1, 5), (1, 5), (3, NULL), (99, 1);
--> INSERT 0 4
UPDATE t SET a = a + coalesce(d.n, 1000) FROM delta d WHERE d.id = t.id;
--> UPDATE 2
UPDATE t SET b = v.n FROM (VALUES (4, 44), (101, 11)) v (id, n) LEFT JOIN delta d ON d.id = v.id WHERE t.id = v.id AND d.id IS NULL;
--> UPDATE 2
UPDATE t SET b = o.a FROM t o WHERE o.id = t.id + 2;
--> UPDATE 1
SELECT * FROM t;
--> id int4 | a int4 | b int4 | s varchar | price numeric
--> 1 | 12 | 1010 | NULL | 10.00
--> 101 | 52 | 11 | one | 1.00
--> 102 | 59 | 99 | NULL | 0.67
--> 3 | 1010 | 51 | 4 | 10.00
--> 4 | 51 | 44 | NULL | 4.00

-- A table without a key may hold equal rows.
UPDATE delta SET n = n + 1 WHERE id = 1;
--> UPDATE 2
UPDATE delta SET id = NULL WHERE n IS NULL;
--> UPDATE 1
SELECT * FROM delta;
--> id int4 | n int4
--> 1 | 6
--> 1 | 6
--> 99 | 1
--> NULL | NULL

-- A failure changes nothing.
UPDATE t SET id = 3 WHERE id = 1;
--> ERROR 23505
UPDATE t SET id = 500;
--> ERROR 23505
UPDATE t SET id = NULL WHERE id = 1;
--> ERROR 23502
UPDATE t SET a = NULL WHERE id = 102;
--> ERROR 23502
UPDATE t SET a = 1 / (id - 101);
--> ERROR 22012
UPDATE t SET s = 'too long';
--> ERROR 22001
UPDATE t SET price = id * 10;
--> ERROR 22003
UPDATE t SET nope = 1;
--> ERROR 42703
UPDATE t SET a = 1, a = 2;
--> ERROR 42601
UPDATE t SET a = true;
--> ERROR 42804
UPDATE t SET a = count(*);
--> ERROR 42803
UPDATE t SET a = 1 FROM t;
--> ERROR 42712
UPDATE t SET (a, b) = (1, 2, 3);
--> ERROR 42601
UPDATE missing SET a = 1;
--> ERROR 42P01
SELECT * FROM t;
--> id int4 | a int4 | b int4 | s varchar | price numeric
--> 1 | 12 | 1010 | NULL | 10.00
--> 101 | 52 | 11 | one | 1.00
--> 102 | 59 | 99 | NULL | 0.67
--> 3 | 1010 | 51 | 4 | 10.00
--> 4 | 51 | 44 | NULL | 4.00
UPDATE t SET b = 100 / (id - 1) WHERE id <> 1;
--> UPDATE 4

-- Many rows, through the key and the sort key.
INSERT INTO t SELECT g, g, g % 100, 'x', 0 FROM generate_series(1000, 40000) g;
--> INSERT 0 39001
UPDATE t SET b = -b, s = id % 7 WHERE id % 3 = 0 AND id > 999;
--> UPDATE 13000
UPDATE t SET id = -id, a = a + 1 WHERE b < -50;
--> UPDATE 6370
UPDATE t SET price = o.b FROM t o WHERE o.id = t.id - 1 AND t.id > 999;
--> UPDATE 26260
SELECT * FROM t ORDER BY b, s, id;
--> id int4 | a int4 | b int4 | s varchar | price numeric
--> -38199 | 38200 | -99 | 0 | 0.00
--> -36099 | 36100 | -99 | 0 | 0.00
--> -33999 | 34000 | -99 | 0 | 0.00
--> ... 39006 rows, digest 7480554f855d6182
SELECT count(*), sum(a), min(id), min(b) FROM t WHERE b <= -99;
--> count int8 | sum int8 | min int4 | min int4
--> 130 | 2684500 | -39999 | -99
