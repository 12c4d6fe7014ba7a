SELECT date '2024-02-29', '1999-12-31'::date, '0001-01-01'::date, '0044-03-15 BC'::date, '20240229'::date, 'Jan 8, 1999'::date, 'epoch'::date, 'infinity'::date;
--> date date | date date | date date | date date | date date | date date | date date | date date
--> 2024-02-29 | 1999-12-31 | 0001-01-01 | 0044-03-15 BC | 2024-02-29 | 1999-01-08 | 1970-01-01 | infinity
SELECT timestamp '2024-02-29 13:14:15.123456', '2024-02-29T13:14'::timestamp, '2024-02-29'::timestamp, '1969-12-31 23:59:59.5'::timestamp, '-infinity'::timestamp;
--> timestamp timestamp | timestamp timestamp | timestamp timestamp | timestamp timestamp | timestamp timestamp
--> 2024-02-29 13:14:15.123456 | 2024-02-29 13:14:00 | 2024-02-29 00:00:00 | 1969-12-31 23:59:59.5 | -infinity
SELECT '2024-01-01 24:00:00'::timestamp, '2024-01-01 00:00:00.9999996'::timestamp, '2024-01-01 10:00+05'::timestamp, '2024-01-01 10:00:00.567'::timestamp(1);
--> timestamp timestamp | timestamp timestamp | timestamp timestamp | timestamp timestamp
--> 2024-01-02 00:00:00 | 2024-01-01 00:00:01 | 2024-01-01 10:00:00 | 2024-01-01 10:00:00.6
SELECT timestamptz '2024-06-01 12:00+02', '2024-06-01T12:00:00Z'::timestamptz, '2024-06-01 12:00-03:30'::timestamptz, '2024-06-01 12:00 America/New_York'::timestamp with time zone;
--> timestamptz timestamptz | timestamptz timestamptz | timestamptz timestamptz | timestamptz timestamptz
--> 2024-06-01 10:00:00+00 | 2024-06-01 12:00:00+00 | 2024-06-01 15:30:00+00 | 2024-06-01 16:00:00+00
SELECT '2023-02-29'::date;
--> ERROR 22008
SELECT '2024-13-01'::date;
--> ERROR 22008
SELECT 'soon'::date;
--> ERROR 22007
SELECT '2024-01-01 25:00'::timestamp;
--> ERROR 22008
SELECT '294277-01-01'::timestamp;
--> ERROR 22008
SELECT '2024-01-01 00:00 Nowhere/Land'::timestamptz;
--> ERROR 22023

CREATE TABLE e (id int PRIMARY KEY, d date, ts timestamp, tz timestamptz);
--> CREATE TABLE
INSERT INTO e VALUES (1, '2024-01-31', '2024-01-31 23:59:59.999999', '2024-01-31 23:59:59.999999+00'),
  (2, '2024-02-29', '2024-02-29 00:00', '2024-02-29 00:00+00'), (3, NULL, NULL, NULL),
  (4, '1999-12-31', '1999-12-31 12:30:45.5', '1999-12-31 12:30:45.5-08'), (5, '1900-03-01', '1900-03-01 01:02:03', '1900-03-01 01:02:03+00'),
  (6, '2021-01-03', '2021-01-03 06:00', '2021-01-03 06:00+09');
