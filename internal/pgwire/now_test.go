package pgwire

import "testing"

func TestNowAsParameterIsTheTransactionsStart(t *testing.T) {
	conn := newFixture(t, Config{}).connect()
	for _, before := range []string{"SELECT 1", "SELECT 2", "BEGIN"} {
		_, err := conn.Exec(t.Context(), before)
		check(t, err)
		result := conn.PgConn().ExecParams(t.Context(), "SELECT $1::timestamptz = now()", [][]byte{[]byte("now")}, nil, nil, nil).Read()
		check(t, result.Err)
		if got := string(result.Rows[0][0]); got != "t" {
			t.Errorf("after %s: got %s", before, got)
		}
	}
}
