-- What is known of whole blocks: their sums, their order, and keys that fit a byte.
CREATE TABLE visits (site int, id int, at timestamptz, kind text, hour int, guest bigint, paid numeric(10, 2), PRIMARY KEY (site, id))
  /*terrace*/ WITH (sort_key = 'site, at');
--> CREATE TABLE
INSERT INTO visits SELECT CASE WHEN i % 10 < 8 THEN 1 ELSE i % 10 END, i, CASE WHEN i % 997 > 0 THEN '2025-03-20'::timestamptz + i * interval '97 s' END,
  CASE WHEN i < 9000 OR i % 50 > 0 THEN (ARRAY['buy', 'look', 'leave', 'a rather long search'])[1 + i * 7 % 11 % 4] END, i * 13 % 24 - 3,
  CASE WHEN i % 31 > 0 THEN i * 7919 % 1500 - 700 END, CASE WHEN i < 5000 OR i % 13 > 0 THEN i % 1000 / 8.0 - 20 END FROM generate_series(1, 14000) i;
--> INSERT 0 14000
SELECT count(*), sum(paid), min(paid), max(paid), sum(hour), avg(guest), max(at) FROM visits;
--> count int8 | sum numeric | min numeric | max numeric | sum int8 | avg numeric | max timestamptz
--> 14000 | 564665.36 | -20.00 | 104.88 | 118992 | 49.2572145545796738 | 2025-04-04 17:13:20+00
DELETE FROM visits WHERE id BETWEEN 3000 AND 3010;
--> DELETE 11
SELECT count(*), sum(paid), min(paid), max(id), sum(hour), min(at) FROM visits WHERE site = 1 AND at >= '2025-03-20 05:00';
--> count int8 | sum numeric | min numeric | max int4 | sum int8 | min timestamptz
--> 11031 | 450770.47 | -20.00 | 14000 | 93818 | 2025-03-20 05:00:42+00
SELECT date_trunc('day', at), count(*), sum(paid), sum(hour), min(id), count(DISTINCT guest) FROM visits WHERE site = 1 GROUP BY 1 ORDER BY 1;
--> date_trunc timestamptz | count int8 | sum numeric | sum int8 | min int4 | count int8
--> 2025-03-20 00:00:00+00 | 712 | 25343.89 | 6054 | 1 | 689
--> 2025-03-21 00:00:00+00 | 712 | 26401.89 | 6054 | 891 | 688
--> 2025-03-22 00:00:00+00 | 712 | 27584.89 | 6054 | 1782 | 689
--> 2025-03-23 00:00:00+00 | 702 | 28892.78 | 5999 | 2673 | 681
--> 2025-03-24 00:00:00+00 | 713 | 30068.02 | 6064 | 3563 | 690
--> 2025-03-25 00:00:00+00 | 712 | 31099.25 | 6063 | 4454 | 689
--> 2025-03-26 00:00:00+00 | 712 | 29795.05 | 6063 | 5345 | 689
--> 2025-03-27 00:00:00+00 | 712 | 31042.80 | 6048 | 6236 | 690
--> 2025-03-28 00:00:00+00 | 712 | 31971.58 | 6048 | 7126 | 688
--> 2025-03-29 00:00:00+00 | 713 | 24896.50 | 6054 | 8017 | 689
--> 2025-03-30 00:00:00+00 | 711 | 24064.79 | 6046 | 8910 | 688
--> 2025-03-31 00:00:00+00 | 711 | 25095.55 | 6053 | 9800 | 689
--> 2025-04-01 00:00:00+00 | 711 | 26418.30 | 6060 | 10690 | 688
--> 2025-04-02 00:00:00+00 | 712 | 27457.55 | 6054 | 11580 | 689
--> 2025-04-03 00:00:00+00 | 711 | 28721.93 | 6028 | 12471 | 689
--> 2025-04-04 00:00:00+00 | 512 | 30665.31 | 4336 | 13361 | 495
--> NULL | 11 | 1024.90 | 47 | 997 | 11
SELECT sum(n * n), count(*) FROM (SELECT date_trunc('hour', at), sum(id) n FROM visits WHERE site = 1 AND at > '2025-03-21' GROUP BY 1) hours;
--> sum numeric | count int8
--> 21653989593078 | 354
SET TIME ZONE 'Europe/Berlin';
--> SET
SELECT date_trunc('day', at), count(*), sum(paid) FROM visits WHERE site = 1 AND at < '2025-04-02' GROUP BY 1 ORDER BY 1;
--> date_trunc timestamptz | count int8 | sum numeric
--> 2025-03-20 00:00:00+01 | 683 | 22764.32
--> 2025-03-21 00:00:00+01 | 712 | 26796.01
--> 2025-03-22 00:00:00+01 | 712 | 27979.02
--> 2025-03-23 00:00:00+01 | 702 | 29291.53
--> 2025-03-24 00:00:00+01 | 713 | 30462.14
--> 2025-03-25 00:00:00+01 | 712 | 31557.14
--> 2025-03-26 00:00:00+01 | 711 | 30140.92
--> 2025-03-27 00:00:00+01 | 712 | 31424.56
--> 2025-03-28 00:00:00+01 | 711 | 30619.76
--> 2025-03-29 00:00:00+01 | 713 | 23420.55
--> 2025-03-30 00:00:00+01 | 682 | 22566.85
--> 2025-03-31 00:00:00+02 | 712 | 25978.68
--> 2025-04-01 00:00:00+02 | 712 | 27097.80
SELECT date_trunc('week', at), date_trunc('month', at), count(*), sum(paid) FROM visits WHERE site = 1 GROUP BY 1, 2;
--> date_trunc timestamptz | date_trunc timestamptz | count int8 | sum numeric
--> 2025-03-17 00:00:00+01 | 2025-03-01 00:00:00+01 | 2809 | 106830.88
--> 2025-03-24 00:00:00+01 | 2025-03-01 00:00:00+01 | 4954 | 200191.92
--> 2025-03-31 00:00:00+02 | 2025-03-01 00:00:00+01 | 712 | 25978.68
--> 2025-03-31 00:00:00+02 | 2025-04-01 00:00:00+02 | 2705 | 116518.60
--> NULL | NULL | 11 | 1024.90
RESET TIME ZONE;
--> RESET
SELECT kind, count(*), count(paid), sum(paid), max(guest), count(DISTINCT guest), count(DISTINCT hour) FROM visits GROUP BY kind;
--> kind text | count int8 | count int8 | sum numeric | max int8 | count int8 | count int8
--> NULL | 101 | 93 | 3702.50 | 750 | 30 | 12
--> a rather long search | 2525 | 2399 | 102162.22 | 799 | 1479 | 24
--> buy | 3786 | 3600 | 153048.21 | 799 | 1499 | 24
--> leave | 3789 | 3603 | 152786.65 | 799 | 1500 | 24
--> look | 3788 | 3602 | 153178.93 | 799 | 1499 | 24
SELECT sum(n * hour), sum(total), sum(length(kind) * n), count(*) FROM (SELECT kind, hour, count(*) n, sum(paid) total FROM visits GROUP BY kind, hour) g;
--> sum numeric | sum numeric | sum numeric | count int8
--> 118910 | 564878.51 | 95955 | 108
SELECT site, count(CASE WHEN at >= '2025-03-27' THEN 1 END), sum(CASE WHEN at >= '2025-03-27' THEN paid ELSE 0 END), sum(CASE WHEN hour > 50 THEN paid ELSE 0 END),
  sum(CASE WHEN kind = 'buy' THEN paid ELSE 0.12345 END), sum(CASE WHEN id % 2 = 0 THEN guest ELSE 5000000000 END), max(CASE WHEN hour = 0 THEN kind ELSE 'a constant that is long' END),
  sum(CASE WHEN hour > 0 THEN paid ELSE 1e40 END), count(CASE WHEN kind < 'c' THEN guest END) FROM visits GROUP BY site;
