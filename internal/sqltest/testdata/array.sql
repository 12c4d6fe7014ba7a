SELECT '{1,2,NULL}'::int[], '{{a,b},{"c d",""}}'::text[], '[0:1]={1.50,NaN}'::numeric[], '{}'::bool[], '{ a b , "NULL" , nUll, \,x, "q\"\\"}'::text[];
--> int4 _int4 | text _text | numeric _numeric | bool _bool | text _text
--> {1,2,NULL} | "{{a,b},{\"c d\",\"\"}}" | [0:1]={1.50,NaN} | {} | "{\"a b\",\"NULL\",NULL,\",x\",\"q\\\"\\\\\"}"
SELECT '{2020-01-01,infinity}'::date[], '{"2020-01-01 10:00+02"}'::timestamptz[], '{1 day,2:30}'::interval[], '{-0,1e300,inf}'::float8[], '{t,f}'::_bool, '{"\\x00ff"}'::bytea ARRAY;
--> date _date | timestamptz _timestamptz | interval _interval | float8 _float8 | _bool _bool | bytea _bytea
--> {2020-01-01,infinity} | "{\"2020-01-01 08:00:00+00\"}" | "{\"1 day\",02:30:00}" | {-0,1e+300,Infinity} | {t,f} | "{\"\\\\x00ff\"}"
SELECT '{{},{}}'::int[], '[-2:-1][3:3]={{1},{2}}'::int2[3][], '{a,bb}'::char(3)[], '{abc}'::varchar(2)[], '{1.256}'::numeric(4,2)[], '{"{\"a\": 1}",null}'::jsonb[];
--> int4 _int4 | int2 _int2 | bpchar _bpchar | varchar _varchar | numeric _numeric | jsonb _jsonb
--> {} | [-2:-1][3:3]={{1},{2}} | "{\"a  \",\"bb \"}" | {ab} | {1.26} | "{\"{\\\"a\\\": 1}\",NULL}"
SELECT '{1,2'::int[];
--> ERROR 22P02
SELECT '{{1},2}'::int[];
--> ERROR 22P02
SELECT '{1,{2}}'::int[];
--> ERROR 22P02
SELECT '{{1,2},{3}}'::int[];
--> ERROR 22P02
SELECT '{1,,2}'::int[];
--> ERROR 22P02
SELECT '{1,}'::int[];
--> ERROR 22P02
SELECT '{a"b"}'::text[];
--> ERROR 22P02
SELECT '[1:3]={1}'::int[];
--> ERROR 22P02
SELECT '[2:1]={1}'::int[];
--> ERROR 2202E
SELECT '{{{{{{{1}}}}}}}'::int[];
--> ERROR 54000
SELECT '{1} x'::int[];
--> ERROR 22P02
SELECT '{x}'::int[];
--> ERROR 22P02
SELECT '1 2 3'::int2vector, ('1 2 3'::int2vector)[0], '4 5'::oidvector::oid[], 2 = ANY ('1 2'::int2vector), array_length(''::int2vector::int2[], 2);
--> int2vector oid:22 | int2vector int2 | oid _oid | ?column? bool | array_length int4
--> 1 2 3 | 1 | [0:1]={4,5} | t | NULL
SELECT ARRAY[1, 2.5, NULL], ARRAY['a', 'b'], ARRAY[[1, 2], [3, 4]], ARRAY[ARRAY[1], '{2}'], ARRAY[]::int[], ARRAY['1', 2]::text[], ARRAY[[1.5]]::int[], ARRAY[NULL], ARRAY[NULL::int[]];
--> array _numeric | array _text | array _int4 | array _int4 | array _int4 | array _text | array _int4 | array _text | array _int4
--> {1,2.5,NULL} | {a,b} | {{1,2},{3,4}} | {{1},{2}} | {} | {1,2} | {{2}} | {NULL} | {}
SELECT ARRAY[];
--> ERROR 42P18
SELECT ARRAY[1, 'a'::text];
--> ERROR 42804
SELECT ARRAY[[1, 2], [3]];
--> ERROR 2202E
SELECT '{1,2}'::int[]::int8[], '{1.5,NULL}'::numeric[]::int[], '{1,2}'::int[]::text[], '{1}'::text[]::int[], '{1,2}'::int[]::text, '{1,2}'::text::int[], '{1}'::int[]::bool[];
--> int8 _int8 | int4 _int4 | text _text | int4 _int4 | text text | int4 _int4 | bool _bool
--> {1,2} | {2,NULL} | {1,2} | {1} | {1,2} | {1,2} | {t}
SELECT '{70000}'::int[]::int2[];
--> ERROR 22003
SELECT '{1}'::int[]::date[];
--> ERROR 42846
SELECT 1::int[];
--> ERROR 42846
CREATE TABLE t (id int PRIMARY KEY, n int[], s text[], d numeric[], m int[][], v varchar(3)[] DEFAULT '{}');
--> CREATE TABLE
INSERT INTO t VALUES (1, '{1,2,3}', '{a,b}', '{1.0,2}', '{{1,2},{3,4}}'), (2, '{}', '{"a long text that is not inline",NULL}', '{1.00,2.0}', '{{5}}'), (3, NULL, NULL, NULL, NULL), (4, '[0:2]={3,NULL,-1}', '{a}', '{-1,NaN}', '{7}'), (5, ARRAY[1, 2], ARRAY['b'], ARRAY[10], '{}');
--> INSERT 0 5
INSERT INTO t (id, v) VALUES (6, '{abcd}');
--> ERROR 22001
INSERT INTO t (id, v) VALUES (6, ARRAY['abcd']);
--> ERROR 22001
SELECT * FROM t;
--> id int4 | n _int4 | s _text | d _numeric | m _int4 | v _varchar
--> 1 | {1,2,3} | {a,b} | {1.0,2} | {{1,2},{3,4}} | {}
--> 2 | {} | "{\"a long text that is not inline\",NULL}" | {1.00,2.0} | {{5}} | {}
--> 3 | NULL | NULL | NULL | NULL | {}
--> 4 | [0:2]={3,NULL,-1} | {a} | {-1,NaN} | {7} | {}
--> 5 | {1,2} | {b} | {10} | {} | {}
SELECT id, n[1], n[id], n[2:], n[:1], n[0:9], s[2], m[2][1], m[1], m[1:2][2], m[2:][:], n[NULL], n[1.6], n[3:1], n[1:1][1:1] FROM t;
--> id int4 | n int4 | n int4 | n _int4 | n _int4 | n _int4 | s text | m int4 | m int4 | m _int4 | m _int4 | n int4 | n int4 | n _int4 | n _int4
--> 1 | 1 | 1 | {2,3} | {1} | {1,2,3} | b | 3 | NULL | {{1,2},{3,4}} | {{3,4}} | NULL | 2 | {} | {}
--> 2 | NULL | NULL | {} | {} | {} | NULL | NULL | NULL | {{5}} | {} | NULL | NULL | {} | {}
--> 3 | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL
--> 4 | NULL | NULL | {-1} | {3,NULL} | {3,NULL,-1} | NULL | NULL | 7 | {} | {} | NULL | -1 | {} | {}
--> 5 | 1 | NULL | {2} | {1} | {1,2} | NULL | NULL | NULL | {} | {} | NULL | 2 | {} | {}
SELECT id[1] FROM t;
--> ERROR 42804
SELECT n['a'::text] FROM t;
--> ERROR 42804
SELECT id, cardinality(m), array_length(n, 1), array_lower(n, 1), array_upper(n, 1), array_ndims(m), array_dims(m), array_length(m, 2) FROM t;
--> id int4 | cardinality int4 | array_length int4 | array_lower int4 | array_upper int4 | array_ndims int4 | array_dims text | array_length int4
--> 1 | 4 | 3 | 1 | 3 | 2 | [1:2][1:2] | 2
--> 2 | 1 | NULL | NULL | NULL | 2 | [1:1][1:1] | 1
--> 3 | NULL | NULL | NULL | NULL | NULL | NULL | NULL
--> 4 | 1 | 3 | 0 | 2 | 1 | [1:1] | NULL
--> 5 | 0 | 2 | 1 | 2 | NULL | NULL | NULL
SELECT id, n || 4, 0 || n, n || n, n || '{9}', n || 1.5, s || 'x'::text, n || NULL, array_append(n, NULL), array_prepend(1, n), array_cat(NULL, n) FROM t;
--> id int4 | ?column? _int4 | ?column? _int4 | ?column? _int4 | ?column? _int4 | ?column? _numeric | ?column? _text | ?column? _int4 | array_append _int4 | array_prepend _int4 | array_cat _int4
--> 1 | {1,2,3,4} | {0,1,2,3} | {1,2,3,1,2,3} | {1,2,3,9} | {1,2,3,1.5} | {a,b,x} | {1,2,3} | {1,2,3,NULL} | {1,1,2,3} | {1,2,3}
--> 2 | {4} | {0} | {} | {9} | {1.5} | "{\"a long text that is not inline\",NULL,x}" | {} | {NULL} | {1} | {}
--> 3 | {4} | {0} | NULL | {9} | {1.5} | {x} | NULL | {NULL} | {1} | NULL
--> 4 | [0:3]={3,NULL,-1,4} | [0:3]={0,3,NULL,-1} | [0:5]={3,NULL,-1,3,NULL,-1} | [0:3]={3,NULL,-1,9} | [0:3]={3,NULL,-1,1.5} | {a,x} | [0:2]={3,NULL,-1} | [0:3]={3,NULL,-1,NULL} | [0:3]={1,3,NULL,-1} | [0:2]={3,NULL,-1}
--> 5 | {1,2,4} | {0,1,2} | {1,2,1,2} | {1,2,9} | {1,2,1.5} | {b,x} | {1,2} | {1,2,NULL} | {1,1,2} | {1,2}
SELECT '{{1,2}}'::int[] || '{3,4}'::int[], '{3,4}'::int[] || '{{1,2}}'::int[], '{{1}}'::int[] || '{{2}}'::int[], array_cat(NULL::int[], NULL), array_cat('{}'::int[], NULL);
--> ?column? _int4 | ?column? _int4 | ?column? _int4 | array_cat _int4 | array_cat _int4
--> {{1,2},{3,4}} | {{3,4},{1,2}} | {{1},{2}} | NULL | {}
SELECT '{{1,2}}'::int[] || '{3}'::int[];
--> ERROR 2202E
SELECT '{{1,2}}'::int[] || 3;
--> ERROR 22000
SELECT s || 'x' FROM t;
--> ERROR 22P02
SELECT id, n @> '{1,2}', n <@ '{1,2,3}', n && '{3}', n @> '{}', s @> '{NULL}', d @> '{1}', n <@ '{9,8,7,6,5,4,3,2,1}', '{9,8,7,6,5,4,3,2,1}' && n, n @> '{9,8,7,6,5,4,3,2,1}' FROM t;
--> id int4 | ?column? bool | ?column? bool | ?column? bool | ?column? bool | ?column? bool | ?column? bool | ?column? bool | ?column? bool | ?column? bool
--> 1 | t | t | t | t | f | t | t | t | f
--> 2 | f | t | f | t | f | t | t | f | f
--> 3 | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL
--> 4 | f | f | t | t | f | f | f | t | f
--> 5 | t | t | f | t | f | f | t | t | f
SELECT n @> '{1}'::int8[] FROM t;
--> ERROR 42883
SELECT id, array_position(n, 3), array_position(n, NULL), array_position(n, 2, 3), array_positions(d, 1), array_remove(n, NULL), array_remove(s, 'a'), array_replace(m, 1, NULL) FROM t;
--> id int4 | array_position int4 | array_position int4 | array_position int4 | array_positions _int4 | array_remove _int4 | array_remove _text | array_replace _int4
--> 1 | 3 | NULL | NULL | {1} | {1,2,3} | {b} | {{NULL,2},{3,4}}
--> 2 | NULL | NULL | NULL | {1} | {} | "{\"a long text that is not inline\",NULL}" | {{5}}
--> 3 | NULL | NULL | NULL | NULL | NULL | NULL | NULL
--> 4 | 0 | 1 | NULL | {} | [0:1]={3,-1} | {} | {7}
--> 5 | NULL | NULL | NULL | {} | {1,2} | {b} | {}
SELECT array_position(m, 1) FROM t;
--> ERROR 0A000
SELECT id, array_sort(n), array_sort(n, true), array_sort(n, true, false), array_sort(m, true), array_reverse(n), array_reverse(m), array_sort(d), cardinality(array_shuffle(n)) FROM t;
--> id int4 | array_sort _int4 | array_sort _int4 | array_sort _int4 | array_sort _int4 | array_reverse _int4 | array_reverse _int4 | array_sort _numeric | cardinality int4
--> 1 | {1,2,3} | {3,2,1} | {3,2,1} | {{3,4},{1,2}} | {3,2,1} | {{3,4},{1,2}} | {1.0,2} | 3
--> 2 | {} | {} | {} | {{5}} | {} | {{5}} | {1.00,2.0} | 0
--> 3 | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL
--> 4 | [0:2]={-1,3,NULL} | [0:2]={NULL,3,-1} | [0:2]={3,-1,NULL} | {7} | [0:2]={-1,NULL,3} | {7} | {-1,NaN} | 3
--> 5 | {1,2} | {2,1} | {2,1} | {} | {2,1} | {} | {10} | 2
SELECT array_fill(7, '{2,2}'), array_fill(NULL::text, '{2}', '{0}'), array_fill(1, '{0}'), array_fill(1, '{}'), trim_array('{1,2,3}'::int[], 1), trim_array('{{1},{2}}'::int[], 2), cardinality(array_sample('{1,2,3}'::int[], 2));
--> array_fill _int4 | array_fill _text | array_fill _int4 | array_fill _int4 | trim_array _int4 | trim_array _int4 | cardinality int4
--> {{7,7},{7,7}} | [0:1]={NULL,NULL} | {} | {} | {1,2} | {} | 2
SELECT array_fill(1, '{100000,100000}');
--> ERROR 54000
SELECT array_fill(1, '{1}', '{1,2}');
--> ERROR 2202E
SELECT trim_array('{1}'::int[], 2);
--> ERROR 2202E
SELECT cardinality('{1}');
--> ERROR 42804
SELECT id, array_to_string(n, ','), array_to_string(s, '', '*'), array_to_string(m, NULL) FROM t;
--> id int4 | array_to_string text | array_to_string text | array_to_string text
--> 1 | 1,2,3 | ab | NULL
--> 2 | "" | a long text that is not inline* | NULL
--> 3 | NULL | NULL | NULL
--> 4 | 3,-1 | a | NULL
--> 5 | 1,2 | b | NULL
SELECT string_to_array('a,b,,c', ','), string_to_array('a,b', ',', 'b'), string_to_array('añb', NULL), string_to_array('ab', ''), string_to_array('', ','), string_to_array(NULL, ','), string_to_array('a,', ',', '');
--> string_to_array _text | string_to_array _text | string_to_array _text | string_to_array _text | string_to_array _text | string_to_array _text | string_to_array _text
--> "{a,b,\"\",c}" | {a,NULL} | {a,ñ,b} | {ab} | {} | NULL | {a,NULL}
SELECT string_to_table('a b  c', ' ', '');
--> string_to_table text
--> NULL
--> a
--> b
--> c
SELECT id, unnest(m), unnest(s) FROM t;
--> id int4 | unnest int4 | unnest text
--> 1 | 1 | a
--> 1 | 2 | b
--> 1 | 3 | NULL
--> 1 | 4 | NULL
--> 2 | 5 | a long text that is not inline
--> 2 | NULL | NULL
--> 4 | 7 | a
--> 5 | NULL | b
SELECT id, x, i FROM t, unnest(d) WITH ORDINALITY u (x, i);
--> id int4 | x numeric | i int8
--> 1 | 1.0 | 1
--> 1 | 2 | 2
--> 2 | 1.00 | 1
--> 2 | 2.0 | 2
--> 4 | -1 | 1
--> 4 | NaN | 2
--> 5 | 10 | 1
SELECT id, generate_subscripts(n, 1), generate_subscripts(m, 2, true) FROM t;
--> id int4 | generate_subscripts int4 | generate_subscripts int4
--> 1 | 1 | 2
--> 1 | 2 | 1
--> 1 | 3 | NULL
--> 2 | NULL | 1
--> 4 | 0 | NULL
--> 4 | 1 | NULL
--> 4 | 2 | NULL
--> 5 | 1 | NULL
--> 5 | 2 | NULL
SELECT ARRAY(SELECT id FROM t ORDER BY id DESC), ARRAY(SELECT id FROM t WHERE false), ARRAY(SELECT ARRAY[id, 0] FROM t WHERE id < 3 ORDER BY id);
--> array _int4 | array _int4 | array _int4
--> {5,4,3,2,1} | {} | {{1,0},{2,0}}
SELECT id, ARRAY(SELECT u.id FROM t u WHERE u.id < t.id ORDER BY 1 DESC) FROM t;
--> id int4 | array _int4
--> 1 | {}
--> 2 | {1}
--> 3 | {2,1}
--> 4 | {3,2,1}
--> 5 | {4,3,2,1}
SELECT id, ARRAY(SELECT x * 2 FROM unnest(n) x ORDER BY x) FROM t;
--> id int4 | array _int4
--> 1 | {2,4,6}
--> 2 | {}
--> 3 | {}
--> 4 | {-2,6,NULL}
--> 5 | {2,4}
-- ANY and ALL
SELECT id, 2 = ANY (n), 2 <> ALL (n), 0 < ALL (n), 2 > SOME (n), NULL = ANY (n), 1.0 = ANY (n), 1 = ANY (d), 'a' = ANY (s), id = ANY (m), 'ab' LIKE ANY (s) FROM t;
--> id int4 | ?column? bool | ?column? bool | ?column? bool | ?column? bool | ?column? bool | ?column? bool | ?column? bool | ?column? bool | ?column? bool | ?column? bool
--> 1 | t | f | t | t | NULL | t | t | t | t | f
--> 2 | f | t | t | f | f | f | t | NULL | f | NULL
--> 3 | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL
--> 4 | NULL | NULL | f | t | NULL | NULL | f | t | f | f
--> 5 | t | f | t | t | NULL | t | f | f | f | f
SELECT id FROM t WHERE id = ANY ('{1,4,9}');
--> id int4
--> 1
--> 4
SELECT id FROM t WHERE id = ANY ('{2,NULL}');
--> id int4
--> 2
SELECT id FROM t WHERE id = ANY ('{}');
--> id int4
SELECT id FROM t WHERE id = ANY (ARRAY[1::int8, 5]) OR id = 3;
--> id int4
--> 1
--> 3
--> 5
SELECT id FROM t WHERE id = ANY (ARRAY(SELECT id + 1 FROM t));
--> id int4
--> 2
--> 3
--> 4
--> 5
SELECT id FROM t WHERE n[1] <> ALL ('{}');
--> id int4
--> 1
--> 2
--> 3
--> 4
--> 5
SELECT id FROM t WHERE id <> ALL ('{1,NULL}');
--> id int4
SELECT id, id = ANY ('{1,NULL}'), n[1] = ANY ('{}'), id = ANY (NULL), id <> ALL ('{{1},{2}}'), s[1] NOT LIKE ALL (ARRAY['a %', 'b']), s[1] ILIKE ANY ('{B,x}'), id = ALL ('{}') FROM t;
--> id int4 | ?column? bool | ?column? bool | ?column? bool | ?column? bool | ?column? bool | ?column? bool | ?column? bool
--> 1 | t | f | NULL | f | t | f | t
--> 2 | NULL | f | NULL | f | f | f | t
--> 3 | NULL | f | NULL | t | NULL | NULL | t
--> 4 | NULL | f | NULL | t | t | f | t
--> 5 | NULL | f | NULL | t | f | t | t
SELECT a.id, b.id FROM t a LEFT JOIN t b ON b.id = a.id + 3 WHERE b.id <> ALL ('{}');
--> id int4 | id int4
--> 1 | 4
--> 2 | 5
--> 3 | NULL
--> 4 | NULL
--> 5 | NULL
SELECT a.id, b.id FROM t a JOIN t b ON a.id = ANY (b.n);
--> id int4 | id int4
--> 1 | 1
--> 1 | 5
--> 2 | 1
--> 2 | 5
--> 3 | 1
--> 3 | 4
SELECT 1 = ANY (1);
--> ERROR 42809
SELECT 1 + ANY ('{1}');
--> ERROR 42809
SELECT 1 = ANY ('{a}'::text[]);
--> ERROR 42883
-- Order and equality
SELECT id FROM t ORDER BY n, id;
--> id int4
--> 2
--> 5
--> 1
--> 4
--> 3
SELECT id FROM t ORDER BY s DESC, id;
--> id int4
--> 3
--> 5
--> 2
--> 1
--> 4
SELECT id FROM t ORDER BY d, id;
--> id int4
--> 4
--> 1
--> 2
--> 5
--> 3
SELECT x FROM (VALUES ('{1,2}'::int[]), ('{{1,2}}'), ('[0:1]={1,2}'), ('{{1},{2}}'), ('{1,NULL}'), ('{1}'), ('{-1}'), ('{}')) v (x) ORDER BY x;
--> x _int4
--> {}
--> {-1}
--> {1}
--> [0:1]={1,2}
--> {1,2}
--> {{1,2}}
--> {{1},{2}}
--> {1,NULL}
SELECT x FROM (VALUES ('{1,2}'::numeric[]), ('{{1,2}}'), ('[0:1]={1,2}'), ('{1,NULL}'), ('{0.01}'), ('{0}'), ('{-10}'), ('{-9.5}'), ('{-9}'), ('{inf}'), ('{}')) v (x) ORDER BY x;
--> x _numeric
--> {}
--> {-10}
--> {-9.5}
--> {-9}
--> {0}
--> {0.01}
--> [0:1]={1,2}
--> {1,2}
--> {{1,2}}
--> {1,NULL}
--> {Infinity}
SELECT id, d = '{1,2}', d < '{1,3}', n = '{1,2}', d IN ('{1,2}', '{10.0}'), nullif(d, '{1,2}'), greatest(d, '{2}'), d IS DISTINCT FROM '{1,2}' FROM t;
--> id int4 | ?column? bool | ?column? bool | ?column? bool | ?column? bool | nullif _numeric | greatest _numeric | ?column? bool
--> 1 | t | t | f | t | NULL | {2} | f
--> 2 | t | t | f | t | NULL | {2} | f
--> 3 | NULL | NULL | NULL | NULL | NULL | {2} | t
--> 4 | f | t | f | f | {-1,NaN} | {2} | t
--> 5 | f | f | t | t | {10} | {10} | t
SELECT '{0}'::float8[] = '{-0}', '{1 day}'::interval[] = '{24:00}';
--> ?column? bool | ?column? bool
--> t | t
SELECT '{1}'::int[] = '{1}'::int8[];
--> ERROR 42883
SELECT d::float8[], count(*) FROM t GROUP BY d;
--> d _float8 | count int8
--> NULL | 1
--> {-1,NaN} | 1
--> {1,2} | 2
--> {10} | 1
SELECT count(*), count(DISTINCT d) FROM (SELECT DISTINCT d FROM t) u;
--> count int8 | count int8
--> 4 | 3
SELECT count(DISTINCT d), max(d), min(n) FROM t;
--> count int8 | max _numeric | min _int4
--> 3 | {10} | {}
SELECT DISTINCT ON (d) id FROM t ORDER BY d, id DESC;
--> id int4
--> 4
--> 2
--> 5
--> 3
SELECT a.id, b.id FROM t a JOIN t b USING (d);
--> id int4 | id int4
--> 1 | 1
--> 1 | 2
--> 2 | 1
--> 2 | 2
--> 4 | 4
--> 5 | 5
SELECT id FROM t WHERE d IN (SELECT '{1,2}'::numeric[]);
--> id int4
--> 1
--> 2
SELECT d::float8[] FROM (SELECT d FROM t UNION SELECT '{10.00}') u;
--> d _float8
--> NULL
--> {-1,NaN}
--> {1,2}
--> {10}
SELECT d::float8[] FROM (SELECT d FROM t INTERSECT ALL SELECT '{1,2}') u;
--> d _float8
--> {1,2}
SELECT d::float8[] FROM (SELECT d FROM t EXCEPT SELECT '{1,2}') u;
--> d _float8
--> NULL
--> {-1,NaN}
--> {10}
SELECT CASE WHEN id = 1 THEN n ELSE d END, coalesce(n, '{0}') FROM t;
--> d _numeric | coalesce _int4
--> NULL | {0}
--> {-1,NaN} | [0:2]={3,NULL,-1}
--> {1,2,3} | {1,2,3}
--> {1.00,2.0} | {}
--> {10} | {1,2}
-- Assignment
UPDATE t SET n[2] = 20, n[5] = 50, s[0] = 'z' RETURNING id, n, s;
--> id int4 | n _int4 | s _text
--> 1 | {1,20,3,NULL,50} | [0:2]={z,a,b}
--> 2 | [2:5]={20,NULL,NULL,50} | "[0:2]={z,\"a long text that is not inline\",NULL}"
--> 3 | [2:5]={20,NULL,NULL,50} | [0:0]={z}
--> 4 | [0:5]={3,NULL,20,NULL,NULL,50} | [0:1]={z,a}
--> 5 | {1,20,NULL,NULL,50} | [0:1]={z,b}
UPDATE t SET n[1:2] = '{8,9}', d[:] = '{5,6}' WHERE id IN (1, 4) RETURNING id, n, d;
--> id int4 | n _int4 | d _numeric
--> 1 | {8,9,3,NULL,50} | {5,6}
--> 4 | [0:5]={3,8,9,NULL,NULL,50} | {5,6}
UPDATE t SET m[2][1] = 0, m[1:1][1:2] = '{8,9}' WHERE id IN (1, 3) AND m IS NOT NULL RETURNING m;
--> m _int4
--> {{8,9},{0,4}}
UPDATE t SET m[3][1] = 0 WHERE id = 1;
--> ERROR 2202E
UPDATE t SET m[1] = 0 WHERE id = 1;
--> ERROR 2202E
UPDATE t SET n[NULL] = 0;
--> ERROR 22004
UPDATE t SET n[1:3] = '{1}';
--> ERROR 2202E
UPDATE t SET n[1] = true;
--> ERROR 42804
UPDATE t SET v[1] = 'abcd';
--> ERROR 22001
UPDATE t SET n[2000000000] = 1;
--> ERROR 54000
UPDATE t SET n = '{}', n[1] = 1;
--> ERROR 42601
CREATE TABLE tagged (tags text[] PRIMARY KEY, state text CHECK (state = ANY (ARRAY['on'::varchar, 'off'::varchar]::text[])));
--> CREATE TABLE
COPY tagged FROM STDIN;
{a,"b c"}	on
{}	off
\.
--> COPY 2
INSERT INTO tagged VALUES (ARRAY['a', 'b c'], 'on');
--> ERROR 23505
INSERT INTO tagged VALUES ('{x}', 'dim');
--> ERROR 23514
SELECT * FROM tagged WHERE tags = '{a,b c}';
--> tags _text | state text
--> "{a,\"b c\"}" | on
CREATE VIEW firsts AS SELECT id, n[1], ARRAY[id, 1], id = ANY (n) AS has FROM t;
--> CREATE VIEW
ALTER TABLE t RENAME n TO numbers;
--> ALTER TABLE
SELECT * FROM firsts;
--> id int4 | n int4 | array _int4 | has bool
--> 1 | 8 | {1,1} | NULL
--> 2 | NULL | {2,1} | NULL
--> 3 | NULL | {3,1} | NULL
--> 4 | 8 | {4,1} | NULL
--> 5 | 1 | {5,1} | NULL
/*terrace*/ CREATE TABLE loose (d numeric[] PRIMARY KEY);
--> ERROR 0A000
-- A list with gaps, over many blocks
CREATE TABLE long (id int PRIMARY KEY, price numeric(9,2), name text);
--> CREATE TABLE
INSERT INTO long SELECT i, i, 'n' || i FROM generate_series(1, 9000) i;
--> INSERT 0 9000
SELECT id FROM long WHERE id = ANY ('{9000,-1,2048,2049,8193,NULL}');
--> id int4
--> 2048
--> 2049
--> 8193
--> 9000
SELECT id FROM long WHERE id IN (1, 6144) AND id <> ALL ('{1}');
--> id int4
--> 6144
SELECT id FROM long WHERE price = ANY ('{1,8999.0,4097.001}');
--> id int4
--> 1
--> 8999
SELECT id FROM long WHERE name = ANY ('{n1,n9,m}');
--> id int4
--> 1
--> 9
SELECT d::float8[], id > 1, count(*) FROM (VALUES (1, '{1.0}'::numeric[]), (2, '{1}'), (3, '{1.00}')) v (id, d) GROUP BY ROLLUP (d, id > 1);
--> d _float8 | ?column? bool | count int8
--> NULL | NULL | 3
--> {1} | NULL | 3
--> {1} | f | 1
--> {1} | t | 2
SELECT id, count(*) OVER (PARTITION BY d), rank() OVER (ORDER BY d) FROM (VALUES (1, '{1.0}'::numeric[]), (2, '{1}'), (3, '{0.5}')) v (id, d);
--> id int4 | count int8 | rank int8
--> 1 | 2 | 2
--> 2 | 2 | 2
--> 3 | 1 | 1
SELECT d::float8[], id FROM (VALUES (1, '{1.0}'::numeric[])) a (id, d) FULL JOIN (VALUES ('{1}'::numeric[]), ('{2}')) b (d) USING (d);
--> d _float8 | id int4
--> {1} | 1
--> {2} | NULL
SELECT count(*) FROM (VALUES ('{1.0}'::numeric[]), ('{1}')) v (d) GROUP BY d HAVING d = '{1.000}' ORDER BY d;
--> count int8
--> 2
INSERT INTO tagged AS t VALUES ('{}', 'on') ON CONFLICT (tags) DO UPDATE SET tags[1] = t.state RETURNING *;
--> tags _text | state text
--> {off} | off
MERGE INTO tagged USING (VALUES ('off')) v (x) ON x = ANY (tags) WHEN MATCHED THEN UPDATE SET tags[2] = x RETURNING tags;
--> tags _text
--> {off,off}
SELECT 'a' ~ ANY ('{^b,^a}'), 'a' !~ ALL (ARRAY['b', NULL]), ARRAY['a'::char(2)], (ARRAY['a'::char(2)])[1], ARRAY['a'::varchar] || 'b'::text, ARRAY['a'] || 'b'::varchar, ('{"a": [5]}'::jsonb)['a'][0];
--> ?column? bool | ?column? bool | array _bpchar | array bpchar | ?column? _varchar | ?column? _text | jsonb jsonb
--> t | NULL | "{\"a \"}" | "a " | {a,b} | {a,b} | 5
SELECT 'a'::varchar = ANY ('{a}'), 'a '::char(2) = ANY ('{a}'), 'a'::name = ANY (ARRAY['a']), 1::int2 = ANY (ARRAY[1.0::float8]), date '2020-01-01' = ANY (ARRAY[timestamp '2020-01-01']), '1' = ANY (ARRAY[1]), 'a' = ANY ('{a}');
--> ?column? bool | ?column? bool | ?column? bool | ?column? bool | ?column? bool | ?column? bool | ?column? bool
--> t | t | t | t | t | t | t
