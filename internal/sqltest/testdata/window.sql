-- Window functions.
CREATE TABLE pay (id int PRIMARY KEY, team text, amount numeric(8,2), n int, day date, f float8);
--> CREATE TABLE
INSERT INTO pay VALUES (1, 'a', 10.50, 1, '2024-01-01', 1.5), (2, 'a', 10.50, 2, '2024-01-02', 2.5),
  (3, 'a', NULL, 2, '2024-01-04', NULL), (4, 'a', 7.25, 5, '2024-02-01', -1), (5, 'b', 100, NULL, NULL, 0.25),
  (6, 'b', 3.10, 7, '2024-01-31', 8), (7, NULL, 1, 7, '2024-02-29', 4), (8, NULL, 2, 9, '2024-03-01', 16), (9, 'c', NULL, 0, '2024-03-01', NULL);
--> INSERT 0 9

-- Ranks.
SELECT id, row_number() OVER (ORDER BY n, id), rank() OVER w, dense_rank() OVER w, percent_rank() OVER w, cume_dist() OVER w
FROM pay WINDOW w AS (ORDER BY n);
--> id int4 | row_number int8 | rank int8 | dense_rank int8 | percent_rank float8 | cume_dist float8
--> 1 | 2 | 2 | 2 | 0.125 | 0.2222222222222222
--> 2 | 3 | 3 | 3 | 0.25 | 0.4444444444444444
--> 3 | 4 | 3 | 3 | 0.25 | 0.4444444444444444
--> 4 | 5 | 5 | 4 | 0.5 | 0.5555555555555556
--> 5 | 9 | 9 | 7 | 1 | 1
--> 6 | 6 | 6 | 5 | 0.625 | 0.7777777777777778
--> 7 | 7 | 6 | 5 | 0.625 | 0.7777777777777778
--> 8 | 8 | 8 | 6 | 0.875 | 0.8888888888888888
--> 9 | 1 | 1 | 1 | 0 | 0.1111111111111111
SELECT id, rank() OVER w, percent_rank() OVER w, ntile(3) OVER (w2 ORDER BY id)
FROM pay WINDOW w2 AS (PARTITION BY team), w AS (w2 ORDER BY amount DESC NULLS LAST);
--> id int4 | rank int8 | percent_rank float8 | ntile int4
--> 1 | 1 | 0 | 1
--> 2 | 1 | 0 | 1
--> 3 | 4 | 1 | 2
--> 4 | 3 | 0.6666666666666666 | 3
--> 5 | 1 | 0 | 1
--> 6 | 2 | 1 | 2
--> 7 | 2 | 1 | 1
--> 8 | 1 | 0 | 2
--> 9 | 1 | 0 | 1
SELECT id, ntile(4) OVER w, ntile(20) OVER w, ntile(NULL) OVER w, ntile(n + 1) OVER w FROM pay WINDOW w AS (ORDER BY n DESC, id);
--> id int4 | ntile int4 | ntile int4 | ntile int4 | ntile int4
--> 1 | 4 | 8 | NULL | 7
--> 2 | 3 | 6 | NULL | 5
--> 3 | 3 | 7 | NULL | 6
--> 4 | 2 | 5 | NULL | 4
--> 5 | 1 | 1 | NULL | NULL
--> 6 | 1 | 3 | NULL | 2
--> 7 | 2 | 4 | NULL | 3
--> 8 | 1 | 2 | NULL | 1
--> 9 | 4 | 9 | NULL | 8
SELECT x, row_number() OVER () FROM (SELECT id AS x FROM pay ORDER BY id DESC) s;
--> x int4 | row_number int8
--> 1 | 9
--> 2 | 8
--> 3 | 7
--> 4 | 6
--> 5 | 5
--> 6 | 4
--> 7 | 3
--> 8 | 2
--> 9 | 1
SELECT row_number() OVER (), rank() OVER (), count(*) OVER (), sum(1) OVER (ORDER BY 1);
--> row_number int8 | rank int8 | count int8 | sum int8
--> 1 | 1 | 1 | 1
SELECT rank() OVER (ORDER BY id) FROM pay WHERE id < 0;
--> rank int8

