SELECT 'it''s', E'tab\there\n', $$dollar's$$, $q$a$$b$q$, '', 'back\slash', E'\x41\101\u00e9', 'żółw 🐢';
--> ?column? text | ?column? text | ?column? text | ?column? text | ?column? text | ?column? text | ?column? text | ?column? text
--> it's | "tab\there\n" | dollar's | a$$b | "" | back\slash | AAé | żółw 🐢
SELECT 'one'
  ' and two';
--> ?column? text
--> one and two
SELECT 'abcdef'::varchar(3), 'ab'::char(4), 'abcdef'::char(3), 'abc'::char, 'żółw'::varchar(2), 'ż'::char(3), 12345::varchar(2);
--> varchar varchar | bpchar bpchar | bpchar bpchar | bpchar bpchar | varchar varchar | bpchar bpchar | varchar varchar
--> abc | "ab  " | abc | a | żó | "ż  " | 12
SELECT 'a'::varchar(0);
--> ERROR 22023

CREATE TABLE s (id int PRIMARY KEY, t text, v varchar(5), c char(5));
--> CREATE TABLE
INSERT INTO s VALUES (1, 'apple', 'apple', 'apple'), (2, '', '', ''), (3, NULL, NULL, NULL), (4, 'ab ', 'ab ', 'ab '),
  (5, 'ab', 'ab', 'ab'), (6, 'Zebra', 'żółw', 'żółw'), (7, 'twelve bytes', 'abc      ', 'abc      '),
  (8, 'twelve bytes!', '%_', '%_'), (9, 'twelve bytes and many more, to the end', 'a\b', 'a\b'), (10, 'éclair', 'É', 'É');
--> INSERT 0 10
INSERT INTO s (id, v) VALUES (11, 'toolong');
--> ERROR 22001
INSERT INTO s (id, c) VALUES (11, 'toolong');
--> ERROR 22001
SELECT * FROM s ORDER BY t;
--> id int4 | t text | v varchar | c bpchar
--> 2 | "" | "" | "     "
--> 6 | Zebra | żółw | "żółw "
--> 5 | ab | ab | "ab   "
--> 4 | "ab " | "ab " | "ab   "
--> 1 | apple | apple | apple
--> 7 | twelve bytes | "abc  " | "abc  "
--> 9 | twelve bytes and many more, to the end | a\b | "a\\b  "
--> 8 | twelve bytes! | %_ | "%_   "
--> 10 | éclair | É | "É    "
--> 3 | NULL | NULL | NULL
SELECT id FROM s ORDER BY c DESC, id;
--> id int4
--> 3
--> 6
--> 10
--> 1
--> 7
--> 4
--> 5
--> 9
--> 8
--> 2
SELECT id, length(t), length(v), length(c), char_length(v), octet_length(v) FROM s;
--> id int4 | length int4 | length int4 | length int4 | char_length int4 | octet_length int4
--> 1 | 5 | 5 | 5 | 5 | 5
--> 10 | 6 | 1 | 1 | 1 | 2
--> 2 | 0 | 0 | 0 | 0 | 0
--> 3 | NULL | NULL | NULL | NULL | NULL
--> 4 | 3 | 3 | 2 | 3 | 3
--> 5 | 2 | 2 | 2 | 2 | 2
--> 6 | 5 | 4 | 4 | 4 | 7
--> 7 | 12 | 5 | 3 | 5 | 5
--> 8 | 13 | 2 | 2 | 2 | 2
--> 9 | 38 | 3 | 3 | 3 | 3
SELECT id, t = v, v = c, t = c, c = 'ab', c = 'ab  ', v = 'ab', t < 'b' FROM s;
--> id int4 | ?column? bool | ?column? bool | ?column? bool | ?column? bool | ?column? bool | ?column? bool | ?column? bool
--> 1 | t | t | t | f | f | f | t
--> 10 | f | t | f | f | f | f | f
--> 2 | t | t | t | f | f | f | t
--> 3 | NULL | NULL | NULL | NULL | NULL | NULL | NULL
--> 4 | t | t | f | t | t | f | t
--> 5 | t | t | t | t | t | t | t
--> 6 | f | t | f | f | f | f | t
--> 7 | f | t | f | f | f | f | f
--> 8 | f | t | f | f | f | f | f
--> 9 | f | t | f | f | f | f | f
SELECT id, t || '.', c || '.', v || id, id || t, c::text, c::varchar, t::char(3) FROM s;
--> id int4 | ?column? text | ?column? text | ?column? text | ?column? text | c text | c varchar | t bpchar
--> 1 | apple. | apple. | apple1 | 1apple | apple | apple | app
--> 10 | éclair. | É. | É10 | 10éclair | É | É | écl
--> 2 | . | . | 2 | 2 | "" | "" | "   "
--> 3 | NULL | NULL | NULL | NULL | NULL | NULL | NULL
--> 4 | ab . | ab. | ab 4 | "4ab " | ab | ab | "ab "
--> 5 | ab. | ab. | ab5 | 5ab | ab | ab | "ab "
--> 6 | Zebra. | żółw. | żółw6 | 6Zebra | żółw | żółw | Zeb
--> 7 | twelve bytes. | abc. | abc  7 | 7twelve bytes | abc | abc | twe
--> 8 | twelve bytes!. | %_. | %_8 | 8twelve bytes! | %_ | %_ | twe
--> 9 | twelve bytes and many more, to the end. | a\b. | a\b9 | 9twelve bytes and many more, to the end | a\b | a\b | twe
SELECT c, count(*) FROM s GROUP BY c;
--> c bpchar | count int8
--> "     " | 1
--> "%_   " | 1
--> "a\\b  " | 1
--> "ab   " | 2
--> "abc  " | 1
--> "É    " | 1
--> "żółw " | 1
--> NULL | 1
--> apple | 1
SELECT min(t), max(t), min(v), max(v), min(c), max(c), count(DISTINCT c), count(DISTINCT v) FROM s;
--> min text | max text | min text | max text | min bpchar | max bpchar | count int8 | count int8
--> "" | éclair | "" | żółw | "     " | "żółw " | 8 | 9
SELECT id FROM s WHERE t > 'twelve bytes';
--> id int4
--> 10
--> 8
--> 9
SELECT id FROM s WHERE t = 'twelve bytes!';
--> id int4
--> 8
SELECT id FROM s WHERE t BETWEEN 'a' AND 'b';
--> id int4
--> 1
--> 4
--> 5
SELECT id FROM s WHERE t IN ('', 'ab', 'missing');
--> id int4
--> 2
--> 5
SELECT id FROM s WHERE t <> 'missing';
--> id int4
--> 1
--> 10
--> 2
--> 4
--> 5
--> 6
--> 7
--> 8
--> 9
SELECT id FROM s WHERE c IN ('ab   ', 'apple');
--> id int4
--> 1
--> 4
--> 5
SELECT id FROM s WHERE v = 'applesauce';
--> id int4
SELECT id FROM s WHERE t = 1;
--> ERROR 42883

