-- Guards against a sum wrapping around at the width of its input type.
CREATE TABLE meter (id integer PRIMARY KEY, line text NOT NULL, small integer NOT NULL, big bigint NOT NULL, price numeric(18, 2) NOT NULL);
--> CREATE TABLE
INSERT INTO meter VALUES (1, 'up', 2000000000, 7000000000000000001, 9999999999999999.99),
  (2, 'down', -2000000000, -8000000000000000000, -0.01);
--> INSERT 0 2
CHECKPOINT;
--> CHECKPOINT
INSERT INTO meter VALUES (3, 'up', 2000000001, 7000000000000000002, 9999999999999999.98),
  (4, 'down', -2000000002, -8000000000000000005, -0.02);
--> INSERT 0 2
CHECKPOINT;
--> CHECKPOINT
INSERT INTO meter VALUES (5, 'up', 2000000002, 7000000000000000004, 9999999999999999.97);
--> INSERT 0 1
SELECT 'by line' AS step, line AS line, sum(small) AS small, sum(big) AS big, sum(price) AS price FROM meter GROUP BY line ORDER BY line;
--> step text | line text | small int8 | big numeric | price numeric
--> by line | down | -4000000002 | -16000000000000000005 | -0.03
--> by line | up | 6000000003 | 21000000000000000007 | 29999999999999999.94
SELECT 'all' AS step, sum(small) AS small, sum(big) AS big FROM meter ORDER BY 2;
--> step text | small int8 | big numeric
--> all | 2000000001 | 5000000000000000002
SELECT 'having' AS step, line AS line FROM meter GROUP BY line HAVING sum(big) > 9223372036854775807 ORDER BY line;
--> step text | line text
--> having | up
CHECKPOINT;
--> CHECKPOINT
VACUUM;
--> VACUUM
SELECT 'ranked' AS step, line AS line, sum(big) AS big FROM meter GROUP BY line ORDER BY sum(big) DESC, line;
--> step text | line text | big numeric
--> ranked | up | 21000000000000000007
--> ranked | down | -16000000000000000005
SELECT 'wide decimal' AS step, sum(a.price) AS price FROM meter a CROSS JOIN meter b WHERE a.line = 'up' ORDER BY 2;
--> step text | price numeric
--> wide decimal | 149999999999999999.70

-- The same with more rows than a vector holds, at the edge of each width.
CREATE TABLE edge (g int, i8 int, i16 smallint, i32 int, i64 bigint, n128 numeric(38, 0));
--> CREATE TABLE
INSERT INTO edge SELECT g % 2, 127, -32768, 2147483647, 9223372036854775807, 99999999999999999999999999999999999999 FROM generate_series(1, 70000) g;
--> INSERT 0 70000
SELECT sum(i8), sum(i16), sum(i32), sum(i64), sum(n128), avg(i64), avg(n128) FROM edge;
--> sum int8 | sum int8 | sum int8 | sum numeric | sum numeric | avg numeric | avg numeric
--> 8890000 | -2293760000 | 150323855290000 | 645636042579834306490000 | 6999999999999999999999999999999999999930000 | 9223372036854775807 | 99999999999999999999999999999999999999
SELECT g, sum(i8), sum(i16), sum(i32), sum(-i64), sum(n128), avg(i64) FROM edge GROUP BY g;
--> g int4 | sum int8 | sum int8 | sum int8 | sum numeric | sum numeric | avg numeric
--> 0 | 4445000 | -1146880000 | 75161927645000 | -322818021289917153245000 | 3499999999999999999999999999999999999965000 | 9223372036854775807
--> 1 | 4445000 | -1146880000 | 75161927645000 | -322818021289917153245000 | 3499999999999999999999999999999999999965000 | 9223372036854775807
