-- Guards against a sort over UNION ALL being dropped because each branch is sorted or constant on its own.
CREATE TABLE sale (tick integer PRIMARY KEY, till integer NOT NULL);
--> CREATE TABLE
CREATE TABLE refund (tick integer PRIMARY KEY, till integer NOT NULL);
--> CREATE TABLE
INSERT INTO sale VALUES (1, 8), (4, 8), (5, 3), (9, 8);
--> INSERT 0 4
INSERT INTO refund VALUES (2, 3), (3, 8), (7, 3);
--> INSERT 0 3
CHECKPOINT;
--> CHECKPOINT
SELECT 'tagged' AS step, 'sale' AS source, tick AS tick FROM sale
  UNION ALL SELECT 'tagged' AS step, 'refund' AS source, tick AS tick FROM refund ORDER BY source, tick;
--> step text | source text | tick int4
--> tagged | refund | 2
--> tagged | refund | 3
--> tagged | refund | 7
--> tagged | sale | 1
--> tagged | sale | 4
--> tagged | sale | 5
--> tagged | sale | 9
SELECT 'pinned' AS step, till AS till, tick AS tick FROM sale WHERE till = 8
  UNION ALL SELECT 'pinned' AS step, till AS till, tick AS tick FROM refund WHERE till = 3 ORDER BY till, tick;
--> step text | till int4 | tick int4
--> pinned | 3 | 2
--> pinned | 3 | 7
--> pinned | 8 | 1
--> pinned | 8 | 4
--> pinned | 8 | 9
SELECT 'page' AS step, tick AS tick FROM sale
  UNION ALL SELECT 'page' AS step, tick AS tick FROM refund ORDER BY tick LIMIT 3 OFFSET 2;
--> step text | tick int4
--> page | 3
--> page | 4
--> page | 5
INSERT INTO refund VALUES (8, 8);
--> INSERT 0 1
SELECT 'page down' AS step, tick AS tick FROM sale
  UNION ALL SELECT 'page down' AS step, tick AS tick FROM refund ORDER BY tick DESC LIMIT 3 OFFSET 1;
--> step text | tick int4
--> page down | 8
--> page down | 7
--> page down | 5

-- The same with more rows than a vector holds.
INSERT INTO sale SELECT g, 8 FROM generate_series(10, 20000, 2) g;
--> INSERT 0 9996
INSERT INTO refund SELECT g, 3 FROM generate_series(11, 20000, 4) g;
--> INSERT 0 4998
SELECT tick FROM sale UNION ALL SELECT tick FROM refund ORDER BY tick;
--> tick int4
--> 1
--> 2
--> 3
--> ... 15002 rows, digest 8d27348f44f65ce9
SELECT till, tick FROM sale WHERE till = 8 UNION ALL SELECT till, tick FROM refund WHERE till = 3 ORDER BY till, tick LIMIT 6 OFFSET 4997;
--> till int4 | tick int4
--> 3 | 19991
--> 3 | 19995
--> 3 | 19999
--> 8 | 1
--> 8 | 4
--> 8 | 9
