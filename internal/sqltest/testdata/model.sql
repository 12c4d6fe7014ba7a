-- The kinds of statement that dbt sends. First a seed.
CREATE SCHEMA IF NOT EXISTS "mart";
--> CREATE SCHEMA
CREATE TABLE "mart"."raw" ("id" integer, "city" text, "changed" timestamp without time zone);
--> CREATE TABLE
BEGIN;
--> BEGIN
TRUNCATE TABLE "mart"."raw";
--> TRUNCATE TABLE
INSERT INTO "mart"."raw" ("id", "city", "changed") VALUES (1, 'Oslo', '2024-01-01T00:00:00'::timestamp), (2.0, NULL, '2024-01-02T00:00:00'::timestamp);
--> INSERT 0 2
COMMIT;
--> COMMIT

-- A table and a view are built under other names, and renamed into place.
BEGIN;
--> BEGIN
/* {"model": "place"} */ CREATE UNLOGGED TABLE "mart"."place_next" AS (SELECT id, city::varchar(4), changed, 'seed' AS origin FROM "mart"."raw");
--> SELECT 2
ALTER TABLE "mart"."place_next" RENAME TO "place";
--> ALTER TABLE
CREATE VIEW "mart"."known_next" AS (SELECT * FROM "mart"."place" WHERE city IS NOT NULL);
--> CREATE VIEW
ALTER TABLE "mart"."known_next" RENAME TO "known";
--> ALTER TABLE
CREATE VIEW "mart"."tally" AS (SELECT count(*) FROM "mart"."known");
--> CREATE VIEW
COMMIT;
--> COMMIT
CREATE TEMPORARY VIEW reads AS
  SELECT DISTINCT rule.ev_class::regclass::text AS reader, link.refobjid::regclass::text AS source
  FROM pg_rewrite rule JOIN pg_depend link ON link.classid = 'pg_rewrite'::regclass AND link.objid = rule.oid
  JOIN pg_class c ON c.oid = link.refobjid AND c.oid <> rule.ev_class JOIN pg_namespace n ON n.oid = c.relnamespace
  WHERE n.nspname ILIKE 'MART';
--> CREATE VIEW
SELECT * FROM reads;
--> reader text | source text
--> mart.known | mart.place
--> mart.tally | mart.known

-- On the next run the views follow the old table, and go with it.
BEGIN;
--> BEGIN
CREATE TABLE "mart"."place_next" AS (SELECT id, city::varchar(4), changed, 'seed' AS origin FROM "mart"."raw");
--> SELECT 2
ALTER TABLE "mart"."place" RENAME TO "place_old";
--> ALTER TABLE
ALTER TABLE "mart"."place_next" RENAME TO "place";
--> ALTER TABLE
CREATE UNIQUE INDEX IF NOT EXISTS "5f1c" ON "mart"."place" (id);
--> CREATE INDEX
CREATE INDEX IF NOT EXISTS "9a0e" ON "mart"."place" USING hash (changed);
--> CREATE INDEX
COMMENT ON TABLE "mart"."place" IS $doc$Where it's at$doc$;
--> COMMENT
COMMENT ON COLUMN "mart"."place".id IS $doc$The $$key$$$doc$;
--> COMMENT
COMMIT;
--> COMMIT
SELECT * FROM reads;
--> reader text | source text
--> mart.known | mart.place_old
--> mart.tally | mart.known
DROP TABLE IF EXISTS "mart"."place_old" CASCADE;
--> DROP TABLE
SELECT tablename AS name, 'table' AS type FROM pg_tables WHERE schemaname = 'mart'
  UNION ALL SELECT viewname, 'view' FROM pg_views WHERE schemaname = 'mart';
--> name name | type text
--> place | table
--> raw | table
SELECT c.relname, amname, indisunique, array_to_string(array_agg(attname), ',') AS columns
  FROM pg_index JOIN pg_class c ON c.oid = indexrelid JOIN pg_am am ON am.oid = relam
  JOIN pg_attribute ON attrelid = indrelid AND attnum = ANY (indkey) WHERE indrelid = 'mart.place'::regclass GROUP BY 1, 2, 3;
--> relname name | amname name | indisunique bool | columns text
--> 5f1c | btree | t | id
--> 9a0e | hash | f | changed

-- An incremental model stages its rows, follows their columns, and replaces rows by key.
CREATE TEMPORARY TABLE "staged" AS (SELECT * FROM (VALUES (2, 'Bergen'::varchar(9), 0.5), (3, 'Bodø', 1.25)) v (id, city, share));
--> SELECT 2
SELECT column_name::text, data_type::text, character_maximum_length::int FROM INFORMATION_SCHEMA.columns
  WHERE table_name = 'staged' ORDER BY ordinal_position;
