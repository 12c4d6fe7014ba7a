SHOW statement_timeout;
--> statement_timeout text
--> 0
SET statement_timeout = '2min';
--> SET
SHOW statement_timeout;
--> statement_timeout text
--> 2min
SET statement_timeout TO 90000;
--> SET
SHOW statement_timeout;
--> statement_timeout text
--> 90s
SET statement_timeout = 'soon';
--> ERROR 22023
SET statement_timeout = -1;
--> ERROR 22023
SET statement_timeout TO DEFAULT;
--> SET
SHOW statement_timeout;
--> statement_timeout text
--> 0
SET no_such_setting = 1;
--> ERROR 42704
SHOW no_such_setting;
--> ERROR 42704
SET application_name = 'dashboard';
--> SET
SELECT current_setting('application_name');
--> current_setting text
--> dashboard
SET application_name = 'report';
--> SET
SELECT current_setting('application_name');
--> current_setting text
--> report
SHOW client_encoding;
--> client_encoding text
--> UTF8
SHOW standard_conforming_strings;
--> standard_conforming_strings text
--> on
SHOW DateStyle;
--> DateStyle text
--> ISO, MDY
SET server_version = '1';
--> ERROR 55P02

-- A statement that runs out of time leaves the connection usable.
SET statement_timeout = 500;
--> SET
SELECT count(*) FROM generate_series(1, 100000) a, generate_series(1, 100000) b WHERE md5((a + b)::text) = '';
--> ERROR 57014
RESET statement_timeout;
--> RESET
SELECT 1;
--> ?column? int4
--> 1
