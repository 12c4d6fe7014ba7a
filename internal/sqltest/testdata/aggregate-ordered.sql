CREATE TABLE w (id int PRIMARY KEY, g int, word text, sep text, n numeric, f float8, span interval);
--> CREATE TABLE
SELECT string_agg(word, ','), array_agg(id), percentile_cont(0.5) WITHIN GROUP (ORDER BY f), mode() WITHIN GROUP (ORDER BY word), count(*), sum(id) FROM w;
--> string_agg text | array_agg _int4 | percentile_cont float8 | mode text | count int8 | sum int8
--> NULL | NULL | NULL | NULL | 0 | NULL
SELECT g, array_agg(id) FROM w GROUP BY g;
--> g int4 | array_agg _int4
SELECT rank(1) WITHIN GROUP (ORDER BY id), dense_rank(1) WITHIN GROUP (ORDER BY id), percent_rank(1) WITHIN GROUP (ORDER BY id), cume_dist(1) WITHIN GROUP (ORDER BY id) FROM w;
--> rank int8 | dense_rank int8 | percent_rank float8 | cume_dist float8
--> 1 | 1 | 0 | 1
INSERT INTO w VALUES (1, 1, 'pear', '+', 1.5, 4, '1 day'), (2, 1, 'a rather long apple', '-', 2.25, 1, '3 days'), (3, 1, NULL, '*', NULL, NULL, NULL),
  (4, 1, 'pear', NULL, 10, 'NaN', '1 mon'), (5, 2, '', ';', -1, -2.5, '-1 hour'), (6, 2, 'fig', ';', 7, 10, '5 hours'), (7, NULL, NULL, NULL, NULL, NULL, NULL);
--> INSERT 0 7
SELECT g, string_agg(word, ', ' ORDER BY id), string_agg(word, sep ORDER BY id DESC), string_agg(DISTINCT word, '/'), string_agg(word, NULL ORDER BY word) FROM w GROUP BY g;
--> g int4 | string_agg text | string_agg text | string_agg text | string_agg text
--> 1 | pear, a rather long apple, pear | pear-a rather long apple+pear | a rather long apple/pear | a rather long applepearpear
--> 2 | , fig | fig; | /fig | fig
--> NULL | NULL | NULL | NULL | NULL
SELECT g, array_agg(word ORDER BY word DESC, id), array_agg(DISTINCT word), array_agg(n ORDER BY n NULLS FIRST), array_agg(span ORDER BY id), array_agg(f ORDER BY f) FROM w GROUP BY g;
--> g int4 | array_agg _text | array_agg _text | array_agg _numeric | array_agg _interval | array_agg _float8
--> 1 | "{NULL,pear,pear,\"a rather long apple\"}" | "{\"a rather long apple\",pear,NULL}" | {NULL,1.5,2.25,10} | "{\"1 day\",\"3 days\",NULL,\"1 mon\"}" | {1,4,NaN,NULL}
--> 2 | "{fig,\"\"}" | "{\"\",fig}" | {-1,7} | {-01:00:00,05:00:00} | {-2.5,10}
--> NULL | {NULL} | {NULL} | {NULL} | {NULL} | {NULL}
SELECT array_agg(DISTINCT word ORDER BY word DESC), array_agg(word ORDER BY id) FILTER (WHERE id > 2), array_agg(id) FILTER (WHERE false), array_agg(1) FROM w;
--> array_agg _text | array_agg _text | array_agg _int4 | array_agg _int4
--> "{NULL,pear,fig,\"a rather long apple\",\"\"}" | "{NULL,pear,\"\",fig,NULL}" | NULL | {1,1,1,1,1,1,1}
SELECT g, array_agg(10 / (id - 1) ORDER BY id) FILTER (WHERE id > 1), count(*) FILTER (WHERE id > 1), count(DISTINCT word), avg(n), min(word), sum(DISTINCT g), stddev(id) FROM w GROUP BY g;
--> g int4 | array_agg _int4 | count int8 | count int8 | avg numeric | min text | sum int8 | stddev numeric
--> 1 | {10,5,3} | 3 | 2 | 4.5833333333333333 | a rather long apple | 1 | 1.2909944487358056
--> 2 | {2,2} | 2 | 2 | 3.0000000000000000 | "" | 2 | 0.70710678118654752440
--> NULL | {1} | 1 | 0 | NULL | NULL | NULL | NULL
SELECT string_agg(word::bytea, '\x00' ORDER BY id), string_agg(DISTINCT word, sep) FROM w;
--> string_agg bytea | string_agg text
--> \x70656172006120726174686572206c6f6e67206170706c6500706561720000666967 | -a rather long apple;fig+pearpear
SELECT array_agg(ARRAY[id, g] ORDER BY id), array_agg(DISTINCT ARRAY[g]), array_agg(ARRAY[[word]] ORDER BY id) FILTER (WHERE g = 2) FROM w;
--> array_agg _int4 | array_agg _int4 | array_agg _text
--> {{1,1},{2,1},{3,1},{4,1},{5,2},{6,2},{7,NULL}} | {{1},{2},{NULL}} | "{{{\"\"}},{{fig}}}"
SELECT array_agg(DISTINCT x), array_agg(j ORDER BY j) FROM (VALUES (ARRAY[10.0], '10'::jsonb), (ARRAY[9], '"a"'), (ARRAY[9], '9')) v (x, j);
--> array_agg _numeric | array_agg _jsonb
--> {{9},{10.0}} | "{\"\\\"a\\\"\",9,10}"
SELECT array_agg(x) FROM (VALUES (ARRAY[1]), (ARRAY[1, 2])) v (x);
--> ERROR 2202E
SELECT array_agg(x) FROM (VALUES (ARRAY[1]), (NULL)) v (x);
--> ERROR 22004
SELECT array_agg('{}'::int[]);
--> ERROR 2202E