-- Neighbours.
SELECT id, lag(amount) OVER w, lead(team) OVER w, lag(n, 2, -1) OVER w, lead(n, -1, 0.5) OVER w, lag(id, n) OVER w, lead(id, NULL, 1) OVER w, lag(team, 0) OVER w
FROM pay WINDOW w AS (ORDER BY id);
--> id int4 | lag numeric | lead text | lag int4 | lead numeric | lag int4 | lead int4 | lag text
--> 1 | NULL | a | -1 | 0.5 | NULL | NULL | a
--> 2 | 10.50 | a | -1 | 1 | NULL | NULL | a
--> 3 | 10.50 | a | 1 | 2 | 1 | NULL | a
--> 4 | NULL | b | 2 | 2 | NULL | NULL | a
--> 5 | 7.25 | b | 2 | 5 | NULL | NULL | b
--> 6 | 100.00 | NULL | 5 | NULL | NULL | NULL | b
--> 7 | 3.10 | NULL | NULL | 7 | NULL | NULL | NULL
--> 8 | 1.00 | c | 7 | 7 | NULL | NULL | NULL
--> 9 | 2.00 | NULL | 7 | 9 | 9 | NULL | c
SELECT id, lag(team, 1, 'first of its team, in a long text') OVER w, lead(day, 1, day) OVER w, lag(amount, 2147483647) OVER w
FROM pay WINDOW w AS (PARTITION BY team ORDER BY id);
--> id int4 | lag text | lead date | lag numeric
--> 1 | first of its team, in a long text | 2024-01-02 | NULL
--> 2 | a | 2024-01-04 | NULL
--> 3 | a | 2024-02-01 | NULL
--> 4 | a | 2024-02-01 | NULL
--> 5 | first of its team, in a long text | 2024-01-31 | NULL
--> 6 | b | 2024-01-31 | NULL
--> 7 | first of its team, in a long text | 2024-03-01 | NULL
--> 8 | NULL | 2024-03-01 | NULL
--> 9 | first of its team, in a long text | 2024-03-01 | NULL
SELECT id, first_value(amount) OVER w, last_value(id) OVER w, nth_value(team, 2) OVER w, nth_value(id, nullif(n, 0)) OVER w
FROM pay WINDOW w AS (ORDER BY id ROWS BETWEEN 1 PRECEDING AND 2 FOLLOWING);
--> id int4 | first_value numeric | last_value int4 | nth_value text | nth_value int4
--> 1 | 10.50 | 3 | a | 1
--> 2 | 10.50 | 4 | a | 2
--> 3 | 10.50 | 5 | a | 3
--> 4 | NULL | 6 | a | NULL
--> 5 | 7.25 | 7 | b | NULL
--> 6 | 100.00 | 8 | b | NULL
--> 7 | 3.10 | 9 | NULL | NULL
--> 8 | 1.00 | 9 | NULL | NULL
--> 9 | 2.00 | 9 | c | NULL
SELECT lag('x'::char(3)) OVER () || '|', first_value('x'::char(3)) OVER () FROM pay WHERE id < 3;
--> ?column? text | first_value bpchar
--> "x|" | "x  "
--> NULL | "x  "

-- Aggregates.
SELECT id, sum(amount) OVER w, avg(amount) OVER w, count(amount) OVER w, count(*) OVER w, min(amount) OVER w, max(day) OVER w
FROM pay WINDOW w AS (PARTITION BY team ORDER BY n);
--> id int4 | sum numeric | avg numeric | count int8 | count int8 | min numeric | max date
--> 1 | 10.50 | 10.5000000000000000 | 1 | 1 | 10.50 | 2024-01-01
--> 2 | 21.00 | 10.5000000000000000 | 2 | 3 | 10.50 | 2024-01-04
--> 3 | 21.00 | 10.5000000000000000 | 2 | 3 | 10.50 | 2024-01-04
--> 4 | 28.25 | 9.4166666666666667 | 3 | 4 | 7.25 | 2024-02-01
--> 5 | 103.10 | 51.5500000000000000 | 2 | 2 | 3.10 | 2024-01-31
--> 6 | 3.10 | 3.1000000000000000 | 1 | 1 | 3.10 | 2024-01-31
--> 7 | 1.00 | 1.00000000000000000000 | 1 | 1 | 1.00 | 2024-02-29
--> 8 | 3.00 | 1.5000000000000000 | 2 | 2 | 1.00 | 2024-03-01
--> 9 | NULL | NULL | 0 | 1 | NULL | 2024-03-01
SELECT id, sum(n) OVER w, avg(n) OVER w, avg(f) OVER w, sum(f::real) OVER w, sum(n::bigint) OVER w, max(team) OVER w
FROM pay WINDOW w AS (PARTITION BY n > 3);
--> id int4 | sum int8 | avg numeric | avg float8 | sum float4 | sum numeric | max text
--> 1 | 5 | 1.2500000000000000 | 2 | 4 | 5 | c
--> 2 | 5 | 1.2500000000000000 | 2 | 4 | 5 | c
--> 3 | 5 | 1.2500000000000000 | 2 | 4 | 5 | c
--> 4 | 28 | 7.0000000000000000 | 6.75 | 27 | 28 | b
--> 5 | NULL | NULL | 0.25 | 0.25 | NULL | b
--> 6 | 28 | 7.0000000000000000 | 6.75 | 27 | 28 | b
--> 7 | 28 | 7.0000000000000000 | 6.75 | 27 | 28 | b
--> 8 | 28 | 7.0000000000000000 | 6.75 | 27 | 28 | b
--> 9 | 5 | 1.2500000000000000 | 2 | 4 | 5 | c
SELECT id, sum(n) FILTER (WHERE team = 'a') OVER w, count(*) FILTER (WHERE n > 2) OVER w, avg(n) FILTER (WHERE id % 2 = 0) OVER w,
  string_agg(team, ',') FILTER (WHERE id <> 2) OVER w, array_agg(n) FILTER (WHERE id <> 4) OVER w
