SELECT '\x00FF 41'::bytea, 'a\\b\001'::bytea, ''::bytea, 'é'::bytea, '\x41'::bytea::text, '\x41'::text::bytea;
--> bytea bytea | bytea bytea | bytea bytea | bytea bytea | text text | bytea bytea
--> \x00ff41 | \x615c6201 | \x | \xc3a9 | \x41 | \x41
SELECT '\x0'::bytea;
--> ERROR 22023
SELECT '\xzz'::bytea;
--> ERROR 22023
SELECT 'a\9'::bytea;
--> ERROR 22P02
SELECT 'A0EEBC99-9C0B-4EF8-BB6D-6BB9BD380A11'::uuid, '{a0eebc999c0b4ef8bb6d6bb9bd380a11}'::uuid, 'a0ee-bc99-9c0b-4ef8-bb6d-6bb9-bd38-0a11'::uuid::text;
--> uuid uuid | uuid uuid | text text
--> a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11 | a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11 | a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11
SELECT 'a0eebc99'::uuid;
--> ERROR 22P02
SELECT 'a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11-'::uuid;
--> ERROR 22P02
CREATE TABLE t (id uuid PRIMARY KEY, b bytea, at time(3), o oid, n name, c "char");
--> CREATE TABLE
INSERT INTO t VALUES ('00000000-0000-0000-0000-000000000000', '\x', '00:00', 0, 'a', 'a'), ('ffffffff-ffff-ffff-ffff-ffffffffffff', '\xff00fe', '24:00', 4294967295, repeat('é', 40), 'xyz'), ('a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11', 'hello, long world', '13:45:10.12345', -2, '', ''), ('80000000-0000-0000-0000-000000000000', NULL, NULL, NULL, NULL, NULL);
--> INSERT 0 4
COPY t FROM STDIN;
00000000-0000-0000-0000-000000000001	\\x00	1:02 pm	7	n	q
\.
--> COPY 1
INSERT INTO t (id) VALUES ('A0EEBC999C0B4EF8BB6D6BB9BD380A11');
--> ERROR 23505
INSERT INTO t (id) VALUES ('a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a12'::text);
--> ERROR 42804
SELECT * FROM t ORDER BY id;
--> id uuid | b bytea | at time | o oid | n name | c char
--> 00000000-0000-0000-0000-000000000000 | \x | 00:00:00 | 0 | a | a
--> 00000000-0000-0000-0000-000000000001 | \x00 | 13:02:00 | 7 | n | q
--> 80000000-0000-0000-0000-000000000000 | NULL | NULL | NULL | NULL | NULL
--> a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11 | \x68656c6c6f2c206c6f6e6720776f726c64 | 13:45:10.123 | 4294967294 | "" | ""
--> ffffffff-ffff-ffff-ffff-ffffffffffff | \xff00fe | 24:00:00 | 4294967295 | ééééééééééééééééééééééééééééééé | x
SELECT id FROM t WHERE id = ANY ('{80000000-0000-0000-0000-000000000000,ffffffff-ffff-ffff-ffff-ffffffffffff}');
--> id uuid
--> 80000000-0000-0000-0000-000000000000
--> ffffffff-ffff-ffff-ffff-ffffffffffff
SELECT b FROM t WHERE b > '\x00' ORDER BY b;
--> b bytea
--> \x68656c6c6f2c206c6f6e6720776f726c64
--> \xff00fe
SELECT id FROM t WHERE id = 'x'::text;
--> ERROR 42883
SELECT 'id ' || id, concat(b, id, at), b || '\x01', b || b, n || c::text, o::int, o::int8, c::int, n = 'a', c = 'a', c::text = n, o = 7, o > 7::int8 FROM t;
--> ?column? text | concat text | ?column? bytea | ?column? bytea | ?column? text | o int4 | o int8 | c int4 | ?column? bool | ?column? bool | ?column? bool | ?column? bool | ?column? bool
--> id 00000000-0000-0000-0000-000000000000 | \x00000000-0000-0000-0000-00000000000000:00:00 | \x01 | \x | aa | 0 | 0 | 97 | t | t | t | f | f
--> id 00000000-0000-0000-0000-000000000001 | \x0000000000-0000-0000-0000-00000000000113:02:00 | \x0001 | \x0000 | nq | 7 | 7 | 113 | f | f | f | t | f
--> id 80000000-0000-0000-0000-000000000000 | 80000000-0000-0000-0000-000000000000 | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL
--> id a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11 | \x68656c6c6f2c206c6f6e6720776f726c64a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a1113:45:10.123 | \x68656c6c6f2c206c6f6e6720776f726c6401 | \x68656c6c6f2c206c6f6e6720776f726c6468656c6c6f2c206c6f6e6720776f726c64 | "" | -2 | 4294967294 | 0 | f | f | t | f | t
--> id ffffffff-ffff-ffff-ffff-ffffffffffff | \xff00feffffffff-ffff-ffff-ffff-ffffffffffff24:00:00 | \xff00fe01 | \xff00feff00fe | éééééééééééééééééééééééééééééééx | -1 | 4294967295 | 120 | f | f | f | f | t
SELECT length(b), octet_length(b), bit_length(b), bit_count(b), position('\x00' IN b), substring(b FROM 2), substring(b FROM 0 FOR 3), reverse(b), btrim(b, '\xffd8'), md5(b), crc32(b), crc32c(b) FROM t;
--> length int4 | octet_length int4 | bit_length int4 | bit_count int8 | position int4 | substring bytea | substring bytea | reverse bytea | btrim bytea | md5 text | crc32 int8 | crc32c int8
--> 0 | 0 | 0 | 0 | 0 | \x | \x | \x | \x | d41d8cd98f00b204e9800998ecf8427e | 0 | 0
--> 1 | 1 | 8 | 0 | 1 | \x | \x00 | \x00 | \x00 | 93b885adfe0da089cdf634904fd59f71 | 3523407757 | 1383945041
--> 17 | 17 | 136 | 69 | 0 | \x656c6c6f2c206c6f6e6720776f726c64 | \x6865 | \x646c726f7720676e6f6c202c6f6c6c6568 | \x68656c6c6f2c206c6f6e6720776f726c64 | 6a52b4f2632cea580b9e89035b3db53b | 877515899 | 2071035180
--> 3 | 3 | 24 | 15 | 2 | \x00fe | \xff00 | \xfe00ff | \x00fe | 13a18f27d9e54107c1d22c7d67f55018 | 467415780 | 2927057024
--> NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL
SELECT encode(b, 'hex'), encode(b, 'base64'), encode(b, 'ESCAPE'), decode(encode(b, 'base64'), 'base64') = b, sha256(b), overlay(b PLACING '\x99' FROM 2) FROM t;
--> encode text | encode text | encode text | ?column? bool | sha256 bytea | overlay bytea
--> "" | "" | "" | t | \xe3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855 | \x99
--> 00 | AA== | \000 | t | \x6e340b9cffb37a989ca544e6bb780a2c78901d3fb33738768511a30617afa01d | \x0099
--> 68656c6c6f2c206c6f6e6720776f726c64 | aGVsbG8sIGxvbmcgd29ybGQ= | hello, long world | t | \x777ff5a81685e21cb18360895e3068a0f615a6b161fd1d705719747a666a6250 | \x68996c6c6f2c206c6f6e6720776f726c64
--> NULL | NULL | NULL | NULL | NULL | NULL
--> ff00fe | /wD+ | \377\000\376 | t | \xaf9ceddc9d8b08ac09e1994bfd20459b5e377425df7354dfce3501992828a5b7 | \xff99fe
SELECT sha224(''), sha384(''), sha512(''), length(encode(repeat('a', 57)::bytea, 'base64')), decode('YQ= =', 'base64'), decode('a\000', 'escape');
--> sha224 bytea | sha384 bytea | sha512 bytea | length int4 | decode bytea | decode bytea
--> \xd14a028c2a3a2bc9476102bb288234c415a2b01f828ea62ac5b3e42f | \x38b060a751ac96384cd9327eb1b1e36a21fdb71114be07434c0cc7bf63f6e1da274edebfe76f65fbd51ad2f14898b95b | \xcf83e1357eefb8bdf1542850d66d8007d620e4050b5715dc83f4a921d36ce9ce47d0d13c5d85f2b0ff8318d2877eec2f63b931bd47417a81a538327af927da3e | 77 | \x61 | \x6100
SELECT decode('YQ', 'base64');
--> ERROR 22023
SELECT encode('a', 'rot13');
--> ERROR 22023
SELECT get_byte('\x0102', 1), get_bit('\x0102'::bytea, 9), set_byte('\x0102', 0, 511), set_bit('\x0102'::bytea, 0, 0), 258::bytea, (-1)::int2::bytea, '\xfffe'::bytea::int2, '\xfffe'::bytea::int;
--> get_byte int4 | get_bit int4 | set_byte bytea | set_bit bytea | bytea bytea | bytea bytea | int2 int2 | int4 int4
--> 2 | 1 | \xff02 | \x0002 | \x00000102 | \xffff | -2 | 65534
SELECT get_byte('\x01', 1);
--> ERROR 2202E
SELECT set_bit('\x01'::bytea, 1, 2);
--> ERROR 22023
SELECT convert_to('é', 'UTF8'), convert_to('é', 'LATIN1'), convert_from('\xe9', 'latin1'), convert_from('\xc3a9', 'utf-8');
--> convert_to bytea | convert_to bytea | convert_from text | convert_from text
--> \xc3a9 | \xe9 | é | é
SELECT convert_from('\xff', 'UTF8');
--> ERROR 22021
SELECT convert_to('€', 'LATIN1');
--> ERROR 22P05
SELECT upper(b) FROM t;
--> ERROR 42883
-- Bounds of long values that end in the greatest byte
CREATE TABLE high (b bytea);
--> CREATE TABLE
INSERT INTO high SELECT decode(repeat('ff', n), 'hex') FROM generate_series(300, 302) n;
--> INSERT 0 3
SELECT length(b) FROM high WHERE b > decode(repeat('ff', 301), 'hex');
--> length int4
--> 302
SELECT uuid_extract_version(gen_random_uuid()), uuid_extract_version(uuidv7()), uuidv7() < uuidv7(), uuidv4() = uuidv4(), uuid_extract_timestamp(uuidv7('1 day')) > now() + '23:00';
--> uuid_extract_version int2 | uuid_extract_version int2 | ?column? bool | ?column? bool | ?column? bool
--> 4 | 7 | t | f | t
SELECT uuid_extract_timestamp('017f22e2-79b0-7cc3-98c4-dc0c0c07398f'), uuid_extract_timestamp('c232ab00-9414-11ec-b3c8-9f6bdeced846'), uuid_extract_timestamp(id), uuid_extract_version(id) FROM t;
--> uuid_extract_timestamp timestamptz | uuid_extract_timestamp timestamptz | uuid_extract_timestamp timestamptz | uuid_extract_version int2
--> 2022-02-22 19:22:22+00 | 2022-02-22 19:22:22+00 | NULL | 4
--> 2022-02-22 19:22:22+00 | 2022-02-22 19:22:22+00 | NULL | NULL
--> 2022-02-22 19:22:22+00 | 2022-02-22 19:22:22+00 | NULL | NULL
--> 2022-02-22 19:22:22+00 | 2022-02-22 19:22:22+00 | NULL | NULL
--> 2022-02-22 19:22:22+00 | 2022-02-22 19:22:22+00 | NULL | NULL
-- The time of day
SELECT time '04:05', '040506'::time, '4:05 PM'::time, '12:00 am'::time, '04:05:06.789-8'::time, '2003-04-12 04:05:06 America/New_York'::time, 'allballs'::time, '23:59:60'::time, '23:59:59.9'::time(0), 'T04:05'::time without time zone, '04:05 PST'::time;
--> time time | time time | time time | time time | time time | time time | time time | time time | time time | time time | time time
--> 04:05:00 | 04:05:06 | 16:05:00 | 00:00:00 | 04:05:06.789 | 04:05:06 | 00:00:00 | 24:00:00 | 24:00:00 | 04:05:00 | 04:05:00
SELECT '24:00:01'::time;
--> ERROR 22008
SELECT '2020-01-01'::time;
--> ERROR 22007
SELECT 'noon'::time;
--> ERROR 22007
SELECT '250000'::time;
--> ERROR 22008
SELECT at + interval '11 hours', at - interval '1 day 1 minute', interval '1 hour' + at, at - time '01:00', date '2020-02-28' + at, at::interval, at * 2, at < '12:00', at = interval '0' FROM t;
--> ?column? time | ?column? time | ?column? time | ?column? interval | ?column? timestamp | at interval | ?column? interval | ?column? bool | ?column? bool
--> 00:02:00 | 13:01:00 | 14:02:00 | 12:02:00 | 2020-02-28 13:02:00 | 13:02:00 | 26:04:00 | f | f
--> 00:45:10.123 | 13:44:10.123 | 14:45:10.123 | 12:45:10.123 | 2020-02-28 13:45:10.123 | 13:45:10.123 | 27:30:20.246 | f | f
--> 11:00:00 | 23:59:00 | 01:00:00 | -01:00:00 | 2020-02-28 00:00:00 | 00:00:00 | 00:00:00 | t | t
--> 11:00:00 | 23:59:00 | 01:00:00 | 23:00:00 | 2020-02-29 00:00:00 | 24:00:00 | 48:00:00 | f | f
--> NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL
SELECT extract(hour FROM at), extract(second FROM at), extract(epoch FROM at), date_part('milliseconds', at) FROM t;
--> extract numeric | extract numeric | extract numeric | date_part float8
--> 0 | 0.000000 | 0.000000 | 0
--> 13 | 0.000000 | 46920.000000 | 0
--> 13 | 10.123000 | 49510.123000 | 10123
--> 24 | 0.000000 | 86400.000000 | 0
--> NULL | NULL | NULL | NULL
SELECT extract(day FROM at) FROM t;
--> ERROR 0A000
SELECT min(at), max(at), max(b), min(o) FROM t;
--> min time | max time | max bytea | min oid
--> 00:00:00 | 24:00:00 | \xff00fe | 0
SELECT timestamp '2020-01-01 10:11:12'::time, timestamptz '2020-01-01 10:11+02'::time, interval '-1 hour'::time, make_time(1, 2, 3.5), localtime = localtimestamp::time, localtime(0) IS NULL;
--> time time | time time | time time | make_time time | ?column? bool | ?column? bool
--> 10:11:12 | 08:11:00 | 23:00:00 | 01:02:03.5 | t | f
SELECT make_time(1, 60, 0);
--> ERROR 22008
SELECT time '01:00' = date '2020-01-01';
--> ERROR 42883
SELECT coalesce(time '01:00', date '2020-01-01');
--> ERROR 42846
SELECT date '2020-01-01' + '1';
--> ERROR 42725
SELECT 4294967296::oid;
--> ERROR 22003
SELECT (-1)::"char"::text, '\377'::"char"::int, 65::"char", ''::void, coalesce(1::oid, 2), coalesce(2, 1::oid), 'a'::name < 'b'::varchar, 'a '::char(2) = 'a'::name;
--> text text | int4 int4 | char char | void oid:2278 | coalesce oid | coalesce oid | ?column? bool | ?column? bool
--> \377 | -1 | A | "" | 1 | 2 | t | t
SELECT '1'::json = '1'::json;
--> ERROR 42883
SELECT DISTINCT '1'::json;
--> ERROR 42883
SELECT '1'::json ORDER BY 1;
--> ERROR 42883
/*terrace*/ SELECT '::1'::inet;
--> ERROR 0A000
/*terrace*/ SELECT '{}'::timetz[];
--> ERROR 0A000
