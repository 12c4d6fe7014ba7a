-- Guards against count, min, max and sum being answered from summaries that predate a delete or update.
CREATE TABLE gauge (id integer PRIMARY KEY, depth integer);
--> CREATE TABLE
INSERT INTO gauge VALUES (1, -40), (2, 15), (3, NULL), (4, 22), (5, 31), (6, 990);
--> INSERT 0 6
CHECKPOINT;
--> CHECKPOINT
SELECT 'loaded' AS step, count(*) AS n, count(depth) AS known, min(depth) AS lo, max(depth) AS hi, max(id) AS last_id FROM gauge ORDER BY n;
--> step text | n int8 | known int8 | lo int4 | hi int4 | last_id int4
--> loaded | 6 | 5 | -40 | 990 | 6
DELETE FROM gauge WHERE id = 6;
--> DELETE 1
UPDATE gauge SET depth = 18 WHERE id = 1;
--> UPDATE 1
SELECT 'fresh' AS step, count(*) AS n, count(depth) AS known, min(depth) AS lo, max(depth) AS hi, max(id) AS last_id FROM gauge ORDER BY n;
--> step text | n int8 | known int8 | lo int4 | hi int4 | last_id int4
--> fresh | 5 | 4 | 15 | 31 | 5
INSERT INTO gauge VALUES (5, NULL), (2, NULL) ON CONFLICT (id) DO UPDATE SET depth = excluded.depth;
--> INSERT 0 2
CHECKPOINT;
--> CHECKPOINT
SELECT 'flushed' AS step, count(*) AS n, count(depth) AS known, min(depth) AS lo, max(depth) AS hi, max(id) AS last_id FROM gauge ORDER BY n;
--> step text | n int8 | known int8 | lo int4 | hi int4 | last_id int4
--> flushed | 5 | 2 | 18 | 22 | 5
SELECT 'sum' AS step, sum(depth) AS total FROM gauge ORDER BY total;
--> step text | total int8
--> sum | 40
SELECT 'covering range' AS step, count(*) AS n FROM gauge WHERE id BETWEEN 0 AND 100 ORDER BY n;
--> step text | n int8
--> covering range | 5
UPDATE gauge SET depth = 5000 WHERE id = 3;
--> UPDATE 1
SELECT 'beyond old range' AS step, id AS id FROM gauge WHERE depth > 1000 ORDER BY id;
--> step text | id int4
--> beyond old range | 3
DELETE FROM gauge;
--> DELETE 5
SELECT 'emptied' AS step, count(*) AS n, min(depth) AS lo, max(depth) AS hi, max(id) AS last_id FROM gauge ORDER BY n;
--> step text | n int8 | lo int4 | hi int4 | last_id int4
--> emptied | 0 | NULL | NULL | NULL
CHECKPOINT;
--> CHECKPOINT
VACUUM;
--> VACUUM
SELECT 'compacted' AS step, count(*) AS n, min(depth) AS lo, max(depth) AS hi, max(id) AS last_id FROM gauge ORDER BY n;
--> step text | n int8 | lo int4 | hi int4 | last_id int4
--> compacted | 0 | NULL | NULL | NULL

-- The same with more rows than a vector holds.
DROP TABLE gauge;
--> DROP TABLE
CREATE TABLE gauge (id integer PRIMARY KEY, depth integer);
--> CREATE TABLE
INSERT INTO gauge SELECT g, g - 3000 FROM generate_series(1, 6000) g;
--> INSERT 0 6000
CHECKPOINT;
--> CHECKPOINT
SELECT count(*), count(depth), min(depth), max(depth), sum(depth), max(id) FROM gauge;
--> count int8 | count int8 | min int4 | max int4 | sum int8 | max int4
--> 6000 | 6000 | -2999 | 3000 | 3000 | 6000
INSERT INTO gauge VALUES (1, 0), (6000, NULL) ON CONFLICT (id) DO UPDATE SET depth = excluded.depth;
--> INSERT 0 2
SELECT count(*), count(depth), min(depth), max(depth), sum(depth), max(id) FROM gauge;
--> count int8 | count int8 | min int4 | max int4 | sum int8 | max int4
--> 6000 | 5999 | -2998 | 2999 | 2999 | 6000
SELECT count(*) FROM gauge WHERE id BETWEEN 0 AND 10000;
--> count int8
--> 6000
DELETE FROM gauge WHERE id IN (2, 5999);
--> DELETE 2
SELECT count(*), count(depth), min(depth), max(depth), sum(depth), max(id) FROM gauge;
--> count int8 | count int8 | min int4 | max int4 | sum int8 | max int4
--> 5998 | 5997 | -2997 | 2998 | 2998 | 6000
UPDATE gauge SET depth = 50000 WHERE id = 3;
--> UPDATE 1
SELECT id FROM gauge WHERE depth > 10000;
--> id int4
--> 3
INSERT INTO gauge SELECT id, NULL FROM gauge ON CONFLICT (id) DO UPDATE SET depth = excluded.depth;
--> INSERT 0 5998
SELECT count(*), count(depth), min(depth), max(depth), sum(depth), max(id) FROM gauge;
--> count int8 | count int8 | min int4 | max int4 | sum int8 | max int4
--> 5998 | 0 | NULL | NULL | NULL | 6000
VACUUM;
--> VACUUM
SELECT count(*), count(depth), min(depth), max(depth), sum(depth), max(id) FROM gauge;
--> count int8 | count int8 | min int4 | max int4 | sum int8 | max int4
--> 5998 | 0 | NULL | NULL | NULL | 6000
