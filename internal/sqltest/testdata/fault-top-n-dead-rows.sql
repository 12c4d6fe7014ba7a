-- Guards against replaced rows being counted towards LIMIT and OFFSET.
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
VACUUM;
--> VACUUM
SELECT * FROM bid ORDER BY cents, id OFFSET 9997;
--> id int4 | cents int4
--> 7498 | 74980
--> 7499 | 74990
--> 7500 | 75000
