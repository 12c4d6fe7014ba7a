-- GROUPING SETS, ROLLUP, CUBE and GROUPING.
CREATE TABLE sales (id int PRIMARY KEY, region text, shop int, amount numeric(8,2), f float8);
--> CREATE TABLE
INSERT INTO sales VALUES (1, 'north', 1, 10, 1), (2, 'north', 1, 2.50, 2), (3, 'north', 2, NULL, 4), (4, 'south', 1, 7, NULL), (5, NULL, 3, 1, 8), (6, 'south', NULL, 7, 16);
--> INSERT 0 6

SELECT region, shop, grouping(region, shop), count(*), sum(amount), avg(amount), min(id), avg(f) FROM sales GROUP BY ROLLUP (region, shop);
--> region text | shop int4 | grouping int4 | count int8 | sum numeric | avg numeric | min int4 | avg float8
--> NULL | 3 | 0 | 1 | 1.00 | 1.00000000000000000000 | 5 | 8
--> NULL | NULL | 1 | 1 | 1.00 | 1.00000000000000000000 | 5 | 8
--> NULL | NULL | 3 | 6 | 27.50 | 5.5000000000000000 | 1 | 6.2
--> north | 1 | 0 | 2 | 12.50 | 6.2500000000000000 | 1 | 1.5
--> north | 2 | 0 | 1 | NULL | NULL | 3 | 4
--> north | NULL | 1 | 3 | 12.50 | 6.2500000000000000 | 1 | 2.3333333333333335
--> south | 1 | 0 | 1 | 7.00 | 7.0000000000000000 | 4 | NULL
--> south | NULL | 0 | 1 | 7.00 | 7.0000000000000000 | 6 | 16
--> south | NULL | 1 | 2 | 14.00 | 7.0000000000000000 | 4 | 16
SELECT region, shop, grouping(shop, region), count(amount), max(amount), stddev(id) FROM sales GROUP BY CUBE (region, shop);
--> region text | shop int4 | grouping int4 | count int8 | max numeric | stddev numeric
--> NULL | 1 | 1 | 3 | 10.00 | 1.5275252316519467
--> NULL | 2 | 1 | 0 | NULL | NULL
--> NULL | 3 | 0 | 1 | 1.00 | NULL
--> NULL | 3 | 1 | 1 | 1.00 | NULL
--> NULL | NULL | 1 | 1 | 7.00 | NULL
--> NULL | NULL | 2 | 1 | 1.00 | NULL
--> NULL | NULL | 3 | 5 | 10.00 | 1.8708286933869707
--> north | 1 | 0 | 2 | 10.00 | 0.70710678118654752440
--> north | 2 | 0 | 0 | NULL | NULL
--> north | NULL | 2 | 2 | 10.00 | 1.00000000000000000000
--> south | 1 | 0 | 1 | 7.00 | NULL
--> south | NULL | 0 | 1 | 7.00 | NULL
--> south | NULL | 2 | 2 | 7.00 | 1.4142135623730950
SELECT region, shop, sum(id) FROM sales GROUP BY GROUPING SETS (region, shop, (), ());
--> region text | shop int4 | sum int8
--> NULL | 1 | 7
--> NULL | 2 | 3
--> NULL | 3 | 5
--> NULL | NULL | 21
--> NULL | NULL | 21
--> NULL | NULL | 5
--> NULL | NULL | 6
--> north | NULL | 6
--> south | NULL | 10
SELECT region, shop, id > 3, count(*) FROM sales GROUP BY region, ROLLUP ((shop, id > 3));
--> region text | shop int4 | ?column? bool | count int8
--> NULL | 3 | t | 1
--> NULL | NULL | NULL | 1
--> north | 1 | f | 2
--> north | 2 | f | 1
--> north | NULL | NULL | 3
--> south | 1 | t | 1
--> south | NULL | NULL | 2
--> south | NULL | t | 1
SELECT region, shop, count(*) FROM sales WHERE id < 3 GROUP BY GROUPING SETS (ROLLUP (region), GROUPING SETS (CUBE (shop), (region, shop)));
--> region text | shop int4 | count int8
--> NULL | 1 | 2
--> NULL | NULL | 2
--> NULL | NULL | 2
--> north | 1 | 2
--> north | NULL | 2
SELECT region, shop, count(*) FROM sales WHERE id < 3 GROUP BY ROLLUP (region, shop), ROLLUP (region);
--> region text | shop int4 | count int8
--> NULL | NULL | 2
--> north | 1 | 2
--> north | 1 | 2
--> north | NULL | 2
--> north | NULL | 2
--> north | NULL | 2
SELECT region, shop, count(*) FROM sales WHERE id < 3 GROUP BY DISTINCT ROLLUP (region, shop), ROLLUP (region);
--> region text | shop int4 | count int8
--> NULL | NULL | 2
--> north | 1 | 2
--> north | NULL | 2
SELECT region, shop FROM sales GROUP BY ROLLUP (1, 2) ORDER BY grouping(region, shop), 1, 2 LIMIT 7;
--> region text | shop int4
--> north | 1
--> north | 2
--> south | 1
--> south | NULL
--> NULL | 3
--> north | NULL
--> south | NULL
SELECT region AS r, grouping(region) FROM sales GROUP BY r;
--> r text | grouping int4
--> NULL | 0
--> north | 0
--> south | 0
SELECT id, region, grouping(id) FROM sales WHERE id < 3 GROUP BY ROLLUP (id, region);
--> id int4 | region text | grouping int4
--> 1 | NULL | 0
--> 1 | north | 0
--> 2 | NULL | 0
--> 2 | north | 0
--> NULL | NULL | 1
SELECT id, region, shop FROM sales WHERE id < 3 GROUP BY id, ROLLUP (shop);
--> id int4 | region text | shop int4
--> 1 | north | 1
--> 1 | north | NULL
--> 2 | north | 1
--> 2 | north | NULL
SELECT shop + 1, shop, 'all', count(*) FROM sales GROUP BY GROUPING SETS (shop + 1, shop, 3);
--> ?column? int4 | shop int4 | ?column? text | count int8
--> 2 | NULL | NULL | 3
--> 3 | NULL | NULL | 1
--> 4 | NULL | NULL | 1
--> NULL | 1 | NULL | 3
--> NULL | 2 | NULL | 1
--> NULL | 3 | NULL | 1
--> NULL | NULL | NULL | 1
--> NULL | NULL | NULL | 1
--> NULL | NULL | all | 6

