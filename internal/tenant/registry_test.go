package tenant

import (
	"path/filepath"
	"reflect"
	"slices"
	"testing"

	"github.com/xdg-go/scram"

	"github.com/terrace/terrace/internal/meta"
	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/sql/parse"
)

func must[T any](v T, err error) T {
	check(err)
	return v
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}

func open(t *testing.T) *Registry {
	store := must(meta.Open(filepath.Join(t.TempDir(), "meta")))
	t.Cleanup(func() { check(store.Close()) })
	return must(Open(store))
}

// accepts runs a whole SCRAM exchange.
func accepts(r *Registry, role, password string) bool {
	client := must(scram.SHA256.NewClientUnprepped(role, password, "")).NewConversation()
	server := must(scram.SHA256.NewServer(func(name string) (scram.StoredCredentials, error) { return r.State().Credentials(name), nil })).NewConversation()
	challenge := must(server.Step(must(client.Step(""))))
	_, err := server.Step(must(client.Step(challenge)))
	return err == nil && server.Valid()
}

func edit(r *Registry, change func(*Edit) error) error {
	return r.Edit(r.State().Roles(SuperuserID, SuperuserID, SuperuserID), change)
}

func setPassword(r *Registry, role, password string) error {
	return edit(r, func(e *Edit) error {
		return e.AlterRole(parse.RoleSpec{Name: role}, Options{Verifier: new(must(NewVerifier(password)))})
	})
}

func TestDatabaseIDsAreNeverReused(t *testing.T) {
	r := open(t)
	create := func(e *Edit) error { return e.CreateDatabase(&parse.CreateDatabase{Name: "shop"}) }
	check(edit(r, create))
	first := must(r.State().Database("shop"))
	if err := edit(r, create); !pgerr.Is(err, pgerr.DuplicateDatabase) {
		t.Errorf("second create: %v", err)
	}
	check(edit(r, func(e *Edit) error {
		return e.DropDatabase("shop")
	}))
	if _, err := r.State().Database("shop"); !pgerr.Is(err, pgerr.InvalidCatalogName) {
		t.Errorf("after drop: %v", err)
	}
	r = must(Open(r.store))
	check(edit(r, create))
	if all := r.State().Databases(); len(all) != 2 || all[0].Name != DefaultDatabase || all[1].ID <= first.ID {
		t.Errorf("databases are %v, after one with id %d", all, first.ID)
	}
}

func TestFailedEditChangesNothing(t *testing.T) {
	r := open(t)
	before := r.State()
	err := edit(r, func(e *Edit) error {
		return e.CreateRole(&parse.CreateRole{Name: "ann", InRoles: []parse.RoleSpec{{Name: "nobody"}}}, Options{})
	})
	if _, missing := before.RoleID("ann"); err == nil || missing == nil || r.State() != before {
		t.Errorf("the role was made: %v", err)
	}
}

func TestPasswords(t *testing.T) {
	r := open(t)
	for _, password := range []string{"secret", "🔑 fails SASLprep"} {
		check(setPassword(r, Superuser, password))
		if !accepts(r, Superuser, password) || accepts(r, Superuser, "wrong") || accepts(r, "nobody", password) {
			t.Errorf("%q is not the one password", password)
		}
	}
	check(setPassword(r, Superuser, must(NewVerifier("hashed"))))
	if !accepts(r, Superuser, "hashed") {
		t.Error("a verifier was taken for a password")
	}
	check(setPassword(r, Superuser, ""))
	if accepts(r, Superuser, "") || accepts(r, Superuser, "hashed") {
		t.Error("a role with no password was let in")
	}
	if err := setPassword(r, "nobody", "x"); !pgerr.Is(err, pgerr.UndefinedObject) {
		t.Errorf("unknown role: %v", err)
	}
}

func TestFirstPasswordIsSetOnce(t *testing.T) {
	r := open(t)
	for _, password := range []string{"first", "second"} {
		check(r.InitPassword(func() (string, error) { return password, nil }))
	}
	if !accepts(r, Superuser, "first") {
		t.Error("the first password was replaced")
	}
}

func TestDecoyOutlivesRestart(t *testing.T) {
	r := open(t)
	if !reflect.DeepEqual(r.State().Credentials("nobody"), must(Open(r.store)).State().Credentials("nobody")) {
		t.Error("a changed salt shows that the role does not exist")
	}
}

func FuzzVerifier(f *testing.F) {
	f.Add(must(NewVerifier("secret")))
	f.Fuzz(func(t *testing.T, text string) {
		if c, ok := parseVerifier(text); ok && (c.Iters < 1 || len(c.StoredKey) != 32) {
			t.Errorf("accepted %+v", c)
		}
	})
}

// FuzzRecord replaces one record of a new store, and reads all of the result.
func FuzzRecord(f *testing.F) {
	entries := meta.Entries{{Key: systemKey, Value: []byte("{}")}, {Key: quotaPrefix + DefaultDatabase, Value: []byte("{}")}}
	store := must(meta.Open(filepath.Join(f.TempDir(), "meta")))
	must(Open(store))
	check(store.View(func(r meta.Reader) error {
		entries = append(entries, must(r.List(prefix))...)
		return nil
	}))
	check(store.Close())
	for _, entry := range entries {
		f.Add(entry.Key, entry.Value)
	}
	f.Add(rolePrefix+"reader", []byte(`{"id":2,"name":"reader","memberships":{"1":{},"2":{}}}`))
	f.Fuzz(func(t *testing.T, key string, value []byte) {
		s, err := StateOf(append(slices.Clone(entries), meta.Entry{Key: key, Value: value}))
		if pgerr.Is(err, pgerr.DataCorrupted) || pgerr.Is(err, pgerr.FeatureNotSupported) {
			return
		} else if err != nil {
			t.Fatal(err)
		}
		for _, database := range s.Databases() {
			for id := range s.RoleIDs() {
				s.Credentials(s.Roles(database.Owner, id, id).Current.Name)
			}
		}
	})
}
