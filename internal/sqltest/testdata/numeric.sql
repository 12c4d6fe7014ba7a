-- The scale belongs to the value.
SELECT 1.0, 1.50, .5, 5., 1e3, 1.5e-3, 0.000, -0.0, 1.230e1, 00012.30;
--> ?column? numeric | ?column? numeric | ?column? numeric | ?column? numeric | ?column? numeric | ?column? numeric | ?column? numeric | ?column? numeric | ?column? numeric | ?column? numeric
--> 1.0 | 1.50 | 0.5 | 5 | 1000 | 0.0015 | 0.000 | 0.0 | 12.30 | 12.30
SELECT ' 1.20 '::numeric, '-1e2'::numeric, 'NaN'::numeric, 'Infinity'::numeric, '-inf'::decimal;
--> numeric numeric | numeric numeric | numeric numeric | numeric numeric | numeric numeric
--> 1.20 | -100 | NaN | Infinity | -Infinity
SELECT '1.2.3'::numeric;
--> ERROR 22P02
SELECT ''::numeric;
--> ERROR 22P02
SELECT 1.5 + 1.25, 1.50 - 1.5, 1.5 * 1.25, 1.10 * 10, 7.5 % 2, -7.5 % 2, 7 % 2.50;
--> ?column? numeric | ?column? numeric | ?column? numeric | ?column? numeric | ?column? numeric | ?column? numeric | ?column? numeric
--> 2.75 | 0.00 | 1.875 | 11.00 | 1.5 | -1.5 | 2.00
SELECT 1 / 3.0, 10 / 4.0, 1.0 / 7, 100000 / 3.0, 0.001 / 3, 2.0 / 3, 1e20 / 3, 0 / 3.0, 1.000000000000000000000 / 3, 9999 / 9999.0, 10000 / 9999.0;
--> ?column? numeric | ?column? numeric | ?column? numeric | ?column? numeric | ?column? numeric | ?column? numeric | ?column? numeric | ?column? numeric | ?column? numeric | ?column? numeric | ?column? numeric
--> 0.33333333333333333333 | 2.5000000000000000 | 0.14285714285714285714 | 33333.333333333333 | 0.00033333333333333333 | 0.66666666666666666667 | 33333333333333333333 | 0.00000000000000000000 | 0.333333333333333333333 | 1.00000000000000000000 | 1.0001000100010001
SELECT 1.0 / 0;
--> ERROR 22012
SELECT 1.0 % 0;
--> ERROR 22012
SELECT 1.005::numeric(5, 2), (-1.005)::numeric(5, 2), 1::numeric(5, 2), 0.5::numeric(1), 0.004::numeric(2, 2), 1250::numeric(3, -2), 0.001234::numeric(2, 4);
--> numeric numeric | numeric numeric | numeric numeric | numeric numeric | numeric numeric | numeric numeric | numeric numeric
--> 1.01 | -1.01 | 1.00 | 1 | 0.00 | 1300 | 0.0012
SELECT 999.995::numeric(5, 2);
--> ERROR 22003
SELECT 1::numeric(2, 2);
--> ERROR 22003
SELECT 'Infinity'::numeric(5, 2);
--> ERROR 22003
SELECT 1::numeric(0);
--> ERROR 22023
SELECT 1::numeric(1001);
--> ERROR 22023
SELECT round(1.25, 1), round(-1.25, 1), round(2.5), round(1234.5, -2), round(1.2, 3), trunc(1.29, 1), trunc(-1.9), floor(-1.1), ceil(1.1), abs(-1.10), sign(-0.2);
--> round numeric | round numeric | round numeric | round numeric | round numeric | trunc numeric | trunc numeric | floor numeric | ceil numeric | abs numeric | sign numeric
--> 1.3 | -1.3 | 3 | 1200 | 1.200 | 1.2 | -1 | -2 | 2 | 1.10 | -1

