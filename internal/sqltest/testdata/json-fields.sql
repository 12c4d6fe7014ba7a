-- What a scan derives from stored documents gives the answers of the plain functions.
CREATE TABLE e (id int PRIMARY KEY, tenant int, doc jsonb, raw json);
--> CREATE TABLE
INSERT INTO e SELECT i, i % 7, d::jsonb, d::json FROM (
  SELECT i, CASE WHEN i % 50 = 0 THEN NULL WHEN i % 50 = 1 THEN '["k", 3]' WHEN i % 50 = 2 THEN '3' ELSE
    '{"k": "v' || i % 5 || '", "n": ' || CASE WHEN i % 7 = 3 THEN '"bad"' WHEN i % 7 = 4 THEN 'null' ELSE (i % 11)::text END || ', "p": ' || i % 3 || '.' || repeat('0', 1 + i % 2)
    || ', "u": {"name": "user number ' || i || '", "on": ' || (i % 4 = 0)::text || '}, "tags": ["t' || i % 3 || '", "t' || i % 4 || '"]}' END
  FROM generate_series(1, 5000) i) s(i, d);
--> INSERT 0 5000
SELECT doc ->> 'k', count(*) FROM e GROUP BY 1;
--> ?column? text | count int8
--> NULL | 300
--> v0 | 900
--> v1 | 900
--> v2 | 900
--> v3 | 1000
--> v4 | 1000
SELECT doc ->> 'p', count(*) FROM e GROUP BY 1;
--> ?column? text | count int8
--> 0.0 | 767
--> 0.00 | 800
--> 1.0 | 767
--> 1.00 | 800
--> 2.0 | 766
--> 2.00 | 800
--> NULL | 300
SELECT raw ->> 'k', count(*) FROM e WHERE raw -> 'u' ->> 'on' = 'true' GROUP BY 1;
--> ?column? text | count int8
--> v0 | 200
--> v1 | 250
--> v2 | 200
--> v3 | 250
--> v4 | 250
SELECT count(*), min(id) FROM e WHERE doc ->> 'k' = 'v1' AND doc ->> 'k' < 'v3';
--> count int8 | min int4
--> 900 | 6
SELECT count(*), min(id) FROM e WHERE doc ->> 'k' = 'v1' AND doc ->> 'n' < 'v3';
--> count int8 | min int4
--> 771 | 6
SELECT count(*), min(id) FROM e WHERE doc ->> 'n' = '2' AND doc ->> 'k' < 'v3';
--> count int8 | min int4
--> 176 | 35
SELECT count(*) FROM e WHERE doc ->> 'none' IS NULL;
--> count int8
--> 5000
SELECT count(*) FROM e WHERE doc ->> NULL::text IS NULL;
--> count int8
--> 5000
SELECT doc ->> 0, doc ->> '0', count(*) FROM e GROUP BY 1, 2;
--> ?column? text | ?column? text | count int8
--> 3 | NULL | 100
--> NULL | NULL | 4800
--> k | NULL | 100
SELECT doc ->> 1, doc ->> '1', count(*) FROM e GROUP BY 1, 2;
--> ?column? text | ?column? text | count int8
--> 3 | NULL | 100
--> NULL | NULL | 4900
SELECT id, doc #>> '{u,name}', doc['tags'][1], jsonb_extract_path_text(doc, 'tags', '0') FROM e WHERE id IN (1, 50, 77, 4999);
--> id int4 | ?column? text | doc jsonb | jsonb_extract_path_text text
--> 1 | NULL | NULL | NULL
--> 4999 | user number 4999 | "\"t3\"" | t1
--> 50 | NULL | NULL | NULL
--> 77 | user number 77 | "\"t1\"" | t2
SELECT id FROM e ORDER BY doc -> 'u' ->> 'name' DESC NULLS LAST LIMIT 3;
--> id int4
--> 999
--> 998
--> 997
SELECT id FROM e ORDER BY doc ? 'k' NULLS FIRST, id LIMIT 3;
--> id int4
--> 50
--> 100
--> 150
SELECT jsonb_typeof(doc -> 'n'), doc ? 'k', count(*) FROM e GROUP BY 1, 2;
--> jsonb_typeof text | ?column? bool | count int8
--> NULL | NULL | 100
--> NULL | f | 100
--> NULL | t | 100
--> null | t | 672
--> number | t | 3357
--> string | t | 671
SELECT count(*) FROM (SELECT doc -> 'p' FROM e GROUP BY 1) s;
--> count int8
--> 4

-- Containment.
SELECT count(*) FROM e WHERE doc @> '{"k": "v1"}';
--> count int8
--> 900
SELECT count(*) FROM e WHERE doc @> '{"k": "v2"}';
--> count int8
--> 900
SELECT count(*) FROM e WHERE doc @> '{"p": 1, "u": {"on": true}}';
--> count int8
--> 383
SELECT count(*) FROM e WHERE doc @> '{"p": 2.000, "u": {}}';
--> count int8
--> 1566
SELECT count(*) FROM e WHERE doc @> '{"k": {}}';
--> count int8
--> 0
SELECT count(*) FROM e WHERE doc @> '{"n": null}';
--> count int8
--> 672
SELECT count(*) FROM e WHERE doc @> '{"tags": ["t3"], "k": "v0"}';
--> count int8
--> 250
SELECT count(*) FROM e WHERE doc @> '{}';
--> count int8
--> 4700
SELECT count(*) FROM e WHERE doc @> '3';
--> count int8
--> 200
SELECT count(*) FROM e WHERE doc @> '["k"]';
--> count int8
--> 100
SELECT count(*) FROM e WHERE doc @> NULL;
--> count int8
--> 0
SELECT count(*) FROM e WHERE NOT doc @> '{"k": "v1"}';
--> count int8
--> 4000
SELECT count(*) FROM e WHERE doc -> 'tags' @> '"t3"';
--> count int8
--> 1200

