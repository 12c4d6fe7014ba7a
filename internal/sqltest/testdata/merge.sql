CREATE TABLE stock (id int PRIMARY KEY, n int NOT NULL, note text DEFAULT 'new');
--> CREATE TABLE
CREATE TABLE moves (id int, n int);
--> CREATE TABLE
INSERT INTO stock VALUES (1, 10, 'a'), (2, 20, 'b'), (3, 30, 'c'), (4, 40, 'd');
--> INSERT 0 4
INSERT INTO moves VALUES (1, 5), (2, -20), (3, NULL), (5, 50), (6, -1), (NULL, 0);
--> INSERT 0 6
MERGE INTO stock s USING moves m ON s.id = m.id
  WHEN MATCHED AND s.n + m.n = 0 THEN DELETE
  WHEN MATCHED AND m.n IS NULL THEN DO NOTHING
  WHEN MATCHED THEN UPDATE SET n = s.n + m.n
  WHEN NOT MATCHED AND m.n > 0 THEN INSERT (id, n) VALUES (m.id, m.n);
--> MERGE 3
SELECT * FROM stock;
--> id int4 | n int4 | note text
--> 1 | 15 | a
--> 3 | 30 | c
--> 4 | 40 | d
--> 5 | 50 | new
MERGE INTO stock USING (VALUES (1), (7)) v (k) ON id = k
  WHEN NOT MATCHED THEN INSERT VALUES (k, 0, DEFAULT)
  WHEN NOT MATCHED BY SOURCE AND n > 45 THEN DELETE
  WHEN NOT MATCHED BY SOURCE THEN UPDATE SET note = 'unseen';
--> MERGE 4
SELECT * FROM stock;
--> id int4 | n int4 | note text
--> 1 | 15 | a
--> 3 | 30 | unseen
--> 4 | 40 | unseen
--> 7 | 0 | new
MERGE INTO stock s USING (SELECT id + 4 AS id, n FROM stock) o ON s.id = o.id
  WHEN MATCHED THEN UPDATE SET id = s.id + 100, n = (SELECT max(n) FROM moves WHERE moves.n < o.n)
  WHEN NOT MATCHED THEN INSERT VALUES (o.id, o.n)
  RETURNING merge_action(), s.*, o.n;
--> merge_action text | id int4 | n int4 | note text | n int4
--> INSERT | 11 | 0 | new | 0
--> INSERT | 5 | 15 | new | 15
--> INSERT | 8 | 40 | new | 40
--> UPDATE | 107 | 5 | new | 30

-- An action is evaluated only for its own rows.
MERGE INTO stock s USING (VALUES (1, 0), (3, 2)) v (id, d) ON s.id = v.id
  WHEN MATCHED AND d = 0 THEN UPDATE SET note = 'zero'
  WHEN MATCHED THEN UPDATE SET n = n / d;
--> MERGE 2

MERGE INTO stock s USING (VALUES (1), (1)) v (id) ON s.id = v.id WHEN MATCHED THEN UPDATE SET n = 0;
--> ERROR 21000
MERGE INTO stock s USING (VALUES (1), (1)) v (id) ON s.id = v.id WHEN MATCHED THEN DELETE;
--> ERROR 21000
MERGE INTO stock s USING (VALUES (1), (1)) v (id) ON s.id = v.id WHEN MATCHED THEN DO NOTHING;
--> MERGE 0
MERGE INTO stock s USING (VALUES (50), (50)) v (id) ON s.id = v.id WHEN NOT MATCHED THEN INSERT VALUES (v.id, 0);
--> ERROR 23505
MERGE INTO stock s USING (VALUES (1)) v (id) ON false WHEN NOT MATCHED THEN INSERT VALUES (v.id, 0);
--> ERROR 23505
MERGE INTO stock s USING moves m ON s.id = m.id WHEN MATCHED THEN UPDATE SET n = m.n;
--> ERROR 23502
MERGE INTO stock s USING moves m ON s.id = m.id WHEN MATCHED THEN DELETE WHEN MATCHED AND m.n > 0 THEN DELETE;
--> ERROR 42601
MERGE INTO stock s USING moves m ON s.id = m.id WHEN NOT MATCHED THEN INSERT VALUES (s.id, 0);
--> ERROR 42P01
SELECT * FROM stock;
--> id int4 | n int4 | note text
--> 1 | 15 | zero
--> 107 | 5 | new
--> 11 | 0 | new
--> 3 | 15 | unseen
--> 4 | 40 | unseen
--> 5 | 15 | new
--> 8 | 40 | new

INSERT INTO stock SELECT g, g FROM generate_series(1000, 20000, 2) g;
--> INSERT 0 9501
MERGE INTO stock s USING generate_series(1000, 30000, 3) g ON s.id = g
  WHEN MATCHED AND g % 5 = 0 THEN DELETE
  WHEN MATCHED THEN UPDATE SET n = -n
  WHEN NOT MATCHED THEN INSERT VALUES (g, 0, 'merged');
--> MERGE 9667
SELECT * FROM stock;
--> id int4 | n int4 | note text
--> 1 | 15 | zero
--> 10002 | 10002 | new
--> 10003 | 0 | merged
--> ... 15374 rows, digest 1d558fdd5b176873