FROM pay WINDOW w AS (ORDER BY id ROWS 2 PRECEDING);
--> id int4 | sum int8 | count int8 | avg numeric | string_agg text | array_agg _int4
--> 1 | 1 | 0 | NULL | a | {1}
--> 2 | 3 | 0 | 2.0000000000000000 | a | {1,2}
--> 3 | 5 | 0 | 2.0000000000000000 | a,a | {1,2,2}
--> 4 | 9 | 1 | 3.5000000000000000 | a,a | {2,2}
--> 5 | 7 | 1 | 5.0000000000000000 | a,a,b | {2,NULL}
--> 6 | 5 | 2 | 6.0000000000000000 | a,b,b | {NULL,7}
--> 7 | NULL | 2 | 7.0000000000000000 | b,b | {NULL,7,7}
--> 8 | NULL | 3 | 8.0000000000000000 | b | {7,7,9}
--> 9 | NULL | 2 | 9.0000000000000000 | c | {7,9,0}
SELECT id, stddev(amount) OVER w, var_pop(n) OVER w, bool_and(n > 1) OVER w, bit_or(n) OVER w, sum(n * interval '1 day') OVER w, avg(n * interval '1 hour') OVER w
FROM pay WINDOW w AS (ORDER BY id ROWS BETWEEN 1 PRECEDING AND 1 FOLLOWING);
--> id int4 | stddev numeric | var_pop numeric | bool_and bool | bit_or int4 | sum interval | avg interval
--> 1 | 0 | 0.25000000000000000000 | f | 3 | 3 days | 01:30:00
--> 2 | 0 | 0.22222222222222222222 | f | 3 | 5 days | 01:40:00
--> 3 | 2.2980970388562795 | 2.0000000000000000 | t | 7 | 9 days | 03:00:00
--> 4 | 65.5841539550522829 | 2.2500000000000000 | t | 7 | 7 days | 03:30:00
--> 5 | 54.7865479231292080 | 1.00000000000000000000 | t | 7 | 12 days | 06:00:00
--> 6 | 56.5612057862984388 | 0 | t | 7 | 14 days | 07:00:00
--> 7 | 1.05039675043924870918 | 0.88888888888888888889 | t | 15 | 23 days | 07:40:00
--> 8 | 0.70710678118654752440 | 14.8888888888888889 | f | 15 | 16 days | 05:20:00
--> 9 | NULL | 20.2500000000000000 | f | 9 | 9 days | 04:30:00
SELECT x, sum(x) OVER w, avg(x) OVER w, max(x) OVER w
FROM (VALUES (1, 1.000), (2, 2), (3, 2.0), (4, 'NaN'), (5, 1e40), (6, 1), (7, 2)) v (id, x) WINDOW w AS (ORDER BY id ROWS 1 PRECEDING);
--> x numeric | sum numeric | avg numeric | max numeric
--> 1 | 10000000000000000000000000000000000000001 | 5000000000000000000000000000000000000001 | 10000000000000000000000000000000000000000
--> 1.000 | 1.000 | 1.00000000000000000000 | 1.000
--> 10000000000000000000000000000000000000000 | NaN | NaN | NaN
--> 2 | 3 | 1.5000000000000000 | 2
--> 2 | 3.000 | 1.5000000000000000 | 2
--> 2.0 | 4.0 | 2.0000000000000000 | 2.0
--> NaN | NaN | NaN | NaN
SELECT x, sum(x) OVER (ORDER BY id ROWS 1 PRECEDING) FROM (VALUES (1, 1e20::float8), (2, 1), (3, 2), (4, 'Infinity'), (5, 3), (6, 4)) v (id, x);
--> x float8 | sum float8
--> 1 | 1e+20
--> 1e+20 | 1e+20
--> 2 | 3
--> 3 | Infinity
--> 4 | 7
--> Infinity | Infinity
SELECT sum(x) OVER (ORDER BY id) FROM (VALUES (1, 9223372036854775807), (2, 9223372036854775807), (3, -5)) v (id, x);
--> sum numeric
--> 18446744073709551609
--> 18446744073709551614
--> 9223372036854775807
SELECT sum(x) OVER () FROM (VALUES (1e308::float8), (1e308)) v (x);
--> ERROR 22003

