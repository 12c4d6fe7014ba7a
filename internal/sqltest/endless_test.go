package sqltest_test

import "testing"

func TestWhatHasNoEndCanBeCancelled(t *testing.T) {
	client := configuration{}.connect(t)
	for _, sql := range []string{
		"WITH RECURSIVE t (n) AS (SELECT 1::int8 UNION ALL SELECT n + 1 FROM t) SELECT count(*) FROM t",
		"WITH RECURSIVE t (n) AS (SELECT 1::int8 UNION SELECT n + 1 FROM t) SELECT n FROM t WHERE n < 0 LIMIT 1",
		"SELECT count(*) FROM generate_series(1, 1e18::int8)",
	} {
		expect(t, client, "SET LOCAL statement_timeout = 20; "+sql, "ERROR 57014")
	}
}
