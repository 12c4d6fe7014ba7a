package system

import (
	"strings"
	"time"

	"github.com/terrace/terrace/internal/tenant"
)

func init() {
	terraceSchema.define(terraceOID+4, "nodes", nodeRows, `node int4, started_at timestamptz, cores int4, memory_limit memory_used int8,
		address state text, local bool, writes text`)
}

// Node describes a process that serves.
type Node struct {
	Number int32
	// Address is where other nodes reach it. A single machine has none.
	Address         string
	Local, Draining bool
	Started         time.Time
	Cores           int
	// MemoryUsed is known only of the local node.
	MemoryLimit, MemoryUsed int64
	// Writes reports whether it is a database's writer.
	Writes func(database uint64) bool
}

// nodeRows shows only a superuser the network, other databases, and what all
// tenants use together.
func nodeRows(s *scan) {
	superuser, databases := s.Roles.Current.Superuser, []*tenant.Database{s.Database}
	if superuser {
		databases = s.State.Databases()
	}
	for _, node := range s.Server.Nodes() {
		used, address, state := null, null, "serving"
		if superuser {
			address = textOrNull(node.Address)
		}
		if superuser && node.Local {
			used = integer(node.MemoryUsed)
		}
		if node.Draining {
			state = "draining"
		}
		var writes []string
		for _, database := range databases {
			if node.Writes(database.ID) {
				writes = append(writes, database.Name)
			}
		}
		s.emit(integer(node.Number), timestamp(node.Started), integer(node.Cores), integer(node.MemoryLimit), used,
			address, text(state), boolean(node.Local), textOrNull(strings.Join(writes, ", ")))
	}
}
