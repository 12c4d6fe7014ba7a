CREATE TABLE t (id int PRIMARY KEY, name text NOT NULL DEFAULT 'no' || 'ne', n numeric(5, 1) DEFAULT 1 + 1, at timestamptz DEFAULT now());
--> CREATE TABLE
INSERT INTO t (id) VALUES (1);
--> INSERT 0 1
INSERT INTO t VALUES (2, 'two');
--> INSERT 0 1
INSERT INTO t (n, id) VALUES (3.14, 3), (DEFAULT, 4), (NULL, 5);
--> INSERT 0 3
INSERT INTO t VALUES ('6', 66, '6.66', NULL), (7.4, true, 7::float8, date '2000-01-01');
--> INSERT 0 2
INSERT INTO t (id, name) SELECT id + 10, name || '!' FROM t WHERE id < 3;
--> INSERT 0 2
INSERT INTO t (id, n) SELECT '20', NULL;
--> INSERT 0 1
INSERT INTO t (id) SELECT 1 WHERE false;
--> INSERT 0 0
INSERT INTO t (id) VALUES ((SELECT max(id) + 1 FROM t));
--> INSERT 0 1
WITH more AS (SELECT 30 AS id) INSERT INTO t (id) SELECT id FROM more;
--> INSERT 0 1
INSERT INTO t (id) (SELECT 40 UNION SELECT 41 UNION SELECT 42 ORDER BY 1 LIMIT 2);
--> INSERT 0 2
SELECT id, name, n, at > '2020-01-01' AS recent FROM t ORDER BY id;
--> id int4 | name text | n numeric | recent bool
--> 1 | none | 2.0 | t
--> 2 | two | 2.0 | t
--> 3 | none | 3.1 | t
--> 4 | none | 2.0 | t
--> 5 | none | NULL | t
--> 6 | 66 | 6.7 | NULL
--> 7 | true | 7.0 | f
--> 11 | none! | 2.0 | t
--> 12 | two! | 2.0 | t
--> 20 | none | NULL | t
--> 21 | none | 2.0 | t
--> 30 | none | 2.0 | t
--> 40 | none | 2.0 | t
--> 41 | none | 2.0 | t

-- A bad row fails its whole statement.
INSERT INTO t (id) VALUES (100), (1);
--> ERROR 23505
INSERT INTO t (id) VALUES (100), (100);
--> ERROR 23505
INSERT INTO t (id) VALUES (100), (NULL);
--> ERROR 23502
INSERT INTO t (id, name) VALUES (100, 'x'), (101, NULL);
--> ERROR 23502
INSERT INTO t (id, n) VALUES (100, 1), (101, 10000);
--> ERROR 22003
INSERT INTO t (id, n) SELECT g, 1 / (9000 - g) FROM generate_series(100, 9999) g;
--> ERROR 22012
INSERT INTO t (id) SELECT g FROM generate_series(9999, 41, -1) g;
--> ERROR 23505
INSERT INTO t (id) SELECT 100 + g % 9000 FROM generate_series(0, 9000) g;
--> ERROR 23505
INSERT INTO t DEFAULT VALUES;
--> ERROR 23502
SELECT count(*), max(id) FROM t;
--> count int8 | max int4
--> 14 | 41

INSERT INTO missing VALUES (1);
--> ERROR 42P01
INSERT INTO t (nope) VALUES (1);
--> ERROR 42703
INSERT INTO t (id, id) VALUES (1, 2);
--> ERROR 42701
INSERT INTO t (id, name) VALUES (1);
--> ERROR 42601
INSERT INTO t (id) VALUES (1, 'x');
--> ERROR 42601
INSERT INTO t VALUES (100), (101, 'x');
--> ERROR 42601
INSERT INTO t (id) VALUES ('x');
--> ERROR 22P02
INSERT INTO t (id) VALUES ('1'::text);
--> ERROR 42804
INSERT INTO t (id) VALUES (true);
--> ERROR 42804
INSERT INTO t (id) VALUES (id);
--> ERROR 42703

-- A statement does not read its own rows.
CREATE TABLE twice (n int);
--> CREATE TABLE
INSERT INTO twice SELECT generate_series FROM generate_series(1, 3000);
--> INSERT 0 3000
INSERT INTO twice SELECT n + 3000 FROM twice;
--> INSERT 0 3000
INSERT INTO twice SELECT * FROM twice;
--> INSERT 0 6000
SELECT count(*), count(DISTINCT n), sum(n) FROM twice;
--> count int8 | count int8 | sum int8
--> 12000 | 6000 | 36006000

-- Keys of several columns and classes.
CREATE TABLE k (a text, b date, c float8, d char(3), PRIMARY KEY (a, b, c, d));
--> CREATE TABLE
INSERT INTO k VALUES ('a', '2024-01-01', 0, 'x'), ('a', '2024-01-02', 0, 'x'), ('', '2024-01-01', 'NaN', 'x'), ('a', '2024-01-01', 0, 'y');
--> INSERT 0 4
INSERT INTO k VALUES ('a', '2024-01-01', '-0', 'x  ');
--> ERROR 23505
INSERT INTO k VALUES ('', '2024-01-01', 'NaN', 'x');
--> ERROR 23505
INSERT INTO k VALUES ('a ', '2024-01-01', 0, 'x');
--> INSERT 0 1
SELECT * FROM k ORDER BY a, b, c, d;
--> a text | b date | c float8 | d bpchar
--> "" | 2024-01-01 | NaN | "x  "
--> a | 2024-01-01 | 0 | "x  "
--> a | 2024-01-01 | 0 | "y  "
--> a | 2024-01-02 | 0 | "x  "
--> "a " | 2024-01-01 | 0 | "x  "
