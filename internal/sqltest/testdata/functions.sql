CREATE TABLE page (id int PRIMARY KEY, url text, code char(4), seen timestamptz, price numeric(8,2));
--> CREATE TABLE
INSERT INTO page VALUES (1, 'https://www.shop.example/cart?id=17', 'ab', '2024-03-10 06:59:59+00', 1234.5),
  (2, 'http://blog.example/2024/03', 'AB12', '2024-03-10 07:00:00+00', -0.07), (3, NULL, NULL, NULL, NULL),
  (4, '42', '', '2024-10-05 15:30:00+00', 0), (5, 'http://blog.example/2024/03', 'ab', '2018-11-04 03:00:00+00', 99999);
--> INSERT 0 5
SELECT id, url ~ '^https', url ~* 'BLOG', url !~ '\d$', code ~ ' $', regexp_replace(url, '^https?://(?:www\.)?([^/]+)/.*$', '\1') FROM page;
--> id int4 | ?column? bool | ?column? bool | ?column? bool | ?column? bool | regexp_replace text
--> 1 | t | f | f | t | shop.example
--> 2 | f | t | f | f | blog.example
--> 3 | NULL | NULL | NULL | NULL | NULL
--> 4 | f | f | f | t | 42
--> 5 | f | t | f | t | blog.example
SELECT id, url SIMILAR TO 'http(s)?://%/[0-9]+', url NOT SIMILAR TO '4!_' ESCAPE '!', substring(url SIMILAR '%//#"[a-z]+#".%' ESCAPE '#'),
  substring(url FROM '=(\d+)'), substring(url FROM '%/#"_{4}#"/%' FOR '#') FROM page;
--> id int4 | ?column? bool | ?column? bool | substring text | substring text | substring text
--> 1 | f | t | www | 17 | NULL
--> 2 | t | t | blog | NULL | 2024
--> 3 | NULL | NULL | NULL | NULL | NULL
--> 4 | f | t | NULL | NULL | NULL
--> 5 | t | t | blog | NULL | 2024
SELECT id, regexp_matches(url, '(\d)(\d)?', 'g') FROM page;
--> id int4 | regexp_matches _text
--> 1 | {1,7}
--> 2 | {0,3}
--> 2 | {2,0}
--> 2 | {2,4}
--> 4 | {4,2}
--> 5 | {0,3}
--> 5 | {2,0}
--> 5 | {2,4}
SELECT * FROM regexp_split_to_table('a, b ,c', '\s*,\s*') WITH ORDINALITY;
--> regexp_split_to_table text | ordinality int8
--> a | 1
--> b | 2
--> c | 3
SELECT (regexp_match('k=v', '(\w)=(\w)'))[2], regexp_replace('aaa', 'a', 'b', 'g'), regexp_replace('aaa', 'a', 'b', 2), 'pg_class'::name ~ '^pg_';
--> regexp_match text | regexp_replace text | regexp_replace text | ?column? bool
--> v | bbb | aba | t
SELECT id, url::int + 1 FROM page WHERE url ~ '^\d+$';
--> id int4 | ?column? int4
--> 4 | 43
SELECT id FROM page WHERE url ~ ANY (ARRAY['cart', '^4']);
--> id int4
--> 1
--> 4
SELECT 'a' ~ '(';
--> ERROR 2201B
SELECT 'a' SIMILAR TO 'a' ESCAPE 'xy';
--> ERROR 22025
/*terrace*/ SELECT 'a' ~ '(?b)a';
--> ERROR 0A000
/*terrace*/ SELECT to_ascii('a');
--> ERROR 0A000
SELECT id, format('%I = %L, %-6s|%s', coalesce(code::text, 'none'), url, price, ARRAY[id]), quote_nullable(seen), quote_literal(code), num_nonnulls(url, 1) FROM page;
--> id int4 | format text | quote_nullable text | quote_literal text | num_nonnulls int4
--> 1 | "ab = 'https://www.shop.example/cart?id=17', 1234.50|{1}" | '2024-03-10 06:59:59+00' | 'ab' | 2
--> 2 | "\"AB12\" = 'http://blog.example/2024/03', -0.07 |{2}" | '2024-03-10 07:00:00+00' | 'AB12' | 2
--> 3 | "\"none\" = NULL,       |{3}" | "NULL" | NULL | 1
--> 4 | "\"\" = '42', 0.00  |{4}" | '2024-10-05 15:30:00+00' | '' | 2
--> 5 | "ab = 'http://blog.example/2024/03', 99999.00|{5}" | '2018-11-04 03:00:00+00' | 'ab' | 2
SELECT format('plain'), format(NULL), quote_literal('a'), quote_literal(1.5), parse_ident('Public."T"');
--> format text | format text | quote_literal text | quote_literal text | parse_ident _text
--> plain | NULL | 'a' | '1.5' | {public,T}
SELECT normalize(E'a\u0308') = 'ä', length(normalize('ä', NFD)), 'ä' IS NORMALIZED, 'ä' IS NOT NFD NORMALIZED;
--> ?column? bool | length int4 | is_normalized bool | ?column? bool
--> t | 2 | t | t

