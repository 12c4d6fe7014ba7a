SELECT 1;
--> ?column? int4
--> 1
SELECT 1 AS a, 'x' b, NULL, 2 "Two", 1 + 1 AS from, (3), 4::text, 'y'::varchar, abs(-1), date '2024-01-01', CASE WHEN true THEN 1 END, (SELECT 5 AS five), EXISTS (SELECT 1);
--> a int4 | b text | ?column? text | Two int4 | from int4 | ?column? int4 | text text | varchar varchar | abs int4 | date date | case int4 | five int4 | exists bool
--> 1 | x | NULL | 2 | 2 | 3 | 4 | y | 1 | 2024-01-01 | 1 | 5 | t
SELECT /* a /* nested */ comment */ 1 -- and another
  + 2;
--> ?column? int4
--> 3
SELECT 1 WHERE false;
--> ?column? int4
VALUES (1, 'a'), (2.5, NULL), (NULL, 'c');
--> column1 numeric | column2 text
--> 1 | a
--> 2.5 | NULL
--> NULL | c
VALUES (3), (1), (2) ORDER BY column1 DESC LIMIT 2;
--> column1 int4
--> 3
--> 2
VALUES (1), (true);
--> ERROR 42804
VALUES (1), (1, 2);
--> ERROR 42601

CREATE TABLE t (id int PRIMARY KEY, grp text, n int);
--> CREATE TABLE
INSERT INTO t VALUES (1, 'b', 30), (2, 'a', NULL), (3, NULL, 10), (4, 'a', 20), (5, 'b', 30), (6, NULL, NULL), (7, 'c', -5);
--> INSERT 0 7
TABLE t;
--> id int4 | grp text | n int4
--> 1 | b | 30
--> 2 | a | NULL
--> 3 | NULL | 10
--> 4 | a | 20
--> 5 | b | 30
--> 6 | NULL | NULL
--> 7 | c | -5
SELECT t.*, id, * FROM t WHERE id = 1;
--> id int4 | grp text | n int4 | id int4 | id int4 | grp text | n int4
--> 1 | b | 30 | 1 | 1 | b | 30
SELECT * FROM t AS x (a, b) WHERE a = 2;
--> a int4 | b text | n int4
--> 2 | a | NULL
SELECT * FROM (SELECT id + 1 AS next, grp FROM t) s WHERE next > 6;
--> next int4 | grp text
--> 7 | NULL
--> 8 | c
SELECT * FROM (SELECT id, id FROM t WHERE id = 1);
--> id int4 | id int4
--> 1 | 1
SELECT 1 FROM t;
--> ?column? int4
--> 1
--> 1
--> 1
--> 1
--> 1
--> 1
--> 1
SELECT count(*) FROM (SELECT FROM t) s;
--> count int8
--> 7

-- ORDER BY.
SELECT id, n FROM t ORDER BY n, id;
--> id int4 | n int4
--> 7 | -5
--> 3 | 10
--> 4 | 20
--> 1 | 30
--> 5 | 30
--> 2 | NULL
--> 6 | NULL
SELECT id, n FROM t ORDER BY n DESC, id DESC;
--> id int4 | n int4
--> 6 | NULL
--> 2 | NULL
--> 5 | 30
--> 1 | 30
--> 4 | 20
--> 3 | 10
--> 7 | -5
SELECT id, n FROM t ORDER BY n NULLS FIRST, id;
--> id int4 | n int4
--> 2 | NULL
--> 6 | NULL
--> 7 | -5
--> 3 | 10
--> 4 | 20
--> 1 | 30
--> 5 | 30
SELECT id, n FROM t ORDER BY n DESC NULLS LAST, 1;
--> id int4 | n int4
--> 1 | 30
--> 5 | 30
--> 4 | 20
--> 3 | 10
--> 7 | -5
--> 2 | NULL
--> 6 | NULL
SELECT id FROM t ORDER BY grp DESC, -n, id;
--> id int4
--> 3
--> 6
--> 7
--> 1
--> 5
--> 4
--> 2
SELECT -id AS id FROM t ORDER BY id;
--> id int4
--> -7
--> -6
--> -5
--> -4
--> -3
--> -2
--> -1
SELECT -id AS id FROM t ORDER BY id + 0;
--> id int4
--> -1
--> -2
--> -3
--> -4
--> -5
--> -6
--> -7
SELECT id AS n, n AS id FROM t ORDER BY t.id DESC;
--> n int4 | id int4
--> 7 | -5
--> 6 | NULL
--> 5 | 30
--> 4 | 20
--> 3 | 10
--> 2 | NULL
--> 1 | 30
SELECT id FROM t ORDER BY n IS NULL, id % 2, id, id DESC;
--> id int4
--> 4
--> 1
--> 3
--> 5
--> 7
--> 2
--> 6
SELECT id FROM t ORDER BY (SELECT count(*) FROM t x WHERE x.grp = t.grp), id;
--> id int4
--> 3
--> 6
--> 7
--> 1
--> 2
--> 4
--> 5
SELECT id FROM t ORDER BY 2;
--> ERROR 42P10
SELECT id FROM t ORDER BY 'id';
--> ERROR 42601
SELECT id AS x, n AS x FROM t ORDER BY x;
--> ERROR 42702

