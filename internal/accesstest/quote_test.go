package accesstest

import (
	"strings"
	"testing"

	"github.com/terrace/terrace/internal/pgerr"
)

// The clerk may write some columns and read none. The editor may read all columns,
// of the rows that a policy lets through.
const constrained = `
CREATE TABLE yard.kinds (note text, n int, PRIMARY KEY (note, n));
INSERT INTO yard.kinds VALUES ('classified', 1), ('classified', 2), ('classified', -1);
CREATE TABLE yard.stock (
  id int PRIMARY KEY, note text DEFAULT 'classified', n int NOT NULL CHECK (n > 0), mode int DEFAULT 0 CHECK (mode <> 1 OR note::int > 0),
  size int GENERATED ALWAYS AS (CASE mode WHEN 2 THEN note::int END) STORED,
  UNIQUE (note, n), FOREIGN KEY (note, n) REFERENCES yard.kinds ON UPDATE CASCADE
);
INSERT INTO yard.stock (id, n) VALUES (1, 1), (2, 2);
CREATE TABLE yard.later (note text, n int, FOREIGN KEY (note, n) REFERENCES yard.kinds INITIALLY DEFERRED);
INSERT INTO yard.later VALUES ('classified', -1);
GRANT INSERT (id, n), UPDATE (n, mode) ON yard.stock TO clerk;
GRANT UPDATE (n) ON yard.kinds, yard.later TO clerk;
GRANT DELETE ON yard.kinds TO clerk;
GRANT ALL ON yard.kinds, yard.stock, yard.later TO editor;
ALTER TABLE yard.kinds ENABLE ROW LEVEL SECURITY;
ALTER TABLE yard.stock ENABLE ROW LEVEL SECURITY;
ALTER TABLE yard.later ENABLE ROW LEVEL SECURITY;
CREATE POLICY changes ON yard.kinds FOR UPDATE USING (true);
CREATE POLICY deletes ON yard.kinds FOR DELETE USING (true);
CREATE POLICY changes ON yard.stock FOR UPDATE USING (true);
CREATE POLICY adds ON yard.stock FOR INSERT WITH CHECK (true);
CREATE POLICY changes ON yard.later FOR UPDATE USING (true);
`

// Each error quotes a value to the superuser, and to neither of those two.
var quotingErrors = []struct {
	action
	code pgerr.Code
}{
	{action{sql: "UPDATE yard.stock SET n = 0"}, pgerr.CheckViolation},
	{action{sql: "UPDATE yard.stock SET n = NULL"}, pgerr.NotNullViolation},
	{action{sql: "UPDATE yard.stock SET n = 1"}, pgerr.UniqueViolation},
	{action{sql: "INSERT INTO yard.stock (id, n) VALUES (3, 1)"}, pgerr.UniqueViolation},
	{action{sql: "INSERT INTO yard.stock (id, n) VALUES (3, 9)"}, pgerr.ForeignKeyViolation},
	{action{sql: "COPY yard.stock (id, n) FROM STDIN", data: "3\t0\n"}, pgerr.CheckViolation},
	{action{load: "yard.stock", data: "id,n\n3,0\n"}, pgerr.CheckViolation},
	{action{load: "yard.stock", data: "id,n\n3,1\n"}, pgerr.UniqueViolation},
	{action{sql: "UPDATE yard.stock SET mode = 1"}, pgerr.InvalidTextRepresentation},
	{action{sql: "UPDATE yard.stock SET mode = 2"}, pgerr.InvalidTextRepresentation},
	{action{sql: "UPDATE yard.later SET n = 9"}, pgerr.ForeignKeyViolation},
	{action{sql: "DELETE FROM yard.kinds"}, pgerr.ForeignKeyViolation},
	{action{sql: "UPDATE yard.kinds SET n = -nextval('yard.numbers')"}, pgerr.CheckViolation},
}

func TestErrorsQuoteNothingHidden(t *testing.T) {
	eachDoor(t, func(s *store, d door) {
		s.must(constrained + "CREATE SEQUENCE yard.numbers START 10; GRANT USAGE ON yard.numbers TO PUBLIC")
		// Each of the two is held back by one thing alone.
		s.must("ALTER ROLE clerk BYPASSRLS")
		for _, e := range quotingErrors {
			if !d.has(e.action) {
				continue
			}
			for _, role := range []string{superuser, "clerk", "editor"} {
				if got := d.try(s, role, e.action); got.code != e.code || strings.Contains(got.text, secret) != (role == superuser) {
					s.t.Errorf("%s: %s got %v", e.action, role, got)
				}
			}
		}
	})
}

func TestFailingPolicyQuotesNothing(t *testing.T) {
	eachDoor(t, func(s *store, d door) {
		s.must(`ALTER POLICY first_tenant ON shop.orders USING (tenant = 1 OR note::int > 0);
			CREATE VIEW yard.few WITH (security_barrier) AS SELECT id FROM shop.orders WHERE tenant = 1 OR note::int > 0;
			CREATE VIEW yard.plain AS SELECT id FROM shop.orders WHERE tenant = 1 OR note::int > 0;
			CREATE VIEW yard.over WITH (security_barrier) AS TABLE yard.plain;
			GRANT SELECT ON yard.few, yard.over TO editor`)
		for _, sql := range []string{
			"TABLE shop.orders", "TABLE yard.few", "DELETE FROM shop.orders", "UPDATE shop.orders SET tenant = 1",
			"INSERT INTO shop.orders VALUES (2, 1)", "SELECT id FROM shop.orders WHERE id = 2",
			"TABLE yard.over", "SELECT id FROM shop.orders WHERE tenant = 1 OR note::int > 0",
		} {
			if got := d.try(s, "editor", action{sql: sql}); got.code != pgerr.InvalidTextRepresentation || strings.Contains(got.text, secret) {
				s.t.Errorf("%s: got %v", sql, got)
			}
		}
	})
}

func TestFailingSetsAndAggregatesQuoteNothing(t *testing.T) {
	eachDoor(t, func(s *store, d door) {
		s.must(`CREATE TABLE yard.raw (note text, share float8, doc jsonb);
			INSERT INTO yard.raw SELECT '` + secret + `', 4711, '{"n": "` + secret + `"}' FROM generate_series(1, 2)`)
		for query, code := range map[string]pgerr.Code{
			"SELECT n FROM yard.raw, jsonb_to_record(doc) AS r(n int)":                               pgerr.InvalidTextRepresentation,
			"SELECT regexp_matches('a', 'a', '~' || note) FROM yard.raw":                             pgerr.InvalidParameterValue,
			"SELECT percentile_cont(share) WITHIN GROUP (ORDER BY 1.0) FROM yard.raw GROUP BY share": pgerr.NumericValueOutOfRange,
			"SELECT json_object_agg_unique(note, 1) FROM yard.raw":                                   pgerr.DuplicateJSONObjectKeyValue,
			"SELECT json_object_agg_unique(note, 1) OVER (ROWS 1 PRECEDING) FROM yard.raw":           pgerr.DuplicateJSONObjectKeyValue,
			"SELECT json_object_agg_unique(note, 1) OVER () FROM yard.raw":                           pgerr.DuplicateJSONObjectKeyValue,
		} {
			s.must("DROP VIEW IF EXISTS yard.few; CREATE VIEW yard.few WITH (security_barrier) AS " + query + "; GRANT SELECT ON yard.few TO editor")
			if got := d.try(s, "editor", action{sql: "TABLE yard.few"}); got.code != code || !strings.Contains(got.text, "may not read") || strings.Contains(got.text, secret) {
				s.t.Errorf("%s: got %v", query, got)
			}
		}
	})
}
