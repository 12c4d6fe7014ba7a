// Reads the tables and views of a database.

const listing = `SELECT n.nspname AS schema, c.relname AS name, c.relkind = 'v' AS view, pg_table_is_visible(c.oid) AS visible,
    c.oid::regclass::text AS quoted, quote_ident(c.relname) AS quoted_name,
    a.attname AS column_name, quote_ident(a.attname) AS quoted_column, format_type(a.atttypid, a.atttypmod) AS type
  FROM pg_catalog.pg_class c
  JOIN pg_catalog.pg_namespace n ON n.oid = c.relnamespace
  JOIN pg_catalog.pg_attribute a ON a.attrelid = c.oid AND a.attnum > 0 AND NOT a.attisdropped
  WHERE c.relkind IN ('r', 'v') AND n.nspname NOT IN ('pg_catalog', 'information_schema') AND has_any_column_privilege(c.oid, 'SELECT')
  ORDER BY n.nspname = 'terrace', n.nspname, c.relname, a.attnum`;

const shortTypes = [["timestamp with time zone", "timestamptz"], [" without time zone", ""], ["character varying", "varchar"], ["double precision", "float8"]];

const shorten = (type) => shortTypes.reduce((text, [long, short]) => text.replace(long, short), type);

/**
 * Returns those that the role may read. What is quoted is ready for SQL, and a table is
 * visible if its name needs no schema.
 */
export async function readSchema(client, signal) {
  const tables = Map.groupBy(await client.records(listing, { signal }), (record) => record.quoted);
  return [...tables.values()].map((records) => {
    const [{ schema, name, view, visible, quoted, quoted_name }] = records;
    const columns = records.map((record) => ({ name: record.column_name, quoted: record.quoted_column, type: shorten(record.type) }));
    return { schema, name, view, visible, quoted, quotedName: quoted_name, columns };
  });
}
