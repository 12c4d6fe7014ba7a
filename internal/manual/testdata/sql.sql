\i testdata/orders.sql