--> site int4 | count int8 | sum numeric | sum numeric | sum numeric | sum numeric | max text | sum numeric | count int8
--> 1 | 6205 | 250334.31 | 0 | 122359.77960 | 27980000267472 | look | 18650000000000000000000000000000000000375358.70 | 4876
--> 8 | 776 | 31623.50 | 0 | 15856.67210 | 64508 | a constant that is long | 2330000000000000000000000000000000000047809.25 | 615
--> 9 | 776 | 31763.04 | 0 | 16091.31865 | 6995000000000 | look | 2330000000000000000000000000000000000047510.29 | 616
-- Values that grow, that leap after many have been seen, and groups with none.
SELECT site, count(DISTINCT id), count(DISTINCT -id), count(DISTINCT CASE WHEN site < 9 THEN guest END) FROM visits GROUP BY site;
--> site int4 | count int8 | count int8 | count int8
--> 1 | 11191 | 11191 | 1200
--> 8 | 1399 | 1399 | 150
--> 9 | 1399 | 1399 | 0
SELECT kind, count(DISTINCT CASE WHEN site = 9 THEN guest * 1000000000000 WHEN kind <> 'buy' THEN guest END), sum(paid) FROM visits GROUP BY kind;
--> kind text | count int8 | sum numeric
--> NULL | 0 | 3702.50
--> a rather long search | 1479 | 102162.22
--> buy | 150 | 153048.21
--> leave | 1500 | 152786.65
--> look | 1499 | 153178.93
SELECT count(DISTINCT guest + 9223372036854774000), count(DISTINCT guest - 9223372036854775108), count(DISTINCT at), sum(DISTINCT guest), count(DISTINCT guest) FROM visits;
--> count int8 | count int8 | count int8 | sum numeric | count int8
--> 1500 | 1500 | 13975 | 74250 | 1500
SELECT count(*), sum(n), max(n) FROM (SELECT id / 3, count(DISTINCT hour) n FROM visits GROUP BY 1) g;
--> count int8 | sum numeric | max int8
--> 4664 | 13989 | 3
SELECT count(DISTINCT guest) FROM visits WHERE site = 5;
--> count int8
--> 0
CREATE TABLE hours (hour int PRIMARY KEY, shift text);
--> CREATE TABLE
INSERT INTO hours SELECT h, (ARRAY['early', 'late', 'night'])[1 + (h + 3) / 8] FROM generate_series(-3, 19) h;
--> INSERT 0 23
SELECT shift, count(*), sum(paid) FROM visits LEFT JOIN hours USING (hour) GROUP BY shift;
--> shift text | count int8 | sum numeric
--> NULL | 583 | 23527.01
--> early | 4663 | 188188.53
--> late | 4663 | 188109.29
--> night | 4080 | 165053.68
SELECT shift, count(*), sum(paid) FROM visits JOIN hours ON hours.hour = guest WHERE shift <> 'late' GROUP BY shift;
--> shift text | count int8 | sum numeric
--> early | 74 | 3114.51
--> night | 66 | 2504.13
SELECT count(*), sum(hour) FROM visits WHERE site = 1 AND at < '2025-03-30' AND hour >= -3 AND guest >= -700;
--> count int8 | sum int8
--> 6882 | 58518
SELECT count(*), sum(hour) FROM visits WHERE site = 1 AND hour BETWEEN -3 AND 19;
--> count int8 | sum int8
--> 10725 | 85805
SELECT count(*), count(at) FROM visits WHERE site IN (1, 9) AND id > 0;
--> count int8 | count int8
--> 12590 | 12578
-- A set-returning function of a dictionary's entries.
CREATE TABLE notes (id int, tags text[], line text, doc jsonb);
--> CREATE TABLE
INSERT INTO notes SELECT i, CASE WHEN i % 9 > 0 THEN (ARRAY['red', NULL, 'a tag that is rather long', 'blue'])[i % 3 + 1:i % 5] END, repeat('a,bb,', i % 4 * 400),
  CASE WHEN i % 2 = 0 THEN jsonb_build_object('k' || i % 3, i % 7) ELSE '[]' END FROM generate_series(1, 40) i;
