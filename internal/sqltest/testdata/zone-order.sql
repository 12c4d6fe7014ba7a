-- Here clocks fell back from 00:01 to 23:01, so a later instant can have an earlier day.
CREATE TABLE tick (at timestamptz PRIMARY KEY);
--> CREATE TABLE
INSERT INTO tick SELECT timestamptz '2006-10-29 02:00:30+00' + g * interval '30 minutes' FROM generate_series(0, 3) g;
--> INSERT 0 4
SELECT date_trunc('day', at) AS day, at FROM tick ORDER BY 1, 2;
--> day timestamptz | at timestamptz
--> 2006-10-29 00:00:00+00 | 2006-10-29 02:00:30+00
--> 2006-10-29 00:00:00+00 | 2006-10-29 02:30:30+00
--> 2006-10-29 00:00:00+00 | 2006-10-29 03:00:30+00
--> 2006-10-29 00:00:00+00 | 2006-10-29 03:30:30+00
SET TimeZone = 'America/St_Johns';
--> SET
SELECT date_trunc('day', at) AS day, at FROM tick ORDER BY 1, 2;
--> day timestamptz | at timestamptz
--> 2006-10-28 00:00:00-02:30 | 2006-10-28 23:30:30-02:30
--> 2006-10-28 00:00:00-02:30 | 2006-10-28 23:30:30-03:30
--> 2006-10-29 00:00:00-03:30 | 2006-10-29 00:00:30-02:30
--> 2006-10-29 00:00:00-03:30 | 2006-10-29 00:00:30-03:30
SELECT date_trunc('day', at) AS day, count(*) FROM tick GROUP BY 1 ORDER BY 1;
--> day timestamptz | count int8
--> 2006-10-28 00:00:00-02:30 | 2
--> 2006-10-29 00:00:00-03:30 | 2
-- A cast reads this word as the start of the transaction.
SELECT 'now'::text::timestamptz = now() AS same;
--> same bool
--> t
SELECT timestamptz 'now' = now() AS same;
--> same bool
--> t