-- Frames.
SELECT id, array_agg(id) OVER (ORDER BY id ROWS BETWEEN 3 PRECEDING AND 2 PRECEDING), sum(id) OVER (ORDER BY id ROWS BETWEEN 2 FOLLOWING AND 1 FOLLOWING),
  count(*) OVER (ORDER BY id ROWS BETWEEN 1 FOLLOWING AND 9223372036854775806 FOLLOWING), sum(id) OVER (ORDER BY id ROWS CURRENT ROW)
FROM pay WHERE id = 1 OR id > 5;
--> id int4 | array_agg _int4 | sum int8 | count int8 | sum int8
--> 1 | NULL | NULL | 4 | 1
--> 6 | NULL | NULL | 3 | 6
--> 7 | {1} | NULL | 2 | 7
--> 8 | {1,6} | NULL | 1 | 8
--> 9 | {6,7} | NULL | 0 | 9
SELECT id, sum(id) OVER (w GROUPS BETWEEN 1 PRECEDING AND 1 FOLLOWING), sum(id) OVER (w GROUPS 2 PRECEDING EXCLUDE GROUP),
  sum(id) OVER (w RANGE BETWEEN CURRENT ROW AND UNBOUNDED FOLLOWING EXCLUDE TIES), min(id) OVER (w RANGE CURRENT ROW EXCLUDE CURRENT ROW),
  sum(id) OVER (ROWS BETWEEN UNBOUNDED PRECEDING AND UNBOUNDED FOLLOWING EXCLUDE CURRENT ROW), count(*) OVER (RANGE CURRENT ROW EXCLUDE NO OTHERS)
FROM pay WINDOW w AS (ORDER BY n);
--> id int4 | sum int8 | sum int8 | sum int8 | min int4 | sum int8 | count int8
--> 1 | 15 | 9 | 36 | NULL | 44 | 9
--> 2 | 10 | 10 | 32 | 3 | 43 | 9
--> 3 | 10 | 10 | 33 | 2 | 42 | 9
--> 4 | 22 | 6 | 30 | NULL | 41 | 9
--> 5 | 13 | 21 | 5 | NULL | 40 | 9
--> 6 | 25 | 9 | 19 | 7 | 39 | 9
--> 7 | 25 | 9 | 20 | 6 | 38 | 9
--> 8 | 26 | 17 | 13 | NULL | 37 | 9
--> 9 | 10 | NULL | 45 | NULL | 36 | 9
SELECT id, sum(id) OVER (ORDER BY n RANGE BETWEEN 2 PRECEDING AND 1 FOLLOWING), sum(id) OVER (ORDER BY n DESC RANGE BETWEEN 1 FOLLOWING AND 4 FOLLOWING),
  sum(id) OVER (ORDER BY amount NULLS FIRST RANGE 3.255 PRECEDING), sum(id) OVER (ORDER BY f::real RANGE BETWEEN 1.25 PRECEDING AND UNBOUNDED FOLLOWING),
  sum(id) OVER (ORDER BY day RANGE BETWEEN '1 month' PRECEDING AND interval '36 hours' FOLLOWING)
