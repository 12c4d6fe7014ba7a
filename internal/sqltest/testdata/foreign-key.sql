CREATE TABLE p (id bigint PRIMARY KEY, code text UNIQUE, n int);
--> CREATE TABLE
CREATE TABLE c (id int PRIMARY KEY, p int REFERENCES p, code varchar(3) REFERENCES p (code) ON UPDATE CASCADE ON DELETE SET NULL);
--> CREATE TABLE
INSERT INTO p SELECT i, 'k' || i FROM generate_series(1, 9) AS i;
--> INSERT 0 9
INSERT INTO c VALUES (1, 1, 'k2'), (2, NULL, NULL), (3, 3, 'k2');
--> INSERT 0 3
INSERT INTO c VALUES (4, 10, NULL);
--> ERROR 23503
INSERT INTO c VALUES (1, 10, NULL) ON CONFLICT DO NOTHING;
--> INSERT 0 0
INSERT INTO c VALUES (1, 10, NULL) ON CONFLICT (id) DO UPDATE SET p = excluded.p;
--> ERROR 23503
INSERT INTO c VALUES (1, 10, NULL) ON CONFLICT (id) DO UPDATE SET p = 4;
--> INSERT 0 1
COPY c FROM STDIN;
4	1	k1
5	1	no
\.
--> ERROR 23503
UPDATE c SET p = p + 6;
--> ERROR 23503
MERGE INTO c USING (VALUES (9)) AS v (id) ON c.id = v.id WHEN NOT MATCHED THEN INSERT VALUES (v.id, 99);
--> ERROR 23503
DELETE FROM p WHERE id = 3;
--> ERROR 23503
UPDATE p SET id = 30 WHERE id = 3;
--> ERROR 23503
UPDATE p SET id = id, n = 1;
--> UPDATE 9
MERGE INTO p USING (VALUES (3)) AS v (id) ON p.id = v.id WHEN MATCHED THEN DELETE;
--> ERROR 23503
UPDATE p SET code = 'x' || id;
--> UPDATE 9
TABLE c;
--> id int4 | p int4 | code varchar
--> 1 | 4 | x2
--> 2 | NULL | NULL
--> 3 | 3 | x2
UPDATE p SET code = 'too long' WHERE id = 2;
--> ERROR 22001
INSERT INTO p VALUES (2, 'y2') ON CONFLICT (id) DO UPDATE SET code = excluded.code, n = excluded.n;
--> INSERT 0 1
TABLE c;
--> id int4 | p int4 | code varchar
--> 1 | 4 | y2
--> 2 | NULL | NULL
--> 3 | 3 | y2
DELETE FROM p WHERE id = 2;
--> DELETE 1
TABLE c;
--> id int4 | p int4 | code varchar
--> 1 | 4 | NULL
--> 2 | NULL | NULL
--> 3 | 3 | NULL
TRUNCATE p;
--> ERROR 0A000
DROP TABLE p;
--> ERROR 2BP01
ALTER TABLE p DROP CONSTRAINT p_pkey;
--> ERROR 2BP01
ALTER TABLE p DROP code;
--> ERROR 2BP01
ALTER TABLE p DROP code CASCADE;
--> ALTER TABLE
ALTER TABLE p ALTER id TYPE text;
--> ERROR 42804
ALTER TABLE p ALTER id TYPE int USING id + 100;
--> ERROR 23503
ALTER TABLE p ALTER id TYPE int;
--> ALTER TABLE
TRUNCATE p CASCADE;
--> TRUNCATE TABLE
TABLE c;
--> id int4 | p int4 | code varchar
DROP TABLE p CASCADE;
--> DROP TABLE
INSERT INTO c VALUES (1, 1, 'k');
--> INSERT 0 1

