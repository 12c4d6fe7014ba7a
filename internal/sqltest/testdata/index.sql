CREATE TABLE t (id int PRIMARY KEY, a int, s text, at timestamp) /*terrace*/ WITH (sort_key = 'at');
--> CREATE TABLE
INSERT INTO t SELECT g, nullif(g * 7 % 500, 3), CASE WHEN g % 9 <> 0 THEN md5(g::text) END, timestamp '2024-01-01' + g * 13 % 9000 * interval '1 hour' FROM generate_series(1, 9000) g;
--> INSERT 0 9000
CREATE INDEX by_a ON t (a, id);
--> CREATE INDEX
CREATE UNIQUE INDEX by_s ON t (s);
--> CREATE INDEX
CREATE INDEX by_a ON t (s);
--> ERROR 42P07
CREATE INDEX IF NOT EXISTS by_a ON t (s);
--> CREATE INDEX
CREATE INDEX t ON t (s);
--> ERROR 42P07
CREATE INDEX ON t (nope);
--> ERROR 42703
CREATE INDEX ON missing (a);
--> ERROR 42P01
CREATE UNIQUE INDEX ON t (a);
--> ERROR 23505
INSERT INTO t VALUES (0, 0, md5('1'));
--> ERROR 23505
INSERT INTO t VALUES (0, 0, md5('1')) ON CONFLICT (s) DO UPDATE SET a = -1;
--> INSERT 0 1
INSERT INTO t SELECT g, g % 5, NULL, NULL FROM generate_series(9001, 9100) g;
--> INSERT 0 100
UPDATE t SET a = a + 1 WHERE id % 10 = 0;
--> UPDATE 910
DELETE FROM t WHERE a = 2 AND id < 8000;
--> DELETE 16

SELECT id FROM t WHERE a = 2;
--> id int4
--> 8286
--> 8786
--> 9002
--> 9007
--> 9012
--> 9017
--> 9022
--> 9027
--> 9032
--> 9037
--> 9042
--> 9047
--> 9052
--> 9057
--> 9062
--> 9067
--> 9072
--> 9077
--> 9082
--> 9087
--> 9092
--> 9097
SELECT id FROM t WHERE a = 7 AND id > 5000;
--> id int4
--> 5001
--> 5501
--> 6001
--> 6501
--> 7001
--> 7501
--> 8001
--> 8501
SELECT id FROM t WHERE a > 498 OR a < 0;
--> id int4
--> 1
--> 1357
--> 1857
--> 2357
--> 2857
--> 3357
--> 357
--> 3857
--> 4357
--> 4857
--> 5357
--> 5857
--> 6357
--> 6857
--> 7357
--> 7857
--> 8357
--> 857
--> 8857
SELECT count(*) FROM t WHERE a >= 499;
--> count int8
--> 18
SELECT count(*) FROM t WHERE a IS NULL;
--> count int8
--> 18
SELECT id FROM t WHERE s = md5('77');
--> id int4
--> 77
SELECT id FROM t WHERE s > 'fff';
--> id int4
SELECT a, id FROM t ORDER BY a, id LIMIT 4;
--> a int4 | id int4
--> -1 | 1
--> 0 | 9005
--> 0 | 9015
--> 0 | 9025
SELECT a, id FROM t ORDER BY a DESC, id DESC LIMIT 4 OFFSET 15;
--> a int4 | id int4
--> NULL | 1429
--> NULL | 929
--> NULL | 429
--> 499 | 8857
SELECT a, id FROM t ORDER BY a DESC NULLS LAST, id LIMIT 4;
--> a int4 | id int4
--> 499 | 357
--> 499 | 857
--> 499 | 1357
--> 499 | 1857
SELECT a, id FROM t ORDER BY a NULLS FIRST, id LIMIT 4;
--> a int4 | id int4
--> NULL | 429
--> NULL | 929
--> NULL | 1429
--> NULL | 1929
SELECT id FROM t WHERE a = 4 ORDER BY id DESC LIMIT 4;
--> id int4
--> 9099
--> 9094
--> 9089
--> 9084
SELECT id FROM t ORDER BY a, id;
--> id int4
--> 1
--> 9005
--> 9015
--> ... 9084 rows, digest a38c395353056bf1
SELECT DISTINCT a FROM t ORDER BY a LIMIT 4;
--> a int4
--> -1
--> 0
--> 1
--> 2
SELECT a, count(*) FROM t GROUP BY a ORDER BY a DESC LIMIT 4;
--> a int4 | count int8
--> NULL | 18
--> 499 | 18
--> 498 | 18
--> 497 | 18
SELECT min(a), max(a), min(s), max(s), min(at), max(at) FROM t;
--> min int4 | max int4 | min text | max text | min timestamp | max timestamp
--> -1 | 499 | 00003e3b9e5336685200ae85d21b4f5e | ffeed84c7cb1ae7bf4ec4bd78275bb98 | 2024-01-01 00:00:00 | 2025-01-09 23:00:00
SELECT count(*) FROM (SELECT DISTINCT s FROM t) d;
--> count int8
--> 7987
SELECT v.a, count(t.id) FROM (VALUES (2), (NULL), (3), (2), (499)) v (a) LEFT JOIN t ON t.a = v.a GROUP BY v.a;
--> a int4 | count int8
--> 2 | 44
--> 3 | 20
--> 499 | 18
--> NULL | 0

