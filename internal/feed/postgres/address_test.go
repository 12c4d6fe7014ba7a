package postgres

import (
	"strings"
	"testing"

	"github.com/terrace/terrace/internal/catalog"
	"github.com/terrace/terrace/internal/pgerr"
)

func TestConnectionStringsTakeNothingFromTheServer(t *testing.T) {
	for _, variable := range []string{"PGHOST", "PGPORT", "PGUSER", "PGPASSWORD", "PGDATABASE", "PGOPTIONS", "PGTZ", "PGSSLMODE", "PGSSLROOTCERT"} {
		t.Setenv(variable, "ambient")
	}
	for _, test := range []struct{ connection, address, password string }{
		{"postgres://u@127.0.0.1", "postgres://u@127.0.0.1:5432/", ""},
		{"postgresql://u:it%27s%5C@[::1]:7/a%20b?sslmode=disable", "postgres://u@[::1]:7/a%20b", `it's\`},
		{"postgres://127.0.0.1/d?user=u&password=a+b&TimeZone=CET", "postgres://u@127.0.0.1:5432/d", "a+b"},
		{"host=127.0.0.1 user=u password='a b' dbname=d", "postgres://u@127.0.0.1:5432/d", "a b"},
	} {
		s, err := New(&catalog.Subscription{Connection: test.connection})
		if err != nil {
			t.Fatalf("%s: %v", test.connection, err)
		}
		given := s.config.RuntimeParams
		if s.Address() != test.address || s.config.Password != test.password || given["options"]+given["TimeZone"] != "" || given["timezone"] != "UTC" {
			t.Errorf("%s gave %s, password %q, and %v", test.connection, s.Address(), s.config.Password, given)
		}
	}
}

func TestBadDefinitions(t *testing.T) {
	const good = "postgres://u:hush@127.0.0.1/d"
	for _, test := range []struct {
		sub  catalog.Subscription
		code pgerr.Code
	}{
		{catalog.Subscription{Connection: "postgres://u:hush@/d"}, pgerr.SyntaxError},
		{catalog.Subscription{Connection: "host=127.0.0.1 password=hush"}, pgerr.SyntaxError},
		{catalog.Subscription{Connection: "host=/run user=u password=hush"}, pgerr.SyntaxError},
		{catalog.Subscription{Connection: "host=127.0.0.1 user=u password=a hush"}, pgerr.SyntaxError},
		{catalog.Subscription{Connection: "postgres://u:hush/x@127.0.0.1/d"}, pgerr.SyntaxError},
		{catalog.Subscription{Connection: good + "?sslmode=hush"}, pgerr.SyntaxError},
		{catalog.Subscription{Connection: good, Slot: "a-b"}, pgerr.InvalidName},
		{catalog.Subscription{Connection: good, Options: map[string]string{"colour": "red"}}, pgerr.SyntaxError},
		{catalog.Subscription{Connection: good, Options: map[string]string{"check_interval": "0s"}}, pgerr.InvalidParameterValue},
	} {
		_, err := New(&test.sub)
		if !pgerr.Is(err, test.code) || strings.Contains(err.Error()+pgerr.From(err).Detail, "hush") {
			t.Errorf("%+v gave %v", test.sub, err)
		}
	}
}
