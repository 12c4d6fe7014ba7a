-- The shortest text that reads back the same.
SELECT 0.1::float8, 0.1::real, 0.1::real::float8, 1e15::float8, 1e14::float8, 1e-4::float8, 1e-5::float8, 1e6::real, 123456::real;
--> float8 float8 | float4 float4 | float8 float8 | float8 float8 | float8 float8 | float8 float8 | float8 float8 | float4 float4 | float4 float4
--> 0.1 | 0.1 | 0.10000000149011612 | 1e+15 | 100000000000000 | 0.0001 | 1e-05 | 1e+06 | 123456
SELECT '1.7976931348623157e308'::float8, '5e-324'::float8, '3.4028235e38'::real, '-0'::float8, ' 1.5 '::real;
--> float8 float8 | float8 float8 | float4 float4 | float8 float8 | float4 float4
--> 1.7976931348623157e+308 | 5e-324 | 3.4028235e+38 | -0 | 1.5
SELECT 'NaN'::float8, 'infinity'::float8, '-inf'::real, 'nan'::real;
--> float8 float8 | float8 float8 | float4 float4 | float4 float4
--> NaN | Infinity | -Infinity | NaN
SELECT 1::double precision, 1::float, 1::float(24), 1::float(25), 1::float4;
--> float8 float8 | float8 float8 | float4 float4 | float8 float8 | float4 float4
--> 1 | 1 | 1 | 1 | 1
SELECT '1e309'::float8;
--> ERROR 22003
SELECT '1e-400'::float8;
--> ERROR 22003
SELECT '1e39'::real;
--> ERROR 22003
SELECT '1.5x'::float8;
--> ERROR 22P02
SELECT ''::real;
--> ERROR 22P02

CREATE TABLE f (id int PRIMARY KEY, r real, d double precision);
--> CREATE TABLE
INSERT INTO f VALUES (1, 0, 0), (2, 1.5, -2.25), (3, 0.1, 0.1), (4, NULL, NULL), (5, 'NaN', 'NaN'),
  (6, 'Infinity', 'Infinity'), (7, '-Infinity', '-Infinity'), (8, 16777217, 1e300), (9, 'NaN', 'NaN');
