package session

import (
	"context"

	"github.com/terrace/terrace/internal/session/peer"
	"github.com/terrace/terrace/internal/tenant/quota"
)

// Traffic implements system.Server.
func (e *execution) Traffic() []quota.Usage {
	s := e.session
	return gather(s.engine, s.databaseUsage.traffic.Usage(), func(node peer.SessionsClient) []quota.Usage {
		measured, _ := node.Measure(e.env.Context, encodeDatabase(s.database))
		return convert(measured.GetTenants(), func(u *peer.Usage) quota.Usage {
			return quota.Usage{Tenant: string(u.Tenant), Admitted: u.Admitted, Refused: u.Refused}
		})
	})
}

// Measure implements peer.SessionsServer.
func (v service) Measure(_ context.Context, database *peer.Database) (*peer.Traffic, error) {
	v.engine.mu.Lock()
	usage := v.engine.databases[database.Id]
	v.engine.mu.Unlock()
	if usage == nil {
		return new(peer.Traffic), nil
	}
	return &peer.Traffic{Tenants: convert(usage.traffic.Usage(), func(u quota.Usage) *peer.Usage {
		return &peer.Usage{Tenant: []byte(u.Tenant), Admitted: u.Admitted, Refused: u.Refused}
	})}, nil
}
