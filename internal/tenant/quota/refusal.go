package quota

import (
	"fmt"
	"time"

	"github.com/terrace/terrace/internal/pgerr"
)

// Level is what a quota is set for.
type Level string

// The levels.
const (
	OfDatabase Level = "database"
	OfTable    Level = "table"
	OfTenant   Level = "tenant"
)

// Refusal describes a quota that is spent. Of several it is the last to have room.
type Refusal struct {
	Level Level
	// Name says which database, table or tenant.
	Name string
	Rate Rate
	// Wait is the time until it has room, if no other statement comes first.
	Wait time.Duration
}

func (r *Refusal) Error() string {
	return fmt.Sprintf("%s \"%s\" has exceeded its quota of %v queries a second", r.Level, r.Name, float64(r.Rate))
}

func (r Refusal) report() error {
	wait := (r.Wait + time.Millisecond - 1).Truncate(time.Millisecond)
	return pgerr.New(pgerr.QuotaExceeded, "%w", &r).WithHint("Try again in %s.", wait)
}
