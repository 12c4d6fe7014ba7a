CREATE TABLE t (id int PRIMARY KEY, n int);
--> CREATE TABLE
INSERT INTO t VALUES (1, 2), (2, 0), (3, NULL), (4, 3);
--> INSERT 0 4
SELECT * FROM generate_series(5, 1, -2), generate_series(0.5, 1.6, 0.55) x;
--> generate_series int4 | x numeric
--> 1 | 0.5
--> 1 | 1.05
--> 1 | 1.60
--> 3 | 0.5
--> 3 | 1.05
--> 3 | 1.60
--> 5 | 0.5
--> 5 | 1.05
--> 5 | 1.60
SELECT * FROM generate_series(9223372036854775806, 9223372036854775807);
--> generate_series int8
--> 9223372036854775806
--> 9223372036854775807
SELECT * FROM generate_series(2147483640, 2147483647, 5) a, generate_series(1, 1, -1) b;
--> a int4 | b int4
--> 2147483640 | 1
--> 2147483645 | 1
SELECT * FROM generate_series(timestamp '2020-01-31', '2020-04-30', '1 month');
--> generate_series timestamp
--> 2020-01-31 00:00:00
--> 2020-02-29 00:00:00
--> 2020-03-29 00:00:00
--> 2020-04-29 00:00:00
SELECT * FROM generate_series(timestamptz '2021-03-13 12:00+00', '2021-03-15 12:00+00', '1 day', 'America/New_York');
--> generate_series timestamptz
--> 2021-03-13 12:00:00+00
--> 2021-03-14 11:00:00+00
--> 2021-03-15 11:00:00+00
SELECT * FROM generate_series(date '2020-01-03', date '2020-01-01', '-1 day') d;
--> d timestamptz
--> 2020-01-01 00:00:00+00
--> 2020-01-02 00:00:00+00
--> 2020-01-03 00:00:00+00
SELECT * FROM generate_series(1, 3, 0);
--> ERROR 22023
SELECT * FROM generate_series(1, 'NaN'::numeric);
--> ERROR 22023
SELECT * FROM generate_series(now(), now(), 'infinity');
--> ERROR 22023
SELECT * FROM generate_series(1, NULL);
--> generate_series int4

SELECT * FROM generate_series(7, 9) WITH ORDINALITY;
--> generate_series int4 | ordinality int8
--> 7 | 1
--> 8 | 2
--> 9 | 3
SELECT * FROM generate_series(7, 9) WITH ORDINALITY g;
--> g int4 | ordinality int8
--> 7 | 1
--> 8 | 2
--> 9 | 3
SELECT g.*, o + 1 FROM generate_series(7, 9) WITH ORDINALITY AS g (v, o) WHERE v > 7;
--> v int4 | o int8 | ?column? int8
--> 8 | 2 | 3
--> 9 | 3 | 4
SELECT * FROM ROWS FROM (generate_series(1, 2), generate_series(5, 8), upper('a')) WITH ORDINALITY AS r (a, b);
--> a int4 | b int4 | upper text | ordinality int8
--> 1 | 5 | A | 1
--> 2 | 6 | NULL | 2
--> NULL | 7 | NULL | 3
--> NULL | 8 | NULL | 4
SELECT * FROM ROWS FROM (generate_series(1, 2)) r;
--> r int4
--> 1
--> 2
SELECT count(a), count(b), count(*), sum(o), max(a) FROM ROWS FROM (generate_series(1, 2048), generate_series(1, 4096)) WITH ORDINALITY r (a, b, o);
--> count int8 | count int8 | count int8 | sum numeric | max int4
--> 2048 | 4096 | 4096 | 8390656 | 2048
SELECT * FROM lower('A') WITH ORDINALITY, abs(-1) x, coalesce(NULL, 2), CAST(3 AS text) c;
--> lower text | ordinality int8 | x int4 | coalesce int4 | c text
--> a | 1 | 1 | 2 | 3
SELECT * FROM unnest(ARRAY[1, 2], ARRAY['a', 'b', 'c']) WITH ORDINALITY u (a, b);
--> a int4 | b text | ordinality int8
--> 1 | a | 1
--> 2 | b | 2
--> NULL | c | 3
SELECT * FROM unnest(ARRAY[1], ARRAY[true, NULL]);
--> unnest int4 | unnest bool
--> 1 | t
--> NULL | NULL
SELECT id, g, o FROM t, generate_series(id, id + n - 1) WITH ORDINALITY x (g, o);
--> id int4 | g int4 | o int8
--> 1 | 1 | 1
--> 1 | 2 | 2
--> 4 | 4 | 1
--> 4 | 5 | 2
--> 4 | 6 | 3
SELECT id, g, o FROM t LEFT JOIN generate_series(1, n) WITH ORDINALITY x (g, o) ON true;
--> id int4 | g int4 | o int8
--> 1 | 1 | 1
--> 1 | 2 | 2
--> 2 | NULL | NULL
--> 3 | NULL | NULL
--> 4 | 1 | 1
--> 4 | 2 | 2
--> 4 | 3 | 3
SELECT id, g FROM t LEFT JOIN LATERAL generate_series(1, n) g ON g > 2;
--> id int4 | g int4
--> 1 | NULL
--> 2 | NULL
--> 3 | NULL
--> 4 | 3
SELECT id, g FROM t LEFT JOIN LATERAL generate_series(1, n) g ON true WHERE g IS NULL;
--> id int4 | g int4
--> 2 | NULL
--> 3 | NULL
SELECT id, g, h FROM t JOIN generate_series(1, n) g ON g <> id CROSS JOIN generate_series(g, 2) h;
--> id int4 | g int4 | h int4
--> 1 | 2 | 2
--> 4 | 1 | 1
--> 4 | 1 | 2
--> 4 | 2 | 2
SELECT count(*), count(g) FROM generate_series(1, 5000) a LEFT JOIN generate_series(1, a % 3) g ON true;
--> count int8 | count int8
--> 6667 | 5001
SELECT id, x FROM t, abs(n - 5) x;
--> id int4 | x int4
--> 1 | 3
--> 2 | 5
--> 3 | NULL
--> 4 | 2
SELECT id, (SELECT sum(g) FROM generate_series(1, n) g) FROM t;
--> id int4 | sum int8
--> 1 | 3
--> 2 | NULL
--> 3 | NULL
--> 4 | 6
SELECT * FROM generate_series(1, (SELECT max(n) FROM t));
--> generate_series int4
--> 1
--> 2
--> 3

