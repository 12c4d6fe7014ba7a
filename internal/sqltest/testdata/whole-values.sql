-- A char(n) keeps its padding beside NULLs.
SELECT format('[%s]', CASE WHEN a > 0 THEN 'a'::char(3) END) AS c FROM (VALUES (1)) v (a);
--> c text
--> [a  ]
SELECT format('[%s]', x) AS c FROM (SELECT 'a'::char(3) UNION ALL SELECT NULL) v (x) WHERE x IS NOT NULL;
--> c text
--> [a  ]
-- A table's whole row has the columns and names that it has now.
CREATE TABLE w (a int);
--> CREATE TABLE
INSERT INTO w VALUES (1);
--> INSERT 0 1
CREATE VIEW whole AS SELECT to_json(w)::text AS j FROM w;
--> CREATE VIEW
ALTER TABLE w ADD b int DEFAULT 5;
--> ALTER TABLE
ALTER TABLE w RENAME a TO c;
--> ALTER TABLE
SELECT j, to_json(x)::text AS aliased FROM whole, w x (p);
--> j text | aliased text
--> "{\"c\":1,\"b\":5}" | "{\"c\":1,\"b\":5}"
-- A row that RETURNING lacks is NULL, and one of NULLs is not.
CREATE TABLE n (a int UNIQUE, b int);
--> CREATE TABLE
INSERT INTO n VALUES (1, 1) ON CONFLICT (a) DO UPDATE SET b = 2 RETURNING old::text, new::text;
--> old text | new text
--> NULL | (1,1)
INSERT INTO n VALUES (1, 1) ON CONFLICT (a) DO UPDATE SET b = (SELECT 2) RETURNING old::text, new::text;
--> old text | new text
--> (1,1) | (1,2)
MERGE INTO n USING (VALUES (1), (2)) s (a) ON n.a = s.a WHEN MATCHED THEN DELETE WHEN NOT MATCHED THEN INSERT VALUES (NULL) RETURNING old::text, new::text;
--> old text | new text
--> (1,2) | NULL
--> NULL | (,)
UPDATE n SET b = NULL RETURNING old::text, new::text;
--> old text | new text
--> (,) | (,)
-- Records keep their fields through arrays and aggregates.
SELECT (ARRAY[ROW(1)])[1] = ROW(1::bigint);
--> ERROR 42804
SELECT ARRAY[ROW(1)] = ARRAY[ROW(true)];
--> ERROR 42804
SELECT ROW(true) = ANY (array_agg(ROW(c))) FROM w;
--> ERROR 42804
SELECT ((array_agg(w))[1]).b, ROW(1) = ANY (array_agg(ROW(c))) AS found FROM w;
--> b int4 | found bool
--> 5 | t
-- A regclass follows a rename, in a table and in a view.
CREATE TABLE r (one regclass, many regclass[]);
--> CREATE TABLE
INSERT INTO r VALUES ('w', '{w,n}');
--> INSERT 0 1
CREATE VIEW named AS SELECT 'w'::regclass::text AS name, 'pg_class'::regclass::text AS own;
--> CREATE VIEW
ALTER TABLE w RENAME TO renamed;
--> ALTER TABLE
CREATE TABLE w (a int);
--> CREATE TABLE
SELECT one::text, many::text, name, own FROM r, named GROUP BY r.one, r.many, name, own;
--> one text | many text | name text | own text
--> renamed | {renamed,n} | renamed | pg_class
DELETE FROM r WHERE one = 'renamed'::regclass RETURNING one::text;
--> one text
--> renamed
-- Records that differ from row to row are checked as they are compared.
SELECT x = ROW(1) FROM (SELECT ROW(true) UNION ALL SELECT ROW(1)) v (x);
--> ERROR 42804
SELECT x = ROW(1) FROM (VALUES (ROW(1::bigint)), (ROW(2::bigint))) v (x);
--> ERROR 42804
SELECT x = ROW(1, 2) FROM (VALUES (ROW(1)), (ROW(1, 2))) v (x);
--> ERROR 42804
SELECT x::text, x < ROW(2, 2) AS less FROM (VALUES (ROW(1, true)), (ROW(2, NULL::int)), (ROW(2, 1)), (NULL)) v (x);
--> x text | less bool
--> (1,t) | t
--> (2,) | f
--> (2,1) | t
--> NULL | NULL
