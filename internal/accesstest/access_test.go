package accesstest

import (
	"cmp"
	"runtime/debug"
	"slices"
	"strings"
	"testing"

	"github.com/terrace/terrace/internal/pgerr"
)

func (a action) String() string {
	return strings.TrimSpace(cmp.Or(a.sql, a.route, a.command, "load into "+a.load) + " " + a.data)
}

func (a action) allows(role string) bool {
	return role == superuser || slices.Contains(strings.Fields(a.may), role)
}

func (a action) warns(got answer) bool {
	return a.warning != "" && strings.Contains(got.text, a.warning)
}

func (a action) succeeded(got answer) bool {
	return got.code == "" && strings.Contains(got.text, a.shows) && !a.warns(got)
}

func (a action) refused(got answer) bool {
	if strings.Contains(got.text, secret) || a.shows != "" && strings.Contains(got.text, a.shows) && got.code == "" {
		return false
	}
	return got.code == pgerr.InsufficientPrivilege || got.code == "" && (a.filters || a.warns(got))
}

// The heap is small and the statements are many.
func TestMain(m *testing.M) {
	debug.SetGCPercent(800)
	m.Run()
}

func eachDoor(t *testing.T, test func(*store, door)) {
	for i, d := range doors {
		t.Run(d.name, func(t *testing.T) {
			if testing.Short() && i > 0 {
				t.Skip("a short run tries one door")
			}
			t.Parallel()
			test(newStore(t, d.engine(t)), d)
		})
	}
}

func TestWhoMayDoWhat(t *testing.T) {
	eachDoor(t, func(s *store, d door) {
		state, tried := s.state(), 0
		for _, a := range actions {
			if !d.has(a) {
				continue
			}
			// Those who may go first, so that the others meet their cached plans.
			if s.checkAllowed(d, a, state); a.undo != "" {
				state = s.state()
			}
			s.checkRefused(d, a)
			if after := s.state(); after != state {
				s.t.Fatalf("%s changed the store from\n%s\nto\n%s", a, state, after)
			}
			tried++
		}
		s.t.Logf("%d actions, each by %d roles", tried, len(roles))
	})
}

func (s *store) checkAllowed(d door, a action, before string) {
	for i, role := range append(strings.Fields(a.may), superuser) {
		if got := d.try(s, role, a); !a.succeeded(got) {
			s.t.Errorf("%s: %s may, but got %v", a, role, got)
			continue
		}
		if a.undo != "" {
			if i == 0 && s.state() == before {
				s.t.Errorf("%s: the store's state does not show the change", a)
			}
			s.must(a.undo)
		}
		if strings.Contains(a.sql, "{victim}") {
			s.victim = s.mustConnect("viewer")
		}
	}
}

func (s *store) checkRefused(d door, a action) {
	for _, role := range slices.DeleteFunc(slices.Clone(roles), a.allows) {
		if got := d.try(s, role, a); !a.refused(got) {
			s.t.Errorf("%s: %s may not, but got %v", a, role, got)
		}
	}
	check(s.t, s.victim.Ping(s.t.Context()))
}
