package catalog

import (
	"reflect"
	"testing"
)

// reading returns a text that reads the first column of each of some tables.
func reading(tables ...*Table) *Definition {
	text := &Definition{SQL: "-- as typed", SearchPath: []string{"public"}, TimeZone: "UTC", Moments: map[int]string{3: "2026-01-01"}}
	for i, t := range tables {
		columns := []ReferencedColumn{{ID: 1, Name: "id", Read: true}, {ID: 2, Name: "total"}}
		text.References = append(text.References, Reference{Offset: i, Table: t.ID, Schema: "public", Name: t.Name, Columns: columns})
	}
	return text
}

func viewOf(name string, tables ...*Table) Table {
	return Table{Name: name, Columns: orders.Columns, View: &View{Query: *reading(tables...), Names: []string{"id", "total"}, Barrier: true}}
}

func TestDependents(t *testing.T) {
	d := New()
	create := func(table Table) (*Table, Object) {
		var err error
		if d, err = d.CreateTable("public", table); err != nil {
			t.Fatal(err)
		}
		made := d.Schemas["public"].Table(table.Name)
		return made, Object{Table: made.ID}
	}
	base, table := create(orders)
	lower, first := create(viewOf("first", base))
	upper, second := create(viewOf("second", lower, base))
	_, other := create(Table{Name: "other", Policies: []Policy{{Name: "p", Check: reading(upper)}, {Name: "q"}}})
	column, policy := Object{Table: base.ID, Column: 1}, Object{Table: other.Table, Policy: "p"}
	for _, c := range []struct {
		dropped []Object
		want    []Dependency
	}{
		{[]Object{column}, []Dependency{{first, column}, {second, first}, {policy, second}}},
		{[]Object{{Table: base.ID, Column: 2}, {Table: base.ID, Key: true}}, nil},
		{[]Object{first, second, other}, nil},
		{[]Object{table, first}, []Dependency{{second, table}, {policy, second}}},
	} {
		if got := d.Dependents(c.dropped...); !reflect.DeepEqual(got, c.want) {
			t.Errorf("%v: got %v, want %v", c.dropped, got, c.want)
		}
	}
	if left := d.Drop(table).Relations(); len(left) != 1 || len(left[0].Policies) != 1 || left[0].Policies[0].Name != "q" {
		t.Errorf("the drop left %v", left)
	}
	if len(d.Relations()) != 4 || len(d.Tables()) != 2 || len(d.Table(other.Table).Policies) != 2 {
		t.Error("the drop changed the old description")
	}
}
