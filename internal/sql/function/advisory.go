package function

import (
	"strings"

	"github.com/terrace/terrace/internal/types"
)

// AdvisoryLock is a lock whose meaning is the application's.
type AdvisoryLock struct {
	// Key is one bigint, or two integers if IsPair, which never conflict with each other.
	Key            int64
	IsPair, Shared bool
	// Transactional locks end with the transaction, and others with the session.
	Transactional bool
}

// Advisor takes a session's advisory locks.
type Advisor interface {
	// Lock reports whether it has taken a lock, as it always does if it may wait.
	Lock(lock AdvisoryLock, wait bool) (bool, error)
	// Unlock undoes one Lock of the session, and reports whether there was one.
	Unlock(lock AdvisoryLock) bool
	UnlockAll()
}

func advisoryFunctions() []*Function {
	void := textShape(types.Void)
	functions := []*Function{fact("pg_advisory_unlock_all", void, func(c *call) string {
		c.env.Session.UnlockAll()
		return ""
	})}
	for _, args := range [][]types.Kind{kinds(types.Int8), kinds(types.Int4, types.Int4)} {
		for _, mode := range []string{"", "_shared"} {
			for _, scope := range []string{"", "xact_"} {
				lock := func(c *call) AdvisoryLock {
					l := AdvisoryLock{Key: c.args[0].Int(c.row), IsPair: len(args) == 2, Shared: mode != "", Transactional: scope != ""}
					if l.IsPair {
						l.Key = l.Key<<32 | int64(uint32(c.args[1].Int(c.row)))
					}
					return l
				}
				name := "advisory_" + scope + "lock" + mode
				functions = append(functions,
					rowwise("pg_try_"+name, args, boolean, func(c *call) (bool, error) { return c.env.Session.Lock(lock(c), false) }),
					rowwise("pg_"+name, args, void, func(c *call) (string, error) {
						_, err := c.env.Session.Lock(lock(c), true)
						return "", err
					}))
				if scope == "" {
					functions = append(functions,
						rowwise("pg_advisory_unlock"+mode, args, boolean, func(c *call) (bool, error) { return c.env.Session.Unlock(lock(c)), nil }))
				}
			}
		}
	}
	for _, f := range functions {
		// A session that has anything to unlock is at the writer already.
		f.volatile().AsksSession, f.Waits, f.NeedsWriter = true, true, !strings.Contains(f.Name, "unlock")
	}
	return functions
}
