package system

import (
	_ "embed"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/terrace/terrace/internal/catalog"
	"github.com/terrace/terrace/internal/types"
)

// utf8Encoding is PostgreSQL's number for the one encoding that there is.
const utf8Encoding = 6

func init() {
	pgCatalog.define(pgDatabase, "pg_database", databaseRows, `oid oid, datname name, datdba oid, encoding int4=6, datlocprovider char=c,
		datistemplate bool=f, datallowconn bool=t, dathasloginevt bool=f, datconnlimit int4, datfrozenxid datminmxid xid=0,
		dattablespace oid=1663, datcollate datctype text=C, datlocale daticurules datcollversion text?, datacl _aclitem`)
	pgCatalog.define(1213, "pg_tablespace", func(s *scan) { s.emit() }, `oid oid=1663, spcname name=pg_default, spcowner oid=10,
		spcacl _aclitem?, spcoptions _text?`)
	pgCatalog.define(12104, "pg_settings", settingRows, `name setting unit text, category short_desc extra_desc text?,
		context vartype source text, min_val max_val text?, enumvals _text?, boot_val reset_val text, sourcefile text?,
		sourceline int4?, pending_restart bool=f`)
	pgCatalog.define(12226, "pg_stat_activity", activityRows, `datid oid, datname name, pid int4, leader_pid int4?, usesysid oid,
		usename name, application_name client_addr client_hostname text?, client_port int4?, backend_start xact_start timestamptz?,
		query_start state_change timestamptz, wait_event_type wait_event text?, state text=active, backend_xid backend_xmin xid?,
		query_id int8?, query text, backend_type text=client backend`)
	pgCatalog.define(12126, "pg_timezone_names", zoneRows, "name abbrev text, utc_offset interval, is_dst bool")

	inquiry("pg_is_in_recovery() bool", constant(boolean(false)))
	inquiry("pg_client_encoding() name", constant(text("UTF8")))
	inquiry("getdatabaseencoding() name", constant(text("UTF8")))
	inquiry("pg_tablespace_location(oid) text", constant(text("")))
	inquiry("pg_encoding_to_char(int4) name", func(_ *Source, a arguments) types.Value { return text(pick(a[0].Int() == utf8Encoding, "UTF8", "")) })
	inquiry("pg_char_to_encoding(name) int4", func(_ *Source, a arguments) types.Value {
		return integer(pick(strings.EqualFold(strings.ReplaceAll(a[0].Text(), "-", ""), "UTF8"), utf8Encoding, -1))
	})
	inquiry("pg_postmaster_start_time() timestamptz", func(s *Source, _ arguments) types.Value {
		nodes := s.Server.Nodes()
		if i := slices.IndexFunc(nodes, func(n Node) bool { return n.Local }); i >= 0 {
			return timestamp(nodes[i].Started)
		}
		return null
	})
}

func databaseRows(s *scan) {
	for _, d := range s.databases() {
		s.emit(integer(databaseOID(d)), text(d.Name), integer(roleOID(d.Owner)), connectionLimit(d.Limits), s.acl(d.Access, catalog.DatabasePrivileges))
	}
}

// Setting describes one of a session's.
type Setting struct {
	// Initial is the value on a new server, and Reset the one that RESET gives.
	Name, Value, Initial, Reset string
	// Unit is that of the values, which then are plain numbers.
	Unit string
	// Fixed says that no session can change it.
	Fixed bool
}

func settingRows(s *scan) {
	for _, x := range s.Server.Settings() {
		_, err := strconv.Atoi(x.Initial)
		kind := pick(x.Initial == "on" || x.Initial == "off", "bool", pick(err == nil, "integer", "string"))
		s.emit(text(x.Name), text(x.Value), textOrNull(x.Unit), text(pick(x.Fixed, "internal", "user")), text(kind),
			text(pick(x.Value == x.Reset, "default", "session")), text(x.Initial), text(x.Reset))
	}
}

func activityRows(s *scan) {
	for _, q := range s.Server.Queries() {
		if s.Reaches(&q) {
			s.emit(integer(databaseOID(q.Database)), text(q.Database.Name), integer(q.PID), integer(roleOID(q.Role.ID)), text(q.Role.Name),
				timestamp(q.Started), timestamp(q.Started), text(q.Text))
		}
	}
}

// zoneNames lists the zones of Go's database, which cannot list them itself.
//
//go:generate sh -c "unzip -Z1 $DOLLAR(go env GOROOT)/lib/time/zoneinfo.zip | LC_ALL=C sort > zones.txt"
//go:embed zones.txt
var zoneNames string

func zoneRows(s *scan) {
	for name := range strings.FieldsSeq(zoneNames) {
		now := time.Now().In(must(types.LoadZone(name)))
		abbreviation, offset := now.Zone()
		s.emit(text(name), text(abbreviation), types.SpanValue(types.Span{Micros: int64(offset) * types.MicrosPerSecond}), boolean(now.IsDST()))
	}
}
