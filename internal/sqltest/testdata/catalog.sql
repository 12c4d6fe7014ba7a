-- The system catalogs, and the functions that read them.
CREATE SCHEMA shop;
--> CREATE SCHEMA
CREATE TYPE mood AS ENUM ('sad', 'glad');
--> CREATE TYPE
CREATE TABLE customers (id serial PRIMARY KEY, email varchar(80) NOT NULL UNIQUE, feeling mood DEFAULT 'glad', tags text[], joined timestamptz(3) DEFAULT now());
--> CREATE TABLE
CREATE TABLE shop.orders (
  id bigint GENERATED ALWAYS AS IDENTITY, customer int REFERENCES customers ON DELETE CASCADE, gone int,
  total numeric(12,2) DEFAULT 0 CHECK (total >= 0.00), status char(4) DEFAULT 'open', paid bool DEFAULT false, PRIMARY KEY (id, customer));
--> CREATE TABLE
ALTER TABLE shop.orders DROP COLUMN gone;
--> ALTER TABLE
CREATE INDEX by_total ON shop.orders (total DESC, status);
--> CREATE INDEX
CREATE VIEW emails AS SELECT id, email FROM customers;
--> CREATE VIEW
COMMENT ON TABLE customers IS 'Who buys';
--> COMMENT
COMMENT ON COLUMN customers.email IS 'Where to write';
--> COMMENT
COMMENT ON SCHEMA shop IS 'Sales';
--> COMMENT
GRANT SELECT ON customers TO PUBLIC;
--> GRANT
GRANT UPDATE (email) ON customers TO PUBLIC;
--> GRANT
ALTER TABLE shop.orders ENABLE ROW LEVEL SECURITY;
--> ALTER TABLE
CREATE POLICY mine ON shop.orders FOR SELECT USING (customer = 1);
--> CREATE POLICY
SELECT n.nspname, relname, relkind, relnatts > 0 AS has_columns, relhasindex, relchecks, relrowsecurity, relpersistence, pg_table_is_visible(c.oid)
FROM pg_class c JOIN pg_namespace n ON n.oid = relnamespace WHERE nspname IN ('public', 'shop');
--> nspname name | relname name | relkind char | has_columns bool | relhasindex bool | relchecks int2 | relrowsecurity bool | relpersistence char | pg_table_is_visible bool
--> public | customers | r | t | t | 0 | f | p | t
--> public | customers_email_key | i | t | f | 0 | f | p | t
--> public | customers_id_seq | S | t | f | 0 | f | p | t
--> public | customers_pkey | i | t | f | 0 | f | p | t
--> public | emails | v | t | f | 0 | f | p | t
--> shop | by_total | i | t | f | 0 | f | p | f
--> shop | orders | r | t | t | 1 | t | p | f
--> shop | orders_id_seq | S | t | f | 0 | f | p | f
--> shop | orders_pkey | i | t | f | 0 | f | p | f
SELECT attnum, attname, format_type(atttypid, atttypmod), attlen, attndims, attnotnull, attidentity, pg_get_expr(adbin, adrelid), col_description(attrelid, attnum)
FROM pg_attribute LEFT JOIN pg_attrdef ON (adrelid, adnum) = (attrelid, attnum)
WHERE attrelid IN ('customers'::regclass, 'shop.orders'::regclass, 'emails'::regclass) AND attnum > 0 AND NOT attisdropped;
--> attnum int2 | attname name | format_type text | attlen int2 | attndims int2 | attnotnull bool | attidentity char | pg_get_expr text | col_description text
--> 1 | id | bigint | 8 | 0 | t | a | NULL | NULL
--> 1 | id | integer | 4 | 0 | f | "" | NULL | NULL
--> 1 | id | integer | 4 | 0 | t | "" | nextval('customers_id_seq'::regclass) | NULL
--> 2 | customer | integer | 4 | 0 | t | "" | NULL | NULL
--> 2 | email | character varying(80) | -1 | 0 | f | "" | NULL | NULL
--> 2 | email | character varying(80) | -1 | 0 | t | "" | NULL | Where to write
--> 3 | feeling | mood | 4 | 0 | f | "" | 'glad'::mood | NULL
--> 4 | tags | text[] | -1 | 1 | f | "" | NULL | NULL
--> 4 | total | numeric(12,2) | -1 | 0 | f | "" | 0 | NULL
--> 5 | joined | timestamp(3) with time zone | 8 | 0 | f | "" | now() | NULL
--> 5 | status | character(4) | -1 | 0 | f | "" | 'open'::bpchar | NULL
--> 6 | paid | boolean | 1 | 0 | f | "" | false | NULL
SELECT conname, contype, conrelid::regclass, confrelid::regclass, conindid::regclass, conkey, confkey, confdeltype, pg_get_constraintdef(oid), pg_get_constraintdef(oid, true)
FROM pg_constraint WHERE connamespace IN ('public'::regnamespace, 'shop'::regnamespace);
--> conname name | contype char | conrelid oid:2205 | confrelid oid:2205 | conindid oid:2205 | conkey _int2 | confkey _int2 | confdeltype char | pg_get_constraintdef text | pg_get_constraintdef text
--> customers_email_key | u | customers | - | customers_email_key | {2} | NULL | " " | UNIQUE (email) | UNIQUE (email)
--> customers_email_not_null | n | customers | - | - | {2} | NULL | " " | NOT NULL email | NOT NULL email
--> customers_id_not_null | n | customers | - | - | {1} | NULL | " " | NOT NULL id | NOT NULL id
--> customers_pkey | p | customers | - | customers_pkey | {1} | NULL | " " | PRIMARY KEY (id) | PRIMARY KEY (id)
--> orders_customer_fkey | f | shop.orders | customers | customers_pkey | {2} | {1} | c | FOREIGN KEY (customer) REFERENCES customers(id) ON DELETE CASCADE | FOREIGN KEY (customer) REFERENCES customers(id) ON DELETE CASCADE
--> orders_customer_not_null | n | shop.orders | - | - | {2} | NULL | " " | NOT NULL customer | NOT NULL customer
--> orders_id_not_null | n | shop.orders | - | - | {1} | NULL | " " | NOT NULL id | NOT NULL id
--> orders_pkey | p | shop.orders | - | shop.orders_pkey | {1,2} | NULL | " " | PRIMARY KEY (id, customer) | PRIMARY KEY (id, customer)
--> orders_total_check | c | shop.orders | - | - | {4} | NULL | " " | CHECK ((total >= 0.00)) | CHECK (total >= 0.00)
SELECT indexrelid::regclass, indkey, indkey[0] AS first, indoption, indisunique, indisprimary, pg_get_indexdef(indexrelid), pg_get_indexdef(indexrelid, 1, true)
FROM pg_index WHERE indrelid = 'shop.orders'::regclass;
--> indexrelid oid:2205 | indkey oid:22 | first int2 | indoption oid:22 | indisunique bool | indisprimary bool | pg_get_indexdef text | pg_get_indexdef text
--> shop.by_total | 4 5 | 4 | 3 0 | f | f | CREATE INDEX by_total ON shop.orders USING btree (total DESC, status) | total
--> shop.orders_pkey | 1 2 | 1 | 0 0 | t | t | CREATE UNIQUE INDEX orders_pkey ON shop.orders USING btree (id, customer) | id
SELECT (k).n, (k).x FROM (SELECT information_schema._pg_expandarray(indkey) AS k FROM pg_index WHERE indexrelid = 'shop.by_total'::regclass) AS keys;
--> n int4 | x int2
--> 1 | 4
--> 2 | 5
SELECT * FROM pg_indexes WHERE tablename = 'customers';
--> schemaname name | tablename name | indexname name | tablespace name | indexdef text
--> public | customers | customers_email_key | NULL | CREATE UNIQUE INDEX customers_email_key ON public.customers USING btree (email)
--> public | customers | customers_pkey | NULL | CREATE UNIQUE INDEX customers_pkey ON public.customers USING btree (id)
SELECT schemaname, tablename, hasindexes, hastriggers, rowsecurity FROM pg_tables WHERE schemaname IN ('public', 'shop');
--> schemaname name | tablename name | hasindexes bool | hastriggers bool | rowsecurity bool
--> public | customers | t | t | f
--> shop | orders | t | t | t
SELECT schemaname, sequencename, data_type, max_value, last_value FROM pg_sequences;
--> schemaname name | sequencename name | data_type oid:2206 | max_value int8 | last_value int8
--> public | customers_id_seq | integer | 2147483647 | NULL
--> shop | orders_id_seq | bigint | 9223372036854775807 | NULL
SELECT * FROM pg_policies;
--> schemaname name | tablename name | policyname name | permissive text | roles _name | cmd text | qual text | with_check text
--> shop | orders | mine | PERMISSIVE | {public} | SELECT | (customer = 1) | NULL
SELECT enumtypid::regtype, enumsortorder, enumlabel FROM pg_enum;
--> enumtypid oid:2206 | enumsortorder float4 | enumlabel name
--> mood | 1 | sad
--> mood | 2 | glad
SELECT oid, typname, typlen, typbyval, typtype, typcategory, typispreferred, typelem, typarray, typinput, typsend, typalign, typstorage, typcollation FROM pg_type
WHERE typname IN ('bool', 'int2', '_int8', 'numeric', 'varchar', 'uuid', 'jsonb', 'interval', 'oidvector', 'regclass', 'date', '_text');
--> oid oid | typname name | typlen int2 | typbyval bool | typtype char | typcategory char | typispreferred bool | typelem oid | typarray oid | typinput oid:24 | typsend oid:24 | typalign char | typstorage char | typcollation oid
--> 1009 | _text | -1 | f | b | A | f | 25 | 0 | array_in | array_send | i | x | 100
--> 1016 | _int8 | -1 | f | b | A | f | 20 | 0 | array_in | array_send | d | x | 0
--> 1043 | varchar | -1 | f | b | S | f | 0 | 1015 | varcharin | varcharsend | i | x | 100
--> 1082 | date | 4 | t | b | D | f | 0 | 1182 | date_in | date_send | i | p | 0
--> 1186 | interval | 16 | f | b | T | t | 0 | 1187 | interval_in | interval_send | d | p | 0
--> 16 | bool | 1 | t | b | B | t | 0 | 1000 | boolin | boolsend | c | p | 0
--> 1700 | numeric | -1 | f | b | N | f | 0 | 1231 | numeric_in | numeric_send | i | m | 0
--> 21 | int2 | 2 | t | b | N | f | 0 | 1005 | int2in | int2send | s | p | 0
--> 2205 | regclass | 4 | t | b | N | f | 0 | 2210 | regclassin | regclasssend | i | p | 0
--> 2950 | uuid | 16 | f | b | U | f | 0 | 2951 | uuid_in | uuid_send | c | p | 0
--> 30 | oidvector | -1 | f | b | A | f | 26 | 1013 | oidvectorin | oidvectorsend | i | p | 0
--> 3802 | jsonb | -1 | f | b | U | f | 0 | 3807 | jsonb_in | jsonb_send | i | x | 0
SELECT DISTINCT ev_class::regclass, refobjid::regclass FROM pg_depend JOIN pg_rewrite r ON r.oid = objid
WHERE classid = 'pg_rewrite'::regclass AND refobjid = 'customers'::regclass;
--> ev_class oid:2205 | refobjid oid:2205
--> emails | customers
SELECT objid::regclass, refobjid::regclass, refobjsubid, deptype FROM pg_depend JOIN pg_sequence ON seqrelid = objid
WHERE classid = 'pg_class'::regclass AND refclassid = 'pg_class'::regclass;
--> objid oid:2205 | refobjid oid:2205 | refobjsubid int4 | deptype char
--> customers_id_seq | customers | 1 | a
--> shop.orders_id_seq | shop.orders | 1 | i
SELECT obj_description('customers'::regclass, 'pg_class'), obj_description('shop'::regnamespace), obj_description(0, 'pg_class');
--> obj_description text | obj_description text | obj_description text
--> Who buys | Sales | NULL
SELECT description, objsubid FROM pg_description WHERE objoid = 'customers'::regclass;
--> description text | objsubid int4
--> Where to write | 2
--> Who buys | 0
SELECT name, setting, unit, vartype FROM pg_settings WHERE name IN ('statement_timeout', 'max_index_keys', 'standard_conforming_strings');
--> name text | setting text | unit text | vartype text
--> max_index_keys | 32 | NULL | integer
--> standard_conforming_strings | on | NULL | bool
--> statement_timeout | 0 | ms | integer
SELECT name, utc_offset FROM pg_timezone_names WHERE name = 'Asia/Tokyo';
--> name text | utc_offset interval
--> Asia/Tokyo | 09:00:00
SELECT word, catcode FROM pg_get_keywords() WHERE word IN ('select', 'left', 'between');
--> word text | catcode char
--> between | C
--> left | T
--> select | R
SELECT pg_get_function_arguments(oid), pg_get_function_result(oid), prokind FROM pg_proc WHERE proname = 'md5' AND proargtypes[0] = 'text'::regtype;
--> pg_get_function_arguments text | pg_get_function_result text | prokind char
--> text | text | f
SELECT count(*) FROM pg_trigger WHERE NOT tgisinternal;
--> count int8
--> 0
SELECT nspname FROM pg_catalog.pg_namespace WHERE nspname OPERATOR(pg_catalog.~) '^(shop)$' COLLATE pg_catalog.default ORDER BY nspname COLLATE "C";
--> nspname name
--> shop