--> INSERT 0 40
SELECT tag, count(*), sum(id) FROM notes, unnest(tags) tag GROUP BY tag;
--> tag text | count int8 | sum int8
--> NULL | 13 | 275
--> a tag that is rather long | 14 | 309
--> blue | 7 | 163
--> red | 7 | 138
SELECT word, count(*), sum(id) FROM notes, string_to_table(line, ',') word GROUP BY word;
--> word text | count int8 | sum int8
--> "" | 30 | 600
--> a | 24000 | 488000
--> bb | 24000 | 488000
SELECT key, value, sum(id) FROM (SELECT * FROM notes WHERE id % 2 = 0) n, jsonb_each(doc) GROUP BY 1, 2 HAVING sum(id) > 30;
--> key text | value jsonb | sum int8
--> k0 | 1 | 36
--> k1 | 5 | 40
--> k1 | 6 | 34
--> k2 | 3 | 38
--> k2 | 4 | 32
SELECT key FROM notes, jsonb_each(doc);
--> ERROR 22023
SELECT count(*) FROM notes, regexp_split_to_table(line, NULL);
--> count int8
--> 0
-- A block's bounds are wider than those of the rows that pass, and later blocks have values on either side.
SELECT kind, count(DISTINCT CASE WHEN id % 2 = 0 THEN id * 40 ELSE -id END), count(DISTINCT id) FROM visits WHERE id % 2048 < 300 AND site = 1 GROUP BY kind;
--> kind text | count int8 | count int8
--> NULL | 12 | 12
--> a rather long search | 305 | 305
--> buy | 454 | 454
--> leave | 456 | 456
--> look | 452 | 452
-- Texts that are built a batch at a time: repeated values, NULLs between them, and more than a strip holds.
SELECT count(DISTINCT at::date::text || ':' || paid::text), min(paid::text || kind), max(guest::text || at::text), sum(length((id / 7)::text)), sum(length(repeat(kind, 20) || hour::text)) FROM visits;
--> count int8 | min text | max text | sum int8 | sum int8
--> 13284 | -0.13a rather long search | 992025-04-03 01:22:17+00 | 48200 | 1941090
-- One common key makes a table worth verifying.
SELECT count(*), sum(a.id - b.id) FROM (SELECT id, CASE WHEN id % 100 = 0 THEN 'the one common key' ELSE 'a rare key, ' || id END k FROM visits) a
  JOIN (SELECT id, CASE WHEN id % 20 = 0 THEN 'the one common key' ELSE 'a rare key, ' || id - 1 END k FROM visits) b ON a.k = b.k AND a.id < b.id;
--> count int8 | sum int8
--> 61221 | -223648150
