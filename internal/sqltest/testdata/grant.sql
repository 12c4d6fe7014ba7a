-- GRANT and REVOKE, grant options, default privileges, and owners.
CREATE ROLE gr_own;
--> CREATE ROLE
CREATE ROLE gr_ann;
--> CREATE ROLE
CREATE ROLE gr_bob;
--> CREATE ROLE
CREATE SCHEMA shop AUTHORIZATION gr_own;
--> CREATE SCHEMA
SET ROLE gr_ann;
--> SET
CREATE TABLE mine (a int);
--> ERROR 42501
CREATE SCHEMA mine;
--> ERROR 42501
CREATE TEMPORARY TABLE scratch (a int);
--> CREATE TABLE
DISCARD TEMP;
--> DISCARD TEMP
SELECT a FROM scratch;
--> ERROR 42P01
SET ROLE gr_own;
--> SET
CREATE TABLE shop.t (id int PRIMARY KEY, secret text);
--> CREATE TABLE
INSERT INTO shop.t VALUES (1, 'x');
--> INSERT 0 1
GRANT USAGE ON SCHEMA shop TO PUBLIC;
--> GRANT
GRANT USAGE ON shop.t TO gr_ann;
--> ERROR 0LP01
GRANT FLY ON shop.t TO gr_ann;
--> ERROR 42601
GRANT DELETE (id) ON shop.t TO gr_ann;
--> ERROR 0LP01
GRANT SELECT (nothing) ON shop.t TO gr_ann;
--> ERROR 42703
GRANT SELECT ON shop.t TO gr_missing;
--> ERROR 42704
GRANT SELECT ON shop.missing TO gr_ann;
--> ERROR 42P01
GRANT SELECT ON SCHEMA shop TO gr_ann;
--> ERROR 0LP01
GRANT SELECT ON shop.t TO PUBLIC WITH GRANT OPTION;
--> ERROR 0LP01

-- A role with no privilege can do nothing to a table.
SET ROLE gr_ann;
--> SET
TRUNCATE shop.t;
--> ERROR 42501
COPY shop.t TO STDOUT;
--> ERROR 42501
DROP TABLE shop.t;
--> ERROR 42501
ALTER TABLE shop.t ADD b int;
--> ERROR 42501
ALTER TABLE shop.t OWNER TO gr_ann;
--> ERROR 42501
CREATE INDEX ON shop.t (secret);
--> ERROR 42501
CREATE TABLE shop.u (a int);
--> ERROR 42501
DROP SCHEMA shop CASCADE;
--> ERROR 42501
ALTER SCHEMA shop OWNER TO gr_ann;
--> ERROR 42501
GRANT SELECT ON shop.t TO gr_ann;
--> ERROR 42501
VACUUM shop.t;
--> VACUUM

-- What is passed on goes with the option by which it was.
SET ROLE gr_own;
--> SET
GRANT SELECT ON shop.t TO gr_ann WITH GRANT OPTION;
--> GRANT
GRANT INSERT ON shop.t TO gr_ann;
--> GRANT
SET ROLE gr_ann;
--> SET
GRANT SELECT, INSERT ON shop.t TO gr_bob;
--> GRANT
SET ROLE gr_bob;
--> SET
SELECT * FROM shop.t;
--> id int4 | secret text
--> 1 | x
INSERT INTO shop.t VALUES (2, 'y');
--> ERROR 42501
REVOKE SELECT ON shop.t FROM gr_ann;
--> REVOKE
SET ROLE gr_own;
--> SET
REVOKE SELECT ON shop.t FROM gr_bob;
--> REVOKE
REVOKE SELECT ON shop.t FROM gr_ann;
--> ERROR 2BP01
SET ROLE gr_bob;
--> SET
SELECT * FROM shop.t;
--> id int4 | secret text
--> 1 | x
SET ROLE gr_own;
--> SET
REVOKE GRANT OPTION FOR SELECT ON shop.t FROM gr_ann CASCADE;
--> REVOKE
SET ROLE gr_bob;
--> SET
SELECT * FROM shop.t;
--> ERROR 42501
SET ROLE gr_ann;
--> SET
SELECT * FROM shop.t;
--> id int4 | secret text
--> 1 | x

-- Revoking on a table revokes on its columns, and a grant rolls back.
SET ROLE gr_own;
--> SET
GRANT SELECT (id) ON shop.t TO gr_bob;
--> GRANT
BEGIN;
--> BEGIN
GRANT ALL ON ALL TABLES IN SCHEMA shop TO gr_bob;
--> GRANT
ROLLBACK;
--> ROLLBACK
SET ROLE gr_bob;
--> SET
SELECT id FROM shop.t;
--> id int4
--> 1
SELECT secret FROM shop.t;
--> ERROR 42501
SET ROLE gr_own;
--> SET
REVOKE ALL PRIVILEGES ON TABLE shop.t FROM gr_bob;
--> REVOKE
SET ROLE gr_bob;
--> SET
SELECT id FROM shop.t;
--> ERROR 42501