-- Names and oids.
SELECT 'pg_class'::regclass::oid, 1259::regclass, '1259'::regclass AS digits, 0::regclass AS nothing, 4000000000::regclass AS unknown;
--> oid oid | regclass oid:2205 | digits oid:2205 | nothing oid:2205 | unknown oid:2205
--> 1259 | pg_class | pg_class | - | 4000000000
SELECT 'int'::regtype, 'varchar(3)[]'::regtype, 1184::regtype, 'mood[]'::regtype, '{int8,text}'::regtype[], pg_typeof(1.5), pg_typeof(NULL::mood);
--> regtype oid:2206 | regtype oid:2206 | regtype oid:2206 | regtype oid:2206 | regtype oid:2211 | pg_typeof oid:2206 | pg_typeof oid:2206
--> integer | character varying[] | timestamp with time zone | mood[] | {bigint,text} | numeric | mood
SELECT 'shop.orders'::regclass::text, 'is ' || 'customers'::regclass AS joined, 'array_in'::regproc, 'md5(text)'::regprocedure;
--> text text | joined text | regproc oid:24 | regprocedure oid:2202
--> shop.orders | is customers | array_in | md5(text)
SELECT to_regclass('nope'), to_regclass('nope.nope'), to_regtype('nope'), to_regnamespace('shop'), to_regrole('nope'), to_regproc('nope');
--> to_regclass oid:2205 | to_regclass oid:2205 | to_regtype oid:2206 | to_regnamespace oid:4089 | to_regrole oid:4096 | to_regproc oid:24
--> NULL | NULL | NULL | shop | NULL | NULL
SELECT 'nope'::regclass;
--> ERROR 42P01
SELECT 'nope'::regtype;
--> ERROR 42704
SELECT 'nope'::regnamespace;
--> ERROR 3F000
SELECT 'nope'::regrole;
--> ERROR 42704
SELECT 'a b'::regclass;
--> ERROR 42602
SELECT format_type(1042, NULL), format_type(1042, -1), format_type(1015, 9), format_type(23, 7), format_type(NULL, 1), format_type(1, 1);
--> format_type text | format_type text | format_type text | format_type text | format_type text | format_type text
--> character | bpchar | character varying(5)[] | integer | NULL | ???
SET search_path = shop, nope, public;
--> SET
SELECT 'orders'::regclass, current_schemas(false), current_schemas(true);
--> regclass oid:2205 | current_schemas _name | current_schemas _name
--> orders | {shop,public} | {pg_catalog,shop,public}
CREATE TEMP TABLE orders (a int);
--> CREATE TABLE
SELECT 'orders'::regclass, 'shop.orders'::regclass, 'pg_temp.orders'::regclass;
--> regclass oid:2205 | regclass oid:2205 | regclass oid:2205
--> orders | shop.orders | orders
DROP TABLE orders;
--> DROP TABLE
SET search_path = shop;
--> SET
SELECT 'public.mood'::regtype, pg_type_is_visible('public.mood'::regtype);
--> regtype oid:2206 | pg_type_is_visible bool
--> public.mood | f
RESET search_path;
--> RESET

