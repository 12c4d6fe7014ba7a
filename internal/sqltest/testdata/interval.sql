SELECT interval '1 year 2 months 3 days 04:05:06.789', interval '0', interval '-1 day +2 hours', interval '1.5 months', interval '100 hours', interval '2 weeks ago';
--> interval interval | interval interval | interval interval | interval interval | interval interval | interval interval
--> 1 year 2 mons 3 days 04:05:06.789 | 00:00:00 | -1 days +02:00:00 | 1 mon 15 days | 100:00:00 | -14 days
SELECT interval '3' month, interval '1' year, interval '90' day, interval '1-2', interval '3 4:05', interval 'P1Y2M3DT4H5M6S', interval '1 microsecond', '10'::interval;
--> interval interval | interval interval | interval interval | interval interval | interval interval | interval interval | interval interval | interval interval
--> 3 mons | 1 year | 90 days | 1 year 2 mons | 3 days 04:05:00 | 1 year 2 mons 3 days 04:05:06 | 00:00:00.000001 | 00:00:10
SELECT interval '1 day 2:03:04' hour, interval '1.23456 seconds' second(2), interval '1-6' year to month;
--> interval interval | interval interval | interval interval
--> 1 day 02:00:00 | 00:00:01.23 | 1 year 6 mons
SELECT interval 'a while';
--> ERROR 22007
SELECT interval '2147483648 days';
--> ERROR 22015

CREATE TABLE span (id int PRIMARY KEY, i interval);
--> CREATE TABLE
INSERT INTO span VALUES (1, '1 month'), (2, '30 days'), (3, '720 hours'), (4, NULL), (5, '-1 day 1 second'), (6, '1 year 00:00:00.5'), (7, '0');
--> INSERT 0 7
SELECT * FROM span ORDER BY i, id;
--> id int4 | i interval
--> 5 | -1 days +00:00:01
--> 7 | 00:00:00
--> 1 | 1 mon
--> 2 | 30 days
--> 3 | 720:00:00
--> 6 | 1 year 00:00:00.5
--> 4 | NULL
SELECT id, -i, i + interval '1 day', i - i, i * 2, 1.5 * i, i / 7, i::text FROM span;
--> id int4 | ?column? interval | ?column? interval | ?column? interval | ?column? interval | ?column? interval | ?column? interval | i text
--> 1 | -1 mons | 1 mon 1 day | 00:00:00 | 2 mons | 1 mon 15 days | 4 days 06:51:25.6896 | 1 mon
--> 2 | -30 days | 31 days | 00:00:00 | 60 days | 45 days | 4 days 06:51:25.714286 | 30 days
--> 3 | -720:00:00 | 1 day 720:00:00 | 00:00:00 | 1440:00:00 | 1080:00:00 | 102:51:25.714286 | 720:00:00
--> 4 | NULL | NULL | NULL | NULL | NULL | NULL | NULL
--> 5 | 1 day -00:00:01 | 00:00:01 | 00:00:00 | -2 days +00:00:02 | -1 days -11:59:58.5 | -03:25:42.714286 | -1 days +00:00:01
--> 6 | -1 years -00:00:00.5 | 1 year 1 day 00:00:00.5 | 00:00:00 | 2 years 00:00:01 | 1 year 6 mons 00:00:00.75 | 1 mon 21 days 10:17:08.605829 | 1 year 00:00:00.5
--> 7 | 00:00:00 | 1 day | 00:00:00 | 00:00:00 | 00:00:00 | 00:00:00 | 00:00:00
SELECT id, date '2024-01-31' + i, timestamp '2024-03-31 12:00' - i, i + timestamptz '2024-02-01' FROM span;
--> id int4 | ?column? timestamp | ?column? timestamp | ?column? timestamptz
--> 1 | 2024-02-29 00:00:00 | 2024-02-29 12:00:00 | 2024-03-01 00:00:00+00
--> 2 | 2024-03-01 00:00:00 | 2024-03-01 12:00:00 | 2024-03-02 00:00:00+00
--> 3 | 2024-03-01 00:00:00 | 2024-03-01 12:00:00 | 2024-03-02 00:00:00+00
--> 4 | NULL | NULL | NULL
--> 5 | 2024-01-30 00:00:01 | 2024-04-01 11:59:59 | 2024-01-31 00:00:01+00
--> 6 | 2025-01-31 00:00:00.5 | 2023-03-31 11:59:59.5 | 2025-02-01 00:00:00.5+00
--> 7 | 2024-01-31 00:00:00 | 2024-03-31 12:00:00 | 2024-02-01 00:00:00+00
SELECT id, extract(epoch FROM i), extract(year FROM i), extract(month FROM i), extract(day FROM i), extract(hour FROM i), extract(second FROM i), date_trunc('day', i) FROM span;
--> id int4 | extract numeric | extract numeric | extract numeric | extract numeric | extract numeric | extract numeric | date_trunc interval
--> 1 | 2592000.000000 | 0 | 1 | 0 | 0 | 0.000000 | 1 mon
--> 2 | 2592000.000000 | 0 | 0 | 30 | 0 | 0.000000 | 30 days
--> 3 | 2592000.000000 | 0 | 0 | 0 | 720 | 0.000000 | 00:00:00
--> 4 | NULL | NULL | NULL | NULL | NULL | NULL | NULL
--> 5 | -86399.000000 | 0 | 0 | -1 | 0 | 1.000000 | -1 days
--> 6 | 31557600.500000 | 1 | 0 | 0 | 0 | 0.500000 | 1 year
--> 7 | 0.000000 | 0 | 0 | 0 | 0 | 0.000000 | 00:00:00
SELECT sum(i), avg(i), min(i), max(i), count(DISTINCT i) FROM span;
--> sum interval | avg interval | min interval | max interval | count int8
--> 1 year 1 mon 29 days 720:00:01.5 | 2 mons 9 days 140:00:00.25 | -1 days +00:00:01 | 1 year 00:00:00.5 | 4
SELECT i / 0 FROM span;
--> ERROR 22012
SELECT i * 1e20 FROM span;
--> ERROR 22008
SELECT i + 1 FROM span;
--> ERROR 42883

-- A month, 30 days and 720 hours are equal, so they group and join as one.
SELECT id FROM span WHERE i = '1 month';
--> id int4
--> 1
--> 2
--> 3
SELECT id FROM span WHERE i > '29 days 23:59:59';
--> id int4
--> 1
--> 2
--> 3
--> 6
SELECT count(*), min(id) FROM span GROUP BY i;
--> count int8 | min int4
--> 1 | 4
--> 1 | 5
--> 1 | 6
--> 1 | 7
--> 3 | 1
SELECT a.id, b.id FROM span a JOIN span b ON a.i = b.i AND a.id < b.id;
--> id int4 | id int4
--> 1 | 2
--> 1 | 3
--> 2 | 3
CREATE TABLE keyed (i interval PRIMARY KEY);
--> CREATE TABLE
INSERT INTO keyed VALUES ('1 day');
--> INSERT 0 1
INSERT INTO keyed VALUES ('24 hours');
--> ERROR 23505
