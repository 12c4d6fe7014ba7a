package session

import "testing"

func TestSpillSpaceIsLimited(t *testing.T) {
	const rows = "generate_series(1, 300000)"
	e := openEngine(t, t.TempDir())
	e.spill.Limit, e.spill.Eager = 256<<10, true
	c := connect(t, e, DefaultDatabase)
	for _, text := range []string{
		"SELECT g FROM " + rows + " g ORDER BY -g OFFSET 299999",
		"SELECT count(*) FROM " + rows + " a JOIN " + rows + " b ON a = b",
		"SELECT max(n) FROM (SELECT count(*) n FROM " + rows + " g GROUP BY g % 100003) s",
		"SELECT count(a) FROM (SELECT array_agg(g) a FROM " + rows + " g GROUP BY g) s",
		"DECLARE held CURSOR WITH HOLD FOR SELECT * FROM " + rows,
	} {
		c.expect(text, "53400")
	}
	const small = " CURSOR WITH HOLD FOR SELECT repeat('x', 150000)"
	c.expect(
		"BEGIN; DECLARE scrolls SCROLL CURSOR FOR SELECT * FROM "+rows, "BEGIN; 53400",
		"ROLLBACK", "ROLLBACK",
		"DECLARE one"+small, "DECLARE CURSOR",
		"DECLARE two"+small, "53400",
		"CLOSE one", "CLOSE CURSOR",
		"DECLARE two"+small, "DECLARE CURSOR",
	)
}