SELECT id & 6, id | 8, id # 1, ~id, id << 33, id::int8 << 33, |/ 16, ||/ 8, gcd(id, 4), div(price, 7), width_bucket(price, 0, 2000, 4) FROM page;
--> ?column? int4 | ?column? int4 | ?column? int4 | ?column? int4 | ?column? int4 | ?column? int8 | ?column? float8 | ?column? float8 | gcd int4 | div numeric | width_bucket int4
--> 0 | 9 | 0 | -2 | 2 | 8589934592 | 4 | 2 | 1 | 176 | 3
--> 2 | 10 | 3 | -3 | 4 | 17179869184 | 4 | 2 | 2 | 0 | 0
--> 2 | 11 | 2 | -4 | 6 | 25769803776 | 4 | 2 | 1 | NULL | NULL
--> 4 | 12 | 5 | -5 | 8 | 34359738368 | 4 | 2 | 4 | 0 | 1
--> 4 | 13 | 4 | -6 | 10 | 42949672960 | 4 | 2 | 1 | 14285 | 5
SELECT sind(30), tand(45), acosd(0.5), degrees(pi()), log10(1000), factorial(20), to_hex(255), width_bucket(2.5, ARRAY[1, 2, 3]);
--> sind float8 | tand float8 | acosd float8 | degrees float8 | log10 float8 | factorial numeric | to_hex text | width_bucket int4
--> 0.5 | 1 | 60 | 180 | 3 | 2432902008176640000 | ff | 2
SELECT id, to_char(price, 'FM9,990.00'), to_char(price, '9999D9PR'), to_char(id, 'FM9th'), to_char(id::int2, 'RN') FROM page;
--> id int4 | to_char text | to_char text | to_char text | to_char text
--> 1 | 1,234.50 | " 1234.5 " | 1st | "              I"
--> 2 | -0.07 | "    <.1>" | 2nd | "             II"
--> 3 | NULL | NULL | 3rd | "            III"
--> 4 | 0.00 | "     .0 " | 4th | "             IV"
--> 5 | #,###.## | " ####.# " | 5th | "              V"
SELECT to_number('$1,234.50', 'L9,999.99');
--> to_number numeric
--> 1234.50
SELECT setseed(0.42);
--> setseed oid:2278
--> ""
SELECT v, random() FROM (SELECT setseed(0.42) AS v OFFSET 0) s, generate_series(1, 3);
--> v oid:2278 | random float8
--> "" | 0.3624706633115564
--> "" | 0.742944875302392
--> "" | 0.9366048963090146
SELECT v, random(1, 1000000) FROM (SELECT setseed(0.42) AS v OFFSET 0) s, generate_series(1, 3);
--> v oid:2278 | random int4
--> "" | 380079
--> "" | 779035
--> "" | 982102
SELECT v, random_normal(10, 2) FROM (SELECT setseed(0.42) AS v OFFSET 0) s, generate_series(1, 3);
--> v oid:2278 | random_normal float8
--> "" | 7.492834228015781
--> "" | 8.152814986844314
--> "" | 9.13289780490015
SELECT bool_and(r BETWEEN 0.5 AND 1.25 AND scale(r) = 2), bool_and(w BETWEEN 0 AND 1e50), max(w) > 1e49
  FROM (SELECT random(0.5, 1.25) AS r, random(0, 1e50) AS w FROM generate_series(1, 200)) s;
--> bool_and bool | bool_and bool | ?column? bool
--> t | t | t
SELECT random(2, 1);
--> ERROR 22023

