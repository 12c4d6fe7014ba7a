CREATE TABLE m (id int PRIMARY KEY, g text, s int2, i int, b int8, n numeric, p numeric(12, 2), r real, f float8, ok bool, span interval);
--> CREATE TABLE
SELECT var_pop(i), stddev(f), corr(f, i), regr_count(f, i), bool_and(ok), bit_or(i), any_value(g), avg(span), sum(r) FROM m;
--> var_pop numeric | stddev float8 | corr float8 | regr_count int8 | bool_and bool | bit_or int4 | any_value text | avg interval | sum float4
--> NULL | NULL | NULL | 0 | NULL | NULL | NULL | NULL | NULL
INSERT INTO m VALUES (1, 'a', 1, 10, 9223372036854775807, 1.5, 10.25, 0.5, 1, true, '1 day'),
  (2, 'a', 3, 12, -9223372036854775808, 2.250, 99999.99, 1.5, 3, true, '1 mon 2 hours'), (3, 'a', 7, -6, 5, -1e-20, 0, 4, 8, NULL, NULL),
  (4, 'b', 6, 7, 7, 1e30, 3.10, 2, 2, false, '-3 min'), (5, 'c', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL),
  (6, NULL, 4, 4, 4, 4.00, 4, 4, 4, true, '4 s'), (7, NULL, 4, 4, 4, 4, 4, 4, 6, false, '1 s');
--> INSERT 0 7
SELECT g, var_pop(s), var_samp(i), variance(b), stddev_pop(n), stddev_samp(p), stddev(b), stddev(n) FROM m GROUP BY g;
--> g text | var_pop numeric | var_samp numeric | variance numeric | stddev_pop numeric | stddev_samp numeric | stddev numeric | stddev numeric
--> NULL | 0 | 0 | 0 | 0 | 0 | 0 | 0
--> a | 6.2222222222222222 | 97.3333333333333333 | 85070591730234615856620279821087277066 | 0.9354143466934853464003915371110110651838 | 57732.06245281 | 9223372036854775808 | 1.1456439237389600016524672456879019317778
--> b | 0 | NULL | NULL | 0 | NULL | NULL | NULL
--> c | NULL | NULL | NULL | NULL | NULL | NULL | NULL
SELECT var_pop(s), var_samp(i), variance(b), stddev_pop(n), stddev_samp(p), stddev(b), stddev(DISTINCT i), variance(i) FILTER (WHERE ok) FROM m;
--> var_pop numeric | var_samp numeric | variance numeric | stddev_pop numeric | stddev_samp numeric | stddev numeric | stddev numeric | variance numeric
--> 3.8055555555555556 | 40.1666666666666667 | 34028236692093846342648111928434910832 | 372677996249964949401528944787.6702459489156423041614397142249071723051 | 40823.08187968 | 5833372668713515885 | 7.0569115057509401 | 17.3333333333333333
SELECT g, var_pop(f), var_samp(r), stddev_pop(r), stddev(f) FROM m GROUP BY g;
--> g text | var_pop float8 | var_samp float8 | stddev_pop float8 | stddev float8
--> NULL | 1 | 0 | 0 | 1.4142135623730951
--> a | 8.666666666666666 | 3.25 | 1.4719601443879744 | 3.605551275463989
--> b | 0 | NULL | 0 | NULL
--> c | NULL | NULL | NULL | NULL
SELECT g, regr_count(f, i), regr_avgx(f, s)::numeric(20, 9), regr_avgy(f, s), regr_sxx(f, s)::numeric(20, 9), regr_syy(f, s)::numeric(20, 9), regr_sxy(f, s)::numeric(20, 9) FROM m GROUP BY g;
--> g text | regr_count int8 | regr_avgx numeric | regr_avgy float8 | regr_sxx numeric | regr_syy numeric | regr_sxy numeric
--> NULL | 2 | 4.000000000 | 5 | 0.000000000 | 2.000000000 | 0.000000000
--> a | 3 | 3.666666667 | 4 | 18.666666667 | 26.000000000 | 22.000000000
--> b | 1 | 6.000000000 | 2 | 0.000000000 | 0.000000000 | 0.000000000
--> c | 0 | NULL | NULL | NULL | NULL | NULL
SELECT g, corr(f, s)::numeric(20, 9), covar_pop(f, s)::numeric(20, 9), covar_samp(f, s)::numeric(20, 9), regr_slope(f, s)::numeric(20, 9),
  regr_intercept(f, s)::numeric(20, 9), regr_r2(f, s)::numeric(20, 9), regr_r2(s, f)::numeric(20, 9) FROM m GROUP BY g;
