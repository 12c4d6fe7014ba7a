CREATE TABLE shops (id int PRIMARY KEY, name text, most int);
--> CREATE TABLE
INSERT INTO shops VALUES (1, 'a', 2), (2, 'b', 0), (3, 'c', NULL), (4, NULL, 1), (5, 'a', 3);
--> INSERT 0 5
CREATE TABLE sales (shop int, at int, item text, total numeric, PRIMARY KEY (shop, at));
--> CREATE TABLE
CREATE INDEX ON sales (item, total);
--> CREATE INDEX
INSERT INTO sales SELECT g % 4, g, chr(97 + g % 3), g * 7 % 5003 / 4.0 FROM generate_series(1, 5000) g;
--> INSERT 0 5000
DELETE FROM sales WHERE at IN (4997, 4998);
--> DELETE 2

-- The first rows for each outer row.
SELECT id, x.* FROM shops s, LATERAL (SELECT at, item FROM sales WHERE shop = s.id ORDER BY at DESC LIMIT 2) x;
--> id int4 | at int4 | item text
--> 1 | 4989 | a
--> 1 | 4993 | b
--> 2 | 4990 | b
--> 2 | 4994 | c
--> 3 | 4995 | a
--> 3 | 4999 | b
SELECT id, x.* FROM shops s LEFT JOIN LATERAL (SELECT at, at * s.most FROM sales WHERE shop = s.id AND item = 'b' ORDER BY total LIMIT 1 OFFSET 1) x ON true;
--> id int4 | at int4 | ?column? int4
--> 1 | 3577 | 7154
--> 2 | 2146 | 0
--> 3 | 4291 | NULL
--> 4 | NULL | NULL
--> 5 | NULL | NULL
SELECT id, x.* FROM shops s LEFT JOIN LATERAL (SELECT total FROM sales WHERE item = s.name ORDER BY total DESC LIMIT 2) x ON total > 1249.9;
--> id int4 | total numeric
--> 1 | NULL
--> 2 | 1250.0000000000000000
--> 2 | 1250.2500000000000000
--> 3 | 1250.5000000000000000
--> 4 | NULL
--> 5 | NULL
SELECT id, (SELECT at FROM sales WHERE shop = s.id AND at <= s.most * 100 ORDER BY at DESC LIMIT 1) FROM shops s;
--> id int4 | at int4
--> 1 | 197
--> 2 | NULL
--> 3 | NULL
--> 4 | NULL
--> 5 | NULL
SELECT id, (SELECT shop FROM sales WHERE shop > s.most ORDER BY shop LIMIT 1) FROM shops s;
--> id int4 | shop int4
--> 1 | 3
--> 2 | 1
--> 3 | NULL
--> 4 | 2
--> 5 | NULL
SELECT id, CASE WHEN most <> 0 THEN (SELECT at FROM sales WHERE shop = s.id AND at > 100 / s.most ORDER BY at LIMIT 1) END FROM shops s;
--> id int4 | case int4
--> 1 | 53
--> 2 | NULL
--> 3 | NULL
--> 4 | NULL
--> 5 | NULL
SELECT id, (SELECT at FROM sales WHERE shop = s.id AND at > 100 / s.most ORDER BY at LIMIT 1) FROM shops s;
--> ERROR 22012
SELECT id, ARRAY(SELECT at FROM sales WHERE shop = s.id ORDER BY at DESC LIMIT 3) FROM shops s;
--> id int4 | array _int4
--> 1 | {4993,4989,4985}
--> 2 | {4994,4990,4986}
--> 3 | {4999,4995,4991}
--> 4 | {}
--> 5 | {}
SELECT id, x.* FROM shops s, LATERAL (SELECT string_agg(at::text, ',') FROM (SELECT at FROM sales WHERE shop = s.id ORDER BY total DESC LIMIT 3) q) x;
--> id int4 | string_agg text
--> 1 | 1429,3573,713
--> 2 | 714,2858,2142
--> 3 | 2143,4287,1427
--> 4 | NULL
--> 5 | NULL
SELECT count(*), sum(x.at) FROM sales p, LATERAL (SELECT at FROM sales WHERE shop = p.shop AND at < p.at ORDER BY at DESC LIMIT 2) x;
--> count int8 | sum int8
--> 9984 | 24925068
SELECT count(*), sum(x.at) FROM shops s, LATERAL (SELECT at FROM sales WHERE shop = s.id ORDER BY at LIMIT 1200) x;
--> count int8 | sum int8
--> 3600 | 8640000
SELECT id, x.* FROM shops s, LATERAL (SELECT at FROM sales WHERE shop = s.id ORDER BY at LIMIT 0) x;
--> id int4 | at int4
SELECT o.id, (SELECT sum(x.at) FROM shops s, LATERAL (SELECT at FROM sales WHERE shop = s.id ORDER BY at LIMIT 2) x WHERE s.id <= o.id) FROM shops o;
--> id int4 | sum int8
--> 1 | 6
--> 2 | 14
--> 3 | 24
--> 4 | 24
--> 5 | 24
SELECT o.id, (SELECT sum(x.at) FROM shops s, LATERAL (SELECT at FROM sales WHERE shop = s.id AND at > o.id * 10 ORDER BY at LIMIT 2) x) FROM shops o;
--> id int4 | sum int8
--> 1 | 88
--> 2 | 144
--> 3 | 208
--> 4 | 264
--> 5 | 328
WITH RECURSIVE r (shop) AS (SELECT min(shop) FROM sales UNION ALL SELECT (SELECT shop FROM sales WHERE shop > r.shop ORDER BY shop LIMIT 1) FROM r WHERE shop IS NOT NULL) SELECT * FROM r;
--> shop int4
--> 0
--> 1
--> 2
--> 3
--> NULL

