\i testdata/orders.sql
ALTER TABLE orders ADD COLUMN product int;
CREATE TABLE products (id int PRIMARY KEY, name text);
CREATE TABLE parcels (id bigint PRIMARY KEY, weight int, sent date);
CREATE TABLE labels (parcel bigint PRIMARY KEY, price int);