--> INSERT 0 6
SELECT * FROM e ORDER BY tz DESC;
--> id int4 | d date | ts timestamp | tz timestamptz
--> 3 | NULL | NULL | NULL
--> 2 | 2024-02-29 | 2024-02-29 00:00:00 | 2024-02-29 00:00:00+00
--> 1 | 2024-01-31 | 2024-01-31 23:59:59.999999 | 2024-01-31 23:59:59.999999+00
--> 6 | 2021-01-03 | 2021-01-03 06:00:00 | 2021-01-02 21:00:00+00
--> 4 | 1999-12-31 | 1999-12-31 12:30:45.5 | 1999-12-31 20:30:45.5+00
--> 5 | 1900-03-01 | 1900-03-01 01:02:03 | 1900-03-01 01:02:03+00
SELECT id, d + 1, d - 366, 7 + d, d - date '2000-01-01', d + interval '1 month', d - interval '1 year' FROM e;
--> id int4 | ?column? date | ?column? date | ?column? date | ?column? int4 | ?column? timestamp | ?column? timestamp
--> 1 | 2024-02-01 | 2023-01-30 | 2024-02-07 | 8796 | 2024-02-29 00:00:00 | 2023-01-31 00:00:00
--> 2 | 2024-03-01 | 2023-02-28 | 2024-03-07 | 8825 | 2024-03-29 00:00:00 | 2023-02-28 00:00:00
--> 3 | NULL | NULL | NULL | NULL | NULL | NULL
--> 4 | 2000-01-01 | 1998-12-30 | 2000-01-07 | -1 | 2000-01-31 00:00:00 | 1998-12-31 00:00:00
--> 5 | 1900-03-02 | 1899-02-28 | 1900-03-08 | -36465 | 1900-04-01 00:00:00 | 1899-03-01 00:00:00
--> 6 | 2021-01-04 | 2020-01-03 | 2021-01-10 | 7673 | 2021-02-03 00:00:00 | 2020-01-03 00:00:00
SELECT id, ts + interval '1 month 1 day 1 second', ts - interval '90' day, tz - interval '36 hours', ts - timestamp '2000-01-01', tz - ts FROM e;
--> id int4 | ?column? timestamp | ?column? timestamp | ?column? timestamptz | ?column? interval | ?column? interval
--> 1 | 2024-03-02 00:00:00.999999 | 2023-11-02 23:59:59.999999 | 2024-01-30 11:59:59.999999+00 | 8796 days 23:59:59.999999 | 00:00:00
--> 2 | 2024-03-30 00:00:01 | 2023-12-01 00:00:00 | 2024-02-27 12:00:00+00 | 8825 days | 00:00:00
--> 3 | NULL | NULL | NULL | NULL | NULL
--> 4 | 2000-02-01 12:30:46.5 | 1999-10-02 12:30:45.5 | 1999-12-30 08:30:45.5+00 | -11:29:14.5 | 08:00:00
--> 5 | 1900-04-02 01:02:04 | 1899-12-01 01:02:03 | 1900-02-27 13:02:03+00 | -36464 days -22:57:57 | 00:00:00
--> 6 | 2021-02-04 06:00:01 | 2020-10-05 06:00:00 | 2021-01-01 09:00:00+00 | 7673 days 06:00:00 | -09:00:00
SELECT id, d::timestamp, d::timestamptz, ts::date, tz::date, ts::timestamptz, tz::timestamp, tz::text FROM e;
--> id int4 | d timestamp | d timestamptz | ts date | tz date | ts timestamptz | tz timestamp | tz text
--> 1 | 2024-01-31 00:00:00 | 2024-01-31 00:00:00+00 | 2024-01-31 | 2024-01-31 | 2024-01-31 23:59:59.999999+00 | 2024-01-31 23:59:59.999999 | 2024-01-31 23:59:59.999999+00
--> 2 | 2024-02-29 00:00:00 | 2024-02-29 00:00:00+00 | 2024-02-29 | 2024-02-29 | 2024-02-29 00:00:00+00 | 2024-02-29 00:00:00 | 2024-02-29 00:00:00+00
--> 3 | NULL | NULL | NULL | NULL | NULL | NULL | NULL
--> 4 | 1999-12-31 00:00:00 | 1999-12-31 00:00:00+00 | 1999-12-31 | 1999-12-31 | 1999-12-31 12:30:45.5+00 | 1999-12-31 20:30:45.5 | 1999-12-31 20:30:45.5+00
--> 5 | 1900-03-01 00:00:00 | 1900-03-01 00:00:00+00 | 1900-03-01 | 1900-03-01 | 1900-03-01 01:02:03+00 | 1900-03-01 01:02:03 | 1900-03-01 01:02:03+00
--> 6 | 2021-01-03 00:00:00 | 2021-01-03 00:00:00+00 | 2021-01-03 | 2021-01-02 | 2021-01-03 06:00:00+00 | 2021-01-02 21:00:00 | 2021-01-02 21:00:00+00
SELECT id, d = ts, d < ts, ts = tz, d <= tz FROM e;
--> id int4 | ?column? bool | ?column? bool | ?column? bool | ?column? bool
--> 1 | f | t | t | t
--> 2 | t | f | t | t
--> 3 | NULL | NULL | NULL | NULL
--> 4 | f | t | f | t
--> 5 | f | t | t | t
--> 6 | f | t | f | f
SELECT id FROM e WHERE d < timestamp '2024-02-29 00:00:01';
--> id int4
--> 1
--> 2
--> 4
--> 5
--> 6
SELECT id FROM e WHERE d = timestamp '2024-02-29 00:00:01';
--> id int4
SELECT id FROM e WHERE d >= timestamp '1999-12-31 00:00:01';
--> id int4
--> 1
--> 2
--> 6
SELECT id FROM e WHERE d < date '2024-01-29' + interval '1' month;
--> id int4
--> 1
--> 4
--> 5
--> 6
SELECT id FROM e WHERE ts <= date '2024-01-31';
--> id int4
--> 4
--> 5
--> 6
SELECT id FROM e WHERE tz >= '2024-01-01' AND tz < '2024-02-01';
--> id int4
--> 1
SELECT id FROM e WHERE tz < now() AND d < current_date;
--> id int4
--> 1
--> 2
--> 4
--> 5
--> 6
SELECT id FROM e WHERE date_trunc('month', ts) = '2024-01-01';
--> id int4
--> 1
SELECT id FROM e WHERE date_trunc('day', tz) > '2024-01-31 01:00';
--> id int4
--> 2
SELECT id FROM e WHERE extract(year FROM d) = 2024;
--> id int4
--> 1
--> 2
SELECT a.id, b.id FROM e a JOIN e b ON a.d = b.ts;
--> id int4 | id int4
--> 2 | 2
SELECT min(d), max(d), min(ts), max(ts), min(tz), max(tz) FROM e;
--> min date | max date | min timestamp | max timestamp | min timestamptz | max timestamptz
--> 1900-03-01 | 2024-02-29 | 1900-03-01 01:02:03 | 2024-02-29 00:00:00 | 1900-03-01 01:02:03+00 | 2024-02-29 00:00:00+00
SELECT d + d FROM e;
--> ERROR 42883
SELECT sum(d) FROM e;
--> ERROR 42883
SELECT d + 2147483647 FROM e;
--> ERROR 22008
SELECT ts + interval '300000 years' FROM e;
--> ERROR 22008

