-- One JSON document for each published table: see the type shape.
WITH RECURSIVE listed AS MATERIALIZED (
    -- A publication that was renamed or given other options has a new xmin, even if that was undone since.
    SELECT c.oid, t.attnames, t.rowfilter, p.oid AS publication, concat(p.oid, '@', p.xmin) AS terms,
        p.pubdelete, p.pubtruncate
    FROM pg_publication_tables t
    JOIN pg_publication p USING (pubname)
    JOIN pg_namespace n ON n.nspname = t.schemaname
    JOIN pg_class c ON c.relnamespace = n.oid AND c.relname = t.tablename
    WHERE t.pubname = ANY (:publications)
), published AS MATERIALIZED (
    SELECT oid, min(attnames) AS names, count(DISTINCT attnames) > 1 AS ambiguous,
        CASE WHEN every(rowfilter IS NOT NULL) THEN string_agg(rowfilter, ' OR ' ORDER BY publication) END AS filter,
        array_agg(publication) AS publications, string_agg(terms, ' ' ORDER BY publication) AS terms,
        NOT (bool_or(pubdelete) AND bool_or(pubtruncate)) AS selective,
        oid || ARRAY(SELECT relid::oid FROM pg_partition_ancestors(oid)) AS lineage
    FROM listed l
    -- The changes of a partition are sent as those of its topmost ancestor that is listed.
    WHERE :relation IN (0, oid)
        AND NOT EXISTS (SELECT FROM pg_partition_ancestors(l.oid) a WHERE a.relid <> l.oid AND a.relid IN (SELECT oid FROM listed))
    GROUP BY oid
), peeled (declared, base, modifier, arrays) AS (
    -- Each type in use, and what is under its domains and arrays.
    SELECT DISTINCT atttypid, atttypid, -1, 0 FROM pg_attribute WHERE attrelid IN (SELECT oid FROM published) AND attnum > 0
    UNION ALL
    SELECT declared, CASE typtype WHEN 'd' THEN typbasetype ELSE typelem END, greatest(modifier, typtypmod), arrays + (typtype <> 'd')::int
    FROM peeled JOIN pg_type t ON t.oid = base
    WHERE typtype = 'd' OR typoutput = 'array_out'::regproc
), base AS MATERIALIZED (
    SELECT peeled.*, CASE typtype WHEN 'e' THEN json_build_object('schema', nspname, 'name', typname,
        'labels', ARRAY(SELECT enumlabel FROM pg_enum WHERE enumtypid = base ORDER BY enumsortorder)) END AS enum
    FROM peeled JOIN pg_type t ON t.oid = base JOIN pg_namespace n ON n.oid = typnamespace
    WHERE typtype <> 'd' AND typoutput <> 'array_out'::regproc
)
SELECT json_build_object(
    'oid', c.oid::int8, 'schema', n.nspname, 'name', c.relname, 'partitioned', c.relkind = 'p',
    'filter', p.filter, 'ambiguous', p.ambiguous, 'attributes', c.relnatts, 'selective', p.selective,
    'named', EXISTS (SELECT FROM pg_publication_rel WHERE prpubid = ANY (p.publications) AND prrelid = c.oid),
    'terms', concat(p.terms,
        ARRAY(SELECT oid FROM pg_publication_rel WHERE prpubid = ANY (p.publications) AND prrelid = ANY (p.lineage) ORDER BY 1),
        -- A table's dependency on its schema is written again whenever it moves.
        ARRAY(SELECT concat(s.oid, '@', d.xmin) FROM pg_publication_namespace s JOIN pg_class a ON a.relnamespace = s.pnnspid
            LEFT JOIN pg_depend d ON (d.classid, d.objid, d.refclassid) = (a.tableoid, a.oid, 'pg_namespace'::regclass)
            WHERE s.pnpubid = ANY (p.publications) AND a.oid = ANY (p.lineage) ORDER BY 1)),
    'key', (SELECT ARRAY(SELECT attname FROM unnest(indkey) WITH ORDINALITY k (attnum, place) JOIN pg_attribute USING (attnum)
            WHERE attrelid = c.oid AND place <= indnkeyatts ORDER BY place)
        FROM pg_index
        WHERE indrelid = c.oid AND indimmediate AND indisvalid AND (indisprimary OR indisreplident)
        ORDER BY indisreplident DESC LIMIT 1),
    'unsent', ARRAY(SELECT attname FROM pg_attribute
        WHERE attrelid = c.oid AND attgenerated <> '' AND NOT attisdropped AND attname <> ALL (sent.names) ORDER BY attnum),
    'columns', ARRAY(
        SELECT json_build_object('number', a.attnum, 'name', a.attname, 'oid', a.atttypid::int8, 'modifier', a.atttypmod,
            'typeName', format_type(a.atttypid, a.atttypmod), 'notNull', a.attnotnull, 'version', a.xmin::text,
            'base', b.base::int8, 'baseModifier', greatest(a.atttypmod, b.modifier), 'arrays', b.arrays, 'enum', b.enum,
            'fills', ARRAY(SELECT DISTINCT CASE WHEN m.atthasmissing THEN m.attmissingval::text END
                FROM pg_attribute m WHERE m.attrelid = ANY (leaves.oids) AND m.attname = a.attname))
        FROM pg_attribute a JOIN base b ON b.declared = a.atttypid
        WHERE a.attrelid = c.oid AND a.attname = ANY (sent.names) ORDER BY a.attnum),
    'leaves', ARRAY(
        SELECT json_build_object('oid', l.oid::int8, 'file', l.relfilenode::int8, 'toast', l.reltoastrelid::int8, 'unlogged', l.relpersistence = 'u',
            -- An update of the row that was rolled back has overwritten its cmin.
            'writer', CASE WHEN l.xmax = '0' THEN l.xmin::text::int8 END, 'command', l.cmin::text::int8,
            'identity', (SELECT ARRAY(SELECT attname FROM pg_attribute WHERE attrelid = l.oid AND attnum = ANY ((indkey::int2[])[0:indnkeyatts - 1]) ORDER BY attnum)
                FROM pg_index WHERE indrelid = l.oid AND indimmediate AND (l.relreplident = 'd' AND indisprimary OR l.relreplident = 'i' AND indisreplident)),
            -- Attaching a table writes the rows of its columns again, but not those of its system columns.
            'born', EXISTS (SELECT FROM pg_attribute own JOIN pg_attribute system USING (attrelid)
                WHERE attrelid = l.oid AND own.attnum > 0 AND system.attnum = -1 AND own.xmin = system.xmin AND own.cmin = system.cmin))
        FROM pg_class l WHERE l.oid = ANY (leaves.oids) ORDER BY l.oid))
FROM published p
JOIN pg_class c USING (oid)
JOIN pg_namespace n ON n.oid = c.relnamespace,
LATERAL (SELECT ARRAY(SELECT attname FROM pg_attribute WHERE attrelid = c.oid AND attnum > 0 AND attname = ANY (p.names)
    AND (attgenerated = '' OR current_setting('server_version_num')::int >= 180000)) AS names) sent,
LATERAL (SELECT CASE c.relkind WHEN 'p' THEN ARRAY(SELECT relid::oid FROM pg_partition_tree(c.oid) WHERE isleaf) ELSE ARRAY[c.oid] END AS oids) leaves
WHERE cardinality(sent.names) > 0
ORDER BY n.nspname, c.relname
