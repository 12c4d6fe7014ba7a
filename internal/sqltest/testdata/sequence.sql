-- A query in lower case is run only once.
CREATE SEQUENCE s;
--> CREATE SEQUENCE
SELECT currval('s');
--> ERROR 55000
SELECT lastval();
--> ERROR 55000
SELECT last_value, is_called FROM s;
--> last_value int8 | is_called bool
--> 1 | f
select nextval('s'), nextval('public.s'::regclass), currval('s'), lastval();
--> nextval int8 | nextval int8 | currval int8 | lastval int8
--> 1 | 2 | 2 | 2
select sum(nextval('s')), count(*) FROM generate_series(1, 5000);
--> sum numeric | count int8
--> 12512500 | 5000
SELECT last_value, is_called FROM s;
--> last_value int8 | is_called bool
--> 5002 | t
select setval('s', 10), nextval('s');
--> setval int8 | nextval int8
--> 10 | 11
select setval('s', 20, false), currval('s'), nextval('s');
--> setval int8 | currval int8 | nextval int8
--> 20 | 11 | 20
select setval('s', 0);
--> ERROR 22003
select nextval(name) FROM (VALUES ('s'), (NULL), ('"s"')) AS v (name);
--> nextval int8
--> 21
--> 22
--> NULL
select nextval('missing');
--> ERROR 42P01
BEGIN;
--> BEGIN
select nextval('s');
--> nextval int8
--> 23
ROLLBACK;
--> ROLLBACK
select currval('s'), nextval('s');
--> currval int8 | nextval int8
--> 23 | 24
BEGIN;
--> BEGIN
ALTER SEQUENCE s RESTART WITH 100 INCREMENT 5;
--> ALTER SEQUENCE
select nextval('s'), nextval('s');
--> nextval int8 | nextval int8
--> 100 | 105
ROLLBACK;
--> ROLLBACK
select nextval('s');
--> nextval int8
--> 25
BEGIN READ ONLY;
--> BEGIN
select nextval('s');
--> ERROR 25006
ROLLBACK;
--> ROLLBACK
ALTER SEQUENCE s MAXVALUE 5;
--> ERROR 22023
ALTER SEQUENCE s INCREMENT BY -2;
--> ALTER SEQUENCE
select nextval('s');
--> nextval int8
--> 23
INSERT INTO s VALUES (1, 1, true);
--> ERROR 42809
TRUNCATE s;
--> ERROR 42809
DROP TABLE s;
--> ERROR 42809
CREATE SEQUENCE IF NOT EXISTS s;
--> CREATE SEQUENCE
CREATE TABLE s (a int);
--> ERROR 42P07
DISCARD SEQUENCES;
--> DISCARD SEQUENCES
SELECT currval('s');
--> ERROR 55000

CREATE SEQUENCE ring AS smallint MINVALUE -1 MAXVALUE 4 INCREMENT 2 START 2 CYCLE;
--> CREATE SEQUENCE
select n, nextval('ring') FROM generate_series(1, 7) AS n ORDER BY n;
--> n int4 | nextval int8
--> 1 | 2
--> 2 | 4
--> 3 | -1
--> 4 | 1
--> 5 | 3
--> 6 | -1
--> 7 | 1
CREATE SEQUENCE down INCREMENT -9223372036854775807;
--> CREATE SEQUENCE
select nextval('down'), nextval('down');
--> nextval int8 | nextval int8
--> -1 | -9223372036854775808
select nextval('down');
--> ERROR 2200H
CREATE SEQUENCE bad AS text;
--> ERROR 22023
CREATE SEQUENCE bad AS smallint MAXVALUE 40000;
--> ERROR 22023
CREATE SEQUENCE bad INCREMENT 0;
--> ERROR 22023
CREATE SEQUENCE bad MINVALUE 5 MAXVALUE 5;
--> ERROR 22023
CREATE SEQUENCE bad START 0;
--> ERROR 22023
CREATE SEQUENCE bad CACHE 0;
--> ERROR 22023
CREATE SEQUENCE bad CYCLE NO CYCLE;
--> ERROR 42601
CREATE SEQUENCE bad OWNED BY nothing;
--> ERROR 42601
CREATE TEMP SEQUENCE own START 7;
--> CREATE SEQUENCE
select nextval('own');
--> nextval int8
--> 7

