-- A char keeps its padding where lengths meet, and comparisons still ignore it.
CREATE TABLE c (id int PRIMARY KEY, short char(2), long char(5), free bpchar, many bpchar[]);
--> CREATE TABLE
INSERT INTO c VALUES (1, 'a', 'a', 'a  ', '{"a ",b}'), (2, NULL, 'b', 'a', '{a,"b  "}'), (3, 'c', 'bb', 'b ', NULL);
--> INSERT 0 3
SELECT id, format('[%s]', CASE WHEN id = 1 THEN short ELSE long END) AS chosen, format('[%s]', coalesce(short, 'n ')) AS other, format('[%s]', greatest(short, long, free)) AS most FROM c;
--> id int4 | chosen text | other text | most text
--> 1 | [a ] | [a ] | [a ]
--> 2 | [b    ] | [n ] | [b    ]
--> 3 | [bb   ] | [c ] | [c ]
SELECT format('[%s]', x) AS x, length(x), octet_length(x), x || '|' AS joined, x LIKE '% ' AS spaced, x ~ ' $' AS ends FROM (SELECT short FROM c UNION ALL SELECT long FROM c) u (x);
--> x text | length int4 | octet_length int4 | joined text | spaced bool | ends bool
--> [] | NULL | NULL | NULL | NULL | NULL
--> [a    ] | 1 | 5 | "a|" | t | t
--> [a ] | 1 | 2 | "a|" | t | t
--> [b    ] | 1 | 5 | "b|" | t | t
--> [bb   ] | 2 | 5 | "bb|" | t | t
--> [c ] | 1 | 2 | "c|" | t | t
SELECT x::text, count(*) FROM (SELECT short FROM c UNION ALL SELECT long FROM c UNION ALL SELECT free FROM c) u (x) GROUP BY x;
--> x text | count int8
--> NULL | 1
--> a | 4
--> b | 2
--> bb | 1
--> c | 1
SELECT x::text FROM (SELECT short FROM c UNION SELECT long FROM c) u (x);
--> x text
--> NULL
--> a
--> b
--> bb
--> c
SELECT x::text FROM (SELECT long FROM c INTERSECT SELECT free FROM c) u (x);
--> x text
--> a
--> b
SELECT x::text FROM (SELECT long FROM c EXCEPT SELECT free FROM c) u (x);
--> x text
--> bb
SELECT count(DISTINCT free), count(DISTINCT many), min(free)::text, format('[%s]', max(free)) FROM c;
--> count int8 | count int8 | min text | format text
--> 2 | 1 | a | [b ]
SELECT id, free = 'a' AS literal, free = long AS fixed, free = 'a'::text AS text, free = 'a '::varchar AS varying, free > 'a' AS later, free IN ('a ', 'x') AS listed, long IN ('a ', 'b') AS both FROM c;
--> id int4 | literal bool | fixed bool | text bool | varying bool | later bool | listed bool | both bool
--> 1 | t | t | t | t | f | t | t
--> 2 | t | f | t | t | f | t | t
--> 3 | f | f | f | f | t | f | f
SELECT id, long = ANY (many) AS found, long = ANY ('{"a  ",bb}') AS constant, many = '{a,b}' AS equal, many @> ARRAY[long] AS holds, array_position(many, long) FROM c;
--> id int4 | found bool | constant bool | equal bool | holds bool | array_position int4
--> 1 | t | t | t | t | 1
--> 2 | t | f | t | t | 2
--> 3 | NULL | t | NULL | NULL | NULL
SELECT id, ARRAY[short, long]::text AS mixed, (ARRAY[short] || long)::text AS appended, many::text[]::text AS trimmed, ARRAY[short] @> '{"a   "}' AS holds FROM c;
--> id int4 | mixed text | appended text | trimmed text | holds bool
--> 1 | "{\"a \",\"a    \"}" | "{\"a \",\"a    \"}" | {a,b} | t
--> 2 | "{NULL,\"b    \"}" | "{NULL,\"b    \"}" | {a,b} | f
--> 3 | "{\"c \",\"bb   \"}" | "{\"c \",\"bb   \"}" | NULL | f
SELECT id, format('[%s]', lag(long, 1, 'x') OVER (ORDER BY id)), rank() OVER (ORDER BY free), count(*) OVER (PARTITION BY free) FROM c;
--> id int4 | format text | rank int8 | count int8
--> 1 | [x] | 1 | 2
--> 2 | [a    ] | 1 | 2
--> 3 | [b    ] | 3 | 1
SELECT a.id, b.id FROM c a JOIN c b ON a.free = b.long;
--> id int4 | id int4
--> 1 | 1
--> 2 | 1
--> 3 | 2
SELECT id FROM c WHERE free IN (SELECT long FROM c) AND ROW(free) = ROW('a'::char(4));
--> id int4
--> 1
--> 2
SELECT id FROM c ORDER BY free, id;
--> id int4
--> 1
--> 2
--> 3
SELECT format('[%s|%s|%s|%s]', free::varchar(4), free::char(4), free::name, nullif(free, 'b')), to_json(free)::text FROM c;
--> format text | to_json text
--> "[a|a   |a|a  ]" | "\"a  \""
--> "[a|a   |a|a]" | "\"a\""
--> "[b|b   |b|]" | "\"b \""
UPDATE c SET free = long, long = free RETURNING octet_length(free), octet_length(long);
--> octet_length int4 | octet_length int4
--> 5 | 5
--> 5 | 5
--> 5 | 5
PREPARE by_long AS SELECT id FROM c WHERE long = $1;
--> PREPARE
EXECUTE by_long ('b   ');
--> id int4
--> 3
