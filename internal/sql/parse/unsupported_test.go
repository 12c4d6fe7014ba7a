package parse

import (
	"strings"
	"testing"

	"github.com/terrace/terrace/internal/pgerr"
)

// unbuilt holds statements, one a line, that PostgreSQL's grammar accepts.
const unbuilt = `delete from t where current of c
with w as (delete from t returning a) table w
explain verbose select
explain (format yaml) select
explain (costs off) select
grant usage on type s to r
set a from current
set time zone interval '1' hour
alter role r replication
alter role all set a = 1
alter table t add a int, owner to r
alter table t add check (a) not enforced
alter table t add unique using index i
alter table t alter a set statistics 1
alter table t alter a set (n_distinct = 1)
alter index i set tablespace s
create unique index on t using hash (a)
create unique index on t (a) nulls not distinct
create recursive view v (a) as select 1
create view v as table t with check option
create type t as (a int)
create table t as execute p
create table t (a int unique deferrable)
vacuum (skip_locked)
create table t (a int references u match partial)
comment on function f is null
create table t (a text collate "de_DE")
create table t (a int, primary key (a) include (a))
create table t (a int) partition by range (a)
create schema s create table t ()
create database d template t
drop materialized view v
vacuum analyze t (a)
copy t from 'file'
copy t to program 'p'
copy t from stdin where a
insert into t values (1) on conflict (lower(a)) do nothing
insert into t values (1) on conflict (a collate "C") do nothing
insert into t (a[1]) values (1)
insert into t values (1) on conflict (a) do update set a.b = 1
select a collate "de_DE"
select current_time
select b'1'
select u&'a'
select f(variadic a)
select from t tablesample system (1) repeatable (2)`

func TestUnbuiltIsNoSyntaxError(t *testing.T) {
	for text := range strings.Lines(unbuilt) {
		if _, err := Parse(text, 0); !pgerr.Is(err, pgerr.FeatureNotSupported) {
			t.Errorf("%s: got %v", strings.TrimSpace(text), err)
		}
	}
}
