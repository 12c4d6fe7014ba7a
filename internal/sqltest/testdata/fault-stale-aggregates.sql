-- Guards against count, min, max and sum being answered from summaries that predate an upsert.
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
INSERT INTO gauge VALUES (3, 50000) ON CONFLICT (id) DO UPDATE SET depth = excluded.depth;
--> INSERT 0 1
SELECT id FROM gauge WHERE depth > 10000;
--> id int4
--> 3
INSERT INTO gauge SELECT id, NULL FROM gauge ON CONFLICT (id) DO UPDATE SET depth = excluded.depth;
--> INSERT 0 6000
SELECT count(*), count(depth), min(depth), max(depth), sum(depth), max(id) FROM gauge;
--> count int8 | count int8 | min int4 | max int4 | sum int8 | max int4
--> 6000 | 0 | NULL | NULL | NULL | 6000
VACUUM;
--> VACUUM
SELECT count(*), count(depth), min(depth), max(depth), sum(depth), max(id) FROM gauge;
--> count int8 | count int8 | min int4 | max int4 | sum int8 | max int4
--> 6000 | 0 | NULL | NULL | NULL | 6000
