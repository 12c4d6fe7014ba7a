-- What queries and writes need of schemas, tables, columns and views.
CREATE ROLE priv_ann;
--> CREATE ROLE
CREATE ROLE priv_bob;
--> CREATE ROLE
CREATE ROLE priv_cat;
--> CREATE ROLE
GRANT CREATE ON SCHEMA public TO priv_ann, priv_bob;
--> GRANT
SET ROLE priv_ann;
--> SET
CREATE TABLE t (id int PRIMARY KEY, open int, secret int);
--> CREATE TABLE
INSERT INTO t VALUES (1, 10, 100), (2, 20, 200);
--> INSERT 0 2
SET ROLE priv_bob;
--> SET
SELECT count(*) FROM t;
--> ERROR 42501
SELECT nope FROM t;
--> ERROR 42703
EXPLAIN SELECT FROM t;
--> ERROR 42501
INSERT INTO t DEFAULT VALUES;
--> ERROR 42501
DELETE FROM t WHERE false;
--> ERROR 42501
COPY t TO STDOUT;
--> ERROR 42501
CREATE TABLE stolen AS TABLE t;
--> ERROR 42501
DROP TABLE t;
--> ERROR 42501
ALTER TABLE t ADD COLUMN x int;
--> ERROR 42501
CREATE INDEX ON t (open);
--> ERROR 42501
ALTER INDEX t_pkey RENAME TO x;
--> ERROR 42501
CREATE POLICY p ON t USING (true);
--> ERROR 42501
SET ROLE priv_ann;
--> SET
GRANT SELECT (id, open), INSERT (id, open), UPDATE (open) ON t TO priv_bob;
--> GRANT
SET ROLE priv_bob;
--> SET
SELECT count(*) FROM t;
--> count int8
--> 2
SELECT id, open FROM t;
--> id int4 | open int4
--> 1 | 10
--> 2 | 20
TABLE t;
--> ERROR 42501
SELECT id FROM t WHERE secret > 0;
--> ERROR 42501
SELECT id FROM t ORDER BY secret;
--> ERROR 42501
SELECT id FROM t x (id, secret, open) WHERE open > 0;
--> ERROR 42501
SELECT id FROM (TABLE t) s;
--> ERROR 42501
SELECT (SELECT t.secret) FROM t;
--> ERROR 42501
SELECT count(*) FROM t JOIN (SELECT 100 AS secret) s USING (secret);
--> ERROR 42501
SELECT count(*) FROM (SELECT 100 AS secret) s NATURAL LEFT JOIN t;
--> ERROR 42501
SELECT j.secret FROM (t CROSS JOIN (SELECT) s) j;
--> ERROR 42501
COPY t (id) TO STDOUT;
--> 1
--> 2
--> COPY 2
COPY t (secret) TO STDOUT;
--> ERROR 42501
INSERT INTO t VALUES (3, 30);
--> INSERT 0 1
INSERT INTO t VALUES (4, 40, DEFAULT);
--> ERROR 42501
INSERT INTO t VALUES (4, 40) RETURNING secret;
--> ERROR 42501
INSERT INTO t VALUES (4, 40) RETURNING open;
--> open int4
--> 40
INSERT INTO t VALUES (4, 41) ON CONFLICT (id) DO UPDATE SET open = excluded.open;
--> INSERT 0 1
INSERT INTO t VALUES (4, 41) ON CONFLICT (id) DO UPDATE SET open = t.secret;
--> ERROR 42501
INSERT INTO t VALUES (4, 41) ON CONFLICT (id) DO UPDATE SET open = excluded.secret;
--> ERROR 42501
INSERT INTO t VALUES (4, 41) ON CONFLICT (id) DO UPDATE SET secret = 1;
--> ERROR 42501
COPY t (id, open) FROM STDIN;
5	50
\.
--> COPY 1
COPY t FROM STDIN;
\.
--> ERROR 42501
UPDATE t SET open = open + 1 WHERE id = 5;
--> UPDATE 1
UPDATE t SET open = secret;
--> ERROR 42501
UPDATE t SET secret = 0;
--> ERROR 42501
UPDATE t SET open = 0 RETURNING old.secret;
--> ERROR 42501
UPDATE t SET open = 0 RETURNING new.*;
--> ERROR 42501
MERGE INTO t USING (SELECT 5 AS k) s ON id = k WHEN MATCHED THEN UPDATE SET open = 55 WHEN NOT MATCHED THEN INSERT (id) VALUES (k);
--> MERGE 1
MERGE INTO t USING (SELECT 9 AS k) s ON id = k WHEN MATCHED THEN DELETE;
--> ERROR 42501
MERGE INTO t USING (SELECT 9 AS k) s ON id = k WHEN MATCHED AND secret > 0 THEN DO NOTHING;
--> ERROR 42501
SET ROLE priv_ann;
--> SET
GRANT INSERT, UPDATE, DELETE ON t TO priv_cat;
--> GRANT
SET ROLE priv_cat;
--> SET
INSERT INTO t VALUES (1) ON CONFLICT DO NOTHING RETURNING 1;
--> ?column? int4
INSERT INTO t VALUES (1) ON CONFLICT (id) DO NOTHING;
--> ERROR 42501
INSERT INTO t VALUES (1) ON CONFLICT ON CONSTRAINT t_pkey DO NOTHING;
--> ERROR 42501
UPDATE t SET open = 7;
--> UPDATE 5
DELETE FROM t WHERE id = 5;
--> ERROR 42501
DELETE FROM t WHERE false;
--> DELETE 0
CREATE TABLE mine ();
--> ERROR 42501
CREATE VIEW mine AS SELECT;
--> ERROR 42501
-- A view reads with its owner's rights, or with the statement's role's.
SET ROLE priv_ann;
--> SET
CREATE VIEW by_ann AS SELECT id, secret, current_user = 'priv_ann' AS is_ann FROM t WHERE id = 1;
--> CREATE VIEW
CREATE VIEW by_reader WITH (security_invoker) AS SELECT id FROM t WHERE id = 1;
--> CREATE VIEW
CREATE VIEW reader_ann WITH (security_invoker) AS TABLE by_ann;
--> CREATE VIEW
CREATE VIEW ann_reader AS TABLE by_reader;
--> CREATE VIEW
GRANT SELECT ON by_ann, by_reader, ann_reader TO priv_bob;
--> GRANT
GRANT SELECT ON by_reader, reader_ann, ann_reader TO priv_cat;
--> GRANT
TABLE by_ann;
--> id int4 | secret int4 | is_ann bool
--> 1 | 100 | t
SET ROLE priv_bob;
--> SET
TABLE by_ann;
--> id int4 | secret int4 | is_ann bool
--> 1 | 100 | f
TABLE by_reader;
--> id int4
--> 1
TABLE ann_reader;
--> id int4
--> 1
TABLE reader_ann;
--> ERROR 42501
CREATE VIEW bob_ann AS TABLE by_ann;
--> CREATE VIEW
CREATE VIEW by_bob AS TABLE t;
--> CREATE VIEW
GRANT SELECT (id) ON bob_ann TO priv_cat;
--> GRANT
SELECT id FROM by_bob;
--> ERROR 42501
CREATE OR REPLACE VIEW by_reader AS SELECT 1 AS id;
--> ERROR 42501
ALTER VIEW by_reader RESET (security_invoker);
--> ERROR 42501
DROP VIEW ann_reader;
--> ERROR 42501
SET ROLE priv_cat;
--> SET
TABLE by_reader;
--> ERROR 42501
TABLE ann_reader;
--> ERROR 42501
TABLE reader_ann;
--> ERROR 42501
SELECT id FROM bob_ann;
--> id int4
--> 1
SELECT secret FROM bob_ann;
--> ERROR 42501
RESET ROLE;
--> RESET
TABLE by_bob;
--> ERROR 42501
REVOKE SELECT ON by_ann FROM priv_bob;
--> REVOKE
SET ROLE priv_cat;
--> SET
SELECT id FROM bob_ann;
--> ERROR 42501
RESET ROLE;
--> RESET
ALTER VIEW bob_ann OWNER TO priv_ann;
--> ALTER VIEW
SET ROLE priv_cat;
--> SET
SELECT id FROM bob_ann;
--> id int4
--> 1
-- USAGE of a schema is needed to look a name up, which a view has done already.
RESET ROLE;
--> RESET
CREATE SCHEMA hidden;
--> CREATE SCHEMA
CREATE TABLE hidden.h AS SELECT 1 AS n;
--> SELECT 1
CREATE VIEW shown WITH (security_invoker) AS TABLE hidden.h;
--> CREATE VIEW
GRANT SELECT ON hidden.h, shown TO priv_ann;
--> GRANT
SET ROLE priv_ann;
--> SET
TABLE hidden.h;
--> ERROR 42501
TABLE hidden.absent;
--> ERROR 42501
TABLE shown;
--> n int4
--> 1
ALTER TABLE t SET SCHEMA hidden;
--> ERROR 42501
DROP SCHEMA hidden CASCADE;
--> ERROR 42501
SET search_path = hidden, public;
--> SET
TABLE h;
--> ERROR 42P01
CREATE TABLE here ();
--> CREATE TABLE
TABLE public.here;
--> SELECT 0
RESET search_path;
--> RESET
RESET ROLE;
--> RESET
-- A plain write needs for a row that it replaces what DO UPDATE would.
/*terrace*/ CREATE TABLE up (id int PRIMARY KEY, v int) WITH (upsert = true);
--> CREATE TABLE
/*terrace*/ GRANT INSERT ON up TO priv_cat;
--> GRANT
/*terrace*/ SET ROLE priv_cat;
--> SET
/*terrace*/ INSERT INTO up VALUES (1, 1);
--> INSERT 0 1
/*terrace*/ INSERT INTO up VALUES (1, 2);
--> ERROR 42501
/*terrace*/ COPY up FROM STDIN;
1	3
\.
--> ERROR 42501
RESET ROLE;
--> RESET
/*terrace*/ GRANT SELECT, UPDATE (v) ON up TO priv_cat;
--> GRANT
SET ROLE priv_cat;
--> SET
/*terrace*/ INSERT INTO up VALUES (1, 4) RETURNING old.v;
--> v int4
--> 1
RESET ROLE;
--> RESET
DROP OWNED BY priv_ann, priv_bob, priv_cat CASCADE;
--> DROP OWNED
DROP ROLE priv_ann, priv_bob, priv_cat;
--> DROP ROLE