-- The empty set yields a row even of no rows.
SELECT region, count(*), sum(id), array_agg(id) FROM sales WHERE id < 0 GROUP BY ROLLUP (region);
--> region text | count int8 | sum int8 | array_agg _int4
--> NULL | 0 | NULL | NULL
SELECT region, count(*), count(DISTINCT shop) FROM sales WHERE id < 0 GROUP BY CUBE (region, shop);
--> region text | count int8 | count int8
--> NULL | 0 | 0
SELECT count(*) FROM sales WHERE id < 0 GROUP BY GROUPING SETS ((), ());
--> count int8
--> 0
--> 0
SELECT 1 FROM sales GROUP BY GROUPING SETS ((), ());
--> ?column? int4
--> 1
--> 1
SELECT 1 FROM sales GROUP BY ();
--> ?column? int4
--> 1

-- Aggregates that cannot be merged.
SELECT region, count(DISTINCT shop), sum(DISTINCT amount) FILTER (WHERE id > 1), count(DISTINCT region), sum(id) FROM sales GROUP BY ROLLUP (region);
--> region text | count int8 | sum numeric | count int8 | sum int8
--> NULL | 1 | 1.00 | 0 | 5
--> NULL | 3 | 10.50 | 2 | 21
--> north | 2 | 2.50 | 1 | 6
--> south | 1 | 7.00 | 1 | 10
SELECT region, string_agg(id::text, ',' ORDER BY id), percentile_cont(0.5) WITHIN GROUP (ORDER BY id), count(region) FROM sales GROUP BY CUBE (region);
--> region text | string_agg text | percentile_cont float8 | count int8
--> NULL | 1,2,3,4,5,6 | 3.5 | 5
--> NULL | 5 | 5 | 0
--> north | 1,2,3 | 2 | 3
--> south | 4,6 | 5 | 2
SELECT region, array_agg(id) FROM (SELECT * FROM sales ORDER BY id DESC) s WHERE region = 'north' GROUP BY ROLLUP (region);
--> region text | array_agg _int4
--> NULL | {3,2,1}
--> north | {3,2,1}

