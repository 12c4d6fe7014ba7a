package sqltest_test

import (
	"sync"
	"testing"
)

func TestForUpdateProtectsWhatGoesThroughTheClient(t *testing.T) {
	clients := bank(t, 4)
	var running sync.WaitGroup
	for _, client := range clients {
		running.Go(func() {
			for range 25 {
				n := last(t, client, "BEGIN; SELECT n FROM a WHERE id = 0 FOR UPDATE")
				expect(t, client, "UPDATE a SET n = "+n+" + 1 WHERE id = 0; COMMIT", "COMMIT")
			}
		})
	}
	running.Wait()
	expect(t, clients[0], "SELECT n FROM a WHERE id = 0", "200")
}

func TestForUpdateLocksOnlyWhatItNames(t *testing.T) {
	clients := bank(t, 2)
	holder, other := clients[0], clients[1]
	expect(t, holder, "BEGIN; SELECT id FROM a JOIN b USING (id) WHERE id = (SELECT max(id) FROM b) FOR UPDATE OF a", "3")
	expect(t, other, "SELECT id FROM a WHERE id = 3", "3")
	expect(t, other, "SELECT id FROM b WHERE id = 3 FOR UPDATE NOWAIT", "3")
	expect(t, other, "SELECT id FROM a WHERE id = 3 FOR UPDATE NOWAIT", "ERROR 55P03")
	exec(t, holder, "COMMIT")
	expect(t, other, "SELECT id FROM a WHERE id = 3 FOR UPDATE NOWAIT", "3")
}
