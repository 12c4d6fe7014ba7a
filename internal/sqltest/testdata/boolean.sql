-- Text forms.
SELECT true, false, NULL::boolean;
--> ?column? bool | ?column? bool | bool bool
--> t | f | NULL
SELECT 't'::bool, 'yes'::bool, ' ON '::bool, '1'::bool, 'tr'::bool, 'f'::bool, 'No'::bool, 'off'::bool, '0'::bool;
--> bool bool | bool bool | bool bool | bool bool | bool bool | bool bool | bool bool | bool bool | bool bool
--> t | t | t | t | t | f | f | f | f
SELECT 'maybe'::boolean;
--> ERROR 22P02
SELECT 'o'::boolean;
--> ERROR 22P02
SELECT ''::boolean;
--> ERROR 22P02
SELECT true::text, false::varchar, true::int, 0::boolean, (-5)::boolean;
--> text text | varchar varchar | int4 int4 | bool bool | bool bool
--> true | false | 1 | f | t
SELECT true::bigint;
--> ERROR 42846
SELECT 1.0::boolean;
--> ERROR 42846

-- Three-valued logic.
CREATE TABLE truth (a boolean, b boolean);
--> CREATE TABLE
INSERT INTO truth SELECT x.v, y.v FROM (VALUES (true), (false), (NULL)) x (v), (VALUES (true), (false), (NULL)) y (v);
--> INSERT 0 9
SELECT a, b, a AND b AS "and", a OR b AS "or", NOT a AS "not", a = b AS eq, a <> b AS ne, a < b AS lt FROM truth ORDER BY a, b;
--> a bool | b bool | and bool | or bool | not bool | eq bool | ne bool | lt bool
--> f | f | f | f | t | t | f | f
--> f | t | f | t | t | f | t | t
--> f | NULL | f | NULL | t | NULL | NULL | NULL
--> t | f | f | t | f | f | t | f
--> t | t | t | t | f | t | f | f
--> t | NULL | NULL | t | f | NULL | NULL | NULL
--> NULL | f | f | NULL | NULL | NULL | NULL | NULL
--> NULL | t | NULL | t | NULL | NULL | NULL | NULL
--> NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL
SELECT DISTINCT a, a IS TRUE, a IS NOT TRUE, a IS FALSE, a IS NOT FALSE, a IS UNKNOWN, a IS NOT UNKNOWN, a IS NULL, a IS NOT NULL FROM truth;
--> a bool | ?column? bool | ?column? bool | ?column? bool | ?column? bool | ?column? bool | ?column? bool | ?column? bool | ?column? bool
--> NULL | f | t | f | t | t | f | t | f
--> f | f | t | t | f | f | t | f | t
--> t | t | f | f | t | f | t | f | t
SELECT a, b, a IS DISTINCT FROM b, a IS NOT DISTINCT FROM b FROM truth;
--> a bool | b bool | ?column? bool | ?column? bool
--> NULL | NULL | f | t
--> NULL | f | t | f
--> NULL | t | t | f
--> f | NULL | t | f
--> f | f | f | t
--> f | t | t | f
--> t | NULL | t | f
--> t | f | t | f
--> t | t | f | t
SELECT a, b FROM truth WHERE a OR b;
--> a bool | b bool
--> NULL | t
--> f | t
--> t | NULL
--> t | f
--> t | t
SELECT a, b FROM truth WHERE NOT (a AND b);
--> a bool | b bool
--> NULL | f
--> f | NULL
--> f | f
--> f | t
--> t | f
SELECT a, b FROM truth WHERE NOT (a OR b);
--> a bool | b bool
--> f | f
SELECT a, b FROM truth WHERE a OR NOT a;
--> a bool | b bool
--> f | NULL
--> f | f
--> f | t
--> t | NULL
--> t | f
--> t | t
SELECT a, b FROM truth WHERE a = a;
--> a bool | b bool
--> f | NULL
--> f | f
--> f | t
--> t | NULL
--> t | f
--> t | t
SELECT a, b FROM truth WHERE (a AND b) IS NULL;
--> a bool | b bool
--> NULL | NULL
--> NULL | t
--> t | NULL
SELECT a, b FROM truth WHERE (a AND b) OR (a AND NOT b);
--> a bool | b bool
--> t | f
--> t | t
SELECT a, b FROM truth WHERE a = false AND b IS NOT TRUE;
--> a bool | b bool
--> f | NULL
--> f | f
SELECT count(*) FROM truth WHERE NULL;
--> count int8
--> 0
SELECT count(*) FROM truth WHERE 't';
--> count int8
--> 9
SELECT a AND NULL, a OR NULL, a AND false, a OR true FROM truth WHERE b;
--> ?column? bool | ?column? bool | ?column? bool | ?column? bool
--> NULL | NULL | f | t
--> NULL | t | f | t
--> f | NULL | f | t
SELECT a, count(*), count(b), sum(b::int) FROM truth GROUP BY a ORDER BY a DESC;
--> a bool | count int8 | count int8 | sum int8
--> NULL | 3 | 2 | 1
--> t | 3 | 2 | 1
--> f | 3 | 2 | 1
SELECT NOT true = false, NOT NULL IS NULL, true OR false AND false;
--> ?column? bool | ?column? bool | ?column? bool
--> t | f | t
SELECT count(*) FROM truth WHERE 1;
--> ERROR 42804
SELECT 1 AND true;
--> ERROR 42804
SELECT a + b FROM truth;
--> ERROR 42883
SELECT sum(a) FROM truth;
--> ERROR 42883