FROM pay;
--> id int4 | sum int8 | sum int8 | sum int8 | sum int8 | sum int8
--> 1 | 15 | 9 | 7 | 41 | 3
--> 2 | 15 | 10 | 7 | 36 | 3
--> 3 | 15 | 10 | 12 | 12 | 6
--> 4 | 4 | 6 | 4 | 45 | 16
--> 5 | 5 | 5 | 5 | 45 | 5
--> 6 | 17 | 4 | 21 | 26 | 16
--> 7 | 17 | 4 | 7 | 33 | 34
--> 8 | 21 | 17 | 15 | 20 | 28
--> 9 | 10 | NULL | 12 | 12 | 28
SELECT x, count(*) OVER (ORDER BY x RANGE BETWEEN 1 FOLLOWING AND 9223372036854775807 FOLLOWING)
FROM (VALUES (9223372036854775807), (9223372036854775806), (-9223372036854775807), (0)) v (x);
--> x int8 | count int8
--> -9223372036854775807 | 1
--> 0 | 2
--> 9223372036854775806 | 1
--> 9223372036854775807 | 0
SELECT x, count(*) OVER (ORDER BY x RANGE BETWEEN 'inf' PRECEDING AND 'inf' PRECEDING), count(*) OVER (ORDER BY x::numeric DESC RANGE BETWEEN 1 PRECEDING AND 'inf' FOLLOWING),
  count(*) OVER (ORDER BY x RANGE BETWEEN 'inf' FOLLOWING AND 'inf' FOLLOWING)
FROM (VALUES ('-inf'::float8), (0), (1), ('inf'), ('NaN'), (NULL)) v (x);
--> x float8 | count int8 | count int8 | count int8
--> -Infinity | 1 | 1 | 4
--> 0 | 1 | 3 | 1
--> 1 | 1 | 3 | 1
--> Infinity | 4 | 4 | 1
--> NULL | 1 | 1 | 1
--> NaN | 1 | 1 | 1
SELECT x, count(*) OVER (ORDER BY x RANGE BETWEEN '1 day' PRECEDING AND 'infinity' FOLLOWING), count(*) OVER (ORDER BY x RANGE 'infinity' PRECEDING)
FROM (VALUES ('-infinity'::timestamp), ('2024-01-01'), ('2024-01-02'), ('infinity')) v (x);
--> x timestamp | count int8 | count int8
--> -infinity | 4 | 1
--> 2024-01-01 00:00:00 | 3 | 2
--> 2024-01-02 00:00:00 | 3 | 3
--> infinity | 1 | 4
SELECT x, count(*) OVER (ORDER BY x RANGE '1 day' PRECEDING) FROM (VALUES ('1 month'::interval), ('29 days'), ('30 days'), ('1 hour')) v (x);
--> x interval | count int8
--> 01:00:00 | 1
--> 1 mon | 3
--> 29 days | 1
--> 30 days | 3
SELECT x, count(*) OVER (ORDER BY x RANGE BETWEEN '1 day 2 hours' PRECEDING AND '30 hours' FOLLOWING) FROM (VALUES ('01:00'::time), ('02:30'), ('23:30')) v (x);
--> x time | count int8
--> 01:00:00 | 3
--> 02:30:00 | 3
--> 23:30:00 | 1
SET TimeZone = 'Europe/Berlin';
--> SET
SELECT x, count(*) OVER (ORDER BY x RANGE '1 day' PRECEDING), count(*) OVER (ORDER BY x RANGE '24 hours' PRECEDING)
FROM (VALUES ('2024-03-30 11:30'::timestamptz), ('2024-03-30 12:00'), ('2024-03-31 12:00')) v (x);
--> x timestamptz | count int8 | count int8
--> 2024-03-30 11:30:00+01 | 1 | 1
--> 2024-03-30 12:00:00+01 | 2 | 2
--> 2024-03-31 12:00:00+02 | 2 | 3
RESET TimeZone;
--> RESET
SELECT id, sum(id) OVER (ORDER BY id ROWS (SELECT min(id) FROM pay) PRECEDING) FROM pay WHERE id < 4;
--> id int4 | sum int8
--> 1 | 1
--> 2 | 3
--> 3 | 5