SET TimeZone = 'America/New_York';
--> SET
SELECT id, to_char(seen, 'Dy FMDD Mon YYYY HH24:MI TZ OF'), to_char(seen::date, 'IYYY-"W"IW'), to_char(seen::time, 'HH:MI am'), seen AT LOCAL FROM page;
--> id int4 | to_char text | to_char text | to_char text | timezone timestamp
--> 1 | Sun 10 Mar 2024 01:59 EST -05 | 2024-W10 | 01:59 am | 2024-03-10 01:59:59
--> 2 | Sun 10 Mar 2024 03:00 EDT -04 | 2024-W10 | 03:00 am | 2024-03-10 03:00:00
--> 3 | NULL | NULL | NULL | NULL
--> 4 | Sat 5 Oct 2024 11:30 EDT -04 | 2024-W40 | 11:30 am | 2024-10-05 11:30:00
--> 5 | Sat 3 Nov 2018 23:00 EDT -04 | 2018-W44 | 11:00 pm | 2018-11-03 23:00:00
SET TimeZone = 'Australia/Lord_Howe';
--> SET
SELECT id, to_char(seen, 'YYYY-MM-DD HH24:MI TZ TZH:TZM'), age(seen, '2017-01-31'), date_trunc('day', seen) FROM page;
--> id int4 | to_char text | age interval | date_trunc timestamptz
--> 1 | 2024-03-10 17:59 +11 +11:00 | 7 years 1 mon 10 days 17:59:59 | 2024-03-10 00:00:00+11
--> 2 | 2024-03-10 18:00 +11 +11:00 | 7 years 1 mon 10 days 18:00:00 | 2024-03-10 00:00:00+11
--> 3 | NULL | NULL | NULL
--> 4 | 2024-10-06 02:30 +11 +11:00 | 7 years 8 mons 6 days 02:30:00 | 2024-10-06 00:00:00+10:30
--> 5 | 2018-11-04 14:00 +11 +11:00 | 1 year 9 mons 4 days 14:00:00 | 2018-11-04 00:00:00+11
SELECT to_timestamp('2024-10-06 02:15', 'YYYY-MM-DD HH24:MI'), to_timestamp('2024-04-07 01:45', 'YYYY-MM-DD HH24:MI'), make_timestamptz(2024, 10, 6, 2, 15, 0);
--> to_timestamp timestamptz | to_timestamp timestamptz | make_timestamptz timestamptz
--> 2024-10-06 02:45:00+11 | 2024-04-07 01:45:00+10:30 | 2024-10-06 02:45:00+11
SET TimeZone = 'America/Sao_Paulo';
--> SET
SELECT to_timestamp('04.11.2018', 'DD.MM.YYYY'), date_add('2018-11-03 00:30', '1 day'), date_subtract('2018-02-18 23:30', '1 day');
--> to_timestamp timestamptz | date_add timestamptz | date_subtract timestamptz
--> 2018-11-04 01:00:00-02 | 2018-11-04 01:30:00-02 | 2018-02-17 23:30:00-03
SET TimeZone = -7;
--> SET
SELECT to_char(timestamptz '2024-01-01', 'TZ');
--> to_char text
--> -07
SET TimeZone = 'ABC+3';
--> SET
SELECT to_char(timestamptz '2024-01-01', 'TZ');
--> to_char text
--> ABC
SET TimeZone = 'CET-1CEST,M3.5.0,M10.5.0/3';
--> SET
SELECT to_char(timestamptz '2024-01-01', 'TZ'), to_char(timestamptz '2024-07-01', 'TZ');
--> to_char text | to_char text
--> CET | CEST
RESET TimeZone;
--> RESET
SELECT id, (seen, interval '1 second') OVERLAPS (date '2024-03-01', timestamptz '2024-03-10 07:00+00') FROM page;
--> id int4 | overlaps bool
--> 1 | t
--> 2 | f
--> 3 | NULL
--> 4 | f
--> 5 | f
SELECT (date '2024-01-01', date '2024-02-01') OVERLAPS (date '2024-02-01', date '2024-03-01');
--> overlaps bool
--> f
SELECT (1, 2, 3) OVERLAPS (1, 2);
--> ERROR 42601
SELECT make_interval(days => 10, secs => 1.5), make_interval(), justify_interval('1 mon -1 hour'), age(current_date::timestamp), age(current_date);
--> make_interval interval | make_interval interval | justify_interval interval | age interval | age interval
--> 10 days 00:00:01.5 | 00:00:00 | 29 days 23:00:00 | 00:00:00 | 00:00:00
SELECT statement_timestamp() >= now(), timeofday()::timestamptz >= now();
--> ?column? bool | ?column? bool
--> t | t
CREATE VIEW recent AS SELECT id, url SIMILAR TO '%example%' AS known, seen AT LOCAL AS shown, url IS NFC NORMALIZED AS normal FROM page;
--> CREATE VIEW
SELECT * FROM recent;
--> id int4 | known bool | shown timestamp | normal bool
--> 1 | t | 2024-03-10 06:59:59 | t
--> 2 | t | 2024-03-10 07:00:00 | t
--> 3 | NULL | NULL | NULL
--> 4 | f | 2024-10-05 15:30:00 | t
--> 5 | t | 2018-11-04 03:00:00 | t

BEGIN;
--> BEGIN
COPY page (id, seen) FROM STDIN;
6	now
\.
--> COPY 1
SELECT seen = now(), statement_timestamp() > now() FROM page WHERE id = 6;
--> ?column? bool | ?column? bool
--> t | t
COMMIT;
--> COMMIT
