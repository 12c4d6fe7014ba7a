CREATE SCHEMA shop;
CREATE TYPE mood AS ENUM ('sad', 'glad');
CREATE TABLE customers (id serial PRIMARY KEY, email varchar(80) NOT NULL UNIQUE, feeling mood DEFAULT 'glad', tags text[], joined timestamptz(3) DEFAULT now());
CREATE TABLE shop.orders (
  id bigint GENERATED ALWAYS AS IDENTITY, customer int REFERENCES customers ON DELETE CASCADE, gone int,
  total numeric(12,2) DEFAULT 0 CHECK (total >= 0.00), status char(4) DEFAULT 'open', paid bool DEFAULT false, PRIMARY KEY (id, customer));
ALTER TABLE shop.orders DROP COLUMN gone;
CREATE INDEX by_total ON shop.orders (total DESC, status);
CREATE VIEW emails AS SELECT id, email FROM customers;
COMMENT ON TABLE customers IS 'Who buys';
COMMENT ON COLUMN customers.email IS 'Where to write';
COMMENT ON SCHEMA shop IS 'Sales';
GRANT SELECT ON customers TO PUBLIC;
GRANT UPDATE (email) ON customers TO PUBLIC;
ALTER TABLE shop.orders ENABLE ROW LEVEL SECURITY;
CREATE POLICY mine ON shop.orders FOR SELECT USING (customer = 1);
