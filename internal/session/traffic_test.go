package session

import "testing"

const shownTraffic = "SELECT tenant, qps > 0, refused_qps > 0, max_qps, own_quota FROM terrace.tenants"

func TestTenantsSeeOnlyTheirOwnTraffic(t *testing.T) {
	admin := newConn(t)
	admin.script(sharedTable + "; ALTER DATABASE main SET tenant_max_qps = 50; ALTER TENANT '3' SET max_qps = 7; ALTER TENANT '1' SET max_qps = " + once)
	first, second := logIn(t, admin.engine, "main", "app", tenantIs("1")), logIn(t, admin.engine, "main", "app", tenantIs("2"))
	first.expect("SELECT id FROM t", "1; SELECT 1", "SELECT id FROM t", "54T01", shownTraffic, "1|t|t|0.0001|t; SELECT 1")
	second.expect("SELECT id FROM t", "2; SELECT 1", shownTraffic, "2|t|f|50|f; SELECT 1")
	logIn(t, admin.engine, "main", "app").expect(shownTraffic, "app|f|f|50|f; SELECT 1")
	admin.expect(shownTraffic, "1|t|t|0.0001|t; 2|t|f|50|f; 3|f|f|7|t; SELECT 3", "CREATE DATABASE other", "CREATE DATABASE")
	connect(t, admin.engine, "other").expect(shownTraffic, "SELECT 0")
}

func TestTrafficOfAllNodes(t *testing.T) {
	a, b := acrossNodes(t)
	a.must("TABLE t; SET terrace.tenant = 'a'; TABLE t")
	b.must("TABLE t; SET terrace.tenant = 'b'; TABLE t")
	a.expect(shownTraffic, "a|t|f|NULL|f; admin|t|f|NULL|f; b|t|f|NULL|f; SELECT 3")
}
