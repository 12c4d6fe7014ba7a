package tenant

import (
	"time"

	"github.com/terrace/terrace/internal/tenant/quota"
)

// Settings holds stored settings, by their names in lower case.
type Settings map[string]string

// System holds what ALTER SYSTEM has set.
type System struct {
	// MaxQPS is the quota of each database that has none of its own.
	MaxQPS   quota.Rate `json:"maxQps,omitempty"`
	ViewsOff bool       `json:"viewsOff,omitempty"`
	Settings Settings   `json:"settings,omitempty"`
}

// Limits bound what the sessions of a database or a role take. Zero is no limit.
type Limits struct {
	// Memory is in bytes, for all running statements together.
	Memory        int64         `json:"memory,omitempty"`
	Statements    int           `json:"statements,omitempty"`
	StatementTime time.Duration `json:"statementTime,omitempty"`
	// Connections is one more than the limit, since that may be zero.
	Connections int `json:"connections,omitempty"`
}
