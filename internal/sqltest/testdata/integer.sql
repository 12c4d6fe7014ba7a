-- A literal takes the narrowest of integer, bigint and numeric.
SELECT 2147483647, 2147483648, -2147483648, -2147483649, 9223372036854775807, 9223372036854775808, -9223372036854775808;
--> ?column? int4 | ?column? int8 | ?column? int4 | ?column? int8 | ?column? int8 | ?column? numeric | ?column? int8
--> 2147483647 | 2147483648 | -2147483648 | -2147483649 | 9223372036854775807 | 9223372036854775808 | -9223372036854775808
SELECT 0x1F, 0o17, 0b101, 1_000_000;
--> ?column? int4 | ?column? int4 | ?column? int4 | ?column? int4
--> 31 | 15 | 5 | 1000000
SELECT ' 42 '::int, '+7'::smallint, '-0'::bigint, '0x10'::int, '1_0'::int;
--> int4 int4 | int2 int2 | int8 int8 | int4 int4 | int4 int4
--> 42 | 7 | 0 | 16 | 10
SELECT '32768'::smallint;
--> ERROR 22003
SELECT '2147483648'::int;
--> ERROR 22003
SELECT '9223372036854775808'::bigint;
--> ERROR 22003
SELECT '1.5'::int;
--> ERROR 22P02
SELECT ''::int;
--> ERROR 22P02
SELECT '1 2'::int;
--> ERROR 22P02
SELECT -2147483648::int;
--> ERROR 22003

CREATE TABLE n (id int PRIMARY KEY, s smallint, i integer, b bigint);
--> CREATE TABLE
INSERT INTO n VALUES (1, 0, 0, 0), (2, 7, -7, 100), (3, -1, -1, -1), (4, NULL, NULL, NULL), (5, 127, 128, 32768),
  (6, 32767, 2147483647, 9223372036854775807), (7, -32768, -2147483648, -9223372036854775808);
--> INSERT 0 7
SELECT * FROM n ORDER BY b;
--> id int4 | s int2 | i int4 | b int8
--> 7 | -32768 | -2147483648 | -9223372036854775808
--> 3 | -1 | -1 | -1
--> 1 | 0 | 0 | 0
--> 2 | 7 | -7 | 100
--> 5 | 127 | 128 | 32768
--> 6 | 32767 | 2147483647 | 9223372036854775807
--> 4 | NULL | NULL | NULL
SELECT s + s, s + i, i + b, s * s, i - s, -s, +i, b * i FROM n WHERE id <= 5;
--> ?column? int2 | ?column? int4 | ?column? int8 | ?column? int2 | ?column? int4 | ?column? int2 | ?column? int4 | ?column? int8
--> -2 | -2 | -2 | 1 | 0 | 1 | -1 | 1
--> 0 | 0 | 0 | 0 | 0 | 0 | 0 | 0
--> 14 | 0 | 93 | 49 | -14 | -7 | -7 | -700
--> 254 | 255 | 32896 | 16129 | 1 | -127 | 128 | 4194304
--> NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL
SELECT i / 2, i % 2, i / -3, i % -3, b / 7, b % 7, s / 3::smallint FROM n;
--> ?column? int4 | ?column? int4 | ?column? int4 | ?column? int4 | ?column? int8 | ?column? int8 | ?column? int2
--> -1073741824 | 0 | 715827882 | -2 | -1317624576693539401 | -1 | -10922
--> -3 | -1 | 2 | -1 | 14 | 2 | 2
--> 0 | -1 | 0 | -1 | 0 | -1 | 0
--> 0 | 0 | 0 | 0 | 0 | 0 | 0
--> 1073741823 | 1 | -715827882 | 1 | 1317624576693539401 | 0 | 10922
--> 64 | 0 | -42 | 2 | 4681 | 1 | 42
--> NULL | NULL | NULL | NULL | NULL | NULL | NULL
SELECT abs(s), abs(i), abs(b), mod(i, 5), sign(i) FROM n WHERE id <> 7;
--> abs int2 | abs int4 | abs int8 | mod int4 | sign float8
--> 0 | 0 | 0 | 0 | 0
--> 1 | 1 | 1 | -1 | -1
--> 127 | 128 | 32768 | 3 | 1
--> 32767 | 2147483647 | 9223372036854775807 | 2 | 1
--> 7 | 7 | 100 | -2 | -1
--> NULL | NULL | NULL | NULL | NULL
SELECT 2 + 3 * 4, (2 + 3) * 4, 10 - 3 - 2, 100 / 10 / 5, -2 * -3, 7 % 4 * 2, 2 ^ 3, - 2 ^ 2;
--> ?column? int4 | ?column? int4 | ?column? int4 | ?column? int4 | ?column? int4 | ?column? int4 | ?column? float8 | ?column? float8
--> 14 | 20 | 5 | 2 | 6 | 6 | 8 | 4

