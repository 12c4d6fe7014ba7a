CREATE TABLE t (id int PRIMARY KEY, name text DEFAULT 'unnamed', price numeric(6, 2), day date);
--> CREATE TABLE
COPY t FROM STDIN;
1	plain	1.5	2024-01-01
2	\N	\N	\N
3	tab\there\nand \\ \101\x42	0	2024-02-29
4		-9999.994	1999-12-31
\.
--> COPY 4
COPY t FROM STDIN (FORMAT csv, HEADER);
id,name,price,day
5,"with, comma and ""quotes""",2,2024-01-02
6,"",,
7,,"3",
8,"two
lines",4,
9, spaces ,5,
\.
--> COPY 5
COPY t (day, id) FROM STDIN WITH (FORMAT csv, DELIMITER ';', NULL 'none');
none;10
2024-05-05;11
\.
--> COPY 2
COPY t (id, name) FROM STDIN WITH CSV QUOTE '''' ESCAPE '\';
12,'it\'s, żółw'
\.
--> COPY 1
COPY t FROM STDIN;
\.
--> COPY 0
SELECT * FROM t ORDER BY id;
--> id int4 | name text | price numeric | day date
--> 1 | plain | 1.50 | 2024-01-01
--> 2 | NULL | NULL | NULL
--> 3 | "tab\there\nand \\ AB" | 0.00 | 2024-02-29
--> 4 | "" | -9999.99 | 1999-12-31
--> 5 | "with, comma and \"quotes\"" | 2.00 | 2024-01-02
--> 6 | "" | NULL | NULL
--> 7 | NULL | 3.00 | NULL
--> 8 | "two\nlines" | 4.00 | NULL
--> 9 | " spaces " | 5.00 | NULL
--> 10 | unnamed | NULL | NULL
--> 11 | unnamed | NULL | 2024-05-05
--> 12 | it's, żółw | NULL | NULL
COPY t TO STDOUT;
--> "10\tunnamed\t\\N\t\\N"
--> "11\tunnamed\t\\N\t2024-05-05"
--> "12\tit's, żółw\t\\N\t\\N"
--> "1\tplain\t1.50\t2024-01-01"
--> "2\t\\N\t\\N\t\\N"
--> "3\ttab\\there\\nand \\\\ AB\t0.00\t2024-02-29"
--> "4\t\t-9999.99\t1999-12-31"
--> "5\twith, comma and \"quotes\"\t2.00\t2024-01-02"
--> "6\t\t\\N\t\\N"
--> "7\t\\N\t3.00\t\\N"
--> "8\ttwo\\nlines\t4.00\t\\N"
--> "9\t spaces \t5.00\t\\N"
--> COPY 12
COPY t (name, id) TO STDOUT (DELIMITER ',', NULL 'nothing');
--> " spaces ,9"
--> "with\\, comma and \"quotes\",5"
--> ,4
--> ,6
--> it's\, żółw,12
--> nothing,2
--> nothing,7
--> plain,1
--> tab\there\nand \\ AB,3
--> two\nlines,8
--> unnamed,10
--> unnamed,11
--> COPY 12
COPY (SELECT * FROM t ORDER BY id) TO STDOUT (FORMAT csv, HEADER);
--> id,name,price,day
--> 1,plain,1.50,2024-01-01
--> 2,,,
--> "3,\"tab\there"
--> "and \\ AB\",0.00,2024-02-29"
--> "4,\"\",-9999.99,1999-12-31"
--> "5,\"with, comma and \"\"quotes\"\"\",2.00,2024-01-02"
--> "6,\"\",,"
--> 7,,3.00,
--> "8,\"two"
--> "lines\",4.00,"
--> 9, spaces ,5.00,
--> 10,unnamed,,
--> 11,unnamed,,2024-05-05
--> "12,\"it's, żółw\",,"
--> COPY 12
COPY (SELECT id, name FROM t WHERE id < 4 ORDER BY id) TO STDOUT (FORMAT csv, FORCE_QUOTE (name));
--> "1,\"plain\""
--> 2,
--> "3,\"tab\there"
--> "and \\ AB\""
--> COPY 3
COPY (SELECT true, 'x'::char(3), 0.1::real, interval '1 day', timestamptz '2024-01-01') TO STDOUT CSV;
--> t,x  ,0.1,1 day,2024-01-01 00:00:00+00
--> COPY 1
COPY (SELECT g, md5(g::text) FROM generate_series(1, 10000) g ORDER BY g) TO STDOUT;
--> "1\tc4ca4238a0b923820dcc509a6f75849b"
--> "2\tc81e728d9d4c2f636f067f89cc14862c"
--> "3\teccbc87e4b5ce2fe28308fd9f2a7baf3"
--> ... 10000 rows, digest 25f152c6029bd71d
--> COPY 10000
COPY (SELECT 1 WHERE false) TO STDOUT;
--> COPY 0

-- A bad row changes nothing.
COPY t FROM STDIN CSV;
20,good,1,
21,bad,one,
\.
--> ERROR 22P02
COPY t FROM STDIN CSV;
20,good,1,
21,short
\.
--> ERROR 22P04
COPY t FROM STDIN CSV;
20,long,1,,
\.
--> ERROR 22P04
COPY t FROM STDIN CSV;
20,good,1,
1,taken,1,
\.
--> ERROR 23505
COPY t FROM STDIN CSV;
20,good,1,
,no key,1,
\.
--> ERROR 23502
COPY t FROM STDIN CSV;
20,dear,10000,
\.
--> ERROR 22003
COPY t FROM STDIN CSV;
20,"unclosed,1,
\.
--> ERROR 22P04
COPY t (id, name) FROM STDIN (DELIMITER ',');
20,not UTF-8 \xff
\.
--> ERROR 22021
COPY t (id, name) FROM STDIN (FORMAT csv, HEADER match);
id,title
\.
--> ERROR 22P04
SELECT count(*) FROM t;
--> count int8
--> 12

COPY missing TO STDOUT;
--> ERROR 42P01
COPY t (nope) TO STDOUT;
--> ERROR 42703
COPY t TO STDOUT (FORMAT yaml);
--> ERROR 22023
COPY t TO STDOUT (no_such_option 1);
--> ERROR 42601
COPY t TO STDOUT (QUOTE '"');
--> ERROR 0A000
COPY t TO STDOUT (FORMAT csv, FORMAT text);
--> ERROR 42601
