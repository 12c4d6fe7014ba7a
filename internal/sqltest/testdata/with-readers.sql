-- What the readers of a WITH ask of it must not take rows from any of them.
CREATE TABLE sales (id int PRIMARY KEY, year int, shop text, amount int, code text);
--> CREATE TABLE
INSERT INTO sales SELECT g, nullif(2000 + g % 5, 2004), 's' || g % 3, g % 7, CASE WHEN g % 5 = 1 THEN g::text ELSE 'x' END FROM generate_series(1, 200) g;
--> INSERT 0 200
WITH y AS (SELECT year, shop, sum(amount) total FROM sales GROUP BY 1, 2)
SELECT a.shop, a.total, b.total FROM y a JOIN y b USING (shop) WHERE a.year = 2001 AND b.year = 2002;
--> shop text | total int8 | total int8
--> s0 | 37 | 38
--> s1 | 42 | 36
--> s2 | 39 | 42
WITH y AS (SELECT year, shop, sum(amount) total FROM sales GROUP BY 1, 2)
SELECT a.shop, a.total, b.total FROM y a JOIN y b USING (shop) WHERE a.year = 2001 AND b.year = 2001;
--> shop text | total int8 | total int8
--> s0 | 37 | 37
--> s1 | 42 | 42
--> s2 | 39 | 39
WITH y AS (SELECT year, shop, sum(amount) total FROM sales GROUP BY 1, 2)
SELECT a.shop, a.total, b.total FROM y a JOIN y b USING (shop) WHERE a.year = 2003 AND b.year = 2000;
--> shop text | total int8 | total int8
--> s0 | 42 | 42
--> s1 | 37 | 40
--> s2 | 42 | 42
-- One reader has no condition, or one on another column, or wants NULLs.
WITH y AS (SELECT year, sum(amount) total FROM sales GROUP BY 1)
SELECT total, (SELECT sum(total) FROM y) FROM y WHERE year = 2001;
--> total int8 | sum numeric
--> 118 | 598
WITH y AS (SELECT year, shop, sum(amount) total FROM sales GROUP BY 1, 2)
SELECT year, shop, total FROM y WHERE year = 2001 UNION ALL SELECT year, shop, total FROM y WHERE shop = 's1';
--> year int4 | shop text | total int8
--> 2000 | s1 | 40
--> 2001 | s0 | 37
--> 2001 | s1 | 42
--> 2001 | s1 | 42
--> 2001 | s2 | 39
--> 2002 | s1 | 36
--> 2003 | s1 | 37
--> NULL | s1 | 42
WITH y AS (SELECT year, sum(amount) total FROM sales GROUP BY 1)
SELECT a.total, b.total FROM y a, y b WHERE a.year > 2002 AND b.year IS NULL;
--> total int8 | total int8
--> 121 | 119
WITH y AS (SELECT year, sum(amount) total FROM sales GROUP BY 1)
SELECT a.year, b.total FROM y a LEFT JOIN y b ON b.year = a.year + 1 AND b.year = 2002 WHERE a.year IN (2000, 2001);
--> year int4 | total int8
--> 2000 | NULL
--> 2001 | 116
-- A condition reads a subquery, which reads the same rows.
WITH y AS (SELECT year, sum(amount) total FROM sales GROUP BY 1)
SELECT total FROM y WHERE year = (SELECT max(year) + 2 FROM y WHERE year < 2002);
--> total int8
--> 121
-- A limit and a window see all their rows.
WITH y AS (SELECT id, year FROM sales ORDER BY id LIMIT 7)
SELECT a.id, b.id FROM y a, y b WHERE a.year = 2001 AND b.year = 2003;
--> id int4 | id int4
--> 1 | 3
--> 6 | 3
WITH y AS (SELECT year, rank() OVER (ORDER BY year) r FROM sales GROUP BY 1)
SELECT a.r, b.r FROM y a, y b WHERE a.year = 2001 AND b.year = 2003;
--> r int8 | r int8
--> 2 | 4
-- A cast stays behind the condition that guards it.
WITH y AS (SELECT code::int n FROM sales WHERE year = 2001 GROUP BY code)
SELECT a.n, b.n FROM y a, y b WHERE a.n < 7 AND b.n > 190;
--> n int4 | n int4
--> 1 | 191
--> 1 | 196
--> 6 | 191
--> 6 | 196
-- Conditions go through one WITH into another, and into the branches of a union.
WITH y AS (SELECT year, sum(amount) v, 'sum' kind FROM sales GROUP BY 1 UNION ALL SELECT year, count(*), 'count' FROM sales GROUP BY 1),
z AS (SELECT a.year, a.v + b.v v FROM y a JOIN y b USING (year) WHERE a.kind = 'sum' AND b.kind = 'count')
SELECT a.v, b.v FROM z a, z b WHERE a.year = 2000 AND b.year = 2003;
--> v int8 | v int8
--> 164 | 161
-- Each reader computes a plain one for itself, up to a number of them.
WITH p AS (SELECT a.id, b.id other FROM sales a, sales b WHERE a.amount = b.amount AND a.shop <> b.shop)
SELECT count(*) FROM sales WHERE id < 9 AND id IN (SELECT id FROM p) AND id IN (SELECT other FROM p);
--> count int8
--> 8
WITH p (k) AS (SELECT id FROM sales WHERE amount = 3)
SELECT count(*), sum(f.k) FROM p a JOIN p b USING (k) JOIN p c USING (k) JOIN p d USING (k) JOIN p e USING (k) JOIN p f USING (k);
--> count int8 | sum int8
--> 29 | 2929
