package system

import (
	"slices"
	"strconv"
	"time"

	"github.com/terrace/terrace/internal/catalog"
	"github.com/terrace/terrace/internal/types"
)

// options returns those that a table or a view has set, as pg_class lists them.
func (s *Source) options(c *class) types.Value {
	var list []string
	add := func(isSet bool, name, value string) {
		if isSet && c.kind != indexKind {
			list = append(list, name+"="+value)
		}
	}
	t := c.table
	columns := func(ids ...catalog.ColumnID) string {
		return columnNames(t, slices.DeleteFunc(slices.Clone(ids), func(id catalog.ColumnID) bool { return id == 0 }))
	}
	add(t.View != nil && t.View.Barrier, "security_barrier", "true")
	add(t.View != nil && t.View.Invoker, "security_invoker", "true")
	add(!slices.Equal(t.SortKey, t.Key), "sort_key", columns(t.SortKey...))
	add(t.Upsert, "upsert", "true")
	add(t.VersionColumn != 0, "version_column", columns(t.VersionColumn))
	add(t.VersionColumn != 0 && t.TombstoneRetention != catalog.DefaultTombstoneRetention, "tombstone_retention", interval(t.TombstoneRetention))
	add(t.Retention != 0, "retention", interval(t.Retention))
	add(t.Retention != 0, "retention_column", columns(t.RetentionColumn))
	add(t.MaxQPS != 0 && s.holdsAny(t.Access), "max_qps", strconv.FormatFloat(t.MaxQPS, 'g', -1, 64))
	return textsOrNull(list)
}

func interval(d time.Duration) string {
	micros := d.Microseconds()
	return string(types.Span{Days: int32(micros / types.MicrosPerDay), Micros: micros % types.MicrosPerDay}.Append(nil))
}
