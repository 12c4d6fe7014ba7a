package load

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/terrace/terrace/internal/ingest"
	"github.com/terrace/terrace/internal/ingest/survey"
	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/sql/parse"
	"github.com/terrace/terrace/internal/types"
)

// lookUpSQL takes a table's name, and an expression for the schema in which it would be created.
const lookUpSQL = `SELECT json_build_object(
	'schema', %[2]s, 'readOnly', current_setting('transaction_read_only') = 'on', 'kind', (SELECT relkind FROM pg_catalog.pg_class WHERE oid = t),
	'allowed', CASE WHEN t IS NULL THEN has_schema_privilege(%[2]s, 'CREATE') ELSE has_any_column_privilege(t, 'INSERT') END,
	'upserts', (SELECT 'upsert=true' = ANY (reloptions) FROM pg_catalog.pg_class WHERE oid = t),
	'key', (SELECT conkey FROM pg_catalog.pg_constraint WHERE conrelid = t AND contype = 'p'),
	'attributes', (SELECT json_agg(json_build_object('number', attnum, 'name', attname, 'type', atttypid::bigint, 'typmod', atttypmod) ORDER BY attnum)
		FROM pg_catalog.pg_attribute WHERE attrelid = t AND attnum > 0 AND attgenerated = ''))::text
FROM (SELECT to_regclass(%[1]s)::oid AS t) AS found`

// keptSQL counts the rows of a schema's table in a way that no quota refuses.
const keptSQL = `SELECT coalesce(sum(rows - deleted_rows), 0)::text FROM terrace.segments WHERE schema_name = %s AND table_name = %s`

// table is what lookUpSQL says of one, which may be missing.
type table struct {
	name name

	Schema, Kind               string
	Allowed, ReadOnly, Upserts bool
	Key                        []int
	Attributes                 []attribute
}

type attribute struct {
	Number int
	Name   string
	Type   uint32
	Typmod int32
}

// lookUp refuses a load that the statements to come would refuse whatever the files hold.
func (l *loader) lookUp(ctx context.Context) (*table, error) {
	t, schema := &table{name: nameOf(l.Table)}, "current_schema()"
	if t.name.table == "" {
		return nil, pgerr.New(pgerr.InvalidName, "the table's name is empty")
	}
	if t.name.schema != "" {
		schema = parse.QuoteText(t.name.schema)
	}
	text, err := l.query(ctx, fmt.Sprintf(lookUpSQL, parse.QuoteText(t.name.String()), schema))
	if err != nil {
		return nil, err
	}
	if err := json.Unmarshal([]byte(text), t); err != nil {
		return nil, err
	}
	if err := t.checkWritable(); err != nil || !t.exists() || len(l.Key) == 0 {
		return t, err
	}
	return t, t.checkKey(l.Key)
}

func (t *table) exists() bool { return t.Kind != "" }

func (t *table) checkWritable() error {
	switch {
	case t.ReadOnly:
		return pgerr.New(pgerr.ReadOnlySQLTransaction, "cannot execute COPY FROM in a read-only transaction")
	case t.exists() && t.Kind != "r":
		return pgerr.New(pgerr.WrongObjectType, `"%s" is not a table`, t.name.table)
	case t.Allowed:
		return nil
	case t.exists():
		return pgerr.New(pgerr.InsufficientPrivilege, "permission denied for table %s", t.name.table)
	case t.Schema == "":
		return pgerr.New(pgerr.InvalidSchemaName, "no schema has been selected to create in")
	}
	return pgerr.New(pgerr.InsufficientPrivilege, "permission denied for schema %s", t.Schema).
		WithDetail(`Table "%s" does not exist, and would be created.`, t.name.table)
}

// columns returns those that COPY can fill, or nil for a table that is missing.
// An enum counts as text.
func (t *table) columns() (columns []ingest.Column) {
	for _, a := range t.Attributes {
		of, known := types.FromOID(a.Type)
		if !known {
			of = types.Of(types.Text)
		}
		columns = append(columns, ingest.Column{Name: a.Name, Type: of.WithTypmod(a.Typmod)})
	}
	return columns
}

// unfilled returns a notice if the rows that a file replaces lose some of their values.
func (t *table) unfilled(filled []string) []string {
	var lacking []string
	for _, a := range t.Attributes {
		if !slices.Contains(filled, a.Name) {
			lacking = append(lacking, a.Name)
		}
	}
	if !t.Upserts || filled == nil || lacking == nil {
		return nil
	}
	return []string{"rows are replaced whole, so those with a key of this file now have the default or NULL in " + quoteAll(lacking)}
}

// checkKey refuses a key that the table does not have, in any order.
func (t *table) checkKey(key []string) error {
	var own []string
	for _, a := range t.Attributes {
		if slices.Contains(t.Key, a.Number) {
			own = append(own, a.Name)
		}
	}
	given, err := keyOf(t.columns(), key)
	if err != nil || slices.Equal(slices.Sorted(slices.Values(given)), slices.Sorted(slices.Values(own))) {
		return err
	}
	return pgerr.New(pgerr.InvalidColumnReference, `table "%s" exists, and its primary key is not (%s)`, t.name.table, quoteAll(given)).
		WithDetail("Its key is: %s.", cmp.Or(quoteAll(own), "none")).WithHint("Leave out the option key, or load into a new table.")
}

// keyOf returns the columns that a key names, as a header would name them.
func keyOf(columns []ingest.Column, key []string) ([]string, error) {
	names := make([]string, len(columns))
	for i, column := range columns {
		names[i] = column.Name
	}
	var found []string
	for _, word := range key {
		i := survey.Match(columns, word)
		if i < 0 {
			return nil, pgerr.New(pgerr.UndefinedColumn, `column "%s" named in key does not exist`, word).
				WithDetail("The columns are: %s.", quoteAll(names))
		}
		found = append(found, names[i])
	}
	return found, nil
}

// definition returns the CREATE TABLE, laid out for people.
func (t *table) definition(columns []ingest.Column, key []string) (string, error) {
	key, err := keyOf(columns, key)
	if err != nil {
		return "", err
	}
	var lines []string
	for _, column := range columns {
		lines = append(lines, parse.Quote(column.Name)+" "+column.Type.String())
	}
	options := ""
	if key != nil {
		lines, options = append(lines, "PRIMARY KEY ("+quoteAll(key)+")"), " WITH (upsert = true)"
	}
	return fmt.Sprintf("CREATE TABLE %s (\n  %s\n)%s", t.name, strings.Join(lines, ",\n  "), options), nil
}
