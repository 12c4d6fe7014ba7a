package system

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/terrace/terrace/internal/storage"
	"github.com/terrace/terrace/internal/types"
)

const pageSize = 8192

func init() {
	const counters = `relid oid, schemaname *relname name, seq_scan int8?, last_seq_scan timestamptz?, seq_tup_read idx_scan int8?,
		last_idx_scan timestamptz?, idx_tup_fetch n_tup_ins n_tup_upd n_tup_del n_tup_hot_upd n_tup_newpage_upd int8?,
		n_live_tup n_dead_tup int8, n_mod_since_analyze n_ins_since_vacuum int8?,
		last_vacuum last_autovacuum last_analyze last_autoanalyze timestamptz?,
		vacuum_count autovacuum_count analyze_count autoanalyze_count int8?,
		total_vacuum_time total_autovacuum_time total_analyze_time total_autoanalyze_time float8?`
	pgCatalog.define(12146, "pg_stat_all_tables", statisticsRows, counters)
	pgCatalog.define(12165, "pg_stat_user_tables", statisticsRows, counters)

	inquiry("pg_relation_size(regclass [text) int8", relationSize)
	inquiry("pg_table_size(regclass) int8", relationSize)
	inquiry("pg_total_relation_size(regclass) int8", relationSize)
	// An index is kept in the column cache alone.
	inquiry("pg_indexes_size(regclass) int8", constant(integer(0)))
	inquiry("pg_database_size(name|oid) int8", databaseSize)
	inquiry("pg_size_pretty(int8|numeric) text", func(_ *Source, a arguments) types.Value {
		if a[0].Class() == types.DecimalClass {
			whole, _, _ := strings.Cut(string(a[0].Decimal().Append(nil)), ".")
			return text(prettySize(must(types.ParseInt(whole, types.Int8))))
		}
		return text(prettySize(a[0].Int()))
	})
}

func sumParts(t *storage.Table, measure func(storage.Part) int64) (sum int64) {
	for _, run := range t.Runs() {
		for _, part := range run.Parts {
			sum += measure(part)
		}
	}
	return sum
}

func sizeOf(t *storage.Table) int64 { return sumParts(t, storage.Part.Bytes) }

func statisticsRows(s *scan) {
	for c := range s.classes(tableKind) {
		live, dead := null, null
		if t := s.stored(c); t != nil {
			live, dead = integer(t.Rows()), integer(sumParts(t, func(p storage.Part) int64 { return int64(p.DeletedRows()) }))
		}
		if !c.isOwn() {
			s.emit(integer(c.oid), text(c.schema.name), text(c.name), live, dead)
		}
	}
}

// relationSize is NULL for a table that the reader may not read whole.
func relationSize(s *Source, a arguments) types.Value {
	return ifFound(s.class(types.RegOID(a[0].Text())), func(c *class) types.Value {
		if c.kind != tableKind || c.isOwn() || len(a) > 1 && a[1].Text() != "main" {
			return integer(0)
		}
		return ifFound(s.stored(c), func(t *storage.Table) types.Value { return integer(sizeOf(t)) })
	})
}

// databaseSize adds up the tables that the reader may read whole. Another database
// may not even be open, so its size is NULL.
func databaseSize(s *Source, a arguments) types.Value {
	if d := s.databaseArgument(a[0]); d == nil || d.ID != s.Database.ID {
		return null
	}
	var sum int64
	for _, c := range s.directory().classes {
		if t := s.stored(c); t != nil && s.sees(c.schema) {
			sum += sizeOf(t)
		}
	}
	return integer(sum)
}

// prettySize takes the first unit in which a size, rounded, is under 10,240.
func prettySize(bytes int64) string {
	const limit = 10 << 10
	if -limit < bytes && bytes < limit {
		return fmt.Sprintf("%d bytes", bytes)
	}
	units, halves := []string{"kB", "MB", "GB", "TB", "PB"}, bytes/(1<<9)
	for len(units) > 1 && max(halves, -halves) >= 2*limit-1 {
		units, halves = units[1:], halves/(1<<10)
	}
	return fmt.Sprintf("%d %s", (halves+int64(cmp.Compare(halves, 0)))/2, units[0])
}
