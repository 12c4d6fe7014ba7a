-- Row-level security in reads and in every kind of write.
CREATE ROLE pol_owner;
--> CREATE ROLE
CREATE ROLE pol_app;
--> CREATE ROLE
CREATE ROLE pol_audit BYPASSRLS;
--> CREATE ROLE
CREATE ROLE pol_member IN ROLE pol_app;
--> CREATE ROLE
GRANT CREATE ON SCHEMA public TO pol_owner, pol_app;
--> GRANT
SET ROLE pol_owner;
--> SET
CREATE TABLE doc (id int PRIMARY KEY, tenant int, note text, locked bool NOT NULL DEFAULT false);
--> CREATE TABLE
INSERT INTO doc VALUES (1, 1, '1', false), (2, 1, '2', true), (3, 2, 'secret', false), (4, NULL, 'nobody', false);
--> INSERT 0 4
GRANT ALL ON doc TO pol_app, pol_audit;
--> GRANT
ALTER TABLE doc ENABLE ROW LEVEL SECURITY;
--> ALTER TABLE
SET ROLE pol_app;
--> SET
SELECT count(*) FROM doc;
--> count int8
--> 0
INSERT INTO doc VALUES (9);
--> ERROR 42501
SET ROLE pol_owner;
--> SET
CREATE POLICY own ON doc TO pol_app USING (doc.tenant = current_setting('terrace.tenant')::int);
--> CREATE POLICY
CREATE POLICY own ON doc USING (true);
--> ERROR 42710
CREATE POLICY bad ON doc USING (id);
--> ERROR 42804
CREATE POLICY bad ON doc USING (count(*) > 0);
--> ERROR 42803
CREATE POLICY bad ON doc USING (nope);
--> ERROR 42703
CREATE POLICY bad ON doc FOR INSERT USING (true);
--> ERROR 42601
CREATE POLICY bad ON doc FOR SELECT WITH CHECK (true);
--> ERROR 42601
CREATE POLICY bad ON doc AS strict;
--> ERROR 42601
CREATE POLICY bad ON doc TO pol_absent;
--> ERROR 42704
CREATE POLICY bad ON absent;
--> ERROR 42P01
SELECT count(*) FROM doc;
--> count int8
--> 4
ALTER TABLE doc FORCE ROW LEVEL SECURITY;
--> ALTER TABLE
SELECT count(*) FROM doc;
--> count int8
--> 0
ALTER TABLE doc NO FORCE ROW LEVEL SECURITY;
--> ALTER TABLE
SET ROLE pol_audit;
--> SET
SELECT count(*) FROM doc;
--> count int8
--> 4
SET ROLE pol_member;
--> SET
SET terrace.tenant = '2';
--> SET
SELECT id FROM doc;
--> id int4
--> 3
SET ROLE pol_app;
--> SET
SET terrace.tenant = '1';
--> SET
SELECT id FROM doc;
--> id int4
--> 1
--> 2
SELECT id FROM doc WHERE note::int > 1;
--> id int4
--> 2
SELECT a.id, b.id FROM doc a LEFT JOIN doc b ON b.id = a.id + 1;
--> id int4 | id int4
--> 1 | 2
--> 2 | NULL
SELECT EXISTS (SELECT FROM doc WHERE id = 3);
--> exists bool
--> f
COPY doc (id) TO STDOUT;
--> 1
--> 2
--> COPY 2
INSERT INTO doc VALUES (5, 1, '5');
--> INSERT 0 1
INSERT INTO doc VALUES (6, 2, '6');
--> ERROR 42501
INSERT INTO doc VALUES (6, NULL, '6');
--> ERROR 42501
INSERT INTO doc VALUES (3, 1, '3');
--> ERROR 23505
INSERT INTO doc VALUES (3, 1, '3') ON CONFLICT DO NOTHING;
--> INSERT 0 0
/*terrace*/ INSERT INTO doc VALUES (3, 1, '3') ON CONFLICT (id) DO UPDATE SET note = 'mine' WHERE doc.note::int > 0;
--> ERROR 42501
INSERT INTO doc VALUES (3, 1, '3') ON CONFLICT (id) DO UPDATE SET note = (SELECT doc.note::int::text);
--> ERROR 42501
INSERT INTO doc VALUES (5, 1, '') ON CONFLICT (id) DO UPDATE SET tenant = 2;
--> ERROR 42501
INSERT INTO doc VALUES (5, 1, '') ON CONFLICT (id) DO UPDATE SET tenant = (SELECT 2);
--> ERROR 42501
INSERT INTO doc VALUES (5, 2, '') ON CONFLICT (id) DO UPDATE SET note = '50';
--> ERROR 42501
INSERT INTO doc VALUES (5, 1, '') ON CONFLICT (id) DO UPDATE SET note = (SELECT '55') RETURNING old.note, new.note;
--> note text | note text
--> 5 | 55
UPDATE doc SET note = note || '0' WHERE note::int > 1 RETURNING id, note;
--> id int4 | note text
--> 2 | 20
--> 5 | 550
UPDATE doc SET tenant = 2;
--> ERROR 42501
UPDATE doc SET note = o.note FROM doc o WHERE o.id = 3;
--> UPDATE 0
DELETE FROM doc WHERE id > 2 RETURNING id;
--> id int4
--> 5
MERGE INTO doc USING (VALUES (1), (7)) s (k) ON id = k WHEN MATCHED THEN UPDATE SET note = '11' WHEN NOT MATCHED THEN INSERT VALUES (k, 1, '7');
--> MERGE 2
MERGE INTO doc USING (VALUES (3)) s (k) ON id = k WHEN MATCHED THEN DELETE WHEN NOT MATCHED THEN INSERT VALUES (k, 1);
--> ERROR 23505
MERGE INTO doc USING (VALUES (8)) s (k) ON id = k WHEN NOT MATCHED THEN INSERT VALUES (k, 2);
--> ERROR 42501
MERGE INTO doc USING (VALUES (1)) s (k) ON id = k WHEN MATCHED THEN UPDATE SET tenant = 2;
--> ERROR 42501
MERGE INTO doc USING (VALUES (1), (2)) s (k) ON id = k WHEN NOT MATCHED BY SOURCE THEN DELETE RETURNING id;
--> id int4
--> 7
/*terrace*/ COPY doc (id, tenant) FROM STDIN;
8	2
\.
--> ERROR 42501
-- Restrictive policies, and policies for one command.
SET ROLE pol_owner;
--> SET
CREATE POLICY unlocked ON doc AS RESTRICTIVE FOR UPDATE USING (NOT locked) WITH CHECK (note <> '');
--> CREATE POLICY
CREATE POLICY kept ON doc AS RESTRICTIVE FOR DELETE USING (NOT locked);
--> CREATE POLICY
CREATE POLICY letterbox ON doc FOR INSERT WITH CHECK (tenant = 3);
--> CREATE POLICY
CREATE POLICY shared ON doc FOR SELECT USING (tenant IS NULL);
--> CREATE POLICY
SET ROLE pol_app;
--> SET
SELECT id FROM doc;
--> id int4
--> 1
--> 2
--> 4
UPDATE doc SET note = '12' RETURNING id;
--> id int4
--> 1
UPDATE doc SET note = '';
--> ERROR 42501
DELETE FROM doc WHERE id > 1;
--> DELETE 0
INSERT INTO doc VALUES (10, 3, 'posted');
--> INSERT 0 1
INSERT INTO doc VALUES (11, 3, 'posted') RETURNING id;
--> ERROR 42501
INSERT INTO doc VALUES (11, 3, 'posted') ON CONFLICT (id) DO NOTHING;
--> ERROR 42501
INSERT INTO doc VALUES (2, 1) ON CONFLICT (id) DO UPDATE SET note = 'x';
--> ERROR 42501
INSERT INTO doc VALUES (4, 1) ON CONFLICT (id) DO UPDATE SET tenant = 1;
--> ERROR 42501
MERGE INTO doc USING (VALUES (2)) s (k) ON id = k WHEN MATCHED THEN UPDATE SET note = 'x';
--> ERROR 42501
MERGE INTO doc USING (VALUES (4)) s (k) ON id = k WHEN MATCHED THEN DELETE;
--> ERROR 42501
MERGE INTO doc USING (VALUES (1), (2)) s (k) ON id = k WHEN MATCHED AND locked THEN DO NOTHING WHEN MATCHED THEN UPDATE SET note = '13';
--> MERGE 1
MERGE INTO doc USING (VALUES (11)) s (k) ON id = k WHEN NOT MATCHED THEN INSERT VALUES (k, 3) RETURNING id;
--> ERROR 42501
MERGE INTO doc USING (VALUES (11)) s (k) ON id = k WHEN NOT MATCHED THEN INSERT VALUES (k, 3);
--> MERGE 1
-- A view's owner's policies apply, unless it is a security_invoker one.
CREATE VIEW apps AS SELECT id FROM doc;
--> CREATE VIEW
SET ROLE pol_owner;
--> SET
CREATE VIEW owners AS SELECT id FROM doc;
--> CREATE VIEW
CREATE VIEW readers WITH (security_invoker) AS SELECT id FROM doc;
--> CREATE VIEW
CREATE VIEW walled WITH (security_barrier) AS SELECT id, note FROM doc WHERE tenant = 1;
--> CREATE VIEW
GRANT SELECT ON owners, readers, walled TO pol_app;
--> GRANT
SET ROLE pol_app;
--> SET
TABLE owners;
--> id int4
--> 1
--> 10
--> 11
--> 2
--> 3
--> 4
TABLE readers;
--> id int4
--> 1
--> 2
--> 4
SELECT id FROM walled WHERE note::int > 0;
--> id int4
--> 1
--> 2
RESET ROLE;
--> RESET
TABLE apps;
--> id int4
--> 1
--> 2
--> 4
-- A policy keeps its meaning, and what it reads.
SET ROLE pol_owner;
--> SET
ALTER TABLE doc RENAME tenant TO firm;
--> ALTER TABLE
ALTER TABLE doc RENAME TO paper;
--> ALTER TABLE
ALTER TABLE paper ALTER firm TYPE bigint;
--> ERROR 0A000
ALTER TABLE paper ALTER locked TYPE bool;
--> ERROR 0A000
ALTER TABLE paper DROP locked;
--> ERROR 2BP01
ALTER TABLE paper DROP locked CASCADE;
--> ALTER TABLE
ALTER POLICY shared ON paper RENAME TO own;
--> ERROR 42710
ALTER POLICY shared ON paper RENAME TO common;
--> ALTER POLICY
ALTER POLICY common ON paper WITH CHECK (true);
--> ERROR 42601
ALTER POLICY common ON paper TO CURRENT_USER;
--> ALTER POLICY
ALTER POLICY absent ON paper USING (true);
--> ERROR 42704
DROP POLICY kept ON paper;
--> ERROR 42704
DROP POLICY IF EXISTS kept ON paper;
--> DROP POLICY
DROP POLICY IF EXISTS kept ON absent;
--> DROP POLICY
CREATE POLICY bad ON owners;
--> ERROR 42809
SET ROLE pol_app;
--> SET
DROP POLICY own ON paper;
--> ERROR 42501
SELECT id FROM paper;
--> id int4
--> 1
--> 2
-- Subqueries read with the rights of the role that the policy holds for.
SET ROLE pol_owner;
--> SET
CREATE TABLE member (who text, firm int);
--> CREATE TABLE
INSERT INTO member VALUES ('pol_app', 1), ('pol_app', 3), ('other', 2);
--> INSERT 0 3
DROP POLICY letterbox ON paper;
--> DROP POLICY
ALTER POLICY own ON paper USING (EXISTS (SELECT FROM member m WHERE who = current_user AND m.firm = paper.firm));
--> ALTER POLICY
DROP TABLE member;
--> ERROR 2BP01
SET ROLE pol_app;
--> SET
SELECT id FROM paper;
--> ERROR 42501
SET ROLE pol_owner;
--> SET
GRANT SELECT ON member TO pol_app;
--> GRANT
SET ROLE pol_app;
--> SET
WITH member AS (SELECT 'pol_app' AS who, 2 AS firm) SELECT id FROM paper;
--> id int4
--> 1
--> 10
--> 11
--> 2
INSERT INTO paper VALUES (12, 3), (13, 1) RETURNING id;
--> id int4
--> 12
--> 13
INSERT INTO paper VALUES (14, 1), (15, 2);
--> ERROR 42501
UPDATE paper SET firm = 3 WHERE id IN (3, 13) RETURNING id;
--> id int4
--> 13
UPDATE paper SET firm = 2 WHERE id = 13;
--> ERROR 42501
INSERT INTO paper VALUES (13, 1), (14, 1) ON CONFLICT (id) DO UPDATE SET firm = excluded.firm RETURNING id, firm;
--> id int4 | firm int4
--> 13 | 1
--> 14 | 1
INSERT INTO paper VALUES (13, 1) ON CONFLICT (id) DO UPDATE SET firm = 2;
--> ERROR 42501
INSERT INTO paper VALUES (13, 1) ON CONFLICT (id) DO UPDATE SET firm = 2 WHERE false;
--> INSERT 0 0
INSERT INTO paper VALUES (3, 1) ON CONFLICT (id) DO UPDATE SET firm = 1;
--> ERROR 42501
MERGE INTO paper USING (VALUES (12), (13), (15)) s (k) ON id = k WHEN MATCHED AND k = 12 THEN DELETE
  WHEN MATCHED THEN UPDATE SET firm = 3 WHEN NOT MATCHED THEN INSERT VALUES (k, 1) RETURNING merge_action(), id;
