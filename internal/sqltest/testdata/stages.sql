-- What workers compute in stages, over a table whose groups and duplicates lie in several parts.
CREATE TABLE reading (id int PRIMARY KEY, site int, n bigint, amount numeric, ratio real, exact float8, took interval, tag char(3));
--> CREATE TABLE
INSERT INTO reading VALUES (1, 1, 9223372036854775807, 1.5, 0.5, 0.25, '1 month', 'a'), (2, 2, 5, 2.25, 1.5, NULL, '3 days', 'b'),
  (3, NULL, NULL, NULL, NULL, NULL, NULL, NULL), (4, 1, 5, 7, 3e38, 1, '1 hour', 'b');
--> INSERT 0 4
/*terrace*/ CHECKPOINT;
--> CHECKPOINT
INSERT INTO reading VALUES (5, 1, 9223372036854775807, 0.001, 2, 8, '2 months 1 day', 'c'), (6, 2, 5, 2.25, NULL, 2, NULL, 'a'),
  (7, 3, NULL, NULL, NULL, NULL, NULL, NULL), (8, NULL, 1, 1e30, 4, -3, '-1 second', 'b');
--> INSERT 0 4
/*terrace*/ CHECKPOINT;
--> CHECKPOINT
INSERT INTO reading VALUES (9, 2, -7, 1, 3e38, 4, '10 days', 'b'), (10, 3, 5, 'NaN', 1, 0.5, '1 day', 'c'), (11, 1, 1, 7, 1, 1, '0', 'a');
--> INSERT 0 3
/*terrace*/ CHECKPOINT;
--> CHECKPOINT
INSERT INTO reading VALUES (12, 5, 2, 3, 1, 1, '1 day', 'd');
--> INSERT 0 1
CREATE TABLE site (id int, name text);
--> CREATE TABLE
INSERT INTO site VALUES (1, 'one'), (2, 'two'), (4, 'four');
--> INSERT 0 3
/*terrace*/ CHECKPOINT;
--> CHECKPOINT
INSERT INTO site VALUES (2, 'deux'), (NULL, 'none');
--> INSERT 0 2

SELECT site, count(*), count(n), sum(n), avg(n), sum(amount), avg(amount), avg(id), min(tag), max(took) FROM reading GROUP BY site;
--> site int4 | count int8 | count int8 | sum numeric | avg numeric | sum numeric | avg numeric | avg numeric | min bpchar | max interval
--> 1 | 4 | 4 | 18446744073709551620 | 4611686018427387905 | 15.501 | 3.8752500000000000 | 5.2500000000000000 | "a  " | 2 mons 1 day
--> 2 | 3 | 3 | 3 | 1.00000000000000000000 | 5.50 | 1.8333333333333333 | 5.6666666666666667 | "a  " | 10 days
--> 3 | 2 | 1 | 5 | 5.0000000000000000 | NaN | NaN | 8.5000000000000000 | "c  " | 1 day
--> 5 | 1 | 1 | 2 | 2.0000000000000000 | 3 | 3.0000000000000000 | 12.0000000000000000 | "d  " | 1 day
--> NULL | 2 | 1 | 1 | 1.00000000000000000000 | 1000000000000000000000000000000 | 1000000000000000000000000000000 | 5.5000000000000000 | "b  " | -00:00:01
SELECT sum(took), avg(took), sum(exact), avg(exact), sum(ratio) FILTER (WHERE ratio < 9), avg(ratio) FILTER (WHERE ratio < 9) FROM reading;
--> sum interval | avg interval | sum float8 | avg float8 | sum float4 | avg float8
--> 3 mons 16 days 00:59:59 | 11 days 18:46:39.888889 | 14.75 | 1.6388888888888888 | 11 | 1.5714285714285714
SELECT sum(ratio) FROM reading;
--> ERROR 22003
SELECT count(*), sum(n), avg(n), avg(exact), avg(took), count(DISTINCT n) FROM reading WHERE id > 99;
--> count int8 | sum numeric | avg numeric | avg float8 | avg interval | count int8
--> 0 | NULL | NULL | NULL | NULL | 0
SELECT count(DISTINCT n), sum(DISTINCT n), avg(DISTINCT id % 3), count(DISTINCT tag) FILTER (WHERE site = 1), count(*), max(DISTINCT id) FROM reading;
--> count int8 | sum numeric | avg numeric | count int8 | count int8 | max int4
--> 5 | 9223372036854775808 | 1.00000000000000000000 | 3 | 12 | 12
SELECT site, count(DISTINCT site), count(DISTINCT n), sum(DISTINCT 10 / (id - 1)) FILTER (WHERE id > 1), avg(id) FROM reading GROUP BY site;
--> site int4 | count int8 | count int8 | sum int8 | avg numeric
--> 1 | 1 | 3 | 6 | 5.2500000000000000
--> 2 | 1 | 2 | 13 | 5.6666666666666667
--> 3 | 1 | 1 | 1 | 8.5000000000000000
--> 5 | 1 | 1 | 0 | 12.0000000000000000
--> NULL | 0 | 1 | 6 | 5.5000000000000000
SELECT DISTINCT tag FROM reading;
--> tag bpchar
--> "a  "
--> "b  "
--> "c  "
--> "d  "
--> NULL
SELECT tag, count(*) FROM reading GROUP BY tag HAVING count(*) > 2 ORDER BY count(*) DESC;
--> tag bpchar | count int8
--> "b  " | 4
--> "a  " | 3