CREATE TABLE m (id int PRIMARY KEY, price numeric(12, 2), wide numeric(38, 10), free numeric);
--> CREATE TABLE
INSERT INTO m VALUES (1, 19.99, 0.0000000001, 1.5), (2, -0.01, 9999999999999999999999999999.9999999999, 1.500),
  (3, 9999999999.99, -12345678901234567890.5, 100), (4, NULL, NULL, NULL), (5, 0, 0, 0.00), (6, 5, 5, -7.125);
--> INSERT 0 6
SELECT * FROM m ORDER BY wide;
--> id int4 | price numeric | wide numeric | free numeric
--> 3 | 9999999999.99 | -12345678901234567890.5000000000 | 100
--> 5 | 0.00 | 0.0000000000 | 0.00
--> 1 | 19.99 | 0.0000000001 | 1.5
--> 6 | 5.00 | 5.0000000000 | -7.125
--> 2 | -0.01 | 9999999999999999999999999999.9999999999 | 1.500
--> 4 | NULL | NULL | NULL
SELECT id, price + wide, price - free, price * free, wide * wide, -price FROM m;
--> id int4 | ?column? numeric | ?column? numeric | ?column? numeric | ?column? numeric | ?column? numeric
--> 1 | 19.9900000001 | 18.49 | 29.985 | 0.00000000000000000001 | -19.99
--> 2 | 9999999999999999999999999999.9899999999 | -1.510 | -0.01500 | 99999999999999999999999999999999999998000000000000000000.00000000000000000001 | 0.01
--> 3 | -12345678891234567890.5100000000 | 9999999899.99 | 999999999999.00 | 152415787532388367514250878776253619990.25000000000000000000 | -9999999999.99
--> 4 | NULL | NULL | NULL | NULL | NULL
--> 5 | 0.0000000000 | 0.00 | 0.0000 | 0.00000000000000000000 | 0.00
--> 6 | 10.0000000000 | 12.125 | -35.62500 | 25.00000000000000000000 | -5.00
SELECT id, price * price * price * price * price FROM m;
--> id int4 | ?column? numeric
--> 1 | 3192007.9960009999
--> 2 | -0.0000000001
--> 3 | 99999999999500000000000999999999999000000000000499.9999999999
--> 4 | NULL
--> 5 | 0.0000000000
--> 6 | 3125.0000000000
SELECT id, price / 3, wide / 7, free / 0.3, price % 3, 1 - price, price * 2, price + 0.5::float8 FROM m;
--> id int4 | ?column? numeric | ?column? numeric | ?column? numeric | ?column? numeric | ?column? numeric | ?column? numeric | ?column? float8
--> 1 | 6.6633333333333333 | 0.0000000000142857142857142857 | 5.0000000000000000 | 1.99 | -18.99 | 39.98 | 20.49
--> 2 | -0.00333333333333333333 | 1428571428571428571428571428.5714285714 | 5.0000000000000000 | -0.01 | 1.01 | -0.02 | 0.49
--> 3 | 3333333333.33000000 | -1763668414462081127.2142857143 | 333.3333333333333333 | 0.99 | -9999999998.99 | 19999999999.98 | 10000000000.49
--> 4 | NULL | NULL | NULL | NULL | NULL | NULL | NULL
--> 5 | 0.00000000000000000000 | 0.00000000000000000000 | 0.0000000000000000 | 0.00 | 1.00 | 0.00 | 0.5
--> 6 | 1.6666666666666667 | 0.71428571428571428571 | -23.7500000000000000 | 2.00 | -4.00 | 10.00 | 5.5
SELECT id, CASE WHEN price > 1 THEN price ELSE 0 END, coalesce(price, 0), coalesce(free, price, 1.234), greatest(price, 1.5) FROM m;
--> id int4 | case numeric | coalesce numeric | coalesce numeric | greatest numeric
--> 1 | 19.99 | 19.99 | 1.5 | 19.99
--> 2 | 0 | -0.01 | 1.500 | 1.5
--> 3 | 9999999999.99 | 9999999999.99 | 100 | 9999999999.99
--> 4 | 0 | 0 | 1.234 | 1.5
--> 5 | 0 | 0.00 | 0.00 | 1.5
--> 6 | 5.00 | 5.00 | -7.125 | 5.00
SELECT id, price::int8, price::float8, price::text, free::numeric(5, 1), wide::numeric(30, 0), round(price, 1) FROM m;
--> id int4 | price int8 | price float8 | price text | free numeric | wide numeric | round numeric
--> 1 | 20 | 19.99 | 19.99 | 1.5 | 0 | 20.0
--> 2 | 0 | -0.01 | -0.01 | 1.5 | 10000000000000000000000000000 | 0.0
--> 3 | 10000000000 | 9999999999.99 | 9999999999.99 | 100.0 | -12345678901234567891 | 10000000000.0
--> 4 | NULL | NULL | NULL | NULL | NULL | NULL
--> 5 | 0 | 0 | 0.00 | 0.0 | 0 | 0.0
--> 6 | 5 | 5 | 5.00 | -7.1 | 5 | 5.0
SELECT sum(price), avg(price), min(price), max(price), sum(wide), avg(wide), sum(free), avg(free), min(free), max(free) FROM m;
--> sum numeric | avg numeric | min numeric | max numeric | sum numeric | avg numeric | sum numeric | avg numeric | min numeric | max numeric
--> 10000000024.97 | 2000000004.99400000 | -0.01 | 9999999999.99 | 9999999987654321098765432114.5000000000 | 1999999997530864219753086422.9000000000 | 95.875 | 19.1750000000000000 | -7.125 | 100
SELECT sum(CASE WHEN id > 100 THEN price ELSE 0 END), sum(CASE WHEN id = 1 THEN price ELSE 0 END) FROM m;
--> sum numeric | sum numeric
--> 0 | 19.99
SELECT id % 2, sum(free), sum(price / 7), sum(price) / sum(free) FROM m GROUP BY 1;
--> ?column? int4 | sum numeric | sum numeric | ?column? numeric
--> 0 | -5.625 | 0.71285714285714285714 | -0.88711111111111111111
--> 1 | 101.50 | 1428571431.42571428571428570000 | 98522167.684532019704
SELECT count(DISTINCT free), count(DISTINCT price) FROM m;
--> count int8 | count int8
--> 4 | 5
SELECT count(*) FROM m GROUP BY free;
--> count int8
--> 1
--> 1
--> 1
--> 1
--> 2
SELECT id FROM m ORDER BY free DESC, id;
--> id int4
--> 4
--> 3
--> 1
--> 2
--> 5
--> 6
SELECT id FROM m WHERE price = 19.990;
--> id int4
--> 1
SELECT id FROM m WHERE price = 19.991;
--> id int4
SELECT id FROM m WHERE price > 19.989;
--> id int4
--> 1
--> 3
SELECT id FROM m WHERE price >= 19.991;
--> id int4
--> 3
SELECT id FROM m WHERE price < -0.005;
--> id int4
--> 2
SELECT id FROM m WHERE price <= -0.015;
--> id int4
SELECT id FROM m WHERE price <> 5.001;
--> id int4
--> 1
--> 2
--> 3
--> 5
--> 6
SELECT id FROM m WHERE price < 1e40 AND wide > -1e60;
--> id int4
--> 1
--> 2
--> 3
--> 5
--> 6
SELECT id FROM m WHERE price < 'NaN';
--> id int4
--> 1
--> 2
--> 3
--> 5
--> 6
SELECT id FROM m WHERE price IN (5, 0.0, 19.994);
--> id int4
--> 5
--> 6
SELECT id FROM m WHERE free = 1.50;
--> id int4
--> 1
--> 2
SELECT a.id, b.id FROM m a JOIN m b ON a.price = b.wide;
--> id int4 | id int4
--> 5 | 5
--> 6 | 6
SELECT a.id, b.id FROM m a JOIN m b ON a.free = b.free;
--> id int4 | id int4
--> 1 | 1
--> 1 | 2
--> 2 | 1
--> 2 | 2
--> 3 | 3
--> 5 | 5
--> 6 | 6
SELECT a.id, b.id FROM m a JOIN m b ON a.price = b.id;
--> id int4 | id int4
--> 6 | 5
SELECT price FROM m UNION ALL SELECT wide FROM m UNION ALL SELECT id FROM m;
--> price numeric
--> -0.01
--> -12345678901234567890.5000000000
--> 0.00
--> 0.0000000000
--> 0.0000000001
--> 1
--> 19.99
--> 2
--> 3
--> 4
--> 5
--> 5.00
--> 5.0000000000
--> 6
--> 9999999999.99
--> 9999999999999999999999999999.9999999999
--> NULL
--> NULL
INSERT INTO m (id, price) VALUES (7, 9999999999.995);
--> ERROR 22003

