-- Windows over types whose bytes are not in their order.
CREATE TYPE mood AS ENUM ('sad', 'ok', 'happy');
--> CREATE TYPE
CREATE TABLE days (id int, m mood, a int[], n numeric[]);
--> CREATE TABLE
INSERT INTO days VALUES (1, 'ok', '{1,2}', '{10.5}'), (2, 'happy', '{-1}', '{9}'), (3, NULL, NULL, NULL), (4, 'sad', '{256}', '{-2,1}'), (5, 'ok', '{}', '{NULL}');
--> INSERT 0 5
SELECT id, min(m) OVER (), max(m) OVER (ORDER BY id), min(m) OVER (ORDER BY id ROWS 1 PRECEDING) FROM days;
--> id int4 | min user-defined | max user-defined | min user-defined
--> 1 | sad | ok | ok
--> 2 | sad | happy | ok
--> 3 | sad | happy | happy
--> 4 | sad | happy | sad
--> 5 | sad | happy | sad
SELECT id, max(a) OVER (), min(a) OVER (ORDER BY id), max(n) OVER (ORDER BY id ROWS 1 PRECEDING) FROM days;
--> id int4 | max _int4 | min _int4 | max _numeric
--> 1 | {256} | {1,2} | {10.5}
--> 2 | {256} | {-1} | {10.5}
--> 3 | {256} | {-1} | {9}
--> 4 | {256} | {-1} | {-2,1}
--> 5 | {256} | {} | {NULL}
SELECT id, (max(ROW(m, id)) OVER (ORDER BY id ROWS 1 PRECEDING))::text FROM days;
--> id int4 | max text
--> 1 | (ok,1)
--> 2 | (happy,2)
--> 3 | (,3)
--> 4 | (,3)
--> 5 | (ok,5)