SELECT id FROM reading ORDER BY n DESC, id LIMIT 3 OFFSET 2;
--> id int4
--> 1
--> 5
--> 2
SELECT id FROM reading ORDER BY id DESC LIMIT 2 OFFSET NULL;
--> id int4
--> 12
--> 11
SELECT id FROM reading ORDER BY amount, id LIMIT NULL OFFSET 9;
--> id int4
--> 10
--> 3
--> 7
SELECT id FROM reading ORDER BY tag, id LIMIT 9223372036854775807 OFFSET 10;
--> id int4
--> 3
--> 7
SELECT id FROM reading ORDER BY tag, id LIMIT 1 OFFSET 9223372036854775807;
--> id int4
SELECT id FROM reading ORDER BY tag, id LIMIT -1 OFFSET 5;
--> ERROR 2201W
SELECT id FROM reading ORDER BY tag, id LIMIT 5 OFFSET -1;
--> ERROR 2201X
SELECT count(*) FROM (SELECT id FROM reading LIMIT 5 OFFSET 8) AS few;
--> count int8
--> 4
SELECT DISTINCT ON (site) site, id FROM reading ORDER BY site, n DESC, id;
--> site int4 | id int4
--> 1 | 1
--> 2 | 2
--> 3 | 7
--> 5 | 12
--> NULL | 3
CREATE VIEW ranked WITH (security_barrier) AS SELECT id, tag FROM reading WHERE id > 1 ORDER BY tag DESC, id;
--> CREATE VIEW
SELECT id FROM (SELECT id FROM ranked LIMIT 4) AS first ORDER BY 1;
--> id int4
--> 3
--> 5
--> 7
--> 12

SELECT s.name, count(r.id) FROM site s LEFT JOIN reading r ON r.site = s.id GROUP BY s.name;
--> name text | count int8
--> deux | 3
--> four | 0
--> none | 0
--> one | 4
--> two | 3
SELECT count(*), count(s.name), count(r.id) FROM site s FULL JOIN reading r ON r.site = s.id;
--> count int8 | count int8 | count int8
--> 17 | 12 | 15
SELECT name FROM site WHERE EXISTS (SELECT FROM reading WHERE reading.site = site.id);
--> name text
--> deux
--> one
--> two
SELECT name FROM site WHERE NOT EXISTS (SELECT FROM reading WHERE reading.site = site.id);
--> name text
--> four
--> none
SELECT id FROM reading WHERE site NOT IN (SELECT id FROM site);
--> id int4
SELECT id, site IN (SELECT id FROM site WHERE id > 0) FROM reading;
--> id int4 | ?column? bool
--> 1 | t
--> 10 | f
--> 11 | t
--> 12 | f
--> 2 | t
--> 3 | NULL
--> 4 | t
--> 5 | t
--> 6 | t
--> 7 | f
--> 8 | NULL
--> 9 | t
SELECT id, (SELECT name FROM site WHERE site.id = reading.site) FROM reading;
--> ERROR 21000
SELECT count(*) FROM reading a JOIN reading b ON a.site = b.site AND a.id < b.id;
--> count int8
--> 10
SELECT count(*) FROM reading WHERE id NOT IN (SELECT id FROM reading LIMIT 5);
--> count int8
--> 7

SET app.site = '2';
--> SET
SELECT id FROM reading WHERE site = current_setting('app.site')::int;
--> id int4
--> 2
--> 6
--> 9
SELECT id FROM reading WHERE id = 2 AND CASE WHEN site > 9 THEN current_setting('app.absent') = '' ELSE true END;
--> id int4
--> 2
SELECT id FROM reading WHERE tag = current_setting('app.absent');
--> ERROR 42704
-- A guard that stays at the broker still comes first. PostgreSQL would try the cheaper condition.
/*terrace*/ SELECT id FROM reading WHERE site::text = current_setting(CASE WHEN id > 0 THEN 'app.site' END) AND 10 / (id - 1) > 1;
--> id int4
--> 2
--> 6
