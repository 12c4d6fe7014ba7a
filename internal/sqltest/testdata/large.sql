-- Tables of many vectors and morsels, whose values change width along the way.
CREATE TABLE fact (id int PRIMARY KEY, tenant int NOT NULL, dim int, wide bigint, price numeric(14, 2), ratio float8, tag text, label text, at timestamptz)
  /*terrace*/ WITH (sort_key = 'tenant, at');
--> CREATE TABLE
INSERT INTO fact SELECT g, g % 7 * (g % 3), nullif(g * 31 % 5003, 17), g::bigint * g * g * (1 - g % 2 * 2), CASE WHEN g % 11 <> 0 THEN g * 37 % 100000 / 100.0 END, g % 64 / 8.0,
  CASE WHEN g % 13 <> 0 THEN 'tag ' || g % 9 END, substring(md5((g % 60000)::text), 1, 6 + g % 20), timestamptz '2024-01-01' + g * interval '97 seconds'
  FROM generate_series(1, 200000) g;
--> INSERT 0 200000
CREATE TABLE dim (id int PRIMARY KEY, name text, band smallint);
--> CREATE TABLE
INSERT INTO dim SELECT g, 'dimension number ' || g, nullif(g % 10, 0) FROM generate_series(1, 6000) g WHERE g % 4 <> 0;
--> INSERT 0 4500
INSERT INTO fact SELECT id, tenant + 1, dim, -wide, price + 1000000, ratio, 'changed', label, at - interval '3 days' FROM fact WHERE id % 41 = 0
  ON CONFLICT (id) DO UPDATE SET tenant = excluded.tenant, wide = excluded.wide, price = excluded.price, tag = excluded.tag, at = excluded.at;
--> INSERT 0 4878

-- Scans and filters.
SELECT count(*), count(dim), sum(id), sum(wide), avg(wide), sum(price), avg(price), sum(ratio), min(label), max(label), min(at), max(at), min(wide), max(wide) FROM fact;
--> count int8 | count int8 | sum int8 | sum numeric | avg numeric | sum numeric | avg numeric | sum float8 | min text | max text | min timestamptz | max timestamptz | min int8 | max int8
--> 200000 | 199960 | 20000100000 | -4002189953200238 | -20010949766.00119000 | 4525905273.03 | 24892.366986013563 | 787500 | 00003e3b9e53366 | fffffe98d0963d270 | 2023-12-29 01:06:17+00 | 2024-08-12 12:53:20+00 | -7999880000599999 | 8000000000000000
SELECT * FROM fact WHERE id IN (1, 2048, 2049, 65536, 123000, 200000, 200001);
--> id int4 | tenant int4 | dim int4 | wide int8 | price numeric | ratio float8 | tag text | label text | at timestamptz
--> 1 | 1 | 31 | -1 | 0.37 | 0.125 | tag 1 | c4ca423 | 2024-01-01 00:01:37+00
--> 123000 | 1 | 714 | -1860867000000000 | 1000510.00 | 7 | changed | e93028 | 2024-05-15 02:10:00+00
--> 200000 | 6 | 1283 | 8000000000000000 | 0.00 | 0 | tag 2 | d9798c | 2024-08-12 12:53:20+00
--> 2048 | 8 | 3452 | 8589934592 | 757.76 | 0 | tag 5 | 051928341be67d | 2024-01-03 07:10:56+00
--> 2049 | 0 | 3483 | -8602523649 | 758.13 | 0.125 | tag 6 | 06b1338ba02add2 | 2024-01-03 07:12:33+00
--> 65536 | 2 | 398 | 281474976710656 | 248.32 | 0 | tag 7 | 1134ac57b5b1d38b7d70c1 | 2024-03-14 13:49:52+00
SELECT * FROM fact WHERE id = 4100;
--> id int4 | tenant int4 | dim int4 | wide int8 | price numeric | ratio float8 | tag text | label text | at timestamptz
--> 4100 | 11 | 2025 | -68921000000 | 1000517.00 | 0.5 | changed | a3ec6d | 2024-01-02 14:28:20+00
SELECT * FROM fact WHERE id % 97 = 0;
--> id int4 | tenant int4 | dim int4 | wide int8 | price numeric | ratio float8 | tag text | label text | at timestamptz
--> 100007 | 10 | 3360 | -1000210014700343 | 2.59 | 4.875 | tag 8 | 2cfdb14e053ad | 2024-04-22 06:37:59+00
--> 100104 | 0 | 1364 | 1003123245924864 | 38.48 | 1 | tag 6 | 99cc8493c2 | 2024-04-22 09:14:48+00
--> 100201 | 3 | 4371 | -1006042128420601 | 74.37 | 5.125 | tag 4 | 1faacc3 | 2024-04-22 11:51:37+00
--> ... 2061 rows, digest 4d82100f8251e033
SELECT count(*), sum(price) FROM fact WHERE tenant = 4 AND at >= '2024-03-01' AND at < '2024-06-15 12:00';
--> count int8 | sum numeric
--> 8925 | 104064703.13
SELECT count(*), sum(price) FROM fact WHERE tenant IN (0, 5, 13) AND at > '2024-08-01';
--> count int8 | sum numeric
--> 4801 | 26271152.66
SELECT count(*), sum(id) FROM fact WHERE tenant BETWEEN 2 AND 6 AND dim < 100 AND price > 500.5 AND ratio <> 1;
--> count int8 | sum int8
--> 689 | 69664155
SELECT count(*), sum(id) FROM fact WHERE tag = 'tag 3' OR tag IS NULL;
--> count int8 | sum int8
--> 35021 | 3502011642
SELECT count(*), sum(id) FROM fact WHERE tag NOT IN ('tag 1', 'changed') AND label LIKE '%a%b%' AND label >= 'c';
--> count int8 | sum int8
--> 9267 | 919830716
SELECT count(*), sum(id) FROM fact WHERE wide > 1000000000000 AND dim > id % 5000;
--> count int8 | sum int8
--> 47542 | 4953500105
SELECT count(*) FROM fact WHERE dim IS NULL;
--> count int8
--> 40
SELECT count(*) FROM fact WHERE tag = 'absent' OR tenant = 99;
--> count int8
--> 0
SELECT sum(price * price * (1 - price / 1000000)::numeric(10, 4)), sum(wide::numeric * wide), sum(CASE WHEN tag < 'tag 4' THEN price ELSE 0 END) FROM fact;
--> sum numeric | sum numeric | sum numeric
--> -2178432932911.49271468 | 1828603428731428571427238095238100000 | 4473609798.77
SELECT sum(id * 10738) FROM fact;
--> ERROR 22003

