-- One transaction, which also puts back whatever has changed in these schemas.
DROP SCHEMA IF EXISTS yard, shop CASCADE;
CREATE SCHEMA yard;
GRANT ALL ON SCHEMA yard TO PUBLIC;
CREATE SCHEMA shop AUTHORIZATION owner;
SET LOCAL ROLE owner;
SET LOCAL search_path = shop;

CREATE TABLE items (id int PRIMARY KEY, note text, price int CHECK (price >= 0)) WITH (upsert = true);
INSERT INTO items VALUES (1, 'classified', 10);
CREATE INDEX by_price ON items (price);
CREATE VIEW catalogue AS SELECT * FROM items;
CREATE VIEW window_on_items WITH (security_invoker) AS SELECT * FROM items;
CREATE SEQUENCE tickets;
CREATE TYPE size AS ENUM ('small');

CREATE TABLE orders (id int PRIMARY KEY, tenant int, note text UNIQUE) WITH (upsert = true);
INSERT INTO orders VALUES (1, 1, 'ours'), (2, 2, 'classified');
ALTER TABLE orders ENABLE ROW LEVEL SECURITY;
CREATE POLICY first_tenant ON orders TO reader, editor USING (tenant = 1);

GRANT USAGE ON SCHEMA shop TO outsider, landlord, nobody, reader, peeker, inserter, updater, clerk, editor, deleter,
  truncater, referrer, maintainer, viewer, counter, builder, planner, camper, founder, recruiter, bypasser;
GRANT CREATE ON SCHEMA shop TO builder;
GRANT ALL ON items, orders, catalogue, tickets TO outsider, stranger;
GRANT SELECT ON items, orders, tickets TO reader;
GRANT SELECT (id) ON items TO peeker;
GRANT INSERT ON items TO inserter;
GRANT UPDATE ON items, tickets TO updater;
GRANT INSERT (id), UPDATE (price) ON items TO clerk;
GRANT SELECT, INSERT, UPDATE ON items TO editor WITH GRANT OPTION;
GRANT SELECT, INSERT, UPDATE, DELETE ON orders TO editor, bypasser;
GRANT DELETE ON items TO deleter;
GRANT TRUNCATE ON items TO truncater;
GRANT REFERENCES ON items TO referrer;
GRANT MAINTAIN ON items TO maintainer;
GRANT SELECT ON catalogue TO viewer;
GRANT SELECT ON window_on_items TO viewer, editor;
GRANT USAGE ON tickets TO counter;
