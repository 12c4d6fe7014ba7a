SELECT datname, pg_get_userbyid(datdba) FROM pg_database WHERE datname IN ('main', 'shop', 'unused') ORDER BY 1;
SELECT rolname, rolsuper, rolcanlogin, pg_has_role(rolname, 'tenants', 'MEMBER') FROM pg_roles WHERE rolname IN ('admin', 'shop42', 'tenants') ORDER BY 1;
SELECT * FROM scalars ORDER BY id;
SELECT * FROM arrays ORDER BY id;
SELECT id FROM scalars WHERE e > 'sad' AND jb ->> 'b' = '1.0' AND n38 > 0 AND u > '00000000-0000-0000-0000-000000000001' ORDER BY id;
SELECT attname, format_type(atttypid, atttypmod) FROM pg_attribute WHERE attrelid = 'scalars'::regclass AND attnum > 0 ORDER BY attnum;
SELECT enum_range(NULL::mood);

\c shop
SHOW TimeZone;
SELECT level, database, name, max_qps FROM terrace.quotas ORDER BY 1, 2, 3;
SELECT * FROM sales.orders ORDER BY id;
SELECT id FROM sales.orders WHERE status = 'paid' ORDER BY id;
SELECT * FROM sales.revenue ORDER BY tenant;
SELECT * FROM clicks ORDER BY page, n;
SELECT * FROM customers ORDER BY id;
SELECT * FROM notes ORDER BY customer;
SELECT * FROM stock ORDER BY item;
SELECT obj_description('sales.orders'::regclass, 'pg_class');
SELECT conname, pg_get_constraintdef(oid) FROM pg_constraint WHERE contype IN ('c', 'f', 'p', 'u') ORDER BY 1;
SELECT subname, subenabled, subpublications FROM pg_subscription;
SET ROLE shop42;
SELECT id FROM sales.orders ORDER BY id;
RESET ROLE;

-- What only a write shows: the hashed key, deleted keys' versions, sequences and a foreign key.
BEGIN;
INSERT INTO sales.orders (tenant, id, placed) VALUES (42, 1, '2024-03-01'), (42, 21, '2024-03-01');
SELECT * FROM sales.orders WHERE id IN (1, 21) ORDER BY id;
INSERT INTO stock VALUES (1, 4), (2, 4), (3, 6);
SELECT * FROM stock ORDER BY item;
SELECT nextval('tickets') > 110 AS fresh;
INSERT INTO customers (email) VALUES ('c@example.com'), ('a@example.com') ON CONFLICT DO NOTHING RETURNING id > 2 AS fresh, loud;
DELETE FROM customers WHERE id = 1;
SELECT * FROM notes;
ROLLBACK;