CREATE TABLE t (a serial, b bigserial, c smallint GENERATED ALWAYS AS IDENTITY (START 32766 MINVALUE 32765 CYCLE), d text);
--> CREATE TABLE
INSERT INTO t (d) VALUES ('x'), ('y'), ('z') RETURNING *;
--> a int4 | b int8 | c int2 | d text
--> 1 | 1 | 32766 | x
--> 2 | 2 | 32767 | y
--> 3 | 3 | 32765 | z
COPY t (d) FROM STDIN;
w
\.
--> COPY 1
SELECT pg_get_serial_sequence('t', 'a'), pg_get_serial_sequence('t', 'c'), pg_get_serial_sequence('t', 'd');
--> pg_get_serial_sequence text | pg_get_serial_sequence text | pg_get_serial_sequence text
--> public.t_a_seq | public.t_c_seq | NULL
select setval(pg_get_serial_sequence('t', 'a'), max(a) + 10), currval('t_b_seq') FROM t;
--> setval int8 | currval int8
--> 14 | 4
ALTER SEQUENCE t_a_seq RENAME TO renamed;
--> ALTER SEQUENCE
INSERT INTO t (d) VALUES ('v') RETURNING *;
--> a int4 | b int8 | c int2 | d text
--> 15 | 5 | 32767 | v
DROP SEQUENCE renamed;
--> ERROR 2BP01
DROP SEQUENCE t_c_seq;
--> ERROR 2BP01
ALTER SEQUENCE t_c_seq OWNED BY NONE;
--> ERROR 0A000
ALTER TABLE t ALTER c TYPE int, ALTER c SET NO CYCLE SET INCREMENT 10;
--> ALTER TABLE
INSERT INTO t (d) VALUES ('u') RETURNING *;
--> a int4 | b int8 | c int4 | d text
--> 16 | 6 | 32777 | u
TRUNCATE t RESTART IDENTITY;
--> TRUNCATE TABLE
INSERT INTO t (d) VALUES ('u') RETURNING *;
--> a int4 | b int8 | c int4 | d text
--> 1 | 1 | 32766 | u
ALTER TABLE t ADD e serial;
--> ALTER TABLE
TABLE t;
--> a int4 | b int8 | c int4 | d text | e int4
--> 1 | 1 | 32766 | u | 1
CREATE SCHEMA other;
--> CREATE SCHEMA
ALTER SEQUENCE renamed SET SCHEMA other;
--> ERROR 0A000
ALTER TABLE t SET SCHEMA other;
--> ALTER TABLE
select nextval('other.renamed');
--> nextval int8
--> 2
ALTER TABLE other.t DROP b, ALTER c DROP IDENTITY;
--> ALTER TABLE
select nextval('other.t_b_seq');
--> ERROR 42P01
select nextval('other.t_c_seq');
--> ERROR 42P01
CREATE TABLE u (a bigint DEFAULT nextval('other.renamed'));
--> CREATE TABLE
CREATE VIEW v AS SELECT nextval('ring') AS n;
--> CREATE VIEW
ALTER SEQUENCE ring RENAME TO circle;
--> ALTER SEQUENCE
table v;
--> n int8
--> 3
DROP SEQUENCE circle;
--> ERROR 2BP01
DROP TABLE other.t;
--> ERROR 2BP01
DROP TABLE other.t CASCADE;
--> DROP TABLE
INSERT INTO u DEFAULT VALUES RETURNING a;
--> a int8
--> NULL
ALTER SEQUENCE down OWNED BY u.a;
--> ALTER SEQUENCE
DROP TABLE u;
--> DROP TABLE
select nextval('down');
--> ERROR 42P01

CREATE ROLE sequence_user;
--> CREATE ROLE
CREATE TABLE w (a serial, b int GENERATED BY DEFAULT AS IDENTITY);
--> CREATE TABLE
GRANT INSERT ON w TO sequence_user;
--> GRANT
GRANT SELECT ON SEQUENCE s TO sequence_user;
--> GRANT
SET ROLE sequence_user;
--> SET
INSERT INTO w DEFAULT VALUES;
--> ERROR 42501
INSERT INTO w (a) VALUES (1);
--> INSERT 0 1
SELECT is_called FROM s;
--> is_called bool
--> t
select nextval('s');
--> ERROR 42501
RESET ROLE;
--> RESET
GRANT USAGE ON ALL SEQUENCES IN SCHEMA public TO sequence_user;
--> GRANT
ALTER DEFAULT PRIVILEGES GRANT UPDATE ON SEQUENCES TO sequence_user;
--> ALTER DEFAULT PRIVILEGES
CREATE SEQUENCE later;
--> CREATE SEQUENCE
SET ROLE sequence_user;
--> SET
INSERT INTO w DEFAULT VALUES;
--> INSERT 0 1
select setval('s', 1);
--> ERROR 42501
select setval('later', 3);
--> setval int8
--> 3
RESET ROLE;
--> RESET
ALTER SEQUENCE w_a_seq OWNER TO sequence_user;
--> ERROR 0A000
ALTER TABLE w OWNER TO sequence_user;
--> ALTER TABLE
DROP OWNED BY sequence_user;
--> DROP OWNED
select nextval('w_a_seq');
--> ERROR 42P01
DROP ROLE sequence_user;
--> DROP ROLE