-- A cast fails only for a live row that reaches it.
SELECT sum((doc ->> 'n')::int) FROM e;
--> ERROR 22P02
SELECT sum((doc ->> 'n')::int), avg((doc ->> 'p')::numeric), max((doc ->> 'p')::float8) FROM e WHERE tenant <> 3;
--> sum int8 | avg numeric | max float8
--> 16781 | 1.00000000000000000000 | 2
SELECT count(*) FROM e WHERE tenant = 2 AND (doc ->> 'n')::int > 5 AND (doc -> 'u' ->> 'on')::bool;
--> count int8
--> 73
SELECT sum(CASE WHEN jsonb_typeof(doc -> 'n') = 'number' THEN (doc ->> 'n')::int8 END), sum((doc -> 'p')::numeric) FROM e;
--> sum numeric | sum numeric
--> 16781 | 4699.00
SELECT count(CASE WHEN id < 0 THEN doc ->> (SELECT raw::text FROM e) END) FROM e;
--> count int8
--> 0
UPDATE e SET raw = '{"k": "\u0000"}' WHERE id = 9;
--> UPDATE 1
SELECT count(raw ->> 'k') FROM e;
--> ERROR 22P05
DELETE FROM e WHERE doc ->> 'n' = 'bad' OR id = 9;
--> DELETE 672
SELECT sum((doc ->> 'n')::int), count(raw ->> 'k') FROM e;
--> sum int8 | count int8
--> 16772 | 4028

-- Joins, subqueries, views and writes.
CREATE TABLE k (name text, weight int);
--> CREATE TABLE
INSERT INTO k VALUES ('v1', 1), ('v2', 10), ('v9', 100);
--> INSERT 0 3
SELECT name, count(id), max(doc ->> 'p') FROM k LEFT JOIN e ON doc ->> 'k' = name GROUP BY 1;
--> name text | count int8 | max text
--> v1 | 772 | 2.00
--> v2 | 772 | 2.00
--> v9 | 0 | NULL
SELECT name, count(*) FILTER (WHERE doc ->> 'p' IS NULL) FROM k FULL JOIN e ON doc ->> 'k' = name GROUP BY 1;
--> name text | count int8
--> NULL | 300
--> v1 | 0
--> v2 | 0
--> v9 | 1
SELECT name FROM k WHERE EXISTS (SELECT FROM e WHERE doc ->> 'k' = name AND doc @> '{"p": 0}');
--> name text
--> v1
--> v2
SELECT count(*) FROM e a JOIN e b ON (a.doc ->> 'n')::int = b.id WHERE b.doc ->> 'k' = 'v4';
--> count int8
--> 306
SELECT doc ->> name, count(*) FROM e, (VALUES ('k')) s(name) GROUP BY 1;
--> ?column? text | count int8
--> NULL | 300
--> v0 | 771
--> v1 | 772
--> v2 | 772
--> v3 | 857
--> v4 | 856
CREATE VIEW flat AS SELECT id, doc ->> 'k' AS k, (doc ->> 'n')::int AS n FROM e WHERE raw IS JSON OBJECT;
--> CREATE VIEW
SELECT k, sum(n) FROM flat GROUP BY k;
--> k text | sum int8
--> v0 | 3210
--> v1 | 3218
--> v2 | 3222
--> v3 | 3566
--> v4 | 3556
WITH w AS MATERIALIZED (SELECT doc, doc ->> 'k' AS k FROM e) SELECT count(*) FROM w WHERE k = doc ->> 'k';
--> count int8
--> 4028
UPDATE e SET doc = jsonb_set(doc, '{k}', '"new"') WHERE doc ->> 'k' = 'v0' AND id < 1000;
--> UPDATE 154
SELECT doc ->> 'k', count(*) FROM e GROUP BY 1;
--> ?column? text | count int8
--> NULL | 300
--> new | 154
--> v0 | 617
--> v1 | 772
--> v2 | 772
--> v3 | 857
--> v4 | 856

-- A column that is added, and another that takes its place.
BEGIN;
--> BEGIN
ALTER TABLE e ADD more jsonb DEFAULT '{"a": 1}';
--> ALTER TABLE
SELECT more ->> 'a', count(*) FROM e GROUP BY 1;
--> ?column? text | count int8
--> 1 | 4328
ROLLBACK;
--> ROLLBACK
ALTER TABLE e ADD more jsonb DEFAULT '{"a": 2}';
--> ALTER TABLE
SELECT more ->> 'a', count(*) FROM e GROUP BY 1;
--> ?column? text | count int8
--> 2 | 4328
