-- Guards against a correlated count over no rows giving NULL, or losing the outer row.
CREATE TABLE hive (id integer PRIMARY KEY, field integer);
--> CREATE TABLE
CREATE TABLE bloom (id integer PRIMARY KEY, field integer, stems integer);
--> CREATE TABLE
INSERT INTO hive VALUES (1, 100), (2, 200), (3, 300), (4, NULL), (5, 100);
--> INSERT 0 5
INSERT INTO bloom VALUES (1, 100, 6), (2, 100, 9), (3, 200, NULL), (4, NULL, 4);
--> INSERT 0 4
CHECKPOINT;
--> CHECKPOINT
SELECT 'value' AS step, h.id AS id,
  (SELECT count(*) AS n FROM bloom b WHERE b.field = h.field) AS n,
  (SELECT count(b.stems) + 10 AS n FROM bloom b WHERE b.field = h.field) AS counted_plus,
  (SELECT sum(b.stems) AS s FROM bloom b WHERE b.field = h.field) AS stems
  FROM hive h ORDER BY h.id;
--> step text | id int4 | n int8 | counted_plus int8 | stems int8
--> value | 1 | 2 | 12 | 15
--> value | 2 | 1 | 10 | NULL
--> value | 3 | 0 | 10 | NULL
--> value | 4 | 0 | 10 | NULL
--> value | 5 | 2 | 12 | 15
SELECT 'filter' AS step, h.id AS id FROM hive h
  WHERE (SELECT count(*) AS n FROM bloom b WHERE b.field = h.field) = 0 ORDER BY h.id;
--> step text | id int4
--> filter | 3
--> filter | 4
SELECT 'group and having' AS step, h.id AS id,
  (SELECT count(*) AS n FROM bloom b WHERE b.field = h.field GROUP BY b.field) AS grouped,
  (SELECT count(*) AS n FROM bloom b WHERE b.field = h.field HAVING count(*) < 2) AS few
  FROM hive h ORDER BY h.id;
--> step text | id int4 | grouped int8 | few int8
--> group and having | 1 | 2 | NULL
--> group and having | 2 | 1 | 1
--> group and having | 3 | NULL | 0
--> group and having | 4 | NULL | 0
--> group and having | 5 | 2 | NULL

-- The same with more rows than a vector holds.
INSERT INTO hive SELECT g, nullif(g % 3000, 7) FROM generate_series(10, 5000) g;
--> INSERT 0 4991
INSERT INTO bloom SELECT g, g * 2, nullif(g % 5, 0) FROM generate_series(10, 300) g;
--> INSERT 0 291
SELECT id, (SELECT count(*) FROM bloom b WHERE b.field = h.field), (SELECT count(stems) + 10 FROM bloom b WHERE b.field = h.field) FROM hive h;
--> id int4 | count int8 | ?column? int8
--> 1 | 3 | 12
--> 10 | 0 | 10
--> 100 | 3 | 12
--> ... 4996 rows, digest cabe98475feea3a2
SELECT count(*) FROM hive h WHERE (SELECT count(*) FROM bloom b WHERE b.field = h.field) = 0;
--> count int8
--> 4410
