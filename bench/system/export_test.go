package system

import (
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// exported has a column of each type. Values are SQL that both systems read, unless want gives DuckDB's.
var exported = []struct {
	terrace, duckDB, values, want string
	// fromText turns PostgreSQL's text of a value, c, into DuckDB's.
	fromText string
	// spelled says that Parquet has no type for the values.
	spelled bool
}{
	{terrace: "boolean", duckDB: "BOOLEAN", values: "true;false"},
	{terrace: "smallint", duckDB: "SMALLINT", values: "'-32768';7"},
	{terrace: "integer", duckDB: "INTEGER", values: "'-2147483648';2147483647"},
	{terrace: "bigint", duckDB: "BIGINT", values: "'-9223372036854775808';9223372036854775807"},
	{terrace: "real", duckDB: "FLOAT", values: "'0.1';'NaN'"},
	{terrace: "double precision", duckDB: "DOUBLE", values: "'1e-300';'-Infinity'"},
	{terrace: "numeric(12,2)", duckDB: "DECIMAL(12,2)", values: "-9999999999.99;0.5"},
	{terrace: "numeric(30,4)", duckDB: "DECIMAL(30,4)", values: "-12345678901234567890123456.789;1"},
	{terrace: "numeric", duckDB: "VARCHAR", values: "'NaN';'1.50'", spelled: true},
	{terrace: "text", duckDB: "VARCHAR", values: "'é, \"quoted\"\nand long';''"},
	{terrace: "varchar(5)", duckDB: "VARCHAR", values: "'007';'NULL'"},
	{terrace: "mood", duckDB: "VARCHAR", values: "'glad';'sad'"},
	{terrace: "date", duckDB: "DATE", values: "'1969-12-31';'-infinity'"},
	{terrace: "time", duckDB: "TIME", values: "'00:00:00.000001';'23:59:59'"},
	{terrace: "timestamp", duckDB: "TIMESTAMP", values: "'1900-02-28 01:02:03.456789';'infinity'"},
	{terrace: "timestamptz", duckDB: "TIMESTAMP WITH TIME ZONE", values: "'2026-03-29 01:30:00+02';'-infinity'"},
	{terrace: "interval", duckDB: "INTERVAL", values: "'1 year 2 months 3 days 04:05:06.007';'0 days'"},
	{terrace: "interval", duckDB: "INTERVAL", values: "'-3 days';'00:00:00.000001'", spelled: true},
	{terrace: "uuid", duckDB: "UUID", values: "'a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11';'00000000-0000-0000-0000-000000000001'"},
	{terrace: "bytea", duckDB: "BLOB", values: `'\xff';''`, fromText: "from_hex(c[3:])"},
	{terrace: "json", duckDB: "JSON", values: `'{"a": [1, null]}';'[]'`, fromText: "replace(replace(json(c), ':', ': '), ',', ', ')"},
	{terrace: "jsonb", duckDB: "JSON", values: `'[true]';'{}'`},
	{terrace: "integer[]", duckDB: "INTEGER[]", values: "'{1,NULL}';'{}'", want: "[1, NULL];[]", fromText: "translate(c, '{}', '[]')"},
	{terrace: "text[]", duckDB: "VARCHAR[]", values: "'{a,bc}';'{NULL}'", want: "['a', 'bc'];[NULL]", fromText: "translate(c, '{}', '[]')"},
}

// exportedTable returns SQL that makes the table t. One column is renamed, and
// another added, when the rows are already in a segment.
func exportedTable() string {
	var columns []string
	rows := []string{"1", "2", "3"}
	for i, column := range exported {
		columns = append(columns, fmt.Sprintf("c%d %s", i, column.terrace))
		for row, value := range strings.Split(column.values+";NULL", ";") {
			rows[row] += ", " + value
		}
	}
	return fmt.Sprintf(`CREATE TYPE mood AS ENUM ('sad', 'glad'); CREATE TABLE t (old_name int, %s); INSERT INTO t VALUES (%s);
		VACUUM FULL; ALTER TABLE t RENAME old_name TO id; VACUUM FULL; ALTER TABLE t ADD added int DEFAULT 7; VACUUM FULL`,
		strings.Join(columns, ", "), strings.Join(rows, "), ("))
}

func output(t *testing.T, command *exec.Cmd) []byte {
	command.Stderr, command.Env = t.Output(), append(os.Environ(), "CGO_ENABLED=0")
	out, err := command.Output()
	if err != nil {
		t.Fatal(command, err)
	}
	return out
}

func TestDuckDBReadsResultsAndSegments(t *testing.T) {
	dir := t.TempDir()
	binary, data := filepath.Join(dir, "terrace"), filepath.Join(dir, "data")
	output(t, exec.Command("go", "build", "-C", "../..", "-pgo=off", "-o", binary, "./cmd/terrace"))
	terrace := func(format, sql string) []byte {
		return output(t, exec.Command(binary, "sql", "--data", data, "--format", format, "-c", sql))
	}
	terrace("csv", exportedTable())
	saved := func(name string, contents []byte) string {
		if err := os.WriteFile(filepath.Join(dir, name), contents, 0o600); err != nil {
			t.Fatal(err)
		}
		return Quote(filepath.Join(dir, name))
	}
	texts := "id: 'INTEGER', added: 'INTEGER'"
	for i := range exported {
		texts += fmt.Sprintf(", c%d: 'VARCHAR'", i)
	}
	segment := strings.Fields(string(terrace("csv", "SELECT file FROM terrace.segments")))[1]

	db, err := OpenDuckDB("")
	if err != nil {
		t.Fatal(err)
	}
	defer db.Close()
	conn, err := db.Connect(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	defer conn.Close()
	for _, source := range []string{
		"read_csv(" + saved("a.csv", terrace("csv", "TABLE t")) + ", all_varchar = true, allow_quoted_nulls = false)",
		"read_json(" + saved("a.json", terrace("json", "TABLE t")) + ", columns = {" + texts + "})",
		"read_json(" + saved("b.json", terrace("csv", "COPY t TO STDOUT (FORMAT json)")) + ", columns = {" + texts + "})",
		"read_parquet(" + saved("a.parquet", terrace("parquet", "TABLE t")) + ")",
		"read_parquet(" + saved("b.parquet", terrace("csv", "COPY t TO STDOUT (FORMAT parquet)")) + ")",
		"read_parquet(" + Quote(filepath.Join(data, segment)) + ")",
	} {
		checkExported(t, conn, source)
	}
}

func checkExported(t *testing.T, conn Conn, source string) {
	for i, column := range exported {
		value, wantType := "c", column.duckDB
		if column.spelled || !strings.HasPrefix(source, "read_parquet") {
			value, wantType = cmp.Or(column.fromText, "c"), "VARCHAR"
		}
		compared := column.duckDB
		if strings.HasPrefix(source, "read_json") && strings.HasPrefix(column.terrace, "numeric") {
			// DuckDB reads JSON's fractions as doubles, whatever type it is asked for.
			compared = "DOUBLE"
		}
		first, second, _ := strings.Cut(cmp.Or(column.want, column.values), ";")
		sql := fmt.Sprintf(`SELECT count(*) FILTER ((%[1]s)::%[2]s IS NOT DISTINCT FROM CASE id::int WHEN 1 THEN (%[3]s)::%[2]s WHEN 2 THEN (%[4]s)::%[2]s END),
			sum(added::int), min(typeof(c)), list(c)::varchar FROM (SELECT id, added, c%[5]d AS c FROM %[6]s)`, value, compared, first, second, i, source)
		var answer Answer
		if err := conn.Query(t.Context(), sql, &answer); err != nil || strings.Join(answer[0][:3], " ") != "3 21 "+wantType {
			t.Errorf("%s: got %q, %v, from %s", column.terrace, answer, err, source)
		}
	}
}
