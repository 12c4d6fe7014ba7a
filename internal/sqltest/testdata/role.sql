-- Roles, their powers and memberships, and the roles that a session acts as.
CREATE ROLE rl_staff;
--> CREATE ROLE
CREATE USER rl_ann PASSWORD 'secret' VALID UNTIL '2999-01-01' IN ROLE rl_staff;
--> CREATE ROLE
CREATE ROLE rl_bob WITH LOGIN NOINHERIT IN ROLE rl_staff;
--> CREATE ROLE
CREATE ROLE rl_boss CREATEROLE;
--> CREATE ROLE
CREATE ROLE rl_ann;
--> ERROR 42710
CREATE ROLE pg_mine;
--> ERROR 42939
CREATE ROLE public;
--> ERROR 42939
CREATE ROLE rl_bad LOGIN NOLOGIN;
--> ERROR 42601
CREATE ROLE rl_bad FLYING;
--> ERROR 42601
CREATE ROLE rl_bad IN ROLE rl_missing;
--> ERROR 42704
DROP ROLE rl_bad;
--> ERROR 42704
DROP ROLE IF EXISTS rl_bad;
--> DROP ROLE
CREATE TABLE notes (id int);
--> CREATE TABLE
INSERT INTO notes VALUES (1);
--> INSERT 0 1
GRANT SELECT ON notes TO rl_staff;
--> GRANT

-- A member inherits unless it is NOINHERIT, and may act as its role.
SET SESSION AUTHORIZATION rl_ann;
--> SET
SELECT current_user::text, session_user::text, current_setting('is_superuser') AS super, current_setting('role') AS role;
--> current_user text | session_user text | super text | role text
--> rl_ann | rl_ann | off | none
SELECT id FROM notes;
--> id int4
--> 1
SET ROLE rl_bob;
--> ERROR 42501
SET ROLE rl_missing;
--> ERROR 22023
SET ROLE rl_staff;
--> SET
SELECT current_user::text, session_user::text, current_setting('role') AS role;
--> current_user text | session_user text | role text
--> rl_staff | rl_ann | rl_staff
RESET ALL;
--> RESET
SELECT current_user::text;
--> current_user text
--> rl_staff
SET SESSION AUTHORIZATION rl_bob;
--> SET
SELECT current_user::text;
--> current_user text
--> rl_bob
SELECT id FROM notes;
--> ERROR 42501
BEGIN;
--> BEGIN
SET LOCAL ROLE rl_staff;
--> SET
SELECT id FROM notes;
--> id int4
--> 1
COMMIT;
--> COMMIT
SELECT id FROM notes;
--> ERROR 42501
BEGIN;
--> BEGIN
SET ROLE rl_staff;
--> SET
ROLLBACK;
--> ROLLBACK
SELECT current_user::text;
--> current_user text
--> rl_bob
SELECT set_config('role', 'rl_ann', false);
--> ERROR 42501
SELECT set_config('role', 'rl_staff', false);
--> set_config text
--> rl_staff
SELECT current_user::text;
--> current_user text
--> rl_staff
SET ROLE NONE;
--> SET

-- A plain role may change its password, and nothing else.
ALTER ROLE rl_bob PASSWORD 'new';
--> ALTER ROLE
ALTER ROLE CURRENT_USER PASSWORD NULL;
--> ALTER ROLE
ALTER ROLE rl_bob SET application_name = 'mine';
--> ALTER ROLE
ALTER ROLE rl_bob SUPERUSER;
--> ERROR 42501
ALTER ROLE rl_bob BYPASSRLS;
--> ERROR 42501
ALTER ROLE rl_bob INHERIT;
--> ERROR 42501
ALTER ROLE rl_bob CONNECTION LIMIT 5;
--> ERROR 42501
ALTER ROLE rl_ann PASSWORD 'stolen';
--> ERROR 42501
ALTER ROLE rl_ann SET application_name = 'theirs';
--> ERROR 42501
ALTER ROLE rl_ann RENAME TO rl_eve;
--> ERROR 42501
CREATE ROLE rl_eve;
--> ERROR 42501
DROP ROLE rl_ann;
--> ERROR 42501
GRANT rl_boss TO rl_bob;
--> ERROR 42501
REVOKE rl_staff FROM rl_ann;
--> ERROR 42501
CREATE DATABASE rl_base;
--> ERROR 42501
ALTER SYSTEM SET statement_timeout = 1;
--> ERROR 42501
CHECKPOINT;
--> ERROR 42501

-- CREATEROLE reaches only the roles that it administers.
SET SESSION AUTHORIZATION rl_boss;
--> SET
CREATE ROLE rl_eve SUPERUSER;
--> ERROR 42501
CREATE ROLE rl_eve CREATEDB;
--> ERROR 42501
CREATE ROLE rl_eve BYPASSRLS;
--> ERROR 42501
CREATE ROLE rl_eve IN ROLE rl_staff;
--> ERROR 42501
CREATE ROLE rl_eve NOSUPERUSER LOGIN;
--> CREATE ROLE
ALTER ROLE rl_eve NOLOGIN PASSWORD 'x';
--> ALTER ROLE
ALTER ROLE rl_ann NOLOGIN;
--> ERROR 42501
SET ROLE rl_eve;
--> ERROR 42501
GRANT rl_eve TO rl_ann;
--> GRANT ROLE
REVOKE rl_eve FROM rl_ann;
--> REVOKE ROLE
ALTER ROLE rl_eve RENAME TO rl_ann;
--> ERROR 42710
ALTER ROLE rl_eve RENAME TO rl_eva;
--> ALTER ROLE
DROP ROLE rl_ann;
--> ERROR 42501
DROP ROLE rl_boss;
--> ERROR 55006
DROP ROLE rl_eva;
--> DROP ROLE
RESET SESSION AUTHORIZATION;
--> RESET

-- The options of a membership.
GRANT rl_ann TO rl_staff;
--> ERROR 0LP01
GRANT rl_ann TO rl_ann;
--> ERROR 0LP01
GRANT rl_staff TO rl_boss WITH INHERIT TRUE, SET FALSE;
--> GRANT ROLE
GRANT rl_staff TO rl_bob WITH INHERIT TRUE;
--> GRANT ROLE
REVOKE INHERIT OPTION FOR rl_staff FROM rl_ann;
--> REVOKE ROLE
SET SESSION AUTHORIZATION rl_boss;
--> SET
SELECT id FROM notes;
--> id int4
--> 1
SET ROLE rl_staff;
--> ERROR 42501
SET SESSION AUTHORIZATION rl_bob;
--> SET
SELECT id FROM notes;
--> id int4
--> 1
SET SESSION AUTHORIZATION rl_ann;
--> SET
SELECT id FROM notes;
--> ERROR 42501
RESET SESSION AUTHORIZATION;
--> RESET
REVOKE rl_staff FROM rl_bob;
--> REVOKE ROLE
REVOKE rl_staff FROM rl_bob;
--> REVOKE ROLE
SET ROLE rl_bob;
--> SET
SELECT id FROM notes;
--> ERROR 42501
DISCARD ALL;
--> DISCARD ALL
SELECT id FROM notes;
--> id int4
--> 1

-- A role belongs to no one database, and so to no transaction.
/*terrace*/ BEGIN;
--> BEGIN
/*terrace*/ CREATE ROLE rl_late;
--> ERROR 25001
/*terrace*/ ROLLBACK;
--> ROLLBACK
DROP ROLE rl_staff;
--> ERROR 2BP01
DROP TABLE notes;
--> DROP TABLE
DROP ROLE rl_staff, rl_ann, rl_bob, rl_boss;
--> DROP ROLE
