CREATE TABLE tick (at timestamptz PRIMARY KEY);
--> CREATE TABLE
INSERT INTO tick VALUES ('2024-03-10 06:59:59+00'), ('2024-03-10 07:00+00'), ('2024-03-09 17:00+00'),
  ('2024-11-03 05:30+00'), ('2024-11-03 06:30+00'), ('2025-01-01 02:00+00');
--> INSERT 0 6
SHOW TimeZone;
--> TimeZone text
--> UTC
SELECT at, date_trunc('day', at), at::date, extract(hour FROM at) FROM tick WHERE at >= '2024-03-10 03:00';
--> at timestamptz | date_trunc timestamptz | at date | extract numeric
--> 2024-03-10 06:59:59+00 | 2024-03-10 00:00:00+00 | 2024-03-10 | 6
--> 2024-03-10 07:00:00+00 | 2024-03-10 00:00:00+00 | 2024-03-10 | 7
--> 2024-11-03 05:30:00+00 | 2024-11-03 00:00:00+00 | 2024-11-03 | 5
--> 2024-11-03 06:30:00+00 | 2024-11-03 00:00:00+00 | 2024-11-03 | 6
--> 2025-01-01 02:00:00+00 | 2025-01-01 00:00:00+00 | 2025-01-01 | 2

-- The same text means something else in another zone.
SET TimeZone = 'America/New_York';
--> SET
SHOW timezone;
--> TimeZone text
--> America/New_York
SELECT at, date_trunc('day', at), at::date, extract(hour FROM at) FROM tick WHERE at >= '2024-03-10 03:00';
--> at timestamptz | date_trunc timestamptz | at date | extract numeric
--> 2024-03-10 03:00:00-04 | 2024-03-10 00:00:00-05 | 2024-03-10 | 3
--> 2024-11-03 01:30:00-04 | 2024-11-03 00:00:00-04 | 2024-11-03 | 1
--> 2024-11-03 01:30:00-05 | 2024-11-03 00:00:00-04 | 2024-11-03 | 1
--> 2024-12-31 21:00:00-05 | 2024-12-31 00:00:00-05 | 2024-12-31 | 21
SELECT at, at + interval '1 day', at + interval '24 hours', at::timestamp, date_trunc('hour', at), extract(timezone FROM at) FROM tick;
--> at timestamptz | ?column? timestamptz | ?column? timestamptz | at timestamp | date_trunc timestamptz | extract numeric
--> 2024-03-09 12:00:00-05 | 2024-03-10 12:00:00-04 | 2024-03-10 13:00:00-04 | 2024-03-09 12:00:00 | 2024-03-09 12:00:00-05 | -18000
--> 2024-03-10 01:59:59-05 | 2024-03-11 01:59:59-04 | 2024-03-11 02:59:59-04 | 2024-03-10 01:59:59 | 2024-03-10 01:00:00-05 | -18000
--> 2024-03-10 03:00:00-04 | 2024-03-11 03:00:00-04 | 2024-03-11 03:00:00-04 | 2024-03-10 03:00:00 | 2024-03-10 03:00:00-04 | -14400
--> 2024-11-03 01:30:00-04 | 2024-11-04 01:30:00-05 | 2024-11-04 00:30:00-05 | 2024-11-03 01:30:00 | 2024-11-03 01:00:00-04 | -14400
--> 2024-11-03 01:30:00-05 | 2024-11-04 01:30:00-05 | 2024-11-04 01:30:00-05 | 2024-11-03 01:30:00 | 2024-11-03 01:00:00-05 | -18000
--> 2024-12-31 21:00:00-05 | 2025-01-01 21:00:00-05 | 2025-01-01 21:00:00-05 | 2024-12-31 21:00:00 | 2024-12-31 21:00:00-05 | -18000
SELECT '2024-03-10 02:30'::timestamptz AS skipped, '2024-11-03 01:30'::timestamptz AS repeated, date '2024-07-01'::timestamptz;
--> skipped timestamptz | repeated timestamptz | timestamptz timestamptz
--> 2024-03-10 03:30:00-04 | 2024-11-03 01:30:00-05 | 2024-07-01 00:00:00-04
SELECT date_trunc('year', at), count(*) FROM tick GROUP BY 1;
--> date_trunc timestamptz | count int8
--> 2024-01-01 00:00:00-05 | 6
SELECT at FROM tick WHERE at::timestamp = '2024-11-03 01:30';
--> at timestamptz
--> 2024-11-03 01:30:00-04
--> 2024-11-03 01:30:00-05
SELECT at FROM tick WHERE at < date '2025-01-01' ORDER BY at DESC LIMIT 1;
--> at timestamptz
--> 2024-12-31 21:00:00-05
INSERT INTO tick VALUES ('2024-07-04 12:00');
--> INSERT 0 1
COPY (SELECT at FROM tick ORDER BY at) TO STDOUT;
--> 2024-03-09 12:00:00-05
--> 2024-03-10 01:59:59-05
--> 2024-03-10 03:00:00-04
--> 2024-07-04 12:00:00-04
--> 2024-11-03 01:30:00-04
--> 2024-11-03 01:30:00-05
--> 2024-12-31 21:00:00-05
--> COPY 7

