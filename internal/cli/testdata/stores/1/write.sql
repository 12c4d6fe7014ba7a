ALTER ROLE admin PASSWORD 'secret';
CREATE ROLE tenants;
CREATE USER shop42 PASSWORD 'forty-two' IN ROLE tenants;
ALTER ROLE shop42 SET terrace.tenant = '42';
ALTER ROLE shop42 SET max_connections = 5;
CREATE DATABASE shop;
CREATE DATABASE unused OWNER shop42;
GRANT CONNECT ON DATABASE shop TO tenants;
ALTER SYSTEM SET database_max_qps = 100000;
ALTER DATABASE shop SET max_qps = 90000;
ALTER DATABASE shop SET tenant_max_qps = 80000;
ALTER DATABASE shop SET TimeZone = 'Asia/Tokyo';

-- Every type. Rows 1 to 4 go to a segment, and rows 11 to 14 stay in the log.
CREATE TYPE mood AS ENUM ('sad', 'glad');
ALTER TYPE mood ADD VALUE 'calm' BEFORE 'glad';
CREATE TABLE scalars (
  id int PRIMARY KEY, bool boolean, i2 smallint, i4 integer, i8 bigint, f4 real, f8 double precision,
  n18 numeric(12, 2), n38 numeric(38, 10), n numeric, t text, vc varchar(5), c char(3), d date, ts timestamp(3),
  tz timestamptz, iv interval, tm time, u uuid, b bytea, j json, jb jsonb, jp jsonpath, e mood, o oid, nm name,
  ch "char", rt regtype
);
INSERT INTO scalars VALUES
  (1, true, 32767, 2147483647, 9223372036854775807, 1.5, 0.1, 19.9, 1234567890123456789012345678.0123456789,
   1.50, 'a text of more than twelve bytes, é', 'five5', 'ab', '2024-02-29', '2024-02-29 12:34:56.789',
   '2024-02-29 12:34:56.789012+01', '1 year 2 mons 3 days 04:05:06.7', '23:59:59.999999',
   '00112233-4455-6677-8899-aabbccddeeff', '\x00ff', '{"b": 1,  "a": [null]}', '{"b": 1.0, "a": [null, "x", true]}',
   '$.a[*] ? (@ > 1)', 'calm', 4294967295, 'a name', 'x', 'integer'),
  (2, false, -32768, -2147483648, -9223372036854775808, '-Infinity', '-0', -0.01, -1, -1e45, '', '', '',
   '0044-03-15 BC', '-infinity', '1969-12-31 23:59:59+00', '-1 days +00:00:01', '00:00',
   '00000000-0000-0000-0000-000000000000', '', 'null', '[]', 'strict $', 'sad', 0, '', 'A', 'text[]'),
  (3, NULL, 0, 0, 0, 'NaN', 'Infinity', 'NaN', 0, 'Infinity', '日本', NULL, NULL, 'infinity', NULL, 'infinity', '0', '24:00',
   NULL, NULL, '"s"', '1e2', NULL, 'glad', NULL, NULL, NULL, NULL);
INSERT INTO scalars (id) VALUES (4);
CREATE TABLE arrays (
  id int PRIMARY KEY, bool boolean[], i2 smallint[], i4 integer[], i8 bigint[], f8 float8[], n numeric[], t text[],
  d date[], tz timestamptz[], iv interval[], u uuid[], b bytea[], jb jsonb[], e mood[]
);
INSERT INTO arrays VALUES
  (1, '{t,NULL}', '{-1,1}', '{{1,2},{3,NULL}}', '[0:1]={-9223372036854775808,7}', '{NaN,0.1}', '{1.50,NULL,1e40}',
   '{"",NULL,"a b"}', '{2024-02-29}', '{"2024-02-29 00:00+00"}', '{"1 day"}', '{00112233-4455-6677-8899-aabbccddeeff}',
   '{"\\x00"}', '{"{\"a\": 1}"}', '{glad,sad}'),
  (2, '{}', '{}', '{}', '{}', '{}', '{}', '{}', '{}', '{}', '{}', '{}', '{}', '{}', '{}');