-- Any shape.
SELECT id, x.* FROM shops s, LATERAL (SELECT s.id + 1 AS a, s.name) x, LATERAL (VALUES (x.a), (s.most)) y (v) WHERE v > 2;
--> id int4 | a int4 | name text
--> 2 | 3 | b
--> 3 | 4 | c
--> 4 | 5 | NULL
--> 5 | 6 | a
--> 5 | 6 | a
SELECT id, x.* FROM shops s LEFT JOIN LATERAL (SELECT 1 AS one, s.id AS same WHERE s.most > 1) x ON true;
--> id int4 | one int4 | same int4
--> 1 | 1 | 1
--> 2 | NULL | NULL
--> 3 | NULL | NULL
--> 4 | NULL | NULL
--> 5 | 1 | 5
SELECT id, x.* FROM shops s, LATERAL (SELECT name FROM shops WHERE id > s.id EXCEPT ALL SELECT s.name) x;
--> id int4 | name text
--> 1 | NULL
--> 1 | b
--> 1 | c
--> 2 | NULL
--> 2 | a
--> 2 | c
--> 3 | NULL
--> 3 | a
--> 4 | a
SELECT id, x.* FROM shops s, LATERAL (SELECT DISTINCT ON (item) item, at FROM sales WHERE shop = s.most ORDER BY item, at DESC) x;
--> id int4 | item text | at int4
--> 1 | a | 4986
--> 1 | b | 4990
--> 1 | c | 4994
--> 2 | a | 4992
--> 2 | b | 4996
--> 2 | c | 5000
--> 4 | a | 4989
--> 4 | b | 4993
--> 4 | c | 4985
--> 5 | a | 4995
--> 5 | b | 4999
--> 5 | c | 4991
SELECT id, x.* FROM shops s, LATERAL (SELECT * FROM (SELECT id AS a FROM shops WHERE id < s.most) l FULL JOIN (SELECT s.id AS b) r ON a = b) x;
--> id int4 | a int4 | b int4
--> 1 | 1 | 1
--> 2 | NULL | 2
--> 3 | NULL | 3
--> 4 | NULL | 4
--> 5 | 1 | NULL
--> 5 | 2 | NULL
--> 5 | NULL | 5
SELECT id, x.* FROM shops s, LATERAL (SELECT generate_series(1, s.most) AS g, generate_series(s.id, 2) AS h) x;
--> id int4 | g int4 | h int4
--> 1 | 1 | 1
--> 1 | 2 | 2
--> 2 | NULL | 2
--> 4 | 1 | NULL
--> 5 | 1 | NULL
--> 5 | 2 | NULL
--> 5 | 3 | NULL
SELECT id, x.* FROM shops s, LATERAL (SELECT id AS other, rank() OVER (ORDER BY abs(id - s.id)) FROM shops WHERE most >= s.most) x;
--> id int4 | other int4 | rank int8
--> 1 | 1 | 1
--> 1 | 5 | 2
--> 2 | 1 | 2
--> 2 | 2 | 1
--> 2 | 4 | 3
--> 2 | 5 | 4
--> 4 | 1 | 3
--> 4 | 4 | 1
--> 4 | 5 | 2
--> 5 | 5 | 1
SELECT id, x.* FROM shops s, LATERAL (SELECT name, count(*) FROM shops WHERE id > s.id + 2 GROUP BY ROLLUP (name)) x;
--> id int4 | name text | count int8
--> 1 | NULL | 1
--> 1 | NULL | 2
--> 1 | a | 1
--> 2 | NULL | 1
--> 2 | a | 1
--> 3 | NULL | 0
--> 4 | NULL | 0
--> 5 | NULL | 0
SELECT id, x.* FROM shops s, LATERAL (WITH c AS (SELECT id FROM shops WHERE id > s.id) SELECT count(*) FROM c a, c b) x;
--> id int4 | count int8
--> 1 | 16
--> 2 | 9
--> 3 | 4
--> 4 | 1
--> 5 | 0
SELECT s.id, t.id, x.* FROM shops s JOIN (shops t LEFT JOIN LATERAL (SELECT s.most + t.most AS sum) x ON sum > 3) ON t.id = s.id + 1;
--> id int4 | id int4 | sum int4
--> 1 | 2 | NULL
--> 2 | 3 | NULL
--> 3 | 4 | NULL
--> 4 | 5 | 4
SELECT s.id, t.id, x.* FROM shops s, LATERAL (SELECT s.id + 1 AS next) x RIGHT JOIN shops t ON t.id = next WHERE s.id = 2;
--> id int4 | id int4 | next int4
--> 2 | 1 | NULL
--> 2 | 2 | NULL
--> 2 | 3 | 3
--> 2 | 4 | NULL
--> 2 | 5 | NULL
SELECT id, x.* FROM shops s, LATERAL (SELECT id AS other FROM shops ORDER BY id DESC LIMIT s.most) x;
--> id int4 | other int4
--> 1 | 4
--> 1 | 5
--> 3 | 1
--> 3 | 2
--> 3 | 3
--> 3 | 4
--> 3 | 5
--> 4 | 5
--> 5 | 3
--> 5 | 4
--> 5 | 5
SELECT id, (SELECT sum(id) FROM (SELECT id FROM shops ORDER BY id LIMIT 2 OFFSET s.most) q) FROM shops s;
--> id int4 | sum int8
--> 1 | 7
--> 2 | 3
--> 3 | 3
--> 4 | 5
--> 5 | 9
SELECT id, x.* FROM shops s, LATERAL (SELECT id FROM shops LIMIT s.most - 1) x (other);
--> ERROR 2201W
SELECT id, x.* FROM shops s, LATERAL (SELECT count(*) FROM (SELECT FROM shops ORDER BY s.id FETCH FIRST ROW WITH TIES) q) x;
--> id int4 | count int8
--> 1 | 5
--> 2 | 5
--> 3 | 5
--> 4 | 5
--> 5 | 5
SELECT id, x.* FROM shops s, LATERAL (SELECT generate_series(id, s.id) FROM shops WHERE id > 2 ORDER BY id DESC LIMIT 2) x;
--> id int4 | generate_series int4
--> 3 | 3
--> 4 | 3
--> 4 | 4
--> 5 | 4
--> 5 | 5
SELECT id, x.* FROM shops s, LATERAL (SELECT s.name, sum(s.most + id) FROM shops GROUP BY GROUPING SETS ((s.name), ()) HAVING count(*) > s.id) x;
--> id int4 | name text | sum int8
--> 1 | NULL | 25
--> 1 | a | 25
--> 2 | NULL | 15
--> 2 | b | 15
--> 3 | NULL | NULL
--> 3 | c | NULL
--> 4 | NULL | 20
--> 4 | NULL | 20
SELECT id, x.* FROM shops s, LATERAL (SELECT sum(id) OVER (ORDER BY id ROWS 1 PRECEDING) FROM shops WHERE id <= s.most INTERSECT SELECT s.id) x;
--> id int4 | sum int8
--> 1 | 1
--> 5 | 5
SELECT id, (SELECT (SELECT (SELECT count(*) FROM shops c WHERE c.id > a.id AND c.id < s.id + b.id) FROM shops b WHERE b.id = a.id - 1) FROM shops a WHERE a.id = s.most) FROM shops s;
--> id int4 | count int8
--> 1 | 0
--> 2 | NULL
--> 3 | NULL
--> 4 | NULL
--> 5 | 2
SELECT name, sum((SELECT max(id) FROM shops WHERE id < s.id)) OVER (ORDER BY (SELECT min(id) FROM shops WHERE id > s.id)) FROM shops s;
--> name text | sum int8
--> NULL | 6
--> a | 10
--> a | NULL
--> b | 1
--> c | 3
SELECT (SELECT count(*) FROM shops WHERE name = s.name), count(*) FROM shops s GROUP BY ROLLUP (name) HAVING EXISTS (SELECT WHERE count(s.id) > 0);
--> count int8 | count int8
--> 0 | 1
--> 0 | 5
--> 1 | 1
--> 1 | 1
--> 2 | 2
SELECT id, generate_series(1, (SELECT count(*) FROM shops WHERE name = s.name)) FROM shops s;
--> id int4 | generate_series int8
--> 1 | 1
--> 1 | 2
--> 2 | 1
--> 3 | 1
--> 5 | 1
--> 5 | 2
SELECT id, (SELECT count(*) FROM shops a FULL JOIN shops b ON a.id = b.id + 1 AND a.most < (SELECT min(id) FROM shops WHERE id > s.id)) FROM shops s;
--> id int4 | count int8
--> 1 | 8
--> 2 | 8
--> 3 | 7
--> 4 | 7
--> 5 | 10
SELECT id, (SELECT count(*) FROM shops a LEFT JOIN shops b ON b.id = (SELECT min(id) FROM shops WHERE id > a.id + s.id) WHERE b.id IS NULL) FROM shops s;
--> id int4 | count int8
--> 1 | 2
--> 2 | 3
--> 3 | 4
--> 4 | 5
--> 5 | 5
SELECT id, x.* FROM shops s LEFT JOIN LATERAL (SELECT g FROM unnest(ARRAY[s.id, s.most]) g WHERE g NOT IN (SELECT most FROM shops WHERE id = s.id + 1)) x ON true;
--> id int4 | g int4
--> 1 | 1
--> 1 | 2
--> 2 | NULL
--> 3 | 3
--> 4 | 1
--> 4 | 4
--> 5 | 3
--> 5 | 5
SELECT id, x.* FROM shops s, LATERAL (SELECT jsonb_agg(q ORDER BY q.id) FROM (SELECT id FROM shops WHERE to_jsonb(name) = to_jsonb(s.name)) q) x;
--> id int4 | jsonb_agg jsonb
--> 1 | "[{\"id\": 1}, {\"id\": 5}]"
--> 2 | "[{\"id\": 2}]"
--> 3 | "[{\"id\": 3}]"
--> 4 | NULL
--> 5 | "[{\"id\": 1}, {\"id\": 5}]"
SELECT id, (SELECT count(*) FROM shops t WHERE t < q.r) FROM (SELECT id, s AS r FROM shops s) q;
--> id int4 | count int8
--> 1 | 0
--> 2 | 1
--> 3 | 2
--> 4 | 3
--> 5 | 4
UPDATE shops s SET most = x.at FROM shops t, LATERAL (SELECT at FROM sales WHERE shop = t.id ORDER BY at LIMIT 1) x WHERE t.id = s.id RETURNING s.id, s.most;
--> id int4 | most int4
--> 1 | 1
--> 2 | 2
--> 3 | 3

