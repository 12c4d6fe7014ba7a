package bind

import (
	"cmp"

	"github.com/terrace/terrace/internal/catalog"
	"github.com/terrace/terrace/internal/sql/parse"
)

func (e *Env) describeDependency(d catalog.Dependency) string {
	var on string
	switch {
	case d.On.Enum != 0 || d.On.Table != 0 && (d.Dependent.ForeignKey == "" || d.On.Column != 0 || d.On.IsRelation()):
		on = e.describe(d.On)
	case d.On.Table != 0:
		on = "index " + cmp.Or(d.On.Index, e.Catalog.Table(d.On.Table).KeyName)
	case d.Dependent.Enum != 0:
		on = "schema " + e.Catalog.Schema(e.Catalog.Enum(d.Dependent.Enum).Schema).Name
	default:
		on = "schema " + e.Catalog.Schema(e.Catalog.Table(d.Dependent.Table).Schema).Name
	}
	return e.describe(d.Dependent) + " depends on " + on
}

// describe names an object as PostgreSQL's messages do.
func (e *Env) describe(o catalog.Object) string {
	if o.Enum != 0 {
		return "type " + e.spellEnum(e.Catalog.Enum(o.Enum))
	}
	table := e.Catalog.Table(o.Table)
	whole := table.Kind() + " " + e.spell(table, false)
	switch {
	case o.Default:
		return "default value for " + e.describe(catalog.Object{Table: o.Table, Column: o.Column})
	case o.Column != 0:
		return "column " + table.Columns[table.Position(o.Column)].Name + " of " + whole
	case o.Key:
		return "constraint " + table.KeyName + " on " + whole
	case o.Policy != "":
		return "policy " + o.Policy + " on " + whole
	case o.Index != "" && uniqueIndex(table, o.Index) < 0:
		return "index " + parse.Quote(o.Index)
	case !o.IsRelation():
		return "constraint " + cmp.Or(o.Index, o.Check, o.ForeignKey) + " on " + whole
	}
	return whole
}

// spell returns a table's name, with its schema's if that is asked for or needed.
func (e *Env) spell(table *catalog.Table, qualified bool) string {
	schema := e.Catalog.Schema(table.Schema)
	if !qualified && e.holder(parse.TableName{Name: table.Name}) == schema {
		return parse.Quote(table.Name)
	}
	return parse.Quote(schema.Name) + "." + parse.Quote(table.Name)
}

// spellEnum is spell for a type.
func (e *Env) spellEnum(enum *catalog.Enum) string {
	if e.findEnum(parse.TableName{Name: enum.Name}) == enum {
		return parse.Quote(enum.Name)
	}
	return parse.Quote(e.Catalog.Schema(enum.Schema).Name) + "." + parse.Quote(enum.Name)
}
