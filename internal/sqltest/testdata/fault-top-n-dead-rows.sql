-- Guards against deleted or replaced rows being counted towards LIMIT and OFFSET.
CREATE TABLE bid (id integer PRIMARY KEY, cents integer NOT NULL);
--> CREATE TABLE
INSERT INTO bid VALUES (1, 10), (2, 20), (3, 30), (4, 40);
--> INSERT 0 4
CHECKPOINT;
--> CHECKPOINT
INSERT INTO bid VALUES (5, 50), (6, 60), (7, 70), (8, 80);
--> INSERT 0 4
CHECKPOINT;
--> CHECKPOINT
INSERT INTO bid VALUES (9, 90), (10, 100), (11, 110), (12, 120);
--> INSERT 0 4
CHECKPOINT;
--> CHECKPOINT
DELETE FROM bid WHERE id IN (1, 2, 3, 12);
--> DELETE 4
INSERT INTO bid VALUES (11, 1), (10, 2) ON CONFLICT (id) DO UPDATE SET cents = excluded.cents;
--> INSERT 0 2
SELECT 'fresh first' AS step, id AS id FROM bid ORDER BY id LIMIT 3;
--> step text | id int4
--> fresh first | 4
--> fresh first | 5
--> fresh first | 6
SELECT 'fresh best' AS step, id AS id, cents AS cents FROM bid ORDER BY cents DESC, id LIMIT 3;
--> step text | id int4 | cents int4
--> fresh best | 9 | 90
--> fresh best | 8 | 80
--> fresh best | 7 | 70
CHECKPOINT;
--> CHECKPOINT
SELECT 'flushed page' AS step, id AS id FROM bid ORDER BY id LIMIT 2 OFFSET 4;
--> step text | id int4
--> flushed page | 8
--> flushed page | 9
SELECT 'flushed last' AS step, id AS id, cents AS cents FROM bid ORDER BY id DESC LIMIT 3;
--> step text | id int4 | cents int4
--> flushed last | 11 | 1
--> flushed last | 10 | 2
--> flushed last | 9 | 90
SELECT 'flushed best' AS step, id AS id, cents AS cents FROM bid ORDER BY cents DESC, id LIMIT 2 OFFSET 1;
--> step text | id int4 | cents int4
--> flushed best | 8 | 80
--> flushed best | 7 | 70
VACUUM;
--> VACUUM
SELECT 'compacted tail' AS step, id AS id, cents AS cents FROM bid ORDER BY cents DESC, id OFFSET 5;
--> step text | id int4 | cents int4
--> compacted tail | 4 | 40
--> compacted tail | 10 | 2
--> compacted tail | 11 | 1

-- The same with more rows than a vector holds.
DROP TABLE bid;
--> DROP TABLE
CREATE TABLE bid (id integer PRIMARY KEY, cents integer NOT NULL) /*terrace*/ WITH (sort_key = 'cents');
--> CREATE TABLE
INSERT INTO bid SELECT g, g * 10 FROM generate_series(1, 5000) g;
--> INSERT 0 5000
CHECKPOINT;
--> CHECKPOINT
INSERT INTO bid SELECT g, g * 10 FROM generate_series(5001, 10000) g;
--> INSERT 0 5000
CHECKPOINT;
--> CHECKPOINT
INSERT INTO bid SELECT id, 50001 + id FROM bid WHERE id <= 2500 OR id > 7500 ON CONFLICT (id) DO UPDATE SET cents = excluded.cents;
--> INSERT 0 5000
SELECT * FROM bid ORDER BY cents, id LIMIT 3;
--> id int4 | cents int4
--> 2501 | 25010
--> 2502 | 25020
--> 2503 | 25030
SELECT * FROM bid ORDER BY cents DESC, id LIMIT 3 OFFSET 1;
--> id int4 | cents int4
--> 7499 | 74990
--> 7498 | 74980
--> 7497 | 74970
SELECT * FROM bid ORDER BY cents LIMIT 3;
--> id int4 | cents int4
--> 2501 | 25010
--> 2502 | 25020
--> 2503 | 25030
SELECT * FROM bid ORDER BY cents DESC LIMIT 3;
--> id int4 | cents int4
--> 7500 | 75000
--> 7499 | 74990
--> 7498 | 74980
SELECT * FROM bid ORDER BY id DESC LIMIT 3 OFFSET 2499;
--> id int4 | cents int4
--> 7501 | 57502
--> 7500 | 75000
--> 7499 | 74990
SELECT count(*) FROM (SELECT id FROM bid OFFSET 9990) s;
--> count int8
--> 10
DELETE FROM bid WHERE id < 5000 OR id > 9000;
--> DELETE 5999
SELECT * FROM bid ORDER BY cents LIMIT 3;
--> id int4 | cents int4
--> 5000 | 50000
--> 5001 | 50010
--> 5002 | 50020
SELECT * FROM bid ORDER BY id DESC LIMIT 3;
--> id int4 | cents int4
--> 9000 | 59001
--> 8999 | 59000
--> 8998 | 58999
VACUUM;
--> VACUUM
SELECT * FROM bid ORDER BY cents, id OFFSET 3998;
--> id int4 | cents int4
--> 7498 | 74980
--> 7499 | 74990
--> 7500 | 75000