-- LIKE.
SELECT id, t LIKE 'a%', t LIKE '%e', t LIKE '%bytes%', t LIKE '', t LIKE '%', t LIKE '_%', t NOT LIKE 'ab_', t LIKE NULL FROM s;
--> id int4 | ?column? bool | ?column? bool | ?column? bool | ?column? bool | ?column? bool | ?column? bool | ?column? bool | ?column? bool
--> 1 | t | t | f | f | t | t | t | NULL
--> 10 | f | f | f | f | t | t | t | NULL
--> 2 | f | f | f | t | t | f | t | NULL
--> 3 | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL
--> 4 | t | f | f | f | t | t | f | NULL
--> 5 | t | f | f | f | t | t | t | NULL
--> 6 | f | f | f | f | t | t | t | NULL
--> 7 | f | f | t | f | t | t | t | NULL
--> 8 | f | f | t | f | t | t | t | NULL
--> 9 | f | f | t | f | t | t | t | NULL
SELECT id, t LIKE 't%b%s', t LIKE '%e%e%e%e%', t LIKE '_clair', v LIKE '____', t LIKE 'ab%b', t LIKE '%%ab%%' FROM s;
--> id int4 | ?column? bool | ?column? bool | ?column? bool | ?column? bool | ?column? bool | ?column? bool
--> 1 | f | f | f | f | f | f
--> 10 | f | f | t | f | f | f
--> 2 | f | f | f | f | f | f
--> 3 | NULL | NULL | NULL | NULL | NULL | NULL
--> 4 | f | f | f | f | f | t
--> 5 | f | f | f | f | f | t
--> 6 | f | f | f | t | f | f
--> 7 | t | f | f | f | f | f
--> 8 | f | f | f | f | f | f
--> 9 | f | t | f | f | f | f
SELECT id, v LIKE '\%\_', v LIKE '#%#_' ESCAPE '#', v LIKE 'a\\b', v LIKE 'a\b' ESCAPE '', t LIKE v FROM s;
--> id int4 | ?column? bool | ?column? bool | ?column? bool | ?column? bool | ?column? bool
--> 1 | f | f | f | f | t
--> 10 | f | f | f | f | f
--> 2 | f | f | f | f | t
--> 3 | NULL | NULL | NULL | NULL | NULL
--> 4 | f | f | f | f | t
--> 5 | f | f | f | f | t
--> 6 | f | f | f | f | f
--> 7 | f | f | f | f | f
--> 8 | t | t | f | f | t
--> 9 | f | f | t | t | f
SELECT id, c LIKE 'ab', c LIKE 'ab   ', c LIKE '%b' FROM s WHERE id IN (4, 5);
--> id int4 | ?column? bool | ?column? bool | ?column? bool
--> 4 | f | t | f
--> 5 | f | t | f
SELECT id FROM s WHERE t ILIKE 'zEB%' OR t ILIKE '%BYTES';
--> id int4
--> 6
--> 7
SELECT id FROM s WHERE t NOT LIKE '%e%';
--> id int4
--> 10
--> 2
--> 4
--> 5
SELECT id FROM s WHERE t LIKE 'twelve bytes%';
--> id int4
--> 7
--> 8
--> 9
SELECT 'ab' LIKE 'a\';
--> ERROR 22025
SELECT 'ab' LIKE 'a' ESCAPE 'xy';
--> ERROR 22025

