-- A replaced row moves to its new place in the sort order.
CREATE TABLE orders (tenant int, id bigint, placed_at timestamptz NOT NULL, status text, total numeric(12, 2), PRIMARY KEY (tenant, id))
  /*terrace*/ WITH (sort_key = 'tenant, placed_at', upsert = true);
--> CREATE TABLE
INSERT INTO orders VALUES (1, 1, '2024-01-03', 'new', 10), (1, 2, '2024-01-02', 'new', 20), (2, 1, '2024-01-01', 'new', 30);
--> INSERT 0 3
INSERT INTO orders VALUES (1, 1, '2024-01-01', 'paid', NULL), (2, 2, '2024-01-05', NULL, 5)
  /*postgres ON CONFLICT (tenant, id) DO UPDATE SET placed_at = excluded.placed_at, status = excluded.status, total = excluded.total*/;
--> INSERT 0 2
SELECT * FROM orders ORDER BY tenant, placed_at;
--> tenant int4 | id int8 | placed_at timestamptz | status text | total numeric
--> 1 | 1 | 2024-01-01 00:00:00+00 | paid | NULL
--> 1 | 2 | 2024-01-02 00:00:00+00 | new | 20.00
--> 2 | 1 | 2024-01-01 00:00:00+00 | new | 30.00
--> 2 | 2 | 2024-01-05 00:00:00+00 | NULL | 5.00
SELECT id FROM orders WHERE tenant = 1 AND placed_at >= '2024-01-02';
--> id int8
--> 2
SELECT * FROM orders WHERE tenant = 1 AND id = 1;
--> tenant int4 | id int8 | placed_at timestamptz | status text | total numeric
--> 1 | 1 | 2024-01-01 00:00:00+00 | paid | NULL
INSERT INTO orders VALUES (1, 1, '2030-01-01', 'lost', 0) ON CONFLICT DO NOTHING;
--> INSERT 0 0
INSERT INTO orders VALUES (1, 2, '2030-01-01', 'lost', 1) ON CONFLICT (tenant, id) DO UPDATE SET total = orders.total + excluded.total;
--> INSERT 0 1
SELECT * FROM orders ORDER BY tenant, placed_at DESC;
--> tenant int4 | id int8 | placed_at timestamptz | status text | total numeric
--> 1 | 2 | 2024-01-02 00:00:00+00 | new | 21.00
--> 1 | 1 | 2024-01-01 00:00:00+00 | paid | NULL
--> 2 | 2 | 2024-01-05 00:00:00+00 | NULL | 5.00
--> 2 | 1 | 2024-01-01 00:00:00+00 | new | 30.00

-- Every row is replaced, a third at a time.
INSERT INTO orders SELECT 3 + g % 5, g, timestamptz '2024-01-01' + g * interval '1 minute', 'new', g / 100.0 FROM generate_series(1, 30000) g;
--> INSERT 0 30000
INSERT INTO orders SELECT tenant, id, placed_at - interval '10 days', 'paid', total + 1 FROM orders WHERE tenant > 2 AND id % 3 = 0
  /*postgres ON CONFLICT (tenant, id) DO UPDATE SET placed_at = excluded.placed_at, status = excluded.status, total = excluded.total*/;
--> INSERT 0 10000
SELECT status, count(*), sum(total), min(placed_at), max(placed_at) FROM orders WHERE tenant = 4 GROUP BY status;
--> status text | count int8 | sum numeric | min timestamptz | max timestamptz
--> new | 4000 | 599940.00 | 2024-01-01 00:01:00+00 | 2024-01-21 19:56:00+00
--> paid | 2000 | 301970.00 | 2023-12-22 00:06:00+00 | 2024-01-11 19:51:00+00
CHECKPOINT;
--> CHECKPOINT
INSERT INTO orders SELECT tenant, id, placed_at, 'sent', NULL FROM orders WHERE tenant > 2 AND id % 3 = 1
  /*postgres ON CONFLICT (tenant, id) DO UPDATE SET status = excluded.status, total = excluded.total*/;
--> INSERT 0 10000
INSERT INTO orders SELECT tenant, id, placed_at + interval '1 year', 'void', 0 FROM orders WHERE tenant > 2 AND id % 3 = 2
  /*postgres ON CONFLICT (tenant, id) DO UPDATE SET placed_at = excluded.placed_at, status = excluded.status, total = excluded.total*/;
