package accesstest

import (
	"testing"

	"github.com/terrace/terrace/internal/pgerr"
)

func TestPinPassesToNewRoles(t *testing.T) {
	eachDoor(t, func(s *store, d door) {
		s.must("ALTER ROLE recruiter SET terrace.tenant = '42'")
		s.must("GRANT CONNECT ON DATABASE annex TO recruiter")
		s.must("GRANT guests TO recruiter WITH ADMIN OPTION")
		for _, step := range []struct {
			role, sql string
			code      pgerr.Code
		}{
			{"recruiter", "CREATE USER deputy PASSWORD '{verifier}' IN ROLE guests", ""},
			{"recruiter", "ALTER ROLE deputy RESET terrace.tenant", pgerr.InsufficientPrivilege},
			{"recruiter", "ALTER ROLE deputy RESET ALL", ""},
			{"deputy", "SET terrace.tenant = '42'", ""},
			{"deputy", "SET terrace.tenant = '7'", pgerr.InsufficientPrivilege},
			{superuser, "CREATE USER free PASSWORD '{verifier}' IN ROLE guests", ""},
			{"free", "SET terrace.tenant = '7'", ""},
			// A pin in another database is not to be undone from this one.
			{superuser, "ALTER ROLE recruiter RESET terrace.tenant", ""},
			{superuser, "ALTER ROLE recruiter IN DATABASE annex SET terrace.tenant = '42'", ""},
			{"recruiter", "CREATE ROLE second", ""},
			{"recruiter", "ALTER ROLE second IN DATABASE annex RESET terrace.tenant", pgerr.InsufficientPrivilege},
		} {
			if got := d.try(s, step.role, action{sql: step.sql}); got.code != step.code {
				s.t.Errorf("%s: %s got %v, want %q", step.sql, step.role, got, step.code)
			}
		}
	})
}