-- Among other clauses.
SELECT team, sum(amount), sum(sum(amount)) OVER (ORDER BY team), rank() OVER (ORDER BY count(*) DESC) FROM pay GROUP BY team HAVING count(*) > 1;
--> team text | sum numeric | sum numeric | rank int8
--> NULL | 3.00 | 134.35 | 2
--> a | 28.25 | 28.25 | 1
--> b | 103.10 | 131.35 | 2
SELECT DISTINCT team, max(n) OVER (PARTITION BY team) FROM pay ORDER BY max(n) OVER (PARTITION BY team), team;
--> team text | max int4
--> c | 0
--> a | 5
--> b | 7
--> NULL | 9
SELECT id FROM pay ORDER BY rank() OVER (ORDER BY n DESC), id LIMIT 4;
--> id int4
--> 5
--> 8
--> 6
--> 7
SELECT id, generate_series(1, 2), count(*) OVER () FROM pay WHERE id < 3;
--> id int4 | generate_series int4 | count int8
--> 1 | 1 | 2
--> 1 | 2 | 2
--> 2 | 1 | 2
--> 2 | 2 | 2
SELECT * FROM (SELECT id, team, sum(id) OVER (PARTITION BY team) AS s, count(*) OVER () AS c FROM pay) w WHERE team = 'a' AND id > 2;
--> id int4 | team text | s int8 | c int8
--> 3 | a | 10 | 9
--> 4 | a | 10 | 9
SELECT * FROM (SELECT id, team, sum(id) OVER (PARTITION BY team) AS s FROM pay) w WHERE team = 'a' AND id > 2;
--> id int4 | team text | s int8
--> 3 | a | 10
--> 4 | a | 10
SELECT id, r FROM (SELECT id, rank() OVER (PARTITION BY team ORDER BY amount DESC) AS r FROM pay) w WHERE r <= 2;
--> id int4 | r int8
--> 1 | 2
--> 2 | 2
--> 3 | 1
--> 5 | 1
--> 6 | 2
--> 7 | 2
--> 8 | 1
--> 9 | 1
SELECT id, r FROM (SELECT id, row_number() OVER (ORDER BY team, id DESC) AS r FROM pay) w WHERE r = 3;
--> id int4 | r int8
--> 2 | 3
SELECT id FROM (SELECT id, row_number() OVER (ORDER BY id) AS r FROM pay) w WHERE r < 0;
--> id int4
SELECT id, (SELECT max(s) FROM (SELECT sum(q.id + p.id) OVER (ORDER BY q.id ROWS 1 PRECEDING) AS s FROM pay q WHERE q.n <= p.n) w) FROM pay p;
--> id int4 | max int8
--> 1 | 12
--> 2 | 16
--> 3 | 18
--> 4 | 21
--> 5 | NULL
--> 6 | 28
--> 7 | 30
--> 8 | 33
--> 9 | 18
SELECT p.id, w.* FROM pay p, LATERAL (SELECT x, row_number() OVER () FROM (SELECT q.id AS x FROM pay q WHERE q.team = p.team ORDER BY q.id DESC) s) w WHERE p.id IN (1, 5);
--> id int4 | x int4 | row_number int8
--> 1 | 1 | 4
--> 1 | 2 | 3
--> 1 | 3 | 2
--> 1 | 4 | 1
--> 5 | 5 | 2
--> 5 | 6 | 1
SELECT id, (SELECT rank() OVER (PARTITION BY p.team ORDER BY p.n RANGE 1 PRECEDING)) FROM pay p WHERE id < 3;
--> id int4 | rank int8
--> 1 | 1
--> 2 | 1
SELECT id, sum((SELECT count(*) FROM pay q WHERE q.n < p.n)) OVER (ORDER BY (SELECT -p.id)) FROM pay p;
--> id int4 | sum numeric
--> 1 | 26
--> 2 | 25
--> 3 | 23
--> 4 | 21
--> 5 | 17
--> 6 | 17
--> 7 | 12
--> 8 | 7
--> 9 | 0
SELECT id, count(*) OVER (PARTITION BY ARRAY[x]), rank() OVER (ORDER BY ARRAY[x]) FROM (VALUES (1, 1.0), (2, 1.00), (3, 10), (4, 2)) v (id, x);
--> id int4 | count int8 | rank int8
--> 1 | 2 | 1
--> 2 | 2 | 1
--> 3 | 1 | 4
--> 4 | 1 | 3
WITH RECURSIVE r (n, s) AS (VALUES (1, 1::bigint), (1, 2) UNION ALL SELECT n + 1, sum(s) OVER (ORDER BY s) FROM r WHERE n < 4) SELECT * FROM r;
--> ERROR 42804
SELECT id, jsonb_agg(amount) OVER w, json_object_agg(id, n) FILTER (WHERE id > 1) OVER w, min(ARRAY[n * 5]) OVER w, corr(id, n) OVER w IS NULL, regr_count(id, n) OVER w
FROM pay WHERE id < 6 WINDOW w AS (ORDER BY id ROWS BETWEEN 1 PRECEDING AND 1 FOLLOWING EXCLUDE CURRENT ROW);
--> id int4 | jsonb_agg jsonb | json_object_agg json | min _int4 | ?column? bool | regr_count int8
--> 1 | [10.50] | "{ \"2\" : 2 }" | {10} | t | 1
--> 2 | [10.50, null] | "{ \"3\" : 2 }" | {5} | f | 2
--> 3 | [10.50, 7.25] | "{ \"2\" : 2, \"4\" : 5 }" | {10} | f | 2
--> 4 | [null, 100.00] | "{ \"3\" : 2, \"5\" : null }" | {10} | t | 1
--> 5 | [7.25] | "{ \"4\" : 5 }" | {25} | t | 1
SELECT id, sum(n) OVER (PARTITION BY team), count(*) OVER () FROM pay WHERE id > 2 ORDER BY id LIMIT 5;
--> id int4 | sum int8 | count int8
--> 3 | 7 | 7
--> 4 | 7 | 7
--> 5 | 7 | 7
--> 6 | 7 | 7
--> 7 | 16 | 7
SELECT id, rank() OVER w, sum(id) OVER w FROM pay WHERE id IN (SELECT max(id) OVER (PARTITION BY team) FROM pay) WINDOW w AS (ORDER BY id);
--> id int4 | rank int8 | sum int8
--> 4 | 1 | 4
--> 6 | 2 | 10
--> 8 | 3 | 18
--> 9 | 4 | 27
CREATE VIEW standings AS SELECT id, team, rank() OVER w AS place FROM pay WINDOW w AS (PARTITION BY team ORDER BY n);
--> CREATE VIEW
ALTER TABLE pay RENAME n TO points;
--> ALTER TABLE
SELECT * FROM standings WHERE team = 'b';
--> id int4 | team text | place int8
--> 5 | b | 2
--> 6 | b | 1
DROP VIEW standings;
--> DROP VIEW