--> INSERT 0 10000
SELECT status, count(*), sum(total), min(placed_at), max(placed_at) FROM orders WHERE tenant = 4 GROUP BY status;
--> status text | count int8 | sum numeric | min timestamptz | max timestamptz
--> paid | 2000 | 301970.00 | 2023-12-22 00:06:00+00 | 2024-01-11 19:51:00+00
--> sent | 2000 | NULL | 2024-01-01 00:01:00+00 | 2024-01-21 19:46:00+00
--> void | 2000 | 0.00 | 2025-01-01 00:11:00+00 | 2025-01-21 19:56:00+00
SELECT count(*) FROM orders WHERE status = 'new';
--> count int8
--> 2
SELECT id, status FROM orders WHERE tenant = 5 AND status = 'sent' ORDER BY placed_at DESC LIMIT 5 OFFSET 20;
--> id int8 | status text
--> 29692 | sent
--> 29677 | sent
--> 29662 | sent
--> 29647 | sent
--> 29632 | sent
SELECT * FROM orders WHERE tenant = 5 AND id = 29997;
--> tenant int4 | id int8 | placed_at timestamptz | status text | total numeric
--> 5 | 29997 | 2024-01-11 19:57:00+00 | paid | 300.97
SELECT * FROM orders ORDER BY tenant, placed_at, id;
--> tenant int4 | id int8 | placed_at timestamptz | status text | total numeric
--> 1 | 1 | 2024-01-01 00:00:00+00 | paid | NULL
--> 1 | 2 | 2024-01-02 00:00:00+00 | new | 21.00
--> 2 | 1 | 2024-01-01 00:00:00+00 | new | 30.00
--> ... 30004 rows, digest d2316ea5d41eddcd

-- Within a statement the last row wins, and a column left out takes its default.
/*terrace*/ CREATE TABLE latest (k text PRIMARY KEY, v int, w int DEFAULT 7) WITH (upsert = true);
--> CREATE TABLE
/*terrace*/ INSERT INTO latest VALUES ('a', 1, 1), ('b', 2, 2);
--> INSERT 0 2
/*terrace*/ INSERT INTO latest (k, v) VALUES ('a', 3), ('c', 4), ('a', 5);
--> INSERT 0 3
/*terrace*/ INSERT INTO latest SELECT 'n' || g % 2, g, 0 FROM generate_series(1, 50000) g;
--> INSERT 0 50000
/*terrace*/ COPY latest FROM STDIN (FORMAT csv);
b,8,8
b,9,
\.
--> COPY 2
/*terrace*/ SELECT * FROM latest;
--> k text | v int4 | w int4
--> a | 5 | 7
--> b | 9 | NULL
--> c | 4 | 7
--> n0 | 50000 | 0
--> n1 | 49999 | 0

-- A sort key may hold NULLs and repeats, and needs no primary key.
CREATE TABLE log (level text, n int) /*terrace*/ WITH (sort_key = 'level, n');
--> CREATE TABLE
INSERT INTO log VALUES ('warn', 2), (NULL, 1), ('info', NULL), ('warn', 2), ('info', -1), (NULL, NULL), ('', 0);
--> INSERT 0 7
INSERT INTO log VALUES ('warn', NULL), ('info', 5), (NULL, 0);
--> INSERT 0 3
SELECT * FROM log ORDER BY level, n;
--> level text | n int4
--> "" | 0
--> info | -1
--> info | 5
--> info | NULL
--> warn | 2
--> warn | 2
--> warn | NULL
--> NULL | 0
--> NULL | 1
--> NULL | NULL
SELECT * FROM log ORDER BY level NULLS FIRST, n DESC;
--> level text | n int4
--> NULL | NULL
--> NULL | 1
--> NULL | 0
--> "" | 0
--> info | NULL
--> info | 5
--> info | -1
--> warn | NULL
--> warn | 2
--> warn | 2
SELECT * FROM log WHERE level > 'info';
--> level text | n int4
--> warn | 2
--> warn | 2
--> warn | NULL
SELECT * FROM log WHERE level = 'info' AND n >= -1;
--> level text | n int4
--> info | -1
--> info | 5
SELECT * FROM log WHERE level = 'warn' AND n < 3;
--> level text | n int4
--> warn | 2
--> warn | 2
SELECT * FROM log WHERE level IS NULL AND n > 0;
--> level text | n int4
--> NULL | 1
SELECT * FROM log WHERE level = NULL;
--> level text | n int4

/*terrace*/ CREATE TABLE bad (a int) WITH (sort_key = 'b');
--> ERROR 42703
/*terrace*/ CREATE TABLE bad (a int PRIMARY KEY) WITH (upsert = 'perhaps');
--> ERROR 22023
