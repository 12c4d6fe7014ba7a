CREATE TABLE t (id int PRIMARY KEY, a int, b text DEFAULT 'd', ok boolean, c char(3), n numeric(6,1));
--> CREATE TABLE
INSERT INTO t VALUES (1, NULL, 'x', true, NULL, 1.25), (2, 20, NULL, NULL, 'ab', NULL), (3, NULL, NULL, false, NULL, 2.5);
--> INSERT 0 3
INSERT INTO t VALUES (4, 40, NULL, NULL, 'c', NULL), (5, NULL, 'y', FALSE, NULL, NULL), (6, 60, 'z', TRUE, 'abc', 3.5);
--> INSERT 0 3
INSERT INTO t VALUES (7, NULL, true, NULL, NULL, 1), (8, 2.5, NULL, 't', 12, NULL), (9, NULL, false, NULL, NULL, NULL);
--> INSERT 0 3
INSERT INTO t (id, ok) VALUES (10, NULL), (11, 1);
--> ERROR 42804
INSERT INTO t (id, a) VALUES (10, NULL), (11, true);
--> ERROR 42804
INSERT INTO t (id, a) VALUES (10, NULL), (11, 1) UNION ALL SELECT 12, 2.5;
--> INSERT 0 3
INSERT INTO t (id) VALUES (NULL), (13);
--> ERROR 23502
SELECT * FROM t;
--> id int4 | a int4 | b text | ok bool | c bpchar | n numeric
--> 1 | NULL | x | t | NULL | 1.3
--> 10 | NULL | d | NULL | NULL | NULL
--> 11 | 1 | d | NULL | NULL | NULL
--> 12 | 3 | d | NULL | NULL | NULL
--> 2 | 20 | NULL | NULL | "ab " | NULL
--> 3 | NULL | NULL | f | NULL | 2.5
--> 4 | 40 | NULL | NULL | "c  " | NULL
--> 5 | NULL | y | f | NULL | NULL
--> 6 | 60 | z | t | abc | 3.5
--> 7 | NULL | true | NULL | NULL | 1.0
--> 8 | 3 | NULL | t | "12 " | NULL
--> 9 | NULL | false | NULL | NULL | NULL
CREATE TABLE u (t_id int, v int, w text);
--> CREATE TABLE
INSERT INTO u VALUES (1, 100, 'one'), (2, 200, 'two'), (2, 201, 'deux'), (4, 0, 'four'), (NULL, 5, 'none');
--> INSERT 0 5
UPDATE t SET (a, b) = (SELECT v, w FROM u WHERE t_id = t.id) WHERE id IN (1, 3) RETURNING id, a, b, old.a, old.b;
--> id int4 | a int4 | b text | a int4 | b text
--> 1 | 100 | one | NULL | x
--> 3 | NULL | NULL | NULL | NULL
UPDATE t SET (a, b) = (SELECT v, w FROM u WHERE t_id = t.id);
--> ERROR 21000
UPDATE t SET (a, b) = (SELECT v, w FROM u WHERE t_id = t.id ORDER BY v DESC LIMIT 1), ok = NOT ok WHERE id < 5 RETURNING *;
--> id int4 | a int4 | b text | ok bool | c bpchar | n numeric
--> 1 | 100 | one | f | NULL | 1.3
--> 2 | 201 | deux | NULL | "ab " | NULL
--> 3 | NULL | NULL | t | NULL | 2.5
--> 4 | 0 | four | NULL | "c  " | NULL
UPDATE t SET (a, n) = (SELECT count(*), avg(v) FROM u WHERE t_id = t.id) WHERE id < 4 RETURNING id, a, n;
--> id int4 | a int4 | n numeric
--> 1 | 1 | 100.0
--> 2 | 2 | 200.5
--> 3 | 0 | NULL
UPDATE t SET (a, b) = (SELECT 7, 'seven') WHERE id = 7 RETURNING id, a, b;
--> id int4 | a int4 | b text
--> 7 | 7 | seven
UPDATE t SET (a, b) = (SELECT v, w FROM u) WHERE id = 99;
--> UPDATE 0
UPDATE t SET (a, b) = (SELECT t.id + 1, t.b || '!') WHERE id = 7 RETURNING id, a, b;
--> id int4 | a int4 | b text
--> 7 | 8 | seven!
UPDATE t SET a = coalesce(a, 0) + 1 FROM u WHERE u.t_id = t.id RETURNING id, a, (SELECT max(v) FROM u WHERE v > t.a AND v < old.a + 150);
--> id int4 | a int4 | max int4
--> 1 | 2 | 100
--> 2 | 3 | 100
--> 4 | 1 | 100
WITH big AS (SELECT t_id FROM u WHERE v > 100) UPDATE t SET a = (SELECT count(*) FROM big) WHERE id IN (TABLE big) RETURNING id, a;
--> id int4 | a int4
--> 2 | 2
UPDATE u SET v = u.v + x.v FROM u x WHERE x.w = 'none' RETURNING u.*, x.w;
--> t_id int4 | v int4 | w text | w text
--> 1 | 105 | one | none
--> 2 | 205 | two | none
--> 2 | 206 | deux | none
--> 4 | 5 | four | none
--> NULL | 10 | none | none
UPDATE t SET a = 100 / v FROM (SELECT t_id, v - 5 AS v FROM u) s WHERE t_id = id AND v <> 0 AND id <> 2 RETURNING id, a;
--> id int4 | a int4
--> 1 | 1
UPDATE t SET a = a WHERE id = 1 RETURNING old.a IS NOT DISTINCT FROM new.a, a, a, 'k', NULL;
--> ?column? bool | a int4 | a int4 | ?column? text | ?column? text
--> t | 1 | 1 | k | NULL
UPDATE t SET a = n, n = a WHERE id = 1 RETURNING a, n;
--> a int4 | n numeric
--> 100 | 1.0
UPDATE t SET a = id, b = id, c = id WHERE id = 1 RETURNING a, b, c;
--> a int4 | b text | c bpchar
--> 1 | 1 | "1  "
UPDATE t SET a = (random() * 1000000)::int, n = 0 WHERE id = 12 RETURNING a = new.a, a - a;
--> ?column? bool | ?column? int4
--> t | 0
UPDATE t SET a = 0 WHERE id = 12;
--> UPDATE 1
DELETE FROM t USING u, u x WHERE u.t_id = t.id AND id = 4 RETURNING t.*, u.w, new.id;
--> id int4 | a int4 | b text | ok bool | c bpchar | n numeric | w text | id int4
--> 4 | 1 | four | NULL | "c  " | NULL | four | NULL
DELETE FROM t WHERE id > 10 RETURNING id, (SELECT count(*) FROM t), EXISTS (SELECT FROM u WHERE v > old.id);
--> id int4 | count int8 | exists bool
--> 11 | 11 | t
--> 12 | 11 | t
INSERT INTO t (id, a) VALUES (1, 1), (2, 2), (20, 20) ON CONFLICT (id) DO UPDATE SET (a, b) = (SELECT v, w FROM u WHERE t_id = t.id) WHERE t.id <> 2 RETURNING id, a, b, old.id, old.a;
--> id int4 | a int4 | b text | id int4 | a int4
--> 1 | 105 | one | 1 | 1
--> 20 | 20 | d | NULL | NULL
INSERT INTO t (id, a) VALUES (1, 1), (2, 2), (21, 0) ON CONFLICT (id) DO UPDATE SET a = (SELECT sum(v) / excluded.a FROM u WHERE t_id = excluded.id) RETURNING id, a;
--> id int4 | a int4
--> 1 | 105
--> 2 | 205
--> 21 | 0
INSERT INTO t (id, a) VALUES (1, 1), (2, 2), (22, 0) ON CONFLICT (id) DO UPDATE SET a = (SELECT v FROM u WHERE t_id = t.id) WHERE t.id = 1 RETURNING id, a;
--> id int4 | a int4
--> 1 | 105
--> 22 | 0
INSERT INTO t (id, a) VALUES (23, 1) ON CONFLICT (id) DO UPDATE SET a = (SELECT v FROM u) RETURNING id, a;
--> id int4 | a int4
--> 23 | 1
INSERT INTO t (id, a) VALUES (1, 1), (3, 3), (24, 0) ON CONFLICT (id) DO UPDATE SET a = excluded.a WHERE EXISTS (SELECT FROM u WHERE t_id = t.id) RETURNING id, a, (SELECT w FROM u WHERE t_id = new.a);
--> id int4 | a int4 | w text
--> 1 | 1 | one
--> 24 | 0 | NULL
INSERT INTO t (id, a) VALUES (25, 1), (25, 2) ON CONFLICT (id) DO UPDATE SET a = (SELECT 1);
--> ERROR 21000
INSERT INTO t (id, a) VALUES (24, 1) ON CONFLICT (id) DO UPDATE SET id = (SELECT max(id) + 10 FROM t) RETURNING old.id, new.id, a;
--> id int4 | id int4 | a int4
--> 24 | 34 | 0
INSERT INTO t (id, a) VALUES (1, 0), (26, 1) ON CONFLICT DO NOTHING RETURNING id, 1 / a, old.id;
--> id int4 | ?column? int4 | id int4
--> 26 | 1 | NULL
INSERT INTO t (id, a) SELECT 27, 27 RETURNING (SELECT count(*) FROM t x WHERE x.id <= t.id), b;
--> count int8 | b text
--> 14 | d
SELECT * FROM t;
--> id int4 | a int4 | b text | ok bool | c bpchar | n numeric
--> 1 | 1 | one | f | "1  " | 1.0
--> 10 | NULL | d | NULL | NULL | NULL
--> 2 | 205 | deux | NULL | "ab " | 200.5
--> 20 | 20 | d | NULL | NULL | NULL
--> 21 | 0 | d | NULL | NULL | NULL
--> 22 | 0 | d | NULL | NULL | NULL
--> 23 | 1 | d | NULL | NULL | NULL
--> 26 | 1 | d | NULL | NULL | NULL
--> 27 | 27 | d | NULL | NULL | NULL
--> 3 | 0 | NULL | t | NULL | NULL
--> 34 | 0 | d | NULL | NULL | NULL
--> 5 | NULL | y | f | NULL | NULL
--> 6 | 60 | z | t | abc | 3.5
--> 7 | 8 | seven! | NULL | NULL | 1.0
--> 8 | 3 | NULL | t | "12 " | NULL
--> 9 | NULL | false | NULL | NULL | NULL
MERGE INTO t USING (VALUES (1), (2), (40)) s (k) ON id = k WHEN MATCHED AND k = 1 THEN UPDATE SET (a, b) = (SELECT v, w FROM u WHERE t_id = k) WHEN MATCHED THEN DELETE WHEN NOT MATCHED THEN INSERT (id, a) VALUES (k, (SELECT min(v) FROM u WHERE v > k)) RETURNING merge_action(), k, t.id, t.a, old.a, new.a, new.b;
--> merge_action text | k int4 | id int4 | a int4 | a int4 | a int4 | b text
--> DELETE | 2 | 2 | 205 | 205 | NULL | NULL
--> INSERT | 40 | 40 | 105 | NULL | 105 | d
--> UPDATE | 1 | 1 | 105 | 1 | 105 | one
MERGE INTO t USING (SELECT 1 AS k, 0 AS z) s ON id = k WHEN MATCHED AND z <> 0 THEN UPDATE SET a = 1 / z WHEN MATCHED THEN UPDATE SET a = -1 WHEN NOT MATCHED BY SOURCE AND id > 22 THEN DELETE RETURNING merge_action(), *;
--> merge_action text | k int4 | z int4 | id int4 | a int4 | b text | ok bool | c bpchar | n numeric
--> DELETE | NULL | NULL | 23 | 1 | d | NULL | NULL | NULL
--> DELETE | NULL | NULL | 26 | 1 | d | NULL | NULL | NULL
--> DELETE | NULL | NULL | 27 | 27 | d | NULL | NULL | NULL
--> DELETE | NULL | NULL | 34 | 0 | d | NULL | NULL | NULL
--> DELETE | NULL | NULL | 40 | 105 | d | NULL | NULL | NULL
--> UPDATE | 1 | 0 | 1 | -1 | one | f | "1  " | 1.0
MERGE INTO t USING (VALUES (NULL::int), (5)) s (k) ON id = k WHEN NOT MATCHED THEN INSERT (id) VALUES (50) WHEN NOT MATCHED BY SOURCE AND id IN (SELECT v + 15 FROM u) THEN UPDATE SET b = 'far' RETURNING merge_action(), k, id, b;
--> merge_action text | k int4 | id int4 | b text
--> INSERT | NULL | 50 | d
--> UPDATE | NULL | 20 | far
MERGE INTO t USING u ON id = t_id AND v > (SELECT min(v) FROM u) WHEN MATCHED THEN UPDATE SET b = w WHEN NOT MATCHED AND t_id = 4 THEN INSERT (id, b) VALUES (t_id, DEFAULT) RETURNING id, b;
--> id int4 | b text
--> 1 | one
--> 4 | d
MERGE INTO t USING u ON id = t_id WHEN MATCHED THEN DO NOTHING;
--> MERGE 0
MERGE INTO t USING u ON id = t_id WHEN NOT MATCHED THEN DO NOTHING WHEN MATCHED AND v < 0 THEN DELETE;
--> MERGE 0
MERGE INTO t USING (SELECT 1 WHERE false) s (k) ON id = k WHEN NOT MATCHED BY SOURCE AND id = 50 THEN DELETE RETURNING k, id;
--> k int4 | id int4
--> NULL | 50
MERGE INTO u USING (SELECT) s ON false WHEN NOT MATCHED THEN INSERT DEFAULT VALUES RETURNING u.*;
--> t_id int4 | v int4 | w text
--> NULL | NULL | NULL
WITH s AS (SELECT id FROM t WHERE id < 4) MERGE INTO u USING s ON t_id = s.id WHEN MATCHED THEN UPDATE SET v = (SELECT count(*) FROM s) WHEN NOT MATCHED THEN INSERT VALUES (s.id) RETURNING (SELECT merge_action()), u.*;
--> merge_action text | t_id int4 | v int4 | w text
--> INSERT | 3 | NULL | NULL
--> UPDATE | 1 | 2 | one
SELECT * FROM t;
--> id int4 | a int4 | b text | ok bool | c bpchar | n numeric
--> 1 | -1 | one | f | "1  " | 1.0
--> 10 | NULL | d | NULL | NULL | NULL
--> 20 | 20 | far | NULL | NULL | NULL
--> 21 | 0 | d | NULL | NULL | NULL
--> 22 | 0 | d | NULL | NULL | NULL
--> 3 | 0 | NULL | t | NULL | NULL
--> 4 | NULL | d | NULL | NULL | NULL
--> 5 | NULL | y | f | NULL | NULL
--> 6 | 60 | z | t | abc | 3.5
--> 7 | 8 | seven! | NULL | NULL | 1.0
--> 8 | 3 | NULL | t | "12 " | NULL
--> 9 | NULL | false | NULL | NULL | NULL
SELECT id FROM t ORDER BY id LIMIT (SELECT count(*) FROM u WHERE t_id = 2);
--> id int4
--> 1
--> 3
CREATE TABLE g (id smallint GENERATED ALWAYS AS IDENTITY (START 10 INCREMENT 5), s bigserial, "V" int CHECK ("V" > 0), w int CHECK (w < "V"), day date CHECK (day > '1 Jan 2020'));
--> CREATE TABLE
INSERT INTO g ("V") VALUES (1), (2) RETURNING *;
--> id int2 | s int8 | V int4 | w int4 | day date
--> 10 | 1 | 1 | NULL | NULL
--> 15 | 2 | 2 | NULL | NULL
INSERT INTO g (id, "V") VALUES (DEFAULT, 3), (DEFAULT, 4) RETURNING *;
--> id int2 | s int8 | V int4 | w int4 | day date
--> 20 | 3 | 3 | NULL | NULL
--> 25 | 4 | 4 | NULL | NULL
INSERT INTO g (id, s) OVERRIDING USER VALUE VALUES (1, 1) RETURNING id, s = s;
--> id int2 | ?column? bool
--> 30 | t
INSERT INTO g (id, s) OVERRIDING SYSTEM VALUE SELECT 1, 1 RETURNING id, s;
--> id int2 | s int8
--> 1 | 1
MERGE INTO g USING generate_series(3, 6) k ON "V" = k WHEN MATCHED THEN UPDATE SET w = 0 WHEN NOT MATCHED AND k = 6 THEN INSERT ("V", s) VALUES (k, 0) RETURNING id, "V";
--> id int2 | V int4
--> 20 | 3
--> 25 | 4
--> 35 | 6
UPDATE g SET id = DEFAULT WHERE "V" = 1 RETURNING id;
--> id int2
--> 40
ALTER TABLE g RENAME "V" TO x;
--> ALTER TABLE
ALTER TABLE g RENAME w TO "V";
--> ALTER TABLE
ALTER TABLE g RENAME TO h;
--> ALTER TABLE
INSERT INTO h (x, "V", s) VALUES (1, -1, 0) RETURNING x, "V";
--> x int4 | V int4
--> 1 | -1
UPDATE h SET "V" = x;
--> ERROR 23514
UPDATE h SET day = '2020-01-01';
--> ERROR 23514
ALTER TABLE h ALTER x TYPE numeric(5,2) USING "V" + 0.5, ALTER "V" TYPE bigint USING x;
--> ERROR 23514
ALTER TABLE h ALTER x TYPE numeric(5,2) USING x + 0.5, ALTER "V" TYPE bigint USING x;
--> ALTER TABLE
SELECT x, "V" FROM h;
--> x numeric | V int8
--> 1.50 | 1
--> 1.50 | 1
--> 2.50 | 2
--> 3.50 | 3
--> 4.50 | 4
--> 6.50 | 6
--> NULL | NULL
--> NULL | NULL
ALTER TABLE h ALTER id RESTART WITH 100, DROP s, ADD k int GENERATED BY DEFAULT AS IDENTITY (INCREMENT -1) PRIMARY KEY, ADD e text NOT NULL DEFAULT 'e' CHECK (e <> '');
--> ALTER TABLE
INSERT INTO h DEFAULT VALUES RETURNING *;
--> id int2 | x numeric | V int8 | day date | k int4 | e text
--> 100 | NULL | NULL | NULL | -9 | e
SELECT min(k), max(k), count(DISTINCT k), count(e) FROM h;
--> min int4 | max int4 | count int8 | count int8
--> -9 | -1 | 9 | 9
ALTER TABLE h DROP CONSTRAINT h_pkey, ADD PRIMARY KEY (e);
--> ERROR 23505
ALTER TABLE h DROP x;
--> ALTER TABLE
UPDATE h SET "V" = 1000, e = 'f' WHERE id = 100 RETURNING *;
--> id int2 | V int8 | day date | k int4 | e text
--> 100 | 1000 | NULL | -9 | f
ALTER TABLE h ADD m int DEFAULT 7;
--> ALTER TABLE
ALTER TABLE h ALTER m TYPE text, ALTER e TYPE varchar(9);
--> ALTER TABLE
ALTER TABLE h ALTER e TYPE text;
--> ALTER TABLE
INSERT INTO h (id) VALUES (DEFAULT) RETURNING e, m;
--> e text | m text
--> e | 7
SELECT e, m, count(*) FROM h GROUP BY e, m;
--> e text | m text | count int8
--> e | 7 | 9
--> f | 7 | 1