--> g text | corr numeric | covar_pop numeric | covar_samp numeric | regr_slope numeric | regr_intercept numeric | regr_r2 numeric | regr_r2 numeric
--> NULL | NULL | 0.000000000 | 0.000000000 | NULL | NULL | NULL | 1.000000000
--> a | 0.998625429 | 7.333333333 | 11.000000000 | 1.178571429 | -0.321428571 | 0.997252747 | 0.997252747
--> b | NULL | 0.000000000 | NULL | NULL | NULL | NULL | NULL
--> c | NULL | NULL | NULL | NULL | NULL | NULL | NULL
SELECT regr_count(DISTINCT s, i), regr_count(s, i) FILTER (WHERE id > 5), covar_pop(DISTINCT s, i)::numeric(20, 9) FROM m;
--> regr_count int8 | regr_count int8 | covar_pop numeric
--> 5 | 2 | -10.280000000
SELECT g, bool_and(ok), every(ok), bool_or(ok), bit_and(s), bit_or(i), bit_xor(b), bit_xor(DISTINCT i), sum(span), avg(span), sum(r), avg(r) FROM m GROUP BY g;
--> g text | bool_and bool | every bool | bool_or bool | bit_and int2 | bit_or int4 | bit_xor int8 | bit_xor int4 | sum interval | avg interval | sum float4 | avg float8
--> NULL | f | f | t | 4 | 4 | 0 | 4 | 00:00:05 | 00:00:02.5 | 8 | 4
--> a | t | t | t | 1 | -2 | -6 | -4 | 1 mon 1 day 02:00:00 | 15 days 13:00:00 | 6 | 2
--> b | f | f | f | 6 | 7 | 7 | 7 | -00:03:00 | -00:03:00 | 2 | 2
--> c | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL
SELECT bit_and(s), bit_or(i), bit_xor(b), bool_or(NOT ok) FILTER (WHERE id < 4) FROM m;
--> bit_and int2 | bit_or int4 | bit_xor int8 | bool_or bool
--> 0 | -1 | -3 | f
SELECT g, any_value(s), any_value(g), any_value(p) FROM m WHERE id > 3 GROUP BY g;
--> g text | any_value int2 | any_value text | any_value numeric
--> NULL | 4 | NULL | 4.00
--> b | 6 | b | 3.10
--> c | NULL | c | NULL
SELECT any_value(i ORDER BY id DESC), any_value(g ORDER BY id DESC), sum(i ORDER BY id), count(DISTINCT i ORDER BY i) FROM m;
--> any_value int4 | any_value text | sum int8 | count int8
--> 4 | c | 31 | 5

-- Values that are not finite.
SELECT var_pop(x), stddev(x), covar_pop(x, 1), regr_syy(x, 1), regr_sxx(x, 1), regr_avgy(x, 1) FROM (VALUES (1::float8), ('Infinity'), (2)) v (x);
--> var_pop float8 | stddev float8 | covar_pop float8 | regr_syy float8 | regr_sxx float8 | regr_avgy float8
--> NaN | NaN | NaN | NaN | 0 | Infinity
SELECT var_pop(x), var_samp(x), stddev_pop(x) FROM (VALUES ('NaN'::numeric)) v (x);
--> var_pop numeric | var_samp numeric | stddev_pop numeric
--> NaN | NULL | NaN
SELECT var_pop(x), stddev(x) FROM (VALUES ('Infinity'::numeric), (1)) v (x);
--> var_pop numeric | stddev numeric
--> NaN | NaN
SELECT var_pop(x) FROM (VALUES (1e300::float8), (-1e300)) v (x);
--> ERROR 22003
SELECT var_pop(x) FROM (VALUES (100000003::float8), (100000004), (100000006), (100000007)) v (x);
--> var_pop float8
--> 2.5