SELECT generate_series(1, 2), generate_series(1, 3);
--> generate_series int4 | generate_series int4
--> 1 | 1
--> 2 | 2
--> NULL | 3
SELECT id, generate_series(1, n), generate_series(id, 2) * 10 FROM t;
--> id int4 | generate_series int4 | ?column? int4
--> 1 | 1 | 10
--> 1 | 2 | 20
--> 2 | NULL | 20
--> 4 | 1 | NULL
--> 4 | 2 | NULL
--> 4 | 3 | NULL
SELECT generate_series(1, generate_series(1, 3)) AS a, generate_series(10, 11) AS b;
--> a int4 | b int4
--> 1 | 10
--> 1 | 11
--> 1 | NULL
--> 2 | 11
--> 2 | NULL
--> 3 | NULL
SELECT generate_series(1, n) AS g, count(*) FROM t GROUP BY 1;
--> g int4 | count int8
--> 1 | 2
--> 2 | 2
--> 3 | 1
SELECT generate_series(1, n) AS g, generate_series(1, 2), count(*) FROM t GROUP BY 1;
--> g int4 | generate_series int4 | count int8
--> 1 | 1 | 2
--> 1 | 2 | 2
--> 2 | 1 | 2
--> 2 | 2 | 2
--> 3 | 1 | 1
--> 3 | 2 | 1
SELECT generate_series(1, n), generate_series(2, id), count(*) FROM t GROUP BY 1, 2;
--> generate_series int4 | generate_series int4 | count int8
--> 1 | 2 | 1
--> 1 | NULL | 1
--> 2 | 3 | 1
--> 2 | NULL | 1
--> 3 | 4 | 1
--> NULL | 2 | 2
--> NULL | 3 | 1
SELECT generate_series(1, count(*)) FROM t;
--> generate_series int8
--> 1
--> 2
--> 3
--> 4
SELECT DISTINCT generate_series(1, n) FROM t;
--> generate_series int4
--> 1
--> 2
--> 3
SELECT id FROM t ORDER BY generate_series(1, n) DESC, id;
--> id int4
--> 4
--> 1
--> 4
--> 1
--> 4
SELECT id, generate_series(n, 1, -1) FROM t ORDER BY id DESC;
--> id int4 | generate_series int4
--> 4 | 3
--> 4 | 2
--> 4 | 1
--> 1 | 2
--> 1 | 1
SELECT id, generate_series(n, 1, -1) + 1 FROM t ORDER BY -id LIMIT 4;
--> id int4 | ?column? int4
--> 4 | 4
--> 4 | 3
--> 4 | 2
--> 1 | 3
SELECT generate_series(1, 4000000000) LIMIT 2;
--> generate_series int8
--> 1
--> 2
SELECT id FROM t WHERE id IN (SELECT generate_series(n, n + 1));
--> id int4
--> 4
INSERT INTO t VALUES (generate_series(10, 12), generate_series(1, 2)) RETURNING *;
--> id int4 | n int4
--> 10 | 1
--> 11 | 2
--> 12 | NULL

-- @positions
SELECT CASE WHEN true THEN generate_series(1, 2) END;
--> ERROR 0A000 at 28
SELECT sum(generate_series(1, 2));
--> ERROR 0A000 at 12
SELECT * FROM generate_series(1, generate_series(1, 2));
--> ERROR 0A000 at 34
SELECT * FROM t WHERE generate_series(1, 2) = 1;
--> ERROR 0A000 at 23
SELECT * FROM generate_series(1, 2) AS g (a int);
--> ERROR 42601 at 43
SELECT * FROM generate_series(1, 2) WITH ORDINALITY AS g (a int);
--> ERROR 42601 at 59
SELECT * FROM generate_series(1, 2) g (a, b);
--> ERROR 42P10
SELECT (generate_series(1, 2)).x;
--> ERROR 42809 at 9
SELECT * FROM t RIGHT JOIN generate_series(1, n) g ON true;
--> ERROR 42P10 at 47