-- Definitions.
CREATE TABLE k (a int, b int, c text, PRIMARY KEY (a, b));
--> CREATE TABLE
CREATE VIEW kv AS TABLE k;
--> CREATE VIEW
CREATE TABLE bad (a int REFERENCES k);
--> ERROR 42830
CREATE TABLE bad (a int REFERENCES k (a));
--> ERROR 42830
CREATE TABLE bad (a int REFERENCES k (z));
--> ERROR 42703
CREATE TABLE bad (a int REFERENCES kv);
--> ERROR 42809
CREATE TABLE bad (a int REFERENCES bad);
--> ERROR 42704
CREATE TABLE bad (a text REFERENCES c);
--> ERROR 42804
CREATE TABLE bad (a int, b int, FOREIGN KEY (a, b) REFERENCES k (a, a));
--> ERROR 42830
CREATE TABLE bad (a int, b int REFERENCES c ON DELETE SET NULL (a));
--> ERROR 42P10
CREATE TABLE bad (a int REFERENCES c NOT DEFERRABLE INITIALLY DEFERRED);
--> ERROR 42601
CREATE TEMP TABLE bad (a int REFERENCES c);
--> ERROR 42P16

-- Several columns, and each action.
INSERT INTO k VALUES (0, 0), (1, 2), (3, 4), (5, 6), (7, 8);
--> INSERT 0 5
CREATE TABLE whole (x int, y int, FOREIGN KEY (y, x) REFERENCES k (b, a) MATCH FULL ON DELETE RESTRICT);
--> CREATE TABLE
CREATE TABLE part (x int, y int CHECK (y <> 9), FOREIGN KEY (x, y) REFERENCES k ON DELETE SET NULL (y) ON UPDATE CASCADE);
--> CREATE TABLE
CREATE TABLE fallback (x int DEFAULT 0, y int DEFAULT 0, FOREIGN KEY (x, y) REFERENCES k ON DELETE SET DEFAULT ON UPDATE SET NULL);
--> CREATE TABLE
INSERT INTO whole VALUES (1, 2), (NULL, NULL);
--> INSERT 0 2
INSERT INTO whole VALUES (1, NULL);
--> ERROR 23503
INSERT INTO whole VALUES (2, 1);
--> ERROR 23503
INSERT INTO part VALUES (99, NULL), (3, 4), (7, 8);
--> INSERT 0 3
INSERT INTO fallback VALUES (5, 6), (7, 8);
--> INSERT 0 2
DELETE FROM k WHERE a = 1;
--> ERROR 23001
UPDATE k SET b = 9 WHERE a = 7;
--> ERROR 23514
UPDATE k SET b = 10 WHERE a = 7;
--> UPDATE 1
DELETE FROM k WHERE a IN (3, 5);
--> DELETE 2
TABLE part;
--> x int4 | y int4
--> 3 | NULL
--> 7 | 10
--> 99 | NULL
TABLE fallback;
--> x int4 | y int4
--> 0 | 0
--> NULL | NULL
DELETE FROM k WHERE a = 0;
--> ERROR 23503

-- A table that refers to itself, and cascades of many rows.
CREATE TABLE tree (id int PRIMARY KEY, parent int REFERENCES tree ON DELETE CASCADE ON UPDATE CASCADE);
--> CREATE TABLE
CREATE TABLE leaf (tree int REFERENCES tree ON DELETE CASCADE ON UPDATE CASCADE, twice int GENERATED ALWAYS AS (n * 2) STORED, n int);
--> CREATE TABLE
INSERT INTO tree SELECT i, nullif(i / 2, 0) FROM generate_series(3000, 1, -1) AS i;
--> INSERT 0 3000
CREATE INDEX ON tree (parent);
--> CREATE INDEX
CREATE INDEX ON leaf (tree);
--> CREATE INDEX
INSERT INTO leaf (tree, n) SELECT 1 + i % 3000, i FROM generate_series(1, 7000) AS i;
--> INSERT 0 7000
UPDATE tree SET id = id + 10000 WHERE id % 3 <> 0;
--> UPDATE 2000
SELECT sum(id), sum(parent), (SELECT sum(tree + twice) FROM leaf) FROM tree;
--> sum int8 | sum int8 | sum int8
--> 24501500 | 22250000 | 105181500
DELETE FROM tree WHERE id = 10002;
--> DELETE 1
SELECT count(*), (SELECT count(*) FROM leaf) FROM tree;
--> count int8 | count int8
--> 1024 | 2537
UPDATE tree SET parent = 3 WHERE id = 10001;
--> UPDATE 1
DELETE FROM tree WHERE id = 3;
--> DELETE 1
SELECT count(*), (SELECT count(*) FROM leaf) FROM tree;
--> count int8 | count int8
--> 0 | 0

