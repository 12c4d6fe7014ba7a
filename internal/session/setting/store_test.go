package setting

import (
	"slices"
	"testing"

	"github.com/terrace/terrace/internal/pgerr"
)

func newStore(t *testing.T, startup ...Setting) *Store {
	t.Helper()
	base, err := Base(nil)
	s := NewStore(base)
	for i := 0; i < len(startup) && err == nil; i++ {
		err = s.Set(Change{Setting: startup[i]})
	}
	if err != nil {
		t.Fatal(err)
	}
	s.Start()
	return &s
}

func set(s *Store, name string, values []string, local bool) error {
	change, err := ChangeOf(name, values, local)
	if err != nil {
		return err
	}
	return s.Set(change)
}

// shown returns what SHOW gives after a SET, or the SQLSTATE of either.
func shown(s *Store, name string, values ...string) string {
	if err := set(s, name, values, false); err != nil {
		return string(pgerr.From(err).Code)
	}
	return get(s, name)
}

func get(s *Store, name string) string {
	setting, err := s.Get(name)
	if err != nil {
		return string(pgerr.From(err).Code)
	}
	return setting.Value
}

func TestValues(t *testing.T) {
	for _, c := range []struct{ name, value, want string }{
		{"statement_timeout", "120000", "2min"},
		{"statement_timeout", "1.5 s", "1500ms"},
		{"statement_timeout", "400us", "0"},
		{"statement_timeout", "-1", "22023"},
		{"statement_timeout", "5 weeks", "22023"},
		{"statement_timeout", "NaN", "22023"},
		{"transaction_timeout", "0", "0"},
		{"transaction_timeout", "1s", "0A000"},
		{"TIMEZONE", "Europe/Paris", "Europe/Paris"},
		{"timezone", "Mars/Olympus", "22023"},
		{"datestyle", "iso", "ISO, MDY"},
		{"datestyle", "ISO, DMY", "0A000"},
		{"client_encoding", "utf-8", "UTF8"},
		{"client_encoding", "LATIN1", "0A000"},
		{"extra_float_digits", "3", "3"},
		{"extra_float_digits", "0", "0A000"},
		{"standard_conforming_strings", "off", "0A000"},
		{"terrace.plan_cache", "false", "off"},
		{"terrace.plan_cache", "maybe", "22023"},
		{"default_transaction_isolation", "SERIALIZABLE", "serializable"},
		{"search_path", "a, B", `"a, B"`},
		{"server_version", "9", "55P02"},
		{"app.user", "7", "7"},
		{"app.", "7", "42602"},
		{"terrace.plan_cash", "on", "42704"},
		{"nonsense", "1", "42704"},
	} {
		if got := shown(newStore(t), c.name, c.value); got != c.want {
			t.Errorf("%s = %q gives %q, want %q", c.name, c.value, got, c.want)
		}
	}
}

func TestSearchPath(t *testing.T) {
	s := newStore(t, Setting{"search_path", ` $user,"A ""b""" , Shop`})
	if want := []string{"$user", `A "b"`, "shop"}; !slices.Equal(s.Current.SearchPath, want) {
		t.Errorf("got %q, want %q", s.Current.SearchPath, want)
	}
	if err := s.Set(Change{Setting: Setting{"search_path", "a,"}}); !pgerr.Is(err, pgerr.InvalidParameterValue) {
		t.Errorf("a list that ends in a comma: %v", err)
	}
}

func TestTransactions(t *testing.T) {
	const name = "app.x"
	s := newStore(t, Setting{name, "start"})
	expect := func(want string) {
		t.Helper()
		if got := get(s, name); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
	shown(s, name, "undone")
	s.Rollback()
	expect("start")
	shown(s, name, "kept")
	if err := set(s, name, []string{"local"}, true); err != nil {
		t.Fatal(err)
	}
	expect("local")
	s.Commit()
	expect("kept")
	if err := s.ResetAll(); err != nil {
		t.Fatal(err)
	}
	expect("start")
	s.Rollback()
	expect("kept")
	shown(s, name)
	expect("start")
}

func TestReadOnlyDefaultWaitsForNextTransaction(t *testing.T) {
	s := newStore(t)
	shown(s, Default+ReadOnly, "on")
	during := s.ReadOnly()
	s.Commit()
	if during || !s.ReadOnly() {
		t.Errorf("read-only: %v during, %v after", during, s.ReadOnly())
	}
}

func TestChanged(t *testing.T) {
	s := newStore(t)
	s.Facts.User = "admin"
	if first := s.Changed(); !slices.Contains(first, Setting{"session_authorization", "admin"}) {
		t.Errorf("at first: %v", first)
	}
	shown(s, "timezone", "Asia/Tokyo")
	shown(s, "statement_timeout", "1")
	if got := s.Changed(); !slices.Equal(got, []Setting{{"TimeZone", "Asia/Tokyo"}}) || s.Changed() != nil {
		t.Errorf("after a change: %v", got)
	}
}