SELECT id, date_trunc('year', ts), date_trunc('quarter', ts), date_trunc('month', ts), date_trunc('week', ts), date_trunc('DAY', ts) FROM e;
--> id int4 | date_trunc timestamp | date_trunc timestamp | date_trunc timestamp | date_trunc timestamp | date_trunc timestamp
--> 1 | 2024-01-01 00:00:00 | 2024-01-01 00:00:00 | 2024-01-01 00:00:00 | 2024-01-29 00:00:00 | 2024-01-31 00:00:00
--> 2 | 2024-01-01 00:00:00 | 2024-01-01 00:00:00 | 2024-02-01 00:00:00 | 2024-02-26 00:00:00 | 2024-02-29 00:00:00
--> 3 | NULL | NULL | NULL | NULL | NULL
--> 4 | 1999-01-01 00:00:00 | 1999-10-01 00:00:00 | 1999-12-01 00:00:00 | 1999-12-27 00:00:00 | 1999-12-31 00:00:00
--> 5 | 1900-01-01 00:00:00 | 1900-01-01 00:00:00 | 1900-03-01 00:00:00 | 1900-02-26 00:00:00 | 1900-03-01 00:00:00
--> 6 | 2021-01-01 00:00:00 | 2021-01-01 00:00:00 | 2021-01-01 00:00:00 | 2020-12-28 00:00:00 | 2021-01-03 00:00:00
SELECT id, date_trunc('hour', tz), date_trunc('minute', tz), date_trunc('second', tz), date_trunc('milliseconds', tz), date_trunc('month', d) FROM e;
--> id int4 | date_trunc timestamptz | date_trunc timestamptz | date_trunc timestamptz | date_trunc timestamptz | date_trunc timestamptz
--> 1 | 2024-01-31 23:00:00+00 | 2024-01-31 23:59:00+00 | 2024-01-31 23:59:59+00 | 2024-01-31 23:59:59.999+00 | 2024-01-01 00:00:00+00
--> 2 | 2024-02-29 00:00:00+00 | 2024-02-29 00:00:00+00 | 2024-02-29 00:00:00+00 | 2024-02-29 00:00:00+00 | 2024-02-01 00:00:00+00
--> 3 | NULL | NULL | NULL | NULL | NULL
--> 4 | 1999-12-31 20:00:00+00 | 1999-12-31 20:30:00+00 | 1999-12-31 20:30:45+00 | 1999-12-31 20:30:45.5+00 | 1999-12-01 00:00:00+00
--> 5 | 1900-03-01 01:00:00+00 | 1900-03-01 01:02:00+00 | 1900-03-01 01:02:03+00 | 1900-03-01 01:02:03+00 | 1900-03-01 00:00:00+00
--> 6 | 2021-01-02 21:00:00+00 | 2021-01-02 21:00:00+00 | 2021-01-02 21:00:00+00 | 2021-01-02 21:00:00+00 | 2021-01-01 00:00:00+00
SELECT id, date_trunc('decade', ts), date_trunc('century', ts), date_trunc('millennium', ts) FROM e;
--> id int4 | date_trunc timestamp | date_trunc timestamp | date_trunc timestamp
--> 1 | 2020-01-01 00:00:00 | 2001-01-01 00:00:00 | 2001-01-01 00:00:00
--> 2 | 2020-01-01 00:00:00 | 2001-01-01 00:00:00 | 2001-01-01 00:00:00
--> 3 | NULL | NULL | NULL
--> 4 | 1990-01-01 00:00:00 | 1901-01-01 00:00:00 | 1001-01-01 00:00:00
--> 5 | 1900-01-01 00:00:00 | 1801-01-01 00:00:00 | 1001-01-01 00:00:00
--> 6 | 2020-01-01 00:00:00 | 2001-01-01 00:00:00 | 2001-01-01 00:00:00
SELECT u, date_trunc(u, timestamp '2024-08-17 10:11:12') FROM (VALUES ('day'), ('year'), (NULL)) v (u);
--> u text | date_trunc timestamp
--> NULL | NULL
--> day | 2024-08-17 00:00:00
--> year | 2024-01-01 00:00:00
SELECT date_trunc('fortnight', ts) FROM e;
--> ERROR 22023
SELECT id, extract(year FROM d), extract(quarter FROM d), extract(month FROM d), extract(day FROM d), extract(dow FROM d), extract(isodow FROM d),
  extract(doy FROM d), extract(week FROM d), extract(isoyear FROM d), extract(epoch FROM d), extract(century FROM d) FROM e;
