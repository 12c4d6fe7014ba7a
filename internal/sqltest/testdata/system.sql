-- The server's own relations are read like tables.
CREATE TABLE t (id int PRIMARY KEY);
--> CREATE TABLE
CREATE VIEW v AS SELECT id FROM t;
--> CREATE VIEW
CREATE VIEW names AS SELECT viewname::text AS name FROM pg_views WHERE schemaname = 'public';
--> CREATE VIEW
SELECT name FROM names;
--> name text
--> names
--> v
SELECT a.viewname::text, b.viewname::text FROM pg_catalog.pg_views a JOIN pg_views b USING (schemaname)
  WHERE schemaname = 'public' AND a.viewname < b.viewname;
--> viewname text | viewname text
--> names | v
BEGIN;
--> BEGIN
CREATE VIEW w AS SELECT 1 AS one;
--> CREATE VIEW
SELECT count(*) FROM names WHERE EXISTS (SELECT FROM pg_views p WHERE p.viewname = name);
--> count int8
--> 3
ROLLBACK;
--> ROLLBACK
SELECT count(*) FROM names;
--> count int8
--> 2
SELECT pg_get_viewdef('t');
--> pg_get_viewdef text
--> NULL
SELECT pg_get_viewdef('missing');
--> ERROR 42P01
SELECT pg_cancel_backend(2147483647), pg_backend_pid() > 0 AS positive;
--> pg_cancel_backend bool | positive bool
--> f | t
/*terrace*/ SELECT pg_get_viewdef('public.v'::regclass, true) AS v, definition FROM pg_views WHERE viewname = 'names';
--> v text | definition text
--> SELECT id FROM t | SELECT viewname::text AS name FROM pg_views WHERE schemaname = 'public'
/*terrace*/ INSERT INTO t SELECT generate_series(1, 10);
--> INSERT 0 10
/*terrace*/ DELETE FROM t WHERE id = 1;
--> DELETE 1
/*terrace*/ SELECT table_name, sum(rows - deleted_rows) FROM terrace.segments GROUP BY 1;
--> table_name text | sum numeric
--> t | 9
/*terrace*/ SELECT query FROM terrace.queries WHERE pid = pg_backend_pid();
--> query text
--> SELECT query FROM terrace.queries WHERE pid = pg_backend_pid()
/*terrace*/ SELECT count(*) FROM terrace.nodes WHERE local;
--> count int8
--> 1
/*terrace*/ DELETE FROM terrace.queries;
--> ERROR 42501