-- Overflow is that of the SQL type, however narrow or wide the values are held.
SELECT s + 1::smallint FROM n;
--> ERROR 22003
SELECT s + 1 FROM n;
--> ?column? int4
--> -32767
--> 0
--> 1
--> 128
--> 32768
--> 8
--> NULL
SELECT i + 1 FROM n;
--> ERROR 22003
SELECT i - 1 FROM n;
--> ERROR 22003
SELECT i + 1::bigint FROM n;
--> ?column? int8
--> -2147483647
--> -6
--> 0
--> 1
--> 129
--> 2147483648
--> NULL
SELECT i * 2 FROM n;
--> ERROR 22003
SELECT b + 1 FROM n;
--> ERROR 22003
SELECT b - 1 FROM n;
--> ERROR 22003
SELECT b * 2 FROM n;
--> ERROR 22003
SELECT b * -1 FROM n;
--> ERROR 22003
SELECT -s FROM n;
--> ERROR 22003
SELECT -i FROM n;
--> ERROR 22003
SELECT -b FROM n;
--> ERROR 22003
SELECT abs(b) FROM n;
--> ERROR 22003
SELECT i / -1 FROM n;
--> ERROR 22003
SELECT b / -1 FROM n;
--> ERROR 22003
SELECT i % -1, b % -1 FROM n;
--> ?column? int4 | ?column? int8
--> 0 | 0
--> 0 | 0
--> 0 | 0
--> 0 | 0
--> 0 | 0
--> 0 | 0
--> NULL | NULL
SELECT s * s * s FROM n WHERE id = 5;
--> ERROR 22003
SELECT b * b * b * b FROM n WHERE id = 5;
--> ?column? int8
--> 1152921504606846976
SELECT 1 / i FROM n;
--> ERROR 22012
SELECT 1 % b FROM n;
--> ERROR 22012
SELECT NULL::int / 0;
--> ?column? int4
--> NULL
SELECT i / 0 FROM n WHERE id = 4;
--> ?column? int4
--> NULL

-- Casts.
SELECT i::smallint FROM n;
--> ERROR 22003
SELECT b::int FROM n;
--> ERROR 22003
SELECT b::smallint, i::smallint FROM n WHERE id < 5;
--> b int2 | i int2
--> -1 | -1
--> 0 | 0
--> 100 | -7
--> NULL | NULL
SELECT s::bigint, i::numeric, b::numeric, b::float8, i::real, b::text FROM n;
--> s int8 | i numeric | b numeric | b float8 | i float4 | b text
--> -1 | -1 | -1 | -1 | -1 | -1
--> -32768 | -2147483648 | -9223372036854775808 | -9.223372036854776e+18 | -2.1474836e+09 | -9223372036854775808
--> 0 | 0 | 0 | 0 | 0 | 0
--> 127 | 128 | 32768 | 32768 | 128 | 32768
--> 32767 | 2147483647 | 9223372036854775807 | 9.223372036854776e+18 | 2.1474836e+09 | 9223372036854775807
--> 7 | -7 | 100 | 100 | -7 | 100
--> NULL | NULL | NULL | NULL | NULL | NULL
SELECT 2.5::int, 3.5::int, (-2.5)::int, 2.5::float8::int, 3.5::float8::int, 0.49::smallint;
--> int4 int4 | int4 int4 | int4 int4 | int4 int4 | int4 int4 | int2 int2
--> 3 | 4 | -3 | 2 | 4 | 0
SELECT 2147483647.5::int;
--> ERROR 22003
SELECT 9223372036854775807::float8::bigint;
--> ERROR 22003
SELECT 'NaN'::float8::int;
--> ERROR 22003
SELECT 'NaN'::numeric::int;
--> ERROR 0A000
INSERT INTO n (id, s) VALUES (8, 32768);
--> ERROR 22003
INSERT INTO n (id, i) VALUES (8, 2147483648);
--> ERROR 22003

