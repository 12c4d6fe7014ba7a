-- An upsert cannot replace a row that its writer may not see or update.
-- PostgreSQL is asked with ON CONFLICT DO UPDATE.
CREATE ROLE ups_app;
--> CREATE ROLE
CREATE TABLE state (id int PRIMARY KEY, tenant int, v text) /*terrace*/ WITH (upsert = true);
--> CREATE TABLE
INSERT INTO state VALUES (1, 1, 'mine'), (2, 2, 'secret'), (3, 1, 'final');
--> INSERT 0 3
GRANT ALL ON state TO ups_app;
--> GRANT
ALTER TABLE state ENABLE ROW LEVEL SECURITY;
--> ALTER TABLE
CREATE POLICY own ON state USING (tenant = current_setting('terrace.tenant')::int);
--> CREATE POLICY
CREATE POLICY open ON state AS RESTRICTIVE FOR UPDATE USING (v <> 'final') WITH CHECK (v <> 'first');
--> CREATE POLICY
SET terrace.tenant = '1';
--> SET
SET ROLE ups_app;
--> SET
INSERT INTO state VALUES (1, 1, 'a'), (4, 1, 'first') /*postgres ON CONFLICT (id) DO UPDATE SET tenant = excluded.tenant, v = excluded.v*/;
--> INSERT 0 2
INSERT INTO state VALUES (1, 1, 'first') /*postgres ON CONFLICT (id) DO UPDATE SET tenant = excluded.tenant, v = excluded.v*/;
--> ERROR 42501
INSERT INTO state VALUES (1, 2, 'b') /*postgres ON CONFLICT (id) DO UPDATE SET tenant = excluded.tenant, v = excluded.v*/;
--> ERROR 42501
INSERT INTO state VALUES (2, 1, 'b') /*postgres ON CONFLICT (id) DO UPDATE SET tenant = excluded.tenant, v = excluded.v*/;
--> ERROR 42501
INSERT INTO state VALUES (3, 1, 'b') /*postgres ON CONFLICT (id) DO UPDATE SET tenant = excluded.tenant, v = excluded.v*/;
--> ERROR 42501
INSERT INTO state VALUES (2, 1, 'b') /*postgres ON CONFLICT (id) DO UPDATE SET tenant = excluded.tenant, v = excluded.v*/ RETURNING (SELECT old.v::int);
--> ERROR 42501
INSERT INTO state VALUES (1, 1, 'b'), (5, 1, 'b') /*postgres ON CONFLICT (id) DO UPDATE SET tenant = excluded.tenant, v = excluded.v*/ RETURNING id, old.v;
--> id int4 | v text
--> 1 | a
--> 5 | NULL
/*terrace*/ COPY state FROM STDIN;
2	1	c
\.
--> ERROR 42501
/*terrace*/ COPY state FROM STDIN;
1	1	b
\.
--> COPY 1
RESET ROLE;
--> RESET
ALTER POLICY own ON state USING (tenant = (SELECT current_setting('terrace.tenant')::int));
--> ALTER POLICY
SET ROLE ups_app;
--> SET
INSERT INTO state VALUES (1, 1, 'd'), (6, 1, 'first') /*postgres ON CONFLICT (id) DO UPDATE SET tenant = excluded.tenant, v = excluded.v*/;
--> INSERT 0 2
INSERT INTO state VALUES (1, 1, 'first') /*postgres ON CONFLICT (id) DO UPDATE SET tenant = excluded.tenant, v = excluded.v*/;
--> ERROR 42501
INSERT INTO state VALUES (1, 2, 'e') /*postgres ON CONFLICT (id) DO UPDATE SET tenant = excluded.tenant, v = excluded.v*/;
--> ERROR 42501
INSERT INTO state VALUES (2, 1, 'e') /*postgres ON CONFLICT (id) DO UPDATE SET tenant = excluded.tenant, v = excluded.v*/;
--> ERROR 42501
INSERT INTO state VALUES (3, 1, 'e') /*postgres ON CONFLICT (id) DO UPDATE SET tenant = excluded.tenant, v = excluded.v*/;
--> ERROR 42501
INSERT INTO state VALUES (5, 1, 'e') /*postgres ON CONFLICT (id) DO UPDATE SET tenant = excluded.tenant, v = excluded.v*/ RETURNING old.v, v;
--> v text | v text
--> b | e
/*terrace*/ INSERT INTO state VALUES (7, 1, 'f'), (7, 1, 'g');
--> INSERT 0 2
/*terrace*/ DELETE FROM state WHERE id = 7 AND v = 'g';
--> DELETE 1
RESET ROLE;
--> RESET
TABLE state;
--> id int4 | tenant int4 | v text
--> 1 | 1 | d
--> 2 | 2 | secret
--> 3 | 1 | final
--> 4 | 1 | first
--> 5 | 1 | e
--> 6 | 1 | first
DROP TABLE state;
--> DROP TABLE
DROP ROLE ups_app;
--> DROP ROLE
