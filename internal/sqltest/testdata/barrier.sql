-- Nothing that a reader writes can fail on a row that a barrier hides.
CREATE TABLE notes (tenant int, id int, body text, amount numeric, PRIMARY KEY (tenant, id));
--> CREATE TABLE
INSERT INTO notes VALUES (1, 1, '10', 1), (1, 2, '20', 2), (1, 3, NULL, NULL), (2, 1, 'secret', 0), (2, 9, 'hidden', 1e100);
--> INSERT 0 5
INSERT INTO notes SELECT 1, g, g::text, g FROM generate_series(10, 400) g;
--> INSERT 0 391
CREATE TABLE members (tenant int PRIMARY KEY, active boolean);
--> CREATE TABLE
INSERT INTO members VALUES (1, true), (2, false);
--> INSERT 0 2
CREATE TABLE numbers (n int);
--> CREATE TABLE
INSERT INTO numbers VALUES (10), (20), (7);
--> INSERT 0 3
CREATE VIEW own WITH (security_barrier) AS SELECT * FROM notes WHERE tenant % 2 = 1;
--> CREATE VIEW
CREATE VIEW joined WITH (security_barrier) AS SELECT n.* FROM notes n JOIN members m USING (tenant) WHERE m.active;
--> CREATE VIEW
CREATE VIEW listed WITH (security_barrier) AS SELECT * FROM notes WHERE tenant IN (SELECT tenant FROM members WHERE active);
--> CREATE VIEW
CREATE VIEW outermost AS SELECT id, body::int AS n FROM joined;
--> CREATE VIEW

-- Conditions.
SELECT id FROM own WHERE body::int < 11 ORDER BY id;
--> id int4
--> 1
--> 10
SELECT id FROM joined WHERE body::int < 11 ORDER BY id;
--> id int4
--> 1
--> 10
SELECT id FROM listed WHERE 1 / amount = 1;
--> id int4
--> 1
SELECT id FROM joined WHERE id < 10 AND CASE WHEN body = 'secret' THEN id / (id - id) = 0 ELSE true END ORDER BY id;
--> id int4
--> 1
--> 2
--> 3
SELECT id FROM joined WHERE id IN (1, 9) AND amount * 1e131000 < 2e131000;
--> id int4
--> 1
SELECT id FROM outermost WHERE n = 20 ORDER BY id;
--> id int4
--> 2
--> 20

-- Keys of joins, orders and aggregates.
SELECT id FROM joined JOIN numbers ON body::int = n ORDER BY id;
--> id int4
--> 1
--> 2
--> 10
--> 20
SELECT n FROM numbers WHERE n IN (SELECT body::int FROM listed) ORDER BY n;
--> n int4
--> 10
--> 20
SELECT n FROM numbers WHERE n NOT IN (SELECT body::int FROM own WHERE body IS NOT NULL);
--> n int4
--> 7
SELECT id FROM joined ORDER BY body::int, id LIMIT 3;
--> id int4
--> 1
--> 10
--> 11
SELECT n, sum(body::int) FROM numbers JOIN joined ON id = n GROUP BY n ORDER BY n;
--> n int4 | sum int8
--> 10 | 10
--> 20 | 20
SELECT n, (SELECT count(*) FROM joined WHERE body::int > n) FROM numbers ORDER BY n;
--> n int4 | count int8
--> 7 | 393
--> 10 | 391
--> 20 | 380
SELECT n, CASE WHEN n > 7 THEN (SELECT max(body::int / n) FROM listed) END FROM numbers ORDER BY n;
--> n int4 | case int4
--> 7 | NULL
--> 10 | 40
--> 20 | 20

-- A constant fails whether or not a hidden row would reach it.
SELECT id FROM joined WHERE body = 'secret' AND id = 1 / 0;
--> ERROR 22012
SELECT id FROM joined WHERE body = 'absent' AND id = 1 / 0;
--> ERROR 22012
SELECT id FROM own WHERE body = 'secret' AND body LIKE '%\';
--> id int4
SELECT id FROM own WHERE body = 'absent' AND body LIKE '%\';
--> id int4
/*terrace*/ SELECT id FROM joined WHERE body = 'secret' AND id = (SELECT n FROM numbers);
--> ERROR 21000
/*terrace*/ SELECT id FROM joined WHERE body = 'absent' AND id = (SELECT n FROM numbers);
--> ERROR 21000

-- Orders and limits pass.
SELECT tenant, id FROM own WHERE tenant = 1 ORDER BY id DESC LIMIT 2;
--> tenant int4 | id int4
--> 1 | 400
--> 1 | 399
SELECT max(id), min(id) FROM own WHERE tenant = 2;
--> max int4 | min int4
--> NULL | NULL

-- So does one of the view's own, wherever it stands in a condition.
SET app.tenant = 'x';
--> SET
CREATE VIEW either WITH (security_barrier) AS SELECT * FROM notes WHERE amount = 2 OR tenant = current_setting('app.tenant')::int;
--> CREATE VIEW
CREATE VIEW above WITH (security_barrier) AS SELECT id, body, id + 1 AS next FROM notes WHERE tenant > current_setting('app.tenant')::int;
--> CREATE VIEW
CREATE VIEW paired WITH (security_barrier) AS
  SELECT n.* FROM notes n JOIN members m ON n.tenant = m.tenant AND (m.active OR n.id = current_setting('app.tenant')::int);
--> CREATE VIEW
CREATE VIEW guarded WITH (security_barrier) AS
  SELECT * FROM notes WHERE current_setting('app.tenant') <> 'x' AND tenant = current_setting('app.tenant')::int;
--> CREATE VIEW
CREATE VIEW exempt WITH (security_barrier) AS
  SELECT * FROM notes WHERE current_setting('app.tenant') = 'x' OR tenant = current_setting('app.tenant')::int;
--> CREATE VIEW
CREATE VIEW chosen WITH (security_barrier) AS
  SELECT * FROM notes WHERE CASE WHEN current_setting('app.tenant') = 'x' THEN tenant = 1 ELSE tenant = current_setting('app.tenant')::int END;
--> CREATE VIEW
SELECT id FROM either WHERE body = 'absent';
--> ERROR 22P02
SELECT id FROM above WHERE body = 'absent';
--> ERROR 22P02
/*terrace*/ SELECT id FROM paired WHERE body = 'absent';
--> ERROR 22P02

-- A constant condition ahead of it still spares it.
/*terrace*/ SELECT id FROM guarded WHERE body = 'secret';
--> id int4
/*terrace*/ SELECT id FROM exempt WHERE body = 'secret';
--> id int4
--> 1
SELECT id FROM chosen WHERE body = 'secret';
--> id int4
SET app.tenant = 'y';
--> SET
SELECT id FROM guarded WHERE body = 'absent';
--> ERROR 22P02
SELECT id FROM exempt WHERE body = 'absent';
--> ERROR 22P02
/*terrace*/ SELECT id FROM chosen WHERE body = 'absent';
--> ERROR 22P02

-- The reader's guards hold too.
SELECT id FROM own WHERE id < 3 AND ('' = '' OR id = ''::text::int) ORDER BY id;
--> id int4
--> 1
--> 2
SELECT id FROM own WHERE id < 3 AND id = CASE WHEN '' = '' THEN id ELSE ''::text::int END ORDER BY id;
--> id int4
--> 1
--> 2
SELECT id FROM own WHERE id < 3 AND id = coalesce(id, current_setting('app.tenant')::int) ORDER BY id;
--> id int4
--> 1
--> 2