-- An owner may waive its own privileges.
SET ROLE gr_own;
--> SET
REVOKE TRUNCATE ON shop.t FROM CURRENT_USER;
--> REVOKE
TRUNCATE shop.t;
--> ERROR 42501
GRANT TRUNCATE ON shop.t TO gr_own;
--> GRANT
TRUNCATE shop.t;
--> TRUNCATE TABLE

-- Default privileges are for one role's later objects.
ALTER DEFAULT PRIVILEGES IN SCHEMA shop GRANT SELECT ON TABLES TO gr_bob;
--> ALTER DEFAULT PRIVILEGES
ALTER DEFAULT PRIVILEGES GRANT INSERT ON TABLES TO gr_bob;
--> ALTER DEFAULT PRIVILEGES
ALTER DEFAULT PRIVILEGES FOR ROLE gr_ann GRANT INSERT ON TABLES TO gr_bob;
--> ERROR 42501
ALTER DEFAULT PRIVILEGES IN SCHEMA shop GRANT USAGE ON SCHEMAS TO gr_bob;
--> ERROR 0LP01
CREATE TABLE shop.later (a int);
--> CREATE TABLE
CREATE VIEW shop.seen AS SELECT a FROM shop.later;
--> CREATE VIEW
ALTER DEFAULT PRIVILEGES IN SCHEMA shop REVOKE SELECT ON TABLES FROM gr_bob;
--> ALTER DEFAULT PRIVILEGES
CREATE TABLE shop.last (a int);
--> CREATE TABLE
RESET ROLE;
--> RESET
ALTER DEFAULT PRIVILEGES FOR ROLE gr_own GRANT USAGE ON SCHEMAS TO gr_bob;
--> ALTER DEFAULT PRIVILEGES
CREATE SCHEMA AUTHORIZATION gr_own;
--> CREATE SCHEMA
CREATE TABLE gr_own.theirs (a int);
--> CREATE TABLE
GRANT SELECT ON gr_own.theirs TO PUBLIC;
--> GRANT
SET ROLE gr_bob;
--> SET
INSERT INTO shop.later VALUES (7);
--> INSERT 0 1
SELECT a FROM shop.seen;
--> a int4
--> 7
SELECT a FROM shop.last;
--> ERROR 42501
SELECT id FROM shop.t;
--> ERROR 42501
SELECT a FROM gr_own.theirs;
--> a int4
SET ROLE gr_ann;
--> SET
SELECT a FROM gr_own.theirs;
--> ERROR 42501

-- A new owner must be one that the old can become, and may create there.
SET ROLE gr_own;
--> SET
ALTER TABLE shop.t OWNER TO gr_ann;
--> ERROR 42501
RESET ROLE;
--> RESET
GRANT gr_ann TO gr_own WITH INHERIT FALSE;
--> GRANT ROLE
SET ROLE gr_own;
--> SET
ALTER TABLE shop.t OWNER TO gr_ann;
--> ERROR 42501
GRANT CREATE ON SCHEMA shop TO gr_ann;
--> GRANT
ALTER VIEW shop.t OWNER TO gr_ann;
--> ERROR 42809
ALTER TABLE IF EXISTS shop.missing OWNER TO gr_ann;
--> ALTER TABLE
ALTER TABLE shop.t OWNER TO gr_ann;
--> ALTER TABLE
SELECT id FROM shop.t;
--> ERROR 42501
ALTER VIEW shop.seen OWNER TO gr_ann;
--> ALTER VIEW
SET ROLE gr_bob;
--> SET
SELECT a FROM shop.seen;
--> ERROR 42501
REASSIGN OWNED BY gr_ann TO gr_bob;
--> ERROR 42501
DROP OWNED BY gr_ann;
--> ERROR 42501
RESET ROLE;
--> RESET
SELECT schemaname::text, viewname::text, viewowner::text FROM pg_views WHERE schemaname = 'shop';
--> schemaname text | viewname text | viewowner text
--> shop | seen | gr_ann

-- A role goes only when nothing needs it.
DROP ROLE gr_ann;
--> ERROR 2BP01
REASSIGN OWNED BY gr_ann TO gr_bob;
--> REASSIGN OWNED
DROP ROLE gr_ann;
--> ERROR 2BP01
DROP OWNED BY gr_ann;
--> DROP OWNED
DROP ROLE gr_ann;
--> DROP ROLE
CREATE POLICY only_bob ON gr_own.theirs TO gr_bob USING (true);
--> CREATE POLICY
DROP OWNED BY gr_own;
--> ERROR 2BP01
DROP OWNED BY gr_bob;
--> DROP OWNED
DROP POLICY only_bob ON gr_own.theirs;
--> ERROR 42704
SELECT id FROM shop.t;
--> ERROR 42P01
DROP ROLE gr_bob;
--> DROP ROLE
DROP OWNED BY gr_own;
--> ERROR 2BP01
DROP OWNED BY gr_own CASCADE;
--> DROP OWNED
SELECT a FROM gr_own.theirs;
--> ERROR 42P01
DROP ROLE gr_own;
--> DROP ROLE