-- Among other clauses.
SELECT region, sum(amount) FROM sales GROUP BY ROLLUP (region) HAVING region IS NULL;
--> region text | sum numeric
--> NULL | 1.00
--> NULL | 27.50
SELECT * FROM (SELECT region, shop, sum(id) FROM sales GROUP BY region, ROLLUP (shop)) s WHERE region = 'north' AND shop IS DISTINCT FROM 1;
--> region text | shop int4 | sum int8
--> north | 2 | 3
--> north | NULL | 6
SELECT region, shop, rank() OVER (PARTITION BY grouping(region) + grouping(shop) ORDER BY sum(id) DESC) FROM sales GROUP BY ROLLUP (region, shop);
--> region text | shop int4 | rank int8
--> NULL | 3 | 2
--> NULL | NULL | 1
--> NULL | NULL | 3
--> north | 1 | 4
--> north | 2 | 4
--> north | NULL | 2
--> south | 1 | 3
--> south | NULL | 1
--> south | NULL | 1
SELECT region, (SELECT count(*) FROM sales s WHERE s.region = sales.region), (SELECT grouping(sales.region)) FROM sales GROUP BY ROLLUP (region);
--> region text | count int8 | grouping int4
--> NULL | 0 | 0
--> NULL | 0 | 1
--> north | 3 | 0
--> south | 2 | 0
SELECT id, (SELECT sum(c) FROM (SELECT count(*) AS c FROM sales s WHERE s.id < o.id GROUP BY ROLLUP (s.region, o.shop)) g) FROM sales o;
--> id int4 | sum numeric
--> 1 | 0
--> 2 | 3
--> 3 | 6
--> 4 | 9
--> 5 | 12
--> 6 | 15
SELECT a, b, count(*) FROM (SELECT shop AS a, shop AS b FROM sales WHERE shop > 1) s GROUP BY CUBE (a, b);
--> a int4 | b int4 | count int8
--> 2 | 2 | 1
--> 2 | NULL | 1
--> 3 | 3 | 1
--> 3 | NULL | 1
--> NULL | 2 | 1
--> NULL | 3 | 1
--> NULL | NULL | 2
SELECT DISTINCT region, grouping(region) FROM sales GROUP BY CUBE (region, shop) ORDER BY grouping(region), region;
--> region text | grouping int4
--> north | 0
--> south | 0
--> NULL | 0
--> NULL | 1
SELECT x, count(*) FROM (VALUES (ARRAY[1.5]), (ARRAY[2.5]), (ARRAY[1.5])) v (x) GROUP BY ROLLUP (x);
--> x _numeric | count int8
--> NULL | 3
--> {1.5} | 2
--> {2.5} | 1
SELECT count(*), sum(c) FROM (SELECT count(*) AS c FROM sales GROUP BY CUBE (id, region, shop, amount, f, id + 1, id + 2, id + 3)) s;
--> count int8 | sum numeric
--> 1523 | 1536
WITH RECURSIVE r (n) AS (SELECT 1 UNION SELECT n + 1 FROM r WHERE n < 3 GROUP BY ROLLUP (n)) SELECT * FROM r;
--> n int4
--> 1
--> 2
--> 3
--> NULL

-- @positions
SELECT id, region FROM sales GROUP BY ROLLUP (id);
--> ERROR 42803 at 12
SELECT grouping(shop) FROM sales GROUP BY region;
--> ERROR 42803 at 17
SELECT grouping(shop) FROM sales;
--> ERROR 42803 at 17
SELECT region FROM sales WHERE grouping(region) = 0 GROUP BY region;
--> ERROR 42803 at 32
SELECT sum(grouping(region)) FROM sales GROUP BY region;
--> ERROR 42803 at 12
SELECT 1 FROM sales GROUP BY ROLLUP (count(*));
--> ERROR 42803 at 38
SELECT 1 FROM sales GROUP BY ROLLUP ();
--> ERROR 42601 at 38
SELECT 1 FROM sales GROUP BY CUBE (id, id, id, id, id, id, id, id, id, id, id, id, id);
--> ERROR 54011 at 30
SELECT 1 FROM sales GROUP BY CUBE (id, id, id, id, id, id, id), CUBE (id, id, id, id, id, id);
--> ERROR 54001
