-- Whole vectors of 128-bit numerics, intervals and floats, with NULLs among them.
CREATE TABLE m (id int, n numeric(12,2), worked interval, opened timestamp, closed timestamp, f float8);
--> CREATE TABLE
INSERT INTO m SELECT i, CASE WHEN i % 7 <> 0 THEN (i * 7919 % 200001 - 100000) * 3.17 END,
  CASE WHEN i % 5 <> 0 THEN i % 100 * interval '1 hour' - i % 3 * interval '1 day' END, timestamp '1999-12-01' + i * interval '37 minutes',
  CASE WHEN i % 4 <> 0 THEN timestamp '1999-12-01' + i * 31 % 3000 * interval '1 hour' END, CASE WHEN i % 6 <> 0 THEN i END FROM generate_series(1, 3000) i;
--> INSERT 0 3000
SELECT count(*) FILTER (WHERE q > 0), count(*) FILTER (WHERE q <= -1234.5), count(*) FILTER (WHERE q < 1e60), count(*) FILTER (WHERE q > 'NaN'),
  count(*) FILTER (WHERE q = n), count(*) FILTER (WHERE 2 * q < n), sum(abs(q)), sum(-q), sum(round(n * 1.19, 1)), sum(ceil(n)), sum(floor(n))
  FROM (SELECT n, n / (1 + id % 9) AS q FROM m) s;
--> count int8 | count int8 | count int8 | count int8 | count int8 | count int8 | sum numeric | sum numeric | sum numeric | sum numeric | sum numeric
--> 1285 | 1262 | 2572 | 0 | 286 | 1142 | 128094765.4610119047616666 | 2435704.1096071428572858 | -207487.8 | -173088 | -175635
SELECT count(*) FILTER (WHERE worked < '1 day'), count(*) FILTER (WHERE worked >= '24 hours'), count(*) FILTER (WHERE worked = '0'),
  count(*) FILTER (WHERE closed - opened > worked), sum(extract(epoch FROM worked)), sum(closed - opened), sum(closed::date - opened::date) FROM m;
--> count int8 | count int8 | count int8 | count int8 | sum numeric | sum interval | sum int8
--> 1140 | 1260 | 20 | 1218 | 224640000.000000 | 53465 days 10590:00:00 | 53904
SELECT sum(spread), sum(deviation), sum(mean), count(spread) FROM (SELECT var_samp(n) AS spread, stddev_pop(id) AS deviation, avg(n) AS mean FROM m GROUP BY id % 1400) s;
--> sum numeric | sum numeric | sum numeric | count int8
--> 57633156558619.82510000 | 1068619.042659763200 | 95882.9900000000000000 | 1200
SELECT round(sum(ln(f))::numeric, 6), count(1 / f), count(*) FILTER (WHERE sin(f) < cos(f)), sum(greatest(id % 10, 3, id % 7)) FROM m;
--> round numeric | count int8 | count int8 | sum int8
--> 17516.814660 | 2500 | 1246 | 16499
SELECT count(ln(nullif(f - 1, 0))), count(100 / nullif(id % 3, 0)) FROM m;
--> count int8 | count int8
--> 2499 | 2000
SELECT count(ln(f - 1)) FROM m;
--> ERROR 2201E
