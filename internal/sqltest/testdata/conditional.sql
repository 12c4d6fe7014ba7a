CREATE TABLE c (id int PRIMARY KEY, n int, note text);
--> CREATE TABLE
INSERT INTO c VALUES (1, 0, '12'), (2, 5, 'twelve'), (3, NULL, NULL), (4, -2, '-3'), (5, 5, '7');
--> INSERT 0 5
SELECT id, CASE WHEN n > 0 THEN 'up' WHEN n < 0 THEN 'down' END, CASE n WHEN 5 THEN 1 WHEN NULL THEN 2 WHEN 0 THEN 3 ELSE 4 END FROM c;
--> id int4 | case text | case int4
--> 1 | NULL | 3
--> 2 | up | 1
--> 3 | NULL | 4
--> 4 | down | 4
--> 5 | up | 1
SELECT id, CASE WHEN n = 0 THEN 1 WHEN n = 5 THEN 2.50 ELSE 3000000000 END, CASE WHEN n > 0 THEN n ELSE 0.5::float8 END, CASE WHEN n > 0 THEN NULL END FROM c;
--> id int4 | case numeric | case float8 | case text
--> 1 | 1 | 0.5 | NULL
--> 2 | 2.50 | 5 | NULL
--> 3 | 3000000000 | 0.5 | NULL
--> 4 | 3000000000 | 0.5 | NULL
--> 5 | 2.50 | 5 | NULL
SELECT id, CASE WHEN n >= 0 THEN CASE WHEN n = 0 THEN 'zero' ELSE note END ELSE note || ' is a long negative note' END FROM c;
--> id int4 | case text
--> 1 | zero
--> 2 | twelve
--> 3 | NULL
--> 4 | -3 is a long negative note
--> 5 | 7
SELECT id, CASE WHEN id < 3 THEN date '2024-01-01' ELSE timestamp '2024-01-01 12:00' END, CASE WHEN id < 3 THEN interval '1 day' END FROM c;
--> id int4 | case timestamp | case interval
--> 1 | 2024-01-01 00:00:00 | 1 day
--> 2 | 2024-01-01 00:00:00 | 1 day
--> 3 | 2024-01-01 12:00:00 | NULL
--> 4 | 2024-01-01 12:00:00 | NULL
--> 5 | 2024-01-01 12:00:00 | NULL
SELECT id, coalesce(n, -1), coalesce(NULL, note, 'none'), coalesce(n, 1.5), nullif(n, 5), nullif(note, '7'), nullif(5, n) FROM c;
--> id int4 | coalesce int4 | coalesce text | coalesce numeric | nullif int4 | nullif text | nullif int4
--> 1 | 0 | 12 | 0 | 0 | 12 | 5
--> 2 | 5 | twelve | 5 | NULL | twelve | NULL
--> 3 | -1 | none | 1.5 | NULL | NULL | 5
--> 4 | -2 | -3 | -2 | -2 | -3 | 5
--> 5 | 5 | 7 | 5 | NULL | NULL | NULL
SELECT id, greatest(n, id, 3), least(n, id), greatest(note, '5'), least(NULL, n) FROM c;
--> id int4 | greatest int4 | least int4 | greatest text | least int4
--> 1 | 3 | 0 | 5 | 0
--> 2 | 5 | 2 | twelve | 5
--> 3 | 3 | 3 | 5 | NULL
--> 4 | 4 | -2 | 5 | -2
--> 5 | 5 | 5 | 7 | 5
SELECT id, n IN (0, 5), n IN (0, NULL), n NOT IN (0, NULL), id IN (n, n + 1), n IN (5.0, 0.5), note IN ('7', note) FROM c;
--> id int4 | ?column? bool | ?column? bool | ?column? bool | ?column? bool | ?column? bool | ?column? bool
--> 1 | t | t | f | t | f | t
--> 2 | t | NULL | NULL | f | t | t
--> 3 | NULL | NULL | NULL | NULL | NULL | NULL
--> 4 | f | NULL | NULL | f | f | t
--> 5 | t | NULL | NULL | t | t | t
SELECT id FROM c WHERE CASE WHEN n IS NULL THEN true ELSE n > 0 END;
--> id int4
--> 2
--> 3
--> 5
SELECT id FROM c WHERE coalesce(n, 0) = 0;
--> id int4
--> 1
--> 3
SELECT id FROM c WHERE n IS DISTINCT FROM 5;
--> id int4
--> 1
--> 3
--> 4
SELECT id FROM c WHERE (id, n) = (2, 5) OR (id, n) IN ((1, 0), (3, NULL));
--> id int4
--> 1
--> 2
SELECT id FROM c WHERE (n, id) > (0, 1);
--> id int4
--> 2
--> 5
SELECT CASE WHEN n THEN 1 END FROM c;
--> ERROR 42804
SELECT CASE WHEN n > 0 THEN n ELSE note END FROM c;
--> ERROR 42804
SELECT CASE WHEN n > 0 THEN n ELSE 'many' END FROM c;
--> ERROR 22P02
SELECT coalesce(n, note) FROM c;
--> ERROR 42804

-- What can fail is not evaluated for a row that does not reach it.
SELECT id, CASE WHEN n <> 0 THEN 10 / n END, 10 / nullif(n, 0), CASE WHEN n = 0 THEN 0 WHEN 10 / n > 0 THEN 1 END FROM c;
--> id int4 | case int4 | ?column? int4 | case int4
--> 1 | NULL | NULL | 0
--> 2 | 2 | 2 | 1
--> 3 | NULL | NULL | NULL
--> 4 | -5 | -5 | NULL
--> 5 | 2 | 2 | 1
SELECT id, CASE WHEN note <> 'twelve' THEN note::int END FROM c;
--> id int4 | case int4
--> 1 | 12
--> 2 | NULL
--> 3 | NULL
--> 4 | -3
--> 5 | 7
SELECT id, coalesce(id, 1 / n) FROM c;
--> id int4 | coalesce int4
--> 1 | 1
--> 2 | 2
--> 3 | 3
--> 4 | 4
--> 5 | 5
SELECT note::int FROM c WHERE id <> 2;
--> note int4
--> -3
--> 12
--> 7
--> NULL
SELECT note::int FROM c;
--> ERROR 22P02
SELECT sum(10 / n) FROM c WHERE n <> 0;
--> sum int8
--> -1
SELECT 10 / n FROM c WHERE false;
--> ?column? int4
SELECT CASE WHEN true THEN 1 ELSE 1 / 0 END;
--> case int4
--> 1
SELECT 10 / c.n FROM c JOIN (VALUES (2), (4)) v (id) USING (id);
--> ?column? int4
--> -5
--> 2
SELECT 10 / n FROM c GROUP BY n HAVING count(*) > 1;
--> ?column? int4
--> 2
SELECT id, CASE WHEN id = 1 THEN (SELECT x.id FROM c x WHERE x.n = c.n) END FROM c;
--> id int4 | case int4
--> 1 | 1
--> 2 | NULL
--> 3 | NULL
--> 4 | NULL
--> 5 | NULL

-- Nor for a replaced row, or a dictionary entry that only such a row used.
CHECKPOINT;
--> CHECKPOINT
INSERT INTO c VALUES (1, 1, '1'), (2, 2, '2') ON CONFLICT (id) DO UPDATE SET n = excluded.n, note = excluded.note;
--> INSERT 0 2
SELECT id FROM c WHERE note::int > 0;
--> id int4
--> 1
--> 2
--> 5
SELECT id FROM c WHERE 10 / n > 0;
--> id int4
--> 1
--> 2
--> 5