-- Privileges and sizes.
SELECT has_table_privilege('customers', 'select, insert'), has_table_privilege('public', 'customers', 'insert'), has_table_privilege(0, 'select');
--> has_table_privilege bool | has_table_privilege bool | has_table_privilege bool
--> t | f | NULL
SELECT has_column_privilege('public', 'customers', 'email', 'update'), has_column_privilege('public', 'customers', 1::int2, 'update'),
  has_any_column_privilege('public', 'customers', 'update'), has_schema_privilege('public', 'shop', 'usage'),
  has_database_privilege(current_database(), 'connect'), pg_has_role(current_user, 'usage');
--> has_column_privilege bool | has_column_privilege bool | has_any_column_privilege bool | has_schema_privilege bool | has_database_privilege bool | pg_has_role bool
--> t | f | t | f | t | t
SELECT has_table_privilege('customers', 'connect');
--> ERROR 22023
SELECT has_table_privilege('nope', 'select');
--> ERROR 42P01
SELECT n, pg_size_pretty(n) FROM (VALUES (0), (10239), (10240), (-10752), (10485247), (10485248), (9223372036854775807)) AS sizes (n);
--> n int8 | pg_size_pretty text
--> -10752 | -11 kB
--> 0 | 0 bytes
--> 10239 | 10239 bytes
--> 10240 | 10 kB
--> 10485247 | 10239 kB
--> 10485248 | 10 MB
--> 9223372036854775807 | 8192 PB

