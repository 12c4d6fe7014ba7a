// Package quota owns the rules of query quotas, and the buckets that enforce
// them. It stores no settings: each statement brings those in force, so a change
// holds from the next one and leaves the buckets as they are.
package quota

import (
	"cmp"
	"math"
	"strconv"
	"strings"

	"github.com/terrace/terrace/internal/pgerr"
)

// Rate is a quota in queries a second, for the whole cluster. Zero is no quota.
type Rate float64

// Parse reads a positive decimal number. The error names the setting.
func Parse(setting, text string) (Rate, error) {
	number, err := strconv.ParseFloat(text, 64)
	// ParseFloat also takes hexadecimal numbers, infinities and NaN.
	if err != nil || number <= 0 || strings.Trim(text, "0123456789.eE+-") != "" {
		return 0, pgerr.New(pgerr.InvalidParameterValue, "invalid value for parameter \"%s\": \"%s\"", setting, text).
			WithDetail("A quota is a positive number of queries a second.")
	}
	return Rate(number), nil
}

// String writes the rate with at least one decimal place, as "200.0".
func (r Rate) String() string {
	if float64(r) == math.Trunc(float64(r)) {
		return strconv.FormatFloat(float64(r), 'f', 1, 64)
	}
	return strconv.FormatFloat(float64(r), 'f', -1, 64)
}

// Settings are the quotas of one database, those of its tables aside.
type Settings struct {
	// Database overrides the default for all databases.
	Database Rate `json:"database,omitempty"`
	// EachTenant is for every tenant that is not in Tenants.
	EachTenant Rate            `json:"eachTenant,omitempty"`
	Tenants    map[string]Rate `json:"tenants,omitempty"`
}

// ForDatabase returns the quota in force, given the default for all databases.
func (s Settings) ForDatabase(fallback Rate) Rate { return cmp.Or(s.Database, fallback) }

// ForTenant returns the quota in force for a tenant.
func (s Settings) ForTenant(tenant string) Rate { return cmp.Or(s.Tenants[tenant], s.EachTenant) }