--> INSERT 0 9
SELECT * FROM f ORDER BY d, id;
--> id int4 | r float4 | d float8
--> 7 | -Infinity | -Infinity
--> 2 | 1.5 | -2.25
--> 1 | 0 | 0
--> 3 | 0.1 | 0.1
--> 8 | 1.6777216e+07 | 1e+300
--> 6 | Infinity | Infinity
--> 5 | NaN | NaN
--> 9 | NaN | NaN
--> 4 | NULL | NULL
SELECT id FROM f ORDER BY r DESC, id;
--> id int4
--> 4
--> 5
--> 9
--> 6
--> 8
--> 2
--> 3
--> 1
--> 7
SELECT id, r + r, r * 3::real, r + d, r + 1, r + 1.5, d - 1, -d, abs(d), d / 4 FROM f;
--> id int4 | ?column? float4 | ?column? float4 | ?column? float8 | ?column? float8 | ?column? float8 | ?column? float8 | ?column? float8 | abs float8 | ?column? float8
--> 1 | 0 | 0 | 0 | 1 | 1.5 | -1 | -0 | 0 | 0
--> 2 | 3 | 4.5 | -0.75 | 2.5 | 3 | -3.25 | 2.25 | 2.25 | -0.5625
--> 3 | 0.2 | 0.3 | 0.20000000149011612 | 1.1000000014901161 | 1.6000000014901161 | -0.9 | -0.1 | 0.1 | 0.025
--> 4 | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL
--> 5 | NaN | NaN | NaN | NaN | NaN | NaN | NaN | NaN | NaN
--> 6 | Infinity | Infinity | Infinity | Infinity | Infinity | Infinity | -Infinity | Infinity | Infinity
--> 7 | -Infinity | -Infinity | -Infinity | -Infinity | -Infinity | -Infinity | Infinity | Infinity | -Infinity
--> 8 | 3.3554432e+07 | 5.0331648e+07 | 1e+300 | 16777217 | 16777217.5 | 1e+300 | -1e+300 | 1e+300 | 2.5e+299
--> 9 | NaN | NaN | NaN | NaN | NaN | NaN | NaN | NaN | NaN
SELECT id, r = d, r < d, d > 1e308, d = 'NaN', r = 0.1, r = 0.1::real, r = '0.1' FROM f;
--> id int4 | ?column? bool | ?column? bool | ?column? bool | ?column? bool | ?column? bool | ?column? bool | ?column? bool
--> 1 | t | f | f | f | f | f | f
--> 2 | f | f | f | f | f | f | f
--> 3 | f | f | f | f | f | t | t
--> 4 | NULL | NULL | NULL | NULL | NULL | NULL | NULL
--> 5 | t | f | t | t | f | f | f
--> 6 | t | f | t | f | f | f | f
--> 7 | t | f | f | f | f | f | f
--> 8 | f | t | f | f | f | f | f
--> 9 | t | f | t | t | f | f | f
SELECT id FROM f WHERE d > 0;
--> id int4
--> 3
--> 5
--> 6
--> 8
--> 9
SELECT id FROM f WHERE d >= 'Infinity';
--> id int4
--> 5
--> 6
--> 9
SELECT id FROM f WHERE d = 'NaN';
--> id int4
--> 5
--> 9
SELECT id FROM f WHERE d < 'NaN';
--> id int4
--> 1
--> 2
--> 3
--> 6
--> 7
--> 8
SELECT id FROM f WHERE d <> d;
--> id int4
SELECT id FROM f WHERE d = '-0';
--> id int4
--> 1
SELECT id FROM f WHERE r = 0.1;
--> id int4
SELECT id FROM f WHERE d IN (0.1, 'NaN');
--> id int4
--> 3
--> 5
--> 9
SELECT d, count(*) FROM f GROUP BY d;
--> d float8 | count int8
--> -2.25 | 1
--> -Infinity | 1
--> 0 | 1
--> 0.1 | 1
--> 1e+300 | 1
--> Infinity | 1
--> NULL | 1
--> NaN | 2
SELECT a.id, b.id FROM f a JOIN f b ON a.d = b.r;
--> id int4 | id int4
--> 1 | 1
--> 5 | 5
--> 5 | 9
--> 6 | 6
--> 7 | 7
--> 9 | 5
--> 9 | 9
SELECT min(d), max(d), min(r), max(r), sum(d), avg(r) FROM f;
--> min float8 | max float8 | min float4 | max float4 | sum float8 | avg float8
--> -Infinity | NaN | -Infinity | NaN | NaN | NaN
SELECT sum(r), sum(d), avg(r), avg(d) FROM f WHERE id IN (1, 2, 4);
--> sum float4 | sum float8 | avg float8 | avg float8
--> 1.5 | -2.25 | 0.75 | -1.125
SELECT sum(d) FROM f WHERE id IN (6, 7);
--> sum float8
--> NaN
SELECT count(DISTINCT x) FROM (VALUES (0::float8), ('-0'), ('NaN'), ('Infinity'::float8 - 'Infinity')) v (x);
--> count int8
--> 2
SELECT count(*) FROM f JOIN (VALUES ('-0'::float8)) v (x) ON x = d;
--> count int8
--> 1

SELECT d * d FROM f;
--> ERROR 22003
SELECT 1e-300::float8 * 1e-300::float8;
--> ERROR 22003
SELECT 3e38::real + 3e38::real;
--> ERROR 22003
SELECT 1 / d FROM f;
--> ERROR 22012
SELECT d::real FROM f;
--> ERROR 22003
SELECT sum(x) FROM (VALUES (1e308::float8), (1e308)) v (x);
--> ERROR 22003
SELECT d % 2 FROM f;
--> ERROR 42883
SELECT id, r::numeric, d::numeric(10, 3), d::int, d::text FROM f WHERE id < 5;
--> id int4 | r numeric | d numeric | d int4 | d text
--> 1 | 0 | 0.000 | 0 | 0
--> 2 | 1.5 | -2.250 | -2 | -2.25
--> 3 | 0.1 | 0.100 | 0 | 0.1
--> 4 | NULL | NULL | NULL | NULL
SELECT round(2.5::float8), round(-3.5::float8), floor(-1.5::float8), ceil(1.2::float8), trunc(-1.7::float8), sqrt(16::float8), power(2::float8, 10);
--> round float8 | round float8 | floor float8 | ceil float8 | trunc float8 | sqrt float8 | power float8
--> 2 | -4 | -2 | 2 | -1 | 4 | 1024
SELECT sqrt(-1::float8);
--> ERROR 2201F