-- Few groups and many.
SELECT tenant, count(*), sum(price), avg(dim), min(tag), max(at), count(DISTINCT dim) FROM fact GROUP BY tenant;
--> tenant int4 | count int8 | sum numeric | avg numeric | min text | max timestamptz | count int8
--> 0 | 83624 | 37978024.07 | 2500.9631255382260071 | tag 0 | 2024-08-12 12:48:29+00 | 5002
--> 1 | 11382 | 1906198938.86 | 2503.3460456942003515 | changed | 2024-08-12 12:27:28+00 | 4990
--> 10 | 9292 | 4223789.98 | 2502.0304628632938644 | tag 2 | 2024-08-12 12:33:56+00 | 4990
--> 11 | 232 | 211102269.09 | 2450.9913793103448276 | changed | 2024-08-09 00:40:59+00 | 232
--> 12 | 9290 | 4229187.54 | 2499.3575581395348837 | tag 2 | 2024-08-12 12:24:14+00 | 4991
--> 13 | 233 | 211103015.92 | 2588.3776824034334764 | changed | 2024-08-09 07:18:41+00 | 233
--> 2 | 18815 | 219559312.81 | 2499.4329381744723832 | changed | 2024-08-12 12:51:43+00 | 5002
--> 3 | 9757 | 427433267.17 | 2503.2469502819067145 | changed | 2024-08-12 12:42:01+00 | 4990
--> 4 | 18816 | 218554595.85 | 2501.2667446310865405 | changed | 2024-08-12 12:32:19+00 | 5002
--> 5 | 9754 | 426434837.43 | 2499.9065832649712879 | changed | 2024-08-12 12:22:37+00 | 4991
--> 6 | 18816 | 220552000.62 | 2503.6333723155432703 | changed | 2024-08-12 12:53:20+00 | 5002
--> 7 | 465 | 423209109.76 | 2412.9612903225806452 | changed | 2024-08-09 10:37:32+00 | 465
--> 8 | 9292 | 4224309.91 | 2500.2611410118406889 | tag 2 | 2024-08-12 12:43:38+00 | 4990
--> 9 | 232 | 211102614.02 | 2545.1379310344827586 | changed | 2024-08-08 18:03:17+00 | 232
SELECT tag, tenant, count(*), sum(wide) FROM fact GROUP BY tag, tenant;
--> tag text | tenant int4 | count int8 | sum numeric
--> NULL | 0 | 6432 | 271581255781082
--> NULL | 1 | 714 | 7991141298494445
--> NULL | 10 | 716 | 7687281899737375
--> ... 65 rows, digest 984ddf3cd69ace16
SELECT dim, count(*), sum(price), max(label) FROM fact GROUP BY dim;
--> dim int4 | count int8 | sum numeric | max text
--> 0 | 39 | 18692.54 | fddb942f42512c34c05c65876
--> 1 | 40 | 17960.50 | f2501c
--> 10 | 40 | 1018485.02 | ff25757778a6765222ae5f
--> ... 5003 rows, digest c6e666cddec5fd53
SELECT date_trunc('day', at), sum(price) FROM fact WHERE tenant = 0 GROUP BY 1 ORDER BY 1;
--> date_trunc timestamptz | sum numeric
--> 2024-01-01 00:00:00+00 | 55580.29
--> 2024-01-02 00:00:00+00 | 167557.46
--> 2024-01-03 00:00:00+00 | 278543.77
--> ... 225 rows, digest ba8cc72577bedd01
SELECT count(*), sum(n * n), max(s) FROM (SELECT label, count(*) AS n, sum(price) AS s FROM fact GROUP BY label) g;
--> count int8 | sum numeric | max numeric
--> 59999 | 680018 | 1002797.80
SELECT count(*), sum(n) FROM (SELECT wide, price, ratio, count(*) AS n FROM fact GROUP BY wide, price, ratio) g;
--> count int8 | sum numeric
--> 200000 | 200000
SELECT count(DISTINCT label), count(DISTINCT price), sum(DISTINCT dim), count(DISTINCT tag), count(DISTINCT at) FROM fact;
--> count int8 | count int8 | sum int8 | count int8 | count int8
--> 59999 | 103991 | 12512486 | 10 | 200000
SELECT DISTINCT tag, ratio FROM fact;
--> tag text | ratio float8
--> NULL | 0
--> NULL | 0.125
--> NULL | 0.25
--> ... 704 rows, digest d924010e52294ab7

