package catalog

import (
	"reflect"
	"testing"

	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/types"
)

var orders = Table{
	Name: "orders",
	Columns: []Column{
		{Name: "id", Type: types.Of(types.Int8), NotNull: true},
		{Name: "total", Type: types.NumericType(12, 2), Default: "0"},
	},
	Key: []ColumnID{1}, KeyName: "orders_pkey", SortKey: []ColumnID{2, 1}, Upsert: true,
}

// history returns the descriptions that one database goes through.
func history(t testing.TB) []*Database {
	all := []*Database{New()}
	for _, change := range []func(*Database) (*Database, error){
		func(d *Database) (*Database, error) { return d.CreateTable("public", orders) },
		func(d *Database) (*Database, error) { return d.CreateSchema("shop") },
		func(d *Database) (*Database, error) { return d.CreateTable("shop", orders) },
		func(d *Database) (*Database, error) { return d.DropTable(d.Tables()[0].ID) },
		func(d *Database) (*Database, error) { return d.DropSchema("shop", true) },
		func(d *Database) (*Database, error) { return d.CreateTable("public", orders) },
	} {
		next, err := change(all[len(all)-1])
		if err != nil {
			t.Fatal(err)
		}
		all = append(all, next)
	}
	return all
}

func TestChangesLeaveOldDescriptionsAloneAndReuseNoID(t *testing.T) {
	want := [][]TableID{nil, {2}, {2}, {2, 4}, {4}, nil, {5}}
	versions := map[uint64]bool{}
	for i, d := range history(t) {
		var got []TableID
		for _, table := range d.Tables() {
			got = append(got, table.ID)
		}
		if !reflect.DeepEqual(got, want[i]) || versions[d.Version] {
			t.Errorf("step %d: tables %v at version %d, want %v at a new one", i, got, d.Version, want[i])
		}
		versions[d.Version] = true
	}
}

func TestRefusals(t *testing.T) {
	d := history(t)[3]
	second := func(_ *Database, err error) error { return err }
	for code, err := range map[pgerr.Code]error{
		pgerr.DuplicateSchema:            second(d.CreateSchema("shop")),
		pgerr.ReservedName:               second(d.CreateSchema("pg_x")),
		pgerr.DuplicateTable:             second(d.CreateTable("shop", orders)),
		pgerr.InvalidSchemaName:          second(d.CreateTable("none", orders)),
		pgerr.DependentObjectsStillExist: second(d.DropSchema("shop", false)),
		pgerr.UndefinedTable:             second(d.DropTable(99)),
	} {
		if !pgerr.Is(err, code) {
			t.Errorf("got %v, want %s", err, code)
		}
	}
}

func TestEncodedChangesLeadFromAnyDescriptionToAnyOther(t *testing.T) {
	all := history(t)
	for _, old := range all {
		for _, want := range all {
			encoded, err := want.EncodeChanges(old)
			if err != nil {
				t.Fatal(err)
			}
			got, err := old.Apply(encoded)
			if err != nil || got.lastID != want.lastID || !reflect.DeepEqual(got.Schemas, want.Schemas) {
				t.Fatalf("%s gave %+v, %v", encoded, got, err)
			}
		}
	}
}

func FuzzApply(f *testing.F) {
	encoded, _ := history(f)[3].EncodeChanges(New())
	f.Add(encoded)
	f.Fuzz(func(t *testing.T, encoded []byte) {
		d, err := New().Apply(encoded)
		if err != nil {
			return
		}
		for _, table := range d.Tables() {
			if !table.hasKeyColumns() {
				t.Fatalf("accepted %+v", table)
			}
		}
	})
}