--> column_name text | data_type text | character_maximum_length int4
--> id | integer | NULL
--> city | character varying | NULL
--> share | numeric | NULL
BEGIN;
--> BEGIN
ALTER TABLE "mart"."place" ADD COLUMN "wider" character varying(9);
--> ALTER TABLE
UPDATE "mart"."place" SET "wider" = "city";
--> UPDATE 2
ALTER TABLE "mart"."place" DROP COLUMN "city" CASCADE;
--> ALTER TABLE
ALTER TABLE "mart"."place" RENAME COLUMN "wider" TO "city";
--> ALTER TABLE
ALTER TABLE "mart"."place" ADD COLUMN share numeric, DROP COLUMN origin;
--> ALTER TABLE
DELETE FROM "mart"."place" AS old WHERE (id) IN (SELECT DISTINCT id FROM "staged");
--> DELETE 1
INSERT INTO "mart"."place" ("id", "city", "share") (SELECT "id", "city", "share" FROM "staged");
--> INSERT 0 2
COMMIT;
--> COMMIT
DELETE FROM "mart"."place" USING "staged" WHERE "staged".id = "mart"."place".id AND "staged".share > 1;
--> DELETE 1
MERGE INTO "mart"."place" AS old USING "staged" AS new ON (old.id = new.id)
  WHEN MATCHED THEN UPDATE SET "share" = new."share" * 2 WHEN NOT MATCHED THEN INSERT ("id", "city") VALUES ("id", "city");
--> MERGE 2
SELECT * FROM mart.place;
--> id int4 | changed timestamp | city varchar | share numeric
--> 1 | 2024-01-01 00:00:00 | Oslo | NULL
--> 2 | NULL | Bergen | 1.0
--> 3 | NULL | Bodø | NULL

-- A snapshot closes the versions that changed, and adds the new ones.
CREATE TABLE "mart"."history" AS (
  SELECT id, city, md5(coalesce(id::varchar, '') || '|' || changed::varchar) AS version, changed AS since, nullif(changed, changed) AS until FROM mart.raw);
--> SELECT 2
UPDATE mart.raw SET city = 'Tromsø', changed = '2024-02-01' WHERE id = 2;
--> UPDATE 1
CREATE TEMPORARY TABLE "changes" AS (
  WITH differing AS (
    SELECT r.*, h.version FROM mart.raw r LEFT JOIN mart.history h ON h.id = r.id AND h.until IS NULL WHERE h.id IS NULL OR h.since < r.changed)
  SELECT 'close' AS action, * FROM differing
  UNION ALL SELECT 'open', id, city, changed, md5(id || '|' || changed) FROM differing);
--> SELECT 2
BEGIN;
--> BEGIN
UPDATE "mart"."history" SET until = c.changed FROM "changes" AS c WHERE c.version::text = "mart"."history".version::text AND c.action = 'close';
--> UPDATE 1
INSERT INTO "mart"."history" (id, city, version, since) SELECT id, city, version, changed FROM "changes" WHERE action = 'open';
--> INSERT 0 1
COMMIT;
--> COMMIT
SELECT * FROM mart.history;
--> id int4 | city text | version text | since timestamp | until timestamp
--> 1 | Oslo | 8bd6037542377309505ab720e545f24e | 2024-01-01 00:00:00 | NULL
--> 2 | NULL | be323cda0eff23790bd0b1a5b161e526 | 2024-01-02 00:00:00 | 2024-02-01 00:00:00
--> 2 | Tromsø | 30acef375f593e281672ea14aa7ec237 | 2024-02-01 00:00:00 | NULL

-- A contract compares the columns of an empty result, and a test counts rows at fault.
SELECT * FROM (SELECT CAST(NULL AS numeric(28,6)) AS amount, 'x' AS label) probe WHERE false LIMIT 0;
--> amount numeric | label text
CREATE TABLE "mart"."strict" (id integer NOT NULL PRIMARY KEY CHECK (id > 1), FOREIGN KEY (id) REFERENCES "mart"."place" (id));
--> CREATE TABLE
INSERT INTO "mart"."strict" (id) (SELECT id FROM (SELECT * FROM mart.place) model);
--> ERROR 23514
SELECT count(*) AS faults, count(*) != 0 AS fails FROM (SELECT id FROM mart.history GROUP BY id HAVING count(*) > 1) repeated;
--> faults int8 | fails bool
--> 1 | t

-- Grants are read back, so that only the difference is sent.
GRANT SELECT, INSERT ON "mart"."place" TO PUBLIC;
--> GRANT
REVOKE INSERT ON "mart"."place" FROM PUBLIC;
--> REVOKE
SELECT grantee::text, privilege_type::text FROM information_schema.table_privileges
  WHERE (table_schema, table_name) = ('mart', 'place') AND grantor = current_role AND grantee != current_role;
--> grantee text | privilege_type text
--> PUBLIC | SELECT

-- The catalog for the documentation.
SELECT attname, format_type(atttypid, atttypmod), obj_description(c.oid, 'pg_class'), d.description, pg_get_userbyid(relowner) = user AS mine
  FROM pg_class c JOIN pg_attribute ON attrelid = c.oid LEFT JOIN pg_description d ON d.objoid = c.oid AND d.objsubid = attnum
  WHERE upper(relname) = 'PLACE' AND NOT pg_is_other_temp_schema(relnamespace) AND relpersistence IN ('p', 'u') AND attnum > 0 AND NOT attisdropped
  ORDER BY attnum;
--> attname name | format_type text | obj_description text | description text | mine bool
--> id | integer | Where it's at | The $$key$$ | t
--> changed | timestamp without time zone | Where it's at | NULL | t
--> city | character varying(9) | Where it's at | NULL | t
--> share | numeric | Where it's at | NULL | t
/*terrace*/ CREATE MATERIALIZED VIEW "mart"."kept" AS SELECT * FROM mart.place;
--> ERROR 0A000
DROP SCHEMA IF EXISTS "mart" CASCADE;
--> DROP SCHEMA
