package catalog

import (
	"reflect"
	"strconv"
	"testing"

	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/types"
)

var orders = Table{
	Name: "orders",
	Columns: []Column{
		{Name: "id", Type: types.Of(types.Int8), NotNull: true, Identity: Identity{Sequence: 99, Always: true}},
		{Name: "total", Type: types.NumericType(12, 2), Default: "0"},
	},
	Key: []ColumnID{1}, KeyName: "orders_pkey", SortKey: []ColumnID{2, 1}, Upsert: true,
}

// history returns the descriptions that one database goes through.
func history(t testing.TB) []*Database {
	all := []*Database{New()}
	for _, change := range []func(*Database) (*Database, error){
		func(d *Database) (*Database, error) { return d.CreateTable("public", orders) },
		func(d *Database) (*Database, error) { return d.CreateSchema("shop", 7) },
		func(d *Database) (*Database, error) { return d.CreateTable("shop", orders) },
		func(d *Database) (*Database, error) { return d.DropTable(d.Tables()[0].ID) },
		func(d *Database) (*Database, error) { return d.DropSchema("shop") },
		func(d *Database) (*Database, error) { return d.CreateTable("public", orders) },
		func(d *Database) (*Database, error) {
			t := d.Tables()[0].Clone()
			t.Name, t.VersionColumn, t.TombstoneRetention = "renamed", 1, DefaultTombstoneRetention
			t.Columns = append(t.Columns, Column{ID: t.NextColumnID(), Name: "note", Type: types.Of(types.Text), Missing: types.TextValue("")})
			t.Columns = append(t.Columns, Column{ID: t.NextColumnID(), Name: "at", Type: types.Of(types.Date), Missing: types.IntValue(9)})
			t.Retention, t.RetentionColumn = 1e15, 4
			t.Indexes = []Index{{Name: "by_note", Columns: []ColumnID{3}, Unique: true}}
			t.Checks = []Check{{Name: "positive", SQL: "total > 0", Columns: []ColumnID{2}}}
			return d.AlterTable(t)
		},
		func(d *Database) (*Database, error) { return d.CreateTable("public", viewOf("v", d.Tables()[0])) },
		func(d *Database) (*Database, error) {
			t := d.Tables()[0].Clone()
			t.MaxQPS, t.RowSecurity, t.ForceRowSecurity = 0.5, true, true
			t.Policies = []Policy{{Name: "p", Commands: Select, Restrictive: true, Roles: []RoleID{7}, Using: reading(&t)}}
			return d.AlterTable(t)
		},
		func(d *Database) (*Database, error) {
			t := d.Tables()[0].Clone()
			t.Columns, t.Retention, t.RetentionColumn = t.Columns[:3], 0, 0
			d, _ = d.CreateTemporarySchema()
			return d.AlterTable(t)
		},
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
	want := [][]TableID{nil, {2}, {2}, {2, 4}, {4}, nil, {5}, {5}, {5}, {5}, {5}}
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

func TestNamesAndColumnIDsAreNotSharedOrReused(t *testing.T) {
	d := history(t)[10]
	if id := d.Tables()[0].NextColumnID(); id != 5 {
		t.Errorf("after column 4 was dropped, the next is %d", id)
	}
	if _, err := d.CreateTable("public", Table{Name: "by_note"}); !pgerr.Is(err, pgerr.DuplicateTable) {
		t.Errorf("a table with the name of an index: %v", err)
	}
	if d, err := d.CreateTable("public", orders); err != nil || d.Tables()[1].KeyName != "orders_pkey1" {
		t.Errorf("a second orders_pkey: %v, %v", d, err)
	}
}

func TestRefusals(t *testing.T) {
	d := history(t)[3]
	second := func(_ *Database, err error) error { return err }
	for code, err := range map[pgerr.Code]error{
		pgerr.DuplicateSchema:   second(d.CreateSchema("shop", 7)),
		pgerr.ReservedName:      second(d.CreateSchema("pg_x", 7)),
		pgerr.DuplicateTable:    second(d.CreateTable("shop", orders)),
		pgerr.InvalidSchemaName: second(d.CreateTable("none", orders)),
		pgerr.UndefinedTable:    second(d.DropTable(99)),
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
			if err != nil || got.lastID != want.lastID || !reflect.DeepEqual(got.Schemas, want.Schemas) || !reflect.DeepEqual(got.lookup, want.lookup) {
				t.Fatalf("%s gave %+v, %v", encoded, got, err)
			}
		}
	}
}

func FuzzApply(f *testing.F) {
	all := history(f)
	for _, d := range all {
		for _, old := range []*Database{{}, all[3]} {
			encoded, _ := d.EncodeChanges(old)
			f.Add(encoded)
		}
	}
	f.Fuzz(func(t *testing.T, encoded []byte) {
		for _, old := range []*Database{{}, all[3]} {
			d, err := old.Apply(encoded)
			if err != nil {
				continue
			}
			for _, table := range d.Relations() {
				if !table.hasKeyColumns() || d.Schema(table.Schema).Table(table.Name) != table {
					t.Fatalf("accepted %+v", table)
				}
			}
			if _, err := d.EncodeChanges(old); err != nil {
				t.Fatal(err)
			}
		}
	})
}

func TestAChangeCostsLittleMoreAmongManyRelations(t *testing.T) {
	cost := func(tables int) float64 {
		d := New()
		for i := range tables {
			table := orders
			table.Name, table.KeyName = "t"+strconv.Itoa(i), "k"+strconv.Itoa(i)
			d, _ = d.CreateTable("public", table)
			d, _ = d.CreateTable("public", viewOf("v"+strconv.Itoa(i), d.Schemas["public"].Table(table.Name)))
		}
		i := 0
		return testing.AllocsPerRun(50, func() {
			i++
			next, _ := d.CreateTable("public", orders)
			next = next.Drop(Object{Table: d.Schemas["public"].Table("t" + strconv.Itoa(i)).ID})
			encoded, _ := next.EncodeChanges(d)
			if got, err := d.Apply(encoded); err != nil || got.Schemas["public"].Has("v"+strconv.Itoa(i)) {
				t.Fatal(string(encoded), err)
			}
		})
	}
	if few, many := cost(100), cost(5000); many > 4*few {
		t.Errorf("%v allocations among 200 relations, and %v among 10,000", few, many)
	}
}