-- Order.
SELECT id FROM fact ORDER BY label DESC, id;
--> id int4
--> 40691
--> 100691
--> 160691
--> ... 200000 rows, digest d8b26e314f8012f7
SELECT id, price FROM fact WHERE tenant < 3 AND id % 5 = 0 ORDER BY price DESC NULLS LAST, tag NULLS FIRST, wide;
--> id int4 | price numeric
--> 162155 | 1000997.35
--> 191880 | 1000995.60
--> 89175 | 1000994.75
--> ... 22763 rows, digest 58b24915ce4df8a6
SELECT id FROM fact WHERE tenant = 6 ORDER BY at, id;
--> id int4
--> 82
--> 943
--> 1804
--> ... 18816 rows, digest 362a26f06528c061
SELECT id, at FROM fact WHERE tenant = 3 AND tag = 'changed' ORDER BY at DESC LIMIT 5 OFFSET 100;
--> id int4 | at timestamptz
--> 156907 | 2024-06-22 03:46:19+00
--> 156374 | 2024-06-21 13:24:38+00
--> 156046 | 2024-06-21 04:34:22+00
--> 155513 | 2024-06-20 14:12:41+00
--> 155185 | 2024-06-20 05:22:25+00
SELECT id, label FROM fact ORDER BY price, label, id LIMIT 5;
--> id int4 | label text
--> 100000 | 7c77f0
--> 200000 | d9798c
--> 72973 | 4fbd11aeadd719c8cf9
--> 172973 | b30573f4e4a5aba621d
--> 45946 | 0115afca115b
SELECT id FROM fact ORDER BY dim DESC, id LIMIT 5000 OFFSET 3000;
--> id int4
--> 12263
--> 17266
--> 22269
--> ... 5000 rows, digest ef2bcc12c357fc18
SELECT id FROM fact ORDER BY id OFFSET 199997;
--> id int4
--> 199998
--> 199999
--> 200000
SELECT count(*) FROM (SELECT id FROM fact LIMIT 70001 OFFSET 130000) s;
--> count int8
--> 70000