-- The order of a sorted subquery is kept, and that of a series.
SELECT string_agg(word, ','), array_agg(id) FROM (SELECT * FROM w ORDER BY f DESC, id) s;
--> string_agg text | array_agg _int4
--> pear,fig,pear,a rather long apple, | {3,7,4,6,1,2,5}
SELECT g, array_agg(id * 2) FROM (SELECT * FROM w ORDER BY word, id LIMIT 6) s WHERE id > 1 GROUP BY g;
--> g int4 | array_agg _int4
--> 1 | {4,8,6}
--> 2 | {10,12}
SELECT id, (SELECT array_agg(id) FROM (SELECT id FROM w x WHERE x.g = w.g ORDER BY -id) s), (SELECT array_agg(word ORDER BY id) FROM w x WHERE x.id < w.g) FROM w;
--> id int4 | array_agg _int4 | array_agg _text
--> 1 | {4,3,2,1} | NULL
--> 2 | {4,3,2,1} | NULL
--> 3 | {4,3,2,1} | NULL
--> 4 | {4,3,2,1} | NULL
--> 5 | {6,5} | {pear}
--> 6 | {6,5} | {pear}
--> 7 | NULL | NULL
SELECT md5(string_agg(i::text, ',')), md5(array_agg(i)::text) FROM generate_series(1, 40000) i;
--> md5 text | md5 text
--> 3184e3de5686889eef59631cab9207b6 | f4a83575850f8abc7eebfee68d94ec5d
SELECT a.g, array_agg(b.id ORDER BY b.id) FROM (VALUES (1), (3)) a (g) LEFT JOIN w b USING (g) GROUP BY a.g;
--> g int4 | array_agg _int4
--> 1 | {1,2,3,4}
--> 3 | {NULL}

-- Ordered sets.
SELECT g, percentile_cont(0.5) WITHIN GROUP (ORDER BY f), percentile_cont(0.3) WITHIN GROUP (ORDER BY n DESC), percentile_cont(0.25) WITHIN GROUP (ORDER BY span),
  percentile_disc(0.5) WITHIN GROUP (ORDER BY word), percentile_disc(0.5) WITHIN GROUP (ORDER BY n DESC), percentile_disc(1) WITHIN GROUP (ORDER BY f),
  mode() WITHIN GROUP (ORDER BY word), mode() WITHIN GROUP (ORDER BY id DESC) FROM w GROUP BY g;
--> g int4 | percentile_cont float8 | percentile_cont float8 | percentile_cont interval | percentile_disc text | percentile_disc numeric | percentile_disc float8 | mode text | mode int4
--> 1 | 4 | 5.3500000000000005 | 2 days | pear | 2.25 | NaN | pear | 4
--> 2 | 3.75 | 4.6 | 00:30:00 | "" | 7 | 10 | "" | 6
--> NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | 7
SELECT percentile_cont(ARRAY[0.9, NULL, 0, 0.5]) WITHIN GROUP (ORDER BY id), percentile_disc(ARRAY[[0, 0.25], [0.75, 1]]) WITHIN GROUP (ORDER BY word),
  percentile_cont('{}'::float8[]) WITHIN GROUP (ORDER BY id), percentile_cont(ARRAY[0.5]) WITHIN GROUP (ORDER BY span), percentile_disc(NULL::float8) WITHIN GROUP (ORDER BY id) FROM w;
