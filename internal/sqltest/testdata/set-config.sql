-- set_config and SET LOCAL name a tenant for as long as they say.
SELECT set_config('terrace.tenant', '42', false);
--> set_config text
--> 42
SELECT current_setting('terrace.tenant');
--> current_setting text
--> 42
BEGIN;
--> BEGIN
SELECT set_config('terrace.tenant', '7', true);
--> set_config text
--> 7
SHOW terrace.tenant;
--> terrace.tenant text
--> 7
SAVEPOINT s;
--> SAVEPOINT
SET LOCAL terrace.tenant = '8';
--> SET
SHOW terrace.tenant;
--> terrace.tenant text
--> 8
ROLLBACK TO s;
--> ROLLBACK
SHOW terrace.tenant;
--> terrace.tenant text
--> 7
COMMIT;
--> COMMIT
SHOW terrace.tenant;
--> terrace.tenant text
--> 42
SELECT set_config('terrace.tenant', '9', true);
--> set_config text
--> 9
SHOW terrace.tenant;
--> terrace.tenant text
--> 42
SELECT set_config('terrace.tenant', '10', false), 1 / (g - 1) FROM generate_series(1, 1) g;
--> ERROR 22012
SHOW terrace.tenant;
--> terrace.tenant text
--> 42
SELECT set_config('terrace.tenant', NULL, false);
--> set_config text
--> ""
SHOW terrace.tenant;
--> terrace.tenant text
--> ""
SELECT set_config(NULL, 'x', false);
--> ERROR 22004
SELECT set_config('nonsense', 'x', false);
--> ERROR 42704
SELECT set_config('statement_timeout', 'soon', false);
--> ERROR 22023
SELECT set_config('Statement_Timeout', '120000', NULL);
--> set_config text
--> 2min
SELECT set_config('app.a', 'one', false), current_setting('app.a');
--> set_config text | current_setting text
--> one | one
SELECT count(set_config('app.n', g::text, false)) FROM generate_series(1, 3) g;
--> count int8
--> 3
SHOW app.n;
--> app.n text
--> 3
SELECT set_config('search_path', 'a, b', false);
--> set_config text
--> a, b
SHOW search_path;
--> search_path text
--> a, b
DISCARD ALL;
--> DISCARD ALL
SHOW search_path;
--> search_path text
--> "\"$user\", public"
SHOW app.a;
--> app.a text
--> ""
BEGIN;
--> BEGIN
DISCARD ALL;
--> ERROR 25001
ROLLBACK;
--> ROLLBACK
DISCARD PLANS;
--> DISCARD PLANS
DEALLOCATE missing;
--> ERROR 26000
DEALLOCATE PREPARE ALL;
--> DEALLOCATE ALL
