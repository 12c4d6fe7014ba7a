package tenant

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"reflect"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"

	"github.com/terrace/terrace/internal/meta"
	"github.com/terrace/terrace/internal/meta/metatest"
	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/sql/parse"
	"github.com/terrace/terrace/internal/tenant/quota"
)

func join(t *testing.T, store meta.Shared) *Registry {
	r := must(Open(store))
	go r.Follow(t.Context(), store)
	return r
}

func createDatabase(name string) func(*Edit) error {
	return func(e *Edit) error { return e.CreateDatabase(&parse.CreateDatabase{Name: name}) }
}

func dropDatabase(name string) func(*Edit) error {
	return func(e *Edit) error {
		return e.DropDatabase(name)
	}
}

func createRole(name string) func(*Edit) error {
	return func(e *Edit) error { return e.CreateRole(&parse.CreateRole{Name: name}, Options{}) }
}

func TestRacingNodesAgree(t *testing.T) {
	var server metatest.Server
	var nodes [4]*Registry
	var racers, asked sync.WaitGroup
	var passwords, contested atomic.Int32
	asked.Add(len(nodes))
	for i := range nodes {
		racers.Go(func() {
			r, password := join(t, server.Connect()), fmt.Sprint("password", i)
			nodes[i] = r
			err := r.InitPassword(func() (string, error) {
				asked.Done()
				asked.Wait()
				return password, nil
			})
			if err == nil {
				passwords.Add(1)
			}
			if accepts(r, Superuser, password) == errors.Is(err, ErrPasswordTaken) {
				t.Errorf("node %d was told %v", i, err)
			}
			for j := range 20 {
				check(edit(r, createDatabase(fmt.Sprint(i, "-", j))))
				if edit(r, createDatabase(fmt.Sprint("contested", j))) == nil {
					contested.Add(1)
				}
			}
		})
	}
	racers.Wait()
	check(nodes[0].Sync())
	ids := map[uint64]bool{}
	for _, database := range nodes[0].State().Databases() {
		ids[database.ID] = true
	}
	if len(ids) != 101 || passwords.Load() != 1 || contested.Load() != 20 {
		t.Errorf("%d ids, %d first passwords and %d contested databases", len(ids), passwords.Load(), contested.Load())
	}
}

// contents returns all of a state, in a form that compares.
func contents(s *State) []string {
	lines := []string{fmt.Sprint(s.header, s.RolesVersion, *s.System, s.databaseIDs.items, s.roleIDs.items, s.quotas.items)}
	for _, database := range s.Databases() {
		lines = append(lines, fmt.Sprint(*database))
	}
	for id, role := range s.roles.items {
		lines = append(lines, fmt.Sprint(id, role.Name, role.Attributes, role.Memberships))
	}
	slices.Sort(lines)
	return lines
}

func randomEdit(random *rand.Rand) func(*Edit) error {
	a, b, rate := fmt.Sprint("n", random.IntN(4)), fmt.Sprint("n", random.IntN(4)), quota.Rate(random.IntN(2))
	edits := []func(*Edit) error{
		createDatabase(a), dropDatabase(a), createRole(a),
		func(e *Edit) error { return e.DropRole(a) },
		func(e *Edit) error { return e.RenameRole(parse.RoleSpec{Name: a}, b) },
		func(e *Edit) error {
			return e.GrantRole(&parse.GrantRole{Roles: []parse.RoleSpec{{Name: a}}, Members: []parse.RoleSpec{{Name: b}}})
		},
		func(e *Edit) error {
			e.PutSystem(System{MaxQPS: rate})
			e.PutQuotas(a, quota.Settings{Database: rate})
			return nil
		},
	}
	return edits[random.IntN(len(edits))]
}