--> id int4 | extract numeric | extract numeric | extract numeric | extract numeric | extract numeric | extract numeric | extract numeric | extract numeric | extract numeric | extract numeric | extract numeric
--> 1 | 2024 | 1 | 1 | 31 | 3 | 3 | 31 | 5 | 2024 | 1706659200 | 21
--> 2 | 2024 | 1 | 2 | 29 | 4 | 4 | 60 | 9 | 2024 | 1709164800 | 21
--> 3 | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL
--> 4 | 1999 | 4 | 12 | 31 | 5 | 5 | 365 | 52 | 1999 | 946598400 | 20
--> 5 | 1900 | 1 | 3 | 1 | 4 | 4 | 60 | 9 | 1900 | -2203891200 | 19
--> 6 | 2021 | 1 | 1 | 3 | 0 | 7 | 3 | 53 | 2020 | 1609632000 | 21
SELECT id, extract(hour FROM ts), extract(minute FROM ts), extract(second FROM ts), extract(milliseconds FROM ts), extract(microseconds FROM ts),
  extract(epoch FROM tz), date_part('second', ts), date_part('year', d) FROM e;
--> id int4 | extract numeric | extract numeric | extract numeric | extract numeric | extract numeric | extract numeric | date_part float8 | date_part float8
--> 1 | 23 | 59 | 59.999999 | 59999.999 | 59999999 | 1706745599.999999 | 59.999999 | 2024
--> 2 | 0 | 0 | 0.000000 | 0.000 | 0 | 1709164800.000000 | 0 | 2024
--> 3 | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL
--> 4 | 12 | 30 | 45.500000 | 45500.000 | 45500000 | 946672245.500000 | 45.5 | 1999
--> 5 | 1 | 2 | 3.000000 | 3000.000 | 3000000 | -2203887477.000000 | 3 | 1900
--> 6 | 6 | 0 | 0.000000 | 0.000 | 0 | 1609621200.000000 | 0 | 2021
SELECT extract(hour FROM d) FROM e;
--> ERROR 0A000
SELECT extract(fortnight FROM ts) FROM e;
--> ERROR 22023

-- The infinities.
INSERT INTO e VALUES (7, 'infinity', 'infinity', 'infinity'), (8, '-infinity', '-infinity', '-infinity');
--> INSERT 0 2
SELECT * FROM e ORDER BY d;
--> id int4 | d date | ts timestamp | tz timestamptz
--> 8 | -infinity | -infinity | -infinity
--> 5 | 1900-03-01 | 1900-03-01 01:02:03 | 1900-03-01 01:02:03+00
--> 4 | 1999-12-31 | 1999-12-31 12:30:45.5 | 1999-12-31 20:30:45.5+00
--> 6 | 2021-01-03 | 2021-01-03 06:00:00 | 2021-01-02 21:00:00+00
--> 1 | 2024-01-31 | 2024-01-31 23:59:59.999999 | 2024-01-31 23:59:59.999999+00
--> 2 | 2024-02-29 | 2024-02-29 00:00:00 | 2024-02-29 00:00:00+00
--> 7 | infinity | infinity | infinity
--> 3 | NULL | NULL | NULL
SELECT id, d + 1, ts + interval '1 day', d::timestamp, tz::date, date_trunc('day', ts), extract(year FROM ts), extract(month FROM d) FROM e WHERE id > 6;
--> id int4 | ?column? date | ?column? timestamp | d timestamp | tz date | date_trunc timestamp | extract numeric | extract numeric
--> 7 | infinity | infinity | infinity | infinity | infinity | Infinity | NULL
--> 8 | -infinity | -infinity | -infinity | -infinity | -infinity | -Infinity | NULL
SELECT id FROM e WHERE d > '3000-01-01' OR ts < '1000-01-01';
--> id int4
--> 7
--> 8
SELECT d - date '2000-01-01' FROM e;
--> ERROR 22008
