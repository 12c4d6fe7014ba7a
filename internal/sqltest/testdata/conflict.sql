CREATE TABLE stock (shop int, sku text, n int NOT NULL DEFAULT 0, note varchar(5), PRIMARY KEY (shop, sku));
--> CREATE TABLE
INSERT INTO stock VALUES (1, 'a', 10, 'first'), (1, 'b', 20, NULL), (2, 'a', 30, NULL);
--> INSERT 0 3
INSERT INTO stock VALUES (1, 'a', 99), (3, 'a', 1), (3, 'a', 2) ON CONFLICT DO NOTHING;
--> INSERT 0 1
INSERT INTO stock VALUES (1, 'a', 99) ON CONFLICT (sku, shop) DO NOTHING;
--> INSERT 0 0
INSERT INTO stock VALUES (1, 'a', 99) ON CONFLICT ON CONSTRAINT stock_pkey DO NOTHING;
--> INSERT 0 0
INSERT INTO stock VALUES (1, 'a', 5), (4, 'a', 5) ON CONFLICT (shop, sku) DO UPDATE SET n = stock.n + excluded.n;
--> INSERT 0 2
INSERT INTO stock AS s VALUES (1, 'b', 5), (2, 'a', 50) ON CONFLICT (shop, sku) DO UPDATE SET n = excluded.n, note = s.n WHERE excluded.n > s.n;
--> INSERT 0 1
INSERT INTO stock VALUES (1, 'b', 5) ON CONFLICT (shop, sku) DO UPDATE SET n = 0 WHERE stock.note = 'x';
--> INSERT 0 0
INSERT INTO stock VALUES (3, 'a', 5) ON CONFLICT (shop, sku) DO UPDATE SET n = DEFAULT;
--> INSERT 0 1
INSERT INTO stock VALUES (4, 'a', 5) ON CONFLICT (shop, sku) DO UPDATE SET (n, note) = (7.6, 'pair');
--> INSERT 0 1
SELECT * FROM stock ORDER BY shop, sku;
--> shop int4 | sku text | n int4 | note varchar
--> 1 | a | 15 | first
--> 1 | b | 20 | NULL
--> 2 | a | 50 | 30
--> 3 | a | 0 | NULL
--> 4 | a | 8 | pair

INSERT INTO stock VALUES (1, 'a', 1), (1, 'a', 2) ON CONFLICT (shop, sku) DO UPDATE SET n = excluded.n;
--> ERROR 21000
INSERT INTO stock VALUES (9, 'a', 1), (9, 'a', 2) ON CONFLICT (shop, sku) DO UPDATE SET n = excluded.n;
--> ERROR 21000
INSERT INTO stock VALUES (9, 'a', 1), (1, 'a', 2) ON CONFLICT (shop, sku) DO UPDATE SET n = NULL;
--> ERROR 23502
INSERT INTO stock VALUES (9, 'a', 1), (1, 'a', 0) ON CONFLICT (shop, sku) DO UPDATE SET n = 1 / excluded.n;
--> ERROR 22012
INSERT INTO stock VALUES (1, 'a', 1) ON CONFLICT (shop, sku) DO UPDATE SET note = stock.note || '!';
--> ERROR 22001
INSERT INTO stock VALUES (1, 'a', NULL) ON CONFLICT DO NOTHING;
--> ERROR 23502
INSERT INTO stock VALUES (1, 'a', 1) ON CONFLICT (shop) DO NOTHING;
--> ERROR 42P10
INSERT INTO stock VALUES (1, 'a', 1) ON CONFLICT (nope) DO NOTHING;
--> ERROR 42703
INSERT INTO stock VALUES (1, 'a', 1) ON CONFLICT ON CONSTRAINT nope DO NOTHING;
--> ERROR 42704
INSERT INTO stock VALUES (1, 'a', 1) ON CONFLICT DO UPDATE SET n = 1;
--> ERROR 42601
INSERT INTO stock VALUES (1, 'a', 1) ON CONFLICT (shop, sku) DO UPDATE SET n = n + 1;
--> ERROR 42702
INSERT INTO stock VALUES (1, 'a', 1) ON CONFLICT (shop, sku) DO UPDATE SET nope = 1;
--> ERROR 42703
INSERT INTO stock VALUES (1, 'a', 1) ON CONFLICT (shop, sku) DO UPDATE SET n = 1, n = 2;
--> ERROR 42601
SELECT * FROM stock ORDER BY shop, sku;
--> shop int4 | sku text | n int4 | note varchar
--> 1 | a | 15 | first
--> 1 | b | 20 | NULL
--> 2 | a | 50 | 30
--> 3 | a | 0 | NULL
--> 4 | a | 8 | pair

CREATE TABLE heap (a int);
--> CREATE TABLE
INSERT INTO heap VALUES (1), (1) ON CONFLICT DO NOTHING;
--> INSERT 0 2
INSERT INTO heap VALUES (1) ON CONFLICT (a) DO NOTHING;
--> ERROR 42P10

-- Many conflicts in one statement.
CREATE TABLE tally (k int PRIMARY KEY, hits int, last text);
--> CREATE TABLE
INSERT INTO tally SELECT g, 1, 'one' FROM generate_series(1, 9000, 2) g;
--> INSERT 0 4500
INSERT INTO tally SELECT g, 1, 'two' FROM generate_series(9000, 1, -3) g ON CONFLICT (k) DO UPDATE SET hits = tally.hits + 1, last = excluded.last;
--> INSERT 0 3000
INSERT INTO tally SELECT g % 7000, 0, 'three' FROM generate_series(1, 20000) g ON CONFLICT DO NOTHING;
--> INSERT 0 2334
INSERT INTO tally SELECT k, hits, last FROM tally ON CONFLICT (k) DO UPDATE SET hits = tally.hits + excluded.hits WHERE tally.k % 5 = 0;
--> INSERT 0 1667
SELECT hits, last, count(*), sum(k) FROM tally GROUP BY hits, last;
--> hits int4 | last text | count int8 | sum int8
--> 0 | three | 2334 | 8164334
--> 1 | one | 2400 | 10800000
--> 1 | two | 1200 | 5400000
--> 2 | one | 600 | 2700000
--> 2 | two | 1500 | 6754500
--> 4 | two | 300 | 1350000