-- Joins.
SELECT d.band, count(*), sum(f.price), min(d.name) FROM fact f JOIN dim d ON d.id = f.dim GROUP BY d.band;
--> band int2 | count int8 | sum numeric | min text
--> 1 | 20028 | 452111136.42 | dimension number 1
--> 2 | 10034 | 226554417.85 | dimension number 1002
--> 3 | 19989 | 453084547.22 | dimension number 1003
--> 4 | 9994 | 226540326.09 | dimension number 1014
--> 5 | 19988 | 453085692.05 | dimension number 1005
--> 6 | 9994 | 226548652.75 | dimension number 1006
--> 7 | 19948 | 451063823.06 | dimension number 1007
--> 8 | 9994 | 224519541.08 | dimension number 1018
--> 9 | 19988 | 452091627.39 | dimension number 1009
--> NULL | 9994 | 225561833.63 | dimension number 10
SELECT count(*), count(f.id), count(d.id), sum(f.id + d.id) FROM fact f FULL JOIN dim d ON d.id = f.dim AND d.band > f.tenant;
--> count int8 | count int8 | count int8 | sum int8
--> 200999 | 200000 | 97104 | 9849909237
SELECT count(*), count(f.id), sum(length(d.name)) FROM dim d LEFT JOIN fact f ON d.id = f.dim AND f.tenant = 12;
--> count int8 | count int8 | sum int8
--> 7724 | 6966 | 160654
SELECT count(*), sum(a.id::bigint * b.tenant) FROM fact a JOIN fact b ON a.label = b.label;
--> count int8 | sum numeric
--> 680018 | 205665772628
SELECT count(*), sum(b.price) FROM fact a JOIN fact b ON a.wide = b.wide AND a.tag = b.tag;
--> count int8 | sum numeric
--> 184991 | 4519085350.29
SELECT count(*), sum(f.id) FROM dim d JOIN fact f ON f.tenant = d.band WHERE d.id < 20;
--> count int8 | sum int8
--> 128919 | 12891971391
SELECT count(*), sum(a.id - b.id) FROM dim a JOIN dim b ON a.id < b.id AND a.band > b.band WHERE a.id % 50 = 1;
--> count int8 | sum int8
--> 0 | NULL
SELECT count(*) FROM fact WHERE dim IN (SELECT id FROM dim WHERE band = 3);
--> count int8
--> 19989
SELECT count(*) FROM fact WHERE dim NOT IN (SELECT id FROM dim);
--> count int8
--> 50009
SELECT count(*) FROM dim d WHERE NOT EXISTS (SELECT 1 FROM fact f WHERE f.dim = d.id AND f.tag = 'changed');
--> count int8
--> 841
SELECT count(*) FROM fact a WHERE EXISTS (SELECT 1 FROM fact b WHERE b.label = a.label AND b.tenant <> a.tenant);
--> count int8
--> 138863
SELECT count(*), sum(id) FROM fact f WHERE id < 3000 AND price > (SELECT avg(d.id) / 10 FROM dim d WHERE d.id = f.dim);
--> count int8 | sum int8
--> 1422 | 2369820

-- Set operations and shared subplans.
SELECT count(*) FROM (SELECT label FROM fact UNION SELECT name FROM dim) u;
--> count int8
--> 64499
SELECT count(*), sum(dim) FROM (SELECT dim FROM fact EXCEPT ALL SELECT id FROM dim) u;
--> count int8 | sum int8
--> 196249 | 490740437
SELECT count(*), sum(dim) FROM (SELECT dim FROM fact WHERE tenant = 0 INTERSECT ALL SELECT dim FROM fact WHERE tenant > 0) u;
--> count int8 | sum int8
--> 83624 | 209100525
WITH c AS (SELECT dim, sum(price) AS s FROM fact GROUP BY dim) SELECT count(*), sum(a.s - b.s) FROM c a JOIN c b ON a.dim = b.dim + 1 WHERE a.s > (SELECT avg(s) FROM c);
--> count int8 | sum numeric
--> 4433 | 175016826.76