--> percentile_cont _float8 | percentile_disc _text | percentile_cont _float8 | percentile_cont _interval | percentile_disc int4
--> {6.4,NULL,1,4} | "{{\"\",\"a rather long apple\"},{pear,pear}}" | {} | "{\"1 day\"}" | NULL
SELECT g, percentile_disc(g / 2.0) WITHIN GROUP (ORDER BY id) FILTER (WHERE id <> 2) FROM w GROUP BY g;
--> g int4 | percentile_disc int4
--> 1 | 3
--> 2 | 6
--> NULL | NULL
SELECT p, (SELECT percentile_cont(p) WITHIN GROUP (ORDER BY id) FROM w) FROM (VALUES (0), (0.25), (1)) v (p);
--> p numeric | percentile_cont float8
--> 0 | 1
--> 0.25 | 2.5
--> 1 | 7
SELECT g, rank('pear') WITHIN GROUP (ORDER BY word), dense_rank('z', 3) WITHIN GROUP (ORDER BY word NULLS FIRST, g DESC),
  percent_rank(2.5) WITHIN GROUP (ORDER BY id), cume_dist(NULL) WITHIN GROUP (ORDER BY n DESC) FILTER (WHERE id > 1), dense_rank(g) WITHIN GROUP (ORDER BY n) FROM w GROUP BY g;
--> g int4 | rank int8 | dense_rank int8 | percent_rank float8 | cume_dist float8 | dense_rank int8
--> 1 | 2 | 4 | 0.5 | 0.5 | 1
--> 2 | 3 | 3 | 0 | 0.3333333333333333 | 2
--> NULL | 1 | 2 | 0 | 1 | 1

-- Enough rows for several blocks, lanes and partitions.
CREATE TABLE big AS SELECT i, i % 5 AS few, i / 4 AS many, i * 7919 % 10007 AS x, 'word ' || i * 31 % 101 AS word FROM generate_series(1, 40000) i;
--> SELECT 40000
SELECT few, percentile_cont(ARRAY[0.01, 0.5, 0.99]) WITHIN GROUP (ORDER BY x), percentile_disc(0.7) WITHIN GROUP (ORDER BY x % 3 DESC), mode() WITHIN GROUP (ORDER BY word),
  md5(string_agg(word, ',' ORDER BY x, i)), count(DISTINCT x), sum(x), md5(array_agg(DISTINCT word)::text) FROM big GROUP BY few;
--> few int4 | percentile_cont _float8 | percentile_disc int4 | mode text | md5 text | count int8 | sum int8 | md5 text
--> 0 | {107.99,5008.5,9906.01} | 0 | word 14 | 20a5fcf99c8e6b96412e50c8ef3a3718 | 8000 | 40069656 | 55fb72c219ded4cf0b23c348cd48c181
--> 1 | {99.99,5003.5,9906.01} | 0 | word 0 | 865001c2bf87ab6574f779804f8f0796 | 8000 | 40008875 | 55fb72c219ded4cf0b23c348cd48c181
--> 2 | {99.99,5004.5,9906.01} | 0 | word 10 | 68c876c579da1c8352fb88659079572c | 8000 | 40046586 | 55fb72c219ded4cf0b23c348cd48c181
--> 3 | {100.99,4998.5,9899.01} | 0 | word 1 | 049d528b795404aa52eebde58fd5650f | 8000 | 39994234 | 55fb72c219ded4cf0b23c348cd48c181
--> 4 | {98.99,5001.5,9908.01} | 0 | word 11 | ffd4df5c2e1451c9afad6683fa80895f | 8000 | 40011931 | 55fb72c219ded4cf0b23c348cd48c181
SELECT percentile_cont(0.5) WITHIN GROUP (ORDER BY x), mode() WITHIN GROUP (ORDER BY x / 7), avg(x), rank(5000) WITHIN GROUP (ORDER BY x) FROM big;
--> percentile_cont float8 | mode int4 | avg numeric | rank int8
--> 5003 | 1 | 5003.2820500000000000 | 19986
SELECT count(*), sum(m), sum(n), md5(string_agg(s, '' ORDER BY many)) FROM
  (SELECT many, percentile_cont(0.5) WITHIN GROUP (ORDER BY x) m, count(*) n, string_agg(word, '' ORDER BY x) s FROM big GROUP BY many) t;
--> count int8 | sum float8 | sum numeric | md5 text
--> 10001 | 50039772.5 | 40000 | 41fdaf7a009a2e6cbca6c69eee5cc657
SELECT md5(string_agg(a::text, '' ORDER BY word)) FROM (SELECT word, array_agg(i) a FROM (SELECT * FROM big ORDER BY x, i) s GROUP BY word) t;
--> md5 text
--> dc8d93b4632bfff51e8c2b87f6bac23d