-- Orders through functions, constants and equal columns.
SELECT date_trunc('day', at), id FROM t ORDER BY 1, 2 LIMIT 4;
--> date_trunc timestamp | id int4
--> 2024-01-01 00:00:00 | 1
--> 2024-01-01 00:00:00 | 693
--> 2024-01-01 00:00:00 | 694
--> 2024-01-01 00:00:00 | 1385
SELECT date_trunc('month', at), count(*) FROM t GROUP BY 1 ORDER BY 1 DESC LIMIT 4;
--> date_trunc timestamp | count int8
--> NULL | 100
--> 2025-01-01 00:00:00 | 216
--> 2024-12-01 00:00:00 | 743
--> 2024-11-01 00:00:00 | 719
SELECT at::date, a FROM t ORDER BY 1 DESC NULLS LAST, 2 LIMIT 4;
--> at date | a int4
--> 2025-01-09 | 32
--> 2025-01-09 | 64
--> 2025-01-09 | 71
--> 2025-01-09 | 103
SELECT -id FROM t ORDER BY 1 LIMIT 2;
--> ?column? int4
--> -9100
--> -9099
SELECT id::text FROM t ORDER BY 1 LIMIT 4;
--> id text
--> 1
--> 10
--> 100
--> 1000
SELECT a / 100, id FROM t ORDER BY 1, 2 LIMIT 4;
--> ?column? int4 | id int4
--> 0 | 1
--> 0 | 2
--> 0 | 3
--> 0 | 4
SELECT x.id, y.id FROM t x JOIN t y ON x.a = y.id ORDER BY y.id, x.id LIMIT 4;
--> id int4 | id int4
--> 143 | 1
--> 500 | 1
--> 643 | 1
--> 1000 | 1
SELECT x.id, y.id FROM t x LEFT JOIN t y ON x.a = y.id AND y.id = 5 ORDER BY y.id DESC, x.id LIMIT 4;
--> id int4 | id int4
--> 1 | NULL
--> 2 | NULL
--> 3 | NULL
--> 4 | NULL

-- A hint never changes an answer, even a wrong or unreadable one.
SELECT /*+ MergeJoin(x y) */ count(*), sum(x.id - y.id) FROM t x JOIN t y ON x.a = y.a;
--> count int8 | sum int8
--> 198882 | 0
SELECT /*+ MergeJoin(x y) */ count(*), count(x.id), count(y.id) FROM t x FULL JOIN t y ON x.a = y.id AND x.id > y.a;
--> count int8 | count int8 | count int8
--> 17720 | 9084 | 17405
SELECT /*+ MergeJoin(x y) */ count(*) FROM t x WHERE NOT EXISTS (SELECT 1 FROM t y WHERE y.a = x.id);
--> count int8
--> 8635
SELECT /*+ HashJoin(x y) Rows(x y #1) */ count(*), sum(x.id - y.id) FROM t x JOIN t y ON x.a = y.a;
--> count int8 | sum int8
--> 198882 | 0
SELECT /*+ Rows(x y #1000000000000000) */ count(*) FROM t x JOIN t y ON x.id = y.id;
--> count int8
--> 9084
SELECT /*+ Leading(z x y) */ count(*) FROM t x LEFT JOIN t y ON x.a = y.id JOIN t z ON z.id = x.id + 1;
--> count int8
--> 9067
SELECT /*+ Leading(nobody x) Nonsense( */ count(*) FROM t x;
--> count int8
--> 9084

-- A plan does not outlive the index that it relied on.
DROP INDEX by_s;
--> DROP INDEX
INSERT INTO t VALUES (0, 0, md5('77'));
--> INSERT 0 1
SELECT id FROM t WHERE s = md5('77');
--> id int4
--> 0
--> 77
SELECT count(*) FROM (SELECT DISTINCT s FROM t) d;
--> count int8
--> 7987
DROP INDEX by_s;
--> ERROR 42704
DROP INDEX IF EXISTS by_s;
--> DROP INDEX
ALTER TABLE t DROP a;
--> ALTER TABLE
DROP INDEX by_a;
--> ERROR 42704