-- LIMIT and OFFSET.
SELECT id FROM t ORDER BY id LIMIT 2;
--> id int4
--> 1
--> 2
SELECT id FROM t ORDER BY id LIMIT 0;
--> id int4
SELECT id FROM t ORDER BY id LIMIT 100;
--> id int4
--> 1
--> 2
--> 3
--> 4
--> 5
--> 6
--> 7
SELECT id FROM t ORDER BY id DESC LIMIT 2 OFFSET 1;
--> id int4
--> 6
--> 5
SELECT id FROM t ORDER BY id DESC LIMIT 2 OFFSET 7;
--> id int4
SELECT id FROM t ORDER BY n, id OFFSET 5 LIMIT ALL;
--> id int4
--> 2
--> 6
SELECT id FROM t ORDER BY n, id LIMIT NULL OFFSET NULL;
--> id int4
--> 7
--> 3
--> 4
--> 1
--> 5
--> 2
--> 6
SELECT id FROM t ORDER BY n, id LIMIT 1 + 1 OFFSET '1';
--> id int4
--> 3
--> 4
SELECT id FROM t ORDER BY n, id LIMIT 9223372036854775807 OFFSET 5;
--> id int4
--> 2
--> 6
SELECT id FROM t ORDER BY id OFFSET 1 ROW FETCH FIRST 2 ROWS ONLY;
--> id int4
--> 2
--> 3
SELECT id FROM t ORDER BY id FETCH NEXT ROW ONLY;
--> id int4
--> 1
SELECT count(*) FROM (SELECT * FROM t LIMIT 3) s;
--> count int8
--> 3
SELECT * FROM (SELECT id FROM t ORDER BY id LIMIT 4) s WHERE id > 2;
--> id int4
--> 3
--> 4
SELECT * FROM (SELECT id FROM t ORDER BY id LIMIT 5 OFFSET 1) s ORDER BY id DESC LIMIT 2 OFFSET 1;
--> id int4
--> 5
--> 4
SELECT id FROM t LIMIT -1;
--> ERROR 2201W
SELECT id FROM t OFFSET -1;
--> ERROR 2201X
SELECT id FROM t LIMIT id;
--> ERROR 42P10
SELECT id FROM t LIMIT true;
--> ERROR 42804

-- DISTINCT.
SELECT DISTINCT grp FROM t;
--> grp text
--> NULL
--> a
--> b
--> c
SELECT DISTINCT grp, n FROM t ORDER BY grp, n DESC;
--> grp text | n int4
--> a | NULL
--> a | 20
--> b | 30
--> c | -5
--> NULL | NULL
--> NULL | 10
SELECT DISTINCT n / 20 FROM t ORDER BY n / 20 LIMIT 2;
--> ?column? int4
--> 0
--> 1
SELECT DISTINCT 1 FROM t;
--> ?column? int4
--> 1
SELECT DISTINCT 1 FROM t WHERE id > 7;
--> ?column? int4
SELECT ALL grp FROM t;
--> grp text
--> NULL
--> NULL
--> a
--> a
--> b
--> b
--> c
SELECT DISTINCT ON (grp) grp, id FROM t ORDER BY grp, n DESC, id;
--> grp text | id int4
--> a | 2
--> b | 1
--> c | 7
--> NULL | 6
SELECT DISTINCT grp FROM t ORDER BY id;
--> ERROR 42P10

-- generate_series.
SELECT * FROM generate_series(1, 3);
--> generate_series int4
--> 1
--> 2
--> 3
SELECT g FROM generate_series(10, 1, -4) g;
--> g int4
--> 10
--> 2
--> 6
SELECT x FROM generate_series(3, 1) AS g (x);
--> x int4
SELECT * FROM generate_series(1, NULL);
--> generate_series int4
SELECT * FROM generate_series(2147483646, 2147483647);
--> generate_series int4
--> 2147483646
--> 2147483647
SELECT * FROM generate_series(9223372036854775805, 9223372036854775807, 2);
--> generate_series int8
--> 9223372036854775805
--> 9223372036854775807
SELECT * FROM generate_series(0.5, 2, 0.75);
--> generate_series numeric
--> 0.5
--> 1.25
--> 2.00
SELECT * FROM generate_series(timestamp '2024-01-31', '2024-04-30', '1 month');
--> generate_series timestamp
--> 2024-01-31 00:00:00
--> 2024-02-29 00:00:00
--> 2024-03-29 00:00:00
--> 2024-04-29 00:00:00
SELECT * FROM generate_series(date '2024-01-01', date '2024-01-02', interval '12 hours');
--> generate_series timestamptz
--> 2024-01-01 00:00:00+00
--> 2024-01-01 12:00:00+00
--> 2024-01-02 00:00:00+00
SELECT * FROM generate_series(1, 3, 0);
--> ERROR 22023
SELECT generate_series(1, 3);
--> generate_series int4
--> 1
--> 2
--> 3
SELECT id, g FROM t, generate_series(id, 3) g;
--> id int4 | g int4
--> 1 | 1
--> 1 | 2
--> 1 | 3
--> 2 | 2
--> 2 | 3
--> 3 | 3
SELECT g FROM generate_series(1, (SELECT count(*) FROM t)) g;
--> g int8
--> 1
--> 2
--> 3
--> 4
--> 5
--> 6
--> 7