-- The standard's views.
SELECT table_schema, table_name, table_type FROM information_schema.tables WHERE table_schema IN ('public', 'shop');
--> table_schema name | table_name name | table_type varchar
--> public | customers | BASE TABLE
--> public | emails | VIEW
--> shop | orders | BASE TABLE
SELECT table_name, column_name, ordinal_position, column_default, is_nullable, data_type, character_maximum_length, character_octet_length, numeric_precision,
  numeric_precision_radix, numeric_scale, datetime_precision, udt_schema, udt_name, is_identity, identity_generation, identity_maximum
FROM information_schema.columns WHERE table_name IN ('customers', 'orders');
--> table_name name | column_name name | ordinal_position int4 | column_default varchar | is_nullable varchar | data_type varchar | character_maximum_length int4 | character_octet_length int4 | numeric_precision int4 | numeric_precision_radix int4 | numeric_scale int4 | datetime_precision int4 | udt_schema name | udt_name name | is_identity varchar | identity_generation varchar | identity_maximum varchar
--> customers | email | 2 | NULL | NO | character varying | 80 | 320 | NULL | NULL | NULL | NULL | pg_catalog | varchar | NO | NULL | NULL
--> customers | feeling | 3 | 'glad'::mood | YES | USER-DEFINED | NULL | NULL | NULL | NULL | NULL | NULL | public | mood | NO | NULL | NULL
--> customers | id | 1 | nextval('customers_id_seq'::regclass) | NO | integer | NULL | NULL | 32 | 2 | 0 | NULL | pg_catalog | int4 | NO | NULL | NULL
--> customers | joined | 5 | now() | YES | timestamp with time zone | NULL | NULL | NULL | NULL | NULL | 3 | pg_catalog | timestamptz | NO | NULL | NULL
--> customers | tags | 4 | NULL | YES | ARRAY | NULL | NULL | NULL | NULL | NULL | NULL | pg_catalog | _text | NO | NULL | NULL
--> orders | customer | 2 | NULL | NO | integer | NULL | NULL | 32 | 2 | 0 | NULL | pg_catalog | int4 | NO | NULL | NULL
--> orders | id | 1 | NULL | NO | bigint | NULL | NULL | 64 | 2 | 0 | NULL | pg_catalog | int8 | YES | ALWAYS | 9223372036854775807
--> orders | paid | 6 | false | YES | boolean | NULL | NULL | NULL | NULL | NULL | NULL | pg_catalog | bool | NO | NULL | NULL
--> orders | status | 5 | 'open'::bpchar | YES | character | 4 | 16 | NULL | NULL | NULL | NULL | pg_catalog | bpchar | NO | NULL | NULL
--> orders | total | 4 | 0 | YES | numeric | NULL | NULL | 12 | 10 | 2 | NULL | pg_catalog | numeric | NO | NULL | NULL
SELECT constraint_name, table_name, constraint_type, is_deferrable, enforced, nulls_distinct FROM information_schema.table_constraints WHERE table_schema IN ('public', 'shop');
--> constraint_name name | table_name name | constraint_type varchar | is_deferrable varchar | enforced varchar | nulls_distinct varchar
--> customers_email_key | customers | UNIQUE | NO | YES | YES
--> customers_email_not_null | customers | CHECK | NO | YES | NULL
--> customers_id_not_null | customers | CHECK | NO | YES | NULL
--> customers_pkey | customers | PRIMARY KEY | NO | YES | NULL
--> orders_customer_fkey | orders | FOREIGN KEY | NO | YES | NULL
--> orders_customer_not_null | orders | CHECK | NO | YES | NULL
--> orders_id_not_null | orders | CHECK | NO | YES | NULL
--> orders_pkey | orders | PRIMARY KEY | NO | YES | NULL
--> orders_total_check | orders | CHECK | NO | YES | NULL
SELECT constraint_name, column_name, ordinal_position, position_in_unique_constraint FROM information_schema.key_column_usage WHERE table_name = 'orders';
--> constraint_name name | column_name name | ordinal_position int4 | position_in_unique_constraint int4
--> orders_customer_fkey | customer | 1 | 1
--> orders_pkey | customer | 2 | NULL
--> orders_pkey | id | 1 | NULL
SELECT constraint_name, unique_constraint_schema, unique_constraint_name, match_option, update_rule, delete_rule FROM information_schema.referential_constraints;
--> constraint_name name | unique_constraint_schema name | unique_constraint_name name | match_option varchar | update_rule varchar | delete_rule varchar
--> orders_customer_fkey | public | customers_pkey | NONE | NO ACTION | CASCADE
SELECT constraint_name, table_name, column_name FROM information_schema.constraint_column_usage WHERE constraint_schema = 'shop';
--> constraint_name name | table_name name | column_name name
--> orders_customer_fkey | customers | id
--> orders_customer_not_null | orders | customer
--> orders_id_not_null | orders | id
--> orders_pkey | orders | customer
--> orders_pkey | orders | id
--> orders_total_check | orders | total
SELECT constraint_name, check_clause FROM information_schema.check_constraints WHERE constraint_schema = 'shop';
--> constraint_name name | check_clause varchar
--> orders_customer_not_null | customer IS NOT NULL
--> orders_id_not_null | id IS NOT NULL
--> orders_total_check | (total >= 0.00)
SELECT sequence_name, data_type, numeric_precision, start_value, maximum_value, cycle_option FROM information_schema.sequences;
--> sequence_name name | data_type varchar | numeric_precision int4 | start_value varchar | maximum_value varchar | cycle_option varchar
--> customers_id_seq | integer | 32 | 1 | 2147483647 | NO
SELECT view_name, table_name FROM information_schema.view_table_usage WHERE view_schema = 'public';
--> view_name name | table_name name
--> emails | customers
SELECT grantee = 'PUBLIC' AS public, privilege_type, is_grantable FROM information_schema.table_privileges WHERE table_name = 'customers';
--> public bool | privilege_type varchar | is_grantable varchar
--> f | DELETE | YES
--> f | INSERT | YES
--> f | REFERENCES | YES
--> f | SELECT | YES
--> f | TRIGGER | YES
--> f | TRUNCATE | YES
--> f | UPDATE | YES
--> t | SELECT | NO
SELECT column_name, privilege_type FROM information_schema.column_privileges WHERE table_name = 'customers' AND grantee = 'PUBLIC';
--> column_name name | privilege_type varchar
--> email | SELECT
--> email | UPDATE
--> feeling | SELECT
--> id | SELECT
--> joined | SELECT
--> tags | SELECT

SELECT information_schema._pg_char_max_length(1043, 10), information_schema._pg_numeric_precision(23, -1);
--> _pg_char_max_length int4 | _pg_numeric_precision int4
--> 6 | 32
SET search_path = public, information_schema;
--> SET
CREATE VIEW listed AS SELECT table_name FROM tables WHERE table_schema = 'shop';
--> CREATE VIEW
CREATE TABLE tables (a text COLLATE "C" DEFAULT 'a');
--> CREATE TABLE
SELECT * FROM listed LEFT JOIN tables ON true;
--> table_name name | a text
--> orders | NULL
RESET search_path;
--> RESET
CREATE SCHEMA information_schema;
--> ERROR 42P06

-- A view over the catalog follows it.
CREATE VIEW sold AS SELECT relname FROM pg_class WHERE relnamespace = 'shop'::regnamespace AND relkind = 'r';
--> CREATE VIEW
ALTER TABLE shop.orders RENAME TO sales;
--> ALTER TABLE
SELECT * FROM sold;
--> relname name
--> sales
