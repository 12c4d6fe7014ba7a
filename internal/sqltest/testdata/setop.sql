CREATE TABLE l (n int, s text);
--> CREATE TABLE
CREATE TABLE r (n bigint, s varchar(20));
--> CREATE TABLE
INSERT INTO l VALUES (1, 'a'), (1, 'a'), (1, 'a'), (2, 'b'), (NULL, NULL), (NULL, NULL), (3, NULL);
--> INSERT 0 7
INSERT INTO r VALUES (1, 'a'), (1, 'a'), (2, 'c'), (NULL, NULL), (4, 'a rather long one');
--> INSERT 0 5
SELECT * FROM l UNION SELECT * FROM r;
--> n int8 | s text
--> 1 | a
--> 2 | b
--> 2 | c
--> 3 | NULL
--> 4 | a rather long one
--> NULL | NULL
SELECT * FROM l UNION ALL SELECT * FROM r;
--> n int8 | s text
--> 1 | a
--> 1 | a
--> 1 | a
--> 1 | a
--> 1 | a
--> 2 | b
--> 2 | c
--> 3 | NULL
--> 4 | a rather long one
--> NULL | NULL
--> NULL | NULL
--> NULL | NULL
SELECT * FROM l INTERSECT SELECT * FROM r;
--> n int8 | s text
--> 1 | a
--> NULL | NULL
SELECT * FROM l INTERSECT ALL SELECT * FROM r;
--> n int8 | s text
--> 1 | a
--> 1 | a
--> NULL | NULL
SELECT * FROM l EXCEPT SELECT * FROM r;
--> n int8 | s text
--> 2 | b
--> 3 | NULL
SELECT * FROM l EXCEPT ALL SELECT * FROM r;
--> n int8 | s text
--> 1 | a
--> 2 | b
--> 3 | NULL
--> NULL | NULL
SELECT * FROM r EXCEPT ALL SELECT * FROM l;
--> n int8 | s varchar
--> 2 | c
--> 4 | a rather long one
SELECT n FROM l EXCEPT SELECT n FROM r WHERE false;
--> n int8
--> 1
--> 2
--> 3
--> NULL
SELECT n FROM l WHERE false UNION DISTINCT SELECT n FROM r;
--> n int8
--> 1
--> 2
--> 4
--> NULL
SELECT n, n FROM l UNION SELECT n, 2 FROM r;
--> n int8 | n int4
--> 1 | 1
--> 1 | 2
--> 2 | 2
--> 3 | 3
--> 4 | 2
--> NULL | 2
--> NULL | NULL

-- INTERSECT binds tighter; the rest go from the left.
SELECT 1 UNION SELECT 2 INTERSECT SELECT 3;
--> ?column? int4
--> 1
(SELECT 1 UNION SELECT 2) INTERSECT SELECT 2;
--> ?column? int4
--> 2
SELECT 1 UNION ALL SELECT 1 UNION SELECT 2 UNION ALL SELECT 2;
--> ?column? int4
--> 1
--> 2
--> 2
SELECT n FROM l EXCEPT SELECT 1 EXCEPT SELECT 2;
--> n int4
--> 3
--> NULL
SELECT n FROM l EXCEPT (SELECT 1 EXCEPT SELECT 1);
--> n int4
--> 1
--> 2
--> 3
--> NULL

SELECT n AS first FROM l UNION SELECT n AS second FROM r ORDER BY first DESC LIMIT 3 OFFSET 1;
--> first int8
--> 4
--> 3
--> 2
(SELECT n FROM l ORDER BY n LIMIT 1) UNION ALL (SELECT n FROM r ORDER BY n DESC LIMIT 2) ORDER BY 1;
--> n int8
--> 1
--> 4
--> NULL
SELECT n FROM (SELECT * FROM l UNION SELECT * FROM r) u;
--> n int8
--> 1
--> 2
--> 2
--> 3
--> 4
--> NULL
SELECT count(*) FROM (SELECT * FROM l EXCEPT ALL SELECT * FROM r) u;
--> count int8
--> 4
SELECT * FROM (SELECT n, 'l' AS side FROM l UNION ALL SELECT n, 'r' FROM r) u WHERE side = 'r' AND n > 1;
--> n int8 | side text
--> 2 | r
--> 4 | r
SELECT s, sum(n) FROM (SELECT * FROM l UNION ALL SELECT * FROM r) u GROUP BY s;
--> s text | sum numeric
--> NULL | 3
--> a rather long one | 4
--> a | 5
--> b | 2
--> c | 2

-- Types.
SELECT 1 UNION ALL SELECT 2.50 UNION ALL SELECT NULL;
--> ?column? numeric
--> 1
--> 2.50
--> NULL
SELECT 1 UNION SELECT '1';
--> ?column? int4
--> 1
SELECT NULL UNION SELECT NULL;
--> ?column? text
--> NULL
SELECT 1.5::real UNION SELECT 2::bigint;
--> float4 float4
--> 1.5
--> 2
SELECT date '2024-01-01' UNION SELECT timestamp '2024-01-01';
--> date timestamp
--> 2024-01-01 00:00:00
SELECT 'a'::char(2) UNION ALL SELECT 'b'::char(2);
--> bpchar bpchar
--> "a "
--> "b "
SELECT n FROM l UNION SELECT s FROM r;
--> ERROR 42804
SELECT n FROM l UNION SELECT n, s FROM r;
--> ERROR 42601
SELECT n FROM l UNION SELECT n FROM r ORDER BY n + 1;
--> ERROR 0A000
SELECT n FROM l UNION SELECT n FROM r ORDER BY s;
--> ERROR 42703
