package httpapi

import (
	"strings"
	"testing"
)

const (
	configsPath = " /cluster/configs"
	quotasPath  = " /databases/shop/quotas"
	setQuota    = "POST" + quotasPath + "?maxQueriesPerSecond="
)

func TestQuotaRoutes(t *testing.T) {
	f := newFixture(t, Config{})
	inForce := func(want string) {
		t.Helper()
		f.do("GET"+quotasPath, "").is("200").has(`{"maxQueriesPerSecond":` + want + "}")
	}
	inForce("null")
	f.do("POST"+configsPath, `{"databaseMaxQueriesPerSecond": "1000"}`).is("200")
	inForce(`"1000.0"`)
	f.do(setQuota+"200", "").is("200")
	f.do("POST"+configsPath, `{"databaseMaxQueriesPerSecond": 0.5}`).is("200")

	for _, bad := range []string{"0", "-1", "NaN", "Inf", "many", ""} {
		f.do(setQuota+bad, "").is("400 22023 200")
		f.do("POST"+configsPath, `{"databaseMaxQueriesPerSecond": "`+bad+`"}`).is("400 22023 200")
	}
	f.do("POST"+quotasPath+"?maxQueriesPerSec=1", "").is("400 42704 700")
	f.do("POST"+quotasPath, "maxQueriesPerSecond=1").is("400 08P01 100")
	f.do(setQuota+"1&maxQueriesPerSecond=2", "").is("400 08P01 100")
	f.do(setQuota+"%zz", "").is("400 08P01 100")
	f.do("POST /databases/%ff/quotas", "").is("400 22021 200")
	f.do("POST"+configsPath, `{"other": "1"}`).is("400 42704 700")
	f.do("POST"+configsPath+"?databaseMaxQueriesPerSecond=1", "").is("400 08P01 100")
	inForce(`"200.0"`)
	f.do("GET"+configsPath, "").has(`{"databaseMaxQueriesPerSecond":"0.5"}`)

	f.do("POST"+quotasPath, "").is("200")
	inForce(`"0.5"`)
	f.do("POST"+configsPath, "{}").is("200")
	inForce("null")
}

func TestRefusal(t *testing.T) {
	f := newFixture(t, Config{})
	f.sql("CREATE TABLE t (a int) WITH (max_qps = 0.001)").is("200")
	f.sql("SELECT * FROM t").is("200 []")
	if got := f.sql("SELECT * FROM t", csv).is("429 54T01 429").has(`table \"t\"`); len(got.header.Get("Retry-After")) < 3 {
		t.Errorf("got %v", got.header)
	}
}

func TestOperatorsRights(t *testing.T) {
	f := newFixture(t, Config{})
	for _, sql := range []string{
		"CREATE ROLE ann LOGIN PASSWORD 'a'", "CREATE ROLE bob LOGIN PASSWORD 'b'", "CREATE DATABASE shop",
		"ALTER DATABASE shop OWNER TO ann", "GRANT CONNECT ON DATABASE shop TO bob",
	} {
		f.sql(sql).is("200")
	}
	const owner, user = "as: ann:a", "as: bob:b"
	f.sql("SELECT 1", owner, "database: shop").is("200 [[1]]")
	f.do(setQuota+"5", "", owner).is("403 42501 180")
	f.do("POST"+configsPath, "", owner).is("403 42501 180")
	f.do("GET"+quotasPath, "", user).is("200")
	f.do("GET /databases/main/quotas", "", user).is("403 42501 180")
	f.do("GET /databases/missing/quotas", "", user).is("403 42501 180")

	f.do("GET /metrics", "").has(`database="main"`, `database="shop"`, "terrace_memory_limit_bytes")
	own := f.do("GET /metrics", "", owner).has(`terrace_statement_duration_seconds_count{database="shop"} 1`).body
	if strings.Contains(own, `"main"`) || strings.Contains(own, "memory") {
		t.Errorf("an owner sees %s", own)
	}
	if got := f.do("GET /metrics", "", user).is("200").body; got != "" {
		t.Errorf("a user sees %s", got)
	}
}