-- Functions count characters, not bytes.
SELECT id, substring(t FROM 2 FOR 3), substring(v, 2), substring(t FOR 2), substr(t, 0, 3), substring(t, -5, 7), substring(t, 8, 100), substring(t, id, 1) FROM s;
--> id int4 | substring text | substring text | substring text | substr text | substring text | substring text | substring text
--> 1 | ppl | pple | ap | ap | a | "" | a
--> 10 | cla | "" | éc | éc | é | "" | ""
--> 2 | "" | "" | "" | "" | "" | "" | ""
--> 3 | NULL | NULL | NULL | NULL | NULL | NULL | NULL
--> 4 | "b " | "b " | ab | ab | a | "" | ""
--> 5 | b | b | ab | ab | a | "" | ""
--> 6 | ebr | ółw | Ze | Ze | Z | "" | ""
--> 7 | wel | "bc  " | tw | tw | t | bytes | " "
--> 8 | wel | _ | tw | tw | t | bytes! | b
--> 9 | wel | \b | tw | tw | t | bytes and many more, to the end | y
SELECT substring('abc', 2, 0), substring('abc', 2147483647, 2147483647), substring('abc', NULL::int);
--> substring text | substring text | substring text
--> "" | "" | NULL
SELECT substring('abc', 1, -1);
--> ERROR 22011
SELECT id, md5(t) FROM s;
--> id int4 | md5 text
--> 1 | 1f3870be274f6c49b3e31a0c6728957f
--> 10 | d63b831a8d3c3ff065bf7c5a54f84636
--> 2 | d41d8cd98f00b204e9800998ecf8427e
--> 3 | NULL
--> 4 | b41cc92f16ecc342798e240cc2396471
--> 5 | 187ef4436122d1cc2f40dc2b92f0eba0
--> 6 | 6d122ee3449a0ef3270d7fc17414301a
--> 7 | c91fa94e14cf2fa5474beceff788c0dc
--> 8 | 618a455dd5539e9ef5444b05ffe6704f
--> 9 | 54e0e638cea002fc4f0edbc835d6a81f
SELECT id, upper(t), lower(t), left(v, 2), right(v, 2), left(t, -2), position('e' IN t), replace(t, 'e', 'EE') FROM s;
--> id int4 | upper text | lower text | left text | right text | left text | position int4 | replace text
--> 1 | APPLE | apple | ap | le | app | 5 | applEE
--> 10 | ÉCLAIR | éclair | É | É | écla | 0 | éclair
--> 2 | "" | "" | "" | "" | "" | 0 | ""
--> 3 | NULL | NULL | NULL | NULL | NULL | NULL | NULL
--> 4 | "AB " | "ab " | ab | "b " | a | 0 | "ab "
--> 5 | AB | ab | ab | ab | "" | 0 | ab
--> 6 | ZEBRA | zebra | żó | łw | Zeb | 2 | ZEEbra
--> 7 | TWELVE BYTES | twelve bytes | ab | "  " | twelve byt | 3 | twEElvEE bytEEs
--> 8 | TWELVE BYTES! | twelve bytes! | %_ | %_ | twelve byte | 3 | twEElvEE bytEEs!
--> 9 | TWELVE BYTES AND MANY MORE, TO THE END | twelve bytes and many more, to the end | a\ | \b | twelve bytes and many more, to the e | 3 | twEElvEE bytEEs and many morEE, to thEE EEnd
SELECT trim('  a b  '), ltrim('  a '), rtrim(' a  '), trim(BOTH 'x' FROM 'xxaxx'), trim(LEADING 'xy' FROM 'yxax'), btrim('abca', 'a');
--> btrim text | ltrim text | rtrim text | btrim text | ltrim text | btrim text
--> a b | "a " | " a" | a | ax | bc
SELECT concat('a', NULL, 1, 2.50), 'a' || NULL, repeat('ab', 3), lpad('7', 3, '0'), split_part('a,b,c', ',', 2), strpos('żółw', 'w');
--> concat text | ?column? text | repeat text | lpad text | split_part text | strpos int4
--> a12.50 | NULL | ababab | 007 | b | 4
SELECT length(repeat('long ', 100000)), md5(repeat('long ', 100000));
--> length int4 | md5 text
--> 500000 | 32382271b7a4d795e5d0fec04cc1fb65

-- Values far longer than the others.
INSERT INTO s (id, t) SELECT 100 + g, repeat('x', 70000 * g) || g FROM generate_series(1, 3) g;
--> INSERT 0 3
SELECT id, length(t), md5(t) FROM s WHERE id > 100 ORDER BY t DESC;
--> id int4 | length int4 | md5 text
--> 103 | 210001 | 408092f2c0576c47b8e6dbb4f9e97a79
--> 102 | 140001 | 62e49e7803dbee5f9b7dd20156263c86
--> 101 | 70001 | 399521b3c81ea2d950d54af45c5285bc
