-- Groups that are set aside by partition: as partials, as they come, and by a dictionary's codes.
CREATE TABLE hits (id int, page text, guest bigint, spent numeric);
--> CREATE TABLE
INSERT INTO hits SELECT i, CASE WHEN i % 1001 > 0 THEN 'https://example.com/' || i / 5 END, i % 30011 * 98765432101, i % 7 / 4.0 FROM generate_series(1, 84000) i;
--> INSERT 0 84000
INSERT INTO hits SELECT i, 'https://example.com/' || (i / 5 - 9000), i % 45007 * 98765432101, i % 3 FROM generate_series(84001, 168000) i;
--> INSERT 0 84000
SELECT count(*), count(page), sum(n * n), sum(total * n), min(page), max(last) FROM (SELECT page, count(*) n, sum(spent) total, max(id) last FROM hits GROUP BY page) g;
--> count int8 | count int8 | sum numeric | sum numeric | min text | max int4
--> 24602 | 24601 | 1295676 | 1128235.00000000000000000000 | https://example.com/0 | 168000
SELECT count(*), sum(n * n), sum(length(least) * n), max(least), min(most), sum(pages) FROM
  (SELECT guest, count(*) n, min(page) least, max(page) most, count(DISTINCT page) pages FROM hits WHERE id % 4 = 0 GROUP BY guest) g;
--> count int8 | sum numeric | sum numeric | max text | min text | sum numeric
--> 36005 | 53990 | 1034272 | https://example.com/9999 | https://example.com/0 | 41980
SELECT id % 3, count(DISTINCT page), count(DISTINCT guest), min(page), max(page) FROM hits GROUP BY 1;
--> ?column? int4 | count int8 | count int8 | min text | max text
--> 0 | 24599 | 35993 | https://example.com/0 | https://example.com/9999
--> 1 | 24597 | 35993 | https://example.com/0 | https://example.com/9999
--> 2 | 24597 | 35993 | https://example.com/0 | https://example.com/9999