-- Values that fit no fixed width.
INSERT INTO m VALUES (7, 'NaN', 'NaN', 'NaN'), (8, 1, 1, 1e50), (9, 2, 2, 1e-50), (10, 3, 3, '-Infinity');
--> INSERT 0 4
SELECT * FROM m ORDER BY free, id;
--> id int4 | price numeric | wide numeric | free numeric
--> 10 | 3.00 | 3.0000000000 | -Infinity
--> 6 | 5.00 | 5.0000000000 | -7.125
--> 5 | 0.00 | 0.0000000000 | 0.00
--> 9 | 2.00 | 2.0000000000 | 0.00000000000000000000000000000000000000000000000001
--> 1 | 19.99 | 0.0000000001 | 1.5
--> 2 | -0.01 | 9999999999999999999999999999.9999999999 | 1.500
--> 3 | 9999999999.99 | -12345678901234567890.5000000000 | 100
--> 8 | 1.00 | 1.0000000000 | 100000000000000000000000000000000000000000000000000
--> 7 | NaN | NaN | NaN
--> 4 | NULL | NULL | NULL
SELECT id, price + 1, free * 2, free > 1, free - free FROM m;
--> id int4 | ?column? numeric | ?column? numeric | ?column? bool | ?column? numeric
--> 1 | 20.99 | 3.0 | t | 0.0
--> 10 | 4.00 | -Infinity | f | NaN
--> 2 | 0.99 | 3.000 | t | 0.000
--> 3 | 10000000000.99 | 200 | t | 0
--> 4 | NULL | NULL | NULL | NULL
--> 5 | 1.00 | 0.00 | f | 0.00
--> 6 | 6.00 | -14.250 | f | 0.000
--> 7 | NaN | NaN | t | NaN
--> 8 | 2.00 | 200000000000000000000000000000000000000000000000000 | t | 0
--> 9 | 3.00 | 0.00000000000000000000000000000000000000000000000002 | f | 0.00000000000000000000000000000000000000000000000000
SELECT id FROM m WHERE price > 100;
--> id int4
--> 3
--> 7
SELECT id FROM m WHERE free = 1e50;
--> id int4
--> 8
SELECT sum(price), max(price), min(price), min(free), max(free) FROM m;
--> sum numeric | max numeric | min numeric | min numeric | max numeric
--> NaN | NaN | -0.01 | -Infinity | NaN
SELECT sum(free), avg(free) FROM m WHERE id NOT IN (7, 10);
--> sum numeric | avg numeric
--> 100000000000000000000000000000000000000000000000095.87500000000000000000000000000000000000000000000001 | 14285714285714285714285714285714285714285714285727.98214285714285714285714285714285714285714285714286
SELECT a.id, b.id FROM m a JOIN m b ON a.free = b.price;
--> id int4 | id int4
--> 5 | 5
--> 7 | 7

-- Keys are equal by value.
CREATE TABLE k (v numeric PRIMARY KEY);
--> CREATE TABLE
INSERT INTO k VALUES (1.0), (2.50), (1e40);
--> INSERT 0 3
INSERT INTO k VALUES (1.00);
--> ERROR 23505
INSERT INTO k VALUES (2.5), (3) ON CONFLICT DO NOTHING;
--> INSERT 0 1
SELECT v FROM k ORDER BY v;
--> v numeric
--> 1.0
--> 2.50
--> 3
--> 10000000000000000000000000000000000000000
SELECT v FROM k WHERE v = 1;
--> v numeric
--> 1.0