-- NOT VALID and NOT ENFORCED.
CREATE TABLE old (c int, note text);
--> CREATE TABLE
INSERT INTO old VALUES (5);
--> INSERT 0 1
ALTER TABLE old ADD FOREIGN KEY (c) REFERENCES c;
--> ERROR 23503
ALTER TABLE old ADD FOREIGN KEY (c) REFERENCES c NOT VALID;
--> ALTER TABLE
UPDATE old SET c = c, note = 'kept';
--> UPDATE 1
INSERT INTO old VALUES (6);
--> ERROR 23503
ALTER TABLE old VALIDATE CONSTRAINT old_c_fkey;
--> ERROR 23503
ALTER TABLE old ALTER CONSTRAINT old_c_fkey NOT ENFORCED;
--> ALTER TABLE
INSERT INTO old VALUES (6);
--> INSERT 0 1
ALTER TABLE old VALIDATE CONSTRAINT old_c_fkey;
--> ERROR 55000
ALTER TABLE old ALTER CONSTRAINT old_c_fkey ENFORCED;
--> ERROR 23503
UPDATE old SET c = 1;
--> UPDATE 2
ALTER TABLE old ALTER CONSTRAINT old_c_fkey ENFORCED;
--> ALTER TABLE
ALTER TABLE old RENAME CONSTRAINT old_c_fkey TO link;
--> ALTER TABLE
ALTER TABLE old ADD d int DEFAULT 2 REFERENCES c;
--> ERROR 23503
DELETE FROM c;
--> ERROR 23503
ALTER TABLE old DROP CONSTRAINT link;
--> ALTER TABLE
DELETE FROM c;
--> DELETE 1

-- Deferred checks.
CREATE TABLE author (id int PRIMARY KEY);
--> CREATE TABLE
CREATE TABLE book (author int CONSTRAINT wrote REFERENCES author DEFERRABLE INITIALLY DEFERRED, editor int REFERENCES author DEFERRABLE);
--> CREATE TABLE
INSERT INTO book VALUES (1);
--> ERROR 23503
BEGIN;
--> BEGIN
INSERT INTO book VALUES (1), (2);
--> INSERT 0 2
INSERT INTO author VALUES (1);
--> INSERT 0 1
DELETE FROM book WHERE author = 2;
--> DELETE 1
COMMIT;
--> COMMIT
BEGIN;
--> BEGIN
DELETE FROM author;
--> DELETE 1
INSERT INTO author VALUES (1);
--> INSERT 0 1
COMMIT;
--> COMMIT
BEGIN;
--> BEGIN
DELETE FROM author;
--> DELETE 1
COMMIT;
--> ERROR 23503
BEGIN;
--> BEGIN
INSERT INTO book VALUES (3);
--> INSERT 0 1
SAVEPOINT a;
--> SAVEPOINT
INSERT INTO author VALUES (3);
--> INSERT 0 1
SET CONSTRAINTS ALL IMMEDIATE;
--> SET CONSTRAINTS
ROLLBACK TO a;
--> ROLLBACK
COMMIT;
--> ERROR 23503
BEGIN;
--> BEGIN
SET CONSTRAINTS book_editor_fkey DEFERRED;
--> SET CONSTRAINTS
INSERT INTO book VALUES (1, 4);
--> INSERT 0 1
SET CONSTRAINTS wrote IMMEDIATE;
--> SET CONSTRAINTS
SET CONSTRAINTS book_editor_fkey IMMEDIATE;
--> ERROR 23503
ROLLBACK;
--> ROLLBACK
BEGIN;
--> BEGIN
INSERT INTO book VALUES (5);
--> INSERT 0 1
ALTER TABLE book ADD title text;
--> ERROR 55006
ROLLBACK;
--> ROLLBACK
BEGIN;
--> BEGIN
SET CONSTRAINTS author_pkey DEFERRED;
--> ERROR 42809
ROLLBACK;
--> ROLLBACK
BEGIN;
--> BEGIN
SET CONSTRAINTS nothing DEFERRED;
--> ERROR 42704
ROLLBACK;
--> ROLLBACK
TABLE book;
--> author int4 | editor int4
--> 1 | NULL

