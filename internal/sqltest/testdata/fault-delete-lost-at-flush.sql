-- Guards against a flush or compaction dropping a delete while an older file still holds the row.
CREATE TABLE beacon (id integer PRIMARY KEY, pulse integer NOT NULL);
--> CREATE TABLE
INSERT INTO beacon VALUES (1, 100), (2, 200), (3, 300), (4, 400), (5, 500);
--> INSERT 0 5
CHECKPOINT;
--> CHECKPOINT
INSERT INTO beacon VALUES (2, 201), (6, 600) ON CONFLICT (id) DO UPDATE SET pulse = excluded.pulse;
--> INSERT 0 2
DELETE FROM beacon WHERE id IN (2, 6);
--> DELETE 2
SELECT 'fresh' AS step, id AS id, pulse AS pulse FROM beacon ORDER BY id;
--> step text | id int4 | pulse int4
--> fresh | 1 | 100
--> fresh | 3 | 300
--> fresh | 4 | 400
--> fresh | 5 | 500
CHECKPOINT;
--> CHECKPOINT
SELECT 'flushed' AS step, id AS id, pulse AS pulse FROM beacon ORDER BY id;
--> step text | id int4 | pulse int4
--> flushed | 1 | 100
--> flushed | 3 | 300
--> flushed | 4 | 400
--> flushed | 5 | 500
UPDATE beacon SET pulse = 401 WHERE id = 4;
--> UPDATE 1
CHECKPOINT;
--> CHECKPOINT
DELETE FROM beacon WHERE id = 4;
--> DELETE 1
CHECKPOINT;
--> CHECKPOINT
DELETE FROM beacon WHERE id = 5;
--> DELETE 1
VACUUM;
--> VACUUM
SELECT 'compacted' AS step, id AS id, pulse AS pulse FROM beacon ORDER BY id;
--> step text | id int4 | pulse int4
--> compacted | 1 | 100
--> compacted | 3 | 300
CHECKPOINT;
--> CHECKPOINT
VACUUM;
--> VACUUM
SELECT 'compacted twice' AS step, id AS id, pulse AS pulse FROM beacon ORDER BY id;
--> step text | id int4 | pulse int4
--> compacted twice | 1 | 100
--> compacted twice | 3 | 300
SELECT 'deleted keys' AS step, count(*) AS n FROM beacon WHERE id IN (2, 4, 5, 6) ORDER BY n;
--> step text | n int8
--> deleted keys | 0

-- The same with more rows than a vector holds.
DROP TABLE beacon;
--> DROP TABLE
CREATE TABLE beacon (id integer PRIMARY KEY, pulse integer NOT NULL);
--> CREATE TABLE
INSERT INTO beacon SELECT g, 0 FROM generate_series(1, 9000) g;
--> INSERT 0 9000
CHECKPOINT;
--> CHECKPOINT
INSERT INTO beacon SELECT g, 1 FROM generate_series(2, 10000, 2) g ON CONFLICT (id) DO UPDATE SET pulse = excluded.pulse;
--> INSERT 0 5000
INSERT INTO beacon SELECT g, 2 FROM generate_series(4, 10000, 4) g ON CONFLICT (id) DO UPDATE SET pulse = excluded.pulse;
--> INSERT 0 2500
SELECT pulse, count(*), sum(id) FROM beacon GROUP BY pulse;
--> pulse int4 | count int8 | sum int8
--> 0 | 4500 | 20250000
--> 1 | 2500 | 12500000
--> 2 | 2500 | 12505000
CHECKPOINT;
--> CHECKPOINT
SELECT pulse, count(*), sum(id) FROM beacon GROUP BY pulse;
--> pulse int4 | count int8 | sum int8
--> 0 | 4500 | 20250000
--> 1 | 2500 | 12500000
--> 2 | 2500 | 12505000
INSERT INTO beacon SELECT g, 3 FROM generate_series(3, 10000, 3) g ON CONFLICT (id) DO UPDATE SET pulse = excluded.pulse;
--> INSERT 0 3333
CHECKPOINT;
--> CHECKPOINT
DELETE FROM beacon WHERE id % 5 = 0;
--> DELETE 1933
INSERT INTO beacon VALUES (12, 4) ON CONFLICT (id) DO UPDATE SET pulse = excluded.pulse;
--> INSERT 0 1
VACUUM;
--> VACUUM
SELECT pulse, count(*), sum(id) FROM beacon GROUP BY pulse;
--> pulse int4 | count int8 | sum int8
--> 0 | 2400 | 10800000
--> 1 | 1334 | 6673336
--> 2 | 1333 | 6663328
--> 3 | 2666 | 13336656
--> 4 | 1 | 12
VACUUM;
--> VACUUM
SELECT * FROM beacon WHERE id <= 12;
--> id int4 | pulse int4
--> 1 | 0
--> 11 | 0
--> 12 | 4
--> 2 | 1
--> 3 | 3
--> 4 | 2
--> 6 | 3
--> 7 | 0
--> 8 | 2
--> 9 | 3
INSERT INTO beacon VALUES (12, 5);
--> ERROR 23505