-- Grouping sets, which cannot roll these up.
SELECT g, array_agg(id ORDER BY id), percentile_disc(0.5) WITHIN GROUP (ORDER BY id), rank(3) WITHIN GROUP (ORDER BY id), stddev(id) FROM w GROUP BY ROLLUP (g);
--> g int4 | array_agg _int4 | percentile_disc int4 | rank int8 | stddev numeric
--> 1 | {1,2,3,4} | 2 | 3 | 1.2909944487358056
--> 2 | {5,6} | 5 | 1 | 0.70710678118654752440
--> NULL | {1,2,3,4,5,6,7} | 4 | 3 | 2.1602468994692868
--> NULL | {7} | 7 | 1 | NULL
SELECT g, string_agg(word, ',') FROM (SELECT * FROM w ORDER BY id DESC) s GROUP BY GROUPING SETS ((), ()), g;
--> g int4 | string_agg text
--> 1 | pear,a rather long apple,pear
--> 1 | pear,a rather long apple,pear
--> 2 | fig,
--> 2 | fig,
--> NULL | NULL
--> NULL | NULL
SELECT percentile_cont(f) WITHIN GROUP (ORDER BY f) FROM w GROUP BY ROLLUP (g);
--> ERROR 42803
SELECT array_agg(x ORDER BY y), string_agg('a', 'b' ORDER BY 1), array_agg(DISTINCT 1), array_agg(NULL::int), string_agg(NULL, ',') FROM (VALUES (1, 2), (2, 1)) v (x, y);
--> array_agg _int4 | string_agg text | array_agg _int4 | array_agg _int4 | string_agg text
--> {2,1} | aba | {1} | {NULL,NULL} | NULL
SELECT g, array_agg((SELECT max(id) FROM w x WHERE x.id < w.id) ORDER BY (SELECT -w.id)) FILTER (WHERE EXISTS (SELECT FROM w x WHERE x.id = w.id + 1)) FROM w GROUP BY g;
--> g int4 | array_agg _int4
--> 1 | {3,2,1,NULL}
--> 2 | {5,4}
--> NULL | NULL
SELECT id, word, array_agg(g) FROM w GROUP BY id;
--> id int4 | word text | array_agg _int4
--> 1 | pear | {1}
--> 2 | a rather long apple | {1}
--> 3 | NULL | {1}
--> 4 | pear | {1}
--> 5 | "" | {2}
--> 6 | fig | {2}
--> 7 | NULL | {NULL}
SELECT g FROM w GROUP BY g HAVING percentile_cont(0.5) WITHIN GROUP (ORDER BY id) > 3 ORDER BY string_agg(word, '' ORDER BY id);
--> g int4
--> 2
--> NULL

CREATE VIEW v AS SELECT g, string_agg(word, ',' ORDER BY id DESC) AS words, percentile_disc(0.5) WITHIN GROUP (ORDER BY id) AS middle FROM w GROUP BY g;
--> CREATE VIEW
ALTER TABLE w RENAME id TO key;
--> ALTER TABLE
SELECT * FROM v;
--> g int4 | words text | middle int4
--> 1 | pear,a rather long apple,pear | 2
--> 2 | fig, | 5
--> NULL | NULL | 7

SELECT percentile_cont(1.5) WITHIN GROUP (ORDER BY f) FROM w;
--> ERROR 22003
SELECT percentile_cont(f) WITHIN GROUP (ORDER BY f) FROM w;
--> ERROR 42803
SELECT rank(g) WITHIN GROUP (ORDER BY g) FROM w;
--> ERROR 42803
SELECT percentile_cont(0.5, f) FROM w;
--> ERROR 42809
SELECT percentile_cont(0.5) WITHIN GROUP (ORDER BY word) FROM w;
--> ERROR 42883
SELECT percentile_cont() WITHIN GROUP (ORDER BY f, f) FROM w;
--> ERROR 42883
SELECT rank(1, 2) WITHIN GROUP (ORDER BY g) FROM w;
--> ERROR 42883
SELECT sum() WITHIN GROUP (ORDER BY g) FROM w;
--> ERROR 42809
SELECT array_agg(DISTINCT g ORDER BY key) FROM w;
--> ERROR 42P10
SELECT array_agg(g ORDER BY sum(g)) FROM w;
--> ERROR 42803
SELECT abs(g ORDER BY g) FROM w;
--> ERROR 42809
SELECT mode(DISTINCT g) WITHIN GROUP (ORDER BY g) FROM w;
--> ERROR 42601
