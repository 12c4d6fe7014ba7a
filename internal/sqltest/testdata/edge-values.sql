-- A run of marks of any length is normalized whole.
SELECT length(normalize('a' || repeat(unistr('\0301\0323'), 40), NFC)), md5(normalize(unistr('x\1100\1161\11A8\FB01e') || repeat(unistr('\0302\0323'), 40) || unistr('\00E9\034F'), NFKC)), md5(normalize(unistr('\1E69') || repeat(unistr('\0301\0323'), 40), NFD));
--> length int4 | md5 text | md5 text
--> 80 | 06cd8cec148dc0174131f4b08b905ef2 | 3a356fdfe77ddb6b8d01ee3b28bee67d
SELECT 'x' || repeat(unistr('\0301'), 40) IS NORMALIZED AS long, normalize(repeat(unistr('e\0301'), 50000)) = repeat(unistr('\00E9'), 50000) AS pieces, 'e' || repeat(unistr('\0301'), 40) IS NORMALIZED AS composable;
--> long bool | pieces bool | composable bool
--> t | t | f
-- A search with a back reference does not always try the end of the text.
SELECT s, regexp_instr(s, '(.*)\1$') AS anchored, regexp_count(s, '(.?)\1(?!b)') AS looking, s ~ '(a*)(?<=b)\1' AS behind, regexp_replace(s, '(a|b*)\1\M', '-', 'g') AS word, regexp_instr(s, '(a*)\1(?:b|$)(?<!b)') AS either, regexp_instr(s, '([ab]|$)\1') AS pair FROM (VALUES (''), ('a'), ('ab'), ('aab'), ('abc'), ('abab'), ('aba'), ('cab')) v (s);
--> s text | anchored int4 | looking int4 | behind bool | word text | either int4 | pair int4
--> "" | 1 | 1 | f | "" | 1 | 1
--> a | 2 | 2 | f | a- | 2 | 2
--> aab | 4 | 3 | t | aab- | 0 | 1
--> ab | 3 | 2 | t | ab- | 0 | 0
--> aba | 4 | 3 | t | aba- | 4 | 4
--> abab | 1 | 3 | t | abab- | 0 | 0
--> abc | 4 | 3 | t | abc- | 4 | 4
--> cab | 4 | 3 | t | cab- | 0 | 0
-- A last sign passes over what is no number.
SELECT '"a"'::jsonb @? '-$' AS text, '["a", 1]'::jsonb @? '-$[*]' AS later, '"a"'::jsonb @? 'strict -$' AS strict, '"a"'::jsonb @? '(-$).abs()' AS step, '[1, "a"]'::jsonb @? '-$[*].abs()' AS operand;
--> text bool | later bool | strict bool | step bool | operand bool
--> f | t | NULL | NULL | NULL
-- A string in a check keeps its type when its column's changes.
CREATE TABLE c (a text CHECK (a < '10'), b varchar CHECK (b IN ('x', 'y')), f real CHECK (f <= '0.1'), i interval CHECK (i < interval '1' day));
--> CREATE TABLE
ALTER TABLE c ALTER a TYPE int USING a::int;
--> ERROR 42883
CREATE TYPE letter AS ENUM ('x', 'z');
--> CREATE TYPE
ALTER TABLE c ALTER f TYPE float8, ALTER b TYPE letter USING b::letter, ALTER i TYPE interval(0);
--> ALTER TABLE
INSERT INTO c (f, b) VALUES (0.100000001, 'x');
--> INSERT 0 1
INSERT INTO c (b) VALUES ('z');
--> ERROR 23514
-- An abbreviation means what it did at the time.
SET TimeZone = 'UTC';
--> SET
SELECT (d || ' MSK')::timestamptz AS msk, (d || ' SGT')::timestamptz AS sgt, d::timestamp AT TIME ZONE 'art' AS art, to_timestamp(d || ' MSK', 'YYYY-MM-DD HH24:MI TZ') FROM (VALUES ('1970-07-01 00:00'), ('1991-12-01 00:00'), ('2008-01-15 00:00'), ('2011-03-27 01:30'), ('2011-03-27 03:30'), ('2014-10-26 00:30'), ('2014-10-26 01:30'), ('2025-07-01 00:00')) v (d);
--> msk timestamptz | sgt timestamptz | art timestamptz | to_timestamp timestamptz
--> 1970-06-30 21:00:00+00 | 1970-06-30 16:30:00+00 | 1970-07-01 03:00:00+00 | 1970-06-30 21:00:00+00
--> 1991-11-30 21:00:00+00 | 1991-11-30 16:00:00+00 | 1991-12-01 02:00:00+00 | 1991-11-30 21:00:00+00
--> 2008-01-14 21:00:00+00 | 2008-01-14 16:00:00+00 | 2008-01-15 02:00:00+00 | 2008-01-14 21:00:00+00
--> 2011-03-26 22:30:00+00 | 2011-03-26 17:30:00+00 | 2011-03-27 04:30:00+00 | 2011-03-26 22:30:00+00
--> 2011-03-26 23:30:00+00 | 2011-03-26 19:30:00+00 | 2011-03-27 06:30:00+00 | 2011-03-26 23:30:00+00
--> 2014-10-25 20:30:00+00 | 2014-10-25 16:30:00+00 | 2014-10-26 03:30:00+00 | 2014-10-25 20:30:00+00
--> 2014-10-25 22:30:00+00 | 2014-10-25 17:30:00+00 | 2014-10-26 04:30:00+00 | 2014-10-25 22:30:00+00
--> 2025-06-30 21:00:00+00 | 2025-06-30 16:00:00+00 | 2025-07-01 03:00:00+00 | 2025-06-30 21:00:00+00
-- Numerics too wide for a coefficient are read alike in any spelling.
SELECT x::numeric FROM (VALUES ('-0.' || repeat('0', 40)), ('00' || repeat('9', 38)), (repeat('9', 39) || '.'), ('-' || repeat('9', 39) || '.50'), ('.' || repeat('1', 39))) v (x);
--> x numeric
--> -999999999999999999999999999999999999999.50
--> 0.0000000000000000000000000000000000000000
--> 0.111111111111111111111111111111111111111
--> 99999999999999999999999999999999999999
--> 999999999999999999999999999999999999999
SELECT pg_typeof('a')::text AS string, pg_typeof(NULL)::text AS nothing, pg_typeof(1)::text AS number;
--> string text | nothing text | number text
--> unknown | unknown | integer
