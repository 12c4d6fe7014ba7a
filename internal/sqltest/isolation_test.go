package sqltest_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/terrace/terrace/internal/sqltest"
)

const (
	serializationFailure = "ERROR 40001"
	deadlock             = "ERROR 40P01"
)

var levels = []string{"READ COMMITTED", "REPEATABLE READ", "SERIALIZABLE"}

// bank returns connections to a new server with the tables a and b, each of
// four accounts that hold 100.
func bank(t *testing.T, connections int) []*sqltest.Client {
	url := configuration{}.start(t)
	clients := make([]*sqltest.Client, connections)
	for i := range clients {
		clients[i] = connect(t, url, "")
	}
	for _, table := range []string{"a", "b"} {
		exec(t, clients[0], "CREATE TABLE "+table+" (id int PRIMARY KEY, n int)")
		exec(t, clients[0], "INSERT INTO "+table+" SELECT g, 100 FROM generate_series(0, 3) g")
	}
	return clients
}

// last returns the last line of a statement's answer. Any goroutine may call it.
func last(t *testing.T, client *sqltest.Client, format string, arguments ...any) string {
	outcome, err := client.Run(t.Context(), sqltest.Statement{SQL: fmt.Sprintf(format, arguments...)})
	if err != nil {
		return "ERROR " + err.Error()
	}
	return outcome.Answer[len(outcome.Answer)-1]
}

func expect(t *testing.T, client *sqltest.Client, sql, want string) {
	t.Helper()
	if got := last(t, client, "%s", sql); got != want {
		t.Errorf("%s gave %s, want %s", sql, got, want)
	}
}

// TestNoUpdateIsLost has clients move money between the tables in both
// directions, and count their commits, while a reader checks the total.
func TestNoUpdateIsLost(t *testing.T) {
	const writers, transfers = 4, 40
	const total = "SELECT (SELECT sum(n) FROM a) + (SELECT sum(n) FROM b)"
	for _, level := range levels {
		t.Run(level, func(t *testing.T) {
			clients := bank(t, writers+1)
			reader := clients[writers]
			exec(t, reader, "CREATE TABLE commits AS SELECT 0 AS n")
			var running sync.WaitGroup
			for i, client := range clients[:writers] {
				running.Go(func() {
					random := rand.New(rand.NewPCG(uint64(i), 0))
					for done := 0; done < transfers && !t.Failed(); {
						if transfer(t, client, level, random) {
							done++
						}
					}
				})
			}
			for range transfers {
				expect(t, reader, total, "800")
				expect(t, reader, "CHECKPOINT", "CHECKPOINT")
			}
			running.Wait()
			expect(t, reader, total, "800")
			expect(t, reader, "SELECT n FROM commits", fmt.Sprint(writers*transfers))
		})
	}
}

// transfer tries one transaction, and reports whether it committed.
func transfer(t *testing.T, client *sqltest.Client, level string, random *rand.Rand) bool {
	from, to := "a", "b"
	if random.IntN(2) == 0 {
		from, to = to, from
	}
	// The higher levels also protect a value that goes through the client.
	count := "n"
	if last(t, client, "BEGIN ISOLATION LEVEL %s", level); level != levels[0] {
		count = last(t, client, "SELECT n FROM commits")
	}
	got := last(t, client, "UPDATE %s SET n = n - 1 WHERE id = %d; UPDATE %s SET n = n + 1 WHERE id = %d; UPDATE commits SET n = %s + 1; COMMIT",
		from, random.IntN(4), to, random.IntN(4), count)
	if got == "COMMIT" {
		return true
	}
	if got != deadlock && (got != serializationFailure || level == levels[0]) {
		t.Errorf("a transfer gave %s", got)
	}
	last(t, client, "ROLLBACK")
	return false
}

func TestDeadlockFailsOneTransaction(t *testing.T) {
	clients := bank(t, 2)
	tables := []string{"a", "b"}
	for i, client := range clients {
		exec(t, client, "BEGIN; UPDATE "+tables[i]+" SET n = n + 1")
	}
	outcomes := make([]string, len(clients))
	var running sync.WaitGroup
	for i, client := range clients {
		running.Go(func() {
			outcomes[i] = last(t, client, "UPDATE %s SET n = n + 1", tables[1-i])
			last(t, client, "COMMIT")
		})
	}
	running.Wait()
	if slices.Sort(outcomes); !slices.Equal(outcomes, []string{deadlock, "UPDATE 4"}) {
		t.Errorf("got %q", outcomes)
	}
	expect(t, clients[0], "SELECT sum(n) FROM (TABLE a UNION ALL TABLE b) u", "808")
}

func TestWhatEachLevelSees(t *testing.T) {
	const sum = "SELECT sum(n) FROM a"
	for i, level := range levels {
		t.Run(level, func(t *testing.T) {
			clients := bank(t, 2)
			reader, writer := clients[0], clients[1]
			exec(t, writer, "BEGIN; DELETE FROM a WHERE id = 0; CREATE TABLE unborn (n int)")
			expect(t, reader, "SELECT * FROM unborn", "ERROR 42P01")
			exec(t, reader, "BEGIN ISOLATION LEVEL "+level)
			expect(t, reader, sum, "400")
			exec(t, writer, "COMMIT; DELETE FROM b")
			exec(t, writer, "VACUUM")
			expect(t, reader, sum, []string{"300", "400", "400"}[i])
			expect(t, reader, "SELECT count(*) FROM b", []string{"0", "4", "4"}[i])
			expect(t, reader, "UPDATE a SET n = 0", []string{"UPDATE 3", serializationFailure, serializationFailure}[i])
		})
	}
}

func TestSerializableRefusesWriteSkew(t *testing.T) {
	clients := bank(t, 2)
	tables := []string{"a", "b"}
	for i, client := range clients {
		exec(t, client, "BEGIN ISOLATION LEVEL SERIALIZABLE; SELECT sum(n) FROM "+tables[1-i])
	}
	var outcomes []string
	for i, client := range clients {
		outcomes = append(outcomes, last(t, client, "UPDATE %s SET n = 0", tables[i]))
	}
	for _, client := range clients {
		outcomes = append(outcomes, last(t, client, "COMMIT"))
	}
	if all := strings.Join(outcomes, ", "); strings.Count(all, "COMMIT") != 1 || !strings.Contains(all, serializationFailure) {
		t.Errorf("got %s", all)
	}
}

// A flush or a compaction changes no row, so it is no reason to fail a transaction.
func TestMaintenanceIsNoConflict(t *testing.T) {
	clients := bank(t, 2)
	exec(t, clients[0], "BEGIN ISOLATION LEVEL SERIALIZABLE; SELECT * FROM a, b")
	exec(t, clients[1], "VACUUM")
	expect(t, clients[0], "DELETE FROM a WHERE id < 3; COMMIT", "COMMIT")
	expect(t, clients[1], "SELECT sum(id) FROM a", "3")
}