-- Rights. Policies hide no row from a check or a cascade.
CREATE ROLE referring_user;
--> CREATE ROLE
GRANT CREATE ON SCHEMA public TO referring_user;
--> GRANT
ALTER TABLE author ENABLE ROW LEVEL SECURITY;
--> ALTER TABLE
SET ROLE referring_user;
--> SET
CREATE TABLE fan (author int REFERENCES author ON DELETE CASCADE);
--> ERROR 42501
RESET ROLE;
--> RESET
GRANT SELECT, REFERENCES (id) ON author TO referring_user;
--> GRANT
SET ROLE referring_user;
--> SET
CREATE TABLE fan (author int REFERENCES author ON DELETE CASCADE);
--> CREATE TABLE
INSERT INTO fan VALUES (1);
--> INSERT 0 1
TABLE author;
--> id int4
SET row_security = off;
--> SET
TABLE author;
--> ERROR 42501
RESET ROLE;
--> RESET
DROP OWNED BY referring_user;
--> DROP OWNED
DROP ROLE referring_user;
--> DROP ROLE

-- Upsert tables, and retention, which spares a row that another refers to.
/*terrace*/ CREATE TABLE event (id int PRIMARY KEY, code text UNIQUE, at date, v int NOT NULL) WITH (upsert, version_column = v, retention = '1 day');
--> CREATE TABLE
/*terrace*/ CREATE TABLE note (id int PRIMARY KEY, code text REFERENCES event (code) ON UPDATE CASCADE) WITH (upsert);
--> CREATE TABLE
/*terrace*/ INSERT INTO event VALUES (1, 'a', NULL, 5), (2, 'b', NULL, 5), (3, 'c', NULL, 5);
--> INSERT 0 3
/*terrace*/ INSERT INTO note VALUES (1, 'replaced'), (1, 'a'), (2, 'b');
--> INSERT 0 3
/*terrace*/ INSERT INTO note VALUES (1, 'z');
--> ERROR 23503
/*terrace*/ INSERT INTO event VALUES (1, 'x', NULL, 6), (1, 'y', '2001-01-01', 7), (2, 'late', NULL, 4), (3, 'c', '2001-01-01', 6);
--> INSERT 0 2
/*terrace*/ VACUUM event;
--> VACUUM
/*terrace*/ SELECT id, code, note.id FROM event LEFT JOIN note USING (id, code);
--> id int4 | code text | id int4
--> 1 | y | 1
--> 2 | b | 2

-- A child's owner cannot borrow the rights of whoever writes the parent.
CREATE ROLE borrower;
--> CREATE ROLE
CREATE SEQUENCE lent;
--> CREATE SEQUENCE
CREATE TABLE lender (id int PRIMARY KEY);
--> CREATE TABLE
INSERT INTO lender VALUES (1), (2), (7);
--> INSERT 0 3
CREATE TABLE borrowing (id int DEFAULT setval('lent', 7) REFERENCES lender ON DELETE SET DEFAULT);
--> CREATE TABLE
INSERT INTO borrowing VALUES (1), (2);
--> INSERT 0 2
DELETE FROM lender WHERE id = 1;
--> DELETE 1
ALTER TABLE borrowing OWNER TO borrower;
--> ALTER TABLE
DELETE FROM lender WHERE id = 2;
--> ERROR 42501
ALTER TABLE borrowing ALTER id SET DEFAULT 7, ADD CONSTRAINT acts CHECK (set_config('terrace.tenant', '1', false) <> '') NOT VALID;
--> ALTER TABLE
/*terrace*/ DELETE FROM lender WHERE id = 2;
--> ERROR 42501
ALTER TABLE borrowing DROP CONSTRAINT acts;
--> ALTER TABLE
DELETE FROM lender WHERE id = 2;
--> DELETE 1
DROP OWNED BY borrower;
--> DROP OWNED
DROP ROLE borrower;
--> DROP ROLE
