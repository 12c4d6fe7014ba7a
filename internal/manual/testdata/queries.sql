\i testdata/orders.sql
ALTER TABLE orders ADD COLUMN product int;
CREATE TABLE tenants (id int PRIMARY KEY);
CREATE TABLE quotes (symbol text, at timestamptz, price numeric, PRIMARY KEY (symbol, at));
CREATE TABLE trades (symbol text, at timestamptz);
