-- Keys of text that come with several dictionaries, or with none.
CREATE TABLE a (id int, who text, kind text, nothing text);
--> CREATE TABLE
CREATE TABLE b (id int, who text, kind text, nothing text);
--> CREATE TABLE
INSERT INTO a SELECT i, CASE WHEN i % 11 <> 0 THEN 'a rather long name ' || i * 7919 % 900 END, (ARRAY['', 'x', 'y'])[1 + i % 3], NULL FROM generate_series(1, 40000) i;
--> INSERT 0 40000
INSERT INTO b SELECT -i, 'a rather long name ' || i * 31 % 1300, (ARRAY['w', 'x', NULL])[1 + i % 3], NULL FROM generate_series(1, 40000) i;
--> INSERT 0 40000
CREATE VIEW everyone AS SELECT * FROM a UNION ALL SELECT * FROM b UNION ALL SELECT 50000 + i, 'z' || i, 'x', NULL FROM generate_series(1, 3000) i;
--> CREATE VIEW
SELECT id, who, kind FROM everyone ORDER BY who, id OFFSET 82997;
--> id int4 | who text | kind text
--> 39974 | NULL | y
--> 39985 | NULL | x
--> 39996 | NULL | ""
SELECT id, who, kind FROM everyone ORDER BY who DESC, kind NULLS FIRST, id LIMIT 3 OFFSET 33000;
--> id int4 | who text | kind text
--> -9623 | a rather long name 613 | NULL
--> -5723 | a rather long name 613 | NULL
--> -1823 | a rather long name 613 | NULL
SELECT id, who, kind FROM everyone ORDER BY nothing, kind DESC NULLS LAST, who NULLS FIRST, id DESC LIMIT 3 OFFSET 60000;
--> id int4 | who text | kind text
--> 9456 | a rather long name 264 | ""
--> 8556 | a rather long name 264 | ""
--> 6756 | a rather long name 264 | ""
SELECT sum(n * id), min(who), max(who), count(who) FROM (SELECT id, who, row_number() OVER (ORDER BY who, id) AS n FROM everyone) r;
--> sum numeric | min text | max text | count int8
--> 19432201315894 | a rather long name 0 | z999 | 79364
SELECT kind, sum(running), max(place) FROM (SELECT kind, sum(id) OVER (PARTITION BY who ORDER BY id) AS running,
  dense_rank() OVER (PARTITION BY kind ORDER BY who) AS place FROM everyone) r GROUP BY kind;
--> kind text | sum numeric | max int8
--> "" | 25353735880 | 301
--> NULL | -5603600920 | 1300
--> w | -5603412743 | 1300
--> x | 19880380025 | 4301
--> y | 25303980044 | 301
