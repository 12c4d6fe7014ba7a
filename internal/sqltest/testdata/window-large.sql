-- Windows over several morsels. Each result is weighed by its row, and summed.
CREATE TABLE ticks (id int PRIMARY KEY, shop int, item int, price numeric(8,2), word text);
--> CREATE TABLE
INSERT INTO ticks SELECT i, i / 40000, i % 1013, nullif(i * 31 % 503, 4) / 4.0, 'a rather long word ' || i * 37 % 211 FROM generate_series(1, 70000) i;
--> INSERT 0 70000

-- Running and short frames forget their rows as they go.
SELECT sum(a * id), sum(b * id), sum(c * id), sum(d * id), sum(length(e) * id), sum(f * id), sum(g * id) FROM (
  SELECT id, row_number() OVER w AS a, sum(price) OVER w AS b, count(price) OVER w AS c, lag(item, 3000) OVER w AS d, min(word) OVER w AS e,
    first_value(item) OVER w AS f, max(price) OVER (w ROWS BETWEEN 5 PRECEDING AND 9 FOLLOWING) AS g
  FROM ticks WINDOW w AS (ORDER BY id)) t;
--> sum numeric | sum numeric | sum numeric | sum int8 | sum int8 | sum int8 | sum numeric
--> 114335783345000 | 7174144211837518.50 | 114109302722139 | 1238809074239 | 49000713556 | 2450035000 | 296692368595.50
SELECT sum(a * id), sum(b * id), sum(c * id), sum(d * id) FROM (
  SELECT id, rank() OVER w AS a, dense_rank() OVER w AS b, sum(item::bigint) OVER w AS c, avg(price) OVER w AS d
  FROM ticks WINDOW w AS (PARTITION BY shop ORDER BY price DESC)) t;
--> sum numeric | sum numeric | sum numeric | sum numeric
--> 40671290562147 | 617400144903 | 20676290740457243 | 230302949282.4252891683999488
SELECT count(a), sum(b) FROM (
  SELECT first_value(id) OVER (w ROWS BETWEEN 1 PRECEDING AND 40 PRECEDING) AS a, count(*) OVER (w ROWS BETWEEN 9 FOLLOWING AND 2 FOLLOWING) AS b
  FROM ticks WINDOW w AS (ORDER BY id)) t;
--> count int8 | sum numeric
--> 0 | 0

-- Windows that share a sort, with partitions of different sizes.
SELECT sum(a * id), sum(b * id), sum(c * id), sum(d * id) FROM (
  SELECT id, ntile(5) OVER (PARTITION BY shop, item ORDER BY id) AS a, var_pop(price) OVER (PARTITION BY item) AS b,
    sum(price) OVER (PARTITION BY item, shop) AS c, count(*) OVER () AS d
  FROM ticks) t;
--> sum int8 | sum numeric | sum numeric | sum numeric
--> 8279711370 | 3212269703865.6023890769506122 | 5049456567369.00 | 171502450000000
SELECT sum(a * id), sum(b * id) FROM (
  SELECT id, lead(id) OVER (PARTITION BY item ORDER BY word, id) AS a, count(*) OVER (PARTITION BY item, word) AS b FROM ticks) t;
--> ERROR 22003

-- The first rows of each partition.
SELECT count(*), sum(id) FROM (SELECT id, row_number() OVER (PARTITION BY item ORDER BY id DESC) AS r FROM ticks) t WHERE r <= 3;
--> count int8 | sum int8
--> 3039 | 208113759
SELECT count(*), sum(r * id) FROM (SELECT id, rank() OVER (PARTITION BY shop ORDER BY price) AS r FROM ticks) t WHERE r < 200;
--> count int8 | sum numeric
--> 477 | 1576060142
SELECT count(*), sum(id) FROM (SELECT id, row_number() OVER (PARTITION BY id / 2 ORDER BY price, id) AS r FROM ticks) t WHERE r <= 5;
--> count int8 | sum int8
--> 70000 | 2450035000
SELECT count(*), sum(id) FROM (SELECT DISTINCT ON (word) id FROM ticks ORDER BY word, price DESC NULLS LAST, id) t;
--> count int8 | sum int8
--> 211 | 7346387
