CREATE TABLE sale (id int PRIMARY KEY, shop text, day date, qty int, price numeric(8, 2), weight float8);
--> CREATE TABLE

-- No rows.
SELECT count(*), count(qty), sum(qty), avg(qty), min(shop), max(day), sum(price), avg(weight), count(DISTINCT qty), sum(DISTINCT price) FROM sale;
--> count int8 | count int8 | sum int8 | avg numeric | min text | max date | sum numeric | avg float8 | count int8 | sum numeric
--> 0 | 0 | NULL | NULL | NULL | NULL | NULL | NULL | 0 | NULL
SELECT shop, count(*) FROM sale GROUP BY shop;
--> shop text | count int8
SELECT count(*) FROM sale GROUP BY 1 + 1;
--> count int8
SELECT count(*) FROM sale GROUP BY ();
--> count int8
--> 0
SELECT count(*), sum(1), max('x'), count(NULL);
--> count int8 | sum int8 | max text | count int8
--> 1 | 1 | x | 0

INSERT INTO sale VALUES (1, 'north', '2024-01-01', 1, 9.99, 0.5), (2, 'north', '2024-01-01', 3, 9.99, 1.25), (3, 'north', '2024-01-02', 3, NULL, NULL),
  (4, 'south', '2024-01-01', NULL, NULL, NULL), (5, NULL, NULL, -4, 100, 8), (6, NULL, '2024-02-01', 0, 0.01, -2), (7, '', '2024-02-01', 7, 5, 0.5);
--> INSERT 0 7
SELECT count(*), count(qty), sum(qty), avg(qty), min(shop), max(day), sum(price), avg(price), sum(weight), avg(weight) FROM sale;
--> count int8 | count int8 | sum int8 | avg numeric | min text | max date | sum numeric | avg numeric | sum float8 | avg float8
--> 7 | 6 | 10 | 1.6666666666666667 | "" | 2024-02-01 | 124.99 | 24.9980000000000000 | 8.25 | 1.65
SELECT shop, count(*), count(qty), sum(qty), avg(qty), min(qty), max(price), avg(price), sum(weight), min(day) FROM sale GROUP BY shop;
--> shop text | count int8 | count int8 | sum int8 | avg numeric | min int4 | max numeric | avg numeric | sum float8 | min date
--> "" | 1 | 1 | 7 | 7.0000000000000000 | 7 | 5.00 | 5.0000000000000000 | 0.5 | 2024-02-01
--> NULL | 2 | 2 | -4 | -2.0000000000000000 | -4 | 100.00 | 50.0050000000000000 | 6 | 2024-02-01
--> north | 3 | 3 | 7 | 2.3333333333333333 | 1 | 9.99 | 9.9900000000000000 | 1.75 | 2024-01-01
--> south | 1 | 0 | NULL | NULL | NULL | NULL | NULL | NULL | 2024-01-01
SELECT count(DISTINCT qty), sum(DISTINCT qty), avg(DISTINCT price), count(DISTINCT shop), min(DISTINCT day), sum(DISTINCT weight), count(*) FROM sale;
--> count int8 | sum int8 | avg numeric | count int8 | min date | sum float8 | count int8
--> 5 | 7 | 28.7500000000000000 | 3 | 2024-01-01 | 7.75 | 7
SELECT shop, count(DISTINCT qty), count(DISTINCT day), sum(DISTINCT price), sum(price), count(ALL qty) FROM sale GROUP BY shop;
--> shop text | count int8 | count int8 | sum numeric | sum numeric | count int8
--> "" | 1 | 1 | 5.00 | 5.00 | 1
--> NULL | 2 | 1 | 100.01 | 100.01 | 2
--> north | 2 | 2 | 9.99 | 19.98 | 3
--> south | 0 | 1 | NULL | NULL | 0
SELECT shop, count(DISTINCT price) FROM sale GROUP BY shop;
--> shop text | count int8
--> "" | 1
--> NULL | 2
--> north | 1
--> south | 0
SELECT shop, count(*) FILTER (WHERE qty > 1), sum(price) FILTER (WHERE qty < 2), count(DISTINCT day) FILTER (WHERE id <> 3) FROM sale GROUP BY shop;
--> shop text | count int8 | sum numeric | count int8
--> "" | 1 | NULL | 1
--> NULL | 0 | 100.01 | 1
--> north | 2 | 9.99 | 1
--> south | 0 | NULL | 1
SELECT sum(12 / qty) FILTER (WHERE qty <> 0) FROM sale;
--> sum int8
--> 18
SELECT count(*), sum(qty), min(id) FROM sale WHERE false;
--> count int8 | sum int8 | min int4
--> 0 | NULL | NULL
SELECT count(*), sum(qty), min(id) FROM sale WHERE id = 99;
--> count int8 | sum int8 | min int4
--> 0 | NULL | NULL
SELECT sum(qty + 1), sum(qty) + 1, sum(2), count(1), sum(qty * price) / sum(qty), max(qty) - min(qty) FROM sale;
--> sum int8 | ?column? int8 | sum int8 | count int8 | ?column? numeric | ?column? int4
--> 16 | 11 | 14 | 7 | -32.5040000000000000 | 11

