package tenant

import (
	"path/filepath"
	"reflect"
	"testing"

	"github.com/xdg-go/scram"

	"github.com/terrace/terrace/internal/meta"
	"github.com/terrace/terrace/internal/pgerr"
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
	server := must(scram.SHA256.NewServer(r.Credentials)).NewConversation()
	challenge := must(server.Step(must(client.Step(""))))
	_, err := server.Step(must(client.Step(challenge)))
	return err == nil && server.Valid()
}

func TestDatabaseIDsAreNeverReused(t *testing.T) {
	r := open(t)
	check(r.CreateDatabase("shop"))
	first := must(r.Database("shop"))
	if err := r.CreateDatabase("shop"); !pgerr.Is(err, pgerr.DuplicateDatabase) {
		t.Errorf("second create: %v", err)
	}
	check(r.DropDatabase("shop"))
	if _, err := r.Database("shop"); !pgerr.Is(err, pgerr.InvalidCatalogName) {
		t.Errorf("after drop: %v", err)
	}
	r = must(Open(r.store))
	check(r.CreateDatabase("shop"))
	if all := must(r.Databases()); len(all) != 2 || all[0].Name != DefaultDatabase || all[1].ID <= first.ID {
		t.Errorf("databases are %v, after one with id %d", all, first.ID)
	}
}

func TestPasswords(t *testing.T) {
	r := open(t)
	for _, password := range []string{"secret", "🔑 fails SASLprep"} {
		check(r.SetPassword(Superuser, password))
		if !accepts(r, Superuser, password) || accepts(r, Superuser, "wrong") || accepts(r, "nobody", password) {
			t.Errorf("%q is not the one password", password)
		}
	}
	check(r.SetPassword(Superuser, must(newVerifier("hashed"))))
	if !accepts(r, Superuser, "hashed") {
		t.Error("a verifier was taken for a password")
	}
	check(r.SetPassword(Superuser, ""))
	if accepts(r, Superuser, "") || accepts(r, Superuser, "hashed") {
		t.Error("a role with no password was let in")
	}
	if err := r.SetPassword("nobody", "x"); !pgerr.Is(err, pgerr.UndefinedObject) {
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
	if !reflect.DeepEqual(must(r.Credentials("nobody")), must(must(Open(r.store)).Credentials("nobody"))) {
		t.Error("a changed salt shows that the role does not exist")
	}
}

func FuzzVerifier(f *testing.F) {
	f.Add(must(newVerifier("secret")))
	f.Fuzz(func(t *testing.T, text string) {
		if c, ok := parseVerifier(text); ok && (c.Iters < 1 || len(c.StoredKey) != 32) {
			t.Errorf("accepted %+v", c)
		}
	})
}
