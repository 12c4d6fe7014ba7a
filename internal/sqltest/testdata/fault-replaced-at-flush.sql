-- Guards against a flush or compaction forgetting that an older file's row was replaced.
CREATE TABLE beacon (id integer PRIMARY KEY, pulse integer NOT NULL);
--> CREATE TABLE
INSERT INTO beacon SELECT g, 0 FROM generate_series(1, 9000) g;
--> INSERT 0 9000
CHECKPOINT;
--> CHECKPOINT
INSERT INTO beacon SELECT g, 1 FROM generate_series(2, 10000, 2) g ON CONFLICT (id) DO UPDATE SET pulse = excluded.pulse;
--> INSERT 0 5000
INSERT INTO beacon SELECT g, 2 FROM generate_series(4, 10000, 4) g ON CONFLICT (id) DO UPDATE SET pulse = excluded.pulse;
--> INSERT 0 2500
SELECT pulse, count(*), sum(id) FROM beacon GROUP BY pulse;
--> pulse int4 | count int8 | sum int8
--> 0 | 4500 | 20250000
--> 1 | 2500 | 12500000
--> 2 | 2500 | 12505000
CHECKPOINT;
--> CHECKPOINT
SELECT pulse, count(*), sum(id) FROM beacon GROUP BY pulse;
--> pulse int4 | count int8 | sum int8
--> 0 | 4500 | 20250000
--> 1 | 2500 | 12500000
--> 2 | 2500 | 12505000
INSERT INTO beacon SELECT g, 3 FROM generate_series(3, 10000, 3) g ON CONFLICT (id) DO UPDATE SET pulse = excluded.pulse;
--> INSERT 0 3333
CHECKPOINT;
--> CHECKPOINT
INSERT INTO beacon VALUES (12, 4) ON CONFLICT (id) DO UPDATE SET pulse = excluded.pulse;
--> INSERT 0 1
VACUUM;
--> VACUUM
SELECT pulse, count(*), sum(id) FROM beacon GROUP BY pulse;
--> pulse int4 | count int8 | sum int8
--> 0 | 3000 | 13500000
--> 1 | 1667 | 8336666
--> 2 | 1667 | 8336668
--> 3 | 3332 | 16668321
--> 4 | 1 | 12
VACUUM;
--> VACUUM
SELECT * FROM beacon WHERE id <= 12;
--> id int4 | pulse int4
--> 1 | 0
--> 10 | 1
--> 11 | 0
--> 12 | 4
--> 2 | 1
--> 3 | 3
--> 4 | 2
--> 5 | 0
--> 6 | 3
--> 7 | 0
--> 8 | 2
--> 9 | 3
INSERT INTO beacon VALUES (12, 5);
--> ERROR 23505