INSERT INTO arrays (id) VALUES (3);
CHECKPOINT;
CREATE TEMP TABLE moved AS SELECT * FROM scalars;
UPDATE moved SET id = id + 10;
INSERT INTO scalars SELECT * FROM moved;
INSERT INTO arrays SELECT id + 10, bool, i2, i4, i8, f8, n, t, d, tz, iv, u, b, jb, e FROM arrays;

\c shop
ALTER TENANT '42' SET max_qps = 70000;
CREATE SCHEMA sales;
GRANT USAGE ON SCHEMA sales TO tenants;
CREATE SEQUENCE tickets START 100 INCREMENT 10;
SELECT nextval('tickets');

-- An upsert table whose key is hashed, with a policy and a view.
CREATE TABLE sales.orders (
  tenant int, id bigint, placed date NOT NULL, status text DEFAULT 'new', gone text, total numeric(12, 2) CHECK (total >= 0),
  PRIMARY KEY (tenant, id)
) WITH (upsert = true, sort_key = 'tenant, placed', max_qps = 60000);
CREATE INDEX by_status ON sales.orders (status);
COMMENT ON TABLE sales.orders IS 'One row for each order';
ALTER TABLE sales.orders ENABLE ROW LEVEL SECURITY;
CREATE POLICY own ON sales.orders USING (tenant = current_setting('terrace.tenant')::int);
GRANT SELECT ON sales.orders TO tenants;
CREATE VIEW sales.revenue AS SELECT tenant, sum(total) AS total FROM sales.orders GROUP BY tenant;
INSERT INTO sales.orders SELECT 41 + g % 2, g, date '2024-01-31' - g, (ARRAY['new', 'paid'])[g % 3], 'gone', g * 1.25 FROM generate_series(1, 20) g;

CREATE TABLE clicks (page text, n int) WITH (sort_key = 'page');
INSERT INTO clicks VALUES ('/', 1), ('/', 1), ('/a', NULL), (NULL, 4), ('/b', 5), ('/c', 6);
CREATE TABLE customers (id int GENERATED ALWAYS AS IDENTITY PRIMARY KEY, email text UNIQUE, loud text GENERATED ALWAYS AS (upper(email)) STORED);
CREATE TABLE notes (customer int REFERENCES customers ON DELETE CASCADE, body text);
INSERT INTO customers (email) VALUES ('a@example.com'), ('b@example.com');
INSERT INTO notes VALUES (1, 'first'), (2, 'second');
CREATE TABLE stock (item int PRIMARY KEY, version int NOT NULL) WITH (upsert = true, version_column = version, tombstone_retention = '200 years');
INSERT INTO stock VALUES (1, 5), (2, 5), (3, 5);
DELETE FROM stock WHERE item = 1;
CREATE SUBSCRIPTION idle CONNECTION 'postgres://reader@127.0.0.1:1/shop' PUBLICATION dashboards WITH (connect = false);
CHECKPOINT;

-- The manifest gets deletes, and a segment that has one column too many and one too few.
DELETE FROM sales.orders WHERE id IN (3, 4);
ALTER TABLE sales.orders DROP COLUMN gone;
ALTER TABLE sales.orders ADD COLUMN region text DEFAULT 'north';
CHECKPOINT;

-- The log gets each kind of step.
INSERT INTO sales.orders VALUES (42, 5, '2024-02-01', 'sent', 50, 'south'), (42, 21, '2024-02-02', NULL, NULL, NULL),
  (41, 22, '2024-02-03', 'new', 1, 'east'), (41, 24, '2024-02-04', 'new', 2, 'west');
DELETE FROM sales.orders WHERE id IN (6, 22);
INSERT INTO clicks VALUES ('/', 1), ('/d', 7);
DELETE FROM clicks WHERE n = 5;
ALTER TABLE clicks ADD COLUMN seen boolean;
DELETE FROM stock WHERE item = 2;
SELECT nextval('tickets');
SELECT count(*) FROM sales.orders WHERE status = 'paid';
