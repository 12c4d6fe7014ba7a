package sqltest_test

import (
	"math/rand/v2"
	"sync"
	"testing"
)

func TestNoWriterLeavesAnOrphan(t *testing.T) {
	for _, level := range levels {
		clients := bank(t, 4)
		exec(t, clients[0], "CREATE TABLE kept (a int REFERENCES a); CREATE TABLE cascaded (a int REFERENCES a ON DELETE CASCADE DEFERRABLE INITIALLY DEFERRED)")
		writes := []string{
			"INSERT INTO a VALUES (%d)", "DELETE FROM a WHERE id = %d",
			"INSERT INTO kept VALUES (%d)", "DELETE FROM kept WHERE a = %d", "INSERT INTO cascaded VALUES (%d)",
		}
		var running sync.WaitGroup
		for i, client := range clients {
			running.Go(func() {
				random := rand.New(rand.NewPCG(1, uint64(i)))
				for range 50 {
					last(t, client, "BEGIN ISOLATION LEVEL %s", level)
					for range 2 {
						last(t, client, writes[random.IntN(len(writes))], random.IntN(3))
					}
					last(t, client, "COMMIT")
					expect(t, client, "SELECT count(*) FROM (TABLE kept UNION ALL TABLE cascaded) WHERE a NOT IN (SELECT id FROM a)", "0")
				}
			})
		}
		running.Wait()
	}
}

func TestChildrenOfOneParentDoNotWaitForIt(t *testing.T) {
	clients := bank(t, 2)
	exec(t, clients[0], "CREATE TABLE c (a int REFERENCES a)")
	exec(t, clients[0], "BEGIN; UPDATE a SET n = 0")
	expect(t, clients[1], "SET lock_timeout = '1ms'; INSERT INTO c VALUES (1)", "INSERT 0 1")
	expect(t, clients[0], "DELETE FROM a WHERE id = 1", "ERROR 23503")
}

func TestOldSnapshotCannotMissANewForeignKey(t *testing.T) {
	clients := bank(t, 2)
	expect(t, clients[0], "BEGIN ISOLATION LEVEL REPEATABLE READ; SELECT count(*) FROM a", "4")
	exec(t, clients[1], "ALTER TABLE b ADD FOREIGN KEY (id) REFERENCES a")
	expect(t, clients[0], "DELETE FROM a", serializationFailure)
}

func TestManyDeferredKeysAreCheckedByTheWholeTable(t *testing.T) {
	client := bank(t, 1)[0]
	exec(t, client, "CREATE TABLE c (a int REFERENCES a DEFERRABLE INITIALLY DEFERRED)")
	const load = "BEGIN; INSERT INTO c SELECT 4 + g %% 2 FROM generate_series(1, 1100000) g; INSERT INTO a VALUES %s; COMMIT"
	if failed, passed := last(t, client, load, "(4)"), last(t, client, load, "(4), (5)"); failed != "ERROR 23503" || passed != "COMMIT" {
		t.Errorf("got %s and %s", failed, passed)
	}
}

func TestSessionsNeverShareAValue(t *testing.T) {
	clients := bank(t, 4)
	exec(t, clients[0], "CREATE TABLE drawn (id serial PRIMARY KEY, n int)")
	var running sync.WaitGroup
	for _, client := range clients {
		running.Go(func() {
			for range 20 {
				expect(t, client, "INSERT INTO drawn (n) SELECT generate_series(1, 50)", "INSERT 0 50")
			}
		})
	}
	running.Wait()
	expect(t, clients[0], "SELECT max(id) FROM drawn", "4000")
}