-- DISTINCT ON.
SELECT DISTINCT ON (team) team, id FROM pay ORDER BY team, amount DESC NULLS LAST, id;
--> team text | id int4
--> a | 1
--> b | 5
--> c | 9
--> NULL | 8
SELECT DISTINCT ON (team, points > 2) id FROM pay ORDER BY points > 2 DESC, team, id DESC;
--> id int4
--> 5
--> 4
--> 6
--> 8
--> 3
--> 9
SELECT DISTINCT ON (1) points % 2, day FROM pay ORDER BY 1, 2 LIMIT 2 OFFSET 1;
--> ?column? int4 | day date
--> 1 | 2024-01-01
--> NULL | NULL
SELECT DISTINCT ON (team) team FROM pay;
--> team text
--> NULL
--> a
--> b
--> c
SELECT DISTINCT ON (team, points) team FROM pay ORDER BY team;
--> team text
--> a
--> a
--> a
--> b
--> b
--> c
--> NULL
--> NULL
SELECT DISTINCT ON (count(*)) count(*), team FROM pay GROUP BY team ORDER BY count(*), team;
--> count int8 | team text
--> 1 | c
--> 2 | b
--> 4 | a
SELECT DISTINCT ON (rank() OVER (ORDER BY team)) id FROM pay ORDER BY rank() OVER (ORDER BY team), id;
--> id int4
--> 1
--> 5
--> 9
--> 7
SELECT * FROM (SELECT DISTINCT ON (team) team, id FROM pay ORDER BY team, id DESC) s WHERE id < 7;
--> team text | id int4
--> a | 4
--> b | 6
SELECT DISTINCT ON (team) id FROM pay ORDER BY id, team;
--> ERROR 42P10

