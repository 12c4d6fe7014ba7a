-- Guards against a partial upsert blanking columns it did not set, or ignoring an explicit NULL.
CREATE TABLE plant (sku integer PRIMARY KEY, kind text, height integer, bed text DEFAULT 'nursery');
--> CREATE TABLE
INSERT INTO plant VALUES (10, 'sage', 30, 'south'), (20, 'mint', 25, 'north'), (30, 'dill', 60, 'east'), (40, 'rue', NULL, NULL);
--> INSERT 0 4
CHECKPOINT;
--> CHECKPOINT
INSERT INTO plant (sku) VALUES (10) ON CONFLICT (sku) DO UPDATE SET sku = excluded.sku;
--> INSERT 0 1
INSERT INTO plant (sku, height) VALUES (20, NULL), (50, 5) ON CONFLICT (sku) DO UPDATE SET height = excluded.height;
--> INSERT 0 2
INSERT INTO plant (sku, kind, height) VALUES (30, NULL, 65), (40, NULL, 12)
  ON CONFLICT (sku) DO UPDATE SET kind = coalesce(excluded.kind, plant.kind), height = excluded.height;
--> INSERT 0 2
SELECT 'fresh' AS step, sku AS sku, kind AS kind, height AS height, bed AS bed FROM plant ORDER BY sku;
--> step text | sku int4 | kind text | height int4 | bed text
--> fresh | 10 | sage | 30 | south
--> fresh | 20 | mint | NULL | north
--> fresh | 30 | dill | 65 | east
--> fresh | 40 | rue | 12 | NULL
--> fresh | 50 | NULL | 5 | nursery
CHECKPOINT;
--> CHECKPOINT
INSERT INTO plant (sku, height) VALUES (20, 99), (30, 99)
  ON CONFLICT (sku) DO UPDATE SET height = excluded.height WHERE plant.height < excluded.height;
--> INSERT 0 1
CHECKPOINT;
--> CHECKPOINT
VACUUM;
--> VACUUM
SELECT 'compacted' AS step, sku AS sku, kind AS kind, height AS height, bed AS bed FROM plant ORDER BY sku;
--> step text | sku int4 | kind text | height int4 | bed text
--> compacted | 10 | sage | 30 | south
--> compacted | 20 | mint | NULL | north
--> compacted | 30 | dill | 99 | east
--> compacted | 40 | rue | 12 | NULL
--> compacted | 50 | NULL | 5 | nursery
SELECT 'no height' AS step, sku AS sku FROM plant WHERE height IS NULL ORDER BY sku;
--> step text | sku int4
--> no height | 20

-- The same with more rows than a vector holds.
INSERT INTO plant SELECT g, 'kind ' || g % 7, nullif(g % 9, 0), 'bed ' || g FROM generate_series(100, 9000) g;
--> INSERT 0 8901
INSERT INTO plant (sku, height) SELECT g, nullif(g % 4, 0) FROM generate_series(12000, 100, -3) g ON CONFLICT (sku) DO UPDATE SET height = excluded.height;
--> INSERT 0 3967
SELECT * FROM plant ORDER BY sku;
--> sku int4 | kind text | height int4 | bed text
--> 10 | sage | 30 | south
--> 20 | mint | NULL | north
--> 30 | dill | 99 | east
--> ... 9906 rows, digest 799c9d9bce814aff