func TestNodesFollowThroughCutsAndCompactions(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var server metatest.Server
		clients := []*metatest.Client{server.Connect(), server.Connect()}
		nodes := []*Registry{join(t, clients[0]), join(t, clients[1])}
		random := rand.New(rand.NewPCG(1, 1))
		for round := range 300 {
			for range 8 {
				i := random.IntN(2)
				clients[i].SetCut(random.IntN(3) == 0)
				clients[i].SetLoseAnswers(random.IntN(5) == 0)
				if _ = edit(nodes[i], randomEdit(random)); random.IntN(8) == 0 {
					server.Compact()
				}
			}
			clients[0].SetCut(false)
			clients[1].SetCut(false)
			synctest.Wait()
			want := contents(must(nodes[0].load()))
			for i, node := range nodes {
				if got := contents(node.State()); !reflect.DeepEqual(got, want) {
					t.Fatalf("round %d: node %d has\n%q, want\n%q", round, i, got, want)
				}
			}
		}
	})
}

func TestOtherNodesNoticeDrops(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var server metatest.Server
		editor, other := join(t, server.Connect()), join(t, server.Connect())
		editor.AfterEdit(func(revision uint64) error {
			_, err := other.Wait(t.Context(), revision)
			return err
		})
		check(errors.Join(edit(editor, createDatabase("shop")), edit(editor, createRole("ann"))))
		version, first := other.State().RolesVersion, must(other.State().Database("shop")).ID
		check(edit(editor, func(e *Edit) error { return errors.Join(dropDatabase("shop")(e), createDatabase("shop")(e)) }))
		if other.State().RolesVersion != version {
			t.Error("a database has outdated every plan")
		}
		check(edit(editor, func(e *Edit) error { return e.DropRole("ann") }))
		if other.State().RolesVersion == version {
			t.Error("the roles have changed, and their version has not")
		}
		if state := other.State(); !state.IsDropped(first) || state.IsDropped(must(state.Database("shop")).ID) {
			t.Error("the two databases of one name were not told apart")
		}
	})
}

func TestEditsReadOnlyWhatChanged(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var server metatest.Server
		nodes := []*Registry{join(t, server.Connect()), join(t, server.Connect())}
		synctest.Wait()
		before := must(nodes[0].State().Database(DefaultDatabase))
		for i := range 10 {
			check(edit(nodes[i%2], createDatabase(fmt.Sprint("d", i))))
		}
		if must(nodes[0].State().Database(DefaultDatabase)) != before {
			t.Error("an unchanged record was decoded again")
		}
	})
}

func TestNodeRefusesToEditAnEmptiedStore(t *testing.T) {
	store := new(metatest.Server).Connect()
	r := must(Open(store))
	check(store.Update(func(tx meta.Tx) error { return tx.Delete(headerKey) }))
	if err := edit(r, createDatabase("shop")); !pgerr.Is(err, pgerr.DataCorrupted) {
		t.Errorf("got %v", err)
	}
}

func TestRestoreNeverNamesAbandonedData(t *testing.T) {
	var server metatest.Server
	r, other := join(t, server.Connect()), join(t, server.Connect())
	state := r.State()
	original := must(state.Database(DefaultDatabase))
	err := r.RestoreDatabase(state, original, "copy", func(id uint64) error {
		if r.State().IsDropped(id) || r.State().IsDropped(id+1) {
			t.Error("a reserved or later id counts as dropped")
		}
		if !must(other.Abandon(id)) || !other.State().IsDropped(id) {
			t.Error("data without a name was kept")
		}
		return nil
	})
	if _, missing := r.State().Database("copy"); !pgerr.Is(err, pgerr.SerializationFailure) || missing == nil {
		t.Errorf("the restore gave %v", err)
	}
	check(r.RestoreDatabase(state, original, "copy", func(uint64) error { return nil }))
	if must(other.Abandon(must(r.State().Database("copy")).ID)) || len(other.State().header.Reserved) > 0 {
		t.Errorf("a named database was abandoned, or %v are still reserved", other.State().header.Reserved)
	}
}
