create table t (id int primary key, name text, code char(3), tag varchar(5), price numeric(8,2), day date, at timestamptz);
create table u (id bigint, t_id int, n smallint, r real, d float8, ok boolean, ts timestamp, span interval);
create table k (a int, b text default 'x' || 1, c numeric(4,1) not null default 2, primary key (a, b));
create table g (id int generated always as identity primary key, a int unique, b text check (b <> ''), c int, unique (b, c));