-- @positions
SELECT rank() FROM pay;
--> ERROR 42809 at 8
SELECT row_number(1) OVER () FROM pay;
--> ERROR 42883 at 8
SELECT abs(id) OVER () FROM pay;
--> ERROR 42809 at 8
SELECT nothing(id) OVER () FROM pay;
--> ERROR 42883 at 8
SELECT count(DISTINCT id) OVER () FROM pay;
--> ERROR 0A000 at 8
SELECT array_agg(id ORDER BY id) OVER () FROM pay;
--> ERROR 0A000 at 8
SELECT rank() FILTER (WHERE true) OVER () FROM pay;
--> ERROR 0A000 at 8
SELECT percentile_cont(0.5) WITHIN GROUP (ORDER BY id) OVER () FROM pay;
--> ERROR 0A000 at 8
SELECT id FROM pay WHERE rank() OVER () = 1;
--> ERROR 42P20 at 26
SELECT count(*) FROM pay HAVING rank() OVER () = 1;
--> ERROR 42P20 at 33
SELECT rank() OVER () FROM pay GROUP BY 1;
--> ERROR 42P20 at 8
SELECT sum(rank() OVER ()) FROM pay;
--> ERROR 42803 at 12
SELECT sum(rank() OVER ()) OVER () FROM pay;
--> ERROR 42P20 at 12
SELECT rank() OVER (ORDER BY rank() OVER ()) FROM pay;
--> ERROR 42P20 at 30
SELECT rank() OVER w FROM pay WINDOW w AS (ORDER BY rank() OVER w);
--> ERROR 42P20 at 53
SELECT sum(generate_series(1, 2)) OVER () FROM pay;
--> ERROR 0A000 at 12
SELECT team, sum(id) OVER () FROM pay GROUP BY team;
--> ERROR 42803 at 18
SELECT team FROM pay GROUP BY team WINDOW w AS (ORDER BY id);
--> ERROR 42803 at 58
UPDATE pay SET id = rank() OVER ();
--> ERROR 42P20 at 21
SELECT rank() OVER w FROM pay;
--> ERROR 42704 at 20
SELECT 1 FROM pay WINDOW w AS (), w AS ();
--> ERROR 42P20 at 40
SELECT 1 FROM pay WINDOW w AS (v), v AS ();
--> ERROR 42704 at 31
SELECT rank() OVER (w PARTITION BY id) FROM pay WINDOW w AS ();
--> ERROR 42P20 at 20
SELECT rank() OVER (w ORDER BY id) FROM pay WINDOW w AS (ORDER BY id);
--> ERROR 42P20 at 20
SELECT rank() OVER (w) FROM pay WINDOW w AS (ROWS CURRENT ROW);
--> ERROR 42P20 at 20
SELECT sum(id) OVER (ROWS UNBOUNDED FOLLOWING) FROM pay;
--> ERROR 42P20 at 27
SELECT sum(id) OVER (ROWS 1 FOLLOWING) FROM pay;
--> ERROR 42P20 at 27
SELECT sum(id) OVER (ROWS BETWEEN CURRENT ROW AND 1 PRECEDING) FROM pay;
--> ERROR 42P20 at 51
SELECT sum(id) OVER (ROWS BETWEEN 1 PRECEDING AND UNBOUNDED PRECEDING) FROM pay;
--> ERROR 42P20 at 51
SELECT sum(id) OVER (GROUPS 1 PRECEDING) FROM pay;
--> ERROR 42P20 at 21
SELECT sum(id) OVER (RANGE 1 PRECEDING) FROM pay;
--> ERROR 42P20 at 21
SELECT sum(id) OVER (ORDER BY team RANGE 1 PRECEDING) FROM pay;
--> ERROR 0A000 at 42
SELECT sum(id) OVER (ORDER BY id RANGE 1.5 PRECEDING) FROM pay;
--> ERROR 0A000 at 40
SELECT sum(id) OVER (ORDER BY day RANGE 1 PRECEDING) FROM pay;
--> ERROR 0A000 at 41
SELECT sum(id) OVER (ROWS id PRECEDING) FROM pay;
--> ERROR 42P10 at 27
SELECT sum(id) OVER (ROWS count(*) PRECEDING) FROM pay;
--> ERROR 42803 at 27
SELECT sum(id) OVER (ROWS -1 PRECEDING) FROM pay;
--> ERROR 22013
SELECT rank() OVER (ROWS -1 PRECEDING) FROM pay WHERE id = 1;
--> rank int8
--> 1
SELECT sum(id) OVER (ROWS NULL PRECEDING) FROM pay;
--> ERROR 22004
SELECT sum(id) OVER (ORDER BY id RANGE -1 PRECEDING) FROM pay;
--> ERROR 22013
SELECT sum(id) OVER (ORDER BY f RANGE 'NaN' PRECEDING) FROM pay;
--> ERROR 22013
SELECT ntile(0) OVER () FROM pay;
--> ERROR 22014
SELECT nth_value(id, 0) OVER () FROM pay;
--> ERROR 22016