-- A comparison with a value outside the column's range or between its values.
SELECT id FROM n WHERE s < 100000;
--> id int4
--> 1
--> 2
--> 3
--> 5
--> 6
--> 7
SELECT id FROM n WHERE s = 65543;
--> id int4
SELECT id FROM n WHERE s > -100000 AND s <> 100000;
--> id int4
--> 1
--> 2
--> 3
--> 5
--> 6
--> 7
SELECT id FROM n WHERE i < 2147483648;
--> id int4
--> 1
--> 2
--> 3
--> 5
--> 6
--> 7
SELECT id FROM n WHERE b < 9223372036854775808;
--> id int4
--> 1
--> 2
--> 3
--> 5
--> 6
--> 7
SELECT id FROM n WHERE b > 9223372036854775807;
--> id int4
SELECT id FROM n WHERE b < -9223372036854775808;
--> id int4
SELECT id FROM n WHERE b >= -9223372036854775808 AND b <= 9223372036854775807;
--> id int4
--> 1
--> 2
--> 3
--> 5
--> 6
--> 7
SELECT id FROM n WHERE id > 2.5 AND id <= 5.9;
--> id int4
--> 3
--> 4
--> 5
SELECT id FROM n WHERE id = 2.5;
--> id int4
SELECT id FROM n WHERE id = 2.0;
--> id int4
--> 2
SELECT id FROM n WHERE i < -0.5::float8;
--> id int4
--> 2
--> 3
--> 7
SELECT id FROM n WHERE id = 4294967298;
--> id int4
SELECT id FROM n WHERE id = '3';
--> id int4
--> 3
SELECT id FROM n WHERE s IN (7, 263, 65543, NULL);
--> id int4
--> 2
SELECT id FROM n WHERE s NOT IN (7, 0);
--> id int4
--> 3
--> 5
--> 6
--> 7
SELECT id FROM n WHERE s NOT IN (7, NULL);
--> id int4
SELECT id FROM n WHERE i BETWEEN -7 AND 0;
--> id int4
--> 1
--> 2
--> 3
SELECT id FROM n WHERE i NOT BETWEEN -7 AND 0;
--> id int4
--> 5
--> 6
--> 7
SELECT id FROM n WHERE i BETWEEN 0 AND -7;
--> id int4
SELECT id FROM n WHERE i BETWEEN SYMMETRIC 0 AND -7;
--> id int4
--> 1
--> 2
--> 3
SELECT id FROM n WHERE s = i AND i = b;
--> id int4
--> 1
--> 3
SELECT sum(s), sum(i), sum(b), avg(s), avg(i), avg(b), min(s), max(i), min(b), max(b) FROM n;
--> sum int8 | sum int8 | sum numeric | avg numeric | avg numeric | avg numeric | min int2 | max int4 | min int8 | max int8
--> 132 | 119 | 32866 | 22.0000000000000000 | 19.8333333333333333 | 5477.6666666666666667 | -32768 | 2147483647 | -9223372036854775808 | 9223372036854775807