-- Enough rows for several blocks, lanes and partitions.
CREATE TABLE big AS SELECT i, i % 7 AS few, i / 3 AS many, (i * 7919 % 1000) / 8.0::float8 AS f, (i * 31 % 977 / 100.0)::numeric(8, 2) AS p FROM generate_series(1, 20000) i;
--> SELECT 20000
SELECT few, stddev(i), var_pop(p), stddev_pop(f)::numeric(20, 8), corr(f, i)::numeric(20, 8), bit_xor(i), bool_or(i = 77) FROM big GROUP BY few;
--> few int4 | stddev numeric | var_pop numeric | stddev_pop numeric | corr numeric | bit_xor int4 | bool_or bool
--> 0 | 5774.224291337033 | 7.9451462939615304 | 36.08003252 | 0.00105793 | 17951 | t
--> 1 | 5776.245017310121 | 7.9555656659807516 | 36.09272553 | 0.00021650 | 21321 | f
--> 2 | 5774.224291337033 | 7.9575890846239897 | 36.08300464 | -0.00079314 | 8338 | f
--> 3 | 5774.224291337033 | 7.9520277444428749 | 36.08279471 | -0.00108278 | 15867 | f
--> 4 | 5774.224291337033 | 7.9526911390686790 | 36.08626896 | -0.00165453 | 18724 | f
--> 5 | 5774.224291337033 | 7.9543163505707662 | 36.08272835 | -0.00045206 | 16909 | f
--> 6 | 5774.224291337033 | 7.9508343905854726 | 36.08303106 | 0.00046829 | 19766 | f
SELECT stddev(i), var_samp(p), variance(f)::numeric(20, 6), covar_pop(f, p)::numeric(20, 6), regr_slope(i, many)::numeric(20, 8), bit_and(i + 32768) FROM big;
--> stddev numeric | var_samp numeric | variance numeric | covar_pop numeric | regr_slope numeric | bit_and int4
--> 5773.647027659381 | 7.9530658777728886 | 1302.147139 | 0.000051 | 2.99999996 | 32768
SELECT sum(a), sum(b)::numeric(20, 4), sum(c), sum(d / 3) FROM (SELECT stddev(p) a, stddev_pop(f) b, bit_or(i) c, any_value(i) d FROM big GROUP BY many) t;
--> sum numeric | sum numeric | sum int8 | sum int8
--> 4224.14760633284189193256 | 102226.3634 | 66768633 | 22221111
SELECT m.id, (SELECT regr_count(f, i) FROM big WHERE many = m.i), (SELECT stddev(p) FROM big WHERE many = m.i) FROM m;
--> id int4 | regr_count int8 | stddev numeric
--> 1 | 3 | 5.3744798197903147
--> 2 | 3 | 0.31000000000000000000
--> 3 | 0 | NULL
--> 4 | 3 | 0.31000000000000000000
--> 5 | 0 | NULL
--> 6 | 3 | 0.31000000000000000000
--> 7 | 3 | 0.31000000000000000000
SELECT g, stddev(big.p), var_pop(big.f)::numeric(20, 6), bit_or(big.i) FROM m JOIN big ON few = s GROUP BY g;
--> g text | stddev numeric | var_pop numeric | bit_or int4
--> NULL | 2.8202984191793785 | 1302.218807 | 32767
--> a | 2.8205063623956696 | 1302.326571 | 32767
--> b | 2.8202160016893063 | 1301.985130 | 32767

-- Up to 384 values are counted exactly, and more within a few percent.
SELECT few, /*postgres count(DISTINCT i % 300) AS n FROM big GROUP BY few */ /*terrace*/ approx_count_distinct(i % 300) AS n FROM big GROUP BY few;
--> few int4 | n int8
--> 0 | 300
--> 1 | 300
--> 2 | 300
--> 3 | 300
--> 4 | 300
--> 5 | 300
--> 6 | 300
SELECT /*postgres count(DISTINCT g) AS g, count(DISTINCT n) AS n, count(i) FILTER (WHERE id < 0) AS i FROM m */ /*terrace*/ approx_count_distinct(g) AS g, approx_count_distinct(n) AS n, approx_count_distinct(i) FILTER (WHERE id < 0) AS i FROM m;
--> g int8 | n int8 | i int8
--> 3 | 5 | 0
SELECT /*postgres true AS i, true AS t */ /*terrace*/ approx_count_distinct(i) BETWEEN 19000 AND 21000 AS i, approx_count_distinct('k' || many) BETWEEN 6330 AND 7000 AS t FROM big;
--> i bool | t bool
--> t | t

-- An aggregate of an outer query's columns belongs to that query.
SELECT g, (SELECT stddev(m.i)), (SELECT count(*) FROM big WHERE i < bit_or(m.s)) FROM m GROUP BY g;
--> g text | stddev numeric | count int8
--> NULL | 0 | 3
--> a | 9.8657657246324947 | 6
--> b | NULL | 5
--> c | NULL | 0
SELECT (SELECT string_agg(m.g, ',' ORDER BY m.id)) FROM m;
--> string_agg text
--> a,a,a,b,c

-- The extremes of the other types.
SELECT min(t), max(t), min(b), max(b), min(a), max(a), min(n), max(n), min(o), max(o) FROM (VALUES
  ('10:00'::time, '\x01'::bytea, ARRAY[2, 1], ARRAY[10.0], 4000000000::oid), ('09:59', '\x0001', ARRAY[-2], ARRAY[9.5, 1], 1), (NULL, NULL, NULL, NULL, NULL)) v (t, b, a, n, o);
--> min time | max time | min bytea | max bytea | min _int4 | max _int4 | min _numeric | max _numeric | min oid | max oid
--> 09:59:00 | 10:00:00 | \x0001 | \x01 | {-2} | {2,1} | {9.5,1} | {10.0} | 1 | 4000000000
SELECT count(DISTINCT x), count(DISTINCT j) FROM (VALUES (ARRAY[1.0], '1.0'::jsonb), (ARRAY[1.00], '1'), (ARRAY[2], '2')) v (x, j);
--> count int8 | count int8
--> 2 | 2
SELECT count(DISTINCT '1'::json);
--> ERROR 42883
SELECT stddev(g) FROM m;
--> ERROR 42883
SELECT bit_and(ok) FROM m;
--> ERROR 42883
SELECT corr(f) FROM m;
--> ERROR 42883
SELECT stddev(*) FROM m;
--> ERROR 42883