-- Grouping.
SELECT shop, day, sum(qty) FROM sale GROUP BY shop, day ORDER BY shop, day;
--> shop text | day date | sum int8
--> "" | 2024-02-01 | 7
--> north | 2024-01-01 | 4
--> north | 2024-01-02 | 3
--> south | 2024-01-01 | NULL
--> NULL | 2024-02-01 | 0
--> NULL | NULL | -4
SELECT qty, count(*) FROM sale GROUP BY qty;
--> qty int4 | count int8
--> -4 | 1
--> 0 | 1
--> 1 | 1
--> 3 | 2
--> 7 | 1
--> NULL | 1
SELECT qty % 2 AS odd, count(*) FROM sale GROUP BY odd;
--> odd int4 | count int8
--> 0 | 2
--> 1 | 4
--> NULL | 1
SELECT qty % 2 + 10, count(*) FROM sale GROUP BY qty % 2;
--> ?column? int4 | count int8
--> 10 | 2
--> 11 | 4
--> NULL | 1
SELECT date_trunc('month', day), sum(price) FROM sale GROUP BY 1 ORDER BY 2 DESC;
--> date_trunc timestamptz | sum numeric
--> NULL | 100.00
--> 2024-01-01 00:00:00+00 | 19.98
--> 2024-02-01 00:00:00+00 | 5.01
SELECT qty > 0 AS qty, count(*) FROM sale GROUP BY qty;
--> qty bool | count int8
--> NULL | 1
--> f | 1
--> f | 1
--> t | 1
--> t | 1
--> t | 2
SELECT count(*) FROM sale GROUP BY shop, shop, sale.shop;
--> count int8
--> 1
--> 1
--> 2
--> 3
SELECT shop FROM sale GROUP BY shop ORDER BY sum(id), shop;
--> shop text
--> south
--> north
--> ""
--> NULL
SELECT id, shop, sum(qty) FROM sale GROUP BY id;
--> id int4 | shop text | sum int8
--> 1 | north | 1
--> 2 | north | 3
--> 3 | north | 3
--> 4 | south | NULL
--> 5 | NULL | -4
--> 6 | NULL | 0
--> 7 | "" | 7
SELECT DISTINCT count(*) FROM sale GROUP BY shop;
--> count int8
--> 1
--> 2
--> 3
SELECT max(n), avg(n) FROM (SELECT count(*) AS n FROM sale GROUP BY day) s;
--> max int8 | avg numeric
--> 3 | 1.7500000000000000
SELECT shop, count(*) FROM sale WHERE shop = 'west' GROUP BY shop;
--> shop text | count int8

-- HAVING.
SELECT shop FROM sale GROUP BY shop HAVING count(*) > 1;
--> shop text
--> NULL
--> north
SELECT shop, sum(qty) FROM sale GROUP BY shop HAVING shop <> '' AND sum(qty) IS NULL OR min(id) = 5;
--> shop text | sum int8
--> NULL | -4
--> south | NULL
SELECT count(*) FROM sale HAVING count(*) > 100;
--> count int8
SELECT count(*) FROM sale HAVING false;
--> count int8
SELECT 1 FROM sale HAVING true;
--> ?column? int4
--> 1
SELECT 1 FROM sale WHERE false HAVING 1 = 1;
--> ?column? int4
--> 1
SELECT * FROM (SELECT count(*) AS n FROM sale) s WHERE false;
--> n int8
SELECT shop FROM sale GROUP BY shop HAVING sum(qty) > (SELECT avg(qty) FROM sale);
--> shop text
--> ""
--> north

SELECT shop, count(*) FROM sale;
--> ERROR 42803
SELECT qty FROM sale GROUP BY qty + 1;
--> ERROR 42803
SELECT shop FROM sale GROUP BY shop HAVING qty > 0;
--> ERROR 42803
SELECT shop FROM sale GROUP BY shop ORDER BY qty;
--> ERROR 42803
SELECT shop, (SELECT qty) FROM sale GROUP BY shop;
--> ERROR 42803
SELECT id FROM sale WHERE count(*) > 1;
--> ERROR 42803
SELECT sum(count(*)) FROM sale;
--> ERROR 42803
SELECT count(*) FROM sale GROUP BY 1;
--> ERROR 42803
SELECT shop FROM sale GROUP BY 2;
--> ERROR 42P10
SELECT sum(shop) FROM sale;
--> ERROR 42883
SELECT sum(*) FROM sale;
--> ERROR 42883
SELECT count(id, qty) FROM sale;
--> ERROR 42883
SELECT abs(DISTINCT qty) FROM sale;
--> ERROR 42809