-- Policies hold in each search, and locking needs the right to update.
CREATE ROLE lateral_reader;
--> CREATE ROLE
GRANT SELECT ON shops, sales TO lateral_reader;
--> GRANT
GRANT UPDATE ON sales TO lateral_reader;
--> GRANT
ALTER TABLE sales ENABLE ROW LEVEL SECURITY;
--> ALTER TABLE
CREATE POLICY seen ON sales FOR SELECT USING (item <> 'a');
--> CREATE POLICY
CREATE POLICY changed ON sales FOR UPDATE USING (item = 'b');
--> CREATE POLICY
SET ROLE lateral_reader;
--> SET
SELECT id, x.* FROM shops s, LATERAL (SELECT at, item FROM sales WHERE shop = s.id ORDER BY at LIMIT 2) x;
--> id int4 | at int4 | item text
--> 1 | 1 | b
--> 1 | 5 | c
--> 2 | 10 | b
--> 2 | 2 | c
--> 3 | 11 | c
--> 3 | 7 | b
SELECT id, x.* FROM shops s, LATERAL (SELECT at FROM sales WHERE shop = s.id + 1 ORDER BY at LIMIT 1) x;
--> id int4 | at int4
--> 1 | 2
--> 2 | 7
SELECT at FROM sales WHERE at < 8 FOR UPDATE;
--> at int4
--> 1
--> 4
--> 7
SELECT id FROM shops FOR UPDATE;
--> ERROR 42501
RESET ROLE;
--> RESET
DROP OWNED BY lateral_reader;
--> DROP OWNED
DROP ROLE lateral_reader;
--> DROP ROLE
