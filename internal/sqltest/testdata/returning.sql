CREATE TABLE t (id int PRIMARY KEY, n numeric(4, 1) DEFAULT 1, s text);
--> CREATE TABLE
INSERT INTO t VALUES (1, 1.26, 'a'), (2, DEFAULT, NULL) RETURNING *;
--> id int4 | n numeric | s text
--> 1 | 1.3 | a
--> 2 | 1.0 | NULL
INSERT INTO t (id) VALUES (3) RETURNING id + 1 AS next, t.n, 'x', (SELECT count(*) FROM t);
--> next int4 | n numeric | ?column? text | count int8
--> 4 | 1.0 | x | 2
INSERT INTO t VALUES (1), (4) ON CONFLICT DO NOTHING RETURNING id;
--> id int4
--> 4
INSERT INTO t AS x VALUES (1, 5), (2, 0), (5, 5) ON CONFLICT (id) DO UPDATE SET n = x.n + excluded.n WHERE excluded.n > 0 RETURNING x.*;
--> id int4 | n numeric | s text
--> 1 | 6.3 | a
--> 5 | 5.0 | NULL
UPDATE t SET n = n * 2 WHERE id < 3 RETURNING id, n;
--> id int4 | n numeric
--> 1 | 12.6
--> 2 | 2.0
UPDATE t SET n = 0 WHERE false RETURNING id;
--> id int4
UPDATE t SET s = v.s FROM (VALUES (3, 'three', 'extra')) v (id, s, more) WHERE v.id = t.id RETURNING *;
--> id int4 | n numeric | s text | id int4 | s text | more text
--> 3 | 1.0 | three | 3 | three | extra
UPDATE t SET n = n + 1 WHERE id = 4 RETURNING old.n, new.n;
--> n numeric | n numeric
--> 1.0 | 2.0
DELETE FROM t WHERE id > 3 RETURNING *;
--> id int4 | n numeric | s text
--> 4 | 2.0 | NULL
--> 5 | 5.0 | NULL
DELETE FROM t USING (VALUES (3, 'why')) v (id, reason) WHERE v.id = t.id RETURNING t.s, reason;
--> s text | reason text
--> three | why
INSERT INTO t VALUES (9) RETURNING nope;
--> ERROR 42703
INSERT INTO t VALUES (9) RETURNING count(*);
--> ERROR 42803
INSERT INTO t VALUES (9) RETURNING 1 / (id - 9);
--> ERROR 22012
DELETE FROM t RETURNING 1 / (id - 2);
--> ERROR 22012
SELECT * FROM t;
--> id int4 | n numeric | s text
--> 1 | 12.6 | a
--> 2 | 2.0 | NULL
INSERT INTO t (id) SELECT g FROM generate_series(10, 9000) g RETURNING id;
--> id int4
--> 10
--> 100
--> 1000
--> ... 8991 rows, digest 53f5db557c94f621
UPDATE t SET s = md5(id::text) WHERE id % 2 = 0 RETURNING id, s;
--> id int4 | s text
--> 10 | d3d9446802a44259755d38e6d163e820
--> 100 | f899139df5e1059396431415e770c6dd
--> 1000 | a9b7ba70783b617e9998dc4dd82eb3c5
--> ... 4497 rows, digest f2945fd75e331c07
DELETE FROM t RETURNING *;
--> id int4 | n numeric | s text
--> 1 | 12.6 | a
--> 10 | 1.0 | d3d9446802a44259755d38e6d163e820
--> 100 | 1.0 | f899139df5e1059396431415e770c6dd
--> ... 8993 rows, digest 6814b86d8c4094a2