--> merge_action text | id int4
--> DELETE | 12
--> INSERT | 15
--> UPDATE | 13
MERGE INTO paper USING (VALUES (13)) s (k) ON id = k WHEN MATCHED THEN UPDATE SET firm = 2;
--> ERROR 42501
DELETE FROM paper WHERE id > 2;
--> DELETE 5
COPY paper FROM STDIN;
\.
--> ERROR 0A000
SET ROLE pol_owner;
--> SET
ALTER TABLE member ENABLE ROW LEVEL SECURITY;
--> ALTER TABLE
CREATE POLICY back ON member USING (firm IN (SELECT firm FROM paper));
--> CREATE POLICY
SET ROLE pol_app;
--> SET
SELECT id FROM paper;
--> ERROR 42P17
SET ROLE pol_owner;
--> SET
DROP TABLE member CASCADE;
--> DROP TABLE
SET ROLE pol_app;
--> SET
SELECT id FROM paper;
--> id int4
SET ROLE pol_owner;
--> SET
ALTER TABLE paper DISABLE ROW LEVEL SECURITY;
--> ALTER TABLE
SET ROLE pol_app;
--> SET
SELECT id, firm, note FROM paper;
--> id int4 | firm int4 | note text
--> 1 | 1 | 13
--> 2 | 1 | 20
--> 3 | 2 | secret
--> 4 | NULL | nobody
RESET ROLE;
--> RESET
DROP OWNED BY pol_owner, pol_app, pol_audit CASCADE;
--> DROP OWNED
DROP ROLE pol_owner, pol_app, pol_audit, pol_member;
--> DROP ROLE