SET TIME ZONE 'Asia/Kathmandu';
--> SET
SELECT at, date_trunc('hour', at), date_trunc('month', at) FROM tick;
--> at timestamptz | date_trunc timestamptz | date_trunc timestamptz
--> 2024-03-09 22:45:00+05:45 | 2024-03-09 22:00:00+05:45 | 2024-03-01 00:00:00+05:45
--> 2024-03-10 12:44:59+05:45 | 2024-03-10 12:00:00+05:45 | 2024-03-01 00:00:00+05:45
--> 2024-03-10 12:45:00+05:45 | 2024-03-10 12:00:00+05:45 | 2024-03-01 00:00:00+05:45
--> 2024-07-04 21:45:00+05:45 | 2024-07-04 21:00:00+05:45 | 2024-07-01 00:00:00+05:45
--> 2024-11-03 11:15:00+05:45 | 2024-11-03 11:00:00+05:45 | 2024-11-01 00:00:00+05:45
--> 2024-11-03 12:15:00+05:45 | 2024-11-03 12:00:00+05:45 | 2024-11-01 00:00:00+05:45
--> 2025-01-01 07:45:00+05:45 | 2025-01-01 07:00:00+05:45 | 2025-01-01 00:00:00+05:45
SELECT at AT TIME ZONE 'Europe/Paris', at::timestamp AT TIME ZONE 'UTC', date_trunc('day', at, 'Australia/Sydney') FROM tick;
--> timezone timestamp | timezone timestamptz | date_trunc timestamptz
--> 2024-03-09 18:00:00 | 2024-03-10 04:30:00+05:45 | 2024-03-09 18:45:00+05:45
--> 2024-03-10 07:59:59 | 2024-03-10 18:29:59+05:45 | 2024-03-09 18:45:00+05:45
--> 2024-03-10 08:00:00 | 2024-03-10 18:30:00+05:45 | 2024-03-09 18:45:00+05:45
--> 2024-07-04 18:00:00 | 2024-07-05 03:30:00+05:45 | 2024-07-04 19:45:00+05:45
--> 2024-11-03 06:30:00 | 2024-11-03 17:00:00+05:45 | 2024-11-02 18:45:00+05:45
--> 2024-11-03 07:30:00 | 2024-11-03 18:00:00+05:45 | 2024-11-02 18:45:00+05:45
--> 2025-01-01 03:00:00 | 2025-01-01 13:30:00+05:45 | 2024-12-31 18:45:00+05:45
SET TIME ZONE -7;
--> SET
SELECT min(at) FROM tick;
--> min timestamptz
--> 2024-03-09 10:00:00-07
SET TimeZone = 'Nowhere/Land';
--> ERROR 22023
RESET TimeZone;
--> RESET
SELECT min(at) FROM tick;
--> min timestamptz
--> 2024-03-09 17:00:00+00
