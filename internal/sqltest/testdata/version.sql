-- The highest version wins, within a statement too, and a tie goes to the later row.
-- The tag counts the rows that won.
/*terrace*/ CREATE TABLE t (id int PRIMARY KEY, v int NOT NULL, s text) WITH (upsert = true, version_column = 'v');
--> CREATE TABLE
/*terrace*/ INSERT INTO t SELECT g, 5, 'first' FROM generate_series(1, 5) g;
--> INSERT 0 5
/*terrace*/ INSERT INTO t VALUES (1, 4, 'older'), (2, 5, 'tie'), (3, 7, 'newest'), (3, 6, 'newer');
--> INSERT 0 2

-- A deleted key keeps its version.
/*terrace*/ DELETE FROM t WHERE id > 3;
--> DELETE 2
/*terrace*/ VACUUM FULL t;
--> VACUUM
/*terrace*/ INSERT INTO t VALUES (4, 4, 'late'), (5, 6, 'again');
--> INSERT 0 1
/*terrace*/ SELECT * FROM t;
--> id int4 | v int4 | s text
--> 1 | 5 | first
--> 2 | 5 | tie
--> 3 | 7 | newest
--> 5 | 6 | again

-- The same with more rows than a vector holds.
/*terrace*/ INSERT INTO t SELECT 100 + g % 5000, 3 - abs(g / 5000 - 1), g / 5000 FROM generate_series(0, 14999) g;
--> INSERT 0 5000
/*terrace*/ DELETE FROM t WHERE id >= 4100;
--> DELETE 1000
/*terrace*/ INSERT INTO t SELECT g, 2 + g % 2 * 2, 'odd' FROM generate_series(100, 5099) g;
--> INSERT 0 2500
/*terrace*/ SELECT s, v, count(*) FROM t WHERE id >= 100 GROUP BY s, v;
--> s text | v int4 | count int8
--> 1 | 3 | 2000
--> odd | 4 | 2500

-- RETURNING gives the rows that have won.
/*terrace*/ CREATE TABLE won (id int PRIMARY KEY, version int NOT NULL, note text) WITH (upsert = true, version_column = 'version');
--> CREATE TABLE
/*terrace*/ INSERT INTO won VALUES (1, 5, 'a'), (2, 5, 'a'), (3, 5, 'a');
--> INSERT 0 3
/*terrace*/ DELETE FROM won WHERE id = 3;
--> DELETE 1
/*terrace*/ INSERT INTO won VALUES (1, 4, 'old'), (2, 5, 'tie'), (3, 4, 'dead'), (4, 2, 'b'), (4, 1, 'c'), (4, 2, 'd'), (4, 0, 'e') RETURNING id, note;
--> id int4 | note text
--> 2 | tie
--> 4 | d

-- No way of inserting brings a deleted key back with a lower version.
/*terrace*/ INSERT INTO won VALUES (3, 4, 'late') ON CONFLICT DO NOTHING;
--> INSERT 0 0
/*terrace*/ INSERT INTO won VALUES (3, 4, 'late'), (7, 1, 'new') ON CONFLICT (id) DO UPDATE SET note = 'set' RETURNING id, note;
--> id int4 | note text
--> 7 | new
/*terrace*/ INSERT INTO won VALUES (3, 4, 'late') ON CONFLICT (id) DO UPDATE SET version = excluded.version, note = excluded.note;
--> INSERT 0 0
/*terrace*/ MERGE INTO won USING (VALUES (3), (7), (8)) s(id) ON won.id = s.id WHEN MATCHED THEN DELETE WHEN NOT MATCHED THEN INSERT VALUES (s.id, 4, 'merged');
--> MERGE 2
/*terrace*/ INSERT INTO won VALUES (3, 5, 'tie'), (7, 0, 'late') ON CONFLICT DO NOTHING;
--> INSERT 0 1
/*terrace*/ SELECT * FROM won WHERE id IN (3, 7, 8);
--> id int4 | version int4 | note text
--> 3 | 5 | tie
--> 8 | 4 | merged
