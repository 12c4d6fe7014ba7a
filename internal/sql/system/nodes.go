package system

import (
	"strings"
	"time"

	"github.com/terrace/terrace/internal/tenant"
	"github.com/terrace/terrace/internal/types"
)

var nodes = define(terraceSchema, "nodes", nodeRows,
	column("node", types.Int4), column("started_at", types.TimestampTZ), column("cores", types.Int4),
	column("memory_limit", types.Int8), column("memory_used", types.Int8),
	column("address", types.Text), column("state", types.Text), column("local", types.Bool), column("writes", types.Text))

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
func nodeRows(s *Source, emit emitter) error {
	superuser, databases := s.Roles.Current.Superuser, []*tenant.Database{s.Database}
	if superuser {
		databases = s.State.Databases()
	}
	for _, node := range s.Nodes() {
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
		emit(integer(node.Number), timestamp(node.Started), integer(node.Cores), integer(node.MemoryLimit), used,
			address, text(state), types.BoolValue(node.Local), textOrNull(strings.Join(writes, ", ")))
	}
	return nil
}
