CREATE TABLE t (total int GENERATED ALWAYS AS (coalesce(a, 0) + b) STORED CHECK (total < 100), id int PRIMARY KEY, a int, b int DEFAULT 1);
--> CREATE TABLE
INSERT INTO t (id, a) VALUES (1, 2), (2, NULL) RETURNING *;
--> total int4 | id int4 | a int4 | b int4
--> 1 | 2 | NULL | 1
--> 3 | 1 | 2 | 1
INSERT INTO t VALUES (DEFAULT, 3, 3, 3) RETURNING total;
--> total int4
--> 6
INSERT INTO t VALUES (1, 4, 4, 4);
--> ERROR 428C9
INSERT INTO t (id, a) VALUES (4, 100);
--> ERROR 23514
UPDATE t SET b = b + 10 WHERE id = 1 RETURNING old.total, new.total;
--> total int4 | total int4
--> 3 | 13
UPDATE t SET total = 1;
--> ERROR 428C9
UPDATE t SET total = DEFAULT, a = 5 WHERE id = 2;
--> UPDATE 1
INSERT INTO t (id, a) VALUES (1, 7), (5, 7) ON CONFLICT (id) DO UPDATE SET a = excluded.total RETURNING *;
--> total int4 | id int4 | a int4 | b int4
--> 19 | 1 | 8 | 11
--> 8 | 5 | 7 | 1
MERGE INTO t USING (VALUES (2), (3), (6)) AS v (id) ON t.id = v.id
WHEN MATCHED AND v.id = 2 THEN DELETE WHEN MATCHED THEN UPDATE SET b = 0 WHEN NOT MATCHED THEN INSERT (id) VALUES (v.id)
RETURNING v.id, new.total;
--> id int4 | total int4
--> 2 | NULL
--> 3 | 3
--> 6 | 1
COPY t FROM STDIN;
7	20	22
\.
--> COPY 1
COPY t (total) TO STDOUT;
--> ERROR 42P10
ALTER TABLE t ADD label text GENERATED ALWAYS AS ('#' || id::text) STORED;
--> ALTER TABLE
ALTER TABLE t ALTER total SET EXPRESSION AS (a - b);
--> ALTER TABLE
ALTER TABLE t RENAME a TO z;
--> ALTER TABLE
ALTER TABLE t ALTER total SET DEFAULT 1;
--> ERROR 42601
ALTER TABLE t ALTER b TYPE bigint;
--> ERROR 0A000
ALTER TABLE t DROP b;
--> ERROR 2BP01
TABLE t;
--> total int4 | id int4 | z int4 | b int4 | label text
--> -2 | 7 | 20 | 22 | #7
--> -3 | 1 | 8 | 11 | #1
--> 3 | 3 | 3 | 0 | #3
--> 6 | 5 | 7 | 1 | #5
--> NULL | 6 | NULL | 1 | #6
ALTER TABLE t ALTER label DROP EXPRESSION, DROP b CASCADE;
--> ALTER TABLE
INSERT INTO t VALUES (8, 8, 'mine');
--> INSERT 0 1
TABLE t;
--> id int4 | z int4 | label text
--> 1 | 8 | #1
--> 3 | 3 | #3
--> 5 | 7 | #5
--> 6 | NULL | #6
--> 7 | 20 | #7
--> 8 | 8 | mine
CREATE TABLE bad (a int GENERATED ALWAYS AS (b) STORED, b int GENERATED ALWAYS AS (1) STORED);
--> ERROR 42P17
CREATE TABLE bad (a timestamptz GENERATED ALWAYS AS (now()) STORED);
--> ERROR 42P17
CREATE TABLE bad (a int GENERATED ALWAYS AS ((SELECT 1)) STORED);
--> ERROR 0A000
CREATE TABLE bad (a int DEFAULT 1 GENERATED ALWAYS AS (1) STORED);
--> ERROR 42601
