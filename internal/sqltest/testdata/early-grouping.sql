-- Grouping before a join, finishing aggregates after a limit, and joins that keep no pairs.
CREATE TABLE people (id int PRIMARY KEY, name text, town text);
--> CREATE TABLE
CREATE TABLE days (id int PRIMARY KEY, year int, weekday text);
--> CREATE TABLE
CREATE TABLE sales (id int PRIMARY KEY, person int, day int, amount numeric(7,2), parts int);
--> CREATE TABLE
INSERT INTO people SELECT g, nullif('n' || g % 3, 'n0'), 't' || g % 2 FROM generate_series(1, 12) g;
--> INSERT 0 12
INSERT INTO days SELECT g, 2000 + g / 20, 'd' || g % 7 FROM generate_series(0, 999) g;
--> INSERT 0 1000
INSERT INTO sales SELECT g, nullif(g % 15, 0), nullif(g % 41, 40), nullif(g % 101, 7) * 1.25, (g % 15 BETWEEN 1 AND 12)::int FROM generate_series(1, 6000) g;
--> INSERT 0 6000
-- People share names, so their groups are merged. Some sales have no person.
SELECT name, town, year, sum(amount / 3), avg(amount), count(*), min(amount) FROM people p, sales s, days d
WHERE p.id = s.person AND d.id = s.day AND town = 't1' GROUP BY 1, 2, 3;
--> name text | town text | year int4 | sum numeric | avg numeric | count int8 | min numeric
--> NULL | t1 | 2000 | 8141.25000000000000063334 | 62.9478092783505155 | 392 | 0.00
--> NULL | t1 | 2001 | 8080.41666666666666673333 | 62.9642857142857143 | 389 | 1.25
--> n1 | t1 | 2000 | 8297.91666666666666626667 | 64.9967362924281984 | 391 | 0.00
--> n1 | t1 | 2001 | 7868.75000000000000016666 | 60.5288461538461538 | 390 | 0.00
--> n2 | t1 | 2000 | 7855.83333333333333343333 | 60.2749360613810742 | 391 | 0.00
--> n2 | t1 | 2001 | 8327.49999999999999926667 | 65.3992146596858639 | 390 | 0.00
-- Only the sales without a person would divide by zero.
SELECT name, sum(amount / parts) FROM people p, sales s, days d WHERE p.id = s.person AND d.id = s.day GROUP BY 1;
--> name text | sum numeric
--> NULL | 97063.75000000000000000000
--> n1 | 97028.75000000000000000000
--> n2 | 97091.25000000000000000000
SELECT name, sum(amount / 2) FROM people p, sales s, days d WHERE p.id = s.person + 100 AND d.id = s.day GROUP BY 1;
--> name text | sum numeric
SELECT name, sum(amount / 0) FROM people p, sales s, days d WHERE p.id = s.person + 100 AND d.id = s.day GROUP BY 1;
--> name text | sum numeric
-- The condition of a CASE or a FILTER comes from the other table, or from both.
SELECT year, sum(CASE WHEN weekday = 'd1' THEN amount END), count(CASE WHEN weekday = 'd9' THEN amount ELSE NULL END),
  avg(amount) FILTER (WHERE weekday = 'd2'), count(*) FILTER (WHERE weekday = 'd9'), max(amount) FILTER (WHERE person = 1)
FROM sales s JOIN days d ON d.id = s.day GROUP BY 1;
--> year int4 | sum numeric | count int8 | avg numeric | count int8 | max numeric
--> 2000 | 27347.50 | 0 | 62.8469036697247706 | 0 | 125.00
--> 2001 | 27160.00 | 0 | 62.8031177829099307 | 0 | 121.25
SELECT year, sum(CASE WHEN weekday = 'd1' OR person = 2 THEN amount END), sum(CASE WHEN weekday = 'd1' THEN amount ELSE 1 END)
FROM sales s JOIN days d ON d.id = s.day GROUP BY 1;
--> year int4 | sum numeric | sum numeric
--> 2000 | 37811.25 | 29841.50
--> 2001 | 37256.25 | 29642.00
SELECT person, count(*) FILTER (WHERE weekday IS NULL), sum(CASE WHEN weekday = 'd3' THEN amount END)
FROM sales s LEFT JOIN days d ON d.id = s.day WHERE person < 3 GROUP BY 1;
--> person int4 | count int8 | sum numeric
--> 1 | 10 | 3746.25
--> 2 | 10 | 3492.50
-- Averages that do not choose the rows are finished after the limit.
SELECT person, sum(amount), avg(amount), stddev(parts), avg(DISTINCT parts), avg(day) FILTER (WHERE day > 99)
FROM sales GROUP BY 1 HAVING avg(day) > 1 ORDER BY sum(amount) DESC, 1 LIMIT 3 OFFSET 1;
--> person int4 | sum numeric | avg numeric | stddev numeric | avg numeric | avg numeric
--> 1 | 24892.50 | 62.8598484848484848 | 0 | 1.00000000000000000000 | NULL
--> 2 | 24887.50 | 62.8472222222222222 | 0 | 1.00000000000000000000 | NULL
--> 3 | 24882.50 | 62.8345959595959596 | 0 | 1.00000000000000000000 | NULL
SELECT DISTINCT ON (parts) parts, person, avg(amount) FROM sales GROUP BY 1, 2 ORDER BY parts, person;
--> parts int4 | person int4 | avg numeric
--> 0 | 13 | 62.7083333333333333
--> 1 | 1 | 62.8598484848484848
-- A left join that keeps only the rows without a match.
SELECT count(*) FROM sales s LEFT JOIN people p ON p.id = s.person WHERE p.id IS NULL;
--> count int8
--> 1200
SELECT count(*) FROM sales s LEFT JOIN people p ON p.id = s.person WHERE p.name IS NULL;
--> count int8
--> 2800
SELECT count(*), count(p.town) FROM sales s LEFT JOIN people p ON p.id = s.person WHERE p.id IS NULL;
--> count int8 | count int8
--> 1200 | 0
SELECT p.id FROM people p LEFT JOIN sales s ON s.person = p.id AND s.id < 9 WHERE s.person IS NULL AND p.id % 2 = 0;
--> id int4
--> 10
--> 12
-- Text keys that repeat on the side that is built.
CREATE TABLE tags (id int, tag text);
--> CREATE TABLE
INSERT INTO tags SELECT g, nullif('tag' || g % 5, 'tag4') FROM generate_series(1, 100) g;
--> INSERT 0 100
SELECT count(*), sum(a.id * b.id) FROM tags a JOIN tags b ON a.tag = b.tag AND a.id < b.id;
--> count int8 | sum int8
--> 760 | 1887460
SELECT count(*), count(b.id) FROM tags a LEFT JOIN tags b ON a.tag IS NOT DISTINCT FROM b.tag AND b.tag IS DISTINCT FROM 'tag1';
--> count int8 | count int8
--> 1620 | 1600
SELECT count(*) FILTER (WHERE tag IN (SELECT tag FROM tags WHERE tag <> 'tag2')), count(*) FILTER (WHERE tag NOT IN (SELECT tag FROM tags WHERE tag < 'tag2')) FROM tags;
--> count int8 | count int8
--> 60 | 40
