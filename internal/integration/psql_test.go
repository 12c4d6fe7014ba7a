//go:build integration

package integration

import (
	"strings"
	"testing"
)

// psql runs a script and returns all that psql wrote.
func psql(t *testing.T, url, script string) string {
	t.Helper()
	cmd := command(t, "psql", "--no-psqlrc", "--no-align", "--no-password", url)
	cmd.Stdin = strings.NewReader(script)
	output, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("psql: %v\n%s", err, output)
	}
	return string(output)
}

func TestPsql(t *testing.T) {
	const script = `
CREATE TABLE orders (tenant int, id bigint, placed_at timestamptz NOT NULL, total numeric(12,2), PRIMARY KEY (tenant, id))
  WITH (sort_key = 'tenant, placed_at', upsert = true);
\copy orders FROM stdin DELIMITER ','
1,1,2024-01-01 10:00,5
1,2,2024-01-02 11:00,7.5
\.
INSERT INTO orders VALUES (1, 1, '2024-01-02 09:00', 6);
SELECT date_trunc('day', placed_at) AS day, count(*), sum(total) FROM orders GROUP BY 1;
SELECT 'e', totl FROM orders;
\copy (SELECT id, total FROM orders ORDER BY id) TO stdout
`
	got := psql(t, serve(t, t.TempDir()).url(), script)
	for _, want := range []string{
		"CREATE TABLE\nCOPY 2\nINSERT 0 1\nday|count|sum\n2024-01-02 00:00:00+00|2|13.50\n(1 row)\n",
		"ERROR:  column \"totl\" does not exist\nLINE 1: SELECT 'e', totl FROM orders;\n                    ^\n",
		"1\t6.00\n2\t7.50\n",
	} {
		if !strings.Contains(got, want) {
			t.Errorf("psql wrote\n%s\nwhich lacks\n%s", got, want)
		}
	}
}
